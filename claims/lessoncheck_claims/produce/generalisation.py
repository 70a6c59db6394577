"""The two models on the training set, the test set and the large batch."""

from collections.abc import Iterator

import numpy as np
from scipy import stats

from lessoncheck import (
    Evidence,
    Stated,
    claim,
    conditional,
    equals,
    expect,
    on_average,
    output,
)
from lessoncheck_properties.adapters import Fit
from lessoncheck_reference import Constant, Dataset, Model, fit_knn_classifier, fit_stump

from ..facts.produce import FEATURES, SPREAD, IdealRule, draw, experiment
from ..facts.scoring import hits, score
from . import cells


def _models() -> tuple[Model, Model]:
    return experiment().neighbour, experiment().stump


def _disagreements(first: Model, second: Model, data: Dataset) -> tuple[int, int]:
    """How many items only the first model gets right, and how many only the second."""
    a, b = hits(first, data), hits(second, data)
    return int(np.sum(a & ~b)), int(np.sum(b & ~a))


@claim(
    "produce.training-score-uninformative",
    "A score on the examples that a model has seen is a poor guide to its score on others.",
    at=[
        "simply remember its answer",
        "First, training accuracy",
        "reporting accuracy on",
        "a high training score",
        "perfect training accuracy",
    ],
    cells=cells.GENERATOR,
    foil={"fit": lambda X, y: IdealRule()},
)
def training_score_uninformative(
    rng: np.random.Generator, fit: Fit = fit_knn_classifier
) -> Iterator[Evidence]:
    for source, spread in (("like the lesson's", SPREAD), ("that all but coincide", 30)):
        samples = ((draw(rng, 60, spread=spread), draw(rng, 60, spread=spread)) for _ in range(150))
        models = ((fit(*train), train, new) for train, new in samples)
        drops = [score(model, train) - score(model, new) for model, train, new in models]
        yield on_average(drops, f"1-NN's drop on new data, for classes {source}", above=0.08)


@claim(
    "produce.what-models-store",
    "1-NN keeps {rows} rows; the stump keeps only that {feature} over {threshold} is {label}.",
    at=[
        'all {rows} training ... "{feature:word} above {threshold} means {label:word}"',
        "Nearest neighbour keeps",
        "by copying the answer",
        "for a single cut-off",
    ],
    cells=cells.BOTH_MODELS,
)
def what_models_store(
    rows: Stated, feature: Stated, threshold: Stated, label: Stated
) -> Iterator[Evidence]:
    stump = experiment().stump
    yield equals(rows, len(experiment().neighbour.X), what="the number of rows that 1-NN stores")
    yield equals(feature, FEATURES[stump.feature], what="the stump's feature")
    yield equals(threshold, stump.threshold, what="its threshold")
    yield equals(label, stump.above, what="its label above the threshold")


@claim(
    "produce.train-test-output",
    "The output gives each model's accuracy on the training set and on the test set.",
    at=output(cells.BOTH_MODELS),
)
def train_test_output(shown: Stated) -> Evidence:
    parts = experiment().train, experiment().test
    return equals(
        shown,
        [round(score(model, part), 2) for model in _models() for part in parts],
        what="the training and test accuracy of 1-NN, then of the stump",
    )


@claim(
    "produce.new-data-output",
    "The output gives each model's accuracy on the large batch.",
    at=output(cells.NEW_BATCH),
)
def new_data_output(shown: Stated) -> Evidence:
    return equals(
        shown,
        [round(score(model, experiment().new), 3) for model in _models()],
        what="the accuracy of 1-NN and of the stump on the large batch",
    )


@claim(
    "produce.nn-drops-on-new-data",
    "1-NN has learned the untypical training items by heart, and scores {accuracy} on new ones.",
    at=["drops to {accuracy}", "including the unusual examples"],
    cells=cells.NEW_BATCH,
)
def nn_drops_on_new_data(accuracy: Stated) -> Iterator[Evidence]:
    train, _, new, neighbour, _ = experiment()
    yield equals(accuracy, score(neighbour, new), what="1-NN's accuracy on the large batch")
    recalled = hits(neighbour, train)[~hits(IdealRule(), train)]
    yield expect(recalled, f"it repeats {recalled.sum()} of the {len(recalled)} untypical labels")


@claim(
    "produce.stump-cannot-memorise",
    "A single threshold has no room to learn noise by heart.",
    at="The stump ... memorise",
    foil={"fit": fit_knn_classifier},
    why="On as few rows as the lesson has, a threshold scores well above chance even on random "
    "labels.",
    correction="Say that the stump can memorise very little. Choosing the best of many thresholds "
    "still flatters its training score.",
)
def stump_cannot_memorise(rng: np.random.Generator, fit: Fit = fit_stump) -> Evidence:
    def fits_no_noise(rows: int, runs: int) -> Evidence:
        samples = (Dataset(draw(rng, rows).X, rng.random(rows) < 0.5) for _ in range(runs))
        scores = [score(fit(*sample), sample) for sample in samples]
        # Whatever is above one half has been memorised; up to 0.55 passes as next to nothing.
        return on_average(scores, f"training accuracy on {rows} random labels", below=0.55)

    return conditional(
        "the training set is far larger than the lesson's",
        inside=fits_no_noise(3000, 30),
        outside=fits_no_noise(60, 100),
    )


@claim(
    "produce.stump-gap-smaller",
    "The stump's training accuracy overstates its real one by much less than 1-NN's does.",
    at="training score of {accuracy}",
    cells=cells.NEW_BATCH,
)
def stump_gap_smaller(accuracy: Stated) -> Iterator[Evidence]:
    train, _, new, _, stump = experiment()
    yield equals(accuracy, score(stump, train), what="the stump's training accuracy")
    wide, narrow = (score(model, train) - score(model, new) for model in _models())
    yield expect(abs(narrow) < wide / 2, f"the gap is {narrow:.3f}, against {wide:.3f} for 1-NN")


@claim(
    "produce.practically-tied",
    "The stump leads by {ahead} to {behind} on {few} items, but on {many} neither model does.",
    at="the {few} test ... ({ahead} against {behind}) ... {many} new",
    cells=cells.NEW_BATCH,
    foil={"rival": Constant("fruit")},
)
def practically_tied(
    few: Stated, ahead: Stated, behind: Stated, many: Stated, rival: Model | None = None
) -> Iterator[Evidence]:
    _, test, new, neighbour, stump = experiment()
    yield equals(few, len(test.y), what="the number of test items")
    yield equals(ahead, score(stump, test), what="the stump's test accuracy")
    yield equals(behind, score(neighbour, test), what="1-NN's test accuracy")
    yield equals(many, len(new.y), what="the size of the large batch")
    won, lost = _disagreements(stump, rival or neighbour, new)
    chance = stats.binomtest(won, won + lost).pvalue  # McNemar's exact test
    yield expect(chance > 0.05, f"their disagreements split {won} to {lost}, p = {chance:.2f}")


@claim(
    "produce.three-examples",
    "{items} test items are all that sets the two models apart.",
    at="{items} lucky or unlucky",
    cells=cells.BOTH_MODELS,
    why="The models disagree on five items; three is the difference between their wins.",
    correction="Say that this is the net difference: the models disagree on five test examples, "
    "and the stump wins four of them.",
)
def three_examples(items: Stated) -> Evidence:
    won, lost = _disagreements(experiment().stump, experiment().neighbour, experiment().test)
    return conditional(
        "the items that 1-NN wins are subtracted from those that the stump wins",
        inside=[
            equals(items, won - lost, what="the stump's wins less 1-NN's"),
            expect(won > lost, f"the stump wins {won} and 1-NN {lost}"),
        ],
        outside=expect(
            items == won + lost,
            f"the models disagree on {won + lost} items, of which the stump wins {won}",
        ),
        fine_print=True,
    )


@claim(
    "produce.small-test-sets-noisy",
    "Accuracy on a small test set often lands far from the truth.",
    at=[
        "Second, small test sets",
        "{items} test examples ... fresh batch",
        "a {again}-example test set",
        "a winner from a handful",
    ],
    cells=cells.NEW_BATCH,
    foil={"small": 400},
)
def small_test_sets_noisy(
    items: Stated, again: Stated, rng: np.random.Generator, small: int = 20
) -> Iterator[Evidence]:
    yield equals(items, len(experiment().test.y), what="the number of test items")
    yield equals(again, len(experiment().test.y), what="the number of test items")
    right = hits(experiment().stump, draw(rng, 200_000))

    def misses(size: int) -> list[bool]:
        scores = right.reshape(-1, size).mean(axis=1)
        return list(np.abs(scores - right.mean()) > 0.05)

    yield on_average(misses(small), f"share of {small}-item tests over 5 points off", above=0.25)
    yield on_average(misses(2000), "of 2000-item tests", below=0.25)
