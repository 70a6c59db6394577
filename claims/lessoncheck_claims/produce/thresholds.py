"""Threshold rules: what they are, what the lesson's search finds, and what it costs."""

import operator
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from sklearn.tree import DecisionTreeClassifier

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
from lessoncheck_properties import sweep_equals_exhaustive_search
from lessoncheck_properties.strategies import dataset
from lessoncheck_reference import (
    Dataset,
    Stump,
    Tally,
    fit_stump,
    fit_stump_exhaustive,
    fit_threshold,
)

from ..facts.midpoints import candidates, search
from ..facts.produce import CRUNCHINESS, SWEETNESS, draw, experiment
from ..facts.scoring import score
from ..facts.work import beside_timings, order_of_growth
from . import cells

# The features with the direction in which the lesson searches each.
_DIRECTIONS = ((SWEETNESS, "fruit", "veg"), (CRUNCHINESS, "veg", "fruit"))
# Far enough apart that n log n cannot be taken for n.
_SIZES = (128, 512, 2048)

Better = Callable[[float, float], bool]


def _learned(feature: int, above: str, below: str) -> tuple[float, float]:
    """The best threshold, to the lesson's two decimals, and its training accuracy."""
    train = experiment().train
    rule = fit_threshold(*train, feature=feature, above=above, below=below)
    return round(rule.threshold, 2), score(rule, train)


@claim(
    "produce.threshold-rule",
    "A stump decides by one comparison, as a tree of depth one does.",
    at=["At the other extreme", "tree with only {questions} question"],
    cells=(cells.RULE, cells.NEW_BATCH),
    foil={"depth": 3},
)
def threshold_rule(questions: Stated, depth: int = 1) -> Iterator[Evidence]:
    train, new = experiment().train, experiment().new
    tree = DecisionTreeClassifier(max_depth=depth, random_state=0).fit(*train)
    root = Stump(int(tree.tree_.feature[0]), tree.tree_.threshold[0], "fruit", "veg")
    tally = Tally()
    same = root.predict(new.X, tally=tally) == tree.predict(new.X)
    yield equals(
        questions, tally.rows / len(new.y), what="the comparisons that a stump makes for each item"
    )
    yield expect(same, f"it agrees with scikit-learn's tree on {same.sum()} of {len(same)} items")


@claim(
    "produce.hand-threshold-output",
    "The output gives the training accuracy of the threshold that was picked by hand.",
    at=output(cells.RULE),
)
def hand_threshold_output(shown: Stated) -> Evidence:
    return equals(
        shown,
        round(score(Stump(SWEETNESS, 5, "fruit", "veg"), experiment().train), 3),
        what="the training accuracy of a cut at sweetness 5",
    )


@claim(
    "produce.fit-threshold-output",
    "The output gives each feature's best threshold, with its training accuracy.",
    at=output(cells.THRESHOLD_SEARCH),
)
def fit_threshold_output(shown: Stated) -> Evidence:
    return equals(
        shown,
        [_learned(*direction) for direction in _DIRECTIONS],
        what="the best threshold and its accuracy, for sweetness and then for crunchiness",
    )


@claim(
    "produce.learned-rule-percentages",
    "In training, the best rule on sweetness scores {sweet}, and on crunchiness {crunchy}.",
    at="sweetness rule ... {sweet} ... crunchiness rule ... {crunchy}",
    cells=cells.THRESHOLD_SEARCH,
)
def learned_rule_percentages(sweet: Stated, crunchy: Stated) -> Iterator[Evidence]:
    X, y = experiment().train
    for share, feature in ((sweet, SWEETNESS), (crunchy, CRUNCHINESS)):
        alone = Dataset(X[:, [feature]], y)
        yield equals(
            share,
            score(fit_stump(*alone), alone),
            what="the training accuracy of the best rule on one feature",
        )


@claim(
    "produce.stump-output",
    "The output gives the rule that wins the search over both features and directions.",
    at=output(cells.STUMP_SEARCH, words=cells.LABELS),
)
def stump_output(shown: Stated) -> Evidence:
    train = experiment().train
    descriptions = [
        [it.feature, round(it.threshold, 2), it.above, it.below, score(it, train)]
        for it in (experiment().stump, search(*train))
    ]
    return equals(
        shown, *descriptions, what="the winning rule's feature, threshold, two labels and accuracy"
    )


@claim(
    "produce.both-directions-needed",
    "A search in one direction alone can miss the good rule.",
    at="Only trying ... direction",
    cells=cells.STUMP_SEARCH,
    foil={"feature": SWEETNESS},
)
def both_directions_needed(feature: int = CRUNCHINESS) -> Evidence:
    (_, usual), (_, reverse) = _learned(feature, "fruit", "veg"), _learned(feature, "veg", "fruit")
    return expect(
        reverse > usual,
        f"the best crunchiness rule scores {usual:.3f} with fruit above, {reverse:.3f} with veg",
    )


@claim(
    "produce.tie-rule",
    "Of equally good thresholds, > keeps the first and >= the last, and the models can differ.",
    at="Forgetting the tie rule",
    cells=cells.THRESHOLD_SEARCH,
    foil=[{"strict": operator.ge}, {"weak": operator.gt}],
)
def tie_rule(strict: Better = operator.gt, weak: Better = operator.ge) -> Iterator[Evidence]:
    data = dataset([[1], [2], [3], [4]], ["veg", "fruit", "veg", "fruit"])
    scores = {rule: score(rule, data) for rule in candidates(data.X, 0, "fruit", "veg")}
    tied = [rule for rule in scores if scores[rule] == max(scores.values())]

    def kept(better: Better) -> Stump:
        best, *others = scores
        for rule in others:
            best = rule if better(scores[rule], scores[best]) else best
        return best

    first, last = kept(strict), kept(weak)
    yield expect(
        (first, last) == (tied[0], tied[-1]),
        f"on 1 to 4 with alternating labels, > keeps {first.threshold} and >= {last.threshold}",
    )
    differ = np.sum(first.predict(data.X) != last.predict(data.X))
    yield expect(differ > 0, f"the two rules disagree on {differ} rows")


def _counted(fit: Callable[..., Any], rng: np.random.Generator, *, decimals: int) -> list[Tally]:
    """The work of a search over the sweetness of each number of items."""
    tallies = [Tally() for _ in _SIZES]
    for size, tally in zip(_SIZES, tallies, strict=True):
        X, y = draw(rng, size)
        fit(X[:, [SWEETNESS]].round(decimals), y, tally=tally)
    return tallies


def _grows_like(order: Stated, counts: list[int], what: str) -> Evidence:
    found = order_of_growth(_SIZES, counts)
    return expect(
        order == found,
        f"{counts[0]} {what} for {_SIZES[0]} rows and {counts[-1]} for {_SIZES[-1]}, "
        f"which grows like {found}",
    )


@claim(
    "produce.search-is-quadratic",
    "On n rows, the plain search tries some {cuts} thresholds and takes some {steps} steps.",
    at="about {cuts:text} thresholds ... costs about {steps:text} steps",
    cells=cells.THRESHOLD_SEARCH,
    foil={"fit": fit_stump},
    why="The lesson rounds its ratings, so the number of thresholds soon stops growing with the "
    "rows.",
    correction="Say that it takes at most that many. There is a threshold for each distinct "
    "value, and the lesson's rounded features have few of those.",
)
def search_is_quadratic(
    cuts: Stated,
    steps: Stated,
    rng: np.random.Generator,
    fit: Callable[..., Any] = fit_stump_exhaustive,
) -> Evidence:
    def growth(decimals: int) -> Iterator[Evidence]:
        tallies = _counted(fit, rng, decimals=decimals)
        yield _grows_like(cuts, [tally.cuts for tally in tallies], "thresholds")
        yield _grows_like(steps, [tally.rows for tally in tallies], "steps")

    evidence = conditional(
        "the feature's values are all different", inside=growth(15), outside=growth(1)
    )
    return beside_timings(evidence, "exhaustive_search")


@claim(
    "produce.sweep-is-n-log-n",
    "One sort and one sweep find the same rule in some {steps} steps.",
    at="down to {steps:text}, the same",
    foil={"fit": fit_stump_exhaustive},
)
def sweep_is_n_log_n(
    steps: Stated, rng: np.random.Generator, fit: Callable[..., Any] = fit_stump
) -> Iterator[Evidence]:
    totals = [tally.total for tally in _counted(fit, rng, decimals=15)]
    yield beside_timings(_grows_like(steps, totals, "steps"), "sweep")
    yield obeys(
        sweep_equals_exhaustive_search,
        (fit, fit_stump_exhaustive),
        what="the sweep finds the rule that the full search finds",
    )
