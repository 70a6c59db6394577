"""Cut running text into headings, paragraphs, list items and tables."""

import re
from collections.abc import Callable

from lessoncheck.model.lesson import Table
from lessoncheck.read import table_syntax
from lessoncheck.read.draft import Draft
from lessoncheck.read.lines import Lines, next_filled
from lessoncheck.read.pasted import line_shapes

_HEADING = re.compile(r"\s*+#{1,6}+(?:\s|$)")
_UNDERLINE = re.compile(r"\s*+(?!\.\.\.\s*$)([-=~^*_+#`'\":.])\1{2,}+\s*+")
_FORMULA_EDGE = re.compile(r"\$\$|^\s*+\\[][]\s*+$|\\(?:begin|end)\{(?:align|equation)\*?\}")
_GRID_RULE = re.compile(r"\s*+\+[-=:]{2}[-=:+]*+\s*+")
_HTML_TABLE = re.compile(r"\s*+(?:<\w[^<>]*+>\s*+)*?<table\b", re.IGNORECASE)


def add_paragraphs(draft: Draft, lines: Lines, *, bare_headings: bool = False) -> None:
    """With `bare_headings`, a short line on its own is a heading although nothing marks it."""
    index = 0
    while (index := next_filled(lines, index)) < len(lines):
        text = lines[index].text
        if end := add_table(draft, lines, index):
            index = end
        elif is_rule(text):
            index += 1
        else:
            end = index + 1 if _HEADING.match(text) else _prose_end(lines, index)
            alone = end == index + 1
            after = lines[end].text if end < len(lines) else ""
            bare = bare_headings and not after.strip() and line_shapes.is_heading(text)
            if alone and (bare or _HEADING.match(text)):
                draft.add_heading(lines[index].unindented())
            elif alone and is_rule(after):
                draft.add_heading(lines[index].unindented(), underline=after.strip()[0])
            else:
                draft.add_prose([line.unindented() for line in lines[index:end]])
            index = end


def is_rule(text: str) -> bool:
    return bool(_UNDERLINE.fullmatch(text))


def add_table(draft: Draft, lines: Lines, index: int) -> int | None:
    """Add the table that starts on a line, if one does, and say where it ends."""
    if not (found := _table_at(lines, index)):
        return None
    end, cut = found
    draft.add_table(cut(lines[index:end], draft.cell))
    return end


def _prose_end(lines: Lines, index: int) -> int:
    in_formula = False  # where `- 2x` on a line of its own is no list item
    while True:
        in_formula ^= len(_FORMULA_EDGE.findall(lines[index].text)) % 2 == 1
        index += 1
        if index == len(lines) or lines[index].blank:
            return index
        if not (in_formula or _continues(lines, index)):
            return index


def _continues(lines: Lines, index: int) -> bool:
    text = lines[index].text
    # A wrapped sentence may well go on with "2024." or "- 3", but seldom with "1." or "- word".
    item = line_shapes.is_item(text) and (
        line_shapes.is_item(lines[index - 1].text)
        or lines[index - 1].indent > lines[index].indent
        or not re.match(r"\s*+(?:[2-9]|\d\d)", text)
    )
    if item or is_rule(text) or _HEADING.match(text):
        return False
    return not _table_at(lines, index)


def _table_at(lines: Lines, index: int) -> tuple[int, Callable[[Lines, int | None], Table]] | None:
    def run(belongs: Callable[[str], object]) -> int:
        ends = (at for at in range(index + 1, len(lines)) if not belongs(lines[at].text))
        return next(ends, len(lines))

    first = lines[index].text
    second = lines[index + 1].text if index + 1 < len(lines) else ""
    if _HTML_TABLE.match(first) and (end := html_table_end(lines, index)):
        return end, table_syntax.html_table
    if "|" in first and table_syntax.is_pipe_rule(second):
        return run(lambda text: "|" in text), table_syntax.pipe_table
    if _GRID_RULE.fullmatch(first) and second.lstrip().startswith("|"):
        return run(lambda text: text.lstrip().startswith(("|", "+"))), table_syntax.grid_table
    if second.strip() and (
        table_syntax.is_column_rule(first) or table_syntax.is_column_rule(second)
    ):
        return _ruled_end(lines, index, run(str.strip)), table_syntax.column_table
    if (
        "\t" in first
        and table_syntax.is_tab_row(second)
        and (table_syntax.is_tab_row(first) or second.count("\t") == first.count("\t") == 1)
    ):
        return run(table_syntax.is_tab_row), table_syntax.tab_table
    return None


def _ruled_end(lines: Lines, start: int, end: int) -> int:
    """A table that opens with a rule may have blank lines before the rule that closes it."""
    rule = lines[start].text
    header_only = end == start + 3
    if not table_syntax.is_column_rule(rule) or (lines[end - 1].text == rule and not header_only):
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
