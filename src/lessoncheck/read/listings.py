"""Decide what a block set apart from the text is: code to run, an output, or neither."""

import re
from dataclasses import dataclass, field

from lessoncheck.model.lesson import Code, Output, Prose
from lessoncheck.read.code_blocks import add_cell, add_commented_cell
from lessoncheck.read.draft import Draft
from lessoncheck.read.fragments import fragment_reason, is_command
from lessoncheck.read.lines import Lines, dedented, joined, trimmed
from lessoncheck.read.markers import Marks
from lessoncheck.read.pasted import line_shapes
from lessoncheck.read.pasted.code_in_text import is_program
from lessoncheck.read.sessions import add_session, is_session
from lessoncheck.source.expected_prints import Printing, printing_of
from lessoncheck.text.markup import visible
from lessoncheck.text.sentences import sentence_spans

_PYTHON = re.compile(r"i?py(?:thon)?[\d.]*|pycon|doctest|python-(?:repl|console)|pyodide.*")
_OUTPUT = re.compile(
    r"(?:expected-|cell-)?(?:output|out|stdout|result)s?|cell-output-.*|pytb|error"
)
_TEXT = {"text", "txt", "plain", "plaintext", "none", "raw", "nohighlight", "default", "log"}
_TERMINAL = {"console", "shell", "bash", "sh", "terminal", "shell-session", "json"}

_SAYS_ROUGHLY = re.compile(
    r"something like|roughly like|similar to(?= this| the following| below|:)"
    r"|\b(?:your\w*|exact|outputs?|results?|numbers?|values?|tim\w+)(?: \w++){0,3}"
    r" (?:may|might|will) (?:vary|differ)",
    re.IGNORECASE,
)
_FILE_LISTING = re.compile(r"[├└]─|^[|`+]-- \S|^[d-][rwx-]{9}|\A[\w.-]++/$", re.MULTILINE)
_NEVER_CODE = re.compile(r"(?:array|tensor)\(\[|<class |<\w[\w.]++ (?:object )?at 0x")
_MAX_WORDS_BETWEEN = 40  # a sentence or two; after more, the text has moved on from the code


@dataclass(frozen=True)
class Label:
    """What the markup around a listing says about it."""

    language: str = ""  # as written
    cell: bool = False  # the lesson's own tools run it
    output: bool = False
    bound: bool = False  # an output that belongs to its code however much text stands between
    marks: Marks = field(default_factory=Marks)


def language_of(written: str) -> str:
    name = written.lower()
    if _PYTHON.fullmatch(name):
        return "python"
    return "text" if not name or name in _TEXT or names_output(name) else name


def names_output(word: str) -> bool:
    return bool(_OUTPUT.fullmatch(word.lower()))


def add_listing(draft: Draft, lines: Lines, label: Label) -> None:
    marked = label.output or draft.output_is_next or names_output(label.language)
    draft.output_is_next = False
    if not (lines := trimmed(lines)):
        return
    language = language_of(label.language)
    text = joined(lines)
    if marked and language == "python" and is_program(text) and not line_shapes.is_repr(text):
        marked = False  # code in a box that is called "Result" or "Error"
    if is_session(lines) and (language in ("python", "text") or language in _TERMINAL):
        start = len(draft.blocks)
        add_session(draft, lines, label.marks)
        # Test runners pass over IPython transcripts, so authors leave sketches in them.
        if not label.cell and (draft.has_cells or ">>>" not in text):
            draft.asides.append(range(start, len(draft.blocks)))
    elif label.cell:
        add_cell(draft, dedented(lines), label.marks, language)
    elif (code := draft.awaiting_output) is not None and (
        label.bound or _is_output(draft, text, language, marked)
    ):
        _add_output(draft, lines, code, label)
    elif marked:
        _add_stray_output(draft, lines)
    elif language == "python":
        _add_python(draft, dedented(lines), label.marks)
    elif not label.language and is_program(text) and not draft.has_cells:
        start = len(draft.blocks)
        _add_python(draft, dedented(lines), label.marks)
        draft.asides.append(range(start, len(draft.blocks)))
    else:
        add_cell(
            draft, lines, Marks(), "shell" if language == "text" and is_command(text) else language
        )


def _add_python(draft: Draft, lines: Lines, marks: Marks) -> None:
    if draft.has_cells:
        add_cell(draft, lines, Marks(skip="an illustration: not one of the lesson's cells"))
    elif reason := fragment_reason(joined(lines)):
        add_cell(draft, lines, marks | Marks(skip=reason))
    else:
        add_commented_cell(draft, lines, marks)


def _add_output(draft: Draft, lines: Lines, code: int, label: Label) -> None:
    marks = label.marks.copy()
    if reason := marks.pop("skip", None):
        marks["ignore_output"] = reason
        if "SKIP" in marks.get("options", ()):  # Sphinx then leaves out the code as well
            marks["skip"] = reason
    if (reason := draft.upcoming.get("skip")) and "phm" in reason:  # phmutest skips outputs too
        marks["ignore_output"] = draft.upcoming.pop("skip")
    skipped = marks.get("ignore_output") or draft.code_at(code).ignore_output
    if rough := not skipped and _SAYS_ROUGHLY.search(_said_since(draft, code) or ""):
        marks["ignore_output"] = f'the text says "{rough[0]}"'
    marks.pop("hidden", None)
    marks["options"] = draft.code_at(code).options | marks.get("options", frozenset())
    draft.mark(code, marks)
    draft.add_output(lines, code, approximate=bool(rough))


def _add_stray_output(draft: Draft, lines: Lines) -> None:
    """An output that no code can be found for, or the second part of one."""
    if draft.blocks and isinstance(first := draft.blocks[-1], Output) and first.stored is None:
        draft.add_output(lines, first.code)
    else:
        draft.add_code(lines, Marks(skip="an output with no Python block just before it"), "text")


def _said_since(draft: Draft, code: int) -> str | None:
    """The words between a code block and here. None when the text has moved on."""
    words: list[str] = []
    for block in draft.blocks[code + 1 :]:
        if not isinstance(block, Prose):
            return None
        if block.heading and not line_shapes.is_output_label(block.text):
            return None
        words += visible(block.text).split() if block.role != "image" else ()
    return " ".join(words)


def _is_output(draft: Draft, text: str, language: str, marked: bool) -> bool:
    assert draft.awaiting_output is not None
    said = _said_since(draft, draft.awaiting_output)
    if said is None:
        return False
    printing = _printing(draft, draft.awaiting_output)
    near = len(said.split()) <= _MAX_WORDS_BETWEEN
    diagnostic = line_shapes.is_diagnostic(text)
    shows = printing.shows_something or diagnostic
    if marked:
        return not said or line_shapes.is_output_label(said) or (near and shows)
    if is_command(text):
        return False
    if line_shapes.is_output_label(said):
        return language != "python" or not is_program(text)
    if language == "python":  # set as Python for its colours
        is_value = line_shapes.is_literal(text) and (not said or _announces(said))
        return shows and near and (is_value or bool(_NEVER_CODE.match(text)) or diagnostic)
    if not (shows and near) or (language != "text" and language not in _TERMINAL):
        return False
    if any(printing.fits(line) for line in text.split("\n", 20)[:20]):
        return True
    if _FILE_LISTING.search(text) or (is_program(text) and not line_shapes.is_repr(text)):
        return False
    if not said:
        return language in ("text", "console") or line_shapes.is_data(text.partition("\n")[0])
    return _announces(said)


def _announces(said: str) -> bool:
    start, end = sentence_spans(said)[-1]
    return line_shapes.speaks_of_output(said[start:end])


def _printing(draft: Draft, code: int) -> Printing:
    """Earlier cells are gone through once, for the functions that they define."""
    printing = Printing()
    for block in draft.blocks[draft.printers_known : code + 1]:
        if isinstance(block, Code) and block.language == "python":
            printing = printing_of(block.source, draft.printers)
    draft.printers_known = code + 1
    return printing
