"""Check equations that hold nothing but numbers, such as (7 - 4)² = 9. Nothing is executed."""

import ast
import math
import operator
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

from lessoncheck.rules.numbers.number_evidence import NumberEvidence, unchecked
from lessoncheck.rules.numbers.roles import REACH
from lessoncheck.text.numbers import Number, find_numbers
from lessoncheck.text.numbers.number import FROM_SUPERSCRIPT

_SYMBOLS = {
    "+": "+", "-": "-", "−": "-", "–": "-", "*": "*", "×": "*", "·": "*", "⋅": "*", r"\*": "*",
    r"\times": "*", r"\cdot": "*", "/": "/", "÷": "/", r"\div": "/", "^": "**", "**": "**",
    "(": "(", ")": ")", "{": "(", "}": ")", r"\left(": "(", r"\right)": ")", "√": "sqrt",
    r"\sqrt": "sqrt", r"\frac": "frac", r"\dfrac": "frac", r"\tfrac": "frac",
    "=": "=", "&=": "=", "≈": "=", r"\approx": "=",
}  # fmt: skip
_TOKEN = re.compile(
    r"(?P<space>[ \n\u00a0]+|\\[,;! ])|(?P<power>⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+)|(?P<times>(?<=\d )x(?= \d))"
    r"|(?P<bold>(?<=\s)\*\*(?=[\d(])|(?<=[\d%])\*\*(?![\d(]))"
    r"|[<>!=:]=|\\[()]|\\left\(|\\right\)|\\[A-Za-z]+|\\\*|\*\*|&=|[^\W\d²³¹]+|.",
    re.DOTALL,
)
# Text next to an equation that shows it to be only part of a formula.
_CONTINUES_LEFT = re.compile(
    r"(?:[\w}\]|!'%^_]|\\(?!quad|qquad)[A-Za-z]+\s+|(?<![\w'’])[^\W\d]\s+|\.\.\.\s*|[…±∑]\s*"
    r"|\d[,:]|\b0\. |\b(?:of|mod|log\w*|ln|exp|sin|cos|tan|sqrt"
    r"|times|plus|minus|over|by|root|not)\s+)\Z"
)
_CONTINUES_RIGHT = re.compile(
    r"[\w!^_|'°\[…]|\.\.\.|[,:]\d|\. \d|\s*\\(?!quad|qquad|text|end|[\\)\]])|\s+[b-z]\b|\s*[±<>]"
    r"|[^.]{0,30}\b(?:mod|remainder)\b|\s*(?:thousand|million|billion)"
)
_OTHER_ARITHMETIC = re.compile(
    r"\bbinary\b(?![ -](?:class|label|cross|target|variable|feature|outcome|decision|tree))"
    r"|\b(?:p?mod|modul(?:o|ar|us)|base[ -](?:[0-9]+|two|eight)|octal|hex(?:adecimal)?|xor|bitwise"
    r"|exclusive.or|boolean|GF|finite.field|clock|overflow\w*|wraps?|u?int8|concatenat\w+"
    r"|(?:integer|floor).division|float(?:16|32|64)|floating.point|python.2)\b|\b(?-i:OR)\b"
    r"|\bpython\b[^.]{0,40}\^",  # where the caret is an exclusive or
    re.IGNORECASE,
)
_NOT_ASSERTED = re.compile(
    r"\b(?:mistake(?:nly)?|misconception|fallacy|pitfall|tempt\w+|(?:think|believe|claim)s?\sthat"
    r"|(?:might|may|would)\s(?:think|expect|say|write|guess)|true\sor\sfalse"
    r"|(?:wrongly|incorrectly)\s(?!classif|predict|label)\w+"
    r"|(?:this|that|which|it|[0-9][$*`\"”]*)(?:\sis|'s|\swould\sbe)\s(?:\w+\s)?"
    r"(?:wrong|false|incorrect|not\s(?:true|right|correct)))\b"
    r"|\b(?:wrong|incorrect|false)\**:|\b(?:not|never)[\s$*`\"“(]+[0-9][^=a-z]{1,30}=|~~|❌"
    r"|\[ \]",  # an option of a quiz
    re.IGNORECASE,
)
_UNIT = re.compile(r"[$*]*\s{0,2}(?:[^\W\d]|\\text)")
_OPERATIONS: dict[type, Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
}
_FLOAT_ERROR = 1e-14  # of the largest operand: "0.1 + 0.2 = 0.30000000000000004"
_LONGEST = 100  # tokens: nobody works a longer sum in prose
_ROUNDED_OPERANDS = 8  # their corners are tried one by one
_CONVERSIONS = (12, 24, 60, 100, 1000, 1024, 3600, 1e6, 1e9)  # "2 × 30 = 1 hour"


@dataclass(frozen=True)
class Token:
    symbol: str  # in Python's spelling; empty for anything that is not arithmetic
    start: int
    end: int
    number: Number | None = None


@dataclass(frozen=True)
class Equation:
    operands: tuple[Number, ...]
    stated: Number
    evidence: NumberEvidence


def equations_in(text: str, introduction: str = "") -> Iterator[Equation]:
    """`introduction` is the heading or the line that leads up to `text`."""
    if not re.search(r"[=≈]|\\approx", text):
        return
    tokens = list(_tokens(text))
    symbols = [*(token.symbol for token in tokens), "", ""]
    for at, token in enumerate(tokens[1:], 1):
        if symbols[at - 1] != "=" or not token.number:
            continue
        # The number must be all of its side. A bracket after it may open an aside.
        stops = symbols[at + 1] in ("", ")") or symbols[at + 1 : at + 3] == ["(", ""]
        if symbols[at + 1] == "=" or (stops and not _CONTINUES_RIGHT.match(text, token.end)):
            left = _left_side(text, tokens[max(0, at - _LONGEST) : at - 1])
            if found := _equation(text, left, token.number, introduction):
                yield found


def values_of(text: str) -> tuple[float, float] | None:
    """The least and most that a sum of plain numbers can be, if its decimals were rounded."""
    tokens = list(_tokens(text)) if len(text) <= 10 * _LONGEST else []
    numbers = [token.number for token in tokens if token.number]
    ranges = [number.bounds if number.measured else (number.meant,) for number in numbers]
    try:
        return _extremes(_parsed(tokens), ranges) if all(it.symbol for it in tokens) else None
    except (SyntaxError, ValueError, ArithmeticError, RecursionError):
        return None


def is_asserted(around: str) -> bool:
    """Whether the text around a sum means it, and in ordinary arithmetic."""
    return not (_NOT_ASSERTED.search(around) or _OTHER_ARITHMETIC.search(around))


def _tokens(text: str) -> Iterator[Token]:
    at = 0
    for number in [*find_numbers(text), None]:
        while at < (number.start if number else len(text)) and (match := _TOKEN.match(text, at)):
            at = match.end()
            if match["power"]:
                yield Token(f"**({match[0].translate(FROM_SUPERSCRIPT)})", *match.span())
            elif not match["space"] and not match["bold"]:
                yield Token("*" if match["times"] else _SYMBOLS.get(match[0], ""), *match.span())
        if number:
            yield Token("n", number.start, number.end, number)
            at = number.end


def _left_side(text: str, before: Sequence[Token]) -> Sequence[Token]:
    """The sum that these tokens end in, unless it is only the end of a longer formula."""
    start, depth = len(before), 0
    while start and (symbol := before[start - 1].symbol) not in ("", "="):
        depth += (symbol == ")") - (symbol == "(")
        if depth < 0:  # the bracket belongs to the sentence
            break
        start -= 1
    side = before[start:]
    if not 0 < len(side) < _LONGEST - 1:
        return []
    begins = side[0].start
    if _CONTINUES_LEFT.search(text, max(0, begins - 20), begins):
        return []
    return side[1:] if begins == 0 and side[0].symbol in ("-", "*") else side  # less its bullet


def _equation(
    text: str, left: Sequence[Token], stated: Number, introduction: str
) -> Equation | None:
    operands = [token.number for token in left if token.number]
    if len(left) < 2 or left[0].symbol not in ("n", "(", "frac", "sqrt"):
        return None
    try:
        tree = _parsed(left)
        values = [number.meant for number in operands]
        value = float(f"{_evaluate(tree, values):.13g}")  # 10 - 9.8 is not quite 0.2 in binary
        if stated.percent and 100 in values and abs(value) > abs(stated.meant) * 10:
            value /= 100  # "45/60 × 100 = 75%"
        loose = _may_be_loose(tree, operands, stated)
    except (SyntaxError, ValueError, ArithmeticError):
        return None
    if isinstance(tree, ast.Name) or not math.isfinite(value):
        return None
    expression = text[left[0].start : left[-1].end]
    converted = _UNIT.match(text, stated.end) and any(
        stated.agrees(value * factor) or stated.agrees(value / factor) for factor in _CONVERSIONS
    )
    observed = f"{value:.10g}"
    message = f"`{' '.join(expression.split())}` is {observed}"
    evidence = NumberEvidence("holds", observed, message, basis="arithmetic")
    around = f"{introduction} {text[max(0, left[0].start - REACH) : stated.end + REACH]}"
    whole = not any(number.measured for number in (*operands, stated))
    residual = abs(stated.meant - value) <= _FLOAT_ERROR * max(map(abs, values)) and not whole
    # Rounding explains 100 / 3 = 33, but hardly 2 / 3 = 1, nor 25 / 2 = 12.
    coarse = whole and not stated.hedged and value % 1 and (stated.digits < 2 or value % 1 == 0.5)
    near = stated.agrees(value)
    if near and not coarse:
        pass
    elif not near and (loose or converted or residual or _is_label(expression)):
        evidence = unchecked(f"{message}, but rounding or a unit may explain that")
    elif whole and _OTHER_ARITHMETIC.search(around):
        evidence = unchecked(f"{message}, but the text may use another kind of arithmetic")
    elif _NOT_ASSERTED.search(around):
        evidence = unchecked(f"{message}, but the text may quote it as a mistake")
    else:  # no value is suggested: the slip may as well be in an operand
        evidence = replace(
            evidence, verdict="suspect" if near or stated.cuts_short(value) else "wrong"
        )
    return Equation(tuple(operands), stated, evidence)


def _may_be_loose(tree: ast.expr, operands: Sequence[Number], stated: Number) -> bool:
    """Whether the equation is true of unrounded operands, or with "1,234" read the other way."""
    ranges = [n.bounds if _may_be_rounded(n) else (n.meant,) for n in operands]
    reach, (low, high) = _extremes(tree, ranges), stated.bounds
    if reach is None or (reach[0] <= high and low <= reach[1]):
        return True
    for mark in ",.":
        *others, result = (
            n.continental if n.continental and mark in n.text else n for n in (*operands, stated)
        )
        if result.agrees(_evaluate(tree, [number.meant for number in others])):
            return True
    return False


def _extremes(tree: ast.expr, ranges: Sequence[Sequence[float]]) -> tuple[float, float] | None:
    """Its least and greatest value at the ends of its operands' ranges, if those are few enough."""
    if sum(len(ends) > 1 for ends in ranges) > _ROUNDED_OPERANDS:
        return None
    values = [_evaluate(tree, corner) for corner in product(*ranges)]
    return min(values), max(values)


def _is_label(expression: str) -> bool:
    """Whether this is a range, as in "1-2 = low", or a split, as in "80/20 = 120 and 30"."""
    pair = re.fullmatch(r"([0-9]+)([-–/])([0-9]+)", expression)
    if not pair:
        return False
    first, second = int(pair[1]), int(pair[3])
    return first + second == 100 and first > second if pair[2] == "/" else first < second


def _may_be_rounded(number: Number) -> bool:
    """One decimal, as in 9.8, is how examples are made up; more is how results are quoted."""
    return number.last_place < -1 or (number.last_place < 0 and number.digits > 2) or number.percent


def _parsed(tokens: Sequence[Token]) -> ast.expr:
    """The expression in Python's syntax, with n0, n1 and so on for its numbers."""
    parts, count, previous = [], 0, ""
    divides = any(token.symbol in ("/", "frac") for token in tokens)
    for token in tokens:
        symbol = token.symbol
        if token.number:
            symbol, count = f"n{count}", count + 1
            if previous == "sqrt":
                symbol = f"({symbol})"
            elif token.number.value < 0 and previous not in ("(", "*", "/", "+", "-", "**"):
                symbol = f"{'+' if previous else ''} -abs({symbol})"  # -3² is -(3²)
        elif symbol == "(" and previous in ("n", ")") and not divides:
            symbol = "*("  # 2(3 + 1); beside a division its precedence is disputed
        parts.append(symbol)
        previous = token.symbol
    return ast.parse(" ".join(parts).strip(), mode="eval").body


def _evaluate(node: ast.expr, values: Sequence[float]) -> float:
    match node:
        case ast.Name(id=name) if name[1:].isdigit():
            return values[int(name[1:])]
        case ast.Constant(value=int(power)):
            return power
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return -_evaluate(operand, values)
        case ast.BinOp(left=left, op=op, right=right) if type(op) in _OPERATIONS:
            return _OPERATIONS[type(op)](_evaluate(left, values), _evaluate(right, values))
        case ast.Call(func=ast.Name(id="sqrt" | "abs" as name), args=[inner]):
            return (math.sqrt if name == "sqrt" else abs)(_evaluate(inner, values))
        case ast.Call(func=ast.Call(func=ast.Name(id="frac"), args=[above]), args=[below]):
            return _evaluate(above, values) / _evaluate(below, values)
    raise ValueError("not arithmetic")
