"""What the two parameters of a line mean, and the units in which its errors come."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from lessoncheck_properties import law
from lessoncheck_properties.assertions import assert_close
from lessoncheck_properties.strategies import dataset, datasets
from lessoncheck_reference import Dataset, Floats, fit_least_squares

Parameters = Callable[[Any], tuple[float, float]]


def slope_and_intercept(line: Any) -> tuple[float, float]:
    """Of a line from the reference or from scikit-learn."""
    w, b = (line.w, line.b) if hasattr(line, "w") else (line.coef_, line.intercept_)
    return float(w[0]), float(b)


def intercept_and_slope(line: Any) -> tuple[float, float]:
    """The two mixed up, as a foil."""
    slope, intercept = slope_and_intercept(line)
    return intercept, slope


@law(data=datasets(max_features=1), examples=[{"data": dataset([[0], [1]], [3.0, 5.0])}])
def line_is_slope_times_input_plus_intercept(parameters: Parameters, data: Dataset) -> None:
    line = fit_least_squares(*data)
    slope, intercept = parameters(line)
    predicted = line.predict(np.arange(5)[:, None])
    assert_close("prediction at 0", predicted[0], intercept)
    assert_close("rise for each unit of input", np.diff(predicted), [slope] * 4)


def power_of_unit(score: Callable[[Floats, Floats], float], data: Dataset) -> int:
    """1 for a score in the units of y, and 2 for one in their square: found by changing units."""
    predicted = fit_least_squares(*data).predict(data.X)
    return round(math.log10(score(10 * predicted, 10 * data.y) / score(predicted, data.y)))
