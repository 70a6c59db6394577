"""Files that a lesson pulls in. Their cells run, so that the names they define exist."""

import os
from pathlib import Path

from lessoncheck.model.errors import UnreadableLessonError
from lessoncheck.model.lesson import Code
from lessoncheck.read.decoding import decode, read_bytes
from lessoncheck.read.draft import Draft
from lessoncheck.read.formats import FORMATS, read_into
from lessoncheck.read.lines import Line
from lessoncheck.read.markers import Marks


def add_include(draft: Draft, line: Line, target: str) -> None:
    """The included cells are located at `line`. Their text is checked in their own file."""
    path = draft.path.parent / target
    if target.startswith("/"):  # from the root of the project, which is some folder above
        candidates = (folder / target.lstrip("/") for folder in draft.path.absolute().parents)
        path = next((candidate for candidate in candidates if candidate.is_file()), path)
    identity = Path(os.path.realpath(path))
    if path.suffix.lower() not in FORMATS or identity in draft.included:
        return
    draft.included.add(identity)
    try:
        cells = _cells_of(path, draft)
    except UnreadableLessonError as error:
        draft.add_code([line], Marks(skip=f"includes {target}, but {error}"), "text")
        return
    for cell in cells:
        marks = Marks(stands_for=cell.source, hidden=True, may_raise=cell.may_raise)
        draft.add_code([line], draft.everywhere | draft.region | marks)


def _cells_of(path: Path, outer: Draft) -> list[Code]:
    draft = Draft(path, has_cells=outer.has_cells, included=outer.included, depth=outer.depth)
    with draft.nested():
        read_into(draft, decode(read_bytes(path)))
    return [block for block in draft.blocks if isinstance(block, Code) and block.skip is None]
