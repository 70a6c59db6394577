"""Give a comparison its verdict, and word it as a finding."""

import re
from collections.abc import Callable
from dataclasses import replace
from difflib import unified_diff

from lessoncheck.model.finding import Finding, Verdict
from lessoncheck.model.lesson import Code, Lesson, Output, Place
from lessoncheck.model.run import CellRun
from lessoncheck.rules.outputs.compare_text import Comparison
from lessoncheck.rules.outputs.corrections import correction
from lessoncheck.rules.outputs.tokens import Token
from lessoncheck.text.closeness import without_drift
from lessoncheck.text.noise import NOISE, as_displayed, essence
from lessoncheck.text.secrets import masker

_LONGEST_QUOTE = 120  # characters
_LONGEST_SECRET = 2000  # characters; a signed token can have over a thousand
_MOST_MARKED = 50  # wrong values of one output
_GROUPED = re.compile(r"(?<![\w.,])-?[0-9]{1,3}(?:,[0-9]{3})++(?:\.[0-9]++)?(?![0-9]|,[0-9])")
_DIFF_LINES = 200  # on each side, from just before the first difference; difflib is quadratic


def about_output(lesson: Lesson, block: Output | Code, message: str) -> Finding:
    """An output that was not compared, and why. Where none is shown, its code stands for it."""
    code = lesson.blocks[block.code] if isinstance(block, Output) else block
    return Finding(
        lesson=lesson.name,
        cell=block.cell,
        line=block.line,
        in_output=True,
        on_cell=True,
        rule="output",
        kind="output",
        verdict="unchecked",
        message=message,
        origin=Place(code.cell, code.line),
    )


def unshown_output(lesson: Lesson, code: Code, observed: str) -> Finding:
    return replace(
        about_output(lesson, code, "The test shows no output, and the code puts some out."),
        verdict="wrong",
        basis="run",
        observed=_quoted(masker(lesson)(observed.strip())),
        suggestion="Show the output under the code, or assign the value to `_`.",
    )


def verdict_of(comparison: Comparison) -> Verdict:
    if comparison.differences:
        return "wrong" if comparison.changes else "suspect"
    return "unchecked" if comparison.not_compared else "holds"


def output_finding(
    lesson: Lesson, index: int, output: Output, cell: CellRun, comparison: Comparison
) -> Finding:
    finding, verdict = about_output(lesson, output, comparison.not_compared), verdict_of(comparison)
    if verdict == "unchecked":
        return finding
    if output.stored == () and not any(isinstance(b, Output) and b.stored for b in lesson.blocks):
        return replace(finding, message="The notebook was saved without its outputs.")
    finding = replace(finding, verdict=verdict, basis="run")
    if verdict == "holds":
        left_out = " Figures, timings, addresses and warnings are not compared."
        return replace(
            finding,
            stated=_quoted(comparison.shown.strip()),
            observed=_quoted(comparison.observed.strip()),
            message="The output matches." + left_out * comparison.has_noise,
        )

    first, mask = comparison.differences[0], masker(lesson)
    observed = _line_at(comparison.observed, first.observed, mask)
    if first.kind in ("shape", "added"):
        offset = first.shown.start if first.shown else len(comparison.shown.rstrip())
        stated = _line_at(comparison.shown, first.shown)
        line, column = _position(output, comparison.shown, offset)[0], None
    else:
        offset, stated = _whole_number(comparison.shown, first.shown)
        number = _whole_number(comparison.observed, first.observed)[1]
        observed = "<secret>" if "<secret>" in observed and number not in observed else mask(number)
        line, column = _position(output, comparison.shown, offset)
    others = (
        _whole_number(comparison.shown, it.shown)
        for it in comparison.differences[1:_MOST_MARKED]
        if it.shown and it.kind not in ("shape", "added", "drift")
    )
    edits = correction(index, output, cell, comparison, mask) if verdict == "wrong" else ()
    return replace(
        finding,
        line=line,
        column=column,
        stated=stated,
        observed=observed,
        further=_further(comparison, stated, observed),
        also_stated=tuple((*_position(output, comparison.shown, at), text) for at, text in others),
        unsteady=first.kind == "drift",
        message=_message(comparison, stated, observed),
        detail=_diff(comparison, offset, mask) or None,
        suggestion=f"Correct it by hand: {edits}." if isinstance(edits, str) else None,
        edits=() if isinstance(edits, str) else edits,
    )


def _further(comparison: Comparison, stated: str, observed: str) -> tuple[str, ...]:
    """The differences besides the quoted one, spelt as any machine would find them."""
    quoted = {"".join(essence(row).split()) for row in (f"-{stated}", f"+{observed}")}
    rows = [row for row in comparison.other_rows if row.replace(" ", "") not in quoted]
    return tuple(map(without_drift, [*comparison.changed_values[1:], *rows]))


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
    kind = comparison.differences[0].kind
    if kind == "added":
        return "The notebook stores no text for this cell, and the code now puts some out."
    if kind == "drift":
        return f"The output shows {stated} and the code gives {observed}: a floating-point drift."
    if kind != "shape":
        more = len(comparison.changes) - 1
        rest = f", and differs in {more} more {'place' if more == 1 else 'places'}" if more else ""
        return f"The output shows {stated} where the code gives {observed}{rest}."
    if not stated:
        return "The code puts out more than the lesson shows."
    if not observed:
        return "The lesson shows more than the code puts out."
    return "The shown output is not what the code puts out."


def _position(output: Output, compared: str, offset: int) -> tuple[int, int | None]:
    if output.stands_for is not None:
        return output.line, None
    row = compared.count("\n", 0, offset)
    if output.stored is None:
        return output.line + row, output.place(offset).column
    # A notebook's output was compared without its error stream, so the line is found by its words.
    *before, line = (it.split() for it in compared.split("\n")[: row + 1])
    shown = enumerate(output.text.split("\n"), output.line)
    alike = [number for number, text in shown if text.split() == line][before.count(line) :]
    return alike[0] if alike else min(output.line + row, output.last_line), None


def _line_at(text: str, token: Token | None, mask: Callable[[str], str] = str) -> str:
    if token is None:
        return ""
    start = text.rfind("\n", 0, token.start) + 1
    line, column = text[start:].partition("\n")[0], token.start - start
    around = line[max(0, column - _LONGEST_SECRET) : column + _LONGEST_SECRET]
    if (masked := mask(around)) != around:  # first, or a cut could leave half a secret
        return _quoted(masked.strip())
    skipped = column - _LONGEST_QUOTE // 2 if len(line) > _LONGEST_QUOTE else 0
    return _quoted(line[max(0, skipped) :].strip())


def _quoted(text: str) -> str:
    return as_displayed(text.partition("\n")[0]).replace(NOISE, "").strip()[:_LONGEST_QUOTE]


def _diff(comparison: Comparison, offset: int, mask: Callable[[str], str]) -> str:
    if all(difference.kind not in ("shape", "added") for difference in comparison.differences):
        # Only the lines with a changed number: a plain diff would list all the noise as well.
        pairs = dict.fromkeys(
            f"-{_line_at(comparison.shown, old, mask)}\n+{_line_at(comparison.observed, new, mask)}"
            for _, old, new in comparison.differences[:_DIFF_LINES]
        )
        return "\n".join(pairs)

    start = max(0, comparison.shown.count("\n", 0, offset) - 2)
    shown, observed = (
        [
            as_displayed(line).replace(NOISE, " ").rstrip()
            for line in text.split("\n")[start : start + _DIFF_LINES]
            if text
        ]
        for text in (comparison.shown, comparison.observed)
    )
    lines = list(unified_diff(shown, observed, lineterm="", n=1))[3:]  # without the headers
    return mask("\n".join("..." if line.startswith("@@") else line for line in lines))
