"""Whether walking downhill finds the best line. The lesson has no data, so others lend theirs."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.polynomial import Polynomial

from lessoncheck import Evidence, Picture, claim, conditional, expect, obeys
from lessoncheck_properties import (
    descent_converges_below_the_critical_rate,
    descent_steps_against_the_gradient,
    gradient_matches_finite_differences,
    law,
)
from lessoncheck_properties.adapters import Fit
from lessoncheck_properties.assertions import assert_at_most, assert_close
from lessoncheck_properties.laws.descent import Gradient
from lessoncheck_properties.strategies import dataset, datasets, numbers
from lessoncheck_reference import (
    Dataset,
    Descent,
    Floats,
    Line,
    apartments,
    critical_rate,
    deliveries,
    fit_descent,
    fit_least_squares,
    mse,
    mse_gradient,
)

from ..facts.charts import marks

DELIVERIES = deliveries()
SAFE_RATE = 0.05  # the deliveries allow up to 0.0626
_THREE_POINTS = dataset([[1], [2], [4]], [1.0, 3.0, 2.0])


def _least_loss(data: Dataset) -> float:
    return mse(fit_least_squares(*data).predict(data.X), data.y)


def _ends_at_the_bottom(descent: Descent, data: Dataset, how: str) -> Evidence:
    reached, least = descent.losses[-1], _least_loss(data)
    # Within the three digits shown.
    return expect(reached < 1.001 * least, f"{how} MSE {reached:.3g}, and the least is {least:.3g}")


def _descend_too_fast(X: Floats, y: Floats, *, rate: float, **options: Any) -> Descent:
    return fit_descent(X, y, rate=4 * rate, **options)


def _gradient_with_half_the_intercept(*arguments: Any) -> tuple[Floats, float]:
    dw, db = mse_gradient(*arguments)
    return dw, db / 2


@claim(
    "gradient-descent.training-adjusts-parameters",
    "Training moves the slope and the intercept until the loss is least.",
    at="During training, the model",
    foil={"descend": _descend_too_fast},
)
def training_adjusts_parameters(descend: Fit = fit_descent) -> Evidence:
    descent = descend(*DELIVERIES, rate=SAFE_RATE)
    how = f"slope {descent.w[0]:.3g} and intercept {descent.b:.3g} give"
    return _ends_at_the_bottom(descent, DELIVERIES, how)


@law(
    data=datasets(max_features=1),
    m=numbers(5),
    c=numbers(5),
    examples=[{"data": _THREE_POINTS, "m": 2.0, "c": 1.0}],
    max_examples=25,
)
def _no_direction_is_steeper(gradient: Gradient, data: Dataset, m: float, c: float) -> None:
    downhill = -np.append(*gradient(*data, [m], c))
    angles = np.append(np.arctan2(downhill[1], downhill[0]), np.radians(range(360)))
    steps = np.array([np.cos(angles), np.sin(angles)])
    ahead, behind = (
        np.mean((data.X * (m + dm) + c + dc - data.y[:, None]) ** 2, axis=0)
        for dm, dc in (steps, -steps)
    )
    slopes = (ahead - behind) / 2  # exact, because the loss is a parabola along any direction
    assert_at_most("slope against the gradient, beside the steepest", slopes[0], slopes.min())


@claim(
    "gradient-descent.gradient-is-steepest",
    "The loss falls fastest straight against its gradient.",
    at="downward direction",
    foil={"gradient": _gradient_with_half_the_intercept},
)
def gradient_is_steepest(gradient: Gradient = mse_gradient) -> Evidence:
    return obeys(
        _no_direction_is_steeper, gradient, what="no direction is steeper than the gradient's"
    )


@law(
    data=datasets(max_features=1),
    c=numbers(5),
    examples=[{"data": _THREE_POINTS, "c": 5.0}],
    max_examples=25,
)
def _a_short_step_goes_down(descend: Fit, data: Dataset, c: float) -> None:
    """At half the critical rate, the loss falls by at least half of what its slope promises."""
    rate = critical_rate(data.X) / 2
    before, after = descend(*data, rate=rate, max_steps=1, start=([1], c)).losses
    promised = rate * np.sum(np.append(*mse_gradient(*data, [1], c)) ** 2)
    assert_at_most("loss after a step", after, before - promised / 2)


@claim(
    "gradient-descent.small-step-lowers-loss",
    "A short enough step against the gradient lowers the loss.",
    at="step that way",
    foil={"descend": _descend_too_fast},
)
def small_step_lowers_loss(descend: Fit = fit_descent) -> Evidence:
    return obeys(_a_short_step_goes_down, descend, what="a short step lowers the loss")


def _escapes_the_higher_valley() -> Evidence:
    hill, start = Polynomial([0, 0.5, -2, 0, 1]), 1.5
    slope, t = hill.deriv(), start
    for _ in range(500):
        t -= 0.01 * slope(t)
    lowest, ground = hill(slope.roots().real).min(), np.linspace(-1.6, 1.6, 65)
    series = (
        marks("loss", np.c_[ground, hill(ground)], "line"),
        marks("start", [[start, hill(start)]]),
        marks("end", [[t, hill(t)]], "rings"),
    )
    return expect(
        np.isclose(hill(t), lowest),
        f"on t⁴ − 2t² + t/2, descent from {start} rests at {hill(t):.3f}, above {lowest:.3f}",
        picture=Picture("Descent stays in the nearer valley", series, "t", "loss"),
        snippet="t = 1.5\nfor _ in range(500):\n    t -= 0.01 * (4 * t**3 - 4 * t + 0.5)\n"
        "print([at**4 - 2 * at**2 + at / 2 for at in (t, -1.057)])\n",
    )


@claim(
    "gradient-descent.repeat-reaches-bottom",
    "Small steps downhill end at the lowest point of the loss.",
    at=["at the bottom", "the lowest point"],
    foil={"descend": _descend_too_fast},
    why="Descent stops in the nearest valley, which need not be the lowest.",
    correction="Say that descent finds the bottom of a valley, and that the MSE of a line has only "
    "one.",
)
def repeat_reaches_bottom(descend: Fit = fit_descent) -> Evidence:
    descent = descend(*DELIVERIES, rate=SAFE_RATE)
    return conditional(
        "the loss has a single valley, as the MSE of a line does",
        inside=_ends_at_the_bottom(descent, DELIVERIES, "descent on a line reaches"),
        outside=_escapes_the_higher_valley(),
    )


@law(m=numbers(), c=numbers(), examples=[{"m": -100.0, "c": 100.0}], max_examples=10)
def _ends_alike_from_any_start(descend: Fit, m: float, c: float) -> None:
    reached = descend(*DELIVERIES, rate=SAFE_RATE, max_steps=1000, start=([m], c))
    best = fit_least_squares(*DELIVERIES)
    # Each step leaves 98.2% of the distance, so a thousand leave two parts in 10^8.
    assert_close("line", [*reached.w, reached.b], [*best.w, best.b], within=1e-5)


def _descend_on_the_slope_alone(X: Floats, y: Floats, *, start: Any, **options: Any) -> Line:
    return Line(fit_descent(X, y, start=start, **options).w, start[1])


@claim(
    "gradient-descent.random-start-suffices",
    "Descent finds the same line wherever it starts.",
    at="m and c randomly",
    foil={"descend": _descend_on_the_slope_alone},
)
def random_start_suffices(descend: Fit = fit_descent) -> Evidence:
    return obeys(
        _ends_alike_from_any_start, descend, what="descent ends at one line from any start"
    )


@claim(
    "gradient-descent.gradients",
    "The gradient is the pair of partial derivatives of the loss.",
    at=["Predict: ŷ", "error (loss)", "gradients:", "• ∂Loss/∂m"],
    foil={"gradient": _gradient_with_half_the_intercept},
)
def gradients(gradient: Gradient = mse_gradient) -> Evidence:
    return obeys(
        gradient_matches_finite_differences,
        gradient,
        what="the gradient matches the measured slopes",
    )


@claim(
    "gradient-descent.update-rule",
    "A step takes the learning rate times its derivative off each parameter.",
    at=[r"\alpha \cdot", "Update parameters", "(alpha) ="],
    foil={"descend": _descend_too_fast},
)
def update_rule(descend: Fit = fit_descent) -> Evidence:
    return obeys(
        descent_steps_against_the_gradient, descend, what="each step is the rate times the gradient"
    )


def _converges_at(rate: float) -> Evidence:
    steps = 50
    losses = {
        it: fit_descent(*DELIVERIES, rate=it, max_steps=steps).losses for it in (SAFE_RATE, rate)
    }
    series = tuple(
        marks(f"rate {it}", np.c_[range(steps + 1), curve], "line") for it, curve in losses.items()
    )
    first, last = losses[rate][[0, -1]]
    return expect(
        last < first,
        f"at rate {rate}, above the limit of {critical_rate(DELIVERIES.X):.4f} for six deliveries, "
        f"{steps} steps take the MSE from {first:.3g} to {last:.3g}",
        picture=Picture("Too high a rate diverges", series, "step", "MSE", log_y=True),
        snippet="from lessoncheck_reference import deliveries, fit_descent\n\n"
        f"print(fit_descent(*deliveries(), rate={rate}, max_steps={steps}).losses[[0, -1]])\n",
    )


@claim(
    "gradient-descent.repeat-until-convergence",
    "Repeating the update makes it converge.",
    at="until convergence",
    foil={"descend": _descend_too_fast},
    why="With too large a learning rate each step overshoots further, and the loss explodes.",
    correction="Add that the learning rate must be small enough, or the loss grows without end.",
)
def repeat_until_convergence(descend: Fit = fit_descent) -> Evidence:
    return conditional(
        "the learning rate is below 2 over the loss's greatest curvature",
        inside=obeys(
            descent_converges_below_the_critical_rate,
            descend,
            what="each step comes closer to the best line",
        ),
        outside=_converges_at(0.07),
    )


def _standardised(X: Floats) -> Floats:
    scaled: Floats = (X - X.mean()) / X.std()
    return scaled


def _stops_at_the_bottom(X: Floats, areas: str) -> Evidence:
    data = Dataset(X, apartments().y)
    descent = fit_descent(*data, rate=critical_rate(X) / 3, tolerance=1e-4)
    how = f"on {areas}, a change below 0.0001 ends step {descent.steps} at"
    return _ends_at_the_bottom(descent, data, how)


@claim(
    "gradient-descent.stop-on-small-change",
    "Once the loss barely changes, there is little left to gain.",
    at="Error change",
    foil={"scale": np.sqrt},
    why="On unscaled features the loss can creep so slowly that descent stops far above the "
    "minimum.",
    correction="Add that unscaled features or a tiny rate can stall the loss far too high.",
)
def stop_on_small_change(scale: Callable[[Floats], Floats] = _standardised) -> Evidence:
    return conditional(
        "the features are standardised and the rate is not tiny",
        inside=_stops_at_the_bottom(scale(apartments().X), "standardised areas"),
        outside=_stops_at_the_bottom(apartments().X, "the apartments' own areas"),
    )
