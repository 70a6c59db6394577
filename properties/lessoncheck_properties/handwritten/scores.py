"""Readings of a lesson's errors and scores, and the conventions that each may follow."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from lessoncheck_reference.activations import softmax
from lessoncheck_reference.arrays import Floats, Labels
from lessoncheck_reference.scores import accuracy, f1, mae, mse, precision, r2, recall, rmse

from .subject import BIAS, FEATURES, WEIGHTS, Form, Subject, Trial
from .tables import chances, classes

_RATES: dict[str, Any] = {"accuracy": accuracy, "precision": precision, "recall": recall, "F1": f1}
_COUNTS = {
    (1, 1): r"(?i)(n_?)?(tps?|true_?pos\w*)",
    (1, 0): r"(?i)(n_?)?(fps?|false_?pos\w*)",
    (0, 1): r"(?i)(n_?)?(fns?|false_?neg\w*)",
    (0, 0): r"(?i)(n_?)?(tns?|true_?neg\w*)",
}
_OTHER_DATA = (
    r"X\w*|x_\w+|features?|data\w*|model|net\w*|\w*(left|right|total|count)\w*|(n|num|ss)_\w+"
)
_OTHER_MEANING = (
    r"(?<!def )\b(?:predict\w*|forward|fit|polyfit|lstsq|log\w*|intersection)\(|& set\("
)
# Gives the predictions and the true values as they are passed, and the right answers.
_Pair = Callable[[Floats], tuple[Any, Any, dict[str, Any]]]


def error_forms(subject: Subject) -> Iterator[Form]:
    def pair(table: Floats, columns: int) -> tuple[Any, Any, dict[str, Any]]:
        predicted, actual = (table[:, :3], table[:, 3:]) if columns > 1 else table.T[:2]
        return predicted, actual, _errors(subject.quantity, predicted, actual)

    yield from _paired(subject, partial(pair, columns=1))
    yield from _paired(subject, partial(pair, columns=3), "for several outputs")
    X, w, b = map(subject.named, (FEATURES, WEIGHTS, BIAS))
    y = next((name for name in subject.required if subject.truth_of(name) > 0), None)
    if X and w and y:

        def line(table: Floats, flat: bool) -> Trial:
            x, actual, bias = table[:, 0], table[:, 1], table[0, 4] * bool(b)
            rows, weights = (x, table[0, 2]) if flat else (np.c_[np.ones(len(x)), x], table[0, 2:4])
            answers = _errors(subject.quantity, np.dot(rows, weights) + bias, actual)
            return {X: rows, w: weights, y: actual} | ({b: bias} if b else {}), answers

        sure = not subject.mentions(r"exp\(|log\(|poly")
        yield Form(partial(line, flat=False), "for a linear model", r"@|dot\(", sure)
        yield Form(partial(line, flat=True), "for a line", r" \* ", sure)


def _errors(quantity: str, predicted: Floats, actual: Floats) -> dict[str, Any]:
    flat, gaps = (predicted.ravel(), actual.ravel()), predicted - actual
    if quantity == "R²":
        correlation = np.corrcoef(*flat)[0, 1]
        return _or_percent({"": r2(*flat)}) | {
            "as the squared correlation": correlation**2,
            "as explained over total, for least squares only": np.mean(
                (predicted - actual.mean()) ** 2
            )
            / actual.var(),
        }
    if quantity == "RMSE":
        return {"": rmse(*flat)}
    mean, each = (mse(*flat), gaps**2) if quantity == "MSE" else (mae(*flat), abs(gaps))
    # A plain sum is no convention: it is the commonest way to get a mean wrong.
    answers: dict[str, Any] = {"": mean, "unreduced, one value for each row": each}
    if gaps.ndim == 2:
        answers["summed over the outputs"] = mean * gaps.shape[1]
        answers["summed over the outputs, examples in columns"] = mean * len(gaps)
        answers["one mean for each row"] = each.mean(axis=1)
        answers["one mean for each output"] = each.mean(axis=0)
    if quantity == "MSE":
        answers |= {f"half MSE, {name}".strip(", "): it / 2 for name, it in answers.items()}
    return answers


def rate_forms(subject: Subject) -> Iterator[Form]:
    rate = _RATES[subject.quantity]

    def answers(predicted: Labels, actual: Labels, count: int = 2) -> dict[str, Any]:
        if rate is accuracy:
            return _or_percent({"": rate(predicted, actual)})
        each = [rate(predicted, actual, positive=label) for label in range(count)]
        averages = {
            "averaged over the classes": np.mean(each),
            "weighted by the classes' sizes": np.average(each, weights=np.bincount(actual)),
            "one value for each class": each,
        }
        return _or_percent({"": each[1]} | averages)

    def labels(table: Floats, count: int, low: int = 0) -> tuple[Any, Any, dict[str, Any]]:
        predicted, actual = classes(table.T[:2], count)
        if rate is not accuracy and len({*actual[predicted == actual]}) < count:
            raise ValueError("a class is never found, where many formulas are 0 / 0")
        passed = (np.where(it == 0, low, it) for it in (predicted, actual))
        return next(passed), next(passed), answers(predicted, actual, count)

    def probabilities(table: Floats, cut: float) -> tuple[Any, Any, dict[str, Any]]:
        scores, actual = chances(table[:, 0]) if cut else table[:, 0] + 0.25, labels(table, 2)[1]
        return scores, actual, answers((scores > cut).astype(int), actual)

    def rows(table: Floats, one_hot: bool, turned: bool) -> tuple[Any, Any, dict[str, Any]]:
        scores = softmax(table[:, 2:5] / 2 + [0, 0.1, 0.2]).round(3)  # no two are tied
        actual = labels(table, 3)[1]
        passed = [
            it.T if turned else it for it in (scores, np.eye(3)[actual] if one_hot else actual)
        ]
        return passed[0], passed[1], answers(scores.argmax(axis=1), actual, 3)

    def counts(table: Floats) -> Trial:
        predicted, actual, right = labels(table, 2)
        cells = {cell: np.sum((predicted == cell[0]) & (actual == cell[1])) for cell in _COUNTS}
        given = {subject.named(_COUNTS[cell]): count for cell, count in cells.items()}
        given[subject.named(r"(?i)p|prec\w*")] = precision(predicted, actual)
        given[subject.named(r"(?i)r|rec\w*")] = recall(predicted, actual)
        return {name: it for name, it in given.items() if name}, right

    def matrix(table: Floats, name: str) -> Trial:
        predicted, actual, right = labels(table, 2)
        return {name: np.bincount(2 * actual + predicted, minlength=4).reshape(2, 2)}, right

    if subject.named(_COUNTS[1, 1]) or (rate is f1 and subject.named(r"(?i)r|rec\w*")):
        yield Form(counts)
        return
    if name := subject.named(r"(?i)cm|conf\w*|\w*matrix"):
        # Lessons lay the matrix out in four ways, and a wrong cell is right in another of them.
        yield Form(partial(matrix, name=name), "with true classes in rows", sure=rate is accuracy)
        return
    if rate is accuracy:
        yield from _paired(subject, partial(labels, count=3))
    yield from _paired(subject, partial(labels, count=2), hint=r"== [01]\b")
    yield from _paired(subject, partial(labels, count=2, low=-1), "for labels ±1", r"== -1|sign\(")
    yield from _paired(subject, partial(probabilities, cut=0.5), "cut at 0.5", r"[<>]=? 0\.5")
    yield from _paired(subject, partial(probabilities, cut=0), "cut at 0", r"sigmoid\(")
    for one_hot, turned in ((False, False), (True, False), (False, True), (True, True)):
        note = f"from a {'column' if turned else 'row'} of scores for each example"
        hint = "argmax" + "(?s:.*)argmax" * one_hot
        yield from _paired(subject, partial(rows, one_hot=one_hot, turned=turned), note, hint)


def _or_percent(answers: dict[str, Any]) -> dict[str, Any]:
    percent = {
        f"in percent, {name}".strip(", "): np.multiply(it, 100) for name, it in answers.items()
    }
    return answers | percent


def _paired(subject: Subject, pair: _Pair, note: str = "", hint: str = "") -> Iterator[Form]:
    """Forms for the first two parameters, in each order that their names allow."""
    if len(names := subject.required[:2]) < 2:
        return

    def trial(table: Floats, order: list[str]) -> Trial:
        predicted, actual, answers = pair(table)
        return dict(zip(order, (predicted, actual), strict=True)), answers

    # Counts, a tree's two sides, or features from which it predicts: no predictions and truth.
    sure = not subject.named(_OTHER_DATA) and not subject.mentions(_OTHER_MEANING)
    if subject.quantity in _RATES:  # these names have other uses, `f1(x, y)` most of all
        roles = [abs(subject.truth_of(name)) for name in names]
        is_unnamed = subject.quantity != "F1" and (any(roles) or max(map(len, names)) < 5)
        sure &= (2 in roles or is_unnamed) and not subject.mentions(r"abs\(")
    for order in (names, names[::-1]):
        if subject.truth_of(order[0]) <= subject.truth_of(order[1]):
            yield Form(partial(trial, order=order), note, hint, sure, any_shape=True)
