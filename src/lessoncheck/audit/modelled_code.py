"""The code that a bundled claim stands in for."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from lessoncheck.model.lesson import Code, Lesson, Place
from lessoncheck.source.flow import Spread, Statement, statements

_COMMENT = re.compile(r"(?:^|\s)#.*")
_DRAWING = {"plt"}  # `plt.plot(...)` changes a chart, and no value of a later cell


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
        is_import = isinstance(step.node, ast.Import | ast.ImportFrom)
        groups[at, step if is_import else None].append(step)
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
