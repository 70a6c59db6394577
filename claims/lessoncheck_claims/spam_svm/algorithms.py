"""How learning algorithms differ from each other."""

from collections.abc import Callable, Iterator

import numpy as np
from sklearn.svm import SVC

from lessoncheck import Evidence, claim, conditional, expect, on_average
from lessoncheck_properties.adapters import Fit
from lessoncheck_reference import Dataset, fit_knn_classifier, fit_least_squares, fit_stump, fit_svm

from ..facts.scoring import hits
from ..facts.svm import demo
from ..facts.work import Work, beside_timings, neighbour_work, stump_work


def _rings(rng: np.random.Generator, n: int) -> Dataset:
    """One class on a circle inside the other's."""
    outer, angles = rng.random(n) < 0.5, rng.uniform(0, 2 * np.pi, n)
    circles = (1 + outer[:, None]) * np.column_stack([np.cos(angles), np.sin(angles)])
    return Dataset(rng.normal(circles, 0.1), outer)


@claim(
    "spam-svm.boundary-shape-matters",
    "Classifiers differ in the shape of their boundary, and their accuracy depends on it.",
    at=["shape of that boundary", "any classification algorithm"],
    foil={"curved": "linear"},
)
def boundary_shape_matters(rng: np.random.Generator, curved: str = "rbf") -> Iterator[Evidence]:
    train, new = _rings(rng, 200), _rings(rng, 2000)
    straight, bent = (hits(SVC(kernel=kernel).fit(*train), new) for kernel in ("linear", curved))
    # The best straight line cuts off a third of the outer circle, and scores 2/3.
    yield on_average(straight, "accuracy of a straight boundary on two rings", below=0.8)
    yield on_average(bent, "of a curved one", above=0.9)


@claim(
    "spam-svm.speed-differs",
    "One algorithm can be quicker to train, and another quicker to predict.",
    at="other practical differentiators",
    foil={"other": neighbour_work},
)
def speed_differs(other: Callable[[Dataset], Work] = stump_work) -> Evidence:
    data = demo().data
    lazy, eager = neighbour_work(data), other(data)
    counted = expect(
        lazy.to_fit < eager.to_fit and lazy.to_predict > eager.to_predict,
        f"on {len(data.y)} points, 1-NN takes {lazy.to_fit} steps to fit and {lazy.to_predict} a "
        f"query; a stump takes {eager.to_fit} and {eager.to_predict}",
    )
    return beside_timings(beside_timings(counted, "knn_predict"), "stump_predict")


@claim(
    "spam-svm.supervised-builds-boundary",
    "A supervised learner divides the inputs into regions, with one answer in each.",
    at="the boundary's shape",
    foil={"classifiers": (fit_least_squares,)},
    why="Regression is supervised too, and it has no regions.",
    correction="Say that classification builds a decision boundary. Regression is supervised "
    "too, and has none.",
)
def supervised_builds_boundary(
    classifiers: tuple[Fit, ...] = (fit_svm, fit_knn_classifier, fit_stump),
) -> Evidence:
    X, y = demo().data
    path = np.linspace(X[y == -1].mean(axis=0), X[y == 1].mean(axis=0), 1000)

    def has_regions(fit: Fit, what: str) -> Evidence:
        answers = len(set(fit(X, y).predict(path)))
        observed = f"{what} gives {answers} answers at {len(path)} points from blob to blob"
        return expect(answers == len(set(y)), observed)

    return conditional(
        "the labels are classes",
        inside=[has_regions(fit, "each classifier") for fit in classifiers],
        outside=has_regions(fit_least_squares, "a regression line"),
    )
