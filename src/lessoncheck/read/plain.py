"""Text pasted from a web page: nothing marks where code, output or a table begins."""

import ast
import builtins
import re
from dataclasses import dataclass, field

from lessoncheck.names import names_in, parse_cell
from lessoncheck.read import looks
from lessoncheck.read.cells import add_cell
from lessoncheck.read.draft import Draft
from lessoncheck.read.lines import Lines, joined, next_filled, paragraph_end, split_lines
from lessoncheck.read.marks import Marks
from lessoncheck.read.printing import Printing, printing_of
from lessoncheck.read.statements import Statement, statement_at, without_strings
from lessoncheck.read.tables import is_tab_row, tab_table

_IMPORT = re.compile(r"(?:import|from) ")
_UNMISTAKABLE = re.compile(r"^\s*(?:import |from |def |class |print\b|%|!)", re.MULTILINE)
_REPR = re.compile(r"(?:[A-Z]\w*|array|tensor|matrix|dtype|dict_\w+|np\.[a-z]+\d*_?)\(")


@dataclass
class _Seen:
    """What the cells so far have defined."""

    names: set[str] = field(default_factory=set)
    strings: set[str] = field(default_factory=set)
    functions: dict[str, Printing] = field(default_factory=dict)


def read(text: str, draft: Draft) -> None:
    read_pasted(split_lines(text), draft)


def read_pasted(lines: Lines, draft: Draft) -> None:
    seen = _Seen()
    index = text_start = 0
    while (index := next_filled(lines, index)) < len(lines):
        statements, printing = _cell_at(lines, index, seen)
        end = statements[-1].end if statements else index + 1
        if _is_cell(statements, seen):
            _add_text(draft, lines[text_start:index])
            code = add_cell(draft, lines[index:end], Marks())
            assert code is not None
            text_start = end = _add_output(draft, lines, end, code, printing, seen)
        index = end
    _add_text(draft, lines[text_start:])


def _cell_at(lines: Lines, index: int, seen: _Seen) -> tuple[list[Statement], Printing]:
    """The statements from a line on, up to the first text, output or new cell."""
    statements: list[Statement] = []
    printing, bound = Printing(), set()
    just_showed = False
    while (start := next_filled(lines, index)) < len(lines):
        statement = statement_at(lines, start)
        apart = start > index or (start == 0 or lines[start - 1].blank)
        if statements and _is_output(lines, statement, printing, apart):
            break
        if apart and just_showed and _opens_with_import(lines, start):
            break
        if statement.kind == "text":
            if apart or not statements or not _is_typo_between_code(lines, statement):
                break
        elif statement.kind == "bare":
            read_ = names_in(statement.source).read
            known = read_ and all(name in seen.names or name in bound for name in read_)
            if not known and (apart or not _is_typo_between_code(lines, statement)):
                break
        statements.append(statement)
        if statement.kind != "comment":
            own = printing_of(statement.source, seen.functions)
            printing.include(own)
            printing.echoes = own.echoes
            just_showed = own.shows_something or statement.source.endswith("show()")
            bound |= names_in(statement.source).bound
        index = statement.end
    return statements, printing


def _opens_with_import(lines: Lines, index: int) -> bool:
    while index + 1 < len(lines) and lines[index].text.startswith("#"):
        index += 1
    return bool(_IMPORT.match(lines[index].text))


def _is_typo_between_code(lines: Lines, statement: Statement) -> bool:
    if statement.end == len(lines) or lines[statement.end].blank:
        return False
    following = statement_at(lines, statement.end)
    return following.kind == "code" and not looks.is_sentence(statement.source)


def _is_output(lines: Lines, statement: Statement, printing: Printing, apart: bool) -> bool:
    """Whether a line that may parse is rather what the code above it showed."""
    if not printing.shows_something or statement.kind == "comment":
        return False
    syntax = without_strings(statement.source)
    if statement.kind == "bare":
        return apart and not re.match(r"[^\W\d]\w*[.\[]", syntax) and printing.prints
    if _REPR.match(syntax):
        return not any(name.islower() for name in names_in(statement.source).read - _REPR_NAMES)
    opening = statement.source.partition("=")[0].strip()
    worded = any(phrase.startswith((f"{opening} =", f"{opening}=")) for phrase in printing.phrases)
    return worded and not names_in(statement.source).read


_REPR_NAMES = {"array", "tensor", "matrix", "dtype", "np", "nan", "inf", "object", "torch"}


def _is_cell(statements: list[Statement], seen: _Seen) -> bool:
    """False for formulas and pseudocode, which use names that no cell defines."""
    source = "\n".join(statement.source for statement in statements if statement.kind != "comment")
    if not source:
        return False
    syntax = without_strings(source)
    names = names_in(source)
    unknown = names.read - names.bound - seen.names - set(dir(builtins))
    tree = parse_cell(source)
    used = names.read if tree else set(re.findall(r"[^\W\d]\w+", syntax))
    calls = re.search(r"\w\.\w+\(", syntax)
    real = _UNMISTAKABLE.search(syntax) or calls or (tree and not unknown) or used & seen.names
    if real:
        seen.names |= names.bound
        seen.strings |= {
            node.value
            for node in (ast.walk(tree) if tree else ())
            if isinstance(node, ast.Constant) and isinstance(node.value, str)
        }
    return bool(real)


def _add_output(
    draft: Draft, lines: Lines, index: int, code: int, printing: Printing, seen: _Seen
) -> int:
    """Add the output that follows a cell, if any, and say where the text goes on."""
    start = end = next_filled(lines, index)
    while (at := next_filled(lines, end)) < len(lines):
        paragraph = lines[at : paragraph_end(lines, at)]
        statement = statement_at(lines, at)
        runs = statement.kind in ("code", "comment")
        if runs and not _is_output(lines, statement, printing, apart=True):
            break
        if not _is_printed(paragraph, printing, seen, first=end == start):
            break
        end = at + len(paragraph)
    if end == start:
        return index
    draft.add_output(lines[start:end], code)
    return end


def _is_printed(paragraph: Lines, printing: Printing, seen: _Seen, *, first: bool) -> bool:
    texts = [line.text.strip() for line in paragraph]
    if looks.is_diagnostic(texts[0]):
        return True
    if not printing.shows_something:
        return False
    if any(2 * printing.wording_in(text) >= len(text) for text in texts):
        return True
    if any(map(looks.is_sentence, texts)) or looks.is_item(texts[0]):
        return False
    if 2 * sum(map(looks.is_data, texts)) >= len(texts):
        return True
    if not first:
        return False
    if len(texts) == 1 and looks.is_heading(texts[0]):
        return texts[0] in seen.strings and printing.unworded
    return printing.unworded or any(map(printing.wording_in, texts))


def _add_text(draft: Draft, lines: Lines) -> None:
    index = 0
    while (index := next_filled(lines, index)) < len(lines):
        end = index + 1
        if is_tab_row(lines[index].text):
            while end < len(lines) and is_tab_row(lines[end].text):
                end += 1
        if end > index + 1:
            draft.blocks.append(tab_table(lines[index:end], draft.cell))
        else:
            while end < len(lines) and _continues(lines, end):
                end += 1
            alone = end == index + 1 and paragraph_end(lines[index : index + 2], 0) == 1
            draft.add_prose(
                lines[index:end], heading=alone and looks.is_heading(joined(lines[index:end]))
            )
        index = end


def _continues(lines: Lines, index: int) -> bool:
    line = lines[index]
    return not (line.blank or looks.is_item(line.text) or is_tab_row(line.text))
