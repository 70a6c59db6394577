"""Read a lesson of any format into located blocks."""

import hashlib
import os
from pathlib import Path

from lessoncheck.model.lesson import Lesson
from lessoncheck.read.arranging import arranged
from lessoncheck.read.decoding import decode, read_bytes
from lessoncheck.read.draft import Draft
from lessoncheck.read.formats import read_into


def read_lesson(path: Path | str, *, trusted: bool = False) -> Lesson:
    """The lesson in a file. Raises `UnreadableLessonError`, which names the cause.

    Only a lesson that is `trusted` to run may include files from outside its project.
    """
    path = Path(path)
    return lesson_from(path, read_bytes(path), trusted=trusted)


def lesson_from(path: Path, data: bytes, *, trusted: bool = False) -> Lesson:
    """The lesson that `path` would hold if these were its bytes."""
    draft = Draft(path, trusted, including=[Path(os.path.realpath(path))])
    format_ = read_into(draft, decode(data))
    return Lesson(
        path,
        format_,
        arranged(draft),
        digest=hashlib.sha256(data).hexdigest(),
        timeout=draft.timeout,
        markers=tuple(draft.markers),
        cwd=draft.cwd,
        trusted=trusted,
        includes=frozenset(draft.included),
    )
