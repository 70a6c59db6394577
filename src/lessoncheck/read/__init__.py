"""Read a lesson of any format into located blocks."""

import hashlib
from importlib import import_module
from pathlib import Path

from lessoncheck.lesson import Format, Lesson
from lessoncheck.read.draft import Draft
from lessoncheck.read.files import decode, format_of, read_bytes


def read_lesson(path: Path | str) -> Lesson:
    """The lesson in a file. Raises `UnreadableLessonError`, which names the cause."""
    path = Path(path)
    return lesson_from(path, read_bytes(path))


def lesson_from(path: Path, data: bytes) -> Lesson:
    """The lesson that `path` would hold if these were its bytes."""
    text = decode(data)
    format_: Format = format_of(path, text)
    draft = Draft(path)
    # Each format has a module of its name, loaded on demand to keep start-up short.
    import_module(f"{__name__}.{format_}").read(text, draft)
    digest = hashlib.sha256(data).hexdigest()
    return Lesson(path, format_, tuple(draft.blocks), digest, draft.timeout)
