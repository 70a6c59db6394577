"""`lessoncheck.lock`: which result each number in the prose restates."""

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

from lessoncheck.model.lesson import Lesson
from lessoncheck.stores.atomic import replace_json

LOCK_NAME = "lessoncheck.lock"
VERSION = 1


class LockError(Exception):
    """The lock cannot be read or written. The message names the cause and the next step."""


@dataclass(frozen=True, order=True, kw_only=True)
class Tie:
    """A number and the result that it restates. Neither is known by its position in the file."""

    sentence: str  # with its numbers masked; for a table, the row and column labels
    nth: int  # which number of that sentence, from 0
    repeat: int  # which of the lesson's sentences that read alike, from 0
    stated: str
    printed: str  # the result, when the tie was made
    label: str  # the words printed with the result
    shared: bool  # whether other cells printed that label too
    item: int  # which of the cell's results with that label, from 0
    items: int  # how many of those there were
    code: str  # the expression that printed it
    cell: str  # a digest of that cell's code
    copy: int  # which of the cells with that very code, from the nearest
    factor: float  # from the result as printed to the number as meant: 0.01 for "83.4" as 83.4%
    unique: bool  # false if the number could as well have restated another result


@dataclass(frozen=True)
class Lock:
    path: Path
    lessons: Mapping[str, tuple[Tie, ...]] = field(default_factory=dict)

    def ties_of(self, lesson: Lesson) -> tuple[Tie, ...]:
        return self.lessons.get(self._key(lesson), ()) if self.lessons else ()

    def with_ties(self, lesson: Lesson, ties: Iterable[Tie]) -> "Lock":
        lessons = {**self.lessons, self._key(lesson): tuple(sorted(ties))}
        return Lock(self.path, {name: ties for name, ties in lessons.items() if ties})

    def _key(self, lesson: Lesson) -> str:
        return Path(os.path.relpath(lesson.path.resolve(), self.path.parent.resolve())).as_posix()


def load_lock(folder: Path) -> Lock:
    """The lock in `folder`, which is empty if there is none yet."""
    path = folder / LOCK_NAME
    if not os.path.lexists(path):  # a link to nothing is no absent lock: saving would follow it
        return Lock(path)
    try:
        data = json.loads(path.read_bytes())
        if data["version"] > VERSION:
            raise LockError(
                f"{path} has format {data['version']}, and this lessoncheck reads up to "
                f"{VERSION}. Upgrade lessoncheck."
            )
        lessons = {name: tuple(map(_tie, ties)) for name, ties in data["lessons"].items()}
    except OSError as error:
        raise LockError(f"{path} cannot be read: {error.strerror}.") from error
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise LockError(
            f"{path} is damaged ({type(error).__name__}: {error}). Restore it from version "
            "control, or delete it and run `lessoncheck lock`."
        ) from error
    return Lock(path, lessons)


def _tie(entry: dict[str, Any]) -> Tie:
    tie = Tie(**entry)
    for part in fields(Tie):
        value = entry[part.name]
        kinds = (int, float) if part.type is float else (part.type,)
        if type(value) not in kinds or (isinstance(value, int | float) and not 0 <= value < 1e9):
            raise TypeError(f"{part.name} is {value!r}")
    return tie


def save_lock(lock: Lock) -> None:
    load_lock(lock.path.parent)  # refuses to replace a file that this release cannot read
    lessons = {name: list(map(asdict, lock.lessons[name])) for name in sorted(lock.lessons)}
    try:
        replace_json(lock.path, {"version": VERSION, "lessons": lessons})
    except OSError as error:
        raise LockError(f"{lock.path} cannot be written: {error.strerror}.") from error
