"""The laws of a split: every row lands in one part, with its label, in about the share asked."""

import re
from collections.abc import Sequence
from contextlib import suppress
from inspect import Parameter
from typing import Any

import numpy as np

from lessoncheck_reference.arrays import Floats

from .containers import (
    Packing,
    as_floats,
    packing_of_the_lesson,
    result_of,
    usual_packings,
    written_call,
)
from .outcome import Outcome, first_line, snippet
from .subject import Arguments, Subject, UncheckedError

_FRACTION = r"(?i).*(ratio|size|frac|prop|prob|share|split|rate|perc|pct).*|p|test|train"
# A quarter of the first is no whole number. The last shows a wrong share, even with the slack
# that a split by coin tosses needs.
_SIZES = (23, 40, 503)
_SHARE = 0.25
_NO_ROWS = "it does not return the rows that it is given"


def judge_split(subject: Subject) -> Outcome:
    if not subject.named(_FRACTION) and not subject.mentions("train"):
        raise UncheckedError("it does not seem to hold rows out")
    reasons: list[str] = []
    as_called = packing_of_the_lesson(subject, _arguments(subject, _SIZES[0])[0])
    guessed = [it for it in usual_packings() if it[None].shape != "row"]
    # With no call to go by, any container may clear it: `random.shuffle` spoils only an array.
    for packings in ([as_called] if as_called else [], guessed):
        doubts = []
        for packing in packings:
            try:
                faults = [_fault(subject, packing, n, slack=2.5 * n**0.5) for n in _SIZES]
            except UncheckedError as error:
                reasons.insert(0, str(error))
            except Exception as error:
                reasons.append(f"it cannot be called: {first_line(error)}")
            else:
                if not any(faults):
                    return Outcome("holds", "puts each row in one part, with its label")
                doubts += [(packing, it) for it in faults if it]
        if doubts:
            return _on_fewest_rows(subject, *doubts[0])
    raise UncheckedError(reasons[0])


def _on_fewest_rows(subject: Subject, packing: Packing, fault: Outcome) -> Outcome:
    for n in range(4, _SIZES[0]):
        with suppress(Exception):  # too few rows for it
            if (small := _fault(subject, packing, n, slack=1)) and small.required == fault.required:
                return small
    return fault


def assert_split(result: Any, n: int, *, share_of: Sequence[int] = (), slack: float = 1) -> None:
    """Row i was `[i, i, i % 3]`, labelled `i % 3`. One of the parts `share_of` has a quarter."""
    parts = _parts(result)
    tables = [it[:, 0] for it in parts if it.ndim == 2 and it.shape[1] in (2, 3)]
    labels = [it.ravel() for it in parts if it.size == len(it)] if tables else []
    ids = tables or [it for it in parts if it.ndim == 1]
    if not ids or not np.isin(every := np.concatenate(ids), range(n)).all():
        raise UncheckedError(_NO_ROWS)
    if share_of and len(ids) == 1 and any(len(it) == 0 for it in result):
        raise AssertionError(f"each part must have rows: one has all {len(every)}")
    if len(ids) == 1 or len(labels) not in (0, len(ids)):
        raise UncheckedError(_NO_ROWS)
    for row, times in enumerate(np.bincount(every.astype(int), minlength=n)):
        assert times == 1, f"each row must be in one part: row {row} is in {times}"
    for rows in ids if labels else ():
        is_paired = any(np.array_equal(rows % 3, it) for it in labels)
        assert is_paired, f"rows must keep their labels: {rows.astype(int).tolist()} do not"
    if share_of and len(ids) == 2:
        size = min((len(ids[at]) for at in share_of), key=lambda it: abs(it - n * _SHARE))
        assert abs(size - n * _SHARE) <= slack, (
            f"a quarter must be that part's share: it has {size}"
        )


def _arguments(subject: Subject, n: int) -> tuple[Arguments, str | None]:
    """Row i starts with i, and has the label i mod 3."""
    fractions = [name for name in subject.parameters if re.fullmatch(_FRACTION, name)]
    seed = subject.named(r"(?i).*(seed|state)")
    first, *rest = (name for name in subject.required if name not in (*fractions, seed))
    ids = np.arange(n)
    arguments: Arguments = {
        first: n if re.fullmatch(r"[nNm]|n_\w+", first) else np.c_[ids, ids, ids % 3]
    }
    arguments |= {name: ids % 3 for name in rest[:1] if subject.truth_of(name) > 0}
    arguments |= {seed: 1} if seed else {}
    share = None
    for name in fractions:
        usual = subject.seen.get(name, subject.parameters[name].default)
        if (
            len(fractions) == 1
            and "perc" not in name
            and (usual is Parameter.empty or (isinstance(usual, float) and usual < 1))
        ):
            arguments[name], share = _SHARE, name
        elif name in subject.required:
            arguments[name] = usual if isinstance(usual, int | float) else _SHARE
    return arguments, share


def _fault(subject: Subject, packing: Packing, n: int, *, slack: float) -> Outcome | None:
    arguments, share = _arguments(subject, n)
    call, share_of = (
        written_call(subject, arguments, packing),
        _meant_by(share, subject) if share else [],
    )
    result = result_of(subject, call)
    try:
        assert_split(result, n, share_of=share_of, slack=slack)
    except AssertionError as error:
        lines = [
            f"from {__name__} import assert_split",
            f"parts = {call}",
            "print(parts)",
            f"assert_split(parts, {n}, share_of={share_of})",
        ]
        clause = f"splits {n} rows wrongly: {error}"
        required, _, observed = str(error).partition(": ")
        return Outcome("suspect", clause, observed, required, call, snippet(subject, lines))
    return None


def _meant_by(share: str, subject: Subject) -> list[int]:
    """Which of the two parts a fraction may be for, by its name and those that are returned."""
    returned = re.findall("train|test|val", subject.source.rpartition("return ")[2].lower())
    parts = list(dict.fromkeys(returned))
    named = [at for at, part in enumerate(parts) if part in share.lower()]
    return named if len(parts) == 2 and named else [0, 1]


def _parts(result: Any) -> list[Floats]:
    if not isinstance(result, tuple | list) or not 2 <= len(result) <= 6:
        raise UncheckedError(_NO_ROWS)
    parts: list[Floats] = []
    for part in result:
        if isinstance(part, tuple):
            parts += _parts(part)
        elif (array := as_floats(part)) is not None and array.ndim:
            parts.append(array)
    return parts
