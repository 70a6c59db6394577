"""See through a test that names the lesson's values, and yet cannot depend on them."""

import ast
from collections.abc import Collection
from copy import deepcopy
from itertools import product

_MOST_PARTS = 10  # each doubles the cases to try
_CLOSE = ("isclose", "allclose", "array_equal")
_OPPOSITES = {ast.NotEq: ast.Eq, ast.NotIn: ast.In, ast.IsNot: ast.Is, ast.GtE: ast.Lt}


def essence(test: ast.expr, holes: Collection[str]) -> ast.expr:
    """The test without its idle parts, and with fewer ways to say one thing. It is never run."""
    reduced: ast.expr = _Reducer(holes).visit(deepcopy(test))
    return reduced


def is_settled(reduced: ast.expr) -> bool:
    """Whether `and`, `or` and `not` give one outcome, whatever the truth of their parts."""
    parts = sorted(_parts(reduced))
    if len(parts) > _MOST_PARTS:
        return False
    cases = product((False, True), repeat=len(parts))
    return len({_truth(reduced, dict(zip(parts, it, strict=True))) for it in cases}) == 1


def _parts(node: ast.expr) -> set[str]:
    match node:
        case ast.BoolOp(values=values):
            return {part for it in values for part in _parts(it)}
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            return _parts(operand)
    return {ast.dump(node)}


def _truth(node: ast.expr, case: dict[str, bool]) -> bool:
    match node:
        case ast.BoolOp(op=op, values=values):
            return (any if isinstance(op, ast.Or) else all)(_truth(it, case) for it in values)
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            return not _truth(operand, case)
        case ast.Constant(value=value):
            return bool(value)
    return case[ast.dump(node)]


class _Reducer(ast.NodeTransformer):
    def __init__(self, holes: Collection[str]) -> None:
        self.holes = holes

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
        match node.func, node.args:
            case ast.Name("isinstance"), [_, ast.Name("object")]:
                return ast.Constant(True)
            case ast.Attribute(attr=name) | ast.Name(name), [left, right, *_] if name in _CLOSE:
                # To hold a hole against a typed-in value, a library is only the means.
                used = {it.id for it in _nodes(left, right) if isinstance(it, ast.Name)} - {"float"}
                if _are_one(left, right) or (len(used) == 1 and used <= {*self.holes}):
                    return _compared(left, ast.Eq(), right)
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        return _compared(node.left, node.ops[0], node.comparators[0]) if not node.ops[1:] else node


def _compared(left: ast.expr, op: ast.cmpop, right: ast.expr) -> ast.expr:
    if isinstance(op, ast.Gt | ast.LtE):
        return _compared(right, ast.Lt() if isinstance(op, ast.Gt) else ast.GtE(), left)
    if type(op) in _OPPOSITES:
        return ast.UnaryOp(ast.Not(), _compared(left, _OPPOSITES[type(op)](), right))
    match left, op, right:
        case ast.Call(func=ast.Name("len" | "abs")), ast.Lt(), ast.Constant(0):
            return ast.Constant(False)
        case _, ast.Eq() | ast.Is() | ast.Lt(), _ if _are_one(left, right):
            return ast.Constant(not isinstance(op, ast.Lt))
    if isinstance(op, ast.Eq):
        left, right = sorted((left, right), key=ast.dump)
    return ast.Compare(left, [op], [right])


def _are_one(left: ast.expr, right: ast.expr) -> bool:
    """Two calls may well differ, as when a sentence says that a function is repeatable."""
    called = (it.func for it in _nodes(left) if isinstance(it, ast.Call))
    names = {getattr(it, "id", None) or getattr(it, "attr", None) for it in called}
    is_steady = names <= {"len", "abs", "sum", "min", "max", "mean", "std", "round", "float", "int"}
    return is_steady and ast.dump(left) == ast.dump(right)


def _nodes(*trees: ast.expr) -> list[ast.AST]:
    return [node for tree in trees for node in ast.walk(tree)]
