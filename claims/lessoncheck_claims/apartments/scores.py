"""The two tables of scores, and what the text reads from them."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from lessoncheck import Evidence, Stated, claim, column, equals, expect, nth, row
from lessoncheck_properties import scikit
from lessoncheck_properties.adapters import Fit
from lessoncheck_reference import fit_knn_regressor, nearest

from ..facts.neighbours import no_training_error
from ..facts.rents import SEEDS, SPLIT_CELL, Scores, as_seed, trials

SEED_COLUMNS = {
    "state": "Split seed",
    "areas": "Test apartments",
    "line": "Linear Regression Test MSE",
    "memoriser": "Memorization Test MSE",
}
MOST_OF_IT = 0.9  # the least share that a reader would call nearly all


def _both_errors(training: Stated, test: Stated, scores: list[Scores]) -> Iterator[Evidence]:
    yield equals(training, *(it.training for it in scores), what="the training MSE")
    yield equals(test, *(it.test for it in scores), what="the test MSE")


def _table_row(state: Stated, areas: Stated, line: Stated, memoriser: Stated) -> Iterator[Evidence]:
    both = trials(as_seed(state))
    yield equals(areas, *(trial.test.X for trial in both), what="the areas held out")
    yield equals(line, *(trial.line.test for trial in both), what="the line's test MSE")
    yield equals(memoriser, *(trial.memoriser.test for trial in both), what="1-NN's test MSE")


seed_rows = [
    claim(
        f"apartments.table-seed-{seed}",
        "Seed {state} holds out {areas} m², on which the line has MSE {line} and 1-NN {memoriser}.",
        at=nth(row("random_state=...", **SEED_COLUMNS), number, of=len(SEEDS)),
        cells=SPLIT_CELL,
    )(_table_row)
    for number, seed in enumerate(SEEDS, 1)
]


@claim(
    "apartments.split-cell-output",
    "The two tables hold the scores that the second cell prints.",
    at=[
        "sklearn.metrics import",
        row("Linear Regression", line_training="Train MSE", line_test="Test MSE"),
        row("1-NN Memorization", training="Train MSE", test="Test MSE"),
        column(**SEED_COLUMNS),
    ],
    cells=SPLIT_CELL,
)
def split_cell_output(
    line_training: Stated,
    line_test: Stated,
    training: Stated,
    test: Stated,
    state: Stated,
    areas: Stated,
    line: Stated,
    memoriser: Stated,
) -> Iterator[Evidence]:
    yield from _both_errors(line_training, line_test, [trial.line for trial in trials()])
    yield from _both_errors(training, test, [trial.memoriser for trial in trials()])
    seeds = list(map(as_seed, state))  # The rows may stand in any order.
    assert sorted(seeds) == sorted(SEEDS), f"the cell's seeds are {SEEDS}"
    printed = list(zip(*map(trials, seeds), strict=True))  # each library's three trials
    yield equals(
        areas,
        *([it.test.X for it in three] for three in printed),
        what="the areas held out under each seed",
    )
    yield equals(
        line,
        *([it.line.test for it in three] for three in printed),
        what="the line's test MSE under each seed",
    )
    yield equals(
        memoriser,
        *([it.memoriser.test for it in three] for three in printed),
        what="1-NN's test MSE under each seed",
    )


@claim(
    "apartments.table-line-mse",
    "On the first split, the line has training MSE {training} and test MSE {test}.",
    at=row("Linear Regression", training="Train MSE", test="Test MSE"),
    cells=SPLIT_CELL,
)
def table_line(training: Stated, test: Stated) -> Iterator[Evidence]:
    return _both_errors(training, test, [trial.line for trial in trials()])


@claim(
    "apartments.table-memoriser-mse",
    "On the first split, 1-NN has training MSE {training} and test MSE {test}.",
    at=row("1-NN Memorization", training="Train MSE", test="Test MSE"),
    cells=SPLIT_CELL,
)
def table_memoriser(training: Stated, test: Stated) -> Iterator[Evidence]:
    return _both_errors(training, test, [trial.memoriser for trial in trials()])


@claim(
    "apartments.own-nearest-neighbour",
    "Every training row is its own nearest neighbour, so 1-NN has no training error.",
    at="solely by training error ... exactly {error}",
    cells=SPLIT_CELL,
    foil={"fit": partial(fit_knn_regressor, k=3)},
    why="Two apartments of one size and different rents cannot both be recalled.",
    correction="Add that the ten areas all differ. Two equal areas with different rents would "
    "leave some training error.",
)
def own_nearest_neighbour(error: Stated, fit: Fit = scikit.fit_knn_regressor) -> Iterator[Evidence]:
    yield equals(
        error, *(trial.memoriser.training for trial in trials()), what="1-NN's training MSE"
    )
    yield no_training_error(fit)


@claim(
    "apartments.ratio-2-6",
    "The test MSE of 1-NN is {ratio} times the line's.",
    at=["the {count} unseen test ... {ratio} times", "unseen apartments ... {repeated} times"],
    cells=SPLIT_CELL,
)
def ratio_of_errors(count: Stated, ratio: Stated, repeated: Stated) -> Iterator[Evidence]:
    yield equals(count, *(len(trial.test.y) for trial in trials()), what="the number of test rows")
    for stated in (ratio, repeated):
        yield equals(
            stated,
            *(trial.ratio for trial in trials()),
            what="1-NN's test MSE divided by the line's",
        )


@claim(
    "apartments.error-comes-from-48",
    "The apartment of {area} m² accounts for nearly all of 1-NN's test error.",
    at="entire test error ... {area} m² unit:",
    cells=SPLIT_CELL,
)
def error_comes_from_one(area: Stated) -> Iterator[Evidence]:
    for trial in trials():
        share = trial.shares.max()
        yield equals(
            area, trial.test.X[trial.shares.argmax()], what="the area with the largest error"
        )
        yield expect(share > MOST_OF_IT, f"its share is {share:.1%}")


@claim(
    "apartments.neighbour-of-48",
    "For {area} m², which rents at {actual}, 1-NN copies {recalled} from {neighbour} m².",
    at=[
        "the {area} m² unit: ... a {neighbour} m²",
        "costing {recalled} million ... only {actual} million",
    ],
    cells=SPLIT_CELL,
)
def neighbour_of_the_miss(
    area: Stated, neighbour: Stated, recalled: Stated, actual: Stated
) -> Iterator[Evidence]:
    for trial in trials():
        worst = trial.shares.argmax()
        closest = nearest(trial.training.X, trial.test.X).indices[worst]
        yield equals(area, trial.test.X[worst], what="the area with the largest error")
        yield equals(neighbour, trial.training.X[closest], what="the area of its nearest neighbour")
        yield equals(
            recalled,
            trial.training.y[closest],
            trial.recalled[worst],
            what="the rent that 1-NN copies",
        )
        yield equals(actual, trial.test.y[worst], what="the true rent")


@claim(
    "apartments.line-slopes-upward",
    "The fitted line gives a larger apartment a {direction} rent.",
    at="overarching trend ... commands {direction:word} rent",
    cells=SPLIT_CELL,
)
def line_slopes_upward(direction: Stated) -> Iterator[Evidence]:
    for trial in trials():
        slope = f"the slope is {trial.slope:.3f}"
        yield expect(direction == ("higher" if trial.slope > 0 else "lower"), slope)


@claim(
    "apartments.line-score-range",
    "Over the three seeds, the line's test MSE runs from {low} to {high}.",
    at=["which {count} apartments ... between {low} and {high}"],
    cells=SPLIT_CELL,
)
def line_score_range(count: Stated, low: Stated, high: Stated) -> Iterator[Evidence]:
    scores = np.array([[trial.line.test for trial in trials(seed)] for seed in SEEDS])
    yield equals(count, *(len(trial.test.y) for trial in trials()), what="the number of test rows")
    yield equals(low, *scores.min(axis=0), what="the line's lowest test MSE")
    yield equals(high, *scores.max(axis=0), what="the line's highest test MSE")


@claim(
    "apartments.memoriser-score-range",
    "Over the three seeds, 1-NN's test MSE runs from {low} to {high}.",
    at="memorization model ... from {high} ... down to {low}",
    cells=SPLIT_CELL,
)
def memoriser_score_range(high: Stated, low: Stated) -> Iterator[Evidence]:
    scores = np.array([[trial.memoriser.test for trial in trials(seed)] for seed in SEEDS])
    yield equals(high, *scores.max(axis=0), what="1-NN's highest test MSE")
    yield equals(low, *scores.min(axis=0), what="1-NN's lowest test MSE")


def _upsets() -> list[int]:
    """The cell's seeds under which the memoriser has the lower test error."""
    return [seed for seed in SEEDS if all(trial.ratio < 1 for trial in trials(seed))]


@claim(
    "apartments.memoriser-wins-seed-2",
    "With seed {state}, 1-NN has a lower test MSE than the line.",
    at="Under random_state={state}, the memorization",
    cells=SPLIT_CELL,
)
def memoriser_wins(state: Stated) -> Iterator[Evidence]:
    yield equals(state, _upsets(), what="the seed under which 1-NN wins")
    for trial in trials(as_seed(state)):
        scores = f"1-NN has test MSE {trial.memoriser.test:.4f}, the line {trial.line.test:.4f}"
        yield expect(trial.ratio < 1, scores)


@claim(
    "apartments.seed-2-rent-gaps",
    "In the split that 1-NN wins, each test rent is {least} to {most} from its neighbour's.",
    at="rent by only {least} to {most}",
    cells=SPLIT_CELL,
)
def rent_gaps(least: Stated, most: Stated) -> Iterator[Evidence]:
    gaps = np.abs([trial.recalled - trial.test.y for trial in trials(*_upsets())])
    yield equals(least, *gaps.min(axis=1), what="the least gap to a neighbour's rent")
    yield equals(most, *gaps.max(axis=1), what="the greatest gap to a neighbour's rent")


@claim(
    "apartments.one-sample-shifts-score",
    "The test error has so few terms that one of them can dominate it.",
    at="just {terms} error terms",
    cells=SPLIT_CELL,
)
def one_sample_shifts_score(terms: Stated) -> Iterator[Evidence]:
    shares = np.array([trials(seed)[0].shares for seed in SEEDS])
    largest = shares.max(axis=1)
    listed = ", ".join(f"{share:.1%}" for share in largest)
    yield equals(terms, shares.shape[1], what="the number of terms in the test MSE")
    yield expect(largest > 0.5, f"one apartment makes {listed} of the memoriser's error")


@claim(
    "apartments.training-score-misleads",
    "The memoriser wins on the training rows and loses on the test rows.",
    at="train MSE of {error}, yet ... {ratio} times",
    cells=SPLIT_CELL,
)
def training_score_misleads(error: Stated, ratio: Stated) -> Iterator[Evidence]:
    yield equals(
        error, *(trial.memoriser.training for trial in trials()), what="1-NN's training MSE"
    )
    yield equals(
        ratio, *(trial.ratio for trial in trials()), what="1-NN's test MSE divided by the line's"
    )
    for trial in trials():
        flips = trial.memoriser.training < trial.line.training and trial.ratio > 1
        yield expect(flips, f"the line's training MSE is {trial.line.training:.4f}")
