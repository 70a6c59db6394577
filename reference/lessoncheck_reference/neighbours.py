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
from .tally import Tally

# Building a tree costs about as much as scanning the rows for this many queries.
QUERIES_WORTH_A_TREE = 32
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
    are any that a tally counts. Many queries get the same answers sooner from a k-d tree.
    """
    rows = as_rows(X)
    points = as_rows(queries, "the query", features=rows.shape[1])
    require_count(k, "k", most=len(rows))
    if tally is None and len(points) >= QUERIES_WORTH_A_TREE:
        return _search_tree(rows, points, k)
    return _scan(rows, points, k, tally)


def _scan(rows: Floats, queries: Floats, k: int, tally: Tally | None = None) -> Neighbours:
    distances = cdist(queries, rows)
    if tally is not None:
        tally.distances += distances.size
    found = Neighbours(np.empty((len(queries), k), np.intp), np.empty((len(queries), k)))
    each = np.arange(len(queries))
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
