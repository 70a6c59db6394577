"""Ways in which a test set stops being a fair judge: choosing models, or features, with it."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from lessoncheck import Evidence, on_average
from lessoncheck_reference import Floats

from .markets import RENTS, fit_lines

Engineer = Callable[[Floats, Floats], Floats]

_KEPT_FEATURES = 20


class Winner(NamedTuple):
    """Errors of the candidate that did best on the test set, one for each run."""

    reported: Floats  # on the rows that chose it
    untouched: Floats  # on as many rows that played no part in the choice
    true: Floats


@cache
def best_of(candidates: int, seed: int) -> Winner:
    """Lines fitted to seven rents each compete on one test set of five."""
    rng, runs = np.random.default_rng(abs(seed)), 3000
    lines = fit_lines(RENTS.draw(rng, (runs, candidates, 7)))
    reported, untouched = (RENTS.draw(rng, (runs, 1, 5)).error(lines) for _ in range(2))
    best = np.arange(runs), reported.argmin(axis=1)
    return Winner(reported[best], untouched[best], RENTS.error(lines)[best])


def selection_flatters(candidates: int, seed: int) -> Evidence:
    winner = best_of(candidates, seed)
    what = f"for the best of {candidates} models, test MSE divided by the MSE on new data"
    return on_average(winner.reported / winner.true, what, below=0.85)


def products_of_pairs(X: Floats, y: Floats) -> Floats:
    """New features that each row gives by itself."""
    return X[..., :_KEPT_FEATURES] * X[..., -_KEPT_FEATURES:]


def most_telling_features(X: Floats, y: Floats) -> Floats:
    """The features that go best with the labels, over all the rows given."""
    ranking = np.argsort(-np.abs(y[:, None, :] @ X), axis=-1)
    return np.take_along_axis(X, ranking[..., :_KEPT_FEATURES], axis=-1)


@cache
def noise_scores_as_chance(engineer: Engineer, seed: int) -> Evidence:
    """Engineer features, split, and predict coin flips. An honest test scores one half."""
    rng = np.random.default_rng(abs(seed))
    X, y = rng.uniform(-1, 1, (300, 50, 200)), rng.choice([-1.0, 1.0], (300, 50))
    features = engineer(X, y)
    training, test = slice(40), slice(40, None)
    weights = y[:, None, training] @ features[:, training]
    right = np.sign((weights * features[:, test]).sum(axis=-1)) == y[:, test]
    return on_average(
        right.mean(axis=1),
        "test accuracy on random labels, where 0.5 is honest",
        above=0.35,
        below=0.65,
    )
