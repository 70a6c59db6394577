"""Judge a pinned number by the value of its expression."""

import math
import re

from lessoncheck.model.finding import Verdict
from lessoncheck.model.run import Failure
from lessoncheck.rules.numbers.mentions import Mention
from lessoncheck.rules.numbers.number_evidence import NumberEvidence
from lessoncheck.rules.numbers.pin_syntax import Pin
from lessoncheck.rules.numbers.results_in_view import RunResults
from lessoncheck.rules.numbers.roles import BOUNDS
from lessoncheck.rules.numbers.units import distance, factors, in_another_unit
from lessoncheck.text.phrases import why_unanswered

_NUMERATOR = re.compile(r"(?<![0-9.,])([0-9]{1,9})\s?/\s?\Z")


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
    expected, *possible = factors(pin, number, mention, answer, results)
    factor = min([expected, *possible], key=lambda factor: distance(number, answer * factor))
    value = answer * factor
    if other and unsure and distance(other, value) < distance(number, value):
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
    if factor != expected or in_another_unit(number, value):
        return judged("wrong", ". The pin and the number may be in different units")
    if mention and mention.role in BOUNDS and mention.precision == 1:  # "less than 0.01"
        return judged("wrong", ". A pin compares a value, and cannot check a bound")
    one_reading = not unsure or distance(number, value) < 1  # within a factor of e, not of 1000
    return judged("wrong", fixable=one_reading)


def _undecided(pin: Pin, verdict: Verdict, why: str) -> NumberEvidence:
    return NumberEvidence(verdict, method=f"the pin `{pin.expression}` {why}", basis="pin")
