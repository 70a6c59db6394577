"""The cells that a claim is about, and the earlier cells that those depend on."""

import ast
import re
import tempfile
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path

from lessoncheck.claims.passages import squeeze
from lessoncheck.lesson import Code, Lesson
from lessoncheck.names import names_in, parse_cell
from lessoncheck.run.records import Request, Run
from lessoncheck.settings import Settings

_COMMENT = re.compile(r"(?:^|\s)#.*")


def cells_with(lesson: Lesson, words: str) -> list[int]:
    """The block index of every cell that contains `words`."""
    return [at for at, cell in _cells(lesson).items() if squeeze(words) in squeeze(cell.text)]


def modelled_code(lesson: Lesson, named: Iterable[int]) -> str:
    """All the code that can affect the named cells, without its comments and blank lines."""
    cells = _cells(lesson)
    chosen = set(named)
    missing: set[str] = set()
    for at in sorted(cells, reverse=True):
        names = names_in(cells[at].source)
        if at in chosen or (names.bound | names.changed) & missing:
            chosen.add(at)
            missing = (missing - names.bound) | _needs(cells[at].source)
    # A function sees a global as it stands at the call, so a cell in between can matter too.
    needed = {name for at in chosen for name in _needs(cells[at].source)}
    between = [at for at in cells if chosen and min(chosen) < at < max(chosen)]
    chosen.update(at for at in between if names_in(cells[at].source).bound & needed)
    lines = (line for at in sorted(chosen) for line in cells[at].source.split("\n"))
    return "\n".join(filter(None, map(_bare, lines)))


def run_cells(*groups: Sequence[Code]) -> list[Run]:
    """Run each group of cells as a lesson of its own, in an empty folder.

    The results of a group are numbered as its cells are, from 0.
    """
    from lessoncheck.run.pool import run_lessons

    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(root=Path(folder), cache=False)
        lessons = [Lesson(Path(folder, "cells.txt"), "plain", tuple(group)) for group in groups]
        return run_lessons([Request(lesson, settings) for lesson in lessons], jobs=1)


def _cells(lesson: Lesson) -> dict[int, Code]:
    return {at: block for at, block in enumerate(lesson.blocks) if isinstance(block, Code)}


def _bare(line: str) -> str:
    return _COMMENT.sub("", line.replace("\xa0", " ").expandtabs(4)).rstrip()


@lru_cache(maxsize=1024)
def _needs(source: str) -> frozenset[str]:
    """The names that a cell reads before it has bound them."""
    tree = parse_cell(source)
    needs: set[str] = set()
    bound: set[str] = set()
    for statement in tree.body if tree else []:
        names = names_in(ast.unparse(statement))
        needs |= names.read - bound - _local_names(statement)
        bound |= names.bound
    return frozenset(needs)


def _local_names(statement: ast.stmt) -> set[str]:
    if not isinstance(statement, ast.FunctionDef):
        return set()
    defaults = {id(node) for value in statement.args.defaults for node in ast.walk(value)}
    names = [node for node in ast.walk(statement) if isinstance(node, ast.Name)]
    return (
        {node.arg for node in ast.walk(statement) if isinstance(node, ast.arg)}
        | {node.id for node in names if isinstance(node.ctx, ast.Store)}
    ) - {node.id for node in names if id(node) in defaults}
