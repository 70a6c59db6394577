"""The data, the split and the fits of the houses lesson."""

from functools import cache
from typing import NamedTuple

import numpy as np

from lessoncheck_properties import scikit
from lessoncheck_reference import (
    Dataset,
    Line,
    fit_normal_equation,
    houses,
    houses_split,
    mse,
)

DATA_CELL = "Data shape"
FIT_CELL = "def linear_regression_fit"
LINE_PLOT_CELL = "y_pred"
SPLIT_CELL = "mse_train"

SALES = houses()
SIZES, PRICES = SALES.X[:, 0], SALES.y
TRAINING_FRACTION = 0.8


class Evaluation(NamedTuple):
    training: Dataset
    test: Dataset
    line: Line
    training_mse: float
    test_mse: float


def agreed_line(data: Dataset) -> Line:
    """The reference's line, once scikit-learn has confirmed it."""
    line = fit_normal_equation(*data)
    theirs = scikit.fit_least_squares(*data).predict(data.X)
    # The lesson prints nine digits at most.
    assert np.allclose(line.predict(data.X), theirs, rtol=1e-10), "scikit-learn fits another line"
    return line


@cache
def full_line() -> Line:
    return agreed_line(SALES)


@cache
def evaluation(training_fraction: float = TRAINING_FRACTION) -> Evaluation:
    training, test = houses_split(len(PRICES), training_fraction).apply(*SALES)
    line = agreed_line(training)
    return Evaluation(training, test, line, *(mse(line.predict(X), y) for X, y in (training, test)))
