"""Try each reading of a function, until one agrees with the reference on every table."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from lessoncheck_reference.arrays import Floats

from .containers import (
    WHOLE,
    Packing,
    packing_of_the_lesson,
    readings_of,
    result_of,
    usual_packings,
    written_call,
)
from .outcome import Outcome, first_line, snippet
from .subject import BIAS, WEIGHTS, Arguments, Form, Subject, Trial, UncheckedError
from .tables import TABLES, shrunk

# Room for single precision and for an epsilon in a denominator. A wrong formula is off by far more.
_TOLERANCE = 2e-4
_HARMLESS = r"(?i)eps\w*|axis|dim|ddof|thresh\w*|deriv\w*|verbose|p"


class Attempt(NamedTuple):
    call: str
    readings: dict[str, Floats]
    answers: dict[str, Any]

    def agreements(self) -> list[tuple[str, str]]:
        """Each convention that the result follows, with the subscript that picks the result."""
        return [
            (f"{name}, {rounded}".strip(", "), key)
            for digits in (None, 1, 2, 3)
            for rounded in ["" if digits is None else f"rounded to {digits} decimals"]
            for name, answer in self.answers.items()
            for key, reading in self.readings.items()
            if _may_pair(name, key)
            and _close(reading, answer if digits is None else np.round(answer, digits))
        ]


class Reading(NamedTuple):
    form: Form
    packing: Packing
    attempts: list[tuple[Floats, Attempt]]


def compare(subject: Subject, forms: Iterable[Form], fixed: Arguments) -> Outcome:
    """`fixed` are arguments for every call."""
    likeliest = sorted(forms, key=lambda it: -len(it.hint) * subject.mentions(it.hint))
    trials = [(form, made) for form in likeliest if (made := _trials(form))]
    reasons: list[str] = []
    as_called = [
        (form, made, packing)
        for form, made in trials
        if (packing := packing_of_the_lesson(subject, made[0][1][0]))
    ]
    guessed = [(form, made, packing) for packing in usual_packings() for form, made in trials]
    # If it answers to the containers that the lesson passes, no other kind can clear it.
    for ways in (as_called, guessed):
        answered: list[Reading] = []
        for form, made, packing in ways:
            # A row has the length 1, which hides a wrong divisor.
            if packing[None].shape == "row" and any(it.form is form for it in answered):
                continue
            try:
                attempts = [(table, _attempt(subject, it, packing, fixed)) for table, it in made]
            except UncheckedError as error:
                reasons.append(str(error))
                continue
            if (how := _convention(attempts)) is not None:
                notes = ", ".join(filter(None, (how, form.note)))
                return Outcome(
                    "holds", f"agrees with {_witness(subject)} ({notes})".replace(" ()", "")
                )
            answered.append(Reading(form, packing, attempts))
        doubted = [it for it in answered if it.form.sure and _is_plain(subject, it, fixed)]
        doubted = [it for it in doubted if it.form.any_shape or _has_a_right_shape(it)]
        if doubted:
            return _counterexample(subject, max(doubted, key=_has_a_right_shape), fixed)
        if answered:
            reasons.insert(0, f"it differs from {_witness(subject)}, but may be meant to")
    raise UncheckedError(reasons[0] if reasons else "its parameters are not understood")


def _witness(subject: Subject) -> str:
    if subject.quantity == "derivative":
        return f"the slope of `{re.sub(r'[(].*[)]|[.]__new__', '', subject.primal or '')}`"
    return f"the reference {subject.quantity}"


def _trials(form: Form) -> list[tuple[Floats, Trial]]:
    made = [(table, trial) for table in TABLES if (trial := _trial(form, table))]
    return made if len(made) > 3 else []  # fewer could agree by luck


def _trial(form: Form, table: Floats) -> Trial | None:
    with suppress(ValueError, TypeError):
        arguments, answers = form.trial(table)
        if np.isfinite(next(iter(answers.values()))).all():
            return arguments, answers
    return None


def _attempt(subject: Subject, trial: Trial, packing: Packing, fixed: Arguments) -> Attempt:
    arguments, answers = fixed | trial[0], trial[1]
    for name in (name for name in subject.required if name not in arguments):
        if not isinstance(subject.seen.get(name), int | float | str):
            raise UncheckedError(f"it is not known what to pass as `{name}`")
        arguments[name] = subject.seen[name]
    call = written_call(subject, arguments, packing)
    try:
        result = result_of(subject, call)
    except Exception as error:
        raise UncheckedError(f"it cannot be called: {first_line(error)}") from error
    if not (readings := readings_of(result)):
        raise UncheckedError("it returns no number")
    return Attempt(call, readings, answers)


def _may_pair(convention: str, key: str) -> bool:
    """One right part does not clear a gradient that returns several."""
    return key == WHOLE or not convention.startswith("by ")


def _close(reading: Floats, answer: Any) -> bool:
    got, wanted = reading.ravel(), np.ravel(answer)
    return got.size == wanted.size and bool(
        (abs(got - wanted) <= _TOLERANCE * (abs(wanted) + 0.1)).all()
    )


def _convention(attempts: list[tuple[Floats, Attempt]]) -> str | None:
    common = attempts[0][1].agreements()
    for _, attempt in attempts[1:]:
        agreed = attempt.agreements() if common else []
        common = [it for it in common if it in agreed]
    # Zero agreeing with zero proves nothing.
    telling = (name for name, key in common if any(it.readings[key].any() for _, it in attempts))
    return next(telling, None)


def _is_plain(subject: Subject, reading: Reading, fixed: Arguments) -> bool:
    """Whether nothing but a fault explains a difference: no option, and no label of its own."""
    given = reading.form.trial(reading.attempts[0][0])[0].keys() | fixed.keys()
    options = [
        subject.seen.get(name) if it.default is it.empty else it.default
        for name, it in subject.parameters.items()
        if name not in given and not re.fullmatch(_HARMLESS, name)
    ]
    state = _state_read_by(subject)
    # Weights, or a zero that stands in until the fit, make the method a model.
    is_model = any(
        re.fullmatch(f"{WEIGHTS}|{BIAS}", name.strip("_")) or (type(it) in (int, float) and it == 0)
        for name, it in state.items()
    )
    options += state.values()
    is_neutral = not is_model and all(
        it is None or callable(it) or (isinstance(it, int | float) and (abs(it) < 1e-4 or it == 1))
        for it in options
    )
    return (is_neutral or bool(subject.primal)) and not subject.mentions(r"[=!]= '")


def _state_read_by(subject: Subject) -> dict[str, Any]:
    """A method's attributes, of the instance or its class, that are not merely assigned."""
    owner = getattr(subject.function, "__self__", None)
    held = {**vars(type(owner)), **getattr(owner, "__dict__", {})}
    read = re.findall(r"\bself\.(\w+)\b(?! = )", subject.source)
    return {name: held[name] for name in read if name in held}


def _has_a_right_shape(reading: Reading) -> bool:
    return any(_comparable(reading.attempts[0][1]))


def _comparable(attempt: Attempt) -> Iterator[tuple[str, str]]:
    for name, answer in attempt.answers.items():
        yield from (
            (name, key)
            for key, it in attempt.readings.items()
            if it.size == np.size(answer) and _may_pair(name, key)
        )


def _counterexample(subject: Subject, reading: Reading, fixed: Arguments) -> Outcome:
    form, packing, attempts = reading
    first = attempts[0][1]
    usual = next(iter(first.answers)), next(iter(first.readings))
    name, key = max(
        _comparable(first),
        key=lambda pair: sum(pair in it.agreements() for _, it in attempts),
        default=usual,
    )

    def severity(attempt: Attempt) -> int:
        """Best of all is an ordinary number that no convention explains."""
        if key not in attempt.readings or _close(attempt.readings[key], attempt.answers[name]):
            return 0
        return 1 + 2 * (not attempt.agreements()) + int(np.isfinite(attempt.readings[key]).all())

    def attempt_on(table: Floats) -> Attempt | None:
        with suppress(UncheckedError):
            if trial := _trial(form, table):
                return _attempt(subject, trial, packing, fixed)
        return None

    table, worst = max(attempts, key=lambda pair: severity(pair[1]))
    if not (bar := severity(worst)):
        raise UncheckedError("it gives nothing but zeros")
    table = shrunk(table, lambda it: bool((tried := attempt_on(it)) and severity(tried) >= bar))
    small = attempt_on(table) or worst
    got, wanted = _shown(small.readings[key]), _shown(small.answers[name])
    lines = [
        f"{WHOLE} = {small.call}",
        f"np.testing.assert_allclose(np.ravel({key}), np.ravel({wanted}), rtol=1e-4, atol=1e-5)",
    ]
    notes = ", ".join(filter(None, (name, form.note)))
    clause = f"gives {got} where {_witness(subject)} ({notes}) is {wanted}".replace(" ()", "")
    outcome = Outcome("suspect", clause, got, wanted, small.call, snippet(subject, lines))
    is_constant = all(not np.any(it.readings.get(key, 1)) for _, it in attempts)
    return outcome._replace(verdict="constant") if is_constant else outcome


def _shown(value: Any) -> str:
    numbers = np.squeeze(
        np.vectorize(lambda it: float(f"{round(it, 8):.6g}") + 0)(np.float64(value))
    )
    return str(numbers.tolist())
