"""Read a lesson of any format into located blocks."""

import hashlib
import os
from pathlib import Path

from lessoncheck.model.lesson import Lesson
from lessoncheck.read.decoding import decode, read_bytes
from lessoncheck.read.draft import Draft
from lessoncheck.read.formats import read_into


def read_lesson(path: Path | str) -> Lesson:
    """The lesson in a file. Raises `UnreadableLessonError`, which names the cause."""
    path = Path(path)
    return lesson_from(path, read_bytes(path))


def lesson_from(path: Path, data: bytes) -> Lesson:
    """The lesson that `path` would hold if these were its bytes."""
    draft = Draft(path, included={Path(os.path.realpath(path))})
    format_ = read_into(draft, decode(data))
    digest = hashlib.sha256(data).hexdigest()
    return Lesson(path, format_, tuple(draft.blocks), digest, draft.timeout, tuple(draft.markers))
