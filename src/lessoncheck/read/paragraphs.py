"""Cut running text into headings, paragraphs, list items and tables."""

import re

from lessoncheck.read.draft import Draft
from lessoncheck.read.lines import Lines, next_filled
from lessoncheck.read.pasted import line_shapes
from lessoncheck.read.table_syntax import table_at

_HEADING = re.compile(r"\s*+#{1,6}+(?:\s|$)")
_UNDERLINE = re.compile(r"\s*+(?!\.\.\.\s*$)([-=~^*_+#`'\":.])\1{2,}+\s*+")
_FORMULA_EDGE = re.compile(r"\$\$|^\s*+\\[][]\s*+$|\\(?:begin|end)\{(?:align|equation)\*?\}")


def add_paragraphs(draft: Draft, lines: Lines, *, bare_headings: bool = False) -> None:
    """With `bare_headings`, a short line on its own is a heading although nothing marks it."""
    index = 0
    while (index := next_filled(lines, index)) < len(lines):
        text = lines[index].text
        if table := table_at(lines, index):
            end, syntax = table
            draft.add_table(lines[index:end], syntax)
        elif is_rule(text):
            end = index + 1
        else:
            end = index + 1 if _HEADING.match(text) else _prose_end(lines, index)
            alone = end == index + 1
            after = lines[end].text if end < len(lines) else ""
            bare = bare_headings and not after.strip() and line_shapes.is_heading(text)
            is_marked = bare or _HEADING.match(text)
            if alone and (is_marked or is_rule(after)):
                draft.add_heading(lines[index].unindented(), "" if is_marked else after.strip()[0])
            else:
                draft.add_prose([line.unindented() for line in lines[index:end]])
        index = end


def is_rule(text: str) -> bool:
    return bool(_UNDERLINE.fullmatch(text))


def _prose_end(lines: Lines, index: int) -> int:
    in_formula = False  # where `- 2x` on a line of its own is no list item
    while True:
        in_formula ^= len(_FORMULA_EDGE.findall(lines[index].text)) % 2 == 1
        index += 1
        if index == len(lines) or lines[index].blank or not (in_formula or _goes_on(lines, index)):
            return index


def _goes_on(lines: Lines, index: int) -> bool:
    text = lines[index].text
    # A wrapped sentence may well go on with "2024." or "- 3", but seldom with "1." or "- word".
    item = line_shapes.is_item(text) and (
        line_shapes.is_item(lines[index - 1].text)
        or lines[index - 1].indent > lines[index].indent
        or not re.match(r"\s*+(?:[2-9]|\d\d)", text)
    )
    return not (item or is_rule(text) or _HEADING.match(text) or table_at(lines, index))
