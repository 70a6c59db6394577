"""Comments that hold an expression: pins start with `=`, and sentence tests with `?`."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from lessoncheck.model.lesson import Code, Lesson, Place, Prose, Table
from lessoncheck.text.markup import comments, is_rest_annotation, without_comments

_IN_REST = re.compile(r"\.\. (?P<comment>[=?](?:(?!\n\s*\.\. [=?]).)*)", re.DOTALL)


class Annotation(NamedTuple):
    text: str  # what follows its sign, on one line
    after: int  # how many code blocks stand before it
    place: Place
    block: int  # index of the block that holds it
    start: int  # within that block
    above: int | None  # its own block or, if that shows nothing, the paragraph or table before
    is_rest: bool


def annotations_in(lesson: Lesson, sign: Literal["=", "?"]) -> Iterator[Annotation]:
    after, above = 0, None
    for index, block in enumerate(lesson.blocks):
        after += isinstance(block, Code)
        if not isinstance(block, Prose | Table):
            above = None
            continue
        is_rest = isinstance(block, Prose) and is_rest_annotation(block.text)
        if not (is_rest or "<!--" in block.text):
            above = index
            continue
        if not is_rest and without_comments(block.text).strip():
            above = index
        for comment in _IN_REST.finditer(block.text) if is_rest else comments(block.text):
            body, start = comment["comment"].strip(), comment.start()
            if body.startswith(sign) and not body.startswith(2 * sign):  # as a divider does
                text = body[1:].replace("\n", " ").strip()
                text = text.replace("\\|", "|") if isinstance(block, Table) else text
                yield Annotation(text, after, block.place(start), index, start, above, is_rest)
