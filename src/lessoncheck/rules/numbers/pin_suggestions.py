"""Propose the pin that would check a number."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import permutations
from typing import TYPE_CHECKING

from lessoncheck.model.lesson import Code, Lesson, Prose, Table
from lessoncheck.model.run import Probe, Run
from lessoncheck.rules.numbers.pin_syntax import binds, pins_in
from lessoncheck.text.numbers import find_numbers
from lessoncheck.text.words import words_of

if TYPE_CHECKING:
    from lessoncheck.rules.numbers.mentions import Mention

_MEASURED = re.compile(r"[0-9](?:[.,][0-9]|\s?\\?%)")
_ENCLOSED = re.compile(
    r"(?s)(`{1,3}).{1,500}?\1|(?<!\\)(\$\$?)(?:[^$\\]|\\.){1,500}\2(?!\d)|\\\(.{1,500}?\\\)"
)
_PAIRED = 6  # the latest variables, whose ratios and differences are tried


def variable_probes(lesson: Lesson) -> Iterator[Probe]:
    """Ask for the lesson's variables wherever prose with a decimal or a percent follows code."""
    after = asked = 0
    for block in lesson.blocks:
        if isinstance(block, Code):
            after += 1
        elif after > asked and isinstance(block, Prose | Table) and _MEASURED.search(block.text):
            asked = after
            function = "lessoncheck.rules.numbers.namespace_values:variables"
            yield Probe(_key(after), after, function, None, expression="None", optional=True)


def _key(after: int) -> str:
    return f"variables {after}"


def variables_at(run: Run, after: int) -> Mapping[str, float]:
    answer = run.answers.get(_key(after))
    return answer if isinstance(answer, dict) else {}


def suggested_pin(lesson: Lesson, mention: "Mention", variables: Mapping[str, float]) -> str | None:
    """The number with its pin. Where no variable gives the number, the expression is left open."""
    number = mention.number
    agreeing = (text for text, value in _expressions(mention, variables) if number.agrees(value))
    expression = next(agreeing, "...")
    advice = " Replace `...` with the Python expression that gives it." * (expression == "...")
    if lesson.format == "rest":
        return f"Pin it: `.. = {number.text}: {expression}`{advice}"
    text = lesson.blocks[mention.block].text
    # A comment inside a formula or a code span would be shown.
    starts, ends = _enclosures(text)
    before = bisect_left(starts, number.start)
    end = max(number.end, ends[before - 1] if before else 0)
    gap = text[number.end : end]
    if not binds(gap) or find_numbers(gap, words=True):
        return None
    pin = f"{text[number.start : end]}<!-- = {expression} -->"
    return (f"Pin it: `` {pin} ``" if "`" in pin else f"Pin it: `{pin}`") + advice


@lru_cache(maxsize=1)  # one paragraph may have many numbers
def _enclosures(text: str) -> tuple[list[int], list[int]]:
    found = list(_ENCLOSED.finditer(text))
    return [it.start() for it in found], [it.end() for it in found]


def _expressions(mention: "Mention", variables: Mapping[str, float]) -> Iterator[tuple[str, float]]:
    """The variables that the sentence names, and with digits enough, others and their pairs."""
    names = sorted(variables, key=lambda name: -len(words_of(name) & mention.lead_words))
    if mention.precision < 2:
        yield from ((it, variables[it]) for it in names if words_of(it) & mention.clause_words)
        return
    if not mention.compares:
        yield from ((name, variables[name]) for name in names)
        yield from ((f"1 - {name}", 1 - variables[name]) for name in names[:_PAIRED])
    for first, second in permutations(names[:_PAIRED], 2):
        a, b = variables[first], variables[second]
        if b:
            yield f"{first} / {second}", a / b
        yield f"{first} - {second}", a - b
        if b and mention.number.percent:
            yield f"{first} / {second} - 1", a / b - 1
            yield f"1 - {first} / {second}", 1 - a / b


def pin_probes(lesson: Lesson) -> tuple[Probe, ...]:
    """What to ask the running lesson: each pin's value, and variables to suggest new pins from."""
    return (*(pin.probe for pin in pins_in(lesson) if pin.number), *variable_probes(lesson))
