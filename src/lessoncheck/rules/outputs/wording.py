"""Word a comparison as a finding, and work out the edit that would correct it."""

import re
from dataclasses import replace

from lessoncheck.model.finding import Edit, Finding, NewOutput, Replacement
from lessoncheck.model.lesson import Lesson, Output, Place
from lessoncheck.model.run import CellRun
from lessoncheck.rules.outputs.compare_text import Comparison
from lessoncheck.rules.outputs.tokens import Token
from lessoncheck.text.closeness import restated
from lessoncheck.text.noise import NOISE, as_displayed, has_substance, without_noise

_LONGEST_QUOTE = 120  # characters
_GROUPED = re.compile(r"(?<![\w.,])-?[0-9]{1,3}(?:,[0-9]{3})++(?:\.[0-9]++)?(?![0-9]|,[0-9])")
_DIFF_LINES = 200  # on each side, from just before the first difference; difflib is quadratic


def about_output(lesson: Lesson, output: Output, message: str) -> Finding:
    """An output that was not compared, and why."""
    code = lesson.blocks[output.code]
    return Finding(
        lesson=lesson.name,
        cell=output.cell,
        line=output.line,
        rule="output",
        kind="output",
        verdict="unchecked",
        message=message,
        origin=Place(code.cell, code.line),
    )


def output_finding(
    lesson: Lesson, index: int, output: Output, cell: CellRun, comparison: Comparison
) -> Finding:
    finding = about_output(lesson, output, comparison.reason)
    if comparison.verdict == "unchecked":
        return finding
    finding = replace(finding, verdict=comparison.verdict, basis="run")
    if comparison.verdict == "holds":
        return replace(
            finding,
            stated=_quoted(comparison.shown.strip()),
            observed=_quoted(comparison.observed.strip()),
            message=f"The output matches. {comparison.reason}".strip(),
        )

    first = comparison.differences[0]
    offset = first.shown.start if first.shown else len(comparison.shown.rstrip())
    row = _row_in(output, comparison.shown, offset)
    if first.kind == "shape":
        stated = _line_at(comparison.shown, first.shown)
        observed = _line_at(comparison.observed, first.observed)
        column = None
    else:
        offset, stated = _whole_number(comparison.shown, first.shown)
        _, observed = _whole_number(comparison.observed, first.observed)
        column = output.place(offset).column if output.stored is None else None
    return replace(
        finding,
        line=output.line + row,
        column=column,
        stated=stated,
        observed=observed,
        message=_message(comparison, stated, observed),
        detail=_diff(comparison, offset),
        edits=_edits(index, output, cell, comparison) if comparison.verdict == "wrong" else (),
    )


def _whole_number(text: str, token: Token | None) -> tuple[int, str]:
    """Where a value starts, and its text. The groups of 1,250 are compared one by one."""
    if token is None:
        return 0, ""
    start, end = max(0, token.start - _LONGEST_QUOTE), token.start + _LONGEST_QUOTE
    for number in _GROUPED.finditer(text, start, end) if not token.depth else ():
        if number.start() <= token.start < number.end():
            return number.start(), number[0]
    return token.start, token.text


def _message(comparison: Comparison, stated: str, observed: str) -> str:
    if comparison.verdict == "suspect":
        return (
            f"The output shows {stated} and the code gives {observed}: a drift in the last digits."
        )
    if comparison.differences[0].kind != "shape":
        more = sum(d.kind != "drift" for d in comparison.differences) - 1
        rest = f", and differs in {more} more {'place' if more == 1 else 'places'}" if more else ""
        return f"The output shows {stated} where the code gives {observed}{rest}."
    if not stated:
        return "The code puts out more than the lesson shows."
    if not observed:
        return "The lesson shows more than the code puts out."
    return "The shown output is not what the code puts out."


def _row_in(output: Output, compared: str, offset: int) -> int:
    """The row of the shown output. A notebook's was compared without its error stream."""
    before = compared[:offset].split("\n")[:-1]
    if output.stored is None:
        return len(before)
    line = compared.split("\n")[len(before)]
    lines = output.text.split("\n")
    rows = [row for row, text in enumerate(lines) if text.split() == line.split()]
    earlier = sum(text.split() == line.split() for text in before)
    return rows[earlier] if earlier < len(rows) else min(len(before), len(lines) - 1)


def _line_at(text: str, token: Token | None) -> str:
    if token is None:
        return ""
    start = text.rfind("\n", 0, token.start) + 1
    line = text[start:].partition("\n")[0]
    skipped = token.start - start - _LONGEST_QUOTE // 2 if len(line) > _LONGEST_QUOTE else 0
    return _quoted(line[max(0, skipped) :].strip())


def _quoted(text: str) -> str:
    return as_displayed(text.partition("\n")[0]).replace(NOISE, "").strip()[:_LONGEST_QUOTE]


def _diff(comparison: Comparison, offset: int) -> str | None:
    if all(difference.kind != "shape" for difference in comparison.differences):
        # Only the lines with a changed number: a plain diff would list all the noise as well.
        pairs = dict.fromkeys(
            f"-{_line_at(comparison.shown, shown)}\n+{_line_at(comparison.observed, observed)}"
            for _, shown, observed in comparison.differences[:_DIFF_LINES]
        )
        return "\n".join(pairs)

    from difflib import unified_diff

    start = max(0, comparison.shown.count("\n", 0, offset) - 2)
    shown, observed = (
        [
            as_displayed(line).replace(NOISE, " ").rstrip()
            for line in text.split("\n")[start : start + _DIFF_LINES]
        ]
        for text in (comparison.shown, comparison.observed)
    )
    lines = list(unified_diff(shown, observed, lineterm="", n=1))[3:]  # without the headers
    return "\n".join("..." if line.startswith("@@") else line for line in lines) or None


def _edits(index: int, output: Output, cell: CellRun, comparison: Comparison) -> tuple[Edit, ...]:
    if output.stored is None and comparison.numbers_only:
        return tuple(
            Replacement(output.place(shown.start), shown.text, restated(shown.text, observed.text))
            for kind, shown, observed in comparison.differences
            if kind == "different" and shown and observed
        )
    if output.stored is not None:
        # A warning would write this machine's paths into the lesson.
        had_stderr = any(part.kind == "stderr" for part in output.stored)
        kept = tuple(part for part in cell.emissions if had_stderr or part.kind != "stderr")
        return () if cell.failure else (NewOutput(index, comparison.observed, kept),)
    # Only the author can say what to leave out, or how much of a traceback to show.
    if comparison.abridged or cell.failure or not has_substance(without_noise(comparison.observed)):
        return ()
    lines = [
        line for line in comparison.observed.split("\n") if without_noise(line).strip() != NOISE
    ]
    return (NewOutput(index, as_displayed("\n".join(lines)), cell.emissions),)
