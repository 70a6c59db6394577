"""Laws of k-means, cluster-then-label and principal components.

Those of k-means take `features=`, for an implementation that needs rows of one length.
"""

import numpy as np
from hypothesis import strategies as st

from lessoncheck_reference import Dataset, Floats

from ..adapters import Fit
from ..assertions import assert_at_most, assert_close, assert_equal, fitted
from ..search import law
from ..strategies import clustered_datasets, generic_datasets, tables

_LOPSIDED = np.array([[0.0], [1], [2], [3], [3], [9]])


@law(X=tables(min_rows=3), k=st.integers(1, 3), examples=[{"X": _LOPSIDED, "k": 2}])
def kmeans_never_raises_its_loss(fit: Fit, X: Floats, k: int, features: int | None = None) -> None:
    """One more step of `fit(X, k, start=, max_steps=)` never leaves its `centres` worse."""
    X = _with_features(X, features)
    loss = _squared_distances(X, X[:k]).min(axis=1).sum()
    for steps in (1, 2, 3):
        centres = fitted(fit, X, k, start=X[:k].copy(), max_steps=steps).centres
        before, loss = loss, _squared_distances(X, centres).min(axis=1).sum()
        assert_at_most(f"loss after step {steps}", loss, before)


@law(data=generic_datasets(), k=st.integers(1, 3))
def kmeans_ends_at_a_fixed_point(
    fit: Fit, data: Dataset, k: int, features: int | None = None
) -> None:
    """After `fit(X, k)` each row has its nearest centre, and each centre is its rows' mean."""
    X = _with_features(data.X, features)
    model = fitted(fit, X, k)
    labels = np.asarray(model.predict(X))
    assert_equal("clusters", labels, _squared_distances(X, model.centres).argmin(axis=1))
    assert_equal("number of centres", len(model.centres), k)
    for cluster in np.unique(labels):
        assert_close("centre", model.centres[cluster], X[labels == cluster].mean(axis=0))


@law(data=clustered_datasets())
def kmeans_finds_separate_clusters(fit: Fit, data: Dataset, features: int | None = None) -> None:
    """`fit(X, k)` groups rows as their clusters do, when those are tight and far apart."""
    X = _with_features(data.X, features)
    labels = np.asarray(fitted(fit, X, len(set(data.y))).predict(X))
    first_of_group = (labels[:, None] == labels).argmax(axis=1)
    assert_equal("each row's group", first_of_group, data.y)


@law(data=clustered_datasets())
def one_label_names_a_whole_cluster(fit: Fit, data: Dataset, features: int | None = None) -> None:
    """`fit(X, y, unlabelled, k=k)` needs one label for each cluster, when those are far apart."""
    k, names = len(set(data.y)), np.array(["d", "b", "a", "c"])[data.y]
    X = _with_features(data.X, features)
    model = fitted(fit, X[:k], names[:k], X[k:], k=k)
    assert_equal("labels", model.predict(X), names)


@law(
    X=tables(min_rows=3, min_features=2),
    k=st.integers(1, 2),
    examples=[{"X": np.array([[0.0, 5], [2, 5], [4, 6]]), "k": 1}],
)
def pca_keeps_the_most_variance(fit: Fit, X: Floats, k: int) -> None:
    """`fit(X, k)` projects onto k orthonormal `components` that no other k can beat."""
    model = fitted(fit, X, k)
    components, centred = np.asarray(model.components), X - X.mean(axis=0)
    coordinates = np.asarray(model.predict(X))
    assert_close("dot products of the components", components @ components.T, np.eye(k))
    assert_close("coordinates", coordinates, centred @ components.T)
    most = np.linalg.svd(centred, compute_uv=False)[:k] ** 2
    assert_close("sum of squares along each component", np.sum(coordinates**2, axis=0), most)


def _with_features(X: Floats, features: int | None) -> Floats:
    """Columns are repeated, or folded into one another so that far clusters stay far apart."""
    if features is None or features >= X.shape[1]:
        return X[:, np.arange(features or X.shape[1]) % X.shape[1]]
    surplus = X[:, features:]
    return X[:, :features] + surplus @ 2.0 ** np.arange(1, surplus.shape[1] + 1)[:, None]


def _squared_distances(X: Floats, centres: Floats) -> Floats:
    squared: Floats = np.sum((X[:, None] - centres) ** 2, axis=2)
    return squared
