"""Listings that nothing marks as part of the lesson's program.

A block with no language, or a transcript between the cells of a notebook, is worth checking. But
it may be a sketch, so it runs only if it stands on its own feet and disturbs no real cell.
"""

import ast
import builtins
import re
import sys
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path

from lessoncheck.model.lesson import Code
from lessoncheck.read.draft import Draft
from lessoncheck.read.markers import Marks
from lessoncheck.source.names import assigned_in, names_in, parse_cell

_BUILTINS = {*dir(builtins), "display"}
_IMPORTED = re.compile(r"^[ \t]*+(?:import|from) ++(\w++)", re.MULTILINE)


def skip_unsafe_listings(draft: Draft) -> None:
    if draft.asides:
        _skip_unsafe_asides(draft, _running(draft))
    if draft.has_tests:
        _protect_tests(draft, _running(draft))


def _running(draft: Draft) -> dict[int, Code]:
    return {at: it for at, it in enumerate(draft.blocks) if isinstance(it, Code) and not it.skip}


def _skip_unsafe_asides(draft: Draft, cells: dict[int, Code]) -> None:
    starts = {aside.start: aside for aside in draft.asides}
    real = sorted(cells.keys() - {index for aside in draft.asides for index in aside})
    last_read = {name: index for index in real for name in names_in(cells[index].source).read}
    defined: set[str] = set()
    modules: set[str] = set()
    for index in range(len(draft.blocks)):
        if members := [member for member in starts.get(index, ()) if member in cells]:
            sources = [cells[member].source for member in members]
            reason = _gap(sources, defined, draft.path)
            for name in _touched(sources, modules):
                if name in defined and last_read.get(name, -1) > index:
                    reason = reason or f"it could change `{name}`, which later cells use"
            for member in members if reason else ():
                draft.mark(member, Marks(skip=f"an illustration: {reason}"))
                del cells[member]
        if index in cells:
            defined |= names_in(cells[index].source).bound
            modules |= _imported(cells[index].source)


def _protect_tests(draft: Draft, cells: dict[int, Code]) -> None:
    """Sphinx runs no plain listing, so none may change what its tests go on to use."""
    tests = {at: names_in(code.source) for at, code in cells.items() if code.groups}
    bound = {name for names in tests.values() for name in names.bound}
    last_read = {name: at for at, names in tests.items() for name in names.read & bound}
    modules = {name for code in cells.values() for name in _imported(code.source)}
    lost: set[str] = set()  # what the listings that are left out would have changed
    for at in sorted(cells.keys() - tests.keys()):
        touched = _touched([cells[at].source], modules)
        used = [name for name in touched if last_read.get(name, -1) > at]
        if names := used or sorted(lost & names_in(cells[at].source).read):
            draft.mark(at, Marks(skip=f"an illustration: the tests have their own `{names[0]}`"))
            lost.update(touched)


def missing_module(names: Iterable[str]) -> str | None:
    """The first of these top-level modules that is not installed. Nothing is imported."""
    return next((name for name in names if name not in sys.modules and not find_spec(name)), None)


def free_names(source: str) -> set[str]:
    """The names that code reads without binding them anywhere, in any scope."""
    nodes = list(ast.walk(parse_cell(source) or ast.Pass()))
    parameters = {it.arg for it in nodes if isinstance(it, ast.arg)}
    inner = {it.name for it in nodes if isinstance(it, ast.FunctionDef | ast.ExceptHandler)}
    names = names_in(source)
    return set(names.read).difference(names.bound, assigned_in(nodes), parameters, inner, _BUILTINS)


def _gap(sources: list[str], defined: set[str], path: Path) -> str | None:
    whole = "\n".join(sources)
    if parse_cell(whole) is None or re.search(r"^[ \t]*+(?:!|%(?!time|matplotlib))", whole, re.M):
        return "it is not plain Python"
    if unknown := sorted(name for name in free_names(whole) if name not in defined):
        return f"it uses `{unknown[0]}`, which the lesson has not defined"
    foreign = (name for name in _IMPORTED.findall(whole) if not any(path.parent.glob(f"{name}*")))
    if module := missing_module(foreign):
        return f"it imports `{module}`, which is not installed"
    return None


def _touched(sources: list[str], modules: set[str]) -> list[str]:
    touched: set[str] = set()
    for source in sources:
        names = names_in(source)
        touched |= names.bound - _imported(source)
        # To call a module's function changes nothing, unless it draws or seeds.
        touched |= names.changed if "random" in source else names.changed - modules
    return sorted(touched)


def _imported(source: str) -> set[str]:
    nodes = ast.walk(parse_cell(source) or ast.Pass()) if "import" in source else ()
    return {node.asname or node.name for node in nodes if isinstance(node, ast.alias)}
