"""k-nearest neighbours, by Euclidean distance.

Ties: of rows at the same distance, the earlier one is nearer. Of labels with the same number of
votes, the one with the nearest row wins. Neither rule depends on what the labels are called.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from .arrays import Floats, Indices, Labels, as_labels, as_numbers, as_rows, require_count, stored
from .least_squares import design_matrix
from .tally import Tally

# Building a tree costs about as much as scanning the rows for this many queries.
QUERIES_WORTH_A_TREE = 32
# With more features, a tree has to visit most rows anyway.
MOST_FEATURES_FOR_A_TREE = 7
# This many distances at a time stay in the processor's cache.
BLOCK = 2**17
# The tree and the scan add up squares in different orders, so they can differ in the last digits.
NEAR_TIE = 1 + 1e-12


class Neighbours(NamedTuple):
    """One row for each query, nearest first."""

    indices: Indices
    distances: Floats


@dataclass(frozen=True, eq=False)
class NeighbourClassifier:
    X: Floats
    y: Labels
    k: int

    def predict(self, X: ArrayLike, *, tally: Tally | None = None) -> Labels:
        """The commonest label among the k nearest rows."""
        labels = self.y[nearest(self.X, X, self.k, tally=tally).indices]
        votes = np.zeros(labels.shape, np.intp)
        for voter in labels.T:
            votes += labels == voter[:, None]
        winners: Labels = labels[np.arange(len(labels)), votes.argmax(axis=1)]
        return winners


@dataclass(frozen=True, eq=False)
class NeighbourRegressor:
    X: Floats
    y: Floats
    k: int

    def predict(self, X: ArrayLike, *, tally: Tally | None = None) -> Floats:
        """The mean label of the k nearest rows."""
        means: Floats = self.y[nearest(self.X, X, self.k, tally=tally).indices].mean(axis=1)
        return means


def fit_knn_classifier(X: ArrayLike, y: ArrayLike, *, k: int = 1) -> NeighbourClassifier:
    """Store the examples. All the work is left to `predict`."""
    rows = as_rows(X)
    require_count(k, "k", most=len(rows))
    return NeighbourClassifier(stored(rows), stored(as_labels(y, length=len(rows))), k)


def fit_knn_regressor(X: ArrayLike, y: ArrayLike, *, k: int = 1) -> NeighbourRegressor:
    """Store the examples. All the work is left to `predict`."""
    rows = as_rows(X)
    require_count(k, "k", most=len(rows))
    return NeighbourRegressor(stored(rows), stored(as_numbers(y, length=len(rows))), k)


def nearest(
    X: ArrayLike, queries: ArrayLike, k: int = 1, *, tally: Tally | None = None
) -> Neighbours:
    """The k rows of X nearest to each query.

    A few queries are answered as the lessons teach, by measuring the distance to every row; so
    are any that a tally counts. Many queries get the same answers sooner: from a k-d tree, or
    for a wide table from a matrix product.
    """
    rows = as_rows(X)
    points = as_rows(queries, "the query", features=rows.shape[1])
    require_count(k, "k", most=len(rows))
    if tally is not None or len(points) < QUERIES_WORTH_A_TREE:
        return _scan(rows, points, k, tally)
    if rows.shape[1] <= MOST_FEATURES_FOR_A_TREE:
        return _search_tree(rows, points, k)
    return _search_products(rows, points, k)


def _scan(rows: Floats, queries: Floats, k: int, tally: Tally | None = None) -> Neighbours:
    distances = cdist(queries, rows)
    if tally is not None:
        tally.distances += distances.size
    return _take_smallest(distances, k)


def _take_smallest(distances: Floats, k: int) -> Neighbours:
    """The k smallest of each row, in order. Infinity is left in their places."""
    found = Neighbours(np.empty((len(distances), k), np.intp), np.empty((len(distances), k)))
    each = np.arange(len(distances))
    for rank in range(k):
        closest = distances.argmin(axis=1)
        found.indices[:, rank], found.distances[:, rank] = closest, distances[each, closest]
        distances[each, closest] = np.inf
    return found


def _search_tree(rows: Floats, queries: Floats, k: int) -> Neighbours:
    tree = KDTree(rows, leafsize=16, balanced_tree=False, compact_nodes=False)
    distances, indices = tree.query(queries, k + 1)
    found = Neighbours(indices[:, :k], distances[:, :k])
    # The tree breaks ties as it likes, so a query with a tie scans the rows within its reach.
    tied = np.flatnonzero((distances[:, 1:] <= NEAR_TIE * distances[:, :-1]).any(axis=1))
    for i in tied:
        reach = NEAR_TIE * distances[i, k - 1]
        close = np.sort(tree.query_ball_point(queries[i], reach))
        among = _scan(rows[close], queries[i : i + 1], k)
        found.indices[i], found.distances[i] = close[among.indices[0]], among.distances[0]
    return found


def _search_products(rows: Floats, queries: Floats, k: int) -> Neighbours:
    """‖q − x‖² = ‖q‖² − 2q·x + ‖x‖², and the first term does not change a query's order."""
    x, q = rows - rows[0], queries - rows[0]  # Small terms lose fewer digits when subtracted.
    squares = np.einsum("ij,ij->i", x, x)
    rounding = (NEAR_TIE - 1) * x.shape[1] * (squares.max() + np.einsum("ij,ij->i", q, q))
    weights, extended = np.vstack([-2 * x.T, squares]), design_matrix(q)
    indices = np.empty((len(q), k), np.intp)
    size = max(QUERIES_WORTH_A_TREE, BLOCK // len(x))
    for start in range(0, len(q), size):
        block = slice(start, start + size)
        best = _take_smallest(extended[block] @ weights, k + 1)
        indices[block] = best.indices[:, :k]
        # Where rounding could have decided the order, scan the rows within reach.
        gaps = np.diff(best.distances).min(axis=1)
        for i in start + np.flatnonzero(gaps <= rounding[block]):
            reach = best.distances[i - start, k - 1] + rounding[i]
            close = np.flatnonzero(extended[i] @ weights <= reach)
            indices[i] = close[_scan(rows[close], queries[i : i + 1], k).indices[0]]
    distances = [np.linalg.norm(rows[rank] - queries, axis=1) for rank in indices.T]
    return Neighbours(indices, np.column_stack(distances))
