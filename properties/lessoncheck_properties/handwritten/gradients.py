"""Readings of a derivative, held to central differences of the lesson's own function."""

import re
from collections.abc import Iterator
from functools import partial

import numpy as np

from lessoncheck_reference.arrays import Floats
from lessoncheck_reference.differences import central_differences

from .subject import BIAS, FEATURES, WEIGHTS, Arguments, Form, Subject, Trial, named_parameters
from .tables import chances, classes


def gradient_forms(subject: Subject) -> Iterator[Form]:
    primal, names = eval(subject.primal or "", subject.scope), subject.required
    theirs = [name for name, it in named_parameters(primal).items() if it.default is it.empty]
    order = theirs if set(theirs) == set(names) else names
    w, b = subject.named(WEIGHTS), subject.named(BIAS)
    X = subject.named(FEATURES) if len(names) > 1 else None
    y = max(names, key=subject.truth_of)

    def slopes(arguments: Arguments, by: list[str]) -> list[Floats]:
        def value(at: Floats, name: str) -> float:
            moved = arguments | {name: at[()]}
            result = primal(*(np.copy(moved[it])[()] for it in order))
            if w and X and np.size(result) not in (1, len(moved[X])):
                raise ValueError("a loss is one number, or one for each row")
            return float(np.sum(result))

        try:
            return [central_differences(partial(value, name=it), arguments[it]) for it in by]
        except Exception as error:
            raise ValueError(f"`{subject.primal}` cannot be called so") from error

    def point(table: Floats, size: int | None) -> Trial:
        x = table[0] + 0.25  # away from the kinks at whole numbers
        arguments = {names[0]: x[:size]} if size else dict(zip(names, x, strict=False))
        each = slopes(arguments, names)
        answers = {"": np.hstack(each)}
        if len(names) > 1:
            partials = {f"by `{name}`": it for name, it in zip(names, each, strict=True)}
            named = [f"by `{it}`" for it in names if re.search(f"[d_]{it}$", subject.callee)]
            answers = {it: partials[it] for it in named} or answers | partials
        return arguments, answers

    def at_output(table: Floats) -> Trial:
        x = table[0, 0] + 0.25
        (slope,) = slopes({names[0]: x}, names)
        return {names[0]: primal(x)}, {"": slope}

    def loss(table: Floats, columns: list[str], features: int = 2) -> Trial:
        n, rest = len(table), [name for name in names if name not in (X, w, b, y)]
        arguments: Arguments = dict.fromkeys(rest, 0.5)
        if w and X:
            arguments |= {X: np.c_[np.ones(n), table[:, 0]], w: table[0, 2:4] / 4}
            arguments |= {X: table[:, 0], w: table[0, 2] / 4} if features == 1 else {}
            arguments |= {b: table[0, 4] / 4} if b else {}
            by = [w, b] if b else [w]
        else:
            by = [next(name for name in names if name != y)]
            arguments[by[0]] = chances(table[:, 0])
        arguments.setdefault(y, classes(table[:, 1], 2).astype(float))
        arguments |= {it: arguments[it][:, None] for it in columns if np.ndim(arguments[it]) == 1}
        each = [it.ravel() for it in slopes(arguments, by)]
        answers = {"": np.hstack(each)}
        if len(by) > 1:
            answers["the bias first"] = np.hstack(each[::-1])
            answers |= {f"by `{name}`": it for name, it in zip(by, each, strict=True)}
        factors = {"of the sum": n, "of the mean": 1 / n, "of half the loss": 0.5}
        factors["of half the sum"] = n / 2
        answers |= {
            f"{name}, {how}".strip(", "): it * factor
            for name, it in answers.items()
            for how, factor in factors.items()
        }
        if not w and subject.mentions(r"log\("):
            gap = arguments[by[0]] - arguments[y]
            answers |= {"taken through the activation": gap, "taken through it, as a mean": gap / n}
        return arguments, answers

    is_model = w and X and len(names) > 1
    if is_model or (len(names) == 2 and min(map(subject.truth_of, names)) < 0):
        yield from (Form(partial(loss, columns=it)) for it in ([], names, [y]))
        if is_model:
            yield Form(partial(loss, columns=[], features=1), "for one feature")
        return
    # With true values among them, the parameters are not all coordinates of one point.
    sure = len(names) == 1 or all(re.fullmatch(r"[a-xz]\d?", name) for name in names)
    sure |= names == ["x", "y"] or (len(names) == 2 and names[0] == w)
    yield Form(partial(point, size=None), sure=sure)
    if len(names) == 1:
        yield from (Form(partial(point, size=size)) for size in (2, 3))
        yield Form(at_output, "given the function's output", sure=False)
