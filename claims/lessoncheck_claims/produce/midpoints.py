"""Which thresholds the lesson's search tries, and which it misses."""

import math
from collections.abc import Callable
from functools import partial
from itertools import pairwise

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st

from lessoncheck import Evidence, Picture, Series, claim, conditional, expect, obeys
from lessoncheck_properties import law, stump_is_optimal
from lessoncheck_properties.adapters import Fit
from lessoncheck_properties.assertions import assert_equal
from lessoncheck_properties.strategies import TWO_CLASSES, dataset, datasets, number_lists
from lessoncheck_reference import Dataset, Floats, Stump, fit_stump

from ..facts.charts import classes
from ..facts.midpoints import Cuts, exact_cuts, rounded_cuts, search
from ..facts.produce import SWEETNESS, experiment
from ..facts.scoring import score
from . import cells

# No cut between two of these values does as well as calling everything fruit.
_LONE_VEG = dataset([[1], [2], [3], [4], [5]], ["fruit", "fruit", "veg", "fruit", "fruit"])
_CLOSE_PAIR = np.array([0.02, 0.03])
_WELL_APART = "neighbouring values are more than 0.01 apart, as the code rounds to two decimals"
_PAIRS_WELL_APART = st.builds(
    lambda low, gap: np.array([low, low + gap]) / 1000,
    st.integers(-10_000, 10_000),
    st.integers(11, 200),
)
_TIGHTEST = [{"pair": np.array([0.02, 0.031])}]

Slide = Callable[[float, float], float]


def _also_beyond_the_data(values: Floats) -> list[float]:
    return [-math.inf, *exact_cuts(values), math.inf]


def _whole_numbers(values: Floats) -> list[float]:
    return [round(cut) for cut in exact_cuts(values)]


def _every_other_gap(values: Floats) -> list[float]:
    return rounded_cuts(values)[::2]


def _nearly_across(low: float, high: float) -> float:
    return low + 0.99 * (high - low)


@law(values=number_lists(min_size=2))
def _keeps_the_training_answers(slide: Slide, values: list[float]) -> None:
    X, distinct = np.array(values)[:, None], np.unique(values)
    for low, high in pairwise(distinct):
        before, after = (Stump(0, cut, "fruit", "veg") for cut in (low, slide(low, high)))
        assert_equal("predictions", after.predict(X), before.predict(X))


@claim(
    "produce.gap-changes-nothing",
    "Predictions stay as they are while the threshold moves between two adjacent values.",
    at="Moving t between",
    cells=cells.NEW_BATCH,
    foil={"slide": lambda low, high: high},
    why="A new item can fall inside the gap, and then the place of the threshold decides its "
    "label.",
    correction="Say that it changes no prediction on the training set.",
)
def gap_changes_nothing(slide: Slide = _nearly_across) -> Evidence:
    values, new = np.unique(experiment().train.X[:, SWEETNESS]), experiment().new
    # The widest gap near the learned threshold, where new items are common.
    central = values[np.abs(values - experiment().stump.threshold) < 1]
    widest = np.diff(central).argmax()
    low, high = central[widest : widest + 2]
    before, after = (Stump(SWEETNESS, cut, "fruit", "veg") for cut in (low, slide(low, high)))
    changed = before.predict(new.X) != after.predict(new.X)
    return conditional(
        "the predictions are for the training rows",
        inside=obeys(_keeps_the_training_answers, slide, what="no training row changes its answer"),
        outside=expect(
            ~changed,
            f"crossing the gap from {low:g} to {high:g} changes the answer for {changed.sum()} "
            f"of {len(changed)} new items",
        ),
    )


def _finds_the_best_cut(cuts: Cuts) -> Evidence:
    X, y = _LONE_VEG
    found, best = score(search(X, y, cuts), _LONE_VEG), score(fit_stump(X, y), _LONE_VEG)
    picture = Picture(
        "No midpoint does as well as a cut below all the values",
        (
            *classes(_LONE_VEG),
            Series("midpoints: 3 of 5 right at best", tuple(exact_cuts(X[:, 0])), style="cut"),
            Series("a cut that calls all fruit: 4 of 5 right", (0.5,), style="cut"),
        ),
        "sweetness",
    )
    return expect(
        found == best,
        f"on the values 1 to 5, all fruit but the middle one, the search reaches {found:g} "
        f"and a cut below 1 reaches {best:g}",
        picture=picture,
        snippet=(
            "from lessoncheck_reference import Stump, accuracy\n\n"
            f"X, y = {X.tolist()}, {y.tolist()}\n"
            "for cut in 0.5, 1.5, 2.5, 3.5, 4.5:\n"
            "    rules = Stump(0, cut, 'fruit', 'veg'), Stump(0, cut, 'veg', 'fruit')\n"
            "    print(cut, max(accuracy(rule.predict(X), y) for rule in rules))\n"
        ),
    )


@claim(
    "produce.midpoints-are-all-candidates",
    "The midpoints between adjacent values include a best threshold.",
    at=["Sorting the values first", "candidate per gap", "by trying the midpoints"],
    cells=cells.THRESHOLD_SEARCH,
    foil={"cuts": _also_beyond_the_data},
    why="Sometimes the best rule gives every row one label, and that needs a threshold outside "
    "the data, which no midpoint is.",
    correction="Also try one threshold below the smallest value and one above the largest. "
    "They give every example the same label, which is sometimes the best rule.",
    known=True,
)
def midpoints_are_all_candidates(cuts: Cuts = exact_cuts) -> Evidence:
    return _finds_the_best_cut(cuts) and obeys(
        stump_is_optimal, partial(search, cuts=cuts), what="no threshold beats the one found"
    )


@law(
    data=datasets(classes=TWO_CLASSES, every_class=True),
    examples=[{"data": dataset([[1], [2], [3]], ["veg", "veg", "fruit"])}],
)
def _is_optimal_when_a_cut_helps(fit: Fit, data: Dataset) -> None:
    tenths = Dataset(data.X / 10, data.y)
    best = fit_stump(*tenths)
    assume(math.isfinite(best.threshold))
    assert_equal("training accuracy", score(fit(*tenths), tenths), score(best, tenths))


@claim(
    "produce.stump-search-is-exhaustive",
    "The search ends with the best of all single-threshold rules.",
    at=[
        "A full stump learner",
        "a family of possible rules",
        "Here the family",
        "Learning the rule means",
    ],
    cells=cells.STUMP_SEARCH,
    foil={"cuts": _every_other_gap},
    why="The search never tries a threshold outside the data, and it rounds those that it tries.",
    correction="Say that it finds the best rule that cuts between two values, or add the "
    "thresholds beyond the data and stop rounding the midpoints.",
)
def stump_search_is_exhaustive(cuts: Cuts = rounded_cuts) -> Evidence:
    return conditional(
        f"some cut beats giving every row one label, and {_WELL_APART}",
        inside=obeys(
            _is_optimal_when_a_cut_helps,
            partial(search, cuts=cuts),
            what="no threshold beats the one found",
        ),
        outside=_finds_the_best_cut(cuts),
        fine_print=True,
    )


@law(pair=_PAIRS_WELL_APART, examples=_TIGHTEST)
def _cuts_strictly_between(cuts: Cuts, pair: Floats) -> None:
    (cut,) = cuts(pair)
    assert pair[0] < cut < pair[1], f"the cut is {cut}"


@claim(
    "produce.rounded-midpoint",
    "The threshold that the code computes for a gap parts the values on either side of it.",
    at="t = round(",
    cells=cells.THRESHOLD_SEARCH,
    foil={"cuts": _whole_numbers},
    why="Rounding can move a midpoint onto one of the two values that it should part.",
    correction="Keep the midpoint as it is, and round it only for printing.",
)
def rounded_midpoint(cuts: Cuts = rounded_cuts) -> Evidence:
    data = dataset(_CLOSE_PAIR[:, None], ["veg", "fruit"])
    rule = search(*data, cuts)
    return conditional(
        _WELL_APART,
        inside=obeys(
            _cuts_strictly_between, cuts, what="each threshold lies strictly between two values"
        ),
        outside=expect(
            score(rule, data) == 1,
            f"a veg at 0.02 and a fruit at 0.03 get the threshold {rule.threshold:g}, "
            f"with accuracy {score(rule, data):g}",
        ),
        fine_print=True,
    )


@claim(
    "produce.midpoints-avoid-equality",
    "No training value lies exactly on a midpoint threshold.",
    at="equal a data value",
    cells=cells.THRESHOLD_SEARCH,
    foil={"cuts": _whole_numbers},
    why="Once it is rounded, a midpoint can equal a training value.",
    correction="Stop rounding the midpoint in the code, since rounding can move it onto a value.",
)
def midpoints_avoid_equality(cuts: Cuts = rounded_cuts) -> Evidence:
    (cut,) = cuts(_CLOSE_PAIR)
    return conditional(
        _WELL_APART,
        inside=obeys(
            _cuts_strictly_between, cuts, what="each threshold lies strictly between two values"
        ),
        outside=expect(cut not in _CLOSE_PAIR, f"the threshold between 0.02 and 0.03 is {cut:g}"),
        fine_print=True,
    )
