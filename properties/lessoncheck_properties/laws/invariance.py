"""What should make no difference to `fit(X, y)`, and agreement between a pair of fits.

The rows are in general position, so that rules for ties stay out of it. Not every law suits every
learner: a stump depends on the axes, and an SVM with a fixed C on the scale.
"""

from collections.abc import Callable

import numpy as np
from hypothesis import strategies as st

from lessoncheck_reference import Dataset, Floats, Labels

from ..adapters import Fit
from ..assertions import assert_close, assert_equal, predictions, probes
from ..search import law
from ..strategies import TWO_CLASSES, angles, generic_datasets, numbers, powers_of_ten, rotated

# An iterative solver places a boundary only this well, so a label this near it may go either way.
BOUNDARY = 0.01

_LABELLED = generic_datasets(classes=TWO_CLASSES)
_NUMERIC = generic_datasets()
_TURNS = st.integers(1, 4)
_SHIFTS = numbers(5)
_FACTORS = powers_of_ten(-3, 3)


@law(data=_LABELLED, turn=_TURNS)
def classifier_ignores_row_order(fit: Fit, data: Dataset, turn: int) -> None:
    _assert_same(fit, data, predictions(fit, *_reordered(data, turn), probes(data.X)))


@law(data=_LABELLED)
def classifier_ignores_label_names(fit: Fit, data: Dataset) -> None:
    """Swapping the two names in the labels swaps them in the predictions."""
    renamed = predictions(fit, data.X, _swapped(data.y), probes(data.X))
    _assert_same(fit, data, _swapped(renamed))


@law(data=_LABELLED, shift=_SHIFTS)
def classifier_ignores_shift(fit: Fit, data: Dataset, shift: float) -> None:
    _assert_unmoved(fit, data, lambda X: X + shift)


@law(data=_LABELLED, factor=_FACTORS)
def classifier_ignores_scale(fit: Fit, data: Dataset, factor: float) -> None:
    """The same change of units in every feature."""
    _assert_unmoved(fit, data, lambda X: X * factor)


@law(data=_LABELLED, degrees=angles())
def classifier_ignores_rotation(fit: Fit, data: Dataset, degrees: float) -> None:
    _assert_unmoved(fit, data, lambda X: rotated(X, degrees))


@law(data=_LABELLED)
def classifiers_agree(fits: tuple[Fit, Fit], data: Dataset) -> None:
    _assert_same(fits[0], data, predictions(fits[1], *data, probes(data.X)))


@law(data=_NUMERIC, turn=_TURNS)
def regressor_ignores_row_order(fit: Fit, data: Dataset, turn: int) -> None:
    _assert_same(fit, data, predictions(fit, *_reordered(data, turn), probes(data.X)))


@law(data=_NUMERIC, shift=_SHIFTS)
def regressor_ignores_shift(fit: Fit, data: Dataset, shift: float) -> None:
    _assert_unmoved(fit, data, lambda X: X + shift)


@law(data=_NUMERIC, factor=_FACTORS)
def regressor_ignores_scale(fit: Fit, data: Dataset, factor: float) -> None:
    """The same change of units in every feature."""
    _assert_unmoved(fit, data, lambda X: X * factor)


@law(data=_NUMERIC, degrees=angles())
def regressor_ignores_rotation(fit: Fit, data: Dataset, degrees: float) -> None:
    _assert_unmoved(fit, data, lambda X: rotated(X, degrees))


@law(data=_NUMERIC, factor=_FACTORS, shift=_SHIFTS)
def regressor_follows_target_units(fit: Fit, data: Dataset, factor: float, shift: float) -> None:
    """Targets in other units give the same predictions, in those units."""
    converted = predictions(fit, data.X, data.y * factor + shift, probes(data.X))
    _assert_same(fit, data, (converted - shift) / factor)


@law(data=_NUMERIC)
def regressors_agree(fits: tuple[Fit, Fit], data: Dataset) -> None:
    _assert_same(fits[0], data, predictions(fits[1], *data, probes(data.X)))


def _reordered(data: Dataset, turn: int) -> Dataset:
    order = np.roll(np.arange(len(data.y))[::-1], turn)
    return Dataset(data.X[order], data.y[order])


def _swapped(labels: Labels) -> Labels:
    return np.where(labels == TWO_CLASSES[0], TWO_CLASSES[1], TWO_CLASSES[0])


def _assert_unmoved(fit: Fit, data: Dataset, move: Callable[[Floats], Floats]) -> None:
    _assert_same(fit, data, predictions(fit, move(data.X), data.y, move(probes(data.X))))


def _assert_same(fit: Fit, data: Dataset, observed: Labels) -> None:
    """`observed` is what `fit` predicts at the probes of the data as it was given."""
    queries = probes(data.X)
    required = predictions(fit, *data, queries)
    if data.y.dtype.kind == "f":
        # Five rows in three features can have a condition number of 1e3, and 1e4 once shifted.
        assert_close("predictions", observed, required, within=1e-6)
        return
    axes = np.eye(data.X.shape[1])
    for i in np.flatnonzero(observed != required):
        nearby = predictions(fit, *data, queries[i] + BOUNDARY * np.vstack([axes, -axes]))
        if observed[i] not in nearby:
            assert_equal(f"label of {queries[i].tolist()}", observed[i], required[i])
