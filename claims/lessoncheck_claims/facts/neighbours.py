"""What a nearest-neighbour model does with the rows that it has stored."""

import numpy as np

from lessoncheck import Evidence, Picture, conditional, expect, obeys
from lessoncheck_properties import law, nearest_neighbour_is_perfect_on_training
from lessoncheck_properties.adapters import Fit
from lessoncheck_properties.assertions import assert_close, predictions
from lessoncheck_properties.strategies import awkward, dataset, datasets, with_consistent_labels
from lessoncheck_reference import Dataset, accuracy, fit_knn_classifier, mse

from .charts import classes, marks

EQUAL_LABELS = "equal rows carry equal labels"
_TWIN_ITEMS = dataset([[5, 5], [5, 5], [8, 3], [2, 7]], ["fruit", "veg", "fruit", "veg"])
_TWIN_FLATS = dataset([[30], [50], [50], [70]], [7.0, 9.0, 11.0, 14.0])


def perfect_on_training(fit: Fit = fit_knn_classifier) -> Evidence:
    """A 1-NN classifier repeats its training labels, unless two equal rows disagree."""
    X, y = _TWIN_ITEMS
    score = accuracy(fit(X, y).predict(X), y)
    picture = Picture(
        "Two equal rows with different labels: only one of them can be right",
        (*classes(_TWIN_ITEMS), marks("a fruit and a veg", X[:1], "rings")),
        "sweetness",
        "crunchiness",
    )
    return conditional(
        EQUAL_LABELS,
        inside=obeys(
            nearest_neighbour_is_perfect_on_training, fit, what="1-NN repeats its training labels"
        ),
        outside=expect(
            score == 1,
            f"training accuracy {score:.2f} on four rows, with a fruit and a veg both at (5, 5)",
            picture=picture,
            snippet=_snippet("fit_knn_classifier", "accuracy", _TWIN_ITEMS),
        ),
    )


def no_training_error(fit: Fit) -> Evidence:
    """The same of a 1-NN regressor, whose training MSE is then 0."""
    X, y = _TWIN_FLATS
    error = mse(fit(X, y).predict(X), y)
    points = np.column_stack([X, y])
    picture = Picture(
        "Two equal areas with different rents: only one of them can be matched",
        (marks("training rows", points), marks("equal areas", points[1:3], "rings")),
        "area",
        "rent",
    )
    return conditional(
        EQUAL_LABELS,
        inside=obeys(_repeats_its_targets, fit, what="1-NN repeats its training targets"),
        outside=expect(
            error == 0,
            f"training MSE {error:g} on four rows, with rents of 9 and 11 both at 50 m²",
            picture=picture,
            snippet=_snippet("fit_knn_regressor", "mse", _TWIN_FLATS),
        ),
    )


@law(data=with_consistent_labels(awkward(datasets(min_rows=3))))
def _repeats_its_targets(fit: Fit, data: Dataset) -> None:
    assert_close("targets of the training rows", predictions(fit, *data, data.X), data.y)


def _snippet(fit: str, score: str, data: Dataset) -> str:
    return (
        f"from lessoncheck_reference import {fit}, {score}\n\n"
        f"X, y = {data.X.tolist()}, {data.y.tolist()}\n"
        f"print({score}({fit}(X, y).predict(X), y))\n"
    )
