"""What training and test errors say about the true error, over many simulated datasets."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from lessoncheck import Evidence, on_average
from lessoncheck_reference import Floats

from .markets import HOUSES, RENTS, Learner, Market, Survey, fit_lines

# Enough that every bound set on these simulations is ten standard errors from the truth, and
# few enough that a study takes a fraction of a second.
_MOST_RUNS = 10_000
_MOST_ROWS = 400_000


@dataclass(frozen=True)
class Study:
    """Fit on one sample and score on another. Unless a survey is named, both are fair."""

    market: Market
    training_rows: int
    test_rows: int
    learner: Learner = fit_lines
    training_survey: Survey | None = None
    test_survey: Survey | None = None


class Errors(NamedTuple):
    """Mean squared errors, one for each run."""

    training: Floats
    test: Floats
    true: Floats


RENT_STUDY = Study(RENTS, training_rows=7, test_rows=3)
HOUSE_STUDY = Study(HOUSES, training_rows=40, test_rows=10)


@cache
def simulate(study: Study, seed: int) -> Errors:
    rng = np.random.default_rng(abs(seed))
    runs = min(_MOST_RUNS, _MOST_ROWS // (study.training_rows + study.test_rows))
    training = (study.training_survey or study.market.draw)(rng, (runs, study.training_rows))
    test = (study.test_survey or study.market.draw)(rng, (runs, study.test_rows))
    predict = study.learner(training)
    return Errors(training.error(predict), test.error(predict), study.market.error(predict))


def training_error_flatters(study: Study, seed: int) -> Evidence:
    errors = simulate(study, seed)
    return on_average(
        errors.training / errors.true, "training MSE divided by the MSE on new data", below=0.95
    )


def held_out_error_is_fair(study: Study, seed: int) -> Evidence:
    errors = simulate(study, seed)
    return on_average(
        errors.test / errors.true, "test MSE divided by the MSE on new data", above=0.9, below=1.1
    )


def close_estimates(study: Study, seed: int, **bounds: float) -> Evidence:
    """The share of test errors that come near the true error lies between the bounds."""
    errors = simulate(study, seed)
    return on_average(
        np.abs(errors.test / errors.true - 1) < 0.25,
        f"share of {study.test_rows}-row test sets within 25% of the true MSE",
        picture=None,
        **bounds,
    )


def wide_gaps(study: Study, seed: int, model: str, **bounds: float) -> Evidence:
    """The share of runs whose test error is far above their training error is within bounds."""
    errors = simulate(study, seed)
    what = f"share of runs in which {model} doubles its MSE on the test set"
    return on_average(errors.test > 2 * errors.training, what, picture=None, **bounds)
