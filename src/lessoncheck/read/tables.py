"""Cut tables into entries that know their offsets."""

import re
from collections.abc import Callable, Iterable

from lessoncheck.lesson import Entry, Table
from lessoncheck.read.lines import Lines, position

Span = tuple[int, int]

# A pin may hold a `|` or a tab, so comments are stepped over.
_PIPE = re.compile(r"<!--.{0,500}?-->|\\.|(?P<cut>\|)")
_TAB = re.compile(r"<!--.{0,500}?-->|(?P<cut>\t)")
_RULE = re.compile(r"[\s|:+=-]*")


def entry(text: str, start: int, end: int) -> Entry:
    raw = text[start:end]
    return Entry(raw.strip(), start + len(raw) - len(raw.lstrip()) if raw.strip() else start)


def table_of(lines: Lines, cell: int | None, spans: Callable[[int], Iterable[Span]]) -> Table:
    """A table with one row a line. `spans` cuts the line of an index; a rule has no spans."""
    where = position(lines, cell)
    rows, offset = [], 0
    for index, line in enumerate(lines):
        size = len(line.text)
        rows.append(
            tuple(
                entry(where["text"], offset + min(start, size), offset + min(end, size))
                for start, end in spans(index)
            )
        )
        offset += size + 1
    return Table(**where, rows=tuple(row for row in rows if row))


def _cut(text: str, separator: re.Pattern[str]) -> list[Span]:
    cuts = [match.start() for match in separator.finditer(text) if match["cut"]]
    return list(zip([0, *(cut + 1 for cut in cuts)], [*cuts, len(text)], strict=True))


def pipe_spans(text: str) -> list[Span]:
    spans = _cut(text, _PIPE)
    for edge in (0, -1):
        if spans and not text[slice(*spans[edge])].strip():
            del spans[edge]
    return spans


def is_pipe_rule(text: str) -> bool:
    return "|" in text and "-" in text and bool(_RULE.fullmatch(text))


def pipe_table(lines: Lines, cell: int | None) -> Table:
    return table_of(lines, cell, lambda row: [] if row == 1 else pipe_spans(lines[row].text))


def is_tab_row(text: str) -> bool:
    return "\t" in text.strip() and not re.match(r"\s*(?:[•◦*-]|\d+[.)])\t[^\t]*$", text)


def tab_table(lines: Lines, cell: int | None) -> Table:
    return table_of(lines, cell, lambda row: _cut(lines[row].text, _TAB))
