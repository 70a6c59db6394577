"""Propose the pin that would check a number."""

import re
from collections.abc import Iterator, Mapping
from itertools import permutations

from lessoncheck.model.lesson import Code, Lesson, Prose, Table
from lessoncheck.model.run import Probe, Run
from lessoncheck.rules.numbers.mentions import Mention
from lessoncheck.text.words import words_of

_MEASURED = re.compile(r"[0-9](?:[.,][0-9]|\s?\\?%)")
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


def suggested_pin(lesson: Lesson, mention: Mention, variables: Mapping[str, float]) -> str:
    """The number with its pin. Where no variable gives the number, the expression is left open."""
    number = mention.number
    agreeing = (text for text, value in _expressions(mention, variables) if number.agrees(value))
    expression = next(agreeing, "...")
    if lesson.format == "rest":
        return f"Pin it: `.. = {number.text}: {expression}`"
    return f"Pin it: `{number.text}<!-- = {expression} -->`"


def _expressions(mention: Mention, variables: Mapping[str, float]) -> Iterator[tuple[str, float]]:
    """The variables that the sentence names, and with digits enough, others and their pairs."""
    names = sorted(variables, key=lambda name: -len(words_of(name) & mention.lead_words))
    if mention.precision < 2:
        yield from (
            (name, variables[name]) for name in names if words_of(name) & mention.clause_words
        )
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
