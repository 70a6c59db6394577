"""Evaluate a test, which is a Python expression, to its truth and the values that it compared."""

import ast
import re
import reprlib
import textwrap
from collections.abc import Callable, Iterator, Mapping
from numbers import Integral, Real
from types import ModuleType
from typing import Any, NamedTuple

from lessoncheck.claims.tautologies import is_constant

_NOTE = "_lessoncheck_note"
_LONGEST = 80  # characters of one value
_FEWEST_DIGITS, _ALL_DIGITS = 4, 17


class Outcome(NamedTuple):
    truth: bool
    values: str  # such as "forest_score = 0.91, tree_score = 0.95"


class NoTruthError(ValueError):
    """The expression ran, and its value is neither true nor false."""


def evaluate_test(
    expression: str,
    namespace: Mapping[str, Any],
    rewrite: Callable[[ast.expr], ast.expr] = lambda tree: tree,
) -> Outcome:
    """Each part is evaluated once, and no name is bound. Whatever it raises is the caller's."""
    tree = _parsed(expression)
    labels: list[str] = []
    seen: dict[str, Any] = {}

    def note(index: int, value: Any) -> Any:
        if not (isinstance(value, Iterator) or (callable(value) and hasattr(value, "__name__"))):
            # Anything but a number is described now, since a later part may change it.
            seen[labels[index]] = value if _is_fraction(value) else abridged(value)
        return value

    noting = ast.fix_missing_locations(ast.Expression(rewrite(_with_notes(tree, labels))))
    value = eval(compile(noting, "<test>", "eval"), {**namespace, _NOTE: note})
    truth, tally = _truth(value, _parsed(expression))
    return Outcome(truth, ", ".join([*_listed(seen), *tally]))


def answer_test(namespace: Mapping[str, Any], expression: str) -> dict[str, Any]:
    """The probe of a sentence test: it runs in the lesson's process."""
    truth, values = evaluate_test(expression, namespace)
    # Other libraries may stand for the lesson's files or figures, and here nothing guards a call.
    modules = ((name, it) for name, it in namespace.items() if type(it) is ModuleType)
    libraries = {name for name, it in modules if it.__name__ in ("math", "numpy")}
    constant = is_constant(_parsed(expression), truth, namespace, libraries)
    return {"truth": truth, "values": values, "constant": constant}


def _parsed(expression: str) -> ast.expr:
    source = expression.strip()
    try:
        return ast.parse(source, "<test>", "eval").body
    except SyntaxError:
        if "\n" not in source:
            raise
        return ast.parse(f"({source}\n)", "<test>", "eval").body


def _with_notes(node: ast.expr, labels: list[str]) -> ast.expr:
    """The same test, which also reports what its comparisons and predicates are given."""

    def noted(part: ast.expr) -> ast.expr:
        if not any(isinstance(it, ast.Name) for it in ast.walk(part)):
            return part
        if isinstance(part, ast.Compare | ast.BoolOp | ast.GeneratorExp | ast.Starred):
            return _with_notes(part, labels)
        labels.append(ast.unparse(part))
        index = ast.Constant(len(labels) - 1)
        match part:  # a distance says little without its two ends
            case ast.Call(func=ast.Name(id="abs"), args=[ast.BinOp(op=ast.Sub()) as gap]):
                gap.left, gap.right = noted(gap.left), noted(gap.right)
        return ast.Call(ast.Name(_NOTE, ast.Load()), [index, part], [])

    match node:
        case ast.BoolOp():
            node.values = [_with_notes(part, labels) for part in node.values]
        case ast.BinOp(op=ast.BitAnd() | ast.BitOr()):
            node.left, node.right = noted(node.left), noted(node.right)
        case ast.UnaryOp(op=ast.Not()):
            node.operand = _with_notes(node.operand, labels)
        case ast.Compare():
            node.left, *node.comparators = map(noted, (node.left, *node.comparators))
        case ast.Call(func=ast.Attribute(attr="all" | "any" | "equals") as method) if (
            not isinstance(method.value, ast.Name) or not node.args or method.attr == "equals"
        ):
            method.value = noted(method.value)
            node.args = list(map(noted, node.args))
        case ast.Call(args=[_, *_]):
            node.args = list(map(noted, node.args))
        case ast.GeneratorExp(generators=[first, *_]):
            first.iter = noted(first.iter)
        case ast.Starred():
            pass
        case _:
            return noted(node)
    return node


def _truth(value: Any, tree: ast.expr) -> tuple[bool, list[str]]:
    """Two arrays differ if any pair does. Any other array of truths must be true throughout."""
    if isinstance(value, bool):
        return value, []
    if hasattr(value, "__array__"):
        import numpy as np

        truths = np.asarray(value)
        if truths.dtype == bool and truths.size:
            differs = isinstance(tree, ast.Compare) and isinstance(tree.ops[0], ast.NotEq)
            tally = [f"true for {truths.sum()} of {truths.size} elements"] * (truths.size > 1)
            return bool(truths.any() if differs else truths.all()), tally
    raise NoTruthError(f"it gives {abridged(value)}, which is neither True nor False")


def _listed(seen: Mapping[str, Any]) -> list[str]:
    """With as many digits as it takes for different numbers to look different."""
    fractions = {float(it) for it in seen.values() if not isinstance(it, str) and it == it}
    digits = next(
        digits
        for digits in range(_FEWEST_DIGITS, _ALL_DIGITS + 1)
        if len({_rounded(it, digits) for it in fractions}) == len(fractions)
    )
    return [
        f"{label} = {it if isinstance(it, str) else _rounded(float(it), digits)}"
        for label, it in seen.items()
    ]


def _is_fraction(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, Integral)


def _rounded(number: float, digits: int = _FEWEST_DIGITS) -> str:
    """Never to a whole number that it is not, which would hide why `total == 1` is false."""
    text = f"{number:.{digits}g}"
    if abs(number) >= 10**digits and abs(number) < 1e15:
        text = f"{number:.1f}"
    return repr(number) if float(text).is_integer() else text


class _Abridger(reprlib.Repr):
    def repr1(self, x: Any, level: int) -> str:
        if _is_fraction(x):
            return _rounded(float(x))
        if hasattr(x, "columns") and hasattr(x, "shape"):
            columns = self.repr1(list(x.columns), level)
            return f"a table of {x.shape[0]} rows with columns {columns}"
        if isinstance(x, type) or not (hasattr(x, "tolist") and hasattr(x, "shape")):
            return re.sub(r" at 0x\w+>", ">", super().repr1(x, level))  # which differs on every run
        if not x.shape:
            return self.repr1(x.tolist(), level)
        start = x.iloc if hasattr(x, "iloc") else x
        corner = start[(slice(self.maxlist + 1),) * len(x.shape)].tolist()
        size = f" of shape {tuple(x.shape)}" if max(x.shape) > self.maxlist else ""
        return self.repr1(corner, level) + size


def abridged(value: Any) -> str:
    """One short line, whatever the value's size."""
    abridger = _Abridger()
    abridger.maxstring = abridger.maxother = _LONGEST
    return textwrap.shorten(abridger.repr(value), 2 * _LONGEST, placeholder=" ...")
