"""`lessoncheck.lock`: which result each number in the prose restates."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any

from lessoncheck.model.lesson import Lesson
from lessoncheck.stores.ledger import Ledger, load_entries, save_entries

LOCK_NAME = "lessoncheck.lock"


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

    @property
    def trace(self) -> tuple[str, str]:
        return self.stated, self.sentence


class Lock(Ledger[Tie]):
    def ties_of(self, lesson: Lesson) -> tuple[Tie, ...]:
        return self.lessons.get(self.name_of(lesson.path), ()) if self.lessons else ()

    def with_ties(self, lesson: Lesson, ties: Iterable[Tie]) -> "Lock":
        return Lock(self.path, {**self.lessons, self.name_of(lesson.path): tuple(sorted(ties))})


def load_lock(folder: Path) -> Lock:
    """The lock in `folder` as it was written, which is empty if there is none yet."""
    return Lock(folder / LOCK_NAME, load_entries(folder / LOCK_NAME, _tie, "lock"))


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
    save_entries(lock, asdict)
