"""The unit of a pin's value: a fraction or a percent, millions or ones."""

import ast
import math
import re

from lessoncheck.rules.numbers.mentions import Mention, scale_after
from lessoncheck.rules.numbers.pin_syntax import Pin
from lessoncheck.rules.numbers.results_in_view import RunResults
from lessoncheck.text.numbers import Number
from lessoncheck.text.words import words_of

_LARGEST_FRACTION = 10  # lessons write a growth of 150%, but hardly one of 1500%
_SAME_SIZE = 0.1  # a stale number rarely lands this near to 100 or 1000 times the new one
_PERCENT = words_of("percent")


def factors(
    pin: Pin, number: Number, mention: Mention | None, answer: float, results: RunResults
) -> tuple[float, ...]:
    """From a pin's value to its number: the expected factor, and then any that is possible.

    The digits written never choose between a fraction and a percent, or 1.5 would confirm both
    1.5% and 150%.
    """
    if number.percent:
        if _in_percent(pin, results):
            return (0.01,)
        if abs(answer) <= 1:
            return (1,)
        named = words_of(pin.expression) & _PERCENT
        return (0.01, 1) if named or abs(answer) > _LARGEST_FRACTION else (1, 0.01)
    headed = mention and mention.entry and "%" in mention.clause  # the sign stands in a label
    if headed and abs(answer) <= 1 < abs(number.meant) and not _in_percent(pin, results):
        return (100,)
    scale = scale_after(results.lesson.blocks[pin.block].text, number)
    return (min(1, 1 / scale, key=lambda factor: distance(number, answer * factor)),)


def in_another_unit(number: Number, value: float) -> bool:
    """Whether the number looks like `value` in percent or in thousands, or the reverse."""
    return bool(value and number.meant) and any(
        distance(number, value * factor) < _SAME_SIZE for factor in (100, 0.01, 1000, 0.001)
    )


def distance(number: Number, value: float) -> float:
    """The size of the logarithm of their ratio; 0 if they have none."""
    return abs(math.log(abs(number.meant / value))) if number.meant / (value or math.inf) else 0


def _in_percent(pin: Pin, results: RunResults) -> bool:
    """Whether the expression multiplies by 100, or is a variable that was last set that way."""
    expression = pin.expression
    if expression.isidentifier():
        sources = (results.codes[index].source for index in reversed(results.order[: pin.after]))
        setting = re.compile(rf"^[ \t]*{expression} *([-+*/]?)=(?!=)(.*)", re.MULTILINE)
        found = (setting.findall(source) for source in sources if expression in source)
        if last := next(filter(None, found), None):
            operator, value = last[-1]
            expression = f"{expression} {operator} {value}" if operator else value
    try:
        return _hundreds(ast.parse(expression.strip(), mode="eval").body) > 0
    except (SyntaxError, ValueError, RecursionError):
        return False


def _hundreds(node: ast.expr) -> int:
    """How many more times an expression multiplies by 100 than it divides by it."""
    match node:
        case ast.BinOp(left, ast.Mult(), right):
            return _as_factor(left) + _as_factor(right)
        case ast.BinOp(left, ast.Div(), right):  # in 100 / 400, the 100 is a count
            return _hundreds(left) - _as_factor(right)
        case ast.BinOp(left, ast.Add() | ast.Sub(), right):
            return max(_hundreds(left), _hundreds(right))
        case (
            ast.UnaryOp(operand=inner)
            | ast.Call(func=ast.Attribute(value=ast.BinOp() as inner))
            | ast.Call(func=ast.Name(id="round" | "abs" | "float"), args=[inner, *_])
            | ast.Call(func=ast.Attribute(attr="round" | "abs" | "mean"), args=[inner, *_])
        ):
            return _hundreds(inner)
    return 0


def _as_factor(node: ast.expr) -> int:
    return int(node.value == 100) if isinstance(node, ast.Constant) else _hundreds(node)
