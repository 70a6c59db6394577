"""Decide which texts of a cell to compare: streams, results, tracebacks and rich forms."""

import re
from collections.abc import Iterable
from dataclasses import replace

from lessoncheck.model.lesson import Code, Emission, Output
from lessoncheck.model.run import CellRun
from lessoncheck.rules.outputs.allowances import Allowances
from lessoncheck.rules.outputs.compare_text import Comparison, compare_text
from lessoncheck.rules.outputs.rich_forms import rich_texts
from lessoncheck.rules.outputs.token_alignment import Difference
from lessoncheck.rules.outputs.tokens import tokens_of
from lessoncheck.text.installer_lines import without_installer_lines
from lessoncheck.text.noise import (
    blank,
    blanks,
    has_substance,
    timestamps_of_run,
    without_durations,
    without_noise,
    without_warnings,
)

_POINTED_REMARK = r"(?<=\s)(?:<--+|←) .*"  # what an author writes beside a line of output
_TRACEBACK_STARTS = re.compile(
    r"^(?:-{20,}\n)?[\w. ]{0,200}Traceback \(most recent call last\)|^ *(?:File \"|Cell In ?\[)",
    re.MULTILINE,
)
# What Python adds for a person at a prompt, and where a syntax error says it was.
_NOT_THE_MESSAGE = r"\. Did you (?:mean|forget).*\?$| \([^()\n]{1,80}, line [0-9]+\)$"


def compare_cell(
    code: Code, output: Output, cell: CellRun, allowed: Allowances, unsteady: CellRun | None = None
) -> Comparison:
    """`unsteady` is another run of a cell whose numbers vary with the clock."""
    shown = output.shown if output.stored is None else text_of(output.stored)
    emissions = cell.emissions
    if cell.failure:
        bare = "IGNORE_EXCEPTION_DETAIL" in code.options
        shown = _without_frames(shown, cell.failure.name, bare=bare)
        emissions = tuple(_as_shown(part, bare=bare) for part in emissions)
    observed = text_of(emissions)
    shown = without_installer_lines(shown, observed, code.text)
    again = text_of(unsteady.emissions) if unsteady else None
    if again is not None:
        allowed = replace(allowed, timings=(*allowed.timings, timestamps_of_run(observed, again)))
    if output.stored is not None:
        plain = _with_added_text(compare_text(shown, observed, allowed, again), allowed)
        rich = [] if unsteady else _compare_rich(output.stored, cell, allowed, plain)
        if plain.changes and "..." in observed:  # a frame's HTML has columns that its text hides
            hidden = (text for it in rich for text in (*it.changed_values, *it.other_rows))
            return replace(plain, other_rows=(*plain.other_rows, *hidden))
        return max([plain, *rich], key=_weight)

    stderr = "".join(part.text for part in emissions if part.kind == "stderr")
    quiet = _without_asides(shown, observed, stderr, code)
    attempts = [compare_text(quiet, observed, allowed, again)]
    if attempts[0].changes:
        # A page may show what a script would print: no echo of the last value, no expected error.
        printed = text_of(part for part in emissions if part.kind == "stdout")
        if printed.strip() and printed != observed and not code.session:
            attempts.append(compare_text(quiet, printed, allowed, again))
        if cell.failure:  # doctest has no way to show what was printed before a traceback
            errors = text_of(part for part in emissions if part.kind == "error")
            attempts.append(compare_text(quiet, errors, allowed))
        if stderr:
            attempts.append(compare_text(shown, text_of(emissions, stderr=True), allowed))
    return min(attempts, key=lambda it: bool(it.changes) * (1 if it.numbers_only else 2))


def shown_results(code: Code, output: Output, cell: CellRun) -> str:
    """What the lesson shows ahead of any traceback, for a cell that has failed in another way."""
    printed = text_of(cell.emissions)
    if output.stored is not None:
        shown = text_of(part for part in output.stored if part.kind != "error")
    else:
        stderr = "".join(part.text for part in cell.emissions if part.kind == "stderr")
        shown = _without_asides(_TRACEBACK_STARTS.split(output.shown)[0], printed, stderr, code)
    return without_installer_lines(shown, printed, code.text)


def _without_asides(shown: str, observed: str, stderr: str, code: Code) -> str:
    quiet = without_warnings(shown, observed, stderr, code.source)
    return quiet if re.search(_POINTED_REMARK, observed) else blank(quiet, _POINTED_REMARK, " ")


def _weight(comparison: Comparison) -> tuple[bool, bool, bool]:
    return bool(comparison.changes), bool(comparison.differences), not comparison.not_compared


def _with_added_text(comparison: Comparison, allowed: Allowances) -> Comparison:
    """A page may leave an output out, but a notebook stores all that a cell printed."""
    if comparison.not_compared and not tokens_of(without_noise(comparison.shown, allowed.timings)):
        fresh = without_noise(comparison.observed, allowed.timings)
        if has_substance(fresh) and (tokens := tokens_of(fresh)):
            rows = tuple(f"+{row}" for row in fresh.split("\n") if has_substance(row))
            added = Difference("added", None, tokens[0])
            return Comparison(comparison.shown, comparison.observed, (added,), rows)
    return comparison


def shows_failure(output: Output, name: str) -> bool:
    """Whether the lesson shows its code raising an exception of this class."""
    if output.stored is not None:
        errors = [part.text for part in output.stored if part.kind == "error"]
        return any(_last_line(name).match(text) for text in errors)
    return bool(_last_line(name).search(output.shown))


def same_results(one: CellRun, other: CellRun, allowed: Allowances) -> bool:
    """Whether two runs of a cell put out the same values, noise and drift aside."""
    if one.emissions == other.emissions:
        return True
    first, second = text_of(one.emissions), text_of(other.emissions)
    plain = compare_text(first, second, allowed)
    rich = _compare_rich(one.emissions, other, allowed, plain)
    return not any(c.changes for c in (plain, compare_text(second, first, allowed), *rich))


def differ_in_durations(one: CellRun, other: CellRun) -> bool:
    first, second = (without_durations(without_noise(text_of(c.emissions))) for c in (one, other))
    return first.split() == second.split()


def text_of(emissions: Iterable[Emission], *, stderr: bool = False) -> str:
    """What a reader would see, however the streams were cut into chunks."""
    pieces: list[str] = []
    for part in emissions:
        if part.kind == "stdout" or (part.kind == "stderr" and stderr):
            pieces.append(part.text)
        elif part.kind != "stderr":
            starts_line = not pieces or pieces[-1].endswith("\n")
            pieces.append(("" if starts_line else "\n") + part.text + "\n")
    return "".join(pieces).removesuffix("\n")


def _compare_rich(
    stored: Iterable[Emission], cell: CellRun, allowed: Allowances, plain: Comparison
) -> list[Comparison]:
    has_timings = bool(plain.has_noise or plain.not_compared or plain.differences)
    texts = rich_texts(stored, cell.emissions, has_timings=has_timings)
    return [compare_text(shown, observed, allowed) for shown, observed in texts]


def _last_line(name: str) -> re.Pattern[str]:
    short = re.escape(name.rpartition(".")[2])
    return re.compile(rf"^ *((?:\w+\.)*){short}(?=:| *$)", re.MULTILINE)


def _without_frames(shown: str, name: str, *, bare: bool) -> str:
    """Leave of a shown traceback only the exception's name and message."""
    lines = list(_last_line(name).finditer(shown))
    if not lines:
        return shown
    last = lines[-1]
    header = _TRACEBACK_STARTS.search(shown, 0, last.start())
    start = header.start() if header else last.start()
    message = shown[last.end() :]
    if bare or not message.strip(": \n"):
        message = blanks(message, " ")
    return (
        shown[:start]
        + blanks(shown[start : last.end(1)], " ")
        + shown[last.end(1) : last.end()]
        + blank(message, _NOT_THE_MESSAGE, " ")
    )


def _as_shown(part: Emission, *, bare: bool) -> Emission:
    if part.kind != "error":
        return part
    return replace(part, text=_without_frames(part.text, part.text.partition(":")[0], bare=bare))
