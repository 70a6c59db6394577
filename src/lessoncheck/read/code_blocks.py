"""Add a block of code to a lesson, whichever format it came from."""

import ast
import re
from itertools import dropwhile

from lessoncheck.read.draft import Draft
from lessoncheck.read.fragments import INSTALL_REASON
from lessoncheck.read.lines import Line, Lines, joined, trimmed
from lessoncheck.read.markers import OPTION_COMMENT, Marks, comment_marks
from lessoncheck.read.pasted.code_in_text import scan
from lessoncheck.read.pasted.line_shapes import is_literal
from lessoncheck.source.installs import is_install, opens_with_install
from lessoncheck.source.names import top_level

_OUTPUT_COMMENT = re.compile(r"\s*#(?:>| ?=>| ?(?:output|out|prints):)[ \t]?", re.IGNORECASE)
_COMMENT = re.compile(r"\s*#>? ?")
_OTHER_LANGUAGE = re.compile(r"%%(?!capture|time|prun)")


def add_cell(draft: Draft, lines: Lines, marks: Marks, language: str = "python") -> None:
    """A block that is meant to run as it stands, syntax errors and all."""
    if not (lines := trimmed(lines)):
        return
    if language != "python":
        reason = "not code" if language == "text" else f"not Python ({language})"
        draft.add_code(lines, Marks(skip=reason), language)
        return
    marks = draft.take_marks() | marks | comment_marks(joined(lines), doctest=draft.cell is None)
    code = list(dropwhile(lambda line: line.blank or OPTION_COMMENT.match(line.text), lines))
    if code and code[0].text.startswith("%%") and (draft.is_quarto or draft.cell is None):
        lines = code  # a cell magic must come first, so Quarto takes its options away
    is_foreign = _OTHER_LANGUAGE.match(marks.get("stands_for", lines[0].text))
    marks |= Marks() if is_foreign else _install_marks(lines)
    draft.awaiting_output = draft.add_code(lines, marks)


def _install_marks(lines: Lines) -> Marks:
    """Leave out the lines that only install. Any other install is stopped as it starts."""
    kept = []
    quote, continued = "", False
    for line in lines:
        text = line.text.lstrip(" \t")
        if continued or (not quote and (is_install(text) or opens_with_install(text))):
            kept.append("" if continued else line.text.removesuffix(text) + "pass")
            continued = text.endswith("\\")
        else:
            kept.append(line.text)
            _, quote = scan(text, quote)
    if kept == [line.text for line in lines]:
        return Marks()
    if all(text.strip() in ("", "pass") or text.startswith(("#", "%%")) for text in kept):
        return Marks(skip=INSTALL_REASON)
    return Marks(stands_for="\n".join(kept))


def add_commented_cell(draft: Draft, lines: Lines, marks: Marks) -> None:
    """A cell that may show its output in comments. It is cut around each such statement."""
    lines = trimmed(lines)
    if not (shown := _commented_outputs(lines)):
        add_cell(draft, lines, marks)
        return
    marks = draft.take_marks() | marks | comment_marks(joined(lines))
    done = 0
    for start, end, output in shown:
        for part in (lines[done:start], lines[start:end]):
            add_cell(draft, part, marks)
            marks = marks | Marks(fresh_namespace=False) if trimmed(part) else marks
        draft.add_output(output, len(draft.blocks) - 1)
        done = output[-1].number - lines[0].number + 1
    add_cell(draft, lines[done:], marks)
    draft.awaiting_output = None  # a block of output below would cover all the parts


def _commented_outputs(lines: Lines) -> list[tuple[int, int, Lines]]:
    """Each top-level statement with `#> 3` or `# Output: 3` below it or at its end."""
    source = joined(lines)
    if not any(_OUTPUT_COMMENT.match(source, mark.start()) for mark in re.finditer("#", source)):
        return []
    found = []
    for statement in top_level(source):
        start, end = statement.lineno - 1, statement.end_lineno or statement.lineno
        shows = isinstance(statement, ast.Expr) or "print(" in joined(lines[start:end])
        defines = isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)
        inside = any(_OUTPUT_COMMENT.match(line.text) for line in lines[start:end])
        if not shows or defines or inside or statement.col_offset:
            continue
        if output := _below(lines, end) or _beside(lines[end - 1], statement):
            found.append((start, end, output))
    return found


def _below(lines: Lines, index: int) -> Lines:
    if index == len(lines) or not (label := _OUTPUT_COMMENT.match(lines[index].text)):
        return []
    output = [lines[index].drop(label.end())]
    # After `# Output:` on a line of its own, every comment is output; otherwise each is marked.
    follows = _COMMENT if output[0].blank else _OUTPUT_COMMENT
    if not output[0].blank and ">" not in label[0] and not is_literal(output[0].text):
        return []  # words may describe the output instead of quoting it
    while (index := index + 1) < len(lines) and (mark := follows.match(lines[index].text)):
        output.append(lines[index].drop(mark.end()))
    return trimmed(output)


def _beside(line: Line, statement: ast.stmt) -> list[Line]:
    end = len(line.text.encode()[: statement.end_col_offset].decode(errors="ignore"))
    label = _OUTPUT_COMMENT.match(line.text, end)
    if label and isinstance(statement, ast.Expr) and is_literal(line.text[label.end() :]):
        return [line.drop(label.end())]
    return []
