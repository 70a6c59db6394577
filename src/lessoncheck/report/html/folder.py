"""Put pages into a folder without touching any file that is not a page of ours."""

import hashlib
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path, PurePosixPath

from lessoncheck.model.errors import UsageError
from lessoncheck.stores.atomic import replace_file

INDEX = "index.html"
LESSONS = "pages"


class ReportRefusedError(UsageError):
    """The report cannot be written where it was asked for. The message names the file."""


def page_names(lessons: Iterable[str]) -> list[str]:
    """A page for each lesson. Its name depends on that lesson alone, so that links keep working."""
    pages: dict[str, None] = {}
    for lesson in lessons:
        stem = slug(PurePosixPath(lesson).stem).lower() or "lesson"
        digest = hashlib.sha256(lesson.encode(errors="backslashreplace"))
        while (page := f"{LESSONS}/{stem}-{digest.hexdigest()[:8]}.html") in pages:
            digest.update(b"again")
        pages[page] = None
    return list(pages)


def slug(text: str) -> str:
    """What of a text is safe in a file name and in an address."""
    return re.sub(r"[^A-Za-z0-9_.]+", "-", text)[:80].strip("-.")


def write_pages(folder: Path, pages: Mapping[str, Callable[[], str]]) -> None:
    """Write each page, rendering one at a time, and remove the pages that are left from before."""
    try:
        _refuse_other_files(folder, pages)
        (folder / LESSONS).mkdir(parents=True, exist_ok=True)
        for name, render in pages.items():
            replace_file(folder / name, _signature(name) + render().encode())
        for path in [*folder.glob("*.html"), *folder.glob(f"{LESSONS}/*.html")]:
            name = path.relative_to(folder).as_posix()
            if name not in pages and _is_ours(folder, name):
                path.unlink()
    except OSError as error:
        raise ReportRefusedError(
            f"Cannot write the report to {folder}: {error.strerror}. Choose another folder."
        ) from error


def _refuse_other_files(folder: Path, names: Iterable[str]) -> None:
    lessons = folder / LESSONS
    blocked = [lessons] if lessons.is_symlink() or lessons.is_file() else []
    for name in names:
        path = folder / name
        if path.is_symlink() or (path.exists() and not _is_ours(folder, name, or_cut_short=True)):
            blocked.append(path)
    if blocked:
        raise ReportRefusedError(
            f"The report would overwrite {blocked[0]}, which lessoncheck did not make. "
            "Move it, or choose another folder."
        )


def _signature(name: str) -> bytes:
    # It holds the page's own name, so a copy that someone saved under another is theirs.
    return f"<!doctype html><!-- {name}, made by lessoncheck -->".encode(errors="replace")


def _is_ours(folder: Path, name: str, *, or_cut_short: bool = False) -> bool:
    path, signature = folder / name, _signature(name)
    if path.is_symlink() or not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(len(signature))
    return start == signature or (or_cut_short and signature.startswith(start))
