"""Laws of least squares, `fit(X, y)`. Those named `line_` use a single feature."""

import numpy as np

from lessoncheck_reference import Dataset

from ..adapters import Fit
from ..assertions import assert_close, predictions
from ..search import law
from ..strategies import awkward, dataset, datasets, generic_datasets, ill_conditioned_datasets


@law(data=generic_datasets())
def least_squares_solves_the_normal_equations(fit: Fit, data: Dataset) -> None:
    """On well-conditioned data, the fit is a plane whose errors are orthogonal to every column."""
    _assert_optimal(fit, data)


@law(
    data=awkward(datasets()),
    examples=[{"data": dataset([[0, 0], [1, 1], [2, 2]], [0.0, 2.0, 1.0])}],
)
def least_squares_survives_dependent_features(fit: Fit, data: Dataset) -> None:
    """The same, with repeated or constant features, or more features than rows."""
    _assert_optimal(fit, data)


@law(
    data=awkward(datasets(max_features=1)),
    examples=[
        {"data": dataset([[0], [1], [2]], [1.0, 1.0, 4.0])},
        {"data": dataset([[1], [1]], [0.0, 1.0])},
    ],
)
def line_is_optimal(fit: Fit, data: Dataset) -> None:
    """No line has a lower squared error, even if the feature is constant."""
    _assert_optimal(fit, data)


@law(
    data=ill_conditioned_datasets(),
    examples=[{"data": dataset([[1e8], [1e8 + 1], [1e8 + 2]], [0.0, 1.0, 2.0])}],
)
def line_survives_ill_conditioning(fit: Fit, data: Dataset) -> None:
    """Points on a line are fitted exactly, however far from zero they lie."""
    # Evaluating wx + b near 1e8 costs eight digits. Squaring the condition number costs all 16.
    assert_close("predictions", predictions(fit, *data, data.X), data.y, within=1e-5)


def _assert_optimal(fit: Fit, data: Dataset) -> None:
    A = np.column_stack([data.X, np.ones(len(data.X))])
    predicted = predictions(fit, *data, data.X)
    assert_close("Aᵀ(ŷ − y)", A.T @ (predicted - data.y), np.zeros(A.shape[1]))
    # Memorising the targets would satisfy that too.
    nearest_plane = A @ np.linalg.lstsq(A, predicted, rcond=None)[0]
    assert_close("predictions, beside the plane nearest to them", predicted, nearest_plane)
