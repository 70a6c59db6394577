"""The spam lesson's SVMs, and the measurements that statements about margins need."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.datasets import make_blobs
from sklearn.svm import SVC

from lessoncheck import Picture, Series
from lessoncheck_properties.strategies import dataset
from lessoncheck_reference import SVM, Dataset, Floats, Labels, fit_svm, spam_blobs

from .charts import classes, marks

POINTS, BLOB_SEED, LARGE_C = 200, 42, 1000.0
OVERLAPPING = 3.0  # the spread of the exercise in which the blobs mix
# scikit-learn's solver stops once the margins are right to 0.001.
SOLVER = 2e-3
# The nearest two opposite points do not face each other across the margin.
TRIANGLE = dataset([[-1, 1], [-1, -1], [1, 0]], [-1, -1, 1])


class Demo(NamedTuple):
    """The lesson's blobs, with the reference's SVM and scikit-learn's."""

    data: Dataset
    svm: SVM
    svc: Any


@cache
def demo(spread: float = 1.0, C: float = LARGE_C) -> Demo:
    data = spam_blobs(POINTS, spread=spread, seed=BLOB_SEED)
    return Demo(data, fit_svm(*data, C=C), SVC(kernel="linear", C=C).fit(*data))


def softened(X: Floats, y: Labels, C: float) -> SVM:
    """A foil: a broken hard margin, which lets points into the gap."""
    return fit_svm(X, y, C=C / 1e6)


@cache
def _centres() -> Floats:
    centres: Floats = make_blobs(2, centers=2, random_state=BLOB_SEED, return_centers=True)[2]
    return centres


def more_blobs(rng: np.random.Generator, n: int, *, spread: float = 1.0) -> Dataset:
    """New points around the lesson's centres. Another seed for `make_blobs` would move them."""
    blob = rng.integers(2, size=n)
    return Dataset(rng.normal(_centres()[blob], spread), 2 * blob - 1)


def clearances(model: Any, data: Dataset) -> Floats:
    """y(w·x + b): 1 on the margin, less inside it, and negative on the wrong side."""
    signed: Floats = data.y * model.decision_function(data.X)
    return signed


def on_margin(model: Any, data: Dataset) -> NDArray[np.bool_]:
    return np.abs(clearances(model, data) - 1) <= SOLVER


def gap_along(w: Floats, data: Dataset) -> float:
    """The width of the empty strip between the classes, found by projecting them onto w."""
    along = data.X @ w / np.linalg.norm(w)
    return float(along[data.y == 1].min() - along[data.y == -1].max())


def shift(first: SVM, second: SVM) -> float:
    """The largest change in any of w and b."""
    return float(np.abs(np.append(first.w - second.w, first.b - second.b)).max())


def level_line(w: Floats, b: float, level: float, xs: Floats) -> Floats:
    """The points above `xs` that the lesson draws as w·x + b = level."""
    return np.column_stack([xs, (level - b - w[0] * xs) / w[1]])


def margin_picture(title: str, data: Dataset, svm: SVM, *marked: Series) -> Picture:
    # The lines are drawn through the data, along the boundary, so that a vertical one works too.
    normal = svm.w / (svm.w @ svm.w)
    tangent = np.array([-svm.w[1], svm.w[0]]) / np.linalg.norm(svm.w)
    drawn = np.vstack([data.X, *(np.c_[series.x, series.y] for series in marked)])
    ends = np.outer(np.sort(drawn @ tangent)[[0, -1]], tangent)
    lines = (
        marks("boundary", ends - svm.b * normal, "line"),
        marks("margin at +1", ends + (1 - svm.b) * normal, "dashed"),
        marks("margin at −1", ends - (1 + svm.b) * normal, "dashed"),
    )
    return Picture(title, (*classes(data), *lines, *marked), "feature 1", "feature 2")
