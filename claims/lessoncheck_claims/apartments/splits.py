"""Which rows the second cell holds out, and what one split of so few can show."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from lessoncheck import Evidence, Stated, claim, equals, expect, obeys, on_average
from lessoncheck_properties import scikit, split_depends_on_its_seed_alone
from lessoncheck_properties.adapters import Fit
from lessoncheck_reference import (
    apartments_split,
    fit_knn_regressor,
    fit_least_squares,
    fit_mean,
    mse,
)

from ..facts import markets
from ..facts.rents import AREAS, RENTS, SEEDS, SPLIT_CELL, TABLE, as_seed, on_every_split, trials


@claim(
    "apartments.thirty-percent-is-three",
    "A test set of {share} takes {count} of the {total} apartments.",
    at=[
        "only {total} total ... out {share} ... just {count} test",
        "out {repeated_share} of records",
        "Hold out {commented_share} ({commented_count} apartments)",
    ],
    cells=SPLIT_CELL,
)
def thirty_percent_is_three(
    total: Stated,
    share: Stated,
    count: Stated,
    repeated_share: Stated,
    commented_share: Stated,
    commented_count: Stated,
) -> Iterator[Evidence]:
    held_out = np.array([len(trial.test.y) for trial in trials()])
    yield equals(total, len(RENTS), what="the number of apartments")
    for stated in (share, repeated_share, commented_share):
        yield equals(stated, *held_out / len(RENTS), what="the share held out")
    for stated in (count, commented_count):
        yield equals(stated, *held_out, what="the number held out")


@claim(
    "apartments.workflow-diagram",
    "The diagram's two parts are those of the second cell, and share no apartment.",
    at=[
        "single outgoing connector",
        "The diagram below",
        "data, {total} apartments ... {training_share} and {test_share}",
        "training set, {training} apartments",
        "test set, {test} apartments",
        "Evaluation ... computes the MSE",
        "The {training_again} and {test_again} ... (test_size={fraction})",
    ],
    cells=SPLIT_CELL,
)
def workflow_diagram(
    total: Stated,
    training_share: Stated,
    test_share: Stated,
    training: Stated,
    test: Stated,
    training_again: Stated,
    test_again: Stated,
    fraction: Stated,
) -> Iterator[Evidence]:
    for trial in trials():
        fitted, scored = len(trial.training.y), len(trial.test.y)
        shared = np.intersect1d(trial.training.X, trial.test.X)
        yield equals(total, fitted + scored, what="the rows of both parts together")
        yield equals(training_share, fitted / len(RENTS), what="the share for training")
        yield from (
            equals(stated, scored / len(RENTS), what="the share for testing")
            for stated in (test_share, fraction)
        )
        yield from (
            equals(stated, fitted, what="the number of training rows")
            for stated in (training, training_again)
        )
        yield from (
            equals(stated, scored, what="the number of test rows") for stated in (test, test_again)
        )
        yield expect(shared.size == 0, f"{shared.size} apartments are in both parts")


@claim(
    "apartments.seed-4-test-areas",
    "Seed {state} holds out the apartments of {areas} m², and leaves {left} to train on.",
    at=[
        "With random_state={state}, ... {count} apartments ({areas:numbers} m²",
        "the remaining {left} apartments",
        "containing the {repeated:numbers} m²",
    ],
    cells=SPLIT_CELL,
)
def held_out_areas(
    state: Stated, count: Stated, areas: Stated, left: Stated, repeated: Stated
) -> Iterator[Evidence]:
    both = trials(as_seed(state))
    yield equals(areas, *(trial.test.X for trial in both), what="the areas held out")
    yield equals(repeated, *(trial.test.X for trial in trials()), what="the areas held out")
    yield equals(count, *(len(trial.test.y) for trial in both), what="the number of test rows")
    yield equals(
        left, *(len(trial.training.y) for trial in both), what="the number of training rows"
    )


def _split_that_drifts(draw: np.random.Generator, n: int, fraction: float, *, seed: int) -> Any:
    return apartments_split(n, fraction, seed=int(draw.integers(seed + 100)))


@claim(
    "apartments.random-state-reproduces",
    "The same seed gives the same split.",
    at="reproducible splits",
    foil={"split": partial(_split_that_drifts, np.random.default_rng(0))},
)
def random_state_reproduces(split: Callable[..., Any] = scikit.apartments_split) -> Evidence:
    return obeys(
        split_depends_on_its_seed_alone, split, what="the same seed holds out the same rows"
    )


@claim(
    "apartments.two-more-splits",
    "The second cell tries {count} further splits, each with other test rows.",
    at="across {count} alternate splits",
    cells=SPLIT_CELL,
)
def two_more_splits(count: Stated) -> Evidence:
    first, *others = (frozenset(trials(seed)[0].test.X.flat) for seed in SEEDS)
    return equals(
        count, len(set(others) - {first}), what="the further splits that have other test rows"
    )


@claim(
    "apartments.one-split-cannot-rank",
    "With so few rows, the split decides which model looks better.",
    at="only {count} samples, a single",
    cells=SPLIT_CELL,
    foil={"rival": fit_mean},
)
def one_split_cannot_rank(count: Stated, rival: Fit = fit_knn_regressor) -> Iterator[Evidence]:
    pairs = zip(on_every_split(rival), on_every_split(fit_least_squares), strict=True)
    upsets = [theirs.test < line.test for theirs, line in pairs]
    yield equals(count, len(RENTS), what="the number of apartments")
    # A comparison that errs less than one time in ten could be called conclusive.
    yield expect(
        0.1 < np.mean(upsets) < 0.9, f"the line loses {sum(upsets)} of all {len(upsets)} splits"
    )


@claim(
    "apartments.averaging-splits-helps",
    "The mean of several splits' errors varies less than the error of one.",
    at="practitioners ... cross-validation",
    foil={"splits": 1},
)
def averaging_splits_helps(rng: np.random.Generator, splits: int = 10) -> Evidence:
    runs = 3000
    table = markets.RENTS.draw(rng, (runs, 1, 10))
    orders = rng.random((runs, splits, 10)).argsort(axis=-1)
    training, test = (
        markets.Sample(*(np.take_along_axis(values, rows, axis=-1) for values in table))
        for rows in np.split(orders, [7], axis=-1)
    )
    lines = markets.fit_lines(training)
    misses = (test.error(lines) - markets.RENTS.error(lines)) / markets.RENTS.noise**2
    gain = np.abs(misses[:, 0]) - np.abs(misses.mean(axis=1))
    what = f"distance from the true MSE saved by {splits} splits, in noise variances"
    return on_average(gain, what, above=0.05)


@claim(
    "apartments.duplicates-leak",
    "A model that memorises gets a test row right if its copy is in the training set.",
    at=["identical apartment record", "the duplicate training instance"],
    foil={"copies": 1},
)
def duplicates_leak(copies: int = 2) -> Evidence:
    X, y = (np.repeat(values, copies, axis=0) for values in TABLE)
    recalled = [
        fit_knn_regressor(np.delete(X, at, axis=0), np.delete(y, at)).predict(X[[at]])[0]
        for at in range(0, len(y), copies)
    ]
    error = mse(recalled, RENTS)
    return expect(error == 0, f"1-NN has MSE {error:.3g} on {len(AREAS)} rows held out in turn")
