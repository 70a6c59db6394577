"""Add a block of code to a lesson, whichever format it came from."""

from lessoncheck.read.draft import Draft
from lessoncheck.read.lines import Lines, joined, trimmed
from lessoncheck.read.marks import Marks, comment_marks


def add_cell(draft: Draft, lines: Lines, marks: Marks, language: str = "python") -> int | None:
    if not (lines := trimmed(lines)):
        return None
    marks = draft.take_marks() | marks | comment_marks(joined(lines))
    if language != "python":
        marks["skip"] = f"not Python ({language})"
    return draft.add_code(lines, marks, language)
