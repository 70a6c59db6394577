"""The cells that a claim is about, and the earlier cells that those depend on."""

import ast
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from lessoncheck.claims.passages import squeeze
from lessoncheck.model.lesson import Block, Code, Lesson, Place
from lessoncheck.model.run import Request, Run
from lessoncheck.model.settings import Settings
from lessoncheck.source.flow import Spread, Statement, statements

_SECONDS = 60
_COMMENT = re.compile(r"(?:^|\s)#.*")
_DRAWING = {"plt"}  # `plt.plot(...)` changes a chart, and no value of a later cell


def cells_with(lesson: Lesson, words: str) -> list[int]:
    """The block index of every cell that contains `words`."""
    return [at for at, cell in lesson.codes.items() if squeeze(words) in squeeze(cell.text)]


def modelled_code(lesson: Lesson, named: Iterable[int]) -> str:
    """All the code that can affect the named cells, without its comments and blank lines."""
    cells = set(named)
    every = _parts(tuple(lesson.codes.items()))
    parts = [text for at, text, reach in every if at in cells or reach & cells]
    lines = (line.replace("\xa0", " ").expandtabs(4) for it in parts for line in it.split("\n"))
    return "\n".join(filter(None, (_COMMENT.sub("", line).rstrip() for line in lines)))


@lru_cache(maxsize=8)
def _parts(codes: tuple[tuple[int, Code], ...]) -> list[tuple[int, str, set[int]]]:
    """Each import, and the rest of each cell, with the cells that it can affect."""
    steps = [(at, it) for at, cell in codes for it in statements(cell)]
    groups = defaultdict(list)
    for at, step in steps:  # a cell that lends only an import has no other say in the results
        groups[at, step if isinstance(step.node, ast.Import | ast.ImportFrom) else None].append(
            step
        )
    return [
        (at, "\n".join(step.source for step in group), set(_reach(group, steps)))
        for (at, _), group in groups.items()
    ]


def _reach(group: Sequence[Statement], steps: Iterable[tuple[int, Statement]]) -> Iterator[int]:
    spread = Spread()
    for at, step in steps:
        if cause := spread.causes_of(step):
            yield at
        spread.record(step, cause)
        if step in group:  # modules too, as `np.random.seed(0)` changes later results
            touched = step.names.bound | (step.names.changed - _DRAWING)
            spread.causes.update(dict.fromkeys(touched, (Place(None, step.lines[0]),)))


def run_cells(*groups: Sequence[Block]) -> list[Run]:
    """Run each group of cells as a lesson of its own, in an empty folder, for a minute at most.

    The results of a group are numbered as its cells are, from 0.
    """
    from lessoncheck.run.pool import run_lessons

    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(root=Path(folder), cache=False, timeout=_SECONDS)
        lessons = [Lesson(Path(folder, "cells.txt"), "plain", tuple(group)) for group in groups]
        return run_lessons([Request(lesson, settings) for lesson in lessons], jobs=1)
