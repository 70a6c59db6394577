"""The two cells of the apartments lesson, on the reference and on scikit-learn."""

from dataclasses import dataclass
from functools import cache
from itertools import combinations
from types import ModuleType
from typing import NamedTuple

import numpy as np

import lessoncheck_reference as reference
from lessoncheck import Stated
from lessoncheck_properties import scikit
from lessoncheck_properties.adapters import Fit
from lessoncheck_reference import Dataset, Floats, Split

from .lines import slope_and_intercept

LIBRARIES = (reference, scikit)
PREDICTION_CELL = "clf.predict"
SPLIT_CELL = "mse_train"

# What those cells set.
TABLE = reference.apartments()
AREAS, RENTS = TABLE.X[:, 0], TABLE.y
QUERIES = (40, 65)
EXPENSIVE_FROM = 10
CLASSES = np.where(RENTS >= EXPENSIVE_FROM, "expensive", "cheap")
VOTERS = 3
TEST_FRACTION = 0.3
SEEDS = (4, 8, 2)


class Scores(NamedTuple):
    training: float
    test: float


@dataclass(frozen=True)
class Trial:
    """A line and a 1-NN memoriser, fitted to one split."""

    training: Dataset
    test: Dataset
    line: Scores
    memoriser: Scores
    slope: float
    recalled: Floats  # the memoriser's rent for each test apartment

    @property
    def ratio(self) -> float:
        return self.memoriser.test / self.line.test

    @property
    def shares(self) -> Floats:
        """Each test apartment's part in the memoriser's test error."""
        squares = (self.recalled - self.test.y) ** 2
        shares: Floats = squares / squares.sum()
        return shares


@cache
def trials(seed: int = SEEDS[0]) -> tuple[Trial, ...]:
    """One for each library."""
    return tuple(_trial(library, seed) for library in LIBRARIES)


def as_seed(stated: Stated) -> int:
    seed = int(stated)
    assert 0 <= seed < 2**32, f"scikit-learn takes no seed of {stated}"
    return seed


@cache
def on_every_split(fit: Fit) -> tuple[Scores, ...]:
    """The scores under each way of holding out as many apartments as the lesson does."""
    rows = np.arange(len(RENTS))
    held_out = map(np.array, combinations(rows, len(trials()[0].test.y)))
    splits = (Split(np.delete(rows, test), test).apply(*TABLE) for test in held_out)
    return tuple(_scores(reference, fit(*training), training, test) for training, test in splits)


def _trial(library: ModuleType, seed: int) -> Trial:
    split = Split(*library.apartments_split(len(RENTS), TEST_FRACTION, seed=seed))
    training, test = split.apply(*TABLE)
    line, memoriser = library.fit_least_squares(*training), library.fit_knn_regressor(*training)
    return Trial(
        training,
        test,
        _scores(library, line, training, test),
        _scores(library, memoriser, training, test),
        slope_and_intercept(line)[0],
        memoriser.predict(test.X),
    )


def _scores(library: ModuleType, model: reference.Model, *parts: Dataset) -> Scores:
    return Scores(*(library.mse(model.predict(X), y) for X, y in parts))
