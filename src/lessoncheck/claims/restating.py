"""Tell the parts of a test that only restate one run's number, which another seed must change."""

import ast
import inspect
import textwrap
from collections.abc import Callable, Container, Sequence
from decimal import Decimal
from typing import Any

from lessoncheck.claims.tautologies import sides_of
from lessoncheck.source.names import called_name, parse_cell
from lessoncheck.text.numbers import Number

_SAME_VALUE = ("approx", "array", "float", "int")  # how the names of such calls end


def without_restated(test: str, stated: Sequence[Number], holes: Container[str] = ()) -> str | None:
    """The rest of a test, if any. `stated` are its sentence's numbers, and `holes` names some."""
    match parse_cell(test):
        case ast.Module(body=[ast.Expr(value=ast.BoolOp(op=ast.And(), values=parts))]):
            pass
        case ast.Module(body=[ast.Expr(value=whole)]):
            parts = [whole]
        case _:
            return test

    def is_own(node: ast.expr) -> bool:
        match node:
            case ast.Name(id=name):
                return name in holes
            case ast.UnaryOp(operand=inner) | ast.BinOp(left=inner, right=ast.Constant()):
                return is_own(inner)
            case ast.List(elts=items) | ast.Tuple(elts=items):
                return any(map(is_own, items))
            case ast.Call(args=[inner, *_]):
                return called_name(node).endswith(_SAME_VALUE) and is_own(inner)
            case ast.Constant(value=str(text)):
                return any(it.text == text for it in stated)
            case ast.Constant(value=int() | float() as value) if not isinstance(value, bool):
                readings = (value, -value, value / 100)
                is_stated = any(it.agrees(each) for it in stated for each in readings)
                return is_stated or _is_measured(node)
        return False

    def restates(node: ast.expr) -> bool:
        match node:
            case ast.Compare(ops=[ast.Eq()]) | ast.Call():
                return any(map(is_own, sides_of(node)))
            case ast.Compare(
                left=ast.Call(func=ast.Name(id="abs"), args=[ast.BinOp(op=ast.Sub()) as gap]),
                ops=[ast.Lt() | ast.LtE()],
            ):
                # "Within 0.01 of 0.5" is a statement about chance, and no reading of one result.
                ends = (gap.left, gap.right)
                return any(
                    is_own(it) and (_is_measured(it) or not isinstance(it, ast.Constant))
                    for it in ends
                )
        return False

    return " and ".join(f"({ast.unparse(it)})" for it in parts if not restates(it)) or None


def only_restates(function: Callable[..., Any], holes: Container[str]) -> bool:
    """Whether a claim has comparisons of its own, and all of them restate a number."""
    try:
        tree = parse_cell(textwrap.dedent(inspect.getsource(function)))
    except (OSError, TypeError):
        return False
    comparisons = [ast.unparse(it) for it in ast.walk(tree or ast.Pass()) if sides_of(it)]
    return bool(comparisons) and not any(without_restated(it, (), holes) for it in comparisons)


def _is_measured(node: ast.expr) -> bool:
    """A fraction of several digits, such as 0.93, was read off a run."""
    if not (isinstance(node, ast.Constant) and isinstance(node.value, float)):
        return False
    return not node.value.is_integer() and len(Decimal(repr(node.value)).as_tuple().digits) > 1
