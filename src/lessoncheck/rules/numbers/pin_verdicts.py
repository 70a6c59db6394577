"""Judge a pinned number by the value of its expression, in the unit that the pin sets."""

import ast
import math
import re

from lessoncheck.model.finding import Verdict
from lessoncheck.model.run import Failure
from lessoncheck.rules.numbers.mentions import Mention, scale_after
from lessoncheck.rules.numbers.number_evidence import NumberEvidence
from lessoncheck.rules.numbers.pin_syntax import Pin
from lessoncheck.rules.numbers.results_in_view import RunResults
from lessoncheck.rules.numbers.roles import BOUNDS
from lessoncheck.text.numbers import Number
from lessoncheck.text.phrases import why_unanswered
from lessoncheck.text.words import words_of

_NUMERATOR = re.compile(r"(?<![0-9.,])([0-9]{1,9})\s?/\s?\Z")
_LARGEST_FRACTION = 10  # lessons write a growth of 150%, but hardly one of 1500%
_SAME_SIZE = 0.1  # a stale number rarely lands this near to 100 or 1000 times the new one
_PERCENT = words_of("percent")


def judge_pin(pin: Pin, mention: Mention | None, results: RunResults) -> NumberEvidence:
    """`mention` says how the lesson reads the number, if it has two readings."""
    answer = results.run.answers.get(pin.key)
    if pin.number is None:
        return _undecided(pin, "error", f"binds no number: {pin.problem}")
    if answer is None:
        return _undecided(pin, "unchecked", f"was not evaluated: {why_unanswered(results.run)}")
    if isinstance(answer, Failure):
        return _undecided(pin, "error", f"failed: {answer.name}: {answer.message}")

    text = results.lesson.blocks[pin.block].text
    number, other = (mention.number, mention.other) if mention else (pin.number, None)
    unsure = mention is not None and mention.is_ambiguous
    expected, *possible = _factors(pin, number, mention, answer, results)
    factor = min([expected, *possible], key=lambda factor: _distance(number, answer * factor))
    value = answer * factor
    if other and unsure and _distance(other, value) < _distance(number, value):
        number, other = other, number
    observed = (
        f"{answer:.{max(6, number.digits + 2)}g}" if isinstance(answer, float) else f"{answer}"
    )
    above = _NUMERATOR.search(text, max(0, number.start - 12), number.start)
    agrees = number.agrees(value) or bool(
        above and math.isclose(value * number.meant, int(above[1]))
    )

    def judged(verdict: Verdict, remark: str = "", *, fixable: bool = False) -> NumberEvidence:
        right = number.rewrite(value) if fixable and not above else None
        message = f"`{pin.expression}` is {observed}{remark}"
        return NumberEvidence(verdict, observed, message, basis="pin", right=right, fixable=fixable)

    if agrees and factor != expected:
        unit, change = ("a percent", "Divide") if factor < expected else ("a fraction", "Multiply")
        return judged("suspect", f", which fits only as {unit}. {change} it by 100 if it is one")
    if agrees:
        return judged("holds")
    if number.is_residual_like(value):
        return judged("suspect", ", and both may be zero but for floating-point error")
    if other and other.agrees(value):
        return judged("suspect", f", which is {number.text} only with a decimal comma")
    if factor != expected or _in_another_unit(number, value):
        return judged("wrong", ". The pin and the number may be in different units")
    if mention and mention.role in BOUNDS and mention.precision == 1:  # "less than 0.01"
        return judged("wrong", ". A pin compares a value, and cannot check a bound")
    one_reading = not unsure or _distance(number, value) < 1  # within a factor of e, not of 1000
    return judged("wrong", fixable=one_reading)


def _undecided(pin: Pin, verdict: Verdict, why: str) -> NumberEvidence:
    return NumberEvidence(verdict, method=f"the pin `{pin.expression}` {why}", basis="pin")


def _factors(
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
    return (min(1, 1 / scale, key=lambda factor: _distance(number, answer * factor)),)


def _in_another_unit(number: Number, value: float) -> bool:
    """Whether the number looks like `value` in percent or in thousands, or the reverse."""
    return bool(value and number.meant) and any(
        _distance(number, value * factor) < _SAME_SIZE for factor in (100, 0.01, 1000, 0.001)
    )


def _distance(number: Number, value: float) -> float:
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
