"""See through a test that names the lesson's values, and yet cannot depend on them."""

import ast
import builtins
import math
from collections.abc import Callable, Mapping, Set
from contextlib import suppress
from copy import deepcopy
from functools import cache
from numbers import Real
from typing import Any

from lessoncheck.source.names import called_name, calls_in, names_of

_REACH_OUT = {"open", "input", "globals", "locals", "vars", "dir", "eval", "exec", "breakpoint"}
BUILT_IN = vars(builtins).keys() - _REACH_OUT  # those that know only what they are given
CLOSE = ("isclose", "allclose", "array_equal")
_MOST_PARTS = 10  # each may double the cases to try
_OPPOSITES = {ast.NotEq: ast.Eq, ast.NotIn: ast.In, ast.IsNot: ast.Is, ast.GtE: ast.Lt}
_STEADY = {"len", "abs", "sum", "min", "max", "mean", "std", "round", "float", "int"}

_Known = Callable[[ast.expr], Any]  # the value of a part that reads nothing of the lesson, or None


def is_constant(test: ast.expr, truth: bool, names: Mapping[str, Any], libraries: Set[str]) -> bool:
    """Whether a test that came out as `truth` would do so whatever the lesson's values were.

    Parts that read only `libraries` are evaluated, and the others are tried as true and as false.
    A library may refute a statement, or bear it out in a test that names nothing of the lesson.
    """
    fixed = BUILT_IN - names.keys()
    if truth and not free_names(test) <= fixed | libraries:
        fixed |= libraries
    reduced = essence(test)

    @cache
    def known(part: ast.expr) -> Any:
        with suppress(Exception):
            return eval(ast.unparse(part), dict(names)) if free_names(part) <= fixed else None

    def can_differ(case: dict[str, bool]) -> bool:
        try:
            return _truth(reduced, case, known) != truth
        except KeyError as part:
            cases = (case | {part.args[0]: it} for it in (False, True))
            return len(case) == _MOST_PARTS or any(map(can_differ, cases))

    return not can_differ({})


def _truth(node: ast.expr, case: Mapping[str, bool], known: _Known) -> bool:
    """Raises KeyError for a part that `case` has yet to choose."""
    with suppress(ValueError):  # an array has no one truth
        if known(node) is not None:
            return bool(known(node))
    match node:
        case ast.BoolOp(op, parts):
            join = any if isinstance(op, ast.Or) else all
            return join(_truth(it, case, known) for it in parts)
        case ast.UnaryOp(ast.Not(), operand):
            return not _truth(operand, case, known)
        case ast.IfExp(condition, then, otherwise):
            return _truth(then if _truth(condition, case, known) else otherwise, case, known)
        case ast.Call(ast.Name("bool"), [inner]):
            return _truth(inner, case, known)
        case ast.Call(ast.Name("any" | "all" as name), [ast.List(parts) | ast.Tuple(parts)]):
            return _truth(ast.BoolOp(ast.Or() if name == "any" else ast.And(), parts), case, known)
        case ast.BinOp(left, ast.BitOr(), right):
            return _truth(left, case, known) or _truth(right, case, known)
        case ast.Compare(left, [ast.Lt()], [right]):
            (low, high), (least, most) = _range(left, known), _range(right, known)
            if high < least or low >= most:
                return high < least
    return case[ast.dump(node)]


def _range(node: ast.expr, known: _Known) -> tuple[float, float]:
    if isinstance(value := known(node), Real) and math.isfinite(value):
        return float(value), float(value)
    match node:
        case ast.BinOp(_, ast.Pow(), ast.Constant(2)):
            return 0, math.inf
        # Asked by value, since the lesson may have its own function of that name.
        case ast.Call(ast.Name() as function) if known(function) in (len, abs):
            return 0, math.inf
        case ast.Call(ast.Name() as function, [_, _, *_], []) if known(function) in (min, max):
            lows, highs = zip(*(_range(it, known) for it in node.args), strict=True)
            return known(function)(lows), known(function)(highs)
    return -math.inf, math.inf


def essence(test: ast.expr) -> ast.expr:
    """The test without its idle terms, and with fewer ways to say one thing."""
    reduced: ast.expr = _Reducer().visit(deepcopy(test))
    return reduced


class _Reducer(ast.NodeTransformer):
    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        match node.left, node.op, node.right:
            case (ast.Constant(0), ast.Mult(), _) | (_, ast.Mult(), ast.Constant(0)):
                return ast.Constant(0)
            case left, ast.Sub(), right if _are_one(left, right):
                return ast.Constant(0)
        return node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        match called_name(node), node.args:
            case "isinstance", [_, ast.Name("object")]:
                return ast.Constant(True)
            case name, [left, right, *_] if name in CLOSE and _are_one(left, right):
                return ast.Constant(True)
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        return _compared(node.left, node.ops[0], node.comparators[0]) if not node.ops[1:] else node


def _compared(left: ast.expr, op: ast.cmpop, right: ast.expr) -> ast.expr:
    if isinstance(op, ast.Gt | ast.LtE):
        return _compared(right, ast.Lt() if isinstance(op, ast.Gt) else ast.GtE(), left)
    if type(op) in _OPPOSITES:
        return ast.UnaryOp(ast.Not(), _compared(left, _OPPOSITES[type(op)](), right))
    if isinstance(op, ast.Eq | ast.Is | ast.Lt) and _are_one(left, right):
        return ast.Constant(not isinstance(op, ast.Lt))
    if isinstance(op, ast.Eq):
        left, right = sorted((left, right), key=ast.dump)
    return ast.Compare(left, [op], [right])


def _are_one(left: ast.expr, right: ast.expr) -> bool:
    """Two calls may well differ, as when a sentence says that a function is repeatable."""
    return set(map(called_name, calls_in(left))) <= _STEADY and ast.dump(left) == ast.dump(right)


def sides_of(node: ast.AST) -> list[ast.expr]:
    """What it compares, if it is a comparison or a call such as `isclose`."""
    if isinstance(node, ast.Compare):
        return [node.left, *node.comparators]
    return node.args[:2] if isinstance(node, ast.Call) and called_name(node) in CLOSE else []


def free_names(node: ast.AST) -> set[str]:
    """The names that it reads, less those of its own comprehensions and functions."""
    inner = (it for it in ast.walk(node) if isinstance(it, ast.comprehension | ast.NamedExpr))
    own = {name for it in inner for name in names_of(it.target).bound}
    own |= {it.arg for it in ast.walk(node) if isinstance(it, ast.arg)}
    if isinstance(node, ast.FunctionDef):
        own |= names_of(ast.Module(node.body, [])).bound
    elif isinstance(node, ast.For):
        own |= names_of(node.target).bound
    return set(names_of(node).read - own)
