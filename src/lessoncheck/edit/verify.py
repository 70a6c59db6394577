"""Refuse edits that would do more than swap a value or an output."""

import os
import textwrap
from collections.abc import Sequence

from lessoncheck.edit.page_edits import EditRefusedError, output_lines
from lessoncheck.model.errors import UnreadableLessonError
from lessoncheck.model.finding import Edit, NewOutput
from lessoncheck.model.lesson import Block, Code, Lesson, Output, Table
from lessoncheck.read import lesson_from
from lessoncheck.read.lines import LINE_END
from lessoncheck.read.records import includers_in
from lessoncheck.read.sites import project_of
from lessoncheck.text.phrases import spoken


def check_edits(lesson: Lesson, edits: Sequence[Edit]) -> None:
    for edit in edits:
        if isinstance(edit, NewOutput):
            known = 0 <= edit.block < len(lesson.blocks)
            if not (known and isinstance(lesson.blocks[edit.block], Output)):
                raise EditRefusedError(f"block {edit.block} of the lesson is not an output")
        elif not edit.old or LINE_END.search(edit.new):
            raise EditRefusedError(
                f"the correction on line {edit.place.line} must swap text within that line"
            )
        new = edit.text if isinstance(edit, NewOutput) else edit.new
        # The text of a script may stand in a long string, and what follows its end would run.
        if lesson.format == "percent" and ('"""' in new or "'''" in new):
            raise EditRefusedError("the new text could end a string of the script; edit it by hand")
    if lesson.format != "notebook" and any(_is_in_output(lesson, edit) for edit in edits):
        page = includers_in(project_of(lesson.path)).get(os.path.realpath(lesson.path))
        if page:
            raise EditRefusedError(
                f"its outputs may be right in {page.name}, which includes it; edit it by hand"
            )


def _is_in_output(lesson: Lesson, edit: Edit) -> bool:
    return isinstance(edit, NewOutput) or any(
        isinstance(block, Output) and block.line <= edit.place.line <= block.last_line
        for block in lesson.blocks
    )


def check_result(lesson: Lesson, data: bytes, edits: Sequence[Edit]) -> None:
    """Read the result back: what a program printed must not have become markup or code."""
    try:
        result = lesson_from(lesson.path, data, trusted=lesson.trusted)
    except UnreadableLessonError as error:
        raise EditRefusedError(f"the result could not be read back: {error}") from error
    outputs = {edit.block: edit for edit in edits if isinstance(edit, NewOutput)}
    for index, (old, new) in enumerate(zip(lesson.blocks, result.blocks, strict=False)):
        if index not in outputs:
            same = old.text.count("\n") == new.text.count("\n")
        elif isinstance(old, Output) and old.stored is not None:
            same = True  # a string in JSON can hold anything
        else:
            same = _plain(new.text.split("\n")) == _plain(output_lines(lesson, outputs[index]))
        if not same or _shape(old) != _shape(new):
            raise _changed_structure(old)
    if len(result.blocks) != len(lesson.blocks) or result.format != lesson.format:
        raise _changed_structure(lesson.blocks[max(outputs, default=-1)])


def _shape(block: Block) -> object:
    match block:
        case Code():
            return "code", block.cell, block.language, block.skip, block.session, block.may_raise
        case Output():
            return "output", block.cell, block.code
        case Table():
            return "table", block.cell, [len(row) for row in block.rows]
    return "prose", block.cell


def _plain(lines: list[str]) -> str:
    return textwrap.dedent("\n".join(line.rstrip() for line in lines))


def _changed_structure(block: Block) -> EditRefusedError:
    where = spoken(block.place())
    return EditRefusedError(
        f"the new text would change the lesson's structure at {where}; edit it by hand"
    )
