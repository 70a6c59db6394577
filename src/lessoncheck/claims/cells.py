"""The cells that a claim is about."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from lessoncheck.claims.passages import squeeze
from lessoncheck.model.lesson import Block, Lesson
from lessoncheck.model.run import Request, Run
from lessoncheck.model.settings import Settings

_SECONDS = 60


def cells_with(lesson: Lesson, words: str) -> list[int]:
    """The block index of every cell that contains `words`."""
    return [at for at, cell in lesson.codes.items() if squeeze(words) in squeeze(cell.text)]


def run_cells(*groups: Sequence[Block]) -> list[Run]:
    """Run each group of cells as a lesson of its own, in an empty folder, for a minute at most.

    The results of a group are numbered as its cells are, from 0.
    """
    from lessoncheck.run.pool import run_lessons

    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(root=Path(folder), cache=False, timeout=_SECONDS)
        lessons = [Lesson(Path(folder, "cells.txt"), "plain", tuple(group)) for group in groups]
        return run_lessons([Request(lesson, settings) for lesson in lessons], jobs=1)
