"""Shuffling, and holding items out."""

from collections.abc import Callable

import numpy as np

from lessoncheck import (
    Evidence,
    Evidences,
    Stated,
    claim,
    conditional,
    equals,
    expect,
    obeys,
    on_average,
    output,
)
from lessoncheck_properties import law, split_partitions_the_rows
from lessoncheck_properties.assertions import assert_equal
from lessoncheck_properties.strategies import datasets
from lessoncheck_reference import (
    Dataset,
    Indices,
    Labels,
    fit_knn_classifier,
    produce,
    produce_split,
)

from ..facts.leakage import selection_flatters
from ..facts.produce import draw, experiment
from ..facts.scoring import score
from . import cells

Reorder = Callable[[np.random.Generator, int], Indices]
Divide = Callable[[Dataset], tuple[Dataset, Dataset]]


def _shuffled(rng: np.random.Generator, n: int) -> Indices:
    return rng.permutation(n)


def _deranged(rng: np.random.Generator, n: int) -> Indices:
    """A shuffle that leaves no row in its place."""
    while ((order := rng.permutation(n)) == np.arange(n)).any():
        pass
    return order


def _untouched(rng: np.random.Generator, n: int) -> Indices:
    return np.arange(n)


def _learns_nothing(rng: np.random.Generator, reorder: Reorder) -> Evidence:
    """1-NN is no better than a coin once its training rows are reordered without their labels."""
    samples = ((draw(rng, 60), draw(rng, 30)) for _ in range(300))
    scores = [score(fit_knn_classifier(X[reorder(rng, len(y))], y), new) for (X, y), new in samples]
    # Halfway between a coin and the 0.83 that aligned labels give.
    return on_average(scores, "1-NN's accuracy on new items", below=0.66)


@claim(
    "produce.misaligned-labels",
    "Reordering the rows alone attaches each label to another row, and nothing can be learned.",
    at="out of step",
    cells=cells.GENERATOR,
    foil={"reorder": _untouched},
    why="A shuffle usually leaves a row or two where they were.",
    correction="Say that almost every label ends up on another example. The conclusion stands.",
)
def misaligned_labels(rng: np.random.Generator, reorder: Reorder = _deranged) -> Evidence:
    rows = np.arange(len(experiment().train.y))
    shuffles = rng.permuted(np.tile(rows, (2000, 1)), axis=1)
    all_moved = (shuffles != rows).all(axis=1)
    return conditional(
        "the reordering leaves no row in its place",
        inside=_learns_nothing(rng, reorder),
        outside=on_average(all_moved, "share of shuffles that move every row", above=0.99),
        fine_print=True,
    )


@claim(
    "produce.separate-shuffles",
    "It is a mistake to give the rows one random order and the labels another.",
    at="X and y separately",
    cells=cells.GENERATOR,
    foil={"reorder": _untouched},
)
def separate_shuffles(rng: np.random.Generator, reorder: Reorder = _shuffled) -> Evidence:
    # Seen from the labels, two independent shuffles are one shuffle of the rows.
    return _learns_nothing(rng, reorder)


def _by_index(data: Dataset) -> tuple[Dataset, Dataset]:
    return produce_split(len(data.y)).apply(*data)


def _by_separate_shuffles(data: Dataset) -> tuple[Dataset, Dataset]:
    rows, labels = (produce_split(len(data.y), seed=seed) for seed in (1, 2))
    train, test = (Dataset(data.X[a], data.y[b]) for a, b in zip(rows, labels, strict=True))
    return train, test


@law(data=datasets(min_rows=4))
def _keeps_pairs(divide: Divide, data: Dataset) -> None:
    def pairs(*parts: Dataset) -> list[list[float]]:
        return sorted(row for part in parts for row in np.column_stack(part).tolist())

    assert_equal("rows with their labels", pairs(*divide(data)), pairs(data))


@claim(
    "produce.index-split-keeps-pairs",
    "Splitting by shuffled row numbers uses each row once, and with its own label.",
    at="a list of indices",
    cells=cells.SPLIT,
    foil={"divide": _by_separate_shuffles},
)
def index_split_keeps_pairs(divide: Divide = _by_index) -> Evidences:
    return obeys(
        split_partitions_the_rows, produce_split, what="each row lands in exactly one part"
    ), obeys(_keeps_pairs, divide, what="each row keeps its own label")


@claim(
    "produce.split-sizes-output", "The output gives the size of each part.", at=output(cells.SPLIT)
)
def split_sizes_output(shown: Stated) -> Evidence:
    return equals(
        shown,
        [len(experiment().train.y), len(experiment().test.y)],
        what="the sizes of the training set and the test set",
    )


@claim(
    "produce.ordered-cut",
    "If sorted data is cut without a shuffle, one class lands wholly in the test set.",
    at=["Cutting an ordered list", "Shuffling first", "Splitting without"],
    cells=cells.SPLIT,
    foil={"arrange": np.copy},
    why="At the lesson's sizes, the test set is too small to take a whole class.",
    correction="Say that the test set would hold only one kind.",
)
def ordered_cut(arrange: Callable[[Labels], Labels] = np.sort) -> Evidence:
    labels = arrange(produce().y)

    def takes_all_the_fruit(size: int) -> Evidence:
        left = np.sum(labels[size:] == "fruit")
        return expect(left == 0, f"a test set of {size} leaves {left} fruit for training")

    return conditional(
        "the test set is at least as large as the class that comes first",
        inside=takes_all_the_fruit(int(np.sum(labels == "fruit"))),
        outside=takes_all_the_fruit(len(experiment().test.y)),
    )


@claim(
    "produce.peeking-is-optimistic",
    "A test set that has guided the choice of model reports too good a score.",
    at="looking at the test set",
    foil={"candidates": 1},
)
def peeking_is_optimistic(seed: int, candidates: int = 50) -> Evidence:
    return selection_flatters(candidates, seed)
