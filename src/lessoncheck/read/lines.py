"""Source lines that remember where they came from while their prefixes are peeled off."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypedDict

LINE_END = re.compile(r"\r\n|\r|\n")  # `str.splitlines` would also cut at form feeds and U+2028
TAB_STOP = 4


class Line(NamedTuple):
    number: int
    margin: int  # characters dropped so far
    text: str

    @property
    def blank(self) -> bool:
        return not self.text or self.text.isspace()

    @property
    def indent(self) -> int:
        """In columns, so that tabs and spaces compare."""
        lead = self.text[: len(self.text) - len(self.text.lstrip(" \t"))]
        return len(lead.expandtabs(TAB_STOP))

    def drop(self, count: int) -> "Line":
        return self.becoming(self.text[count:])

    def becoming(self, text: str) -> "Line":
        """The line without some of its opening. The rest keeps its columns."""
        return Line(self.number, self.margin + len(self.text) - len(text), text)

    def unindented(self) -> "Line":
        return self.becoming(self.text.lstrip(" \t"))

    def outdent(self, columns: int) -> "Line":
        count = width = 0
        while width < columns and self.text[count : count + 1] in (" ", "\t"):
            width += 1 if self.text[count] == " " else TAB_STOP - width % TAB_STOP
            count += 1
        return self.drop(count)


Lines = Sequence[Line]


class Position(TypedDict):
    """The fields that every block has."""

    text: str
    line: int
    cell: int | None
    margins: tuple[int, ...]


def split_lines(text: str) -> list[Line]:
    return [Line(number, 0, line) for number, line in enumerate(LINE_END.split(text), 1)]


def joined(lines: Lines) -> str:
    return "\n".join(line.text for line in lines)


def position(lines: Lines, cell: int | None) -> Position:
    margins = tuple(line.margin for line in lines)
    return Position(text=joined(lines), line=lines[0].number, cell=cell, margins=margins)


def trimmed(lines: Lines) -> Lines:
    """Without the blank lines at either end."""
    filled = [index for index, line in enumerate(lines) if not line.blank]
    return lines[filled[0] : filled[-1] + 1] if filled else []


def dedented(lines: Lines) -> list[Line]:
    columns = min((line.indent for line in lines if not line.blank), default=0)
    return [line.outdent(columns) for line in lines]


def first_where(lines: Lines, start: int, test: Callable[[str], object]) -> int:
    """The first line from `start` on whose text passes a test, or the end."""
    return next((at for at in range(start, len(lines)) if test(lines[at].text)), len(lines))


def next_filled(lines: Lines, index: int) -> int:
    return first_where(lines, index, str.strip)


def paragraph_end(lines: Lines, index: int) -> int:
    return first_where(lines, index, lambda text: not text.strip())


def indented_end(lines: Lines, index: int, indent: int) -> int:
    """Where the run of lines that lie deeper than `indent` ends, not counting trailing blanks."""
    while (filled := next_filled(lines, index)) < len(lines) and lines[filled].indent > indent:
        index = filled + 1
    return index
