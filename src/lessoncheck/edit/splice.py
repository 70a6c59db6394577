"""Swap ranges of a text."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from lessoncheck.model.finding import Replacement
from lessoncheck.read.lines import LINE_END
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


def line_spans(text: str) -> list[Span]:
    """Where each line starts and ends, without its line ending."""
    ends = list(LINE_END.finditer(text))
    starts = [0, *(end.end() for end in ends)]
    return list(zip(starts, [*(end.start() for end in ends), len(text)], strict=True))


def span_of(edit: Replacement, text: str, lines: Sequence[Span]) -> Span:
    _, line, column = edit.place
    if 1 <= line <= len(lines) and column >= 0:
        start = lines[line - 1][0] + column
        if text.startswith(edit.old, start, lines[line - 1][1]):
            return start, start + len(edit.old)
    where = spoken(edit.place)
    raise EditRefusedError(
        f"the text at {where}, column {column + 1} does not match {edit.old!r}; edit it by hand"
    )
