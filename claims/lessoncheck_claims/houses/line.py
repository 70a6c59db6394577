"""What the least-squares line is, and how far it can be trusted."""

import math
from dataclasses import replace

import numpy as np

from lessoncheck import Evidence, Picture, claim, conditional, expect, obeys
from lessoncheck_properties import (
    least_squares_solves_the_normal_equations,
    line_is_optimal,
    scikit,
)
from lessoncheck_properties.adapters import Fit
from lessoncheck_reference import Floats, Line, fit_least_squares, fit_mean, fit_median
from lessoncheck_reference.least_squares import design_matrix

from ..facts.charts import marks
from ..facts.lines import (
    Parameters,
    intercept_and_slope,
    line_is_slope_times_input_plus_intercept,
    slope_and_intercept,
)
from ..facts.markets import HOUSES, Market
from ..facts.prices import FIT_CELL, SALES
from ..facts.refusals import accepts

# No sample of the lesson's houses could tell this market from theirs.
MANSIONS = Market(
    5000, 10_000, lambda size: HOUSES.trend(np.minimum(size, size / 2 + 1750)), HOUSES.noise
)


@claim(
    "houses.slope-and-intercept",
    "w is the price of one more square foot, and b the price at size zero.",
    at=["the slope (how much price", "The linear model", "a continuous value"],
    foil={"parameters": intercept_and_slope},
)
def meaning_of_parameters(parameters: Parameters = slope_and_intercept) -> Evidence:
    return obeys(
        line_is_slope_times_input_plus_intercept,
        parameters,
        what="the prediction is w times x, plus b",
    )


@claim(
    "houses.fit-minimises-mse",
    "Of all lines, the fitted one has the least mean squared error.",
    at=["the average squared error", "the single line that", r"happened: We ... optimal \(w"],
    cells=FIT_CELL,
    foil={"fit": fit_median},
)
def fit_minimises_mse(fit: Fit = fit_least_squares) -> Evidence:
    return obeys(line_is_optimal, fit, what="no line has a lower squared error than the fitted one")


def fit_by_inverse(X: Floats, y: Floats) -> Line:
    """The textbook formula, with none of the reference's precautions."""
    A = design_matrix(X)
    theta = np.linalg.inv(A.T @ A) @ (A.T @ y)
    return Line(theta[:-1], float(theta[-1]))


def _finds_the_best_line(sizes: list[int], described: str) -> Evidence:
    X, y = np.array(sizes, dtype=float)[:, None], np.arange(len(sizes), dtype=float)
    best = scikit.fit_least_squares(X, y).predict(X)
    # Whether such a matrix raises or gives nonsense depends on the machine, so both count alike.
    found = accepts(fit_by_inverse, X, y) and np.allclose(
        fit_by_inverse(X, y).predict(X), best, atol=0.01
    )
    return expect(found, f"the formula {'finds' if found else 'misses'} the best line {described}")


@claim(
    "houses.normal-equation-optimal",
    "Inverting the normal equation gives the best line at once.",
    at=[
        "closed-form solution (normal equation) ... iteration",
        "Implementing the fit",
        "just matrix algebra",
    ],
    cells=FIT_CELL,
    foil={"fit": fit_mean},
    why="When the sizes are all but equal, the matrix cannot be inverted accurately.",
    correction="Add that the inverse needs sizes that differ, and loses accuracy when they barely "
    "do; np.linalg.lstsq on centred sizes has neither fault.",
)
def normal_equation_optimal(fit: Fit = fit_by_inverse) -> Evidence:
    return conditional(
        "the sizes differ, by enough to keep the matrix well conditioned",
        inside=obeys(
            least_squares_solves_the_normal_equations,
            fit,
            what="the formula gives the least-squares line",
        ),
        outside=[
            _finds_the_best_line([2048] * 4, "for four houses of one size"),
            _finds_the_best_line([2**30 + step for step in range(4)], "for x = 2³⁰ to 2³⁰ + 3"),
        ],
        fine_print=True,
    )


def _prices_well(fit: Fit, market: Market, picture: Picture | None = None) -> Evidence:
    model = fit(*SALES)
    error = math.sqrt(market.error(lambda sizes: model.predict(sizes[:, None])))
    return expect(
        error < 1.1 * market.noise,  # no model can beat the noise, so this is near the best
        f"RMSE {error:,.0f} at {market.smallest} to {market.largest} sqft, "
        f"where noise alone gives {market.noise:,}",
        picture=picture,
    )


@claim(
    "houses.predicts-unseen-houses",
    "The line prices new houses from the same market almost as well as any model could.",
    at="prices for houses",
    cells=FIT_CELL,
    foil={"fit": fit_mean},
)
def predicts_unseen_houses(fit: Fit = fit_least_squares) -> Evidence:
    return _prices_well(fit, HOUSES)


@claim(
    "houses.predict-any-house",
    "The fitted formula prices a house of any size.",
    at="The printed formula",
    cells=FIT_CELL,
    foil={"fit": fit_mean},
    why="The formula gives a number for any size, but nothing shows that the trend goes on beyond "
    "the data.",
    correction="Limit it to houses like those sampled: the same market, and 800 to 3500 sqft.",
)
def predict_any_house(fit: Fit = fit_least_squares) -> Evidence:
    sizes = np.array([HOUSES.smallest, HOUSES.largest, MANSIONS.largest], dtype=float)
    series = (
        marks("the fifty houses", np.column_stack(SALES)),
        marks("the fitted line", np.c_[sizes, fit(*SALES).predict(sizes[:, None])], "line"),
        marks("a true trend that fits them too", np.c_[sizes, MANSIONS.trend(sizes)], "dashed"),
    )
    picture = Picture("The data cannot tell how larger houses are priced", series, "sqft", "price")
    beyond = _prices_well(fit, MANSIONS, picture)
    return conditional(
        "the house is within the range of sizes that the line was fitted on",
        inside=_prices_well(fit, HOUSES),
        outside=replace(beyond, observed=f"if space past 3500 sqft costs half, {beyond.observed}"),
    )
