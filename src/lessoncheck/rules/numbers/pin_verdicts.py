"""Judge a pinned number by the value of its expression."""

import math
import re

from lessoncheck.model.finding import Verdict
from lessoncheck.model.run import Failure
from lessoncheck.rules.numbers.judgement import Judgement
from lessoncheck.rules.numbers.mentions import Mention
from lessoncheck.rules.numbers.pin_syntax import Pin
from lessoncheck.rules.numbers.results_in_view import Stage
from lessoncheck.rules.numbers.units import distance, factors, in_another_unit

_NUMERATOR = re.compile(r"(?<![0-9.,])([0-9]{1,9})\s?/\s?\Z")


def judge_pin(pin: Pin, mention: Mention | None, stage: Stage) -> Judgement:
    """`mention` says how the lesson reads the number, if it has two readings."""
    run, name = stage.run, f"`{pin.expression}`"
    answer = run.answers.get(pin.key)
    if pin.number is None:
        return Judgement("error", f"the pin {name} binds no number: {pin.problem}", "pin")
    if answer is None:
        why = "the run ended before it" if run.executed else "the code was not run"
        return Judgement("unchecked", f"the pin {name} was not evaluated: {why}", "pin")
    if isinstance(answer, Failure):
        return Judgement("error", f"the pin {name} failed: {answer.name}: {answer.message}", "pin")

    text = stage.lesson.blocks[pin.block].text
    number, other = (mention.number, mention.other) if mention else (pin.number, None)
    unsure = mention is not None and not mention.settled
    expected, *possible = factors(pin, number, mention, answer, stage)
    factor = min([expected, *possible], key=lambda factor: distance(number, answer * factor))
    value = answer * factor
    if other and unsure and distance(other, value) < distance(number, value):
        number, other = other, number
    again = run.repeat.answers.get(pin.key) if run.repeat else answer
    repeated = isinstance(again, int | float)
    observed = (
        f"{answer:.{max(6, number.digits + 2)}g}" if isinstance(answer, float) else f"{answer}"
    )
    above = _NUMERATOR.search(text, max(0, number.start - 12), number.start)
    agrees = number.agrees(value) or bool(
        above and math.isclose(value * number.meant, int(above[1]))
    )

    def judged(verdict: Verdict, remark: str = "", *, fixable: bool = False) -> Judgement:
        right = number.rewrite(value) if verdict == "wrong" and not above else None
        message = f"{name} is {observed}{remark}"
        return Judgement(verdict, message, "pin", observed=observed, right=right, fixable=fixable)

    failure = stage.first_failure
    if failure is not None and failure < pin.block:
        return judged("unchecked" if agrees else "suspect", ", but a cell before it failed")
    if isinstance(again, int | float) and number.rewrite(again * factor) != number.rewrite(value):
        return judged("suspect", f" in one run and {again:.6g} in another: not reproducible")
    if agrees and factor != expected:
        unit, change = ("a percent", "Divide") if factor < expected else ("a fraction", "Multiply")
        return judged("suspect", f", which fits only as {unit}. {change} it by 100 if it is one")
    if agrees:
        return judged("holds")
    if other and other.agrees(value):
        return judged("suspect", f", which is {number.text} only with a decimal comma")
    if factor != expected or in_another_unit(number, value):
        return judged("wrong", ". The pin and the number may be in different units")
    if mention and mention.role == "bound" and mention.precision == 1:  # "less than 0.01"
        return judged("wrong", ". A pin compares a value, and cannot check a bound")
    one_reading = not unsure or distance(number, value) < 1  # within a factor of e, not of 1000
    return judged("wrong", fixable=repeated and failure is None and one_reading)
