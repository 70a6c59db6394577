"""Claims on neighbours.md, which hold the lesson's own function to its general statements."""

from lessoncheck import Picture, Series, claim, conditional, equals, expect, obeys
from lessoncheck_properties import (
    classifier_ignores_row_order,
    nearest_neighbour_is_perfect_on_training,
    plain_neighbour,
)


@claim("wine.training-size", "The size of the training set.", at="trained on {bottles} bottles")
def training_size(bottles, lesson):
    return equals(bottles, len(lesson.X_train))


@claim(
    "wine.row-order",
    "Reordering the training rows changes no answer.",
    at="order of the bottles",
    correction="Add that a tie goes to the bottle that comes first.",
)
def row_order(lesson):
    first = lesson.closest_label([1], [[0], [2]], ["red", "white"])
    second = lesson.closest_label([1], [[2], [0]], ["white", "red"])
    return conditional(
        "no two bottles are equally close",
        inside=obeys(classifier_ignores_row_order, plain_neighbour(lesson.closest_label)),
        outside=expect(first == second, f"a tie gives {first} one way and {second} the other"),
    )


@claim(
    "wine.perfect-on-training",
    "One neighbour gets every training row right.",
    at="never gets a training bottle",
    correction="Add: unless two growers' bottles have the same measurements.",
)
def perfect_on_training(lesson):
    rows, labels = [[13, 2], [13, 2], [12, 3]], ["Hill", "River", "River"]
    answers = [lesson.closest_label(row, rows, labels) for row in rows]
    twins = Picture(
        "Two growers, one point",
        (Series("Hill", (13,), (2,)), Series("River", (13, 12), (2, 3), "rings")),
        "alcohol",
        "acidity",
    )
    fit = plain_neighbour(lesson.closest_label)
    return conditional(
        "equal rows have equal labels",
        inside=obeys(nearest_neighbour_is_perfect_on_training, fit),
        outside=expect(answers == labels, f"{labels} comes back as {answers}", picture=twins),
    )
