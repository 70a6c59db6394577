"""Sphinx directives, which mean the same in reST and in MyST."""

import platform
import re
from typing import NamedTuple

from lessoncheck.model.lesson import Stage
from lessoncheck.read.code_blocks import add_cell
from lessoncheck.read.comments import requirement_marks
from lessoncheck.read.draft import Draft, Reader
from lessoncheck.read.includes import add_file
from lessoncheck.read.lines import Line, Lines, dedented, first_where, joined, next_filled, trimmed
from lessoncheck.read.listings import Label, add_listing, language_of
from lessoncheck.read.markers import Marks, flag_marks, option_marks
from lessoncheck.read.pasted.line_shapes import is_output_label
from lessoncheck.read.sessions import is_session
from lessoncheck.read.sites import load_yaml
from lessoncheck.read.table_syntax import csv_rows, list_rows

OPTION = re.compile(r"[ \t]*+:([\w -]++):(?:[ \t]++(.*)|$)")

_LISTINGS = {"code", "code-block", "sourcecode", "parsed-literal"}
_CELLS = {"code-cell", "jupyter-execute", "ipython", "nbinput"}
_STAGES: dict[str, Stage] = {
    "testsetup": "setup",
    "doctest": "test",
    "testcode": "test",
    "testcleanup": "cleanup",
}
_OUTPUTS = {"testoutput", "nboutput"}
_FOREIGN = {"mermaid", "graphviz", "tikz", "uml", "raw-cell"}
_NO_TEXT = {"toctree", "tableofcontents", "contents", "index", "raw", "meta", "bibliography"}
_ADMONITIONS = {"note", "tip", "hint", "warning", "caution", "important", "attention", "seealso"}
_NAMES_A_THING = {"only", "currentmodule", "module", "rst-class", "role"}
_TABLES = {"list-table": list_rows, "csv-table": csv_rows}
VERBATIM = {*_LISTINGS, *_CELLS, *_STAGES, *_OUTPUTS, *_FOREIGN, *_TABLES}


class Directive(NamedTuple):
    name: str  # in lower case
    argument: Line  # the rest of its first line
    options: dict[str, object]
    body: Lines


def _parsed(name: str, argument: Line, body: Lines) -> Directive:
    """Options open the body, as `:key: value` lines or as YAML between dashes."""
    options: dict[str, object] = {}
    index = 0
    if body and body[0].text.strip() == "---":
        end = first_where(body, 1, lambda text: text.strip() == "---")
        if end < len(body):
            options, index = dict(load_yaml(joined(body[1:end]))), end + 1
    header: list[Line] = []
    while index < len(body) and (option := OPTION.match(body[index].text)):
        key, value, depth = option[1].lower(), option[2] or "", body[index].indent
        if (name, key) == ("csv-table", "header") and value:  # a row of the table
            header = [body[index].drop(option.start(2))]
        index += 1
        wraps = value or key in ("caption", "options", "skipif")
        while wraps and index < len(body) and not body[index].blank and body[index].indent > depth:
            value, index = f"{value} {body[index].text.strip()}", index + 1
        options[key] = value.strip()
    if header:  # the options under it are as good as blank lines
        header += [it.becoming("") for it in body[:index] if it.number > header[0].number]
    content = [*header, *body[index:]] if header else body[next_filled(body, index) :]
    return Directive(name, argument.unindented(), options, content)


def add_directive(draft: Draft, name: str, argument: Line, body: Lines, read: Reader) -> None:
    """`read` reads the text of an admonition or any other container."""
    name, argument, options, body = directive = _parsed(name.lower(), argument, body)
    flags = [key for key, value in options.items() if value == "" or key == "raises"]
    marks = flag_marks(flags) | option_marks(options)
    language = argument.text.strip().partition(" ")[0]
    if name in _LISTINGS:
        output = any(is_output_label(str(options.get(key))) for key in ("caption", "class"))
        add_listing(draft, body, Label(language, output=output, marks=marks))
    elif name in _CELLS or name in _STAGES:
        _add_cell(draft, directive, marks)
    elif name in _OUTPUTS:
        codes = [draft.test_code.pop(group, None) for group in _groups(directive)]
        draft.awaiting_output = next((it for it in codes if it is not None), draft.awaiting_output)
        add_listing(draft, body, Label(output=True, bound=True, marks=marks))
    elif name in _FOREIGN:
        add_listing(draft, body, Label(name))
    elif name.startswith("doctest-"):
        _add_doctestplus(draft, directive, read)
    elif name == "include" and not options.keys() & {"literal", "code"}:
        add_file(draft, argument, options, read)
    elif name in ("include", "literalinclude"):
        draft.add_code([argument], Marks(skip="a listing of another file"), "text")
    elif name == "eval":
        add_cell(draft, [argument], Marks(hidden=True), draft.language)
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
        if name in _TABLES:
            draft.add_table(dedented(trimmed(body)), _TABLES[name])
        else:
            read(body, draft)


def _add_cell(draft: Draft, directive: Directive, marks: Marks) -> None:
    name, argument, options, body = directive
    language = "python"
    if name in ("code-cell", "nbinput"):  # under a magic, the argument only picks the colours
        named = not joined(body).startswith("%%") and argument.text.strip().partition(" ")[0]
        language = named or draft.language
    if name in _STAGES:
        draft.has_tests = True
        marks |= Marks(groups=_groups(directive), stage=_STAGES[name])
        marks["hidden"] = marks.get("hidden", False) or _STAGES[name] != "test"
    if name == "doctest" and not _is_for_this_python(version := str(options.get("pyversion", ""))):
        marks["skip"] = f"marked pyversion: {version}"
        marks["options"] = marks.get("options", frozenset()) | {"SKIP"}
    if name == "ipython" and "doctest" not in options and is_session(body):
        marks["ignore_output"] = "Sphinx replaces this output when it builds the page"
    if name == "ipython" and not is_session(body) and "@s" in (source := joined(trimmed(body))):
        marks["stands_for"] = re.sub(r"(?m)^([ \t]*)@(?=savefig|suppress)", r"\1#", source)
    label = Label(language, cell=True, marks=marks)
    if "load" in options:  # the file takes the place of the body
        add_file(draft, argument, options, lambda lines, _: add_listing(draft, lines, label))
    else:
        add_listing(draft, body, label)
    if name == "testcode":
        draft.test_code |= dict.fromkeys(_groups(directive), draft.awaiting_output)


def _groups(directive: Directive) -> tuple[str, ...]:
    named = directive.argument.text.strip() if directive.name != "nboutput" else ""
    return tuple(dict.fromkeys(name.strip() for name in (named or "default").split(",")))


def _is_for_this_python(versions: str) -> bool:
    if not versions:
        return True
    from packaging.specifiers import InvalidSpecifier, SpecifierSet

    try:
        return SpecifierSet(versions).contains(platform.python_version(), prereleases=True)
    except InvalidSpecifier:
        return True  # Sphinx warns, and runs the test


def _add_doctestplus(draft: Draft, directive: Directive, read: Reader) -> None:
    if directive.name.startswith("doctest-requires"):
        marks = requirement_marks(directive.argument.text)
    else:
        marks = Marks(skip=f"marked {directive.name}")
    outer, draft.region = draft.region, draft.region | marks
    read(directive.body, draft)
    if not directive.name.endswith("-all"):
        draft.region = outer
        draft.upcoming |= Marks() if trimmed(directive.body) else marks
