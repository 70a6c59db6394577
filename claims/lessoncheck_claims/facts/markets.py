"""Imaginary property markets, in which a model's true error is known.

Every array has the runs of a simulation on its leading axes and the rows on its last.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from lessoncheck_reference import Floats

Shape = tuple[int, ...]
Predict = Callable[[Floats], Floats]

# The midpoint rule on this many sizes gives a line's error to better than 0.1%.
_GRID = 40


class Sample(NamedTuple):
    sizes: Floats
    prices: Floats

    def error(self, predict: Predict) -> Floats:
        """The MSE of each run."""
        errors: Floats = np.mean((predict(self.sizes) - self.prices) ** 2, axis=-1)
        return errors


Survey = Callable[[np.random.Generator, Shape], Sample]
Learner = Callable[[Sample], Predict]


@dataclass(frozen=True)
class Market:
    """Sizes are uniform within the bounds, and prices are a trend plus Gaussian noise."""

    smallest: float
    largest: float
    trend: Predict
    noise: float

    def draw(self, rng: np.random.Generator, shape: Shape) -> Sample:
        sizes = rng.uniform(self.smallest, self.largest, shape)
        return Sample(sizes, self.trend(sizes) + rng.normal(0, self.noise, shape))

    def draw_bargains(self, rng: np.random.Generator, shape: Shape) -> Sample:
        """A biased survey, which finds only prices below the trend."""
        sizes, prices = self.draw(rng, shape)
        usual = self.trend(sizes)
        return Sample(sizes, usual - np.abs(prices - usual))

    def error(self, predict: Predict) -> Floats:
        """The MSE over the whole market."""
        sizes = np.linspace(self.smallest, self.largest, 2 * _GRID + 1)[1::2]
        return Sample(sizes, self.trend(sizes)).error(predict) + self.noise**2


# The lesson's ten rents, in millions of VND, lie about this far from this line.
RENTS = Market(25, 85, lambda area: 1.9 + 0.17 * area, noise=0.7)
# The same ten rents fit this curve too, on which each further square metre costs less.
CURVED_RENTS = replace(RENTS, trend=lambda area: 2.5 * np.sqrt(area) - 6.9)
LARGE_APARTMENTS = replace(CURVED_RENTS, smallest=150, largest=250)
# The generator of the houses lesson.
HOUSES = Market(800, 3500, lambda size: 180 * size + 50_000, noise=30_000)


def fit_lines(sample: Sample) -> Predict:
    """The least-squares line of each run."""
    size, price = (values.mean(axis=-1, keepdims=True) for values in sample)
    offsets = sample.sizes - size
    slope = (offsets * sample.prices).sum(-1, keepdims=True) / (offsets**2).sum(-1, keepdims=True)
    return lambda sizes: price + slope * (sizes - size)


def fit_memorisers(sample: Sample) -> Predict:
    """The 1-NN regressor of each run."""

    def predict(sizes: Floats) -> Floats:
        nearest = np.abs(sizes[..., None] - sample.sizes[..., None, :]).argmin(axis=-1)
        return np.take_along_axis(sample.prices, nearest, axis=-1)

    return predict
