"""Squared and absolute error, on the six deliveries."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from lessoncheck import Evidence, Stated, claim, equals, expect, obeys, output
from lessoncheck_properties import (
    law,
    mae_averages_absolute_errors,
    mse_averages_squared_errors,
    scikit,
)
from lessoncheck_properties.adapters import Fit
from lessoncheck_properties.assertions import assert_close
from lessoncheck_properties.strategies import numbers
from lessoncheck_reference import (
    Floats,
    Line,
    critical_rate,
    deliveries,
    fit_descent,
    fit_least_squares,
    fit_mean,
    fit_median,
    mae,
    mse,
    rmse,
)

from ..facts.lines import power_of_unit
from . import cells

Loss = Callable[[Any, Any], float]


def _guesses() -> Floats:
    """What the lesson's guessed rule predicts for each delivery."""
    return Line(np.array([3.0]), 6).predict(deliveries().X)


@claim(
    "produce.mse-and-mae",
    "MSE squares each error before averaging, and MAE takes its size.",
    at=[
        "The standard choice",
        "Next to it",
        r"\text{{MSE}} =",
        "A loss function puts",
        "Each sum becomes",
    ],
    cells=cells.LOSSES,
    foil=[{"squared": rmse}, {"absolute": rmse}],
)
def mse_and_mae(squared: Loss = mse, absolute: Loss = mae) -> Iterator[Evidence]:
    yield obeys(
        mse_averages_squared_errors, squared, what="the loss is the mean of the squared errors"
    )
    yield obeys(
        mae_averages_absolute_errors, absolute, what="the MAE is the mean of the errors' sizes"
    )
    pair = _guesses(), deliveries().y
    ours, theirs = [squared(*pair), absolute(*pair)], [scikit.mse(*pair), scikit.mae(*pair)]
    yield expect(
        np.allclose(ours, theirs),
        f"on the deliveries MSE is {ours[0]:.3g} and MAE {ours[1]:.3g}, "
        f"and in scikit-learn {theirs[0]:.3g} and {theirs[1]:.3g}",
    )


@claim(
    "produce.guessed-rule-output",
    "The output gives the guessed rule's predictions, then its MSE and MAE.",
    at=output(cells.LOSSES),
)
def guessed_rule_output(shown: Stated) -> Evidence:
    losses = [round(loss(_guesses(), deliveries().y), 3) for loss in (mse, mae)]
    return equals(
        shown, [_guesses(), losses], what="the rule's six predictions, its MSE and its MAE"
    )


@claim(
    "produce.two-misses",
    "The guessed rule misses only two of the {count} deliveries, by {small} and by {large}.",
    at="by {small} on ... by {large} ... is ({small_squared} + {large_squared}) / {count}",
    cells=cells.LOSSES,
)
def two_misses(
    small: Stated, large: Stated, small_squared: Stated, large_squared: Stated, count: Stated
) -> Iterator[Evidence]:
    minutes = deliveries().y
    errors = np.abs(_guesses() - minutes)
    least, most = np.sort(errors[errors > 0])
    yield equals(small, least, what="the smaller miss")
    yield equals(large, most, what="the larger miss")
    yield equals(small_squared, least**2, what="the square of the smaller")
    yield equals(large_squared, most**2, what="the square of the larger")
    yield equals(count, len(minutes), what="the number of deliveries")
    loss, total = mse(_guesses(), minutes), float(small_squared) + float(large_squared)
    yield expect(np.isclose(loss * float(count), total), f"MSE {loss:.3f}")


@claim(
    "produce.one-ten-equals-hundred-ones",
    "Under squared error, {few} miss of {large} weighs the same as {many} misses of {small}.",
    at=": {few} error of {large} ... as {many} errors of {small}",
    foil={"loss": mae},
)
def large_errors_dominate(
    few: Stated, large: Stated, many: Stated, small: Stated, loss: Loss = mse
) -> Evidence:
    costs = [int(count) * loss([float(size)], [0]) for count, size in ((few, large), (many, small))]
    return expect(np.isclose(costs[0], costs[1]), f"they cost {costs[0]:g} and {costs[1]:g}")


@law(actual=numbers(), error=numbers(), examples=[{"actual": 20.0, "error": 0.0}])
def _has_no_kink(loss: Loss, actual: float, error: float) -> None:
    """At a kink, the slopes on either side stay apart however small the step."""
    step = 1e-4
    left, at, right = (loss([actual + error + side * step], [actual]) for side in (-1, 0, 1))
    # A smooth loss bends by a small multiple of the step; the kink of |x| bends by 2.
    assert_close("change of slope", (right - at) / step - (at - left) / step, 0, within=10 * step)


@claim(
    "produce.squared-error-smooth",
    "The slope of the squared error changes gradually with the prediction.",
    at="function of the prediction",
    foil={"loss": mae},
)
def squared_error_smooth(loss: Loss = mse) -> Evidence:
    return obeys(_has_no_kink, loss, what="the slopes on either side of a point agree")


@claim(
    "produce.constant-versus-rule",
    "The best constant has MSE near {constant}, and the guessed rule has less than {bound}.",
    at=["constant ... MSE of ... {constant} ... under {bound}", "Using the features"],
    cells=(cells.LOSSES, cells.CONSTANTS),
    foil={"bound": "0.5"},
)
def constant_versus_rule(constant: Stated, bound: Stated) -> Iterator[Evidence]:
    X, y = deliveries()
    yield equals(constant, mse(fit_mean(X, y).predict(X), y), what="the best constant's MSE")
    loss = mse(_guesses(), y)
    yield expect(loss < float(bound), f"{loss:.3f} for the rule")


@claim(
    "produce.formula-and-descent-agree",
    "The least-squares formula and gradient descent arrive at one line, with the least MSE.",
    at="by formula (least squares)",
    cells=cells.LOSSES,
    foil={"steps": 20},
)
def formula_and_descent_agree(steps: int = 3000) -> Iterator[Evidence]:
    X, y = deliveries()
    formula = fit_least_squares(X, y)
    descent = fit_descent(X, y, rate=critical_rate(X) / 2, max_steps=steps)
    library = scikit.fit_least_squares(X, y)
    for name, line in (("the formula", formula), ("descent", descent)):
        yield expect(
            np.allclose(line.predict(X), library.predict(X)),
            f"{name} gives {line.b:.3f} + {line.w[0]:.3f} km, MSE {mse(line.predict(X), y):.3f}",
        )


@claim(
    "produce.raw-errors-cancel",
    "The mean of the signed errors can look perfect for a poor model.",
    at="raw errors ... score {mean_error}",
    cells=cells.LOSSES,
    foil={"fit": fit_median},
)
def raw_errors_cancel(mean_error: Stated, fit: Fit = fit_mean) -> Iterator[Evidence]:
    X, y = deliveries()
    predicted = fit(X, y).predict(X)
    signed, loss = np.mean(predicted - y), mse(predicted, y)
    yield expect(np.isclose(signed, float(mean_error)), f"a constant has mean error {signed:g}")
    ratio = loss / mse(_guesses(), y)
    yield expect(ratio > 10, f"yet its MSE is {ratio:.0f} times the guessed rule's")


@claim(
    "produce.mse-units",
    "MSE comes in the square of the label's unit, and its root in the unit itself.",
    at=["Comparing MSE values", "its square root"],
    foil=[{"squared": mae}, {"root": mse}],
)
def mse_units(squared: Loss = mse, root: Loss = rmse) -> Evidence:
    powers = power_of_unit(squared, deliveries()), power_of_unit(root, deliveries())
    return expect(
        powers == (2, 1),
        f"tenfold labels multiply the MSE by {10 ** powers[0]} and the RMSE by {10 ** powers[1]}",
    )


@claim(
    "produce.mae-units",
    "MAE comes in the label's own unit.",
    at="easier to read",
    foil={"loss": mse},
)
def mae_units(loss: Loss = mae) -> Evidence:
    power = power_of_unit(loss, deliveries())
    return expect(power == 1, f"tenfold labels multiply the MAE by {10**power}")
