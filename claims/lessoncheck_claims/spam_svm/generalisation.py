"""Why a model that fits its training data works on new data."""

import math
from collections.abc import Iterator

import numpy as np

from lessoncheck import Evidence, Stated, claim, conditional, equals, on_average
from lessoncheck_reference import Dataset, fit_knn_classifier, fit_svm, midpoints, nearest

from ..facts.carry_over import (
    OFF_CENTRE,
    blobs_carry_over,
    carries_over_from_few_points,
    widest_margin_errs_less,
)
from ..facts.scoring import hits, score
from ..facts.svm import OVERLAPPING, demo, more_blobs
from . import cells

_ENOUGH_DATA = "there are enough examples for the number of features"
# A threshold that errs on more than 5% of inputs is to be rare: at most one run in ten.
_TOLERATED_ERROR, _TOLERATED_FAILURES = 0.05, 0.1
# The sample size that PAC theory asks for, to learn a threshold that well.
_ENOUGH = math.ceil(math.log(2 / _TOLERATED_FAILURES) / _TOLERATED_ERROR)


@claim(
    "spam-svm.formula-carries-over",
    "A formula that fits the training data is mostly right on other inputs from the same source.",
    at=["That same formula", "a mathematical formula that", "finding a formula"],
    cells=cells.SVM,
    foil={"new_spread": 10.0},
    why="With more features than examples, a formula can fit the training data and still guess on "
    "new inputs.",
    correction="Add that there must be enough examples to pin the formula down. With too few, "
    "it can fit them all and do little better than a coin on others.",
)
def formula_carries_over(seed: int, rng: np.random.Generator, new_spread: float = 1.0) -> Evidence:
    return conditional(
        _ENOUGH_DATA,
        inside=blobs_carry_over(rng, new_spread),
        outside=carries_over_from_few_points(seed),
    )


@claim(
    "spam-svm.separator-carries-over",
    "A boundary that separates a random sample very likely separates new points as well.",
    at=["with high probability", "outnumber errors", "separable by a boundary"],
    cells=cells.SVM,
    foil={"new_spread": 10.0},
    why="With more features than examples, any sample can be separated, and the boundary then "
    "guesses on new points.",
    correction="Add that the sample must be large for the number of features. In many "
    "dimensions a few points are easy to separate with a boundary that means nothing.",
)
def separator_carries_over(
    seed: int, rng: np.random.Generator, new_spread: float = 1.0
) -> Evidence:
    return conditional(
        _ENOUGH_DATA,
        inside=blobs_carry_over(rng, new_spread),
        outside=carries_over_from_few_points(seed),
    )


@claim(
    "spam-svm.bigger-margin-generalises",
    "A boundary with a wider margin makes fewer mistakes on new data.",
    at=[
        "A big margin means",
        "maximum-margin trick",
        "the widest-margin boundary",
        "bigger margins",
    ],
    foil={"rival": 0.5},
    why="If one class is much tighter than the other, a boundary close to it does better than the "
    "widest margin.",
    correction="Say that a big margin tends to generalise better. If one class is much more "
    "spread out, a boundary nearer to the other class does better.",
)
def bigger_margin_generalises(rng: np.random.Generator, rival: float = OFF_CENTRE) -> Evidence:
    return widest_margin_errs_less(rng, rival)


@claim(
    "spam-svm.exercise-5-margin",
    "The wider the gap, the fewer new points are misclassified.",
    at=["Hint: a wider gap", "Explain in plain words"],
    foil={"rival": 0.5},
    why="If one class is much tighter than the other, a boundary close to it does better than the "
    "widest margin.",
    correction="Add: on average, when the two classes are about equally spread out.",
)
def exercise_5_margin(rng: np.random.Generator, rival: float = OFF_CENTRE) -> Evidence:
    return widest_margin_errs_less(rng, rival)


@claim(
    "spam-svm.new-points-near-own-class",
    "When the classes lie apart, a new point tends to land near training points of its own class.",
    at=[
        "collected randomly and independently",
        "separable by a boundary",
        "statistically resembles",
    ],
    cells=cells.SVM,
    foil={"new_spread": 10.0},
)
def new_points_near_own_class(
    rng: np.random.Generator, new_spread: float = 1.0
) -> Iterator[Evidence]:
    data, new = demo().data, more_blobs(rng, 2000, spread=new_spread)
    own = hits(fit_knn_classifier(*data), new)
    yield on_average(own, "share whose nearest training point is of their class", above=0.9)
    close = nearest(data.X, new.X).distances[:, 0] < 1
    yield on_average(close, "share within one standard deviation of it", above=0.9)


@claim(
    "spam-svm.larger-set-fewer-surprises",
    "With more training data, new points lie nearer to known ones and are misjudged less often.",
    at=["A larger training set", "bigger training sets"],
    cells=cells.SVM,
    foil={"large": 2},
)
def larger_set_fewer_surprises(rng: np.random.Generator, large: int = 20) -> Iterator[Evidence]:
    def outcome(size: int) -> tuple[float, float]:
        pool, new = (more_blobs(rng, 200, spread=OVERLAPPING) for _ in range(2))
        rows = np.concatenate([np.flatnonzero(pool.y == sign)[: size // 2] for sign in (-1, 1)])
        train = Dataset(pool.X[rows], pool.y[rows])
        return nearest(train.X, new.X).distances.mean(), score(fit_svm(*train, C=0.1), new)

    few, many = (np.array([outcome(size) for _ in range(400)]) for size in (2, large))
    closer, better = few[:, 0] - many[:, 0], many[:, 1] - few[:, 1]
    yield on_average(closer, f"from 2 points to {large}, the nearest is closer by", above=0.5)
    yield on_average(better, "accuracy gained", above=0)


def _pac_guarantee(rng: np.random.Generator, size: int, *, copied: bool = False) -> Evidence:
    """Learn a threshold on inputs from 0 to 1, whose true place is 0.5."""
    x = rng.random((2000, size))
    if copied:  # Every example is a near copy of the first.
        x = (x[:, :1] + x / 1000) % 1
    cuts = midpoints(np.where(x <= 0.5, x, 0).max(axis=1), np.where(x > 0.5, x, 1).min(axis=1))
    failed = np.abs(cuts - 0.5) > _TOLERATED_ERROR
    what = f"share of thresholds from {size} examples that err on over {_TOLERATED_ERROR:.0%}"
    return on_average(failed, what, below=_TOLERATED_FAILURES)


@claim(
    "spam-svm.exercise-8-pac",
    "Independent examples from one distribution, and enough of them, give the PAC guarantee.",
    at=["which {count} assumptions", "Hint: random"],
    foil={"size": 5},
    why="A learner that may choose any labelling can fit every example and learn nothing from "
    "them.",
    correction="Add that the family of models must be limited too. How large a sample is large "
    "enough depends on that family, and for an unlimited one no size will do.",
)
def exercise_8_pac(count: Stated, rng: np.random.Generator, size: int = _ENOUGH) -> Evidence:
    without_each = _pac_guarantee(rng, size, copied=True), _pac_guarantee(rng, 5)
    # A learner that is free to label each input as it likes learns only the inputs it has seen.
    labels = rng.random(1_000_000) < 0.5
    seen, asked = (rng.integers(len(labels), size=n) for n in (10_000, 2000))
    remembered = np.zeros_like(labels)
    remembered[seen] = labels[seen]
    return conditional(
        "the learner chooses from a family of limited capacity",
        inside=[
            equals(
                count,
                sum(evidence.verdict == "wrong" for evidence in without_each),
                what="the number of assumptions without which the guarantee fails",
            ),
            _pac_guarantee(rng, size),
        ],
        outside=on_average(
            remembered[asked] != labels[asked],
            "error of a learner that may choose any labelling, after 10000 examples",
            below=_TOLERATED_ERROR,
        ),
    )
