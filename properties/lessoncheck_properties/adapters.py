"""Let laws judge functions that are written as the lessons write them, on plain lists.

Each adapter turns such a function into a `fit(X, y)` whose result has `predict`.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from lessoncheck_reference import Floats, Labels

from .outcomes import LawUndecided
from .strategies import SIGNS, TWO_CLASSES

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


def plain_stump(fit_stump: Callable[..., Any], *, labels: Sequence[Any] | None = None) -> Fit:
    """For `fit_stump(X, y)`, which returns a tuple ending in `feature, threshold, above, below`.

    `labels` are the two that it works with. Left out, they are read from what it answers.
    """
    if labels is not None and len(set(labels)) != 2:
        raise ValueError(f"labels must be two different values, not {labels!r}")
    return partial(_fit_stump, fit_stump, labels=labels and tuple(labels))


def plain_line(fit_line: Callable[..., Any]) -> Fit:
    """For `fit_line(x, y)`, which takes one feature and returns `slope, intercept`."""
    return partial(_fit_line, fit_line)


def _fit_neighbour(function: Callable[..., Any], X: Floats, y: Labels, **options: Any) -> RowByRow:
    rows, labels = X.tolist(), y.tolist()
    return RowByRow(lambda row: function(row, rows, labels, **options))


def _fit_stump(
    function: Callable[..., Any], X: Floats, y: Labels, *, labels: Sequence[Any] | None
) -> RowByRow:
    own = labels or _labels_of(function)
    # Labels that it knows pass as they are. Those of a law are translated, there and back.
    is_foreign = set(y.tolist()) <= set(TWO_CLASSES) and set(own) != set(TWO_CLASSES)
    there = dict(zip(TWO_CLASSES, own, strict=True)) if is_foreign else {}
    back = {theirs: ours for ours, theirs in there.items()}
    *_, feature, threshold, above, below = function(
        X.tolist(), [there.get(label, label) for label in y.tolist()]
    )
    above, below = back.get(above, above), back.get(below, below)
    return RowByRow(lambda row: above if row[feature] > threshold else below)


def _labels_of(fit_stump: Callable[..., Any]) -> Sequence[Any]:
    """The labels with which it tells two rows apart, given those or having them built in."""
    named: Sequence[Any] = TWO_CLASSES
    for given in (TWO_CLASSES, (0, 1), SIGNS):
        with suppress(Exception):  # the law's own call shows the failure, if every pair fails
            sides = tuple(fit_stump([[0.0], [1.0]], list(given))[-2:])
            if set(sides) == set(given):
                return given
            if len(set(sides)) == 2:
                named = sides
    return named


def _fit_line(function: Callable[..., Any], X: Floats, y: Labels) -> RowByRow:
    if X.shape[1] != 1:
        raise LawUndecided("this law needs a fit of several features; use the `line_` laws")
    slope, intercept = function(X[:, 0].tolist(), y.tolist())
    return RowByRow(lambda row: slope * row[0] + intercept)
