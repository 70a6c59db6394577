"""The fifty houses, and the line through all of them."""

from collections.abc import Iterator

import numpy as np
from numpy.polynomial import Polynomial
from scipy import stats

from lessoncheck import Evidence, Stated, claim, conditional, equals, expect, unchecked
from lessoncheck_properties.adapters import Fit
from lessoncheck_reference import Floats, fit_least_squares, fit_median, houses, mse

from ..facts.lines import slope_and_intercept
from ..facts.prices import DATA_CELL, FIT_CELL, LINE_PLOT_CELL, PRICES, SALES, SIZES, full_line


@claim(
    "houses.line-captures-market-rate",
    "On the fitted line, {area} more sqft cost between {low} and {high} dollars.",
    at=r"adding {area} sqft ... {low}-\){high} to price",
    cells=FIT_CELL,
    foil=[{"area": "200"}, {"low": "18,000"}, {"high": "17,000"}],
)
def line_captures_market_rate(area: Stated, low: Stated, high: Stated) -> Evidence:
    added = float(area) * full_line().w[0]
    return expect(float(low) <= added <= float(high), f"{area} sqft add {added:,.0f} dollars")


@claim(
    "houses.two-hundred-per-sqft",
    "The prices are built on about {rate} dollars a square foot.",
    at="typical market: {rate}/sqft",
    cells=DATA_CELL,
    why="The average price of a square foot is near that figure, but the slope that the lesson "
    "fits is clearly lower.",
    correction="Give the rate that the code uses: 180 dollars a square foot, on top of 50,000.",
)
def rate_per_square_foot(rate: Stated) -> Evidence:
    average = np.mean(PRICES / SIZES)
    fit = stats.linregress(SIZES, PRICES)
    low, high = stats.t.interval(0.95, len(PRICES) - 2, fit.slope, fit.stderr)
    return conditional(
        "the rate means price over size, and not the price of one more square foot",
        inside=expect(rate == average, f"price over size averages {average:.1f}"),
        outside=expect(
            low <= float(rate) <= high,
            f"the slope is {fit.slope:.1f}, with a 95% interval of {low:.1f} to {high:.1f}",
        ),
    )


@claim(
    "houses.data-shape",
    "The cell makes {count} houses, and prints that number.",
    at=["Data shape:", "{count} synthetic houses"],
    cells=DATA_CELL,
)
def data_shape(count: Stated) -> Evidence:
    return equals(count, SIZES.shape, what="the number of houses")


@claim(
    "houses.size-range",
    "The {count} houses have sizes drawn from between {smallest} and {largest} sqft.",
    at="{count} synthetic houses ... ({smallest}-{largest} sqft)",
    cells=DATA_CELL,
)
def size_range(count: Stated, smallest: Stated, largest: Stated) -> Iterator[Evidence]:
    # This many draws come within a tenth of a square foot of each bound.
    many = houses(100_000).X
    yield equals(count, len(SIZES), what="the number of houses")
    yield equals(smallest, many.min(), what="the smallest of many drawn sizes")
    yield equals(largest, many.max(), what="the largest of them")


@claim(
    "houses.linear-trend-plus-noise",
    "The plotted prices scatter around a rising straight line.",
    at=["linear trend plus noise", "with natural variation", "a cloud of points"],
    cells=DATA_CELL,
    foil=[{"prices": PRICES + SIZES**2 / 10}, {"prices": -PRICES}],
)
def linear_trend_plus_noise(prices: Floats = PRICES) -> Iterator[Evidence]:
    correlation = np.corrcoef(SIZES, prices)[0, 1]
    straight, bent = (
        mse(Polynomial.fit(SIZES, prices, degree)(SIZES), prices) for degree in (1, 2)
    )
    gain = 1 - bent / straight
    yield expect(0.9 < correlation < 0.999, f"size and price have correlation {correlation:.3f}")
    # By chance alone, a bend gains more than this on fifty points one time in twenty.
    yield expect(gain < 0.08, f"allowing a bend lowers the MSE by {gain:.2%}")


@claim(
    "houses.fitted-formula",
    "The cell prints the slope and intercept that it found.",
    at="Fitted model: price",
    cells=FIT_CELL,
)
def fitted_formula() -> Evidence:
    slope, intercept = slope_and_intercept(full_line())
    observed = f"slope {slope:.1f} and intercept {intercept:.0f}"
    return unchecked("The lesson does not show what the cell prints.", observed)


@claim(
    "houses.points-on-both-sides",
    "The plotted line follows the houses, with some of them on each side.",
    at=["some points ... some below", "the fitted line (red)", "from {count} examples"],
    cells=LINE_PLOT_CELL,
    foil={"fit": fit_median},
)
def points_on_both_sides(count: Stated, fit: Fit = fit_least_squares) -> Iterator[Evidence]:
    residuals = PRICES - fit(*SALES).predict(SALES.X)
    above, below = np.sum(residuals > 0), np.sum(residuals < 0)
    explained = 1 - np.mean(residuals**2) / PRICES.var()
    yield equals(count, len(residuals), what="the number of houses plotted")
    yield expect(min(above, below) > 0, f"{above} houses lie above the line and {below} below")
    yield expect(explained > 0.9, f"it explains {explained:.0%} of the variance")
