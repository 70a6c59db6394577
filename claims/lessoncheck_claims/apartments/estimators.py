"""How scikit-learn's estimators behave."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from hypothesis import strategies as st
from sklearn.base import is_classifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.neighbors import BallTree, KDTree, KNeighborsClassifier, KNeighborsRegressor
from sklearn.utils import all_estimators

from lessoncheck import Evidence, Stated, claim, conditional, equals, expect, obeys
from lessoncheck_properties import (
    law,
    line_is_optimal,
    mse_averages_squared_errors,
    scikit,
)
from lessoncheck_properties.adapters import Fit
from lessoncheck_properties.assertions import assert_equal, predictions, probes
from lessoncheck_properties.strategies import generic_datasets
from lessoncheck_reference import Dataset, Floats, fit_knn_regressor, fit_mean, mae

from ..facts.refusals import accepts
from ..facts.rents import AREAS, CLASSES, PREDICTION_CELL, RENTS, SPLIT_CELL, TABLE, VOTERS

CODES = (CLASSES == "expensive").astype(int)


@claim(
    "apartments.mse-definition",
    "The MSE is the mean of the squared errors, and grows with any one of them.",
    at=["larger discrepancies", "the arithmetic mean"],
    foil={"score": mae},
)
def mse_definition(score: Callable[[Floats, Floats], float] = scikit.mse) -> Iterator[Evidence]:
    losses = [score(np.append(RENTS[0] + miss, RENTS[1:]), RENTS) for miss in range(4)]
    yield obeys(
        mse_averages_squared_errors, score, what="the loss is the mean of the squared errors"
    )
    listed = ", ".join(f"{loss:.2g}" for loss in losses)
    yield expect(np.diff(losses) > 0, f"on ten rents, one miss of 0, 1, 2 or 3 gives {listed}")


@claim(
    "apartments.training-minimises-loss",
    "Fitting a line picks the one with the least loss on the data.",
    at=["a chosen hypothesis class", "The hypothesis class may", "adjusted during training"],
    foil={"fit": fit_mean},
)
def training_minimises_loss(fit: Fit = scikit.fit_least_squares) -> Evidence:
    return obeys(line_is_optimal, fit, what="no line has a lower squared error than the fitted one")


@claim(
    "apartments.knn-fit-only-stores",
    "Fitting a KNN model does no more than keep the examples.",
    at="the fit method of K-Nearest",
    cells=PREDICTION_CELL,
    foil={"algorithm": "ball_tree"},
    why="With its default settings, scikit-learn also builds a search tree while it fits.",
    correction="Say that fit learns no parameters: it keeps the examples, and may index them to "
    "make searching faster.",
)
def knn_fit_only_stores(algorithm: str = "brute") -> Evidence:
    def only_stores(model: Any) -> Evidence:
        kept = vars(model.fit(TABLE.X, CLASSES)).values()
        trees = [type(it).__name__ for it in kept if isinstance(it, KDTree | BallTree)]
        built = f"a {trees[0]}" if trees else "no index"
        return expect(not trees, f"with algorithm={model.algorithm!r}, fit builds {built}")

    return conditional(
        "the model searches by brute force, which the lesson's does not",
        inside=only_stores(KNeighborsClassifier(VOTERS, algorithm=algorithm)),
        outside=only_stores(KNeighborsClassifier(VOTERS)),
        fine_print=True,
    )


@law(
    data=generic_datasets(classes=(0, 1)),
    codes=st.lists(st.integers(-100, 100), min_size=2, max_size=2, unique=True),
    max_examples=25,
)
def _codes_only_name_classes(fit: Fit, data: Dataset, codes: list[int]) -> None:
    """Three voters and two classes leave no tie for the order of the codes to settle."""
    at, names = probes(data.X), np.array(codes)
    recoded = predictions(fit, data.X, names[data.y], at, k=3)
    named = [codes[0] if label == 0 else codes[1] for label in predictions(fit, *data, at, k=3)]
    assert_equal("classes under other codes", recoded, named)


@claim(
    "apartments.class-codes-are-names",
    "Which numbers stand for the classes makes no difference to a classifier.",
    at=["category identifiers", "Always inspect target"],
    foil={"fit": fit_knn_regressor},
)
def class_codes_are_names(fit: Fit = scikit.fit_knn_classifier) -> Evidence:
    return obeys(
        _codes_only_name_classes, fit, what="other codes for the classes give the same answers"
    )


@claim(
    "apartments.common-estimator-interface",
    "Almost all of scikit-learn's supervised models have fit and predict.",
    at=["Nearly all scikit-learn models", "identical interfaces"],
    foil={"methods": ("fit", "predict_proba")},
)
def common_interface(methods: tuple[str, ...] = ("fit", "predict")) -> Iterator[Evidence]:
    models = [model for _, model in all_estimators(["classifier", "regressor"])]
    having = [model for model in models if all(hasattr(model, name) for name in methods)]
    yield expect(
        len(having) >= 0.95 * len(models) and {LinearRegression, KNeighborsClassifier} <= {*having},
        f"{len(having)} of {len(models)} classifiers and regressors have both",
    )


@claim(
    "apartments.x-must-be-2d",
    "An estimator takes its features only as a table, so one feature must become a column.",
    at="feature matrix X ... {dimensions}-dimensional ... .reshape({height}, {width})",
    cells=PREDICTION_CELL,
)
def x_must_be_2d(dimensions: Stated, height: Stated, width: Stated) -> Iterator[Evidence]:
    fit, shape = LinearRegression().fit, (int(height), int(width))
    layouts = AREAS, AREAS[:, None], AREAS[:, None, None]
    yield equals(
        dimensions,
        [X.ndim for X in layouts if accepts(fit, X, RENTS)],
        what="the dimensions of the input that fit accepts",
    )
    fits = accepts(lambda: fit(AREAS.reshape(shape), RENTS))
    yield expect(fits, f"the areas in the shape {shape} are {'accepted' if fits else 'refused'}")


def _classifies(model: Any) -> Evidence:
    answers = model.fit(TABLE.X, CODES).predict([[40], [65]])
    listed = " and ".join(f"{answer:.2g}" for answer in answers)
    observed = f"on labels 0 and 1, {type(model).__name__} answers {listed}"
    return expect(np.isin(answers, CODES), observed)


@claim(
    "apartments.only-y-changes",
    "A new target is all that it takes to turn regression into classification.",
    at="Switching to classification",
    cells=PREDICTION_CELL,
    foil={"estimator": KNeighborsRegressor},
    why="A regressor that is given class codes still answers with fractions, so the model has to "
    "change too.",
    correction="Say that X stays as it is, while both y and the estimator change.",
)
def only_y_changes(estimator: Callable[[], Any] = KNeighborsClassifier) -> Evidence:
    return conditional(
        "the regressor is also replaced by a classifier",
        inside=_classifies(estimator()),
        outside=_classifies(LinearRegression()),
    )


@claim(
    "apartments.memoriser-copies-neighbour",
    "The memoriser answers with the rent of the nearest stored apartment.",
    at=[
        "exact price (KNeighborsRegressor(n_neighbors={k})",
        "closest training apartment",
        "idiosyncrasies of neighbor samples",
    ],
    cells=SPLIT_CELL,
)
def memoriser_copies_neighbour(k: Stated) -> Evidence:
    assert 1 <= int(k) <= len(AREAS), f"{len(AREAS)} apartments cannot give {k} neighbours"
    # Whole areas are equally far only from a multiple of one half, so these have no ties.
    queries = np.arange(20.25, 90)[:, None]
    copied = RENTS[np.abs(queries - AREAS).argmin(axis=1)]
    same = KNeighborsRegressor(int(k)).fit(*TABLE).predict(queries) == copied
    return expect(same, f"{same.sum()} of {same.size} areas get the nearest apartment's rent")


@claim(
    "apartments.logistic-is-classifier",
    "Whatever its name suggests, logistic regression predicts classes.",
    at="Logistic regression ... a {task:word} model",
)
def logistic_is_classifier(task: Stated) -> Iterator[Evidence]:
    model = LogisticRegression()
    yield equals(
        task,
        "classification" if is_classifier(model) else "regression",
        what="the task that scikit-learn lists it under",
    )
    yield _classifies(model)


@claim(
    "apartments.knn-does-both",
    "Nearest neighbours can predict a class or a number.",
    at="both tasks (KNeighborsClassifier",
    foil={"regressor": KNeighborsClassifier},
)
def knn_does_both(regressor: Callable[[], Any] = KNeighborsRegressor) -> Iterator[Evidence]:
    model = regressor()
    assert accepts(model.fit, *TABLE), f"{type(model).__name__} refuses the rents"
    rent = model.predict([[40]])[0]
    yield _classifies(KNeighborsClassifier())
    yield expect(RENTS.min() < rent < RENTS.max(), f"the regressor prices 40 m² at {rent:.2f}")
