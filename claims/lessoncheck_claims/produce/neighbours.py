"""The nearest-neighbour rule."""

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
from lessoncheck_properties import (
    nearest_neighbour_copies_a_nearest_label,
    nearest_neighbour_is_perfect_on_training,
    scikit,
)
from lessoncheck_properties.adapters import Fit
from lessoncheck_reference import (
    Dataset,
    Floats,
    Labels,
    Model,
    fit_knn_classifier,
    fit_stump,
    nearest,
)

from ..facts.neighbours import EQUAL_LABELS, perfect_on_training
from ..facts.produce import draw, experiment, fruit_probability
from ..facts.scoring import hits, score
from ..facts.work import Work, beside_timings, neighbour_work, stump_work
from . import cells

_QUERIES = ((7.0, 4.0), (2.5, 7.5), (5.0, 5.0))
_SHAPES: dict[str, Callable[[Floats], Labels]] = {
    "a chequerboard": lambda X: X[:, 0] * X[:, 1] > 0,
    "a disc": lambda X: np.hypot(*X.T) < 0.8,
    "a wave": lambda X: X[:, 1] > np.sin(6 * X[:, 0]),
}


def _vote_of_three(X: Floats, y: Labels) -> Model:
    """A broken 1-NN: it lets up to three rows vote."""
    return fit_knn_classifier(X, y, k=min(3, len(y)))


@claim(
    "produce.nearest-neighbour-rule",
    "The rule answers with the label of the training row that lies closest.",
    at=["most similar training example", "rule (1-NN)", "by copying the answer"],
    cells=cells.NEIGHBOUR,
    foil={"fit": _vote_of_three},
)
def nearest_neighbour_rule(fit: Fit = fit_knn_classifier) -> Iterator[Evidence]:
    yield obeys(
        nearest_neighbour_copies_a_nearest_label,
        fit,
        what="1-NN answers with the label of a closest row",
    )
    yield obeys(
        nearest_neighbour_copies_a_nearest_label,
        scikit.fit_knn_classifier,
        what="1-NN answers with the label of a closest row",
    )


@claim(
    "produce.three-queries-output",
    "The output gives 1-NN's labels for three sample items.",
    at=output(cells.NEIGHBOUR, words=cells.LABELS),
)
def three_queries_output(shown: Stated) -> Evidence:
    return equals(
        shown, experiment().neighbour.predict(_QUERIES), what="1-NN's labels for the three items"
    )


@claim(
    "produce.borderline-item",
    "The last sample item could belong to either class.",
    at="# ... borderline",
    cells=cells.NEIGHBOUR,
    foil={"query": _QUERIES[0]},
)
def borderline_item(query: tuple[float, float] = _QUERIES[-1]) -> Iterator[Evidence]:
    X, y = experiment().train
    chance = fruit_probability(np.array([query]))[0]
    yield expect(1 / 3 < chance < 2 / 3, f"it is fruit with probability {chance:.2f}")
    labels = y[nearest(X, [query], 3).indices[0]]
    yield expect(len(set(labels)) > 1, f"its nearest rows are {', '.join(labels)}")


@claim(
    "produce.lazy-versus-eager",
    "1-NN leaves its work until it predicts; a threshold rule does its work while it is fitted.",
    at=["storing the training set", "a lazy learner"],
    cells=(cells.NEIGHBOUR, cells.STUMP_SEARCH),
    foil=[{"lazy": stump_work}, {"eager": neighbour_work}],
)
def lazy_versus_eager(
    lazy: Callable[[Dataset], Work] = neighbour_work, eager: Callable[[Dataset], Work] = stump_work
) -> Iterator[Evidence]:
    train, stored = experiment().train, experiment().neighbour
    rows, late, early = len(train.y), lazy(train), eager(train)
    kept_as_given = np.array_equal(stored.X, train.X) and np.array_equal(stored.y, train.y)
    deferred = expect(
        kept_as_given and late.to_predict >= rows,
        f"1-NN keeps the {rows} rows as they are, and takes {late.to_predict} steps a query",
    )
    yield beside_timings(deferred, "knn_predict")
    up_front = expect(
        early.to_fit > late.to_fit and early.to_predict == 1,
        f"the stump takes {early.to_fit} steps to fit, and {early.to_predict} a query",
    )
    yield beside_timings(up_front, "stump_predict")


@claim(
    "produce.nn-follows-examples",
    "1-NN can follow a boundary of any shape that its examples trace.",
    at=["what the boundary between", "That flexibility"],
    foil={"fit": fit_stump},
)
def follows_its_examples(
    rng: np.random.Generator, fit: Fit = fit_knn_classifier
) -> Iterator[Evidence]:
    for shape, label in _SHAPES.items():
        X, new = rng.uniform(-1, 1, (2, 2000, 2))
        right = hits(fit(X, label(X)), Dataset(new, label(new)))
        yield on_average(right, f"accuracy on {shape}", above=0.88)


@claim(
    "produce.first-predictions-output",
    "The output gives 1-NN's first test predictions, above the true labels.",
    at=output(cells.PREDICTIONS, words=cells.LABELS),
)
def first_predictions_output(shown: Stated) -> Evidence:
    X, y = experiment().test
    return equals(
        shown,
        [experiment().neighbour.predict(X)[:6], y[:6]],
        what="1-NN's first six predictions, then the true labels",
    )


@claim(
    "produce.searching-test-set",
    "If neighbours are looked up among the test items, each finds itself and none is missed.",
    at="searching the test set",
    cells=cells.NEW_BATCH,
    foil={"fit": _vote_of_three},
    why="Among thousands of rounded items, some have equal features and different labels.",
    correction="Say that it would nearly always be right: an item can find an earlier one with "
    "the same features and another label.",
)
def searching_test_set(fit: Fit = fit_knn_classifier) -> Evidence:
    def on_itself(data: Dataset) -> Evidence:
        right = hits(fit(*data), data)
        return expect(right, f"accuracy {right.mean():.3f} on the lesson's {len(right)} items")

    return conditional(
        EQUAL_LABELS,
        inside=[
            obeys(
                nearest_neighbour_is_perfect_on_training,
                fit,
                what="1-NN repeats its training labels",
            ),
            on_itself(experiment().test),
        ],
        outside=on_itself(experiment().new),
        fine_print=True,
    )


@claim(
    "produce.units-distort-distance",
    "Distance is a poor guide when one feature is in far smaller units than the other.",
    at="in very different units",
    cells=cells.GENERATOR,
    foil={"units": (1000, 1000)},
)
def units_distort_distance(
    rng: np.random.Generator, units: tuple[float, float] = (1, 1000)
) -> Evidence:
    def loss() -> float:
        train, new = draw(rng, 60), draw(rng, 200)
        rescaled = fit_knn_classifier(train.X * units, train.y)
        plain = score(fit_knn_classifier(*train), new)
        return plain - score(rescaled, Dataset(new.X * units, new.y))

    losses = [loss() for _ in range(100)]
    return on_average(losses, "accuracy lost with crunchiness in thousandths", above=0.02)


@claim(
    "produce.nn-perfect-on-training",
    "1-NN is right on all of its training rows, since each one is nearest to itself.",
    at=["a perfect {accuracy}", "perfect training accuracy"],
    cells=cells.BOTH_MODELS,
    foil={"fit": _vote_of_three},
    why="Two items with equal features and different labels cannot both be right.",
    correction="Add: provided that no two training examples have the same features and "
    "different labels.",
)
def nn_perfect_on_training(accuracy: Stated, fit: Fit = fit_knn_classifier) -> Iterator[Evidence]:
    yield equals(
        accuracy, score(experiment().neighbour, experiment().train), what="1-NN's training accuracy"
    )
    yield perfect_on_training(fit)
