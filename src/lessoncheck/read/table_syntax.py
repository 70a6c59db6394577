"""Cut tables into entries that know their offsets."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator

from lessoncheck.model.lesson import Entry, Table
from lessoncheck.read.lines import Lines, joined, position

Span = tuple[int, int]

# A pin may hold a `|` or a tab, so comments are stepped over.
_PIPE = re.compile(r"<!--.{0,500}?-->|\\.|(?P<cut>\|)")
_TAB = re.compile(r"<!--.{0,500}?-->|(?P<cut>\t)")
_QUOTED = re.compile(r'\s*+"(.*)"\s*+')
_COMMA = re.compile(r'"[^"]*+"|(?P<cut>,)')
_HTML_PART = re.compile(r"<!--.{0,500}?-->|<(?P<end>/?)(?P<tag>t[dhr]|table)\b[^<>]*+>", re.I)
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


def grid_table(lines: Lines, cell: int | None) -> Table:
    def spans(row: int) -> list[Span]:
        text = lines[row].text
        return [] if _RULE.fullmatch(text) else pipe_spans(text)

    return table_of(lines, cell, spans)


def is_column_rule(text: str) -> bool:
    """`=====  =====` in reST, `-----  -----` in pandoc."""
    return bool(re.fullmatch(r"\s*+([=-])\1++(?:\s++\1++)++\s*+", text))


def column_table(lines: Lines, cell: int | None) -> Table:
    """A table whose columns stand under the runs of its first rule."""
    rule = next(line.text for line in lines if is_column_rule(line.text))
    columns = [run.start() for run in re.finditer(r"\S+", rule.expandtabs())][1:]

    def spans(row: int) -> list[Span]:
        text = lines[row].text
        if _RULE.fullmatch(text):
            return []
        cuts = _indices_of(text, columns)
        return list(zip([0, *cuts], [*cuts, len(text)], strict=True))

    return table_of(lines, cell, spans)


def _indices_of(text: str, columns: list[int]) -> list[int]:
    """Columns count what is seen: a tab jumps, and a Chinese character is two wide."""
    indices: list[int] = []
    width = word = 0
    for index, character in enumerate(text):
        word = index + 1 if character.isspace() else word
        while len(indices) < len(columns) and width >= columns[len(indices)]:
            indices.append(max([min(index, word), *indices[-1:]]))  # never inside a value
        if character == "\t":
            width += 8 - width % 8
        elif not unicodedata.combining(character):
            width += 1 + (unicodedata.east_asian_width(character) in "WF")
    return indices + [len(text)] * (len(columns) - len(indices))


def list_table(lines: Lines, cell: int | None) -> Table:
    """`* - a` opens a row, and `  - b` adds to it."""
    where = position(lines, cell)
    text = where["text"]
    marks = list(re.finditer(r"^(?P<row>[*+-][ \t]++|[ \t]++)[*+-](?=\s|$)", text, re.MULTILINE))
    rows: list[list[Entry]] = []
    for index, mark in enumerate(marks):
        if mark["row"].strip() or not rows:
            rows.append([])
        end = marks[index + 1].start() if index + 1 < len(marks) else len(text)
        rows[-1].append(entry(text, mark.end(), end))
    return Table(**where, rows=tuple(map(tuple, rows)))


def csv_table(lines: Lines, cell: int | None) -> Table:
    def spans(row: int) -> Iterator[Span]:
        text = lines[row].text
        for start, end in _cut(text, _COMMA) if text.strip() else ():
            quoted = _QUOTED.fullmatch(text, start, end)
            yield quoted.span(1) if quoted else (start, end)

    return table_of(lines, cell, spans)


def html_table(lines: Lines, cell: int | None) -> Table:
    """Cells that span others are padded with empty entries, so that columns stay aligned."""
    text = joined(lines)
    rows: list[list[Entry]] = []
    covered: dict[int, int] = {}  # by column, the last row that a cell above reaches
    opened: re.Match[str] | None = None
    for part in _HTML_PART.finditer(text):
        if not part["tag"]:
            continue
        if opened:
            row, gap = rows[-1], Entry("", opened.end())
            while covered.get(len(row), 0) >= len(rows):
                row.append(gap)
            for extra in range(_span(opened[0], "colspan")):
                covered[len(row)] = len(rows) + _span(opened[0], "rowspan") - 1
                row.append(gap if extra else entry(text, opened.end(), part.start()))
        tag = "" if part["end"] else part["tag"].lower()
        opened = part if tag in ("td", "th") else None
        if tag == "tr" or (opened and not rows):
            rows.append([])
    return Table(**position(lines, cell), rows=tuple(tuple(row) for row in rows if row))


def _span(tag: str, attribute: str) -> int:
    count = re.search(rf"""{attribute}=["']?([1-9]\d?)""", tag, re.IGNORECASE)
    return int(count[1]) if count else 1


def is_tab_row(text: str) -> bool:
    return "\t" in text.strip() and not re.match(r"\s*(?:[•◦*-]|\d+[.)])\t[^\t]*$", text)


def tab_table(lines: Lines, cell: int | None) -> Table:
    return table_of(lines, cell, lambda row: _cut(lines[row].text, _TAB))
