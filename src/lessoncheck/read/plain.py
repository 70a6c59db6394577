"""Text pasted from a web page: nothing marks where code, output or a table begins."""

import ast
import re
from dataclasses import dataclass, field

from lessoncheck.lesson import Code
from lessoncheck.names import names_in, parse_cell
from lessoncheck.read import looks
from lessoncheck.read.asides import free_names
from lessoncheck.read.cells import add_cell, add_commented_cell
from lessoncheck.read.draft import Draft
from lessoncheck.read.fragments import fragment_reason
from lessoncheck.read.lines import (
    Line,
    Lines,
    indented_end,
    joined,
    next_filled,
    paragraph_end,
    split_lines,
)
from lessoncheck.read.marks import Marks
from lessoncheck.read.paragraphs import add_paragraphs
from lessoncheck.read.printing import Printing, printing_of
from lessoncheck.read.sessions import add_session, is_prompt, session_end
from lessoncheck.read.statements import Statement, statement_at, without_strings

_IMPORT = re.compile(r"(?:import|from) ")
_UNMISTAKABLE = re.compile(
    r"^[ \t]*+(?:import |from |def |class |print\b|[%!]|pip )|\w\.\w++\(|\]\.\w", re.MULTILINE
)
# Buttons and prompts that a page puts around a cell, and that are copied with it.
_FURNITURE = re.compile(
    r"(?:In ?)?\[[\d ]*+\]:?|(?:copy|run)(?: code| to clipboard)?|copied!?|try it(?: yourself)?\W*",
    re.IGNORECASE,
)


@dataclass
class _Seen:
    """What the cells so far have defined."""

    names: set[str] = field(default_factory=set)
    strings: set[str] = field(default_factory=set)
    functions: dict[str, Printing] = field(default_factory=dict)

    def learn(self, source: str) -> None:
        self.names |= names_in(source).bound
        for node in ast.walk(parse_cell(source) or ast.Pass()):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                self.strings.add(node.value)


def read(text: str, draft: Draft) -> None:
    written = split_lines(text)
    # Pages indent code with no-break spaces. They are judged as spaces, and reported as written.
    lines = split_lines(text.replace("\xa0", " "))
    seen = _Seen()
    index = text_start = 0
    while (index := next_filled(lines, index)) < len(lines):
        if is_prompt(lines[index].text) and not _FURNITURE.fullmatch(lines[index].text.strip()):
            end = session_end(lines, index)
            add_paragraphs(draft, written[text_start:index], bare_headings=True)
            first = len(draft.blocks)
            add_session(draft, written[index:end], Marks())
            for block in draft.blocks[first:]:
                seen.learn(block.text if isinstance(block, Code) else "")
            text_start = index = end
            continue
        _outdent_listing(lines, written, index)
        statements, printing = _cell_at(lines, index, seen)
        end = statements[-1].end if statements else index + 1
        if _is_cell(statements, seen):
            add_paragraphs(draft, written[text_start:index], bare_headings=True)
            for statement in statements:
                seen.learn(statement.source)
            start, text_start = _output_after(lines, end, printing, seen)
            _add_cell(draft, written[index:end], joined(lines[index:end]), start < text_start)
            if start < text_start and (code := draft.awaiting_output) is not None:
                add_paragraphs(draft, written[end:start])
                draft.add_output(_outdented_like(written[start:text_start], lines[index]), code)
            end = text_start
        index = end
    add_paragraphs(draft, written[text_start:], bare_headings=True)


def _outdented_like(output: Lines, code: Line) -> Lines:
    """Where the page indents its code, it indents the output as much."""
    return [line.outdent(code.margin - line.margin) for line in output]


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


def _add_cell(draft: Draft, lines: Lines, source: str, has_output: bool) -> None:
    marks = Marks(skip=reason) if (reason := fragment_reason(source)) else Marks()
    if source != joined(lines) and parse_cell(joined(lines)) is None:
        add_cell(draft, lines, marks | Marks(stands_for=source))
    elif has_output:
        add_cell(draft, lines, marks)
    else:
        add_commented_cell(draft, lines, marks)


def _cell_at(lines: Lines, index: int, seen: _Seen) -> tuple[list[Statement], Printing]:
    """The statements from a line on, up to the first text, output or new cell."""
    statements: list[Statement] = []
    printing = Printing()
    bound: set[str] = set()
    just_showed = False
    while (start := next_filled(lines, index)) < len(lines):
        statement = statement_at(lines, start)
        apart = start > index or not statements
        if statements and _is_output(statement, printing):
            break
        if apart and just_showed and _opens_with_import(lines, start):
            break
        if statement.kind in ("text", "bare"):
            used = names_in(statement.source).read if statement.kind == "bare" else ()
            known = used and all(name in seen.names or name in bound for name in used)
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
    if looks.is_sentence(source) or looks.is_output_label(source):
        return False
    if re.match(r"[^\W\d]\w*+(?:\.[^\W\d]|\[)|\w+ ++[^\W\d][\w.]*+(?: as \w+$|\()", source):
        return not printing.words_most_of(source)
    if printing.prints or looks.is_heading(source) or _FURNITURE.fullmatch(source.strip()):
        return False
    more = statement.end < len(lines) and not lines[statement.end].blank
    return more and statement_at(lines, statement.end).kind == "code"


def _is_output(statement: Statement, printing: Printing) -> bool:
    """Whether a line that may pass for code is rather what the code above it showed."""
    source = statement.source
    if not printing.shows_something or statement.kind in ("comment", "text"):
        return False
    if statement.kind == "bare":
        return printing.prints and not re.match(r"[^\W\d]\w*+[.\[]", source)
    if looks.is_repr(source) or (statement.kind == "broken" and re.match(r"array\(|[A-Z]", source)):
        return True
    name, equals, _ = source.partition("=")
    worded = any(phrase.startswith(name + equals) for phrase in printing.phrases)
    values_only = statement.kind == "broken" or not names_in(source).read
    return bool(equals) and values_only and (worded or printing.words_most_of(source))


def _is_cell(statements: list[Statement], seen: _Seen) -> bool:
    """False for formulas and pseudocode, which use names that no cell defines."""
    source = "\n".join(statement.source for statement in statements if statement.kind != "comment")
    syntax = without_strings(source)
    if not source or _UNMISTAKABLE.search(syntax):
        return bool(source)
    if parse_cell(source) is None:
        called = re.findall(r"(\w++)[(\[]", syntax)
        return any(statement.kind == "code" for statement in statements) or any(
            name in seen.names and len(name) > 1 for name in called
        )
    free = free_names(source)
    known = {name for name in free if name in seen.names}
    if statements[0].kind == "bare" and looks.is_heading(source):
        return len(source) < 3 or not source.isalpha()  # `X` or `X.shape`, but not `Pipeline`
    # Formulas share their one-letter names with the code, so those prove nothing.
    written_as_code = re.search(r"""\w_\w.*[(\[]|""|\w=\w.*\)""", syntax)
    return known == free or any(len(name) > 1 for name in known) or bool(written_as_code)


def _output_after(lines: Lines, index: int, printing: Printing, seen: _Seen) -> tuple[int, int]:
    """Where the output of the cell that ends at `index` starts and ends; equal if it has none."""
    start, labelled = next_filled(lines, index), False
    while start < len(lines):
        text = lines[start].text.strip()
        label = looks.is_output_label(text) or looks.announces_output(text)
        if not (label or _FURNITURE.fullmatch(text)) or printing.words_most_of(text):
            break
        labelled |= looks.is_output_label(text) and text.lower() not in ("result", "results")
        start = next_filled(lines, start + 1)
    end = start
    while (at := next_filled(lines, end)) < len(lines):
        paragraph = lines[at : _printed_end(lines, at, printing)]
        if not paragraph:
            break
        first = end == start
        if not (first and labelled) and not _is_printed(paragraph, printing, seen, first=first):
            break
        end = at + len(paragraph)
        if end < len(lines) and not lines[end].blank:
            break
    return (start, end) if end > start else (index, index)


def _printed_end(lines: Lines, index: int, printing: Printing) -> int:
    """Up to a blank line or, on pages that leave none, to the next sentence or code."""
    diagnostic = looks.is_diagnostic(lines[index].text)
    end = paragraph_end(lines, index) if diagnostic else index
    while end < len(lines) and not lines[end].blank:
        text = lines[end].text
        statement = statement_at(lines, end)
        if statement.kind in ("code", "broken", "comment") and not _is_output(statement, printing):
            if statement.kind != "broken" or end == index:
                break
        elif is_prompt(text) or (looks.is_sentence(text) and not printing.words_most_of(text)):
            break
        end += 1
    return end


def _is_printed(paragraph: Lines, printing: Printing, seen: _Seen, *, first: bool) -> bool:
    texts = [line.text.strip() for line in paragraph]
    if looks.is_diagnostic(texts[0]):
        return True
    if not printing.shows_something:
        return False
    if any(map(printing.words_most_of, texts)):
        return True
    if looks.is_item(texts[0]) and not looks.is_data(texts[0]):
        return False
    if all("\t" in text for text in texts[1:]) and len(texts) > 1:
        return False  # a table, even where it is a data frame that the page drew as one
    if 2 * sum(map(looks.is_data, texts)) >= len(texts):
        return True
    if not first:
        return False
    if len(texts) == 1 and looks.is_heading(texts[0]):
        return texts[0] in seen.strings and printing.unworded
    return printing.unworded or any(map(printing.wording_in, texts))
