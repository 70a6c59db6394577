"""Find the tables in running text, and cut them into entries that know their offsets."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Callable, Iterable
from itertools import accumulate, pairwise

from lessoncheck.model.lesson import Entry
from lessoncheck.read.lines import Lines, first_where, paragraph_end

Rows = list[list[Entry]]
Syntax = Callable[[str], Rows]  # cuts the text of a table
Span = tuple[int, int]

# A pin may hold a `|` or a tab, so comments are stepped over.
_PIPE = re.compile(r"<!--.{0,500}?-->|\\.|(?P<cut>\|)")
_TAB = re.compile(r"<!--.{0,500}?-->|(?P<cut>\t)")
_COMMA = re.compile(r'"[^"]*+"|(?P<cut>,)')
_QUOTED = re.compile(r'\s*+"(.*)"\s*+')
_HTML_TABLE = re.compile(r"\s*+(?:<\w[^<>]*+>\s*+)*?<table\b", re.IGNORECASE)
_HTML_PART = re.compile(r"<!--.{0,500}?-->|<(?P<end>/?)(?P<tag>t[dhr]|table)\b[^<>]*+>", re.I)
_RULE = re.compile(r"[\s|:+=-]*")
_GRID_RULE = re.compile(r"\s*+\+[-=:]{2}[-=:+]*+\s*+$")
_COLUMN_RULE = re.compile(r"\s*+([=-])\1++(?:\s++\1++)++\s*+$")  # reST's and pandoc's


def table_at(lines: Lines, start: int) -> tuple[int, Syntax] | None:
    """Where the table that starts on a line ends, and how it is written."""
    first = lines[start].text
    second = lines[start + 1].text if start + 1 < len(lines) else ""
    if _HTML_TABLE.match(first) and (end := html_table_end(lines, start)):
        return end, _html_rows
    if "|" in first and is_pipe_rule(second):
        return first_where(lines, start + 1, lambda it: "|" not in it), _pipe_rows
    if _GRID_RULE.match(first) and second.lstrip().startswith("|"):
        return first_where(lines, start + 1, lambda it: not re.match(r"\s*[|+]", it)), _grid_rows
    if second.strip() and (_COLUMN_RULE.match(first) or _COLUMN_RULE.match(second)):
        return _ruled_end(lines, start), _column_rows
    has_empty_corner = second.count("\t") == first.count("\t") == 1
    if (_is_tab_row(first) or has_empty_corner) and _is_tab_row(second):
        return first_where(lines, start + 1, lambda it: not _is_tab_row(it)), _tab_rows
    return None


def is_pipe_rule(text: str) -> bool:
    return "|" in text and "-" in text and bool(_RULE.fullmatch(text))


def _is_tab_row(text: str) -> bool:
    return "\t" in text.strip() and not re.match(r"\s*(?:[•◦*-]|\d+[.)])\t[^\t]*$", text)


def _ruled_end(lines: Lines, start: int) -> int:
    """A table that opens with a rule may have blank lines before the rule that closes it."""
    rule, end = lines[start].text, paragraph_end(lines, start)
    header_only = end == start + 3
    if not _COLUMN_RULE.match(rule) or (lines[end - 1].text == rule and not header_only):
        return end
    for at in range(end, min(end + 200, len(lines))):  # further on, it is another table's rule
        if lines[at].text == rule:
            closes = at + 1 == len(lines) or lines[at + 1].blank
            return at + 1 if closes and not lines[at - 1].blank else end
    return end


def html_table_end(lines: Lines, start: int) -> int | None:
    """Just past the line that closes a table. None if it is left open, or holds another."""
    for at in range(start, len(lines)):
        text = lines[at].text.lower()
        if at > start and "<table" in text:
            break
        if "</table" in text:
            return at + 1
    return None


def _entry(text: str, start: int, end: int) -> Entry:
    raw = text[start:end]
    return Entry(raw.strip(), end - len(raw.lstrip()) if raw.strip() else start)


def _by_line(text: str, spans: Callable[[str], Iterable[Span]]) -> Rows:
    """One row a line. A rule has no spans."""
    return [
        [_entry(text, line.start() + start, line.start() + end) for start, end in spans(line[0])]
        for line in re.finditer("(?m)^.*", text)
    ]


def _cut(line: str, separator: re.Pattern[str]) -> list[Span]:
    cuts = [match.start() for match in separator.finditer(line) if match["cut"]]
    return [(before + 1, after) for before, after in pairwise([-1, *cuts, len(line)])]


def _between_pipes(line: str) -> list[Span]:
    spans = _cut(line, _PIPE)
    for edge in (0, -1):
        if spans and not line[slice(*spans[edge])].strip():
            del spans[edge]
    return spans


def _pipe_rows(text: str) -> Rows:
    header, _rule, *body = _by_line(text, _between_pipes)
    return [header, *body]


def _grid_rows(text: str) -> Rows:
    return _by_line(text, lambda line: [] if _RULE.fullmatch(line) else _between_pipes(line))


def _tab_rows(text: str) -> Rows:
    return _by_line(text, lambda line: _cut(line, _TAB))


def _column_rows(text: str) -> Rows:
    """The columns stand under the runs of the first rule."""
    rule = next(filter(_COLUMN_RULE.match, text.split("\n")))
    columns = [run.start() for run in re.finditer(r"\S+", rule.expandtabs())][1:]

    def spans(line: str) -> Iterable[Span]:
        starts = list(accumulate(line[:-1], _column_after, initial=0))
        cuts = (_outside_a_value(line, bisect_left(starts, column)) for column in columns)
        return [] if _RULE.fullmatch(line) else pairwise([0, *cuts, len(line)])

    return _by_line(text, spans)


def _column_after(column: int, character: str) -> int:
    """Columns count what is seen: a tab jumps, and a Chinese character is two wide."""
    if character == "\t":
        return column + 8 - column % 8
    is_wide = unicodedata.east_asian_width(character) in "WF"
    return column if unicodedata.combining(character) else column + 1 + is_wide


def _outside_a_value(line: str, cut: int) -> int:
    while 0 < cut < len(line) and not (line[cut].isspace() or line[cut - 1].isspace()):
        cut -= 1
    return cut


def csv_rows(text: str) -> Rows:
    def spans(line: str) -> Iterable[Span]:
        for span in _cut(line, _COMMA) if line.strip() else ():
            yield quoted.span(1) if (quoted := _QUOTED.fullmatch(line, *span)) else span

    return _by_line(text, spans)


def list_rows(text: str) -> Rows:
    """`* - a` opens a row, and `  - b` adds to it."""
    marks = re.finditer(r"^(?P<row>[*+-][ \t]++|[ \t]++)[*+-](?=\s|$)|\Z", text, re.MULTILINE)
    rows: Rows = [[]]
    for mark, following in pairwise(marks):
        if mark["row"].strip():
            rows.append([])
        rows[-1].append(_entry(text, mark.end(), following.start()))
    return rows


def _html_rows(text: str) -> Rows:
    """Cells that span others are padded with empty entries, so that columns stay aligned."""
    rows: Rows = [[]]
    covered: dict[int, int] = {}  # by column, the last row that a cell above reaches
    for part, following in pairwise(it for it in _HTML_PART.finditer(text) if it["tag"]):
        tag = "" if part["end"] else part["tag"].lower()
        if tag == "tr":
            rows.append([])
        elif tag in ("td", "th"):
            row, gap = rows[-1], Entry("", part.end())
            while covered.get(len(row), 0) >= len(rows):
                row.append(gap)
            for extra in range(_span(part[0], "colspan")):
                covered[len(row)] = len(rows) + _span(part[0], "rowspan") - 1
                row.append(gap if extra else _entry(text, part.end(), following.start()))
    return rows


def _span(tag: str, attribute: str) -> int:
    count = re.search(rf"""{attribute}=["']?([1-9]\d?)""", tag, re.IGNORECASE)
    return int(count[1]) if count else 1
