"""Features, the line and its loss."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy.polynomial import Polynomial
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from lessoncheck import Evidence, Stated, claim, conditional, equals, expect, nth, obeys
from lessoncheck_properties import law, mse_averages_squared_errors, scikit
from lessoncheck_properties.adapters import Fit
from lessoncheck_properties.assertions import assert_close
from lessoncheck_properties.strategies import numbers
from lessoncheck_reference import (
    EMAILS,
    Floats,
    Labels,
    Line,
    accuracy,
    fit_least_squares,
    fit_mean,
    mae,
    mse,
)

from ..facts.digits import digits
from ..facts.lines import (
    Parameters,
    intercept_and_slope,
    line_is_slope_times_input_plus_intercept,
    slope_and_intercept,
)
from ..facts.refusals import accepts
from ..facts.rents import TABLE, trials

WORKED_EXAMPLE = "label = {label}, Prediction = {guess} ... ({minuend} - {subtrahend})² = {loss}"
DEGREES = ("first", "second", "third", "fourth")


def _fit_logistic(X: Any, y: list[str]) -> Any:
    return LogisticRegression().fit(X, y)


def _fit_encoding_first(texts: list[str], y: list[str]) -> Any:
    return _fit_logistic(CountVectorizer().fit_transform(texts), y)


@claim(
    "gradient-descent.words-need-encoding",
    "A model takes text only once it has been turned into numbers.",
    at="encoded as vectors",
    foil={"fit": _fit_encoding_first},
)
def words_need_encoding(fit: Fit = _fit_logistic) -> Iterator[Evidence]:
    texts, labels = list(EMAILS), list(EMAILS.values())
    taken = accepts(fit, texts, labels)
    yield expect(not taken, f"plain strings are {'accepted' if taken else 'refused'}")
    for encoder in (CountVectorizer(), TfidfVectorizer()):
        X = encoder.fit_transform(texts)
        score = _fit_logistic(X, labels).score(X, labels)
        yield expect(score == 1, f"vectors from {type(encoder).__name__} fit {score:.0%} of emails")


def _fit_flattening_first(images: Floats, y: Labels) -> Any:
    return scikit.fit_knn_classifier(images.reshape(len(y), -1), y)


@claim(
    "gradient-descent.images-need-preprocessing",
    "Without preprocessing or a CNN, raw pixels are of no use to a model.",
    at=["pixel grids", "Raw data ... suitable"],
    foil={"fit": _fit_flattening_first},
    why="Even 1-NN reads small digits well from their raw pixels.",
    correction="Say that pixels can serve as features once each image is laid out as one row, and "
    "that preprocessing or a CNN usually does better.",
)
def images_need_preprocessing(fit: Fit = scikit.fit_knn_classifier) -> Evidence:
    seen, unseen = digits()
    taken = accepts(fit, seen.X.reshape(-1, 8, 8), seen.y)
    read = accuracy(fit(*seen).predict(unseen.X), unseen.y)
    return conditional(
        "laying the pixels out in a row counts as preprocessing",
        inside=expect(not taken, f"8 by 8 grids are {'accepted' if taken else 'refused'}"),
        outside=expect(read < 0.5, f"1-NN on untouched pixels reads {read:.0%} of new digits"),
    )


@claim(
    "gradient-descent.linear-model",
    "The line predicts its slope times the input, plus its intercept.",
    at=[
        "An ML model",
        r"\hat{{y}} = mx",
        "• x ... the input",
        "m ... the slope",
        "c ... the intercept",
        "the model's prediction",
    ],
    foil={"parameters": intercept_and_slope},
)
def linear_model(parameters: Parameters = slope_and_intercept) -> Evidence:
    return obeys(
        line_is_slope_times_input_plus_intercept,
        parameters,
        what="the prediction is w times x, plus b",
    )


@law(slope=numbers(), x=numbers(), factor=numbers(10), max_examples=25)
def _proportional(intercept: float, slope: float, x: float, factor: float) -> None:
    y, scaled = Line(np.array([slope]), intercept).predict([[x], [factor * x]])
    assert_close(f"y at {factor:g} times x", scaled, factor * y)


@claim(
    "gradient-descent.linear-means-proportional",
    "On a line, y is proportional to x.",
    at="Linear Relationship",
    foil={"intercept": 1.0},
    why="With an intercept, twice the input does not give twice the output.",
    correction="Say that a change in y is proportional to the change in x.",
)
def linear_means_proportional(intercept: float = 0.0) -> Evidence:
    once, twice = Line(np.ones(1), 1).predict([[1], [2]])
    return conditional(
        "the intercept is zero",
        inside=obeys(_proportional, intercept, what="y is proportional to x"),
        outside=expect(twice == 2 * once, f"doubling x takes x + 1 from {once:g} to {twice:g}"),
    )


@law(
    coefficients=st.lists(numbers(), min_size=5, max_size=5),
    examples=[{"coefficients": [1.0] * 5}],
    max_examples=25,
)
def _never_bends(degree: int, coefficients: list[float]) -> None:
    heights = Polynomial(coefficients[: degree + 1])(np.arange(-2, 3))
    assert_close("changes of slope", np.diff(heights, 2), np.zeros(3))


@claim(
    "gradient-descent.degree-one-is-straight",
    "{ordinal}-degree polynomials have graphs without a bend.",
    at="• {ordinal:text}-degree polynomial",
    foil={"ordinal": "Second"},
)
def degree_one_is_straight(ordinal: Stated) -> Evidence:
    name = str(ordinal).casefold()
    assert name in DEGREES, f"a sloping straight line has the first degree, not the {name}"
    return obeys(_never_bends, DEGREES.index(name) + 1, what="the graph has no bend")


@claim(
    "gradient-descent.mse-formula",
    "The formula for the loss is the one that libraries call the MSE.",
    at=[r"\sum_{{i=1}}", "Mean Squared Error (MSE)", "using a loss function"],
    foil={"score": mae},
)
def mse_formula(score: Callable[[Floats, Floats], float] = scikit.mse) -> Evidence:
    return obeys(
        mse_averages_squared_errors, score, what="the loss is the mean of the squared errors"
    )


def _worked_example(
    label: Stated, guess: Stated, minuend: Stated, subtrahend: Stated, loss: Stated
) -> Evidence:
    # Inputs are compared exactly: 9.8 would round to a stated 10.
    copied = (float(minuend), float(subtrahend)) == (float(label), float(guess))
    assert copied, f"the error is {label} − {guess}, not {minuend} − {subtrahend}"
    return equals(
        loss,
        *(score([float(guess)], [float(label)]) for score in (mse, scikit.mse)),
        what="the squared error",
    )


worked_examples = [
    claim(
        f"gradient-descent.loss-{size}-example",
        "A guess of {guess} for the label {label} has a squared error of {loss}.",
        at=nth(WORKED_EXAMPLE, number, of=2),
    )(_worked_example)
    for number, size in enumerate(("small", "large"), 1)
]


@claim(
    "gradient-descent.small-loss-good-model",
    "A small loss marks a good model, and a large loss a bad one.",
    at=["Small loss", "Large loss"],
    foil={"fit": fit_mean},
    why="The size of a loss depends on the units, and a model that memorises has no training loss "
    "at all.",
    correction="Say that a loss is small or large only beside a baseline's, on held-out data.",
)
def small_loss_good_model(fit: Fit = fit_least_squares) -> Evidence:
    trial = trials()[0]
    line, baseline = (
        mse(each(*trial.training).predict(trial.test.X), trial.test.y) for each in (fit, fit_mean)
    )
    millions, dong = (
        mse(fit(TABLE.X, rents).predict(TABLE.X), rents) for rents in (TABLE.y, 1e6 * TABLE.y)
    )
    ranks_alike = (trial.memoriser.training < trial.line.training) == (trial.ratio < 1)
    return conditional(
        "the loss is measured on new data, and beside a baseline in the same units",
        inside=expect(
            line < baseline, f"test MSE {line:.2f} for a line, {baseline:.2f} for the mean"
        ),
        outside=[
            expect(
                dong < 10 * millions,
                f"one line has MSE {millions:.2f} in millions of dong and {dong:.2g} in dong",
            ),
            expect(
                ranks_alike,
                f"1-NN has training MSE {trial.memoriser.training:g}, "
                f"yet {trial.ratio:.1f} times the line's test MSE",
            ),
        ],
    )
