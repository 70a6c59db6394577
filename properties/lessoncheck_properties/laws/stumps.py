"""Laws of threshold rules. Any rule for ties is allowed."""

import math

import numpy as np
from hypothesis import strategies as st

from lessoncheck_reference import Dataset

from ..adapters import Fit
from ..assertions import assert_equal, predictions, probes
from ..search import law
from ..strategies import (
    TWO_CLASSES,
    awkward,
    dataset,
    datasets,
    numbers,
    powers_of_ten,
    with_constant_column,
    with_one_class,
)

_LABELLED = datasets(classes=TWO_CLASSES)
_AWKWARD = awkward(_LABELLED) | with_one_class(_LABELLED)
_PINNED = [
    # The best cut lies outside the data.
    {"data": dataset([[1], [2], [3], [4], [5]], ["fruit", "fruit", "veg", "fruit", "fruit"])},
    # Only the second feature tells the classes apart, one way round and then the other.
    {"data": dataset([[0, 0], [1, 1], [2, 0]], ["fruit", "veg", "fruit"])},
    {"data": dataset([[0, 1], [1, 0], [2, 1]], ["fruit", "veg", "fruit"])},
    # The purest split, which a decision tree would choose, is not the most accurate.
    {"data": dataset(np.c_[0:10], [TWO_CLASSES[i in (4, 7, 9)] for i in range(10)])},
    # No cut lies between equal values.
    {"data": dataset([[0], [1], [1], [1]], ["fruit", "fruit", "veg", "veg"])},
]


@law(data=_AWKWARD, examples=_PINNED)
def stump_is_optimal(fit: Fit, data: Dataset) -> None:
    """It gets as many training rows right as the best rule, wherever that rule's cut lies."""
    best = max(
        _most_right(data, feature, *sides)
        for feature in range(data.X.shape[1])
        for sides in (TWO_CLASSES, TWO_CLASSES[::-1])
    )
    assert_equal("training rows right", np.sum(predictions(fit, *data, data.X) == data.y), best)


@law(data=_AWKWARD, flipped=st.booleans(), examples=[{**_PINNED[0], "flipped": False}])
def threshold_is_optimal(fit: Fit, data: Dataset, flipped: bool) -> None:
    """`fit(X, y, feature=, above=, below=)` finds the best cut for that feature and direction."""
    above, below = TWO_CLASSES[::-1] if flipped else TWO_CLASSES
    last = data.X.shape[1] - 1
    predicted = predictions(fit, *data, data.X, feature=last, above=above, below=below)
    best = _most_right(data, last, above, below)
    assert_equal("training rows right", np.sum(predicted == data.y), best)


@law(
    low=numbers(),
    gap=powers_of_ten(-17, 0),
    # Rounding to two places; and neighbouring floats whose midpoint rounds up to the higher.
    examples=[{"low": 0.02, "gap": 0.01}, {"low": math.nextafter(1, 2), "gap": 0.0}],
)
def stump_separates_close_values(fit: Fit, low: float, gap: float) -> None:
    """A cut fits between any two different values, even if they are neighbouring floats."""
    data = dataset([[low], [max(low + gap, math.nextafter(low, math.inf))]], TWO_CLASSES)
    assert_equal(f"labels of {data.X.tolist()}", predictions(fit, *data, data.X), data.y)


@law(
    data=with_constant_column(datasets(classes=TWO_CLASSES, max_features=1)),
    examples=[{"data": dataset([[1], [1], [1]], ["fruit", "veg", "veg"])}],
)
def stump_survives_a_constant_feature(fit: Fit, data: Dataset) -> None:
    """With nothing to cut, it answers with a commonest label."""
    commonest = max(np.sum(data.y == label) for label in TWO_CLASSES)
    right = np.sum(predictions(fit, *data, data.X) == data.y)
    assert_equal("training rows right", right, commonest)


@law(data=_AWKWARD | datasets(classes=("a", "b", "c")), examples=_PINNED)
def sweep_equals_exhaustive_search(fits: tuple[Fit, Fit], data: Dataset) -> None:
    """A pair of searches with the same rule for ties finds the same stump."""
    first, second = (predictions(fit, *data, probes(data.X)) for fit in fits)
    assert_equal("predictions", first, second)


def _most_right(data: Dataset, feature: int, above: str, below: str) -> int:
    """Every real threshold acts on the rows as one of the values does, or as −∞."""
    rows = list(zip(data.X[:, feature].tolist(), data.y.tolist(), strict=True))
    return max(
        sum((above if value > cut else below) == label for value, label in rows)
        for cut in [-math.inf, *(value for value, _ in rows)]
    )
