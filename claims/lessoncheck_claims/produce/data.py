"""Features, labels, and the generator behind the examples."""

import random
from collections.abc import Callable, Iterator

import numpy as np

from lessoncheck import (
    Evidence,
    Stated,
    claim,
    conditional,
    equals,
    expect,
    obeys,
    on_average,
    output,
)
from lessoncheck_properties import law, nearest_neighbour_is_perfect_on_training
from lessoncheck_properties.adapters import Fit
from lessoncheck_properties.assertions import assert_equal, predictions
from lessoncheck_properties.strategies import TWO_CLASSES, awkward, datasets
from lessoncheck_reference import (
    Constant,
    Dataset,
    Floats,
    Labels,
    Model,
    fit_knn_classifier,
    fit_stump,
    produce,
    produce_split,
    tiny_produce,
)

from ..facts.produce import CRUNCHINESS, SWEETNESS, experiment
from ..facts.scoring import hits, score
from . import cells


@claim(
    "produce.x-and-y-aligned",
    "A learner takes the label at each position as the answer for the row at that position.",
    at="By convention the feature vectors",
    foil={"fit": lambda X, y: fit_knn_classifier(X, y[::-1])},
)
def rows_go_with_labels(fit: Fit = fit_knn_classifier) -> Evidence:
    # A model that recalls its examples shows which label it tied to which row.
    return obeys(
        nearest_neighbour_is_perfect_on_training, fit, what="1-NN repeats its training labels"
    )


@claim(
    "produce.tiny-ratings-in-range",
    "The hand-written ratings lie between {low} and {high}.",
    at="a scale from {low} to {high}",
    cells=cells.TINY,
    foil=[{"low": "2"}, {"high": "8"}],
)
def tiny_ratings_in_range(low: Stated, high: Stated) -> Evidence:
    return _within(tiny_produce().X, low, high)


@claim(
    "produce.tiny-dataset-output",
    "Each hand-written item is printed with its label.",
    at=output(cells.TINY, words=cells.LABELS),
)
def tiny_dataset_output(shown: Stated) -> Evidence:
    return equals(
        shown, list(zip(*tiny_produce(), strict=True)), what="each item's two ratings and its label"
    )


@claim(
    "produce.two-groups-plot",
    "In the chart, fruit and vegetables form groups that do not mix.",
    at=["a chart shows at once", "{groups} groups of dots"],
    cells=cells.TINY_CHART,
    foil={"items": produce},
)
def two_groups_plot(
    groups: Stated, items: Callable[[], Dataset] = tiny_produce
) -> Iterator[Evidence]:
    X, y = items()
    yield equals(groups, len(set(y)), what="the number of groups")
    least, most = X[y == "fruit", SWEETNESS].min(), X[y == "veg", SWEETNESS].max()
    yield expect(least > most, f"sweetness is {least:g} or more in fruit, {most:g} or less in veg")


@claim(
    "produce.models-beat-constant",
    "A model worth having does better than a fixed answer, as both of the lesson's do.",
    at="The simplest possible",
    cells=(cells.CONSTANT, cells.NEW_BATCH),
    foil={"learners": (lambda X, y: fit_knn_classifier(X, np.sort(y)[::-1]),)},
)
def models_beat_constant(learners: tuple[Fit, ...] = (fit_knn_classifier, fit_stump)) -> Evidence:
    train, new = experiment().train, experiment().new
    bar = score(Constant("fruit"), new)
    scores = [score(fit(*train), new) for fit in learners]
    # Guessing scores 0.5 on this batch, give or take 0.011; a lead of 0.1 is no accident.
    return expect(
        min(scores) > bar + 0.1,
        f"on new items the constant scores {bar:.2f}, and the weaker model {min(scores):.2f}",
    )


@claim(
    "produce.always-fruit-output",
    "The constant model gives one answer for every item.",
    at=output(cells.CONSTANT, words=cells.LABELS),
)
def always_fruit_output(shown: Stated) -> Evidence:
    return equals(
        shown, Constant("fruit").predict(tiny_produce().X), what="the constant model's answers"
    )


@law(data=awkward(datasets(classes=TWO_CLASSES)))
def _reads_a_leaked_label(fit: Fit, data: Dataset) -> None:
    leaky = _with_label_column(data)
    assert_equal("predictions", predictions(fit, *leaky, leaky.X), data.y)


def _blind_to_the_last_column(X: Floats, y: Labels) -> Model:
    return fit_stump(X[:, :-1], y)


@claim(
    "produce.label-as-feature",
    "If the label is among the features, a model can just copy it.",
    at="inside the feature vector",
    cells=cells.NEW_BATCH,
    foil={"fit": _blind_to_the_last_column},
)
def label_as_feature(fit: Fit = fit_stump) -> Iterator[Evidence]:
    yield obeys(_reads_a_leaked_label, fit, what="a model reads the label from its column")
    train, new = map(_with_label_column, (experiment().train, experiment().new))
    right = hits(fit(*train), new)
    yield expect(right, f"with the label as a column, a stump scores {right.mean():g} on new items")


@claim(
    "produce.seed-same-everywhere",
    "A fixed seed gives everyone the same data.",
    at="The seed ... every device",
    cells=cells.SPLIT,
    foil={"second_seed": 5},
    why="Python does not promise that every version shuffles alike from one seed.",
    correction="Say that the seed fixes the data for a given version of Python. Across versions, "
    "only random() itself is promised to stay the same, not gauss() or shuffle().",
)
def seed_same_everywhere(second_seed: int = 4) -> Evidence:
    first, second = produce(seed=4), produce(seed=second_seed)
    repeated = (first.X == second.X).all(axis=1) & (first.y == second.y)
    held_out = produce_split(len(first.y), seed=4).test
    shared = np.isin(held_out, _shuffled_as_python_2_did(len(first.y), seed=4)[: len(held_out)])
    return conditional(
        "each device's Python turns random numbers into normal draws and shuffles in the same way",
        inside=expect(repeated, f"a second run repeats {repeated.sum()} of {len(repeated)} items"),
        outside=expect(
            shared,
            f"from the same seed, Python 2's way to shuffle picks {shared.sum()} of the same "
            f"{len(shared)} test items",
        ),
        fine_print=True,
    )


@claim(
    "produce.class-means",
    "Generated fruit is sweeter and somewhat less crunchy than veg, and the classes overlap.",
    at="Fruit here ... enough spread",
    cells=cells.NEW_BATCH,
    foil={"sweeter": "veg"},
)
def class_means(sweeter: str = "fruit") -> Iterator[Evidence]:
    X, y = experiment().new
    pairs = min(np.sum(y == sweeter), np.sum(y != sweeter))
    lead = X[y == sweeter][:pairs] - X[y != sweeter][:pairs]
    yield on_average(lead[:, SWEETNESS], "fruit's lead in sweetness", above=0)
    yield on_average(lead[:, CRUNCHINESS], "in crunchiness", below=0)
    yield on_average(lead.sum(axis=1), "the two leads together", above=0)
    yield on_average(lead[:, SWEETNESS] < 0, "share of pairs with a sweeter veg", above=0.01)


@claim(
    "produce.generator-output",
    "The output gives the first generated items, and the size of each class.",
    at=output(cells.GENERATOR, words=cells.LABELS),
)
def generator_output(shown: Stated) -> Evidence:
    X, y = produce()
    return equals(
        shown,
        [X[:3], y[:3], [(np.sum(y == label), label) for label in cells.LABELS]],
        what="the first three items, their labels and the size of each class",
    )


@claim(
    "produce.zero-to-ten-scale",
    "Both generated features lie between {low} and {high}.",
    at=["both on a {low}-{high} scale", "a scale from {first_low} to {first_high}"],
    cells=cells.NEW_BATCH,
    why="The generator does not clip its values, and the lesson's large batch has some off the "
    "scale.",
    correction="Say that the two features are on roughly the same scale, or clip the generator's "
    "values to it.",
)
def zero_to_ten_scale(low: Stated, high: Stated, first_low: Stated, first_high: Stated) -> Evidence:
    same_scale = equals(
        low, first_low, what="the lower end of the scale, as first stated"
    ) and equals(high, first_high, what="its upper end")
    return conditional(
        "the sample is as small as the first one, since the generator does not clip its values",
        inside=same_scale and _within(produce().X, low, high),
        outside=_within(experiment().new.X, low, high),
    )


def _within(X: Floats, low: Stated, high: Stated) -> Evidence:
    strays = ((float(low) > X) | (float(high) < X)).any(axis=1)
    return expect(
        ~strays,
        f"values run from {X.min():g} to {X.max():g}, "
        f"with {strays.sum()} of {len(X)} items off the scale",
    )


def _with_label_column(data: Dataset) -> Dataset:
    return Dataset(np.column_stack([data.X, data.y == "fruit"]), data.y)


def _shuffled_as_python_2_did(n: int, *, seed: int) -> list[int]:
    """Until version 3.2, each swap scaled one `random()`; since then it draws random bits."""
    source, order = random.Random(seed), list(range(n))
    for last in range(n - 1, 0, -1):
        other = int(source.random() * (last + 1))
        order[last], order[other] = order[other], order[last]
    return order
