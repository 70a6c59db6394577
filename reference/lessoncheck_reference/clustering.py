"""k-means, and the semi-supervised learner that labels its clusters."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.cluster.vq import vq
from scipy.spatial.distance import cdist

from .arrays import Floats, Indices, Labels, as_labels, as_rows, frozen, require_count
from .baselines import commonest
from .least_squares import centre_rows
from .neighbours import nearest

# A single draw often puts two centres in one cluster, which takes hundreds of steps to settle.
CANDIDATES = 3
FEATURES_WORTH_A_PRODUCT = 5


@dataclass(frozen=True, eq=False)
class KMeans:
    """`losses`: the summed squared distance to the centres, at the start and after each step."""

    centres: Floats
    labels: Indices
    losses: Floats

    @property
    def loss(self) -> float:
        return float(self.losses[-1])

    def predict(self, X: ArrayLike) -> Indices:
        """The number of the nearest centre; the lowest in a tie."""
        return nearest(self.centres, X).indices[:, 0]


@dataclass(frozen=True, eq=False)
class LabelledClusters:
    clusters: KMeans
    names: Labels

    def predict(self, X: ArrayLike) -> Labels:
        return self.names[self.clusters.predict(X)]


def fit_kmeans(
    X: ArrayLike,
    k: int,
    *,
    restarts: int = 10,
    max_steps: int = 300,
    start: ArrayLike | None = None,
    seed: int = 0,
) -> KMeans:
    """Lloyd's algorithm: the best of several k-means++ starts, or one run from the centres `start`.

    It stops when no row changes cluster. A centre that has no rows stays where it is.
    """
    rows, origin = centre_rows(as_rows(X))
    rows = np.ascontiguousarray(rows)  # SciPy would make this copy at every step.
    require_count(k, "k", most=len(rows))
    require_count(restarts, "restarts")
    require_count(max_steps, "max_steps", least=0)
    if start is None:
        draw = np.random.default_rng(seed)
        starts = [_spread_out(rows, k, draw) for _ in range(restarts)]
    else:
        starts = [as_rows(start, "start", features=rows.shape[1]) - origin]
        if len(starts[0]) != k:
            raise ValueError(f"mismatched lengths: start has {len(starts[0])} centres, not {k}")
    runs = (_lloyd(rows, centres, max_steps) for centres in starts)
    best = min(runs, key=lambda run: run.loss)
    return KMeans(frozen(best.centres + origin), frozen(best.labels), frozen(best.losses))


def fit_cluster_then_label(
    X: ArrayLike, y: ArrayLike, unlabelled: ArrayLike, *, k: int, seed: int = 0
) -> LabelledClusters:
    """Cluster all the rows, then name each cluster after the commonest label in it.

    A cluster with no labelled row takes the label nearest to its centre.
    """
    rows = as_rows(X)
    labels = as_labels(y, length=len(rows))
    others = as_rows(unlabelled, "unlabelled", features=rows.shape[1])
    clusters = fit_kmeans(np.vstack([rows, others]), k, seed=seed)
    names = labels[nearest(rows, clusters.centres).indices[:, 0]]
    cluster_of = clusters.labels[: len(rows)]
    for cluster in np.unique(cluster_of):
        names[cluster] = commonest(labels[cluster_of == cluster])
    return LabelledClusters(clusters, frozen(names))


def _spread_out(rows: Floats, k: int, draw: np.random.Generator) -> Floats:
    """Greedy k-means++: for each centre draw a few rows, with odds that grow as the squared
    distance to the centres so far, and keep the one that lowers the loss most."""
    chosen = [draw.integers(len(rows))]
    squared = cdist(rows[chosen], rows, "sqeuclidean")[0]
    for _ in range(k - 1):
        odds = squared.cumsum()
        candidates = odds.searchsorted(draw.random(CANDIDATES) * odds[-1])
        after = cdist(rows[candidates], rows, "sqeuclidean")
        best = np.minimum(after, squared, out=after).sum(axis=1).argmin()
        chosen.append(candidates[best])
        squared = after[best]
    return rows[chosen]


def _lloyd(rows: Floats, start: Floats, max_steps: int) -> KMeans:
    centres, k = start.copy(), len(start)
    squares = float(np.vdot(rows, rows))
    labels, loss = _assign(rows, centres, squares)
    losses = [loss]
    for _ in range(max_steps):
        sizes = np.bincount(labels, minlength=k)[:, None]
        members = labels == np.arange(k)[:, None]
        np.divide(members.astype(float) @ rows, sizes, out=centres, where=sizes > 0)
        before = labels
        labels, loss = _assign(rows, centres, squares)
        losses.append(loss)
        if np.array_equal(labels, before):
            break
    return KMeans(centres, labels, np.array(losses))


def _assign(rows: Floats, centres: Floats, squares: float) -> tuple[Indices, float]:
    """Each row's nearest centre, and the loss. `squares` is Σ‖x‖², which no step changes."""
    if rows.shape[1] < FEATURES_WORTH_A_PRODUCT:
        labels, distances = vq(rows, centres, check_finite=False)
        return labels.astype(np.intp), distances @ distances
    rest = rows @ np.ascontiguousarray(-2 * centres.T)  # ‖x − c‖² = ‖x‖² − 2x·c + ‖c‖²
    rest += (centres**2).sum(axis=1)
    labels = rest.argmin(axis=1)
    return labels, max(0, squares + rest[np.arange(len(rows)), labels].sum())
