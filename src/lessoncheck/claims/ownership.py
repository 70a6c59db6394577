"""Which file of claims belongs to which lesson, and which has lost its lesson."""

import ast
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path

from lessoncheck.claims.wording import readable_records, recorded_as, seal_file
from lessoncheck.model.errors import UnreadableLessonError
from lessoncheck.model.finding import Finding, Review
from lessoncheck.model.lesson import Lesson
from lessoncheck.model.settings import Settings
from lessoncheck.read import read_lesson
from lessoncheck.read.records import lessons_in


def claims_files(lesson: Lesson, folder: Path) -> list[Path]:
    """`folder/NAME.py`, and any file that was recorded for this lesson under another name."""
    files = sorted(folder.glob("*.py"))
    named = [file for file in files if is_named_after(file, lesson.path)]
    named = [file for file in named if file.stem == lesson.path.stem] or named[:1]
    return [it for it in files if it in named or _follows(it, lesson, has_own=bool(named))]


def _follows(file: Path, lesson: Lesson, *, has_own: bool) -> bool:
    """A lesson with claims of its own is no new name for another."""
    records = readable_records(file)
    if has_own and ".drafted" not in file.name:
        return lesson.path.resolve() in records
    return recorded_as(lesson, records, named=False) is not None


def is_named_after(file: Path, lesson: Path) -> bool:
    """An underscore may stand for a hyphen, as in any module's name."""
    names = {path.stem.casefold().replace("-", "_") for path in (file, lesson)}
    return len(names) == 1 and file.resolve() != lesson.resolve()


def orphaned_claims(lessons: Mapping[Path, Settings]) -> list[Review]:
    """An error for each file of claims that no lesson of the project would be held to."""
    reviews = []
    for folder, root in {it.claims: it.root for it in lessons.values() if it.claims}.items():
        for file in _orphans(sorted(folder.glob("*.py")), root, lessons):
            if _is_claims_file(file):
                name = (
                    file.relative_to(Path.cwd()) if Path.cwd() in file.parents else file
                ).as_posix()
                message = (
                    f"No lesson is called {file.stem}, so these claims are not checked. "
                    "Name the file after its lesson, or delete it."
                )
                error = Finding(
                    lesson=name, rule="orphan", kind="file", verdict="error", message=message
                )
                reviews.append(Review(name, (error,)))
    return reviews


def serves_a_lesson(folder: Path, lessons: Mapping[Path, Settings]) -> bool:
    """Whether any file in `folder` belongs to one of these lessons, or to another nearby."""
    files = sorted(folder.resolve().glob("*.py"))
    return _orphans(files, next(iter(lessons.values())).root, lessons) != files


def _orphans(files: list[Path], root: Path, checked: Collection[Path]) -> list[Path]:
    """The project is searched only for the files that nothing else accounts for."""

    def has_lesson(file: Path) -> bool:
        records = readable_records(file)
        if any(is_named_after(file, it) for it in checked) or any(map(Path.exists, records)):
            return True
        if not _is_claims_file(file):
            return False
        project = [*checked, *lessons_in(file.parent.parent), *lessons_in(root)]
        if any(is_named_after(file, it) for it in project):
            return True
        for path in dict.fromkeys(project) if records else ():
            with suppress(UnreadableLessonError):
                if file in claims_files(read_lesson(path), file.parent):
                    return True
        return False

    return [file for file in files if not has_lesson(file)]


def _is_claims_file(file: Path) -> bool:
    """A helper module declares no claim, or is there for its neighbours to import."""
    if seal_file(file).exists():
        return True
    uses = _uses(file)
    neighbours = [it for it in file.parent.glob("*.py") if it != file]
    uses = uses.union(*(_uses(it) for it in neighbours if it.stem in uses))
    declaring = ("claim", "untestable", "drafted", "*")
    declares = not uses.isdisjoint(f"lessoncheck.{it}" for it in declaring)
    return declares and not any(file.stem in _uses(it) for it in neighbours)


def _uses(file: Path) -> set[str]:
    """The modules that a file imports, and the dotted names that it takes from them."""
    names = set()
    with suppress(OSError, SyntaxError, ValueError):
        for node in ast.walk(ast.parse(file.read_bytes())):
            match node:
                case ast.Import():
                    names |= {alias.name for alias in node.names}
                case ast.ImportFrom(module=str(module)):
                    names |= {module, *(f"{module}.{alias.name}" for alias in node.names)}
                case ast.Attribute(attr="claim" | "untestable" as name):
                    names.add(f"lessoncheck.{name}")
    return names
