"""Laws of nearest neighbours. They allow any rule for ties."""

import math
from statistics import fmean

from hypothesis import strategies as st

from lessoncheck_reference import Dataset, Floats

from ..adapters import Fit
from ..assertions import ROUNDING, assert_close, assert_equal, fitted, predictions, probes
from ..search import law
from ..strategies import (
    TWO_CLASSES,
    awkward,
    dataset,
    datasets,
    generic_datasets,
    with_consistent_labels,
)

_LABELLED = awkward(datasets(classes=TWO_CLASSES))


@law(
    data=with_consistent_labels(_LABELLED),
    examples=[{"data": dataset([[0, 0], [0, 1], [1, 0]], ["fruit", "veg", "veg"])}],
)
def nearest_neighbour_is_perfect_on_training(fit: Fit, data: Dataset) -> None:
    """1-NN repeats its training labels, provided that equal rows carry equal labels."""
    assert_equal("labels of the training rows", predictions(fit, *data, data.X), data.y)


@law(
    data=_LABELLED,
    # From (−1, −1) the second row is nearer as the crow flies, and the first along the axes.
    examples=[{"data": dataset([[0, 6], [4, 3], [7, 0]], ["fruit", "veg", "fruit"])}],
)
def nearest_neighbour_copies_a_nearest_label(fit: Fit, data: Dataset) -> None:
    """1-NN answers with the label of a row at the least Euclidean distance."""
    queries = probes(data.X)
    for query, label in zip(queries, predictions(fit, *data, queries).tolist(), strict=True):
        ranked = _ranked(data.X, query)
        allowed = [data.y[i].item() for far, i in ranked if far <= ranked[0][0] + ROUNDING]
        assert label in allowed, (
            f"label of {query.tolist()}: got {label!r}, expected {allowed[0]!r}"
        )


@law(data=generic_datasets(classes=("a", "b", "c")), k=st.integers(1, 5))
def neighbours_vote(fit: Fit, data: Dataset, k: int) -> None:
    """`fit(X, y, k=k)` answers with a commonest label among the k nearest rows."""
    queries = probes(data.X)
    for query, label in zip(queries, predictions(fit, *data, queries, k=k).tolist(), strict=True):
        votes = [data.y[i].item() for _, i in _ranked(data.X, query)[:k]]
        most = max(map(votes.count, votes))
        assert votes.count(label) == most, f"the votes {votes} were won by {label!r}"


@law(data=generic_datasets(), k=st.integers(1, 5))
def neighbours_average(fit: Fit, data: Dataset, k: int) -> None:
    """`fit(X, y, k=k)` answers with the mean target of the k nearest rows."""
    queries = probes(data.X)
    means = [fmean(data.y[i] for _, i in _ranked(data.X, query)[:k]) for query in queries]
    assert_close("predictions", predictions(fit, *data, queries, k=k), means)


@law(data=awkward(datasets(min_rows=3)), k=st.integers(1, 3))
def outlier_score_is_distance_to_neighbours(fit: Fit, data: Dataset, k: int) -> None:
    """`fit(X, k=k)` scores a row by its mean distance to the k nearest stored rows."""
    queries = probes(data.X)
    means = [fmean(far for far, _ in _ranked(data.X, query)[:k]) for query in queries]
    # A library may expand ‖a − b‖² into ‖a‖² − 2a·b + ‖b‖², which halves the digits near zero.
    assert_close("scores", fitted(fit, data.X, k=k).predict(queries), means, within=1e-6)


def _ranked(X: Floats, query: Floats) -> list[tuple[float, int]]:
    """Each row's distance and number, nearest first."""
    point = query.tolist()
    return sorted((math.dist(point, row), i) for i, row in enumerate(X.tolist()))
