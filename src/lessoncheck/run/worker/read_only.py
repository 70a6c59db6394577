"""Prove that an expression only reads, so that it can be evaluated without a fork."""

import ast
import sys
from typing import Any

from lessoncheck.source.names import parse_cell

_FUNCTIONS = frozenset({"abs", "float", "int", "len", "max", "min", "round", "sum"})
_ATTRIBUTES = frozenset(
    {"argmax", "argmin", "max", "mean", "min", "ndim", "shape", "size", "std", "sum", "var"}
)
_PLAIN_NODES = (
    ast.Constant | ast.Subscript | ast.Slice | ast.Tuple | ast.UnaryOp | ast.Compare | ast.BoolOp
) | (ast.Load | ast.operator | ast.unaryop | ast.cmpop | ast.boolop)
_MOST_ITEMS = 2_000  # beyond this, looking through a container costs about as much as the fork


def only_reads(expression: str, namespace: dict[str, Any]) -> bool:
    match parse_cell(expression.strip()):
        case ast.Module(body=[ast.Expr(value=tree)]):
            return all(_is_plain_read(node, namespace) for node in ast.walk(tree))
    return False


def _is_plain_read(node: ast.AST, namespace: dict[str, Any]) -> bool:
    match node:
        case ast.Name(id=name):
            return _is_plain_data(namespace[name]) if name in namespace else name in _FUNCTIONS
        case ast.Attribute(attr=name):
            return name in _ATTRIBUTES
        case ast.Call(func=ast.Attribute(), args=arguments):
            return len(arguments) <= 1  # a later one could be NumPy's `out`
        case ast.BinOp(op=ast.Pow() | ast.LShift(), right=right):
            # A huge power could outlast the lesson's time limit.
            return isinstance(right, ast.Constant) and right.value in (0.5, 2, 3)
        case ast.Call() | ast.BinOp():
            return True
    return isinstance(node, _PLAIN_NODES)


def _is_plain_data(value: Any) -> bool:
    """Whether operators on it run no code but Python's and NumPy's own."""
    numpy = sys.modules.get("numpy")
    pending = [value]
    for item in pending:
        kind = type(item)
        if kind in (list, tuple, dict):
            if len(pending) + len(item) > _MOST_ITEMS:
                return False
            pending += [*item, *item.values()] if kind is dict else item
        elif numpy and kind.__module__ == "numpy":
            if not isinstance(item, numpy.ndarray | numpy.generic) or item.dtype.hasobject:
                return False
        elif kind not in (int, float, bool, complex, str, type(None)):
            return False
    return True
