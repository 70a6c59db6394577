"""Edits to text, each as a range of it to swap."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from lessoncheck.model.finding import Edit, NewOutput, Replacement
from lessoncheck.model.lesson import Block, Lesson, Output
from lessoncheck.read.lines import LINE_END
from lessoncheck.read.sessions import RESULT_PROMPT
from lessoncheck.text.phrases import spoken

Span = tuple[int, int]


class EditRefusedError(Exception):
    """The edits were not applied, and the file is as it was. The message says why."""


class Splice(NamedTuple):
    start: int
    end: int
    new: str


def spliced(text: str, splices: Iterable[Splice]) -> str:
    """Two findings may ask for the very same change; any other overlap is refused."""
    parts, done = [], 0
    for start, end, new in sorted(set(splices)):
        if start < done:
            line = len(LINE_END.findall(text, 0, start)) + 1
            raise EditRefusedError(f"two corrections overlap on line {line}; edit it by hand")
        parts += [text[done:start], new]
        done = end
    return "".join([*parts, text[done:]])


def page_splices(lesson: Lesson, text: str, edits: Sequence[Edit]) -> Iterator[Splice]:
    ends = list(LINE_END.finditer(text))
    starts = [0, *(end.end() for end in ends)]
    lines = list(zip(starts, [*(end.start() for end in ends), len(text)], strict=True))
    for edit in edits:
        if isinstance(edit, Replacement):
            yield _value_splice(edit, text, lines)
        else:
            yield _output_splice(lesson.blocks[edit.block], output_lines(lesson, edit), text, lines)


def _value_splice(edit: Replacement, text: str, lines: Sequence[Span]) -> Splice:
    _, line, column = edit.place
    if 1 <= line <= len(lines) and column >= 0:
        start = lines[line - 1][0] + column
        if text.startswith(edit.old, start, lines[line - 1][1]):
            return Splice(start, start + len(edit.old), edit.new)
    where = f"{spoken(edit.place)}, column {column + 1}"
    raise EditRefusedError(f"the text at {where} does not match {edit.old!r}; edit it by hand")


def output_lines(lesson: Lesson, edit: NewOutput) -> list[str]:
    """The new output as it is to stand in the lesson, without margins."""
    output = lesson.blocks[edit.block]
    assert isinstance(output, Output)
    lines = re.sub(r"\A\s*\n", "", edit.text.replace("\r\n", "\n")).rstrip().split("\n")
    # A blank line would end the output of a `>>>` statement.
    blank = "<BLANKLINE>" if lesson.codes[output.code].session and edit.text.strip() else ""
    return [line.rstrip() or blank for line in lines]


def _output_splice(output: Block, new: list[str], text: str, lines: Sequence[Span]) -> Splice:
    spans = lines[output.line - 1 : output.last_line]
    old = output.text.split("\n")
    margins = [
        text[start : start + size] for (start, _), size in zip(spans, output.margins, strict=True)
    ]
    usual = RESULT_PROMPT.sub("", margins[0])
    # The last line of a file may have no ending to copy; its code's line has.
    ending = LINE_END.match(text, spans[0][1]) or LINE_END.match(text, lines[output.line - 2][1])
    parts = []
    for row, line in enumerate(new):
        if row < len(old) and line == old[row].rstrip():
            parts.append(text[slice(*spans[row])])
        else:
            margin = margins[row] if row < len(old) and old[row].strip() else usual
            parts.append((margin + line).rstrip())
        if row + 1 < len(new):
            own = text[spans[row][1] : spans[row + 1][0]] if row + 1 < len(spans) else None
            parts.append(own or (ending[0] if ending else "\n"))
    return Splice(spans[0][0], spans[-1][1], "".join(parts))
