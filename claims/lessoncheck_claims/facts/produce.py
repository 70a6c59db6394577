"""The produce lesson's data and models, and fresh draws from the same source."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from lessoncheck_reference import (
    Dataset,
    Floats,
    Labels,
    NeighbourClassifier,
    Stump,
    fit_knn_classifier,
    fit_stump,
    produce,
    produce_split,
)

FEATURES = ("sweetness", "crunchiness")
SWEETNESS, CRUNCHINESS = 0, 1
FRUIT_CENTRE, VEG_CENTRE = np.array([6.5, 4.0]), np.array([3.5, 6.0])
SPREAD = 1.5


class Experiment(NamedTuple):
    train: Dataset
    test: Dataset
    new: Dataset  # the large batch that stands in for the future
    neighbour: NeighbourClassifier
    stump: Stump


class IdealRule:
    """The classes are equally likely and equally spread, so the nearer centre is the best guess."""

    def predict(self, X: Any) -> Labels:
        return np.where(fruit_probability(X) > 0.5, "fruit", "veg")


@cache
def experiment() -> Experiment:
    items = produce()
    train, test = produce_split(len(items.y)).apply(*items)
    new = produce(2000, seed=99)
    return Experiment(train, test, new, fit_knn_classifier(*train), fit_stump(*train))


def draw(rng: np.random.Generator, n: int, *, spread: float = SPREAD) -> Dataset:
    """Items from the lesson's distribution, unrounded, and much sooner than `produce` has them."""
    is_fruit = rng.random(n) < 0.5
    X = rng.normal(np.where(is_fruit[:, None], FRUIT_CENTRE, VEG_CENTRE), spread)
    return Dataset(X, np.where(is_fruit, "fruit", "veg"))


def fruit_probability(X: Any) -> Floats:
    to_fruit, to_veg = (((X - centre) ** 2).sum(axis=1) for centre in (FRUIT_CENTRE, VEG_CENTRE))
    probability: Floats = 1 / (1 + np.exp((to_fruit - to_veg) / (2 * SPREAD**2)))
    return probability
