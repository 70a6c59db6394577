"""Which names a cell reads, binds and changes, judged from its source alone."""

import ast
import re
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

_TIMED = re.compile(r"^([ \t]*)%time +", re.MULTILINE)
_MAGIC_LINE = re.compile(r"^([ \t]*)(?:%|!(?!=)).*$", re.MULTILINE)
# Methods that change their object although their result is used, and ones that only show it.
_CHANGES = re.compile(r"(?:partial_)?fit(?:_\w+)?|pop\w*|setdefault|set_params|read(?:lines?)?")
_ONLY_SHOWS = re.compile(
    r"head|tail|describe|info|plot|hist|sample|mean|sum|min|max|std|any|all|round|copy|keys|items"
    r"|unique|value_counts|is(?:na|null)|score|predict\w*|summary|reshape|astype|to_?\w+"
)


@dataclass(frozen=True)
class Names:
    read: frozenset[str] = frozenset()
    bound: frozenset[str] = frozenset()
    changed: frozenset[str] = frozenset()  # `x.fit(...)` as a statement, `x[i] = ...`, `x.a = ...`


@lru_cache(maxsize=4096)
def parse_cell(source: str) -> ast.Module | None:
    """The syntax tree of a cell, with its magics left out. Callers must not change it."""
    for attempt in (source, without_magics(source)):
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(attempt)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue
    return None


def top_level(source: str) -> list[ast.stmt]:
    """The statements of a cell, or none if it does not parse."""
    tree = parse_cell(source)
    return tree.body if tree else []


def without_magics(source: str) -> str:
    return _MAGIC_LINE.sub(r"\1pass", _TIMED.sub(r"\1", source))


def last_name(node: ast.AST) -> str:
    """`c` for `c` and for `a.b.c`."""
    return getattr(node, "attr", None) or getattr(node, "id", "")


def called_name(node: ast.AST) -> str:
    """`c` for `c()` and for `a.b.c()`, and nothing for what is not a call."""
    return last_name(node.func) if isinstance(node, ast.Call) else ""


def calls_in(tree: ast.AST) -> list[ast.Call]:
    return [node for node in ast.walk(tree) if isinstance(node, ast.Call)]


def assigned_in(nodes: Iterable[ast.AST]) -> list[str]:
    return [it.id for it in nodes if isinstance(it, ast.Name) and isinstance(it.ctx, ast.Store)]


def names_in(source: str) -> Names:
    tree = parse_cell(source)
    return names_of(tree) if tree else Names()


@lru_cache(maxsize=16384)
def names_of(tree: ast.AST) -> Names:
    read = {
        node.id
        for node in ast.walk(tree)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)
    }
    bound: set[str] = set()
    changed: set[str] = set()
    pending: list[ast.AST] = [tree]
    while pending:
        node = pending.pop()
        match node:
            case (
                ast.FunctionDef(name=name)
                | ast.AsyncFunctionDef(name=name)
                | ast.ClassDef(name=name)
            ):
                bound.add(name)
                continue  # what is bound inside stays inside
            case (
                ast.Lambda() | ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp()
            ):
                continue
            case ast.alias(name=name, asname=asname):
                bound.add(asname or name.partition(".")[0])
            case ast.AugAssign(target=ast.Name(id=name)):
                read.add(name)
            case ast.Name(id=name, ctx=ast.Store() | ast.Del()):
                bound.add(name)
        changed.update(filter(None, map(_variable, _changed_by(node))))
        pending.extend(ast.iter_child_nodes(node))
    return Names(frozenset(read), frozenset(bound), frozenset(changed))


def changes_of_call(definition: ast.stmt, *, given: frozenset[str]) -> set[str]:
    """The variables that a call may change: the function's globals, or any that it is given."""
    nodes = list(ast.walk(definition))
    changed = {name for node in nodes for it in _changed_by(node) if (name := _variable(it))}
    parameters = {node.arg for node in nodes if isinstance(node, ast.arg)} - {"self"}
    local = parameters.union(assigned_in(nodes))
    declared = {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
    return (changed - local) | declared | (given if changed & parameters else set())


def _changed_by(node: ast.AST) -> list[ast.expr]:
    match node:
        case (
            ast.Attribute(value=target, ctx=ast.Store())
            | ast.Subscript(value=target, ctx=ast.Store())
        ):
            return [target]
        case ast.Expr(
            value=ast.Call(func=ast.Attribute(attr="shuffle") | ast.Name(id="shuffle"), args=given)
        ):
            return given
        case ast.Expr(value=ast.Call(func=ast.Attribute(value=target, attr=method))):
            return [] if _ONLY_SHOWS.fullmatch(method) else [target]
        case ast.Call(func=ast.Attribute(value=target, attr=method)) if _CHANGES.fullmatch(method):
            return [target]
    return []


def _variable(target: ast.expr) -> str | None:
    while isinstance(target, ast.Attribute | ast.Subscript):
        target = target.value
    return target.id if isinstance(target, ast.Name) else None
