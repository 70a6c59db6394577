"""Let laws judge functions that are written as the lessons write them, on plain lists.

Each adapter turns such a function into a `fit(X, y)` whose result has `predict`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from lessoncheck_reference import Floats, Labels

from .outcomes import LawUndecided

Fit = Callable[..., Any]


@dataclass(frozen=True)
class RowByRow:
    """A model made of a function that labels one row, given as a list."""

    label: Callable[[list[float]], Any]

    def predict(self, X: Floats) -> Labels:
        return np.array([self.label(row) for row in X.tolist()])


def plain_neighbour(nearest_neighbour: Callable[..., Any]) -> Fit:
    """For `nearest_neighbour(query, X, y)`, which returns a label."""
    return partial(_fit_neighbour, nearest_neighbour)


def plain_stump(fit_stump: Callable[..., Any]) -> Fit:
    """For `fit_stump(X, y)`, which returns a tuple ending in `feature, threshold, above, below`."""
    return partial(_fit_stump, fit_stump)


def plain_line(fit_line: Callable[..., Any]) -> Fit:
    """For `fit_line(x, y)`, which takes one feature and returns `slope, intercept`."""
    return partial(_fit_line, fit_line)


def _fit_neighbour(function: Callable[..., Any], X: Floats, y: Labels, **options: Any) -> RowByRow:
    rows, labels = X.tolist(), y.tolist()
    return RowByRow(lambda row: function(row, rows, labels, **options))


def _fit_stump(function: Callable[..., Any], X: Floats, y: Labels) -> RowByRow:
    *_, feature, threshold, above, below = function(X.tolist(), y.tolist())
    return RowByRow(lambda row: above if row[feature] > threshold else below)


def _fit_line(function: Callable[..., Any], X: Floats, y: Labels) -> RowByRow:
    if X.shape[1] != 1:
        raise LawUndecided("this law needs a fit of several features; use the `line_` laws")
    slope, intercept = function(X[:, 0].tolist(), y.tolist())
    return RowByRow(lambda row: slope * row[0] + intercept)
