"""The cells that a claim is about, and the earlier cells that those depend on."""

import ast
import re
import tempfile
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path

from lessoncheck.claims.passages import squeeze
from lessoncheck.model.lesson import Block, Lesson
from lessoncheck.model.run import Request, Run
from lessoncheck.model.settings import Settings
from lessoncheck.source.names import names_in, parse_cell

_SECONDS = 60
_COMMENT = re.compile(r"(?:^|\s)#.*")
_DRAWING = {"plt"}  # `plt.plot(...)` changes a chart, and no value of a later cell


def cells_with(lesson: Lesson, words: str) -> list[int]:
    """The block index of every cell that contains `words`."""
    return [at for at, cell in lesson.codes.items() if squeeze(words) in squeeze(cell.text)]


def modelled_code(lesson: Lesson, named: Iterable[int]) -> str:
    """All the code that can affect the named cells, without its comments and blank lines."""
    cells = lesson.codes
    chosen = set(named)
    missing: set[str] = set()
    imports: list[str] = []
    for at in sorted(cells, reverse=True):
        lines, rest = _imports_apart(cells[at].source)
        names = names_in(rest)
        if at in chosen or (names.bound | (names.changed - _DRAWING)) & missing:
            chosen.add(at)
            missing = (missing - names_in(cells[at].source).bound) | _needs(cells[at].source)
        else:  # A cell that lends only an import has no say in the results.
            imports += [line for line in lines if names_in(line).bound & missing]
    # A function sees a global as it stands at the call, so a cell in between can matter too.
    needed = {name for at in chosen for name in _needs(cells[at].source)}
    between = [at for at in cells if chosen and min(chosen) < at < max(chosen)]
    chosen.update(
        at for at in between if names_in(_imports_apart(cells[at].source)[1]).bound & needed
    )
    code = (line for at in sorted(chosen) for line in cells[at].source.split("\n"))
    return "\n".join([*sorted(set(imports)), *filter(None, map(_bare, code))])


def run_cells(*groups: Sequence[Block]) -> list[Run]:
    """Run each group of cells as a lesson of its own, in an empty folder, for a minute at most.

    The results of a group are numbered as its cells are, from 0.
    """
    from lessoncheck.run.pool import run_lessons

    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(root=Path(folder), cache=False, timeout=_SECONDS)
        lessons = [Lesson(Path(folder, "cells.txt"), "plain", tuple(group)) for group in groups]
        return run_lessons([Request(lesson, settings) for lesson in lessons], jobs=1)


def _bare(line: str) -> str:
    return _COMMENT.sub("", line.replace("\xa0", " ").expandtabs(4)).rstrip()


@lru_cache(maxsize=1024)
def _imports_apart(source: str) -> tuple[tuple[str, ...], str]:
    """A cell's imports, and the rest of its code."""
    tree = parse_cell(source)
    imports: list[str] = []
    rest: list[str] = []
    for statement in tree.body if tree else []:
        is_import = isinstance(statement, ast.Import | ast.ImportFrom)
        (imports if is_import else rest).append(ast.unparse(statement))
    return tuple(imports), "\n".join(rest)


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
