"""Apply corrections to a lesson's file, and change no other byte of it."""

import difflib
import hashlib
import json
import os
import re
import stat
from collections.abc import Sequence
from pathlib import Path

from lessoncheck.edit.notebook_edits import notebook_splices
from lessoncheck.edit.page_edits import EditRefusedError, page_splices, spliced
from lessoncheck.edit.verify import check_edits, check_result
from lessoncheck.model.errors import UnreadableLessonError
from lessoncheck.model.finding import Edit
from lessoncheck.model.lesson import Lesson
from lessoncheck.read.decoding import read_bytes
from lessoncheck.stores.atomic import replace_file

__all__ = ["EditRefusedError", "diff", "edited", "write"]

_LINE = re.compile(r"[^\n]*+\n|[^\n]++")  # in a patch, a carriage return is just a character


def edited(lesson: Lesson, edits: Sequence[Edit]) -> bytes:
    """The bytes of the lesson's file after the edits. Nothing is written."""
    check_edits(lesson, edits)
    whole = _unchanged_bytes(lesson).decode()
    text = whole.removeprefix("\ufeff")
    splices = notebook_splices if lesson.format == "notebook" else page_splices
    result = whole[: len(whole) - len(text)] + spliced(text, splices(lesson, text, edits))
    new = result.encode(errors="replace")
    check_result(lesson, new, edits)
    return new


def diff(lesson: Lesson, edits: Sequence[Edit]) -> str:
    """The edits as a patch for `git apply` or `patch -p1`, run in the working directory."""
    old, new = _unchanged_bytes(lesson).decode(), edited(lesson, edits).decode()
    headers = _header("a", lesson.path), _header("b", lesson.path)
    lines = difflib.unified_diff(_LINE.findall(old), _LINE.findall(new), *headers)
    unended = "\n\\ No newline at end of file\n"
    return "".join(line if line.endswith("\n") else line + unended for line in lines)


def _header(side: str, path: Path) -> str:
    """Neither tool follows a link or takes an absolute path, so name the file from here."""
    real, here = Path(os.path.realpath(path)), Path.cwd()
    name = (side / real.relative_to(here if real.is_relative_to(here) else real.anchor)).as_posix()
    if re.search(r'["\\\t\n]', name):
        return json.dumps(name, ensure_ascii=False)  # spells these four as C does
    return f"{name}\t" if " " in name else name


def write(lesson: Lesson, edits: Sequence[Edit]) -> None:
    """Apply all of the edits at once, or raise `EditRefusedError` and leave the file alone."""
    new = edited(lesson, edits)
    try:
        # Renaming over a file needs no right to write it, and root may write anything.
        if not (lesson.path.stat().st_mode & stat.S_IWUSR and os.access(lesson.path, os.W_OK)):
            raise EditRefusedError("the file is read-only; make it writable, or use --diff")
        _unchanged_bytes(lesson)  # once more, as checking the result may have taken a while
        replace_file(lesson.path, new)
    except OSError as error:
        raise EditRefusedError(
            f"the file cannot be written ({error.strerror}); check its folder, or use --diff"
        ) from error


def _unchanged_bytes(lesson: Lesson) -> bytes:
    try:
        data = read_bytes(lesson.path)
    except UnreadableLessonError as error:
        raise EditRefusedError(f"the file changed since it was read: {error}") from error
    if hashlib.sha256(data).hexdigest() != lesson.digest:
        raise EditRefusedError("the file changed since it was read; run the command again")
    return data
