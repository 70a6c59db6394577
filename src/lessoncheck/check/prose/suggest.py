"""Propose the pin that would check a number."""

import re
from collections.abc import Iterator, Mapping
from itertools import permutations

from lessoncheck.check.prose.mentions import Mention
from lessoncheck.lesson import Code, Lesson, Prose, Table
from lessoncheck.run.records import Probe, Run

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
            yield Probe(_key(after), after, "lessoncheck.check.probes:variables", None, "None")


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
        return f".. = {number.text}: {expression}"
    return f"{number.text}<!-- = {expression} -->"


def _expressions(mention: Mention, variables: Mapping[str, float]) -> Iterator[tuple[str, float]]:
    yield from variables.items()
    if mention.number.digits < 2:  # some pair would give one digit by chance
        return
    latest = list(variables.items())[:_PAIRED]
    yield from ((f"1 - {name}", 1 - value) for name, value in latest)
    for (first, a), (second, b) in permutations(latest, 2):
        yield f"{first} - {second}", a - b
        if b:
            yield f"{first} / {second}", a / b
            if mention.number.percent:
                yield f"{first} / {second} - 1", a / b - 1
                yield f"1 - {first} / {second}", 1 - a / b
