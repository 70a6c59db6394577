"""Sphinx directives, which mean the same in reST and in MyST."""

import re
from collections.abc import Callable
from typing import NamedTuple

from lessoncheck.read.comments import requirement_marks
from lessoncheck.read.draft import Draft
from lessoncheck.read.includes import add_include
from lessoncheck.read.lines import Line, Lines, dedented, joined, next_filled, trimmed
from lessoncheck.read.listings import Label, add_listing, language_of
from lessoncheck.read.markers import Marks, option_marks, tag_marks
from lessoncheck.read.metadata import load_yaml
from lessoncheck.read.pasted.line_shapes import is_output_label
from lessoncheck.read.sessions import is_session
from lessoncheck.read.table_syntax import csv_table, list_table

OPTION = re.compile(r"[ \t]*+:([\w -]++):(?:[ \t]++(.*)|$)")

_LISTINGS = {"code", "code-block", "sourcecode", "parsed-literal"}
_CELLS = {"code-cell", "jupyter-execute", "ipython", "doctest", "testcode", "nbinput"}
_SETUP = {"testsetup", "testcleanup"}
_OUTPUTS = {"testoutput", "nboutput"}
_FOREIGN = {"mermaid", "graphviz", "tikz", "uml", "raw-cell"}
_NO_TEXT = {"toctree", "tableofcontents", "contents", "index", "raw", "meta", "bibliography"}
_PARTIAL = {"start-line", "end-line", "start-after", "end-before", "literal", "code"}
_ADMONITIONS = {"note", "tip", "hint", "warning", "caution", "important", "attention", "seealso"}
_NAMES_A_THING = {"only", "currentmodule", "module", "rst-class", "role"}
VERBATIM = _LISTINGS | _CELLS | _SETUP | _OUTPUTS | _FOREIGN | {"list-table", "csv-table"}


class Directive(NamedTuple):
    name: str  # in lower case
    argument: Line  # the rest of its first line
    options: dict[str, object]
    body: Lines


def directive_of(name: str, argument: Line, body: Lines) -> Directive:
    """Options open the body, as `:key: value` lines or as YAML between dashes."""
    options: dict[str, object] = {}
    index = 0
    if body and body[0].text.strip() == "---":
        ends = (at for at in range(1, len(body)) if body[at].text.strip() == "---")
        index = next(ends, -1) + 1
        options |= load_yaml(joined(body[1 : max(index - 1, 0)]))
    while index < len(body) and (option := OPTION.match(body[index].text)):
        options[option[1].lower()] = option[2] or ""
        index += 1
    header = _csv_header(body[:index]) if name.lower() == "csv-table" else []
    content = [*header, *body[index:]] if header else body[next_filled(body, index) :]
    return Directive(name.lower(), argument.unindented(), options, content)


def _csv_header(options: Lines) -> list[Line]:
    """The header is a row of the table, and the options under it are as good as blank lines."""
    for index, line in enumerate(options):
        if (option := OPTION.match(line.text)) and option[1].lower() == "header" and option[2]:
            below = (other.drop(len(other.text)) for other in options[index + 1 :])
            return [line.drop(option.start(2)), *below]
    return []


def add_directive(draft: Draft, directive: Directive, read: Callable[[Lines, Draft], None]) -> None:
    """`read` reads the text of an admonition or any other container."""
    name, argument, options, body = directive
    flags = [key for key, value in options.items() if value == "" or key == "raises"]
    marks = tag_marks(flags) | option_marks(options)
    language = argument.text.strip().partition(" ")[0]
    if name in _LISTINGS:
        output = any(is_output_label(str(options.get(key))) for key in ("caption", "class"))
        add_listing(draft, body, Label(language, output=output, marks=marks))
    elif name in _CELLS | _SETUP:
        _add_cell(draft, directive, marks)
    elif name in _OUTPUTS:
        if draft.test_code is not None:
            draft.awaiting_output = draft.test_code
        add_listing(draft, body, Label(output=True, bound=True, marks=marks))
        draft.test_code = None
    elif name in _FOREIGN:
        add_listing(draft, body, Label(name))
    elif name.startswith("doctest-"):
        _add_doctestplus(draft, directive, read)
    elif name == "include" and options.keys() & _PARTIAL:
        draft.add_code([argument], Marks(skip="part of another file"), "text")
    elif name == "include":
        add_include(draft, argument, argument.text.strip())
    elif name == "literalinclude":
        draft.add_code([argument], Marks(skip="a listing of another file"), "text")
    elif name == "highlight":
        # Python is what Sphinx assumes anyway, so to say so does not make every block code.
        draft.literal_language = "" if language_of(language) == "python" else language
    elif name == "plot" and not language:
        add_listing(draft, body, Label("python", marks=marks))
    elif name == "math":
        draft.add_prose([argument], "formula")
        draft.add_prose(body, "formula")
    elif name not in _NO_TEXT:
        if name in _ADMONITIONS:  # their text may start on the first line, and run on below
            runs_on = body and body[0].number == argument.number + 1
            draft.add_prose([] if runs_on else [argument])
            body = [argument, *body] if runs_on else body
        elif name not in _NAMES_A_THING:
            draft.add_prose([argument], "image" if name in ("image", "figure") else "label")
        if name in ("list-table", "csv-table") and trimmed(body):
            table = list_table if name == "list-table" else csv_table
            draft.add_table(table(dedented(trimmed(body)), draft.cell))
        else:
            read(body, draft)


def _add_cell(draft: Draft, directive: Directive, marks: Marks) -> None:
    name, argument, options, body = directive
    language = "python"
    if name in ("code-cell", "nbinput"):
        language = argument.text.strip().partition(" ")[0] or draft.language
    if name in _SETUP:
        marks["hidden"] = True
    if name == "ipython" and "doctest" not in options and is_session(body):
        marks["ignore_output"] = "Sphinx replaces this output when it builds the page"
    if name == "ipython" and not is_session(body) and "@s" in (source := joined(trimmed(body))):
        marks["stands_for"] = re.sub(r"(?m)^([ \t]*)@(?=savefig|suppress)", r"\1#", source)
    if "load" in options:
        add_include(draft, argument, str(options["load"]))
    add_listing(draft, body, Label(language, cell=True, marks=marks))
    if name == "testcode":
        draft.test_code = draft.awaiting_output


def _add_doctestplus(
    draft: Draft, directive: Directive, read: Callable[[Lines, Draft], None]
) -> None:
    if directive.name.startswith("doctest-requires"):
        marks = requirement_marks(directive.argument.text)
    else:
        marks = Marks(skip=f"marked {directive.name}")
    outer = draft.region
    draft.region = outer | marks
    read(directive.body, draft)
    if not directive.name.endswith("-all"):
        draft.region = outer
        draft.upcoming |= Marks() if trimmed(directive.body) else marks
