"""Accuracy, the majority baseline, and how little a small test set can tell."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from scipy import stats
from sklearn.metrics import accuracy_score, balanced_accuracy_score

from lessoncheck import (
    Evidence,
    Stated,
    claim,
    conditional,
    equals,
    expect,
    obeys,
    output,
)
from lessoncheck_properties import accuracy_counts_matches, error_rate_counts_mistakes, scikit
from lessoncheck_reference import Dataset, accuracy, error_rate, fit_majority, fit_stump

from ..facts.produce import experiment
from ..facts.scoring import hits, score
from . import cells

Score = Callable[[Any, Any], float]


@claim(
    "produce.accuracy-definition",
    "Accuracy is the share of right answers, and the error rate the share of wrong ones.",
    at=[
        "its complement",
        r"\text{{accuracy}} =",
        "{right} when the prediction ... and {wrong}",
        "With n examples, true",
    ],
    cells=cells.ACCURACY,
    foil=[{"share_right": error_rate}, {"share_wrong": accuracy}],
)
def accuracy_definition(
    right: Stated, wrong: Stated, share_right: Score = accuracy, share_wrong: Score = error_rate
) -> Iterator[Evidence]:
    yield obeys(accuracy_counts_matches, share_right, what="accuracy is the share of matches")
    yield obeys(accuracy_counts_matches, scikit.accuracy, what="accuracy is the share of matches")
    yield obeys(
        error_rate_counts_mistakes, share_wrong, what="the error rate is the share of mistakes"
    )
    yield equals(right, share_right(["veg"], ["veg"]), what="the accuracy of one right answer")
    yield equals(wrong, share_right(["veg"], ["fruit"]), what="the accuracy of one wrong answer")


@claim(
    "produce.booleans-sum",
    "Python adds up comparisons as numbers, so their sum counts the matches.",
    at="as {true} and {false}, so",
    cells=cells.ACCURACY,
)
def booleans_sum(true: Stated, false: Stated) -> Iterator[Evidence]:
    yield equals(true, sum([True]), what="True as a number")
    yield equals(false, sum([False]), what="False as a number")
    test, model = experiment().test, experiment().neighbour
    total = sum(hits(model, test).tolist())
    counted = accuracy_score(test.y, model.predict(test.X), normalize=False)
    yield expect(total == counted, f"the sum is {total}; scikit-learn counts {counted:g} matches")


@claim(
    "produce.nn-accuracy-output",
    "The output gives 1-NN's accuracy and error rate on the test set.",
    at=output(cells.ACCURACY),
)
def nn_accuracy_output(shown: Stated) -> Evidence:
    X, y = experiment().test
    predicted = experiment().neighbour.predict(X)
    return equals(
        shown,
        [accuracy(predicted, y), round(error_rate(predicted, y), 2)],
        what="1-NN's accuracy and error rate on the test set",
    )


def _baseline(train: Dataset) -> tuple[str, float]:
    majority = fit_majority(*train)
    return majority.value, score(majority, experiment().test)


@claim(
    "produce.majority-is-fruit",
    "The label that the baseline prints is the commonest in the training set.",
    at=["most common training label", output(cells.BASELINE, words=cells.LABELS)],
    why="The training set has as many fruit as vegetables, so only the order of the rows makes "
    "fruit the majority.",
    correction="Point out that the training set has as many vegetables as fruit, and that the "
    "tie goes to the label that comes first.",
)
def majority_is_fruit(shown: Stated) -> Evidence:
    X, y = train = experiment().train
    veg_first = np.argsort(y != "veg", kind="stable")
    label, test_score = reordered = _baseline(Dataset(X[veg_first], y[veg_first]))
    return conditional(
        "a tie goes to the label that comes first in the training set",
        inside=equals(shown, _baseline(train), what="the baseline's label and its test accuracy"),
        outside=expect(
            shown == reordered,
            f"there are {np.sum(y == 'fruit')} fruit and {np.sum(y == 'veg')} veg, and the same "
            f"rows in another order give {label}, {test_score:g}",
        ),
    )


@claim(
    "produce.baseline-output",
    "The output gives the baseline's label, and its accuracy on the test set.",
    at=output(cells.BASELINE, words=cells.LABELS),
)
def baseline_output(shown: Stated) -> Evidence:
    return equals(
        shown, _baseline(experiment().train), what="the baseline's label and its test accuracy"
    )


def _mail(genuine: int, spam: int) -> Dataset:
    """One feature, on which spam is two standard deviations higher; quantiles, not draws."""
    low, high = (stats.norm.ppf((np.arange(n) + 0.5) / n) for n in (genuine, spam))
    return Dataset(np.append(low, high + 2)[:, None], np.repeat([False, True], [genuine, spam]))


@claim(
    "produce.below-baseline-is-useless",
    "A model that is no more accurate than the majority baseline is of no use.",
    at="A model that ... majority baseline",
    foil={"measure": balanced_accuracy_score},
    why="When one class is rare, a model that finds most of its members can be less accurate than "
    "the baseline, which finds none.",
    correction="Limit this to classes that are about equally common and mistakes that cost the "
    "same. With a rare class, compare balanced accuracy or recall.",
    known=True,
)
def below_baseline_is_useless(measure: Score = accuracy_score) -> Evidence:
    X, y = _mail(950, 50)
    flagged = fit_stump(*_mail(500, 500)).predict(X)
    own, bar = measure(y, flagged), measure(y, fit_majority(X, y).predict(X))
    caught, false_alarms = flagged[y].mean(), flagged[~y].mean()
    # A model that has learned nothing flags spam no more often than it flags other mail.
    return expect(
        own > bar or caught <= false_alarms,
        f"with {y.mean():.0%} spam, a filter scores {own:.2f} against the baseline's {bar:.2f}, "
        f"yet it catches {caught:.0%} of the spam and flags {false_alarms:.0%} of the rest",
    )


@claim(
    "produce.never-spam",
    "With {genuine} genuine emails out of {total}, a filter that flags nothing scores {share}.",
    at=["{genuine} emails in {total} ... {share} accurate", "Accuracy hides", "exposes a trap"],
)
def never_spam(genuine: Stated, total: Stated, share: Stated) -> Evidence:
    counts = [int(genuine), int(total) - int(genuine)]
    assert min(counts) > 0, f"{genuine} of {total} does not leave both genuine mail and spam"
    return equals(
        share,
        accuracy_score([False, True], [False, False], sample_weight=counts),
        what="the accuracy of flagging nothing",
    )


@claim(
    "produce.five-points-per-mistake",
    "On {items} test items, one mistake is worth {points} points of accuracy.",
    at="with {items} test ... by {points} percentage",
    cells=cells.SPLIT,
)
def five_points_per_mistake(items: Stated, points: Stated) -> Iterator[Evidence]:
    labels = experiment().test.y
    yield equals(items, len(labels), what="the number of test items")
    yield equals(
        points,
        100 * error_rate(["neither", *labels[1:]], labels),
        what="the points that one mistake costs",
    )


@claim(
    "produce.small-differences-are-luck",
    "When a model leads by just {least} or {most} mistakes, chance is the likely cause.",
    at="difference of {least} or {most} mistakes",
)
def small_differences_are_luck(least: Stated, most: Stated) -> Iterator[Evidence]:
    assert 0 < int(least) < int(most), f"{least} to {most} is no range of mistakes"
    for lead in (int(least), int(most)):
        # McNemar's exact test, on the most telling case: every disagreement goes the same way.
        chance = stats.binomtest(lead, lead).pvalue
        yield expect(chance >= 0.5, f"equal models split {lead} to 0 with probability {chance:.2g}")
