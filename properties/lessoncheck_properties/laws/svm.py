"""Laws of the linear SVM.

They take `fit(X, y, C=C)` with labels of ±1. Its result has `w`, `b`, `alpha` (one for each row),
`margin` and `predict`.
"""

import numpy as np

from lessoncheck_reference import Dataset

from ..adapters import Fit
from ..assertions import assert_close, assert_equal, fitted, probes
from ..search import law
from ..strategies import (
    SIGNS,
    Separable,
    angles,
    awkward,
    dataset,
    datasets,
    powers_of_ten,
    rotated,
    separable_datasets,
)

# libsvm keeps dot products in single precision. They reach 200 here, and α reaches 10.
SOLVER = 2e-3
# The hard-margin α add up to 4 / gap², at most 64 for these gaps, so this C never binds.
HARD = 1000.0

_OVERLAPPING = awkward(datasets(classes=SIGNS, every_class=True))
_PENALTIES = powers_of_ten(-2, 1)
_PINNED = [
    {"data": dataset([[1], [2], [4], [7]], [-1, -1, 1, 1]), "C": 10.0},
    {"data": dataset([[0], [1], [2], [4]], [-1, 1, -1, 1]), "C": 0.1},
    {"data": dataset([[0, 0], [1, 1], [0, 1], [1, 0]], [-1, -1, 1, 1]), "C": 1.0},
]


@law(data=_OVERLAPPING, C=_PENALTIES, examples=_PINNED)
def svm_satisfies_kkt(fit: Fit, data: Dataset, C: float) -> None:
    """The Karush–Kuhn–Tucker conditions, which only the optimum meets."""
    model = fitted(fit, *data, C=C)
    alpha, margins = np.asarray(model.alpha), data.y * (data.X @ model.w + model.b)
    assert_close("α, beside its range", alpha, alpha.clip(0, C))
    assert_close("Σ αy", alpha @ data.y, 0)
    assert_close("w, beside Σ αyx", model.w, (alpha * data.y) @ data.X)
    furthest, deepest = margins[alpha > 0].max(initial=1), margins[alpha < C].min(initial=1)
    assert_close("y(w·x + b) of a support vector", furthest, 1, within=SOLVER)
    assert_close("y(w·x + b) of a row with α < C", deepest, 1, within=SOLVER)


@law(data=_OVERLAPPING, C=_PENALTIES, examples=_PINNED)
def svm_has_no_duality_gap(fit: Fit, data: Dataset, C: float) -> None:
    """The primal objective of (w, b) equals the dual objective of α."""
    model = fitted(fit, *data, C=C)
    hinge = np.maximum(0, 1 - data.y * (data.X @ model.w + model.b))
    primal = np.sum(np.square(model.w)) / 2 + C * hinge.sum()
    dual = np.sum(model.alpha) - np.sum(((model.alpha * data.y) @ data.X) ** 2) / 2
    assert_close("primal objective over C, beside the dual", primal / C, dual / C, within=SOLVER)


@law(
    data=separable_datasets(),
    # The nearest two rows are 2.24 apart, which is not the gap.
    examples=[
        {"data": Separable(*dataset([[-1, 1], [-1, -1], [1, 0]], [-1, -1, 1]), gap=2.0)},
        {"data": Separable(*dataset([[0], [4], [7]], [-1, 1, 1]), gap=4.0)},
    ],
)
def svm_margin_is_the_widest_gap(fit: Fit, data: Separable) -> None:
    """The stated margin is the empty space between the classes, and no direction has more."""
    model = fitted(fit, data.X, data.y, C=HARD)
    along = data.X @ model.w / np.linalg.norm(model.w)
    measured = along[data.y == 1].min() - along[data.y == -1].max()
    assert_close("margin, beside the gap measured along w", model.margin, measured, within=SOLVER)
    assert_close("gap measured along w, beside the widest", measured, data.gap, within=SOLVER)


@law(data=_OVERLAPPING, C=_PENALTIES, examples=_PINNED)
def svm_needs_only_its_support_vectors(fit: Fit, data: Dataset, C: float) -> None:
    """Dropping every row with α = 0 leaves w as it was."""
    model = fitted(fit, *data, C=C)
    kept = np.asarray(model.alpha) > 0
    refitted = fitted(fit, data.X[kept], data.y[kept], C=C)
    assert_close("w from the support vectors alone", refitted.w, model.w, within=SOLVER)


@law(data=_OVERLAPPING, C=_PENALTIES, examples=_PINNED)
def svm_predicts_by_side(fit: Fit, data: Dataset, C: float) -> None:
    """Off the boundary, the prediction is the sign of w·x + b."""
    model, queries = fitted(fit, *data, C=C), probes(data.X)
    scores = queries @ model.w + model.b
    clear = np.abs(scores) > SOLVER
    assert_equal("predictions", np.asarray(model.predict(queries))[clear], np.sign(scores[clear]))


@law(data=_OVERLAPPING, C=_PENALTIES, examples=_PINNED)
def svm_trades_scale_for_penalty(fit: Fit, data: Dataset, C: float) -> None:
    """Rows twice as large, under a quarter of the C, give half the w."""
    doubled = fitted(fit, 2 * data.X, data.y, C=C / 4)
    assert_close("2w", 2 * np.asarray(doubled.w), fitted(fit, *data, C=C).w, within=SOLVER)


@law(data=_OVERLAPPING, degrees=angles(), examples=[{"data": _PINNED[0]["data"], "degrees": 0.0}])
def svm_moves_with_its_data(fit: Fit, data: Dataset, degrees: float) -> None:
    """Reordering and shifting the rows leave w alone; turning them turns it; new signs flip it.

    This is about w alone, because without a free support vector a whole range of b is optimal.
    """
    moved = fitted(fit, rotated(data.X - 3, degrees)[::-1], -data.y[::-1], C=1.0)
    required = -rotated(np.array([fitted(fit, *data, C=1.0).w]), degrees)[0]
    assert_close("w", moved.w, required, within=SOLVER)


@law(data=_OVERLAPPING, C=_PENALTIES, examples=_PINNED)
def svms_agree(fits: tuple[Fit, Fit], data: Dataset, C: float) -> None:
    """A pair of implementations finds the same w, which is unique, as b and α need not be."""
    first, second = (fitted(fit, *data, C=C) for fit in fits)
    assert_close("w", first.w, second.w, within=SOLVER)
