"""The best constant prediction."""

from collections.abc import Callable, Iterator
from statistics import fmean, pvariance
from typing import Any

import numpy as np

from lessoncheck import Evidence, Stated, claim, equals, expect, obeys
from lessoncheck_properties import law, mean_minimises_mse, median_minimises_mae
from lessoncheck_properties.adapters import Fit
from lessoncheck_properties.assertions import assert_close
from lessoncheck_properties.strategies import number_lists, numbers
from lessoncheck_reference import deliveries, fit_mean, fit_median, mae, mse

from . import cells

Loss = Callable[[Any, Any], float]

_TRIED = range(13, 20)
_CHARTED = np.arange(10, 22.5, 0.5)


def _loss_of(constant: float, loss: Loss = mse) -> float:
    minutes = deliveries().y
    return loss(np.full(len(minutes), constant), minutes)


@claim(
    "produce.best-constant-16",
    "Of the constants tried, {best} has the least MSE, and it is the mean delivery time.",
    at="best constant is ... {best}, which",
    cells=cells.CONSTANTS,
)
def best_constant(best: Stated) -> Evidence:
    return equals(
        best,
        min(_TRIED, key=_loss_of),
        fit_mean(*deliveries()).value,
        what="the constant with the least MSE",
    )


@claim(
    "produce.mean-minimises-mse",
    "On any numbers, no constant has a lower squared error than their mean.",
    at=[
        "any list of numbers",
        "links this level to",
        "Compute mean squared error",
        "from a new side",
    ],
    foil={"fit": fit_median},
)
def mean_is_best_under_squared_error(fit: Fit = fit_mean) -> Evidence:
    return obeys(mean_minimises_mse, fit, what="no constant has a lower MSE than the mean")


@law(values=number_lists(), constant=numbers(), examples=[{"values": [0.0], "constant": 2.0}])
def _is_a_parabola_about_the_mean(loss: Loss, values: list[float], constant: float) -> None:
    parabola = (constant - fmean(values)) ** 2 + pvariance(values)
    assert_close("loss", loss([constant] * len(values), values), parabola)


@claim(
    "produce.loss-is-parabola",
    "As the constant varies, its squared error traces a parabola that is lowest at the mean.",
    at="parabola in c",
    foil={"loss": mae},
)
def loss_is_parabola(loss: Loss = mse) -> Evidence:
    return obeys(
        _is_a_parabola_about_the_mean,
        loss,
        what="the loss is a parabola that is lowest at the mean",
    )


@claim(
    "produce.median-minimises-mae",
    "On any numbers, no constant has a lower absolute error than their median.",
    at=["the same role", "any list of numbers", "from a new side"],
    foil={"fit": fit_mean},
)
def median_is_best_under_absolute_error(fit: Fit = fit_median) -> Evidence:
    return obeys(median_minimises_mae, fit, what="no constant has a lower MAE than the median")


@claim(
    "produce.parabola-plot",
    "The chart of the loss of the constants {first} to {last} is a parabola.",
    at=["from {first} to {last} minutes", "The parabola ... chart"],
    cells=cells.PARABOLA,
    foil={"loss": mae},
)
def parabola_plot(first: Stated, last: Stated, loss: Loss = mse) -> Iterator[Evidence]:
    yield equals(first, _CHARTED[0], what="the first constant in the chart")
    yield equals(last, _CHARTED[-1], what="the last")
    heights = [_loss_of(constant, loss) for constant in _CHARTED]
    bends = np.diff(heights, 2)
    yield expect(
        np.allclose(bends, bends[0]) and bends[0] > 0,
        f"second differences run from {bends.min():.3g} to {bends.max():.3g}, "
        f"and the lowest point is at {_CHARTED[np.argmin(heights)]:g}",
    )
