"""Why a number may differ from a result and yet be right. These stop alarms and confirm nothing."""

import re
from dataclasses import replace
from itertools import permutations

from lessoncheck.rules.numbers.mentions import Mention
from lessoncheck.rules.numbers.naming import Match, readings
from lessoncheck.rules.numbers.results_in_view import FEW, View
from lessoncheck.text.numbers import find_numbers
from lessoncheck.text.words import MEASURES

_DERIVING = re.compile(
    r"\b(?:times|ratio|factor|gap|differ\w*|improv\w*|increas\w*|decreas\w*|reduc\w*|gain\w*|by"
    r"|points?|more|less|higher|lower|better|worse|total|sum|together|combined|on average)\b|×",
    re.IGNORECASE,
)
_RANGE = re.compile(r"\bbetween[^a-z]+and[^a-z]+")
_FALLING = re.compile(
    r"\b(?:decreas|drop|fall|reduc|lower|less|neg|minus|magnitude|absolute|los|down|below|cost|earl)",
    re.IGNORECASE,
)


def why_rounded_apart(mention: Mention, match: Match) -> str | None:
    """Why the digits of a number and of the very result that it restates may differ."""
    number, name = mention.number, match.result.quoted
    excess = match.value - number.meant
    printed_step = match.result.step * match.factor
    if mention.other and mention.other.agrees(match.value):
        return f"{number.text} can be read in two ways, and only one agrees with {name}"
    if number.is_residual_like(match.value):
        return f"it and {name} may both be zero but for floating-point error"
    if printed_step > number.step * 1.5 and abs(excess) <= printed_step / 2:
        return f"it has more digits than {name}"
    # "About 85%" is a fair word for 83%, and "just over 90%" for 92%.
    second_digit = 10.0 ** (number.value.adjusted() - 1 - 2 * number.percent)
    unit = second_digit if mention.precision == 1 else number.step
    margin = unit * (2.5 if round(number.meant / unit) % 5 == 0 else 1)
    side = {"just over": excess >= 0, "just under": excess <= 0}.get(mention.role, number.hedged)
    return f"it is near {name}" if side and abs(excess) <= margin else None


def why_loosely_put(mention: Mention, match: Match, view: View, *, named: bool) -> str | None:
    """The same, where the number may also be another quantity than the result."""
    number, name = mention.number, match.result.quoted
    if reason := why_rounded_apart(mention, match):
        return reason
    if number.cuts_short(match.value):
        return f"it is {name} cut short, not rounded"
    if number.text.endswith("00") and replace(number, hedged=True).agrees(match.value):
        return f"it is {name} as a round figure"
    if _FALLING.search(mention.sentence) and number.agrees(-match.value):
        return f"it is {name} without its sign"
    for span in _RANGE.findall(mention.sentence) if mention.precision < 3 else ():
        ends = [end.meant for end in find_numbers(span)]
        if number.meant in ends and min(ends) <= match.value <= max(ends):
            return f"it is one end of a range that holds {name}"
    sizes = {abs(number.meant), float(abs(number.value)), round(1 - number.meant, 12)}
    called_so = named and mention.beside & match.result.words & (MEASURES | mention.counts)
    if sizes & view.literals and not called_so:
        return "it may repeat a value written in the code"
    if _DERIVING.search(mention.sentence) and _follows_from_two(mention, view):
        return "it may be derived from two results"
    return None


def _follows_from_two(mention: Mention, view: View) -> bool:
    pools = (pool for pool in view.near if len(pool.results) <= 2 * FEW)
    values = [m.value for pool in pools for r in pool.results for m in readings(mention, r)][:FEW]
    return any(
        mention.number.agrees(value)
        for a, b in permutations(values, 2)
        for value in (a - b, a + b, (a + b) / 2, *((a / b, a / b - 1, 1 - a / b) if b else ()))
    )
