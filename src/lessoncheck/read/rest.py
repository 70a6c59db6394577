"""reStructuredText, as Sphinx reads it.

docutils is not used: it keeps no columns, and its line numbers are only approximate.
"""

import re

from lessoncheck.read.comments import obey
from lessoncheck.read.directives import add_directive
from lessoncheck.read.draft import Draft
from lessoncheck.read.lines import Lines, dedented, indented_end, next_filled, split_lines
from lessoncheck.read.listings import Label, add_listing
from lessoncheck.read.markers import Marks
from lessoncheck.read.paragraphs import add_paragraphs
from lessoncheck.read.sessions import add_sessions_in, is_prompt, session_end
from lessoncheck.read.table_syntax import table_at

_EXPLICIT = re.compile(r"\.\.(?:\s++|$)")
_DIRECTIVE = re.compile(r"([\w:+.-]+?) ?::(?=\s|$)")
_ITEM = re.compile(r"\s*+(?:[-*+•]|(?:\d++|#)[.)]|:[\w ]++:)\s++")


def read(text: str, draft: Draft) -> None:
    read_rest(split_lines(text), draft)


def read_rest(lines: Lines, draft: Draft) -> None:
    with draft.nested():
        index = 0
        while (index := next_filled(lines, index)) < len(lines):
            text = lines[index].text.lstrip(" \t")
            if _EXPLICIT.match(text):
                end = _add_explicit(draft, lines, index)
            elif text.startswith(">>>") and is_prompt(text):
                session = lines[index : session_end(lines, index)]
                end = index + indented_end(session, 0, session[0].indent - 1)
                marks = Marks() if draft.has_cells else Marks(groups=("default",))
                add_listing(draft, lines[index:end], Label("python", marks=marks))
            elif table := table_at(lines, index):
                end, syntax = table
                draft.add_table(lines[index:end], syntax)
            else:
                end = _add_paragraph(draft, lines, index)
            index = end


def _add_paragraph(draft: Draft, lines: Lines, start: int) -> int:
    """A paragraph, and the literal block that a closing `::` announces."""
    end = start + 1
    while end < len(lines) and not lines[end].blank and not _interrupts(lines, end):
        end += 1
    last = lines[end - 1]
    if end > start + 1 or last.text.strip() != "::":
        add_paragraphs(draft, lines[start:end])
    if not last.text.rstrip().endswith("::"):
        return end
    item = _ITEM.match(last.text)
    depth = len(item[0].expandtabs(4)) if item else last.indent
    first = next_filled(lines, end)
    if first < len(lines) and last.indent < lines[first].indent <= depth:
        depth = last.indent  # indented from the bullet, not from its text
    literal_end = indented_end(lines, end, depth)
    add_listing(draft, dedented(lines[end:literal_end]), Label(draft.literal_language))
    return literal_end


def _interrupts(lines: Lines, index: int) -> bool:
    """Authors leave out the blank line before a prompt, a directive or a pin."""
    text = lines[index].text.lstrip(" \t")
    literal = lines[index - 1].text.rstrip().endswith("::")
    return literal or text.startswith((">>> ", ".. "))


def _add_explicit(draft: Draft, lines: Lines, index: int) -> int:
    """A directive, a footnote or a comment: whatever starts with two dots."""
    whole = lines[index].unindented()
    rest = whole.drop(2).unindented()
    end = indented_end(lines, index + 1, lines[index].indent)
    if rest.blank and next_filled(lines, index + 1) > index + 1:
        return index + 1  # an empty comment only ends what came before it
    body = dedented(lines[index + 1 : end])
    directive = _DIRECTIVE.match(rest.text)
    if rest.text.startswith(("=", "?")):  # a pin or a sentence test
        draft.add_prose([whole, *body])
    elif rest.text.startswith("["):  # a footnote
        read_rest([rest, *body], draft)
    elif not (directive and directive[1].startswith("doctest-")) and obey(draft, [rest, *body]):
        pass
    elif directive:
        add_directive(draft, directive[1], rest.drop(directive.end()), body, read_rest)
    else:  # doctest does not know comments, so authors keep set-up code in them
        add_sessions_in(draft, [rest, *body], Marks(hidden=True))
    return end
