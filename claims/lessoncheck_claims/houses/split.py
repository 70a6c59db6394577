"""Holding ten houses out, and what their error says."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from lessoncheck import (
    Evidence,
    Stated,
    claim,
    conditional,
    equals,
    expect,
    on_average,
    unchecked,
)
from lessoncheck_reference import Indices, Split, fit_normal_equation, houses_split

from ..facts.holdout import (
    HOUSE_STUDY,
    Study,
    close_estimates,
    simulate,
    training_error_flatters,
    wide_gaps,
)
from ..facts.leakage import (
    Engineer,
    most_telling_features,
    noise_scores_as_chance,
    products_of_pairs,
)
from ..facts.markets import HOUSES, fit_memorisers
from ..facts.prices import PRICES, SALES, SPLIT_CELL, TRAINING_FRACTION, evaluation, full_line

NO_ANSWER = "The lesson gives no answer."
MEMORISERS = replace(HOUSE_STUDY, test_rows=60, learner=fit_memorisers)
LARGE_TEST = replace(HOUSE_STUDY, test_rows=400)


def _no_leak(condition: str, engineer: Engineer, seed: int) -> Evidence:
    leaky = noise_scores_as_chance(most_telling_features, seed)
    return conditional(
        condition,
        inside=noise_scores_as_chance(engineer, seed),
        outside=replace(leaky, observed=f"with features chosen on all rows, {leaky.observed}"),
    )


@claim(
    "houses.pipeline-order",
    "Features are engineered before the data is split.",
    at=["→ Clean → Features", "ML project ... a flow", "Train/Val/Test Split", '"Pipeline: Data'],
    foil={"engineer": most_telling_features},
    why="Features that are chosen or scaled on all the rows leak the test rows into training.",
    correction="Put the split ahead of any cleaning or feature that is fitted to the data.",
)
def pipeline_order(seed: int, engineer: Engineer = products_of_pairs) -> Evidence:
    return _no_leak("each row's features are made from that row alone", engineer, seed)


@claim(
    "houses.split-ensures-generalisation",
    "With a split, the score is sure to measure generalisation.",
    at="• Train/test split",
    foil={"engineer": most_telling_features},
    why="A step that has already seen the test rows can earn a high score on pure noise.",
    correction="Add that nothing may be learned from the test rows, not even the features.",
)
def split_ensures_generalisation(seed: int, engineer: Engineer = products_of_pairs) -> Evidence:
    return _no_leak("no step before the split has learned from the test rows", engineer, seed)


@claim(
    "houses.split-80-20",
    "The split trains on {training} of the houses, and tests on {test}.",
    at=[
        "{training} of houses ... {test} to testing",
        "fit on {repeated}, and",
        "split ({commented_training}/{commented_test})",
    ],
    cells=SPLIT_CELL,
)
def split_shares(
    training: Stated,
    test: Stated,
    repeated: Stated,
    commented_training: Stated,
    commented_test: Stated,
) -> Iterator[Evidence]:
    fitted, scored = (len(part.y) / len(PRICES) for part in evaluation()[:2])
    yield equals(training, fitted, what="the share for training")
    yield equals(test, scored, what="the share for testing")
    yield equals(repeated, fitted, what="the share for training")
    yield equals(commented_training, 100 * fitted, what="the percentage for training")
    yield equals(commented_test, 100 * scored, what="the percentage for testing")


@claim(
    "houses.training-error-optimistic",
    "The error on the training rows is lower than the model deserves.",
    at="overly optimistic results",
    cells=SPLIT_CELL,
    foil={"study": replace(HOUSE_STUDY, learner=lambda sample: HOUSES.trend)},
    why="On the lesson's own split, the training error is the higher of the two.",
    correction="Say that the training error tends to be too low, and point out that this split is "
    "an exception.",
)
def training_error_optimistic(seed: int, study: Study = HOUSE_STUDY) -> Evidence:
    *_, training, test = evaluation()
    return conditional(
        "it is meant on average",
        inside=training_error_flatters(study, seed),
        outside=expect(
            training < test,
            f"the lesson's own split has training MSE {training:,.0f} and test MSE {test:,.0f}",
        ),
    )


@claim(
    "houses.test-never-seen",
    "The test houses have no effect on the line that is scored.",
    at=[
        "until the final evaluation",
        "held-out data).",
        "on the training set, then",
        "points during training",
    ],
    cells=SPLIT_CELL,
    foil={"fitted_rows": np.concatenate},
)
def held_out_never_seen(
    fitted_rows: Callable[[Split], Indices] = lambda split: split.train,
) -> Evidence:
    split = houses_split(len(PRICES), TRAINING_FRACTION)
    rows, repriced = fitted_rows(split), PRICES.copy()
    repriced[split.test] *= 2
    before, after = (fit_normal_equation(SALES.X[rows], y[rows]) for y in (PRICES, repriced))
    return expect(
        before.w == after.w and before.b == after.b,
        f"the slope is {before.w[0]:.1f}, and {after.w[0]:.1f} with the test prices doubled",
    )


@claim(
    "houses.quiz-train-on-everything",
    "A quiz asks whether fitting to all the houses raises or lowers the error on new ones.",
    at="ALL data for training",
)
def quiz_train_on_everything(seed: int) -> Evidence:
    everything = replace(HOUSE_STUDY, training_rows=len(PRICES))
    full, part = (simulate(study, seed).true.mean() for study in (everything, HOUSE_STUDY))
    return unchecked(
        NO_ANSWER, f"the MSE on new houses changes by {full / part - 1:+.1%} on average"
    )


@claim(
    "houses.test-mse-tells-future-error",
    "The test MSE says how well the model will price new houses.",
    at="the honest measure",
    cells=SPLIT_CELL,
    foil={"study": replace(HOUSE_STUDY, test_rows=3)},
    why="With ten test houses, the test MSE is more often than not over a quarter off.",
    correction="Call the test MSE an estimate, and a rough one on ten houses.",
)
def held_out_mse_tells_future_error(seed: int, study: Study = LARGE_TEST) -> Evidence:
    return conditional(
        "the test set is large",
        inside=close_estimates(study, seed, above=0.9),
        outside=close_estimates(HOUSE_STUDY, seed, above=0.9),
    )


@claim(
    "houses.gap-may-mean-overfitting",
    "Overfitting is one cause of a test error far above the training error.",
    at="much lower than test MSE",
    foil={"study": HOUSE_STUDY},
)
def gap_may_mean_overfitting(seed: int, study: Study = MEMORISERS) -> Iterator[Evidence]:
    yield wide_gaps(study, seed, "a memoriser", above=0.9)
    yield wide_gaps(HOUSE_STUDY, seed, "the line", below=0.2)
    what = "the memoriser's MSE on new data divided by the least possible"
    yield on_average(simulate(study, seed).true / HOUSES.noise**2, what, above=1.5)


@claim(
    "houses.split-scores",
    "The cell prints the MSE and its root, for training and for testing.",
    at='"Train MSE',
    cells=SPLIT_CELL,
)
def split_scores() -> Evidence:
    *_, training, test = evaluation()
    return unchecked(
        "The lesson does not show what the cell prints.",
        f"MSE {training:,.0f} and {test:,.0f}; "
        f"RMSE {math.sqrt(training):,.0f} and {math.sqrt(test):,.0f}",
    )


@claim(
    "houses.exercise-70-30",
    "An exercise asks for the errors under a split of {training} to {test}.",
    at="train/test split to {training}/{test}",
    cells=SPLIT_CELL,
)
def exercise_other_split(training: Stated, test: Stated) -> Evidence:
    assert float(training) + float(test) == 100, f"{training} and {test} do not add up to 100"
    assert 4 <= float(training) <= 98, f"{training}% leaves too few houses in one part"
    result = evaluation(float(training) / 100)
    return unchecked(
        NO_ANSWER,
        f"MSE {result.training_mse:,.0f} on {len(result.training.y)} training houses, "
        f"and {result.test_mse:,.0f} on {len(result.test.y)} test houses",
    )


@claim(
    "houses.exercise-2500-sqft",
    "An exercise asks what the line makes of a house of {size} sqft.",
    at="a house with {size} sqft",
    cells=SPLIT_CELL,
    foil={"size": "0"},
)
def exercise_one_house(size: Stated) -> Evidence:
    assert float(size) > 0, f"no house has {size} sqft"
    last, first = (line.predict([[float(size)]])[0] for line in (evaluation().line, full_line()))
    observed = f"{last:,.0f} dollars from the training houses, and {first:,.0f} from all of them"
    return unchecked(NO_ANSWER, observed)
