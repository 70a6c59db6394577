"""From a path to its text."""

import stat
from pathlib import Path

from lessoncheck.model.errors import UnreadableLessonError

MIB = 1024 * 1024
# Notebooks are large because of their figures; a book's worth of text is about 2 MiB.
MAX_NOTEBOOK_BYTES = 100 * MIB
MAX_TEXT_BYTES = 10 * MIB


def read_bytes(path: Path) -> bytes:
    limit = MAX_NOTEBOOK_BYTES if path.suffix.lower() == ".ipynb" else MAX_TEXT_BYTES
    try:
        status = path.stat()
        # Checked before opening, because opening a pipe waits for a writer.
        if not stat.S_ISREG(status.st_mode):
            kind = "a folder" if stat.S_ISDIR(status.st_mode) else "a pipe, socket or device"
            raise UnreadableLessonError(f"this is {kind}, not a regular file; name a lesson file")
        if status.st_size > limit:
            raise UnreadableLessonError(
                f"the file is too large: {status.st_size / MIB:.1f} MiB, and the limit is "
                f"{limit // MIB} MiB; split the lesson or move its data out"
            )
        return path.read_bytes()
    except OSError as error:
        raise UnreadableLessonError(
            f"the file cannot be opened ({error.strerror}); check its path and permissions"
        ) from error


def decode(data: bytes) -> str:
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise UnreadableLessonError(
            f"the file is not UTF-8 text (byte 0x{error.object[error.start]:02x} on line {line}); "
            "if it is a lesson, save it as UTF-8"
        ) from error
    if "\0" in text:
        raise UnreadableLessonError(
            "the file is binary (it holds NUL bytes); if it is a lesson, save it as UTF-8"
        )
    return text
