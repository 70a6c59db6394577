"""Read a lesson of any format into located blocks.

A reader (`notebook`, `markdown`, `percent`, `rest` or `pasted/`) peels the markup off `lines` and
adds what is left to a `draft`: text through `paragraphs`, and every other block through `listings`,
which tells code from output. `markers`, `comments`, `directives`, `includes` and `metadata` hold
the conventions that formats share. Last, `asides` and `arranging` settle what runs, and when.
"""

import hashlib
import os
from importlib import import_module
from pathlib import Path

from lessoncheck.model.lesson import Lesson
from lessoncheck.read.arranging import arranged
from lessoncheck.read.asides import skip_unsafe_listings
from lessoncheck.read.decoding import decode, read_bytes
from lessoncheck.read.draft import Draft
from lessoncheck.read.formats import format_of


def read_lesson(path: Path | str, *, trusted: bool = False) -> Lesson:
    """The lesson in a file. Raises `UnreadableLessonError`, which names the cause.

    Only a lesson that is `trusted` to run may include files from outside its project.
    """
    path = Path(path)
    return lesson_from(path, read_bytes(path), trusted=trusted)


def lesson_from(path: Path, data: bytes, *, trusted: bool = False) -> Lesson:
    """The lesson that `path` would hold if these were its bytes."""
    draft = Draft(path, trusted, including=[Path(os.path.realpath(path))])
    format_ = format_of(path, text := decode(data))
    # Readers are loaded on demand, to keep start-up short.
    reader = "pasted.pasted_page" if format_ == "plain" else format_
    import_module(f"{__package__}.{reader}").read(text, draft)
    skip_unsafe_listings(draft)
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
