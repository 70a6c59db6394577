"""Support vectors: where they lie, and which points the boundary depends on."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import ArrayLike

from lessoncheck import Evidence, claim, conditional, expect, obeys
from lessoncheck_properties import law, svm_needs_only_its_support_vectors
from lessoncheck_properties.adapters import Fit
from lessoncheck_properties.assertions import assert_close, fitted
from lessoncheck_properties.strategies import Separable, separable_datasets
from lessoncheck_reference import SVM, Dataset, Floats, Indices, Labels, fit_svm

from ..facts.charts import marks
from ..facts.svm import (
    LARGE_C,
    OVERLAPPING,
    SOLVER,
    TRIANGLE,
    clearances,
    demo,
    margin_picture,
    on_margin,
    shift,
    softened,
)
from . import cells

_HARD_MARGIN = "the margin is hard: the classes are separable, and C is large"


def _refitted(data: Dataset, kept: ArrayLike, fit: Fit = fit_svm) -> SVM:
    rows = np.asarray(kept)
    svm: SVM = fit(data.X[rows], data.y[rows], C=LARGE_C)
    return svm


@law(data=separable_datasets())
def _support_vectors_are_on_the_margin(fit: Fit, data: Separable) -> None:
    svm = fitted(fit, data.X, data.y, C=LARGE_C)
    heights = clearances(svm, Dataset(data.X, data.y))[svm.support]
    assert_close("y(w·x + b) of the support vectors", heights, np.ones(len(heights)))


@claim(
    "spam-svm.support-vectors-on-margin",
    "Every support vector lies on one of the margin lines.",
    at=["circled red points", "Highlight the support vectors"],
    cells=cells.SVM,
    foil={"fit": softened},
    why="Once the classes overlap, most support vectors lie inside the margin or on the wrong "
    "side.",
    correction="Say that they lie on the margin in this plot. When classes overlap, the points "
    "inside the margin or on the wrong side are support vectors too.",
)
def support_vectors_on_margin(fit: Fit = fit_svm) -> Evidence:
    def all_on_it(spread: float) -> Evidence:
        data, svm, _ = demo(spread)
        on_it = on_margin(svm, data)[svm.support]
        ringed = marks("support vectors off the margin", svm.support_vectors[~on_it], "rings")
        title = "Where the classes overlap, most support vectors are off their own margin line"
        return expect(
            on_it,
            f"{on_it.sum()} of {len(on_it)} are on the margin at spread {spread:g}",
            picture=None if on_it.all() else margin_picture(title, data, svm, ringed),
            snippet=(
                "from lessoncheck_reference import fit_svm, spam_blobs\n\n"
                f"svm = fit_svm(*spam_blobs(spread={spread}), C={LARGE_C:g})\n"
                "print(svm.decision_function(svm.support_vectors).round(2))  # ±1 on the margin\n"
            ),
        )

    return conditional(
        _HARD_MARGIN,
        inside=[
            all_on_it(1.0),
            obeys(
                _support_vectors_are_on_the_margin,
                fit,
                what="every support vector is on a margin line",
            ),
        ],
        outside=all_on_it(OVERLAPPING),
    )


def _moved(data: Dataset, row: int, step: ArrayLike) -> SVM:
    X = data.X.copy()
    X[row] += np.asarray(step)
    return fit_svm(X, data.y, C=LARGE_C)


@claim(
    "spam-svm.move-one-moves-boundary",
    "The boundary changes whenever a support vector is moved.",
    at=['They "support" the boundary', "circled red points", "why does the chapter"],
    cells=cells.SVM,
    foil={"chosen": lambda svm: np.flatnonzero(svm.alpha == 0)[:2]},
    why="A support vector can slide along its margin line while others hold the boundary in place.",
    correction="Say that moving one usually moves the boundary. One that slides along the margin "
    "need not, if the others hold the boundary in place.",
)
def move_one_moves_boundary(chosen: Callable[[SVM], Indices] = lambda svm: svm.support) -> Evidence:
    data, svm, _ = demo()
    steps = 0.2 * np.array([[1, 0], [-1, 0], [0, 1], [0, -1]])
    shifts = [shift(svm, _moved(data, row, step)) for row in chosen(svm) for step in steps]
    moving = np.array(shifts) > SOLVER
    small = fit_svm(*TRIANGLE, C=LARGE_C)
    assert 0 in small.support, "the point to be moved is no support vector"
    slid = shift(small, _moved(TRIANGLE, 0, [0, 1]))
    ringed = marks("one point, before and after", [[-1, 1], [-1, 2]], "rings")
    return conditional(
        "it leaves its margin line, or no other support vectors hold the boundary in place",
        inside=expect(moving, f"{moving.sum()} of {len(moving)} trial moves on the blobs shift it"),
        outside=expect(
            slid > SOLVER,
            "with (−1, 1) and (−1, −1) against (1, 0), sliding (−1, 1) up by 1 changes w and "
            f"b by {slid:.3f}",
            picture=margin_picture("The point slides, and no line moves", TRIANGLE, small, ringed),
        ),
        fine_print=True,
    )


def _swayed_by_every_row(X: Floats, y: Labels, C: float) -> SVM:
    """A broken SVM, whose features are standardised with all the rows, support vectors or not."""
    return fit_svm(X / X.std(), y, C=C)


@claim(
    "spam-svm.exercise-6-remove-non-support",
    "The boundary stays where it is when a point that is no support vector is removed.",
    at=["a non-support-vector point", "Hint: only the points"],
    cells=cells.SVM,
    foil={"fit": _swayed_by_every_row},
)
def exercise_6_remove_non_support(fit: Fit = fit_svm) -> Iterator[Evidence]:
    data = demo().data
    rows = np.arange(len(data.y))
    svm = _refitted(data, rows, fit)
    others = np.setdiff1d(rows, svm.support)
    # Rounding error alone: the reference's solver is exact.
    same = np.array([shift(svm, _refitted(data, rows != row, fit)) < 1e-9 for row in others])
    yield expect(same, f"{same.sum()} of {len(others)} removals leave w and b as they were")
    yield obeys(
        svm_needs_only_its_support_vectors, fit, what="dropping the other points leaves w as it was"
    )


@claim(
    "spam-svm.exercise-6-only-margin-points",
    "The points on the margin lines settle w and b by themselves.",
    at="Hint: only the points",
    cells=cells.SVM,
    foil={"spread": OVERLAPPING},
    why="Once the classes overlap, the points inside the margin and beyond it shape the boundary "
    "too.",
    correction="Say that only the support vectors determine w and b. When classes overlap, these "
    "include the points inside the margin and beyond it.",
)
def exercise_6_only_margin_points(spread: float = 1.0) -> Evidence:
    data, svm, _ = demo(spread)
    kept = on_margin(svm, data)
    alone = _refitted(data, kept)
    mixed, soft, _ = demo(OVERLAPPING)
    depths = clearances(soft, mixed)
    without = _refitted(mixed, depths > depths.min())
    return conditional(
        _HARD_MARGIN,
        inside=expect(
            shift(svm, alone) < SOLVER,
            f"b is {svm.b:.3f} from all the blobs' points, and {alone.b:.3f} from the "
            f"{kept.sum()} on the margin",
        ),
        outside=expect(
            shift(soft, without) < SOLVER,
            f"at spread {OVERLAPPING:g}, removing a point far off the margin takes b from "
            f"{soft.b:.3f} to {without.b:.3f}",
        ),
    )
