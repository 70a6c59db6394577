"""Find the lessons in the files and folders that a user names."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from lessoncheck.model.errors import UnreadableLessonError
from lessoncheck.model.lesson import Code, Lesson
from lessoncheck.read import lesson_from, read_lesson
from lessoncheck.read.asides import free_names
from lessoncheck.read.decoding import decode, read_bytes
from lessoncheck.read.formats import FORMATS
from lessoncheck.read.lines import LINE_END
from lessoncheck.read.pasted.line_shapes import is_heading, is_sentence
from lessoncheck.read.sites import folders_above, is_left_out

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_GENERATED = re.compile(
    r"_?(?:build|site|book)|dist|_freeze|jupyter_execute|node_modules|__pycache__|site-packages"
    r"|.*\.egg-info"
)
_SOURCE_FOLDERS = {"book", "site"}  # generated only if they hold a finished web site
_MAY_INCLUDE = re.compile(rb"include::|\{include\}|< *include |-8<-")
_OPENING = 100_000  # characters that a text file is judged by, so that data costs little
_NOT_LESSONS = re.compile(
    r"(?:requirements|constraints|licen[cs]e|copying|notice|authors|cmakelists|robots)\b", re.I
)

Rules = tuple[tuple[str, "GitIgnoreSpec"], ...]  # each with its folder's real path, outermost first


def find_lessons(paths: Iterable[Path | str]) -> list[Path]:
    """Each lesson once, in the order named. A named file is returned whatever it is."""
    found: dict[str, Path] = {}
    visited: set[str] = set()
    for path in map(Path, paths):
        lessons = [path]
        if os.path.isdir(path):  # noqa: PTH112
            lessons = _without_parts(list(_walk(path, _inherited_rules(path), visited)))
        for lesson in lessons:
            found.setdefault(os.path.realpath(lesson), lesson)
    return list(found.values())


def including_pages(lessons: Iterable[Path]) -> Iterator[Lesson]:
    for path in (it for it in lessons if it.suffix.lower() != ".ipynb"):
        with suppress(UnreadableLessonError):
            if _MAY_INCLUDE.search(data := read_bytes(path)):
                yield lesson_from(path, data)


def _without_parts(lessons: list[Path]) -> list[Path]:
    """No tool runs an included text file on its own, where it may lack the names that it uses."""
    included = {part for page in including_pages(lessons) for part in page.includes}
    return [it for it in lessons if not (os.path.realpath(it) in included and _is_part(it))]


def _is_part(path: Path) -> bool:
    with suppress(UnreadableLessonError):
        if path.suffix.lower() == ".md":
            codes = read_lesson(path).codes.values()
            return bool(free_names("\n".join(code.source for code in codes if not code.skip)))
    return path.suffix.lower() == ".txt"


def _walk(folder: Path, rules: Rules, visited: set[str]) -> Iterator[Path]:
    real = os.path.realpath(folder)
    if real in visited:
        return
    visited.add(real)
    try:
        with os.scandir(folder) as listing:
            # Links come last, so that a lesson goes by its own name where it has two.
            entries = sorted(listing, key=lambda entry: (entry.is_symlink(), entry.name))
    except OSError:
        yield folder  # reading it will say why, where leaving it out would say nothing
        return
    rules += _rules_in(Path(real), ".gitignore")
    tracked = cache(_tracked_in)
    for entry in entries:
        path = folder / entry.name
        is_folder = os.path.isdir(path)  # noqa: PTH112 (unlike Path.is_dir, it never raises)
        if entry.name.startswith(".") or (is_folder and _is_generated(path)):
            continue
        if _is_ignored(f"{real}/{entry.name}", is_folder, rules) and path.name not in tracked(real):
            continue
        if (is_folder or _is_lesson(path)) and not is_left_out(path):
            yield from _walk(path, rules, visited) if is_folder else [path]


def _tracked_in(folder: str) -> set[str]:
    """The entries of a folder that Git tracks, or tracks something in. No rule ignores those."""
    import subprocess

    # A repository could name any program as its monitor, and it may not be trusted to run.
    command = ["git", "-c", "core.fsmonitor=", "ls-files", "-z"]
    try:
        listed = subprocess.run(command, cwd=folder, capture_output=True, check=False).stdout
    except OSError:
        return set()
    return {name.partition("/")[0] for name in os.fsdecode(listed).split("\0")}


def _is_generated(folder: Path) -> bool:
    name = folder.name.lower()
    if name in _SOURCE_FOLDERS:
        return os.path.lexists(folder / "index.html")
    environment = any(os.path.lexists(folder / mark) for mark in ("pyvenv.cfg", "conda-meta"))
    return environment or bool(_GENERATED.fullmatch(name))


def _is_lesson(path: Path) -> bool:
    suffix = path.suffix.lower()
    if suffix not in (".py", ".txt"):
        return suffix in FORMATS and not path.name.endswith(".prompt.md")  # `review` writes those
    try:
        # A lesson in a wrong encoding is still a lesson: reading it will say what to do.
        text = read_bytes(path).decode("utf-8-sig", errors="replace").replace("\0", "")
    except UnreadableLessonError:
        return False
    if suffix == ".txt":
        return not _NOT_LESSONS.match(path.name) and _is_page(path, text)
    from lessoncheck.read.percent import is_lesson

    return is_lesson(path.name, text)


def _is_page(path: Path, text: str) -> bool:
    """A page has code, or headings between its sentences. Data, logs and lists have neither."""
    paragraphs = [part.strip() for part in LINE_END.sub("\n", text[:_OPENING]).split("\n\n")]
    sentences = sum(is_sentence(" ".join(paragraph.split())) for paragraph in paragraphs)
    headings = sum("\n" not in paragraph and is_heading(paragraph) for paragraph in paragraphs)
    if sentences >= 3 and headings >= 2:
        return True
    if not re.search(r"import |print\(|def |>>> |```", text[:_OPENING]):
        return False
    try:
        blocks = lesson_from(path, text[:_OPENING].encode()).blocks
    except UnreadableLessonError:
        return True
    return any(isinstance(block, Code) and block.language == "python" for block in blocks)


def _inherited_rules(folder: Path) -> Rules:
    """The rules of the repository around a folder, unless they ignore that very folder."""
    real = folder.resolve()
    chain = list(folders_above(real / ".gitignore"))
    if not os.path.lexists(chain[-1] / ".git"):
        return ()
    rules = _rules_in(chain[-1], ".git/info/exclude")
    for above in reversed(chain[1:]):
        rules += _rules_in(above, ".gitignore")
    return () if _is_ignored(str(real), True, rules) else rules


def _rules_in(folder: Path, name: str) -> Rules:
    try:
        lines = decode(read_bytes(folder / name)).splitlines()
    except UnreadableLessonError:
        return ()
    from pathspec import GitIgnoreSpec

    valid = []
    for line in lines:
        with suppress(ValueError):  # Git passes over a pattern that it cannot read, too
            GitIgnoreSpec.from_lines([line])
            valid.append(line)
    return ((str(folder), GitIgnoreSpec.from_lines(valid)),)


def _is_ignored(path: str, is_folder: bool, rules: Rules) -> bool:
    for folder, spec in reversed(rules):
        if path.startswith(folder) and len(path) > len(folder):
            relative = path[len(folder) :].lstrip("/\\") + "/" * is_folder
            if (ignored := spec.check_file(relative).include) is not None:
                return ignored
    return False
