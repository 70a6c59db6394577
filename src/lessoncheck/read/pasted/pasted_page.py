"""Text pasted from a web page: nothing marks where code, output or a table begins."""

import builtins
import re

from lessoncheck.model.lesson import Code
from lessoncheck.read.asides import free_names
from lessoncheck.read.code_blocks import add_cell, add_commented_cell
from lessoncheck.read.draft import Draft
from lessoncheck.read.fragments import fragment_reason
from lessoncheck.read.lines import (
    Line,
    Lines,
    indented_end,
    joined,
    next_filled,
    split_lines,
)
from lessoncheck.read.markers import Marks
from lessoncheck.read.paragraphs import add_paragraphs
from lessoncheck.read.pasted import line_shapes
from lessoncheck.read.pasted.code_in_text import Statement, statement_at, without_strings
from lessoncheck.read.pasted.unmarked_outputs import Seen, is_shown, output_after
from lessoncheck.read.sessions import add_session, is_prompt, session_end
from lessoncheck.source.expected_prints import Printing, printing_of
from lessoncheck.source.names import names_in, parse_cell

_KEYWORD_ARGUMENT = re.compile(r"[(,]\s*+[a-z_]{3,}+=[\w\"']")
_IMPORT = re.compile(r"(?:import|from) ")
_UNMISTAKABLE = re.compile(
    r"""
      ^[ \t]*+(?:import\ |from\ |def\ |class\ |print\b|[%!]|pip\ )
    | ^[a-z]{5,6}\ [\w.]++(?:\ as\ \w++)?$ | \ import\   # an import with a misspelt keyword
    | ^[a-z]{2,3}\ \w++\(.*\):$                          # a definition with one
    | \w\.\w++\( | \]\.\w                                # a method
    """,
    re.MULTILINE | re.VERBOSE,
)
_WORDED = re.compile(
    r"^[A-Z][a-z]*+(?:[,'’]| (?![=+*/-]))|(?:\b[a-z]++ ){3}[a-z]++(?: |$)|[a-z]\.$"
)
_DAMAGED = re.compile(
    r"""
      \s*+=\  | \w++[)\]]                           # its name or its opening bracket is lost
    | [^\W\d]\w*+(?:\.[^\W\d]|\[)                   # an attribute or an item
    | \w++\ ++[^\W\d][\w.]*+(?:\ as\ \w+$|\()       # an unknown keyword
    """,
    re.VERBOSE,
)
_FORMULA = re.compile(r"\w++ ?= ?[\w .+*/-]++")


def read(text: str, draft: Draft) -> None:
    written = split_lines(text)
    # Pages add no-break and trailing spaces. Lines are judged without, and reported as written.
    lines = [line._replace(text=line.text.replace("\xa0", " ").rstrip()) for line in written]
    seen = Seen()
    index = text_start = 0
    while (index := next_filled(lines, index)) < len(lines):
        if is_prompt(lines[index].text) and not line_shapes.is_furniture(lines[index].text):
            add_paragraphs(draft, written[text_start:index], bare_headings=True)
            text_start = index = _add_session(draft, written, index, seen)
            continue
        _outdent_listing(lines, written, index)
        statements, printing = _cell_at(lines, index, seen)
        end = statements[-1].end if statements else index + 1
        if _is_cell(statements, seen):
            add_paragraphs(draft, written[text_start:index], bare_headings=True)
            source = joined(lines[index:end])
            skip = fragment_reason(source) or _sketch_reason(source, seen)
            for statement in statements:
                seen.learn(statement.source)
            shown = output_after(lines, end, printing, seen)
            _add_cell(draft, written[index:end], skip, has_output=bool(shown))
            if shown and (code := draft.awaiting_output) is not None:
                add_paragraphs(draft, written[end : shown.start])
                margin = lines[index].margin  # a page indents the output as much as the code
                output = [written[at].outdent(margin - lines[at].margin) for at in shown]
                draft.add_output(output, code)
                end = shown.stop
            text_start = end
        index = end
    add_paragraphs(draft, written[text_start:], bare_headings=True)


def _add_session(draft: Draft, lines: Lines, index: int, seen: Seen) -> int:
    first, end = len(draft.blocks), session_end(lines, index)
    add_session(draft, lines[index:end], Marks())
    for block in draft.blocks[first:]:
        if isinstance(block, Code):
            seen.learn(block.source)
    return end


def _outdent_listing(lines: list[Line], written: list[Line], index: int) -> None:
    """Move code that the page indents as a whole to the margin."""
    line = lines[index]
    if not line.indent or line.margin or (index and not lines[index - 1].blank):
        return
    first = statement_at([line.outdent(line.indent)], 0)
    if first.kind in ("code", "broken", "comment"):
        for at in range(index, indented_end(lines, index, line.indent - 1)):
            lines[at] = lines[at].outdent(line.indent)
            written[at] = written[at].drop(lines[at].margin - written[at].margin)


def _add_cell(draft: Draft, lines: Lines, skip: str | None, *, has_output: bool) -> None:
    marks = Marks(skip=skip) if skip else Marks()
    if "\xa0" in (source := joined(lines)) and parse_cell(source) is None:
        add_cell(draft, lines, marks | Marks(stands_for=source.replace("\xa0", " ")))
    elif has_output:
        add_cell(draft, lines, marks)
    else:
        add_commented_cell(draft, lines, marks)


def _cell_at(lines: Lines, index: int, seen: Seen) -> tuple[list[Statement], Printing]:
    """The statements from a line on, up to the first text, output or new cell."""
    statements: list[Statement] = []
    printing = Printing()
    bound: set[str] = set()
    just_showed = False
    while (start := next_filled(lines, index)) < len(lines):
        statement = statement_at(lines, start)
        apart = start > index or not statements
        if statements and is_shown(statement, printing):
            break
        if apart and just_showed and _opens_with_import(lines, start):
            break
        if statement.kind in ("text", "bare"):
            used = free_names(statement.source) if statement.kind == "bare" else ()
            known = used and all(name in seen.names or name in bound for name in used)
            # After `print(label)`, the word `fruit` is what it printed, even if it is a name too.
            known = known and not (printing.unworded and statement.source.lower() in seen.strings)
            if not known and (apart or not _belongs_to_code(lines, statement, printing)):
                break
        statements.append(statement)
        if statement.kind != "comment":
            own = printing_of(statement.source, seen.functions)
            printing.include(own)
            printing.echoes = own.echoes
            just_showed = own.shows_something or statement.source.endswith("show()")
            bound |= names_in(statement.source).bound
        index = statement.end
    return _without_headings(statements), printing


def _without_headings(statements: list[Statement]) -> list[Statement]:
    """`## Results` after a cell is a comment to Python, but not to the reader."""
    while len(statements) > 1 and statements[-1].source.startswith("##"):
        statements.pop()
    return statements


def _opens_with_import(lines: Lines, index: int) -> bool:
    while index + 1 < len(lines) and lines[index].text.startswith("#"):
        index += 1
    return bool(_IMPORT.match(lines[index].text))


def _belongs_to_code(lines: Lines, statement: Statement, printing: Printing) -> bool:
    """For a line right under code that is not valid code itself: is it a typo, or text?"""
    source = statement.source
    worded = _WORDED.search(source.partition("#")[0].rstrip())
    if worded or line_shapes.is_item(source) or line_shapes.is_output_label(source):
        return False
    if _DAMAGED.match(source):
        return not printing.fits(source)
    if printing.prints or line_shapes.is_heading(source) or line_shapes.is_furniture(source):
        return False
    if printing.echoes and line_shapes.is_data(source):
        return False
    more = statement.end < len(lines) and not lines[statement.end].blank
    return more and statement_at(lines, statement.end).kind == "code"


def _is_cell(statements: list[Statement], seen: Seen) -> bool:
    """False for formulas and pseudocode, which use names that no cell defines."""
    source = "\n".join(statement.source for statement in statements if statement.kind != "comment")
    syntax = without_strings(source)
    if not source or (source.endswith("()") and hasattr(builtins, source[:-2])):
        return False  # `sorted()` alone is a heading
    if _UNMISTAKABLE.search(syntax) or _KEYWORD_ARGUMENT.search(syntax):
        return True
    if parse_cell(source) is None:
        called = re.findall(r"(\w++)[(\[]", syntax)
        return any(statement.kind == "code" for statement in statements) or any(
            len(name) > 1 and (name in seen.names or "_" in name[2:-2]) for name in called
        )
    if statements[0].kind == "bare" and source.isalpha():
        return len(source) < 3 or source.islower()  # `X` or `scores`, but not `Pipeline`
    free = free_names(source)
    known = free & seen.names
    # Formulas share their one-letter names with the code, so those prove nothing.
    evident = any(len(name) > 1 for name in known) or re.search(r'[a-z]_[a-z]\w++\(|""', syntax)
    worked = len(statements) > 1 and re.search(r"^[a-z]\w\w++ = [\d\[]", syntax, re.MULTILINE)
    return known == free or bool(evident or worked)


def _sketch_reason(source: str, seen: Seen) -> str | None:
    """For a formula that shares some names with the code, and a rule or loop that shares none."""
    free = free_names(source)
    unknown = free - seen.names
    rule = re.match(r"(?:if|while|for) ", source) and not _KEYWORD_ARGUMENT.search(source)
    if unknown and (_FORMULA.fullmatch(source) or (rule and unknown == free)):
        return f"a sketch: it uses `{min(unknown)}`, which the lesson has not defined"
    return None
