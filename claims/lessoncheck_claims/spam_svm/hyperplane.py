"""The SVM's labels, its hyperplane, and the chart of both."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy.optimize import bisect
from scipy.spatial.distance import cdist
from sklearn.datasets import make_blobs
from sklearn.svm import SVC

from lessoncheck import Evidence, Stated, claim, conditional, equals, expect, obeys
from lessoncheck_properties import law, svm_predicts_by_side
from lessoncheck_properties.adapters import Fit
from lessoncheck_properties.assertions import assert_equal, predictions
from lessoncheck_properties.strategies import Separable, separable_datasets
from lessoncheck_reference import Dataset, Floats, fit_svm

from ..facts.scoring import hits
from ..facts.svm import (
    BLOB_SEED,
    LARGE_C,
    OVERLAPPING,
    POINTS,
    SOLVER,
    clearances,
    demo,
    level_line,
    softened,
)
from . import cells

_XS = np.linspace(-6, 8, 50)  # across the chart


def _draws_the_level(level: Stated, offset: float) -> Evidence:
    """The line that the lesson's formula draws with this offset lies at the stated level."""
    svc = demo().svc
    scores = svc.decision_function(level_line(svc.coef_[0], svc.intercept_[0], offset, _XS))
    # Adding 0.0 turns a rounded −0 into 0.
    low, high = np.round([scores.min(), scores.max()], 6) + 0.0
    levels = f"{low:g}" if low == high else f"{low:g} to {high:g}"
    return expect(np.allclose(scores, float(level)), f"a line is drawn at w·x + b = {levels}")


@claim(
    "spam-svm.two-blob-plot",
    "The first chart shows separate clusters, labelled as its comment says.",
    at=["{clusters} clusters = 'spam' ({spam}) ... spam' ({other})", "classes of examples"],
    cells=cells.BLOBS,
    foil={"spread": OVERLAPPING},
)
def two_blob_plot(
    clusters: Stated, spam: Stated, other: Stated, spread: float = 1.0
) -> Iterator[Evidence]:
    X, y = demo(spread).data
    library_X, blob = make_blobs(POINTS, centers=2, cluster_std=spread, random_state=BLOB_SEED)
    yield equals(clusters, len(set(blob)), what="the number of clusters")
    yield equals(spam, np.unique(y[blob == 1]), what="the label of spam")
    yield equals(other, np.unique(y[blob == 0]), what="the label of other mail")
    apart = cdist(X[y == 1], X[y == -1]).min()
    yield expect(
        np.allclose(X, library_X) and apart > 2 * spread,
        f"{len(X)} points, with no two of different classes closer than {apart:.2f}",
    )


@claim(
    "spam-svm.labels-plus-minus-one",
    "The SVM works with {spam} for spam and {other} for other mail.",
    at=['("spam") as {spam} ... ("not_spam") as {other}', "need numeric labels"],
    cells=cells.SVM,
)
def labels_plus_minus_one(spam: Stated, other: Stated) -> Iterator[Evidence]:
    # Whatever the labels are called, the fit aims each class's margin at a number of its own.
    X, y = demo().data
    names = np.where(y == 1, "spam", "not_spam")
    svc, svm = SVC(kernel="linear", C=LARGE_C).fit(X, names), fit_svm(X, names, C=LARGE_C)
    for stated, name in ((spam, "spam"), (other, "not_spam")):
        aims = [min(model.decision_function(X[names == name]), key=abs) for model in (svm, svc)]
        yield expect(
            np.allclose(aims, float(stated), atol=SOLVER),
            f"the margin of {name} is at {aims[0]:+.3g}",
        )


@law(data=separable_datasets())
def _separates(fit: Fit, data: Separable) -> None:
    assert_equal("predictions", predictions(fit, data.X, data.y, data.X, C=LARGE_C), data.y)


@claim(
    "spam-svm.hyperplane-separates",
    "The SVM's hyperplane has all of one class on one side and all of the other on the other.",
    at=["the {spam} points from the {other} points", "on the correct side"],
    cells=cells.SVM,
    foil={"fit": softened},
    why="Real classes overlap, and the SVM then leaves some training points on the wrong side.",
    correction="Add: if a hyperplane can separate them at all. Otherwise the SVM settles for one "
    "that leaves some points on the wrong side.",
)
def hyperplane_separates(spam: Stated, other: Stated, fit: Fit = fit_svm) -> Evidence:
    def separates(data: Dataset, what: str) -> Evidence:
        right = hits(fit(*data, C=LARGE_C), data)
        return expect(right, f"{np.sum(~right)} training errors on {what}")

    lowest, highest = demo().svc.classes_
    return conditional(
        "the classes are linearly separable, and C is large enough",
        inside=[
            equals(spam, highest, what="the level of w·x + b on spam's margin"),
            equals(other, lowest, what="its level on the other margin"),
            obeys(_separates, fit, what="the hyperplane separates the classes"),
            separates(demo().data, "the lesson's blobs"),
        ],
        outside=separates(demo(OVERLAPPING).data, f"blobs of spread {OVERLAPPING:g}"),
    )


@claim(
    "spam-svm.w-same-size-as-x",
    "The hyperplane is given by a weight for each feature and a single offset.",
    at="equation w·x + b = {level}",
    cells=cells.SVM,
    foil={"weights": lambda svc: svc.dual_coef_[0]},
)
def w_same_size_as_x(
    level: Stated,
    rng: np.random.Generator,
    weights: Callable[[Any], Floats] = lambda svc: svc.coef_[0],
) -> Iterator[Evidence]:
    for features in (2, 20_000):
        svc = SVC(kernel="linear").fit(rng.normal(size=(6, features)), [-1, 1] * 3)
        sizes = len(weights(svc)), len(svc.intercept_)
        yield expect(
            sizes == (features, 1),
            f"{sizes[0]} weights and {sizes[1]} offset for {features} features",
        )
    (X, y), svm, _ = demo()
    start, step = X[y == -1][0], X[y == 1][0] - X[y == -1][0]
    turn = bisect(lambda along: svm.predict([start + along * step])[0], 0, 1)
    there = round(svm.w @ (start + turn * step) + svm.b, 6) + 0.0
    yield expect(there == float(level), f"the prediction turns where w·x + b = {there:g}")


@claim(
    "spam-svm.prediction-is-sign",
    "The predicted label is the sign of w·x + b.",
    at=["→ {spam} means spam, {other} means", "The prediction for a new"],
    cells=cells.SVM,
    foil={"rule": partial(np.clip, a_min=-1, a_max=1)},
    why="Exactly on the boundary the sign is 0, which is no label.",
    correction="Say which label a point exactly on the boundary gets, since the sign there is 0.",
)
def prediction_is_sign(
    spam: Stated, other: Stated, rule: Callable[[Floats], Floats] = np.sign
) -> Evidence:
    def follows(svc: Any, queries: Floats) -> Any:
        return rule(svc.decision_function(queries)) == svc.predict(queries)

    (X, y), _, svc = demo()
    agreeing = follows(svc, X)
    signs = np.sign(svc.decision_function(X))
    balanced, middle = SVC(kernel="linear").fit([[-1], [1]], [-1, 1]), np.zeros((1, 1))
    return conditional(
        "the point is not exactly on the boundary",
        inside=[
            equals(spam, np.unique(signs[y == 1]), what="the sign of w·x + b for spam"),
            equals(other, np.unique(signs[y == -1]), what="its sign for other mail"),
            expect(agreeing, f"they agree on {agreeing.sum()} of {len(X)} points"),
            obeys(svm_predicts_by_side, fit_svm, what="the prediction is the sign of w·x + b"),
        ],
        outside=expect(
            follows(balanced, middle),
            f"midway between two training points the sign is "
            f"{abs(rule(balanced.decision_function(middle))[0]):g}, "
            f"but scikit-learn predicts {balanced.predict(middle)[0]:+d}",
        ),
        fine_print=True,
    )


@claim(
    "spam-svm.plotted-lines",
    "Each line of the chart is drawn at the level of w·x + b that its comment gives.",
    at=[
        "Draw ... b = {boundary} and ... +/-{either}",
        "yy_margin_p ... b = {upper}",
        "yy_margin_m ... b = {lower}",
    ],
    cells=cells.SVM,
)
def plotted_lines(
    boundary: Stated, either: Stated, upper: Stated, lower: Stated
) -> Iterator[Evidence]:
    for level, offset in ((boundary, 0), (either, 1), (upper, 1), (lower, -1)):
        yield _draws_the_level(level, offset)


@claim(
    "spam-svm.boundary-splits-predictions",
    "The prediction is one label on one side of the solid line, and the other label beyond it.",
    at="solid black line ... predicted {spam}, ... side {other}",
    cells=cells.SVM,
    foil={"offset": 1},
)
def boundary_splits_predictions(
    spam: Stated, other: Stated, offset: float = 0
) -> Iterator[Evidence]:
    svc = demo().svc
    line = level_line(svc.coef_[0], svc.intercept_[0], offset, _XS)
    # Spam lies towards the bottom of the chart.
    for label, side in ((spam, -1), (other, 1)):
        points = np.vstack([line + np.array([0, side * away]) for away in (0.001, 1, 10)])
        for predicted in np.unique(svc.predict(points)):
            yield equals(label, predicted, what="the label on one side of the line")


@claim(
    "spam-svm.dashed-lines-touch-closest",
    "On each side, the dashed line passes through the training point nearest to the boundary.",
    at="{lines} dashed lines",
    cells=cells.SVM,
    foil={"spread": OVERLAPPING},
)
def dashed_lines_touch_closest(lines: Stated, spread: float = 1.0) -> Iterator[Evidence]:
    data, *models = demo(spread)
    sides = np.unique(data.y)
    yield equals(lines, len(sides), what="the number of margin lines")
    for side in sides:
        least = [clearances(model, data)[data.y == side].min() for model in models]
        yield expect(
            np.allclose(least, 1, atol=SOLVER),
            f"the closest point of class {side:+d} has w·x + b = {side * least[0]:+.3g}",
        )


@claim(
    "spam-svm.exercise-10-boundary",
    "The exercise repeats the SVM demo, and the formula in its hint draws the boundary.",
    at=[
        "make_blobs ({points} samples, {centres} centers, random_state={blob_seed}",
        "mapped to {labels:text}, ... SVC(C={C}) ... = {level}",
        "Hint: clf.coef_",
        "# Hint: w =",
    ],
    cells=(cells.SVM, cells.EXERCISE_10),
)
def exercise_10_boundary(
    points: Stated, centres: Stated, blob_seed: Stated, labels: Stated, C: Stated, level: Stated
) -> Iterator[Evidence]:
    data, svm, svc = demo()
    yield equals(points, len(data.y), what="the number of points")
    yield equals(centres, len(svc.classes_), what="the number of classes")
    yield equals(blob_seed, BLOB_SEED, what="the seed of the data")
    yield equals(C, svc.C, what="the value of C")
    used = "/".join(f"{label:+d}" for label in svc.classes_[::-1])
    yield expect(str(labels).replace("−", "-") == used, f"the labels are {used}")
    yield _draws_the_level(level, 0)
    yield expect(
        np.allclose([*svc.coef_[0], *svc.intercept_], [*svm.w, svm.b], atol=SOLVER),
        f"w = ({svm.w[0]:.3f}, {svm.w[1]:.3f}) and b = {svm.b:.3f}",
    )
