"""A hole does its own rounding, so `g == round(x, 2)` must not refuse a right third digit."""

import ast
from collections.abc import Set
from copy import deepcopy
from typing import Any

from lessoncheck.claims.drafts.vetting import Form
from lessoncheck.claims.tautologies import free_names
from lessoncheck.source.names import called_name, last_name, names_of

_ROUNDINGS = ("round", "around", "rint", "int", "floor", "trunc")
_KEEP_THE_VALUE = ("float", "abs", "list", "tuple", "tolist", "item")


def unrounded(form: Form, holes: Set[str]) -> Form | None:
    """The test without the last rounding of what it compares with these holes, if it has one."""
    remover, setup = _Remover(holes), deepcopy(form.setup)
    test = remover.visit(deepcopy(form.test))
    for statement in setup.body:
        if isinstance(statement, ast.Assign) and names_of(statement).bound & remover.compared:
            statement.value = remover.visit(statement.value)
    is_same = (ast.dump(test), ast.dump(setup)) == (ast.dump(form.test), ast.dump(form.setup))
    return None if is_same or not holes else Form(test, setup, form.holes)


class _Remover(ast.NodeTransformer):
    """Leaves a rounding within a computation, as in `accuracy(y, p.round())`."""

    def __init__(self, holes: Set[str]) -> None:
        self.holes = holes
        self.compared: set[str] = set()  # the names whose own value is compared

    def visit(self, node: ast.AST) -> Any:
        has_hole = bool(free_names(node) & self.holes)
        match node:
            case ast.Name(name):
                self.compared.add(name)
            case _ if has_hole:
                pass
            case ast.Call(ast.Attribute(value, "round")) if last_name(value) not in ("np", "numpy"):
                return value
            case ast.Call(args=[value, *_]) if called_name(node) in _ROUNDINGS:
                return value
            case ast.Call(ast.Name("float"), [ast.JoinedStr([ast.FormattedValue(value)])]):
                return value
            case ast.Call() | ast.Compare() if called_name(node) not in _KEEP_THE_VALUE:
                return node
        return self.generic_visit(node)
