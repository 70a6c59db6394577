"""How wide the margin is, and what C does to it."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from lessoncheck import Evidence, Stated, claim, conditional, equals, expect, obeys
from lessoncheck_properties import law, svm_margin_is_the_widest_gap
from lessoncheck_properties.adapters import Fit
from lessoncheck_properties.assertions import assert_close, fitted
from lessoncheck_properties.strategies import Separable, separable_datasets
from lessoncheck_reference import Dataset, Floats, fit_svm

from ..facts.charts import marks
from ..facts.svm import (
    LARGE_C,
    OVERLAPPING,
    SOLVER,
    TRIANGLE,
    clearances,
    demo,
    gap_along,
    margin_picture,
    shift,
    softened,
)
from . import cells

_UNLIMITED_C = 1e12


def _nearest_pair(data: Dataset) -> Floats:
    spam, other = data.X[data.y == 1], data.X[data.y == -1]
    first, second = divmod(cdist(spam, other).argmin(), len(other))
    return np.array([spam[first], other[second]])


@claim(
    "spam-svm.margin-is-closest-gap",
    "The margin is the distance between the closest points of the two classes.",
    at="the closest {spam} and {other} points",
    cells=cells.SVM,
    foil={"fit": softened},
    why="The margin is measured at right angles to the boundary, and can be narrower than the gap "
    "between the closest pair.",
    correction="Say that the gap is measured at right angles to the boundary. The closest two "
    "points can be further apart than that.",
)
def margin_is_closest_gap(spam: Stated, other: Stated, fit: Fit = fit_svm) -> Evidence:
    def is_the_nearest_pair(data: Dataset, what: str) -> Evidence:
        svm, ends = fit(*data, C=LARGE_C), _nearest_pair(data)
        pair = math.dist(*ends)
        title = "The closest pair lies aslant, and is further apart than the margin lines"
        return expect(
            np.isclose(svm.margin, pair),
            f"{what} the margin is {svm.margin:.4g} and the closest pair {pair:.4g} apart",
            picture=margin_picture(title, data, svm, marks("closest pair", ends, "line")),
        )

    lowest, highest = demo().svm.classes
    return conditional(
        "the gap is measured at right angles to the boundary, or the closest points face each "
        "other across it",
        inside=[
            equals(spam, highest, what="the level of w·x + b on spam's margin"),
            equals(other, lowest, what="its level on the other margin"),
            obeys(
                svm_margin_is_the_widest_gap,
                fit,
                what="no direction has a wider gap than the margin",
            ),
            is_the_nearest_pair(demo().data, "on the blobs"),
        ],
        outside=is_the_nearest_pair(TRIANGLE, "with (−1, 1) and (−1, −1) against (1, 0),"),
    )


@law(data=separable_datasets())
def _gap_is_the_numerator_over_the_norm(formula: tuple[Fit, float], data: Separable) -> None:
    fit, numerator = formula
    w = fitted(fit, data.X, data.y, C=LARGE_C).w
    measured = gap_along(w, Dataset(data.X, data.y))
    assert_close("the formula, beside the gap", numerator / np.linalg.norm(w), measured)


@claim(
    "spam-svm.margin-width-formula",
    "The margin lines lie {numerator} / ‖w‖ apart, so a shorter w widens the gap.",
    at=["margin lines equals ... {numerator} / ‖w‖", "margin width equals ... {again}/‖w‖"],
    cells=cells.SVM,
    foil={"fit": softened},
)
def margin_width_formula(
    numerator: Stated, again: Stated, fit: Fit = fit_svm
) -> Iterator[Evidence]:
    data, svm, svc = demo()
    for stated in (numerator, again):
        # The gap is measured between the points, and owes nothing to the formula.
        yield equals(
            stated,
            *(gap_along(w, data) * np.linalg.norm(w) for w in (svm.w, *svc.coef_)),
            what="the gap between the classes times ‖w‖, for our SVM and scikit-learn's",
        )
        yield obeys(
            _gap_is_the_numerator_over_the_norm,
            (fit, float(stated)),
            what="the gap is the stated number over ‖w‖",
        )


@claim(
    "spam-svm.large-c-is-hard-margin",
    "With a large C, the SVM is in effect the one that allows no point into its margin.",
    at="Large C ->",
    cells=cells.SVM,
    foil={"C": 0.001},
    why="The same C is a small one when the features are in small units.",
    correction="Add that what counts as large depends on the units of the features.",
)
def large_c_is_hard_margin(C: float = LARGE_C) -> Evidence:
    def is_hard(scale: float, what: str) -> Evidence:
        X, y = demo().data
        given, hard = (fit_svm(scale * X, y, C=limit) for limit in (C, _UNLIMITED_C))
        inside = np.sum(clearances(given, Dataset(scale * X, y)) < 1 - SOLVER)
        return expect(
            inside == 0 and shift(given, hard) < SOLVER, f"{inside} points inside the margin {what}"
        )

    return conditional(
        "C is large for the scale of the features",
        inside=is_hard(1, "on the lesson's blobs"),
        outside=is_hard(0.001, "on the same blobs a thousand times smaller"),
    )


@claim(
    "spam-svm.widest-margin",
    "No other boundary leaves a wider gap between the classes than the SVM's.",
    at=["SVM chose the boundary", "widest-margin separating", "the widest-margin boundary"],
    cells=cells.SVM,
    foil={"direction": lambda data: data.X[data.y == 1].mean(0) - data.X[data.y == -1].mean(0)},
)
def widest_margin(
    direction: Callable[[Dataset], Any] = lambda _: demo().svc.coef_[0],
) -> Iterator[Evidence]:
    data = demo().data
    angles = np.radians(np.arange(0, 360, 0.1))
    rival = max(gap_along(w, data) for w in np.column_stack([np.cos(angles), np.sin(angles)]))
    chosen = gap_along(direction(data), data)
    yield expect(
        chosen >= rival - SOLVER,
        f"its gap is {chosen:.4g}, and the widest in {len(angles)} directions {rival:.4g}",
    )
    yield obeys(
        svm_margin_is_the_widest_gap, fit_svm, what="no direction has a wider gap than the margin"
    )


@claim(
    "spam-svm.exercise-11-overlap",
    "At a spread of {spread} the blobs overlap, and the SVM needs more support vectors.",
    at=["cluster_std to {spread}", "Hint: overlap"],
    cells=(cells.SVM, cells.EXERCISE_11),
    foil={"widened": 1.0},
)
def exercise_11_overlap(spread: Stated, widened: float = OVERLAPPING) -> Iterator[Evidence]:
    before, after = demo(), demo(widened)
    errors = np.sum(clearances(after.svm, after.data) < 0)
    yield expect(errors > 0, f"{errors} points lie on the wrong side")
    for few, many in (
        (before.svm.support, after.svm.support),
        (before.svc.support_, after.svc.support_),
    ):
        yield expect(len(many) > len(few), f"{len(few)} support vectors become {len(many)}")
    yield equals(
        spread, widened, what="the spread in the exercise's code"
    )  # as in the exercise's starter code


@claim(
    "spam-svm.exercise-11-small-c",
    "A small C widens the margin and lets more points into it.",
    at=[
        "small C (e.g. {small})",
        "Hint: overlap",
        "TODO: train two ... and ... C={again}",
        "In a comment, compare",
    ],
    cells=cells.EXERCISE_11,
    foil={"small": "1000", "again": "1000"},
)
def exercise_11_small_c(small: Stated, again: Stated) -> Iterator[Evidence]:
    assert 0 < float(small) <= LARGE_C, f"C = {small} is no small positive number"
    yield expect(
        float(small) == float(again), f"C is {small} in the exercise and {again} in its code"
    )
    data, hard, _ = demo(OVERLAPPING)
    soft = fit_svm(*data, C=float(small))
    yield expect(
        soft.margin > hard.margin, f"the margin goes from {hard.margin:.2f} to {soft.margin:.2f}"
    )
    few, many = (np.sum(clearances(svm, data) < 1 - SOLVER) for svm in (hard, soft))
    yield expect(many > few, f"violations from {few} to {many}")
