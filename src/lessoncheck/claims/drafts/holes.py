"""Make a hole behave in a test as the number that it reads, to the digits that are shown."""

import ast
import math
import operator
from collections.abc import Callable, Iterator
from itertools import chain, islice
from numbers import Integral, Real
from typing import Any, Self

from lessoncheck.claims.stated import Stated, Written
from lessoncheck.claims.tautologies import CLOSE
from lessoncheck.source.names import called_name

_NOISE = 1e-9  # relative: two ways to compute one value differ by less
_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "Add": operator.add, "Sub": operator.sub, "Mult": operator.mul, "Div": operator.truediv,
    "Pow": operator.pow, "Lt": operator.lt, "LtE": operator.le, "Gt": operator.gt,
    "GtE": operator.ge, "Is": operator.is_, "IsNot": operator.is_not,
}  # fmt: skip


class _Rounded:
    """Stands for any value from `low` to `high`."""

    low: float
    high: float
    text = ""  # as written, for a test that takes "two" for a word
    exact = False  # a count: it has no error to pass on
    distance = False  # from `abs`: it is as small as the digits allow

    def within(self, low: float, high: float, **marks: object) -> Self:
        vars(self).update(low=low, high=high, **marks)
        return self


class _Whole(_Rounded, int):
    pass


class _Decimal(_Rounded, float):
    def __abs__(self) -> "_Decimal":
        ends = abs(self.low), abs(self.high)
        least = 0 if self.low <= 0 <= self.high else min(ends)
        return _Decimal(abs(float(self))).within(least, max(ends), distance=True)

    def __neg__(self) -> "_Decimal":
        return _Decimal(-float(self)).within(-self.high, -self.low)


class _Word(str):
    __slots__ = ()
    __hash__ = str.__hash__

    def __eq__(self, other: object) -> bool:
        return self.casefold() == str(other).casefold()


def value_of(written: Written, *, in_percent: bool = False, shift: float = 0) -> Any:
    """`shift` moves a number by so many units of its last digit, to see whether a test minds."""
    if isinstance(written, list):
        first, *others = written
        rest = [value_of(it, in_percent=in_percent) for it in others]
        return [value_of(first, in_percent=in_percent, shift=shift), *rest]
    if (number := Stated("", written).number) is None:
        return _Word(written + "x" * bool(shift))
    scale, moved = 100 if in_percent and number.percent else 1, shift * number.step
    value, low, high = (scale * (it + moved) for it in (number.meant, *number.bounds))
    text = number.text.casefold() + "x" * bool(shift)
    if number.measured:
        return _Decimal(f"{value:.15g}").within(low, high)
    return _Whole(round(value)).within(low, high, exact=not number.hedged, text=text)


def shifts(written: Written, *, is_bound: bool) -> Iterator[list[float]]:
    """The changes to try on a hole: those upwards, and those downwards."""
    number = Stated("", written[0] if isinstance(written, list) else written).number
    size = abs(number.meant) / number.step if number else 0
    near = [2 if number and number.measured else 1, *([size // 2] * (size >= 6))]
    # A bound may lie far from the value, and still be true of it.
    far_up, far_down = (
        ([1000 * (size + 1)], [size or 1, 1000 * (size + 1)]) if is_bound else ([], [])
    )
    if is_bound and number and number.percent and number.meant <= 1:
        far_up, far_down = [(1 - number.meant) / number.step + 1], [size + 1]
    yield near + far_up
    yield [-it for it in near + far_down]


def tolerant(test: ast.expr) -> ast.expr:
    """The same test, with the calls of `HELPERS` in place of its sums and comparisons."""
    rewritten: ast.expr = _Rewriter().visit(test)
    _forbid_empty(rewritten)
    return rewritten


def _forbid_empty(test: ast.expr) -> None:
    """`all` is true of nothing, which bears no statement out."""
    match test:
        case ast.BoolOp(op=ast.And(), values=parts):
            for part in parts:
                _forbid_empty(part)
        case ast.Call(func=ast.Name("all") | ast.Attribute(attr="all"), args=[items]) if (
            not isinstance(items, ast.Constant)  # an axis
        ):
            test.args = [_call(_some, items)]
        case ast.Call(func=ast.Attribute(attr="all") as method, args=[]):
            method.value = _call(_some, method.value)


def _some(items: Any) -> Any:
    if isinstance(items, Iterator):
        first = list(islice(items, 1))
        size, items = len(first), chain(first, items)
    else:
        size = len(items) if isinstance(items, list) else getattr(items, "size", 1)
    if size == 0:
        raise ValueError("`all` was given nothing to test")
    return items


class _Rewriter(ast.NodeTransformer):
    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        name = type(node.op).__name__
        is_known = name in _OPERATORS
        return _call(_computed, ast.Constant(name), node.left, node.right) if is_known else node

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        names = ast.Constant(" ".join(type(it).__name__ for it in node.ops))
        return _call(_chain, names, node.left, *node.comparators)

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        if called_name(node) in CLOSE and len(node.args) >= 2:
            return ast.Call(_call(_or_equal, node.func), node.args, node.keywords)
        is_float = ast.unparse(node.func) == "float" and len(node.args) == 1
        return _call(_as_float, *node.args) if is_float else node


def _call(helper: Callable[..., Any], *arguments: ast.expr) -> ast.expr:
    return ast.Call(ast.Name(f"_lessoncheck{helper.__name__}", ast.Load()), list(arguments), [])


def _is_inexact(value: Any) -> bool:
    return isinstance(value, _Rounded) and not value.exact


def _ends(value: Any) -> tuple[Any, Any]:
    return (value.low, value.high) if _is_inexact(value) else (value, value)


def _computed(name: str, left: Any, right: Any) -> Any:
    apply = _OPERATORS[name]
    result = apply(left, right)
    if not (isinstance(result, Real) and (_is_inexact(left) or _is_inexact(right))):
        return result
    corners = [apply(a, b) for a in _ends(left) for b in _ends(right)]
    if not all(isinstance(it, Real) for it in corners):  # the root of a negative end
        return result
    rounded = _Whole(result) if isinstance(result, Integral) else _Decimal(result)
    return rounded.within(min(corners), max(corners))


def _as_float(value: Any) -> Any:
    return value if isinstance(value, _Decimal) else float(value)


def _or_equal(is_close: Callable[..., Any]) -> Callable[..., Any]:
    def either(left: Any, right: Any, *more: Any, **options: Any) -> Any:
        has_hole = _has_hole(left) or _has_hole(right)
        if has_hole and _all(_equal(left, right)):
            return True
        return is_close(left, right, *more, **options)

    return either


def _chain(names: str, *values: Any) -> Any:
    results = list(map(_compared, names.split(), values, values[1:]))
    return results[0] if len(results) == 1 else all(map(_all, results))


def _compared(name: str, left: Any, right: Any) -> Any:
    if name in ("In", "NotIn"):
        is_listed = isinstance(right, list | tuple | set) and (_has_hole(left) or _has_hole(right))
        found = any(_all(_equal(left, it)) for it in right) if is_listed else left in right
        return found == (name == "In")
    if name in ("Eq", "NotEq"):
        same = _equal(left, right)
        return same if name == "Eq" else same ^ True
    left, right = (
        it.low if isinstance(it, _Decimal) and it.distance else it for it in (left, right)
    )
    return _OPERATORS[name](left, right)


def _has_hole(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return any(map(_has_hole, value))
    return isinstance(value, _Rounded | _Word)


def _all(truths: Any) -> bool:
    return bool(truths.all() if hasattr(truths, "all") else truths)


def _equal(left: Any, right: Any) -> Any:
    if not _has_hole(left):
        left, right = right, left
    if isinstance(left, list | tuple) and _has_hole(left) and hasattr(right, "__len__"):
        return len(left) == len(right) and all(map(_all, map(_equal, left, right)))
    if isinstance(left, _Rounded) and (isinstance(right, Real) or hasattr(right, "__array__")):
        if left.exact and _is_inexact(right):
            left, right = right, left
        low, high = _ends(right)
        # Two roundings that only touch, as 0.93 and 0.94 do, are different numbers.
        slack = _NOISE * (left.high - left.low) if _is_inexact(right) else 0
        return (high >= left.low + slack) & (low <= left.high - slack)
    if isinstance(left, _Whole) and isinstance(right, str):
        return left.text == right.casefold()
    if isinstance(left, float) and isinstance(right, Real):
        return math.isclose(left, right, rel_tol=_NOISE)
    return left == right


HELPERS = {
    f"_lessoncheck{it.__name__}": it for it in (_computed, _chain, _or_equal, _as_float, _some)
}
