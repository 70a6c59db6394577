"""Which names a cell reads, binds and changes, judged from its source alone."""

import ast
import re
import warnings
from dataclasses import dataclass
from functools import lru_cache

_MAGIC_LINE = re.compile(r"^([ \t]*)(?:%|!(?!=)).*$", re.MULTILINE)


@dataclass(frozen=True)
class Names:
    read: frozenset[str] = frozenset()
    bound: frozenset[str] = frozenset()
    changed: frozenset[str] = frozenset()  # `x.fit(...)` as a statement, `x[i] = ...`, `x.a = ...`


@lru_cache(maxsize=4096)
def parse_cell(source: str) -> ast.Module | None:
    """The syntax tree of a cell, with its magics left out. Callers must not change it."""
    for attempt in (source, _MAGIC_LINE.sub(r"\1pass", source)):
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(attempt)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue
    return None


@lru_cache(maxsize=4096)
def names_in(source: str) -> Names:
    tree = parse_cell(source)
    if tree is None:
        return Names()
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
            case (
                ast.Attribute(value=target, ctx=ast.Store())
                | ast.Subscript(value=target, ctx=ast.Store())
                | ast.Expr(value=ast.Call(func=ast.Attribute(value=target)))
            ):
                while isinstance(target, ast.Attribute | ast.Subscript):
                    target = target.value
                if isinstance(target, ast.Name):
                    changed.add(target.id)
        pending.extend(ast.iter_child_nodes(node))
    return Names(frozenset(read), frozenset(bound), frozenset(changed))
