"""Readings of a lesson's activations and impurities."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from lessoncheck_reference.activations import relu, sigmoid, softmax
from lessoncheck_reference.arrays import Floats
from lessoncheck_reference.differences import central_differences
from lessoncheck_reference.impurity import entropy, gini, shares

from .subject import Form, Subject, Trial
from .tables import chances, classes

ACTIVATIONS: dict[str, Callable[[Any], Any]] = {"sigmoid": sigmoid, "tanh": np.tanh, "ReLU": relu}
# A number comes first: a function for one number may give nonsense for a list.
_SHAPES: tuple[Callable[[Floats], Any], ...] = (
    lambda table: table[0, 0],
    lambda table: table[:, 0],
)


def activation_forms(subject: Subject) -> Iterator[Form]:
    def trial(table: Floats, shape: Callable[[Floats], Any]) -> Trial:
        x = shape(table)
        return {subject.required[0]: x}, {"": ACTIVATIONS[subject.quantity](x)}

    # "Logistic" also names a map, a loss and a curve of growth.
    is_plain = not (subject.mentions(r"log\w{0,2}\(") or subject.has_constants())
    sure = is_plain or "logistic" not in subject.callee.rpartition(".")[2].lower()
    yield from (Form(partial(trial, shape=shape), sure=sure) for shape in _SHAPES)


def slope_forms(subject: Subject) -> Iterator[Form]:
    """The derivative of an activation, which backpropagation often takes at its output."""
    activation = ACTIVATIONS[subject.quantity.removesuffix(" derivative")]
    *others, name = subject.required[:2]
    upstream = subject.named(r"d[A-Za-z_]{1,4}|grad\w*|delta|upstream\w*") if others else None
    name = others[0] if others and upstream != others[0] else name

    def trial(table: Floats, shape: Callable[[Floats], Any], of_output: bool) -> Trial:
        x, factor = shape(table), shape(table[:, 1:])
        if not np.all(x):
            raise ValueError("a ReLU has no slope at 0")
        slope = central_differences(lambda at: activation(at).sum(), x)
        arguments = {name: activation(x) if of_output else x}
        if upstream:
            return arguments | {upstream: factor}, {"": slope * factor}
        return arguments, {"": slope}

    for shape in _SHAPES:
        yield Form(
            partial(trial, shape=shape, of_output=False), hint=r"exp\(|(?:sigmoid|tanh|cosh)\("
        )
        yield Form(
            partial(trial, shape=shape, of_output=True), "given the activation's output", "1"
        )


def softmax_forms(subject: Subject) -> Iterator[Form]:
    name = subject.required[0]

    def flat(table: Floats) -> Trial:
        return {name: table[:, 0]}, {"": softmax(table[:, 0])}

    def rows(table: Floats, square: bool = False) -> Trial:
        x = table[:3, :3] if square else table[:, :3]
        return {name: x}, {"": softmax(x), "down each column": softmax(x, axis=0)}

    # With no axis it is meant for one vector, unless the lesson gives it more.
    along_rows = subject.mentions(r"(?:axis|dim)=1|sum\(1")
    if not along_rows:
        yield Form(flat, any_shape=True)
    yield Form(rows)
    if along_rows:  # one that forgets to keep its dimensions fails on any other shape
        yield Form(partial(rows, square=True))


def impurity_forms(subject: Subject) -> Iterator[Form]:
    name = subject.required[0]

    def answers(weights: Any) -> dict[str, Any]:
        if subject.quantity == "entropy":
            return {"in bits": entropy(weights), "in nats": entropy(weights) * np.log(2)}
        return {"": gini(weights)}

    def labels(table: Floats, count: int, in_rows: bool = False) -> Trial:
        y = classes(table[:, 0], count)
        if len(set(y)) < 2:
            raise ValueError("every formula gives 0 for one class")
        return {name: np.c_[classes(table[:, 1], 2), y] if in_rows else y}, answers(shares(y))

    def weights(table: Floats, whole: bool, size: int = 4) -> Trial:
        counts = classes(table[:size, 0], 5) + 1
        if len(counts) < 2:
            raise ValueError("every formula gives 0 for one class")
        return {name: counts if whole else counts / counts.sum()}, answers(counts)

    def share(table: Floats) -> Trial:
        p = chances(table[:, 0])[0]
        return {name: p}, answers([p, 1 - p])

    def two(table: Floats, whole: bool) -> Trial:
        arguments, right = weights(table, whole, size=2)
        return dict(zip(subject.required, arguments[name], strict=False)), right

    def incomes(table: Floats) -> Trial:
        x = abs(table[:, 0]) + 1
        return {name: x}, {"": abs(x[:, None] - x).mean() / (2 * x.mean())}

    counting = r"unique|Counter|count\(|value_counts|set\(|len\("
    if len(subject.required) == 2:
        yield from (
            Form(partial(two, whole=it), "of two classes", sure=False) for it in (True, False)
        )
    yield Form(partial(labels, count=3), hint=counting)
    yield Form(partial(labels, count=2), "of labels 0 and 1")
    yield Form(partial(labels, count=3, in_rows=True), "of each row's last value", r"-1\]")
    yield Form(
        partial(weights, whole=False),
        "of the classes' shares",
        r"\((?:p|prob\w*)\b(?s:.*)(?:sum|for)",
    )
    other_share = rf"\b1(?:\.0)? - {name}\b(?! \*\*)"
    yield Form(share, "of one class's share", other_share, subject.mentions(other_share))
    yield Form(
        partial(weights, whole=True), "of the classes' counts", r"def \w+\((?:self, )?\w*counts"
    )
    if subject.quantity != "entropy":
        yield Form(incomes, "as the coefficient of inequality", r"sort|cumsum|abs\(")
