"""Python scripts cut into cells by `# %%` or by jupytext, and the examples of Sphinx-Gallery."""

import ast
import re
from collections.abc import Iterator

from lessoncheck.read import paired
from lessoncheck.read.code_blocks import add_commented_cell
from lessoncheck.read.draft import Draft
from lessoncheck.read.lines import (
    Line,
    Lines,
    first_where,
    joined,
    next_filled,
    split_lines,
    trimmed,
)
from lessoncheck.read.listings import Label, add_listing, language_of
from lessoncheck.read.markdown import read_markdown
from lessoncheck.read.markers import Marks
from lessoncheck.read.metadata import after_front_matter, apply_project
from lessoncheck.read.paragraphs import is_rule
from lessoncheck.read.pasted.code_in_text import scan
from lessoncheck.read.rest import read_rest
from lessoncheck.read.sessions import add_sessions_in, is_prompt, is_session
from lessoncheck.source.names import parse_cell

_MARKER = re.compile(r"#[ \t]?%%++(?:\s|$|(?=\[))|# ?In ?\[[\d ]*+\]:|# <\w+cell>")
_CELL_TYPE = re.compile(r"\[(markdown|md|raw)\]|<(markdown|raw)cell>")
_GALLERY_MARKER = re.compile(r"#{20,}+\s*+$")
_LONGEST_HEADER = 5_000  # characters
_QUOTE = re.compile(r"""[rRuU]?('''|\"\"\")""")
_HEADER = re.compile(r"^# ---\s++(?:#.*+\s++)*?# jupyter:\s", re.MULTILINE)
# Outside Jupytext, a magic behind a `#` may be one that the author has turned off.
_USUAL_MAGIC = re.compile(
    r"^(\s*+)# ?(?=(?:(?<!\s# )\w+ = )?%%?(?:time|timeit|matplotlib|config|capture)\b)"
)


def is_lesson(name: str, text: str) -> bool:
    """Whether a script has cells. A titled docstring is not enough: libraries have those too."""
    if _HEADER.search(text, 0, _LONGEST_HEADER):
        return True
    if "%%" not in text and "In[" not in text and '"""' not in text and "cell>" not in text:
        return False
    lines = split_lines(text)
    if len(list(_cells(lines, _MARKER))) > 1:
        return True
    sections = any(_GALLERY_MARKER.match(line.text) for line in lines)
    return (sections or name.startswith("plot")) and _gallery_title(lines) is not None


def read(text: str, draft: Draft) -> None:
    lines: Lines = split_lines(text)
    draft.has_cells = True
    if _HEADER.search(text, 0, _LONGEST_HEADER) or draft.is_quarto:
        apply_project(draft)
    header = _leading_comments(lines)
    preamble = next((at for at, line in enumerate(header) if line.text.rstrip() == "---"), 0)
    header_size = len(header) - preamble - len(after_front_matter(header[preamble:], draft))
    lines = lines[preamble + header_size :] if header_size else lines
    markers = _MARKER
    if gallery := _gallery_title(lines):
        title, end = gallery
        read_rest(title, draft)
        lines = lines[end:]
        markers = re.compile(f"{_MARKER.pattern}|{_GALLERY_MARKER.pattern}")
    cells = list(_cells(lines, markers))
    is_light = paired.format_name(draft) == "light" or not (cells[1:] or paired.format_name(draft))
    if draft.jupytext is not None and is_light and not gallery:
        for cell in paired.light_cells(draft, lines):
            _add_cell(draft, *cell)
        return
    for marker, body in cells:
        options = paired.cell_options(marker.partition("%%")[2])
        named = _CELL_TYPE.search(marker.lower())
        kind = str(options.get("cell_type") or (named and (named[1] or named[2])) or "code")
        if gallery and marker and kind == "code":
            comments = _leading_comments(body)
            read_rest(comments, draft)
            body = body[len(comments) :]
        _add_cell(draft, kind, options, body)


def _add_cell(draft: Draft, kind: str, options: paired.Options, body: Lines) -> None:
    bare = [_uncommented(line) for line in body]
    language = str(options.get("language", draft.language))
    if kind in ("markdown", "md"):
        quoted = _docstring(body)
        read_markdown(quoted[0] if quoted else bare, draft)
    elif kind == "raw" and paired.is_active(options, ".ipynb"):
        add_listing(draft, bare, Label("text", cell=True))
    elif language_of(language) != draft.language:
        if not paired.add_magic_cell(draft, bare, language, options):
            add_listing(draft, bare, Label(language, cell=True))
    else:
        if not paired.is_active(options, ".py"):
            body = bare
        elif draft.jupytext is not None:
            body = paired.with_magics(draft, body, options, by_default=True)
        else:
            body = [it.becoming(_USUAL_MAGIC.sub(r"\1", it.text)) for it in body]
        _add_code(draft, trimmed(body), paired.cell_marks(options))


def _add_code(draft: Draft, body: Lines, marks: Marks) -> None:
    if draft.language != "python" or is_session(body):
        add_listing(draft, body, Label(draft.language, cell=True, marks=marks))
    else:
        add_commented_cell(draft, body, marks)
        _add_doctests(draft, body)


def _add_doctests(draft: Draft, cell: Lines) -> None:
    """The examples in a cell's docstrings. They run after it, so its functions exist."""
    tree = parse_cell(joined(cell)) if any(is_prompt(line.text) for line in cell) else None
    docstrings = [
        (node.lineno, node.end_lineno or node.lineno)
        for node in ast.walk(tree or ast.Pass())
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    ]
    for first, last in sorted(docstrings):
        text, start = cell[first : last - 1], len(draft.blocks)
        marks = Marks(hidden=True)  # the reader sees them as part of the cell
        if "\\" in joined(text) and not cell[first - 1].text.lstrip().lower().startswith("r"):
            marks["skip"] = "its docstring has escapes; make it a raw string"
        add_sessions_in(draft, text, marks)
        if len(draft.blocks) > start:
            draft.asides.append(range(start, len(draft.blocks)))


def _cells(lines: Lines, markers: re.Pattern[str]) -> Iterator[tuple[str, Lines]]:
    """Each marker with the lines under it. A marker inside a long string is only text."""
    marker, start, quote = "", 0, ""
    for index, line in enumerate(lines):
        if not quote and markers.match(line.text):
            yield marker, lines[start:index]
            marker, start = line.text, index + 1
        _, quote = scan(line.text, quote)
    yield marker, lines[start:]


def _leading_comments(lines: Lines) -> Lines:
    end = first_where(lines, 0, lambda text: not text.startswith("#"))
    return [_uncommented(line) for line in lines[:end]]


def _uncommented(line: Line) -> Line:
    return line.drop(2 if line.text.startswith(("# ", "#\t")) else line.text.startswith("#"))


def _docstring(lines: Lines) -> tuple[Lines, int] | None:
    """The text of the long string that the lines open with, and where it ends."""
    start = next_filled(lines, 0)
    if start == len(lines) or not (quote := _QUOTE.match(lines[start].text)):
        return None
    text = [lines[start].drop(quote.end()), *lines[start + 1 :]]
    for index, line in enumerate(text):
        if quote[1] in line.text:
            return text[: index + (line.text.strip() != quote[1])], start + index + 1
    return None


def _gallery_title(lines: Lines) -> tuple[Lines, int] | None:
    start = first_where(lines, 0, lambda text: text.strip() and text[0] != "#")
    if any(_MARKER.match(line.text) for line in lines[:start]):
        return None
    if not (docstring := _docstring(lines[start:])):
        return None
    text = trimmed(docstring[0])
    opening = text[2:] if text and text[0].text.startswith(".. _") else text
    titled = any(is_rule(line.text) for line in opening[:2])
    return (text, start + docstring[1]) if titled else None
