"""Ways to hold rows out. The three lessons that split their data each shuffle and round it
differently, so each has its own function, which gives exactly that lesson's rows."""

import math
import random
from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, Indices, Labels, as_labels, as_rows, frozen, require_count
from .datasets import Dataset


class Model(Protocol):
    """What every `fit_` function returns."""

    def predict(self, X: ArrayLike, /) -> Labels: ...


class Split(NamedTuple):
    """Row numbers of the two parts."""

    train: Indices
    test: Indices

    def apply(self, X: ArrayLike, y: ArrayLike) -> tuple[Dataset, Dataset]:
        """The training set and the test set."""
        rows = as_rows(X)
        labels = as_labels(y, length=len(rows))
        if len(rows) != (size := len(self.train) + len(self.test)):
            raise ValueError(f"mismatched lengths: X has {len(rows)} rows, the split {size}")
        train, test = (Dataset(rows[part], labels[part]) for part in self)
        return train, test


def apartments_split(n: int, test_fraction: float = 0.3, *, seed: int = 4) -> Split:
    """As scikit-learn splits: NumPy's shuffle, test rows first, their number rounded up."""
    size = _part(n, test_fraction, math.ceil)
    order = frozen(np.random.RandomState(seed).permutation(n))
    return Split(train=order[size:], test=order[:size])


def houses_split(n: int, train_fraction: float = 0.8, *, seed: int = 42) -> Split:
    """NumPy's shuffle, training rows first, their number rounded down."""
    size = _part(n, train_fraction, math.floor)
    order = frozen(np.random.RandomState(seed).permutation(n))
    return Split(train=order[:size], test=order[size:])


def produce_split(n: int, test_fraction: float = 0.25, *, seed: int = 4) -> Split:
    """The standard library's shuffle, test rows first, their number rounded down."""
    size = _part(n, test_fraction, math.floor)
    shuffled = list(range(n))
    random.Random(seed).shuffle(shuffled)
    order = frozen(np.array(shuffled))
    return Split(train=order[size:], test=order[:size])


def k_fold(n: int, folds: int = 5, *, seed: int | None = None) -> tuple[Split, ...]:
    """Splits that test every row once. The rows are shuffled first only if there is a seed."""
    require_count(n, "n", least=2)
    require_count(folds, "folds", least=2, most=n)
    order = np.arange(n) if seed is None else np.random.RandomState(seed).permutation(n)
    fold = np.empty(n, dtype=int)
    fold[order] = np.sort(np.arange(n) % folds)
    return tuple(
        Split(frozen(np.flatnonzero(fold != i)), frozen(np.flatnonzero(fold == i)))
        for i in range(folds)
    )


def cross_validate(
    fit: Callable[[Floats, Labels], Model],
    X: ArrayLike,
    y: ArrayLike,
    *,
    score: Callable[[Labels, Labels], float],
    folds: int = 5,
    seed: int | None = None,
) -> Floats:
    """The score on each fold of a model fitted to the other folds."""
    parts = (split.apply(X, y) for split in k_fold(len(as_rows(X)), folds, seed=seed))
    return np.array([score(fit(*train).predict(test.X), test.y) for train, test in parts])


def _part(n: int, fraction: float, rounded: Callable[[float], int]) -> int:
    require_count(n, "n", least=2)
    if not (0 < fraction < 1 and 0 < rounded(n * fraction) < n):
        raise ValueError(f"a fraction of {fraction} leaves one part of {n} rows empty")
    return rounded(n * fraction)
