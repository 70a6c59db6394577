"""Pins: comments that bind a number to an expression in the lesson's namespace."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from lessoncheck.check.prose.markup import comments, is_rest_pin, visible
from lessoncheck.check.prose.mentions import scale_after
from lessoncheck.finding import Finding, Replacement, Verdict
from lessoncheck.lesson import Code, Lesson, Place, Prose, Table
from lessoncheck.numbers import Number, find_numbers
from lessoncheck.run.records import Failure, Probe, Run

# What may stand between a number and its pin: closing markup, and a unit of up to three words.
_UNIT = re.compile(r"[^\w.,;:!?|\t]*(?:(?:\w|\.(?=\w))++[^\w.,;:!?|\t]*){0,4}[.,;:]?[$*\s]*")
_REST = re.compile(r"\s*\.\. =\s*(?:(?P<number>[^:\n]{1,40}):\s)?(?P<expression>.*)", re.DOTALL)
_REACH = 80  # characters before a pin in which its number must start


@dataclass(frozen=True, kw_only=True)
class Pin:
    key: str
    expression: str
    after: int  # how many code blocks stand before it
    place: Place  # of the comment
    block: int  # index of the block that holds its number
    number: Number | None  # absent if it binds none
    problem: str = "no number stands just before it"
    echo: Place | None = None  # where a reST pin repeats the number

    @property
    def probe(self) -> Probe:
        function = "lessoncheck.check.probes:pin_value"
        return Probe(self.key, self.after, function, self.expression, self.expression)


def pins_in(lesson: Lesson) -> list[Pin]:
    pins: list[Pin] = []
    after = 0
    above: int | None = None  # the paragraph or table that a reST pin would follow
    rest: list[Prose] = []
    for index, block in enumerate([*lesson.blocks, None]):
        if isinstance(block, Prose) and is_rest_pin(block.text):
            rest.append(block)
            continue
        if rest:
            pins += _rest_pins(lesson, above, rest, after)
        rest, above = [], None
        if isinstance(block, Code):
            after += 1
        elif isinstance(block, Prose | Table):
            above = index
            pins += _html_pins(index, block, after) if "<!--" in block.text else ()
    return [replace(pin, key=f"pin {at}") for at, pin in enumerate(pins)]


def _candidates(text: str) -> list[Number]:
    """The numbers that a pin can bind: not the 2 of a unit such as m^2."""
    numbers = find_numbers(text, words=True)
    return [n for n in numbers if not text.endswith(("^", "^{", "<sup>"), 0, n.start)]


def _html_pins(index: int, block: Prose | Table, after: int) -> Iterator[Pin]:
    text = visible(block.text)
    numbers = iter(_candidates(text))
    upcoming = next(numbers, None)
    for comment in comments(block.text):
        body = comment["comment"].strip()
        if not body.startswith("=") or body.startswith("=="):  # a row of "=" is a divider
            continue
        number = None
        while upcoming and upcoming.end <= comment.start():
            # In "1.2 million", and "3 out of ten", the pin is for the digits.
            if upcoming.style or not number or upcoming.start - number.end > 1:
                number = upcoming
            upcoming = next(numbers, None)
        if number:
            gap = " ".join(text[number.end : comment.start()].split(" ")).strip(" ")
            number = number if len(gap) <= _REACH and _UNIT.fullmatch(gap) else None
        expression = " ".join(body[1:].split("\n")).strip()
        yield Pin(
            key="",
            expression=expression.replace("\\|", "|") if isinstance(block, Table) else expression,
            after=after,
            place=block.place(comment.start()),
            block=index,
            number=number,
        )


def _rest_pins(lesson: Lesson, above: int | None, blocks: list[Prose], after: int) -> Iterator[Pin]:
    numbers = [] if above is None else _candidates(visible(lesson.blocks[above].text))
    parts = [
        (block, part)
        for block in blocks
        for whole in re.finditer(r"\.\. =(?:(?!\n\s*\.\. =).)*", block.text, re.DOTALL)
        if (part := _REST.match(block.text, *whole.span()))
    ]
    wanted = Counter(part["number"] for _, part in parts)
    seen: Counter[str] = Counter()
    for block, part in parts:
        name = part["number"]
        alike = [number for number in numbers if name in (None, number.text)]
        problem = (
            f"the paragraph above has {len(alike)} numbers that it could mean; "
            "give each its own `.. = NUMBER: EXPRESSION`, in order"
            if alike
            else f"the paragraph above has no {name or 'number'}"
        )
        yield Pin(
            key="",
            expression=" ".join(part["expression"].split("\n")).strip(),
            after=after,
            place=block.place(part.start()),
            block=above or 0,
            number=alike[seen[name]] if len(alike) == wanted[name] else None,
            problem=problem,
            echo=block.place(part.start("number")) if name else None,
        )
        seen[name] += 1


def pin_finding(lesson: Lesson, pin: Pin, run: Run, first_failure: int | None) -> Finding:
    block, number = lesson.blocks[pin.block], pin.number
    place = block.place(number.start) if number else pin.place
    name = f"`{pin.expression}`"

    def finding(verdict: Verdict, message: str) -> Finding:
        return Finding(
            lesson=lesson.name,
            cell=place.cell,
            line=place.line,
            column=place.column,
            kind="table" if isinstance(block, Table) else "number",
            verdict=verdict,
            stated=number.text if number else None,
            message=message,
            basis="pin",
        )

    answer = run.answers.get(pin.key)
    after_failure = first_failure is not None and first_failure < pin.block
    if number is None:
        return finding("error", f"the pin {name} binds no number: {pin.problem}")
    if answer is None:
        why = "the run ended before it" if run.executed else "the code was not run"
        return finding("unchecked", f"the pin {name} was not evaluated: {why}")
    if isinstance(answer, Failure):
        return finding("error", f"the pin {name} failed: {answer.name}: {answer.message}")

    number, factor = _reading(block.text, number, pin.expression, answer)
    value = answer * factor
    again = run.repeat.answers.get(pin.key) if run.repeat else answer
    steady = isinstance(again, int | float) and number.rewrite(again * factor) == number.rewrite(
        value
    )
    observed = (
        f"{answer:.{max(6, number.digits + 2)}g}" if isinstance(answer, float) else str(answer)
    )
    if after_failure:
        verdict: Verdict = "unchecked" if number.agrees(value) else "suspect"
        result = finding(verdict, f"{name} is {observed}, but a cell before it failed")
    elif isinstance(again, int | float) and not steady:
        result = finding("suspect", f"{name} is not reproducible: {observed}, then {again:.6g}")
    elif number.agrees(value):
        result = finding("holds", f"{name} is {observed}")
    else:
        right = number.rewrite(value)
        places = [place, *([pin.echo] if pin.echo else [])]
        fraction = block.text.endswith("/", 0, number.start)  # either part may be the wrong one
        certain = steady and first_failure is None and not fraction and "\n" not in number.text
        result = replace(
            finding("wrong", f"{name} is {observed}"),
            suggestion=f"write {right}",
            edits=tuple(Replacement(at, number.text, right) for at in places if certain),
        )
    return replace(result, observed=observed)


def _reading(text: str, number: Number, expression: str, answer: float) -> tuple[Number, float]:
    """The unit of the pin's value, and the reading of "1,234", that bring the two closest."""
    factors = [1.0, 1 / scale_after(text, number)]
    # A percent expects a fraction, so that 0.95% is not confirmed by 0.95.
    if number.percent and (abs(answer) > 1 or re.search(r"\b100\b", expression)):
        factors.append(0.01)
    # "1.234" is only read as a thousand where a count stands behind it.
    other = number.continental if "," in number.text or isinstance(answer, int) else None

    def distance(reading: tuple[Number, float]) -> float:
        stated = abs(float(reading[0].value)) / (100 if number.percent else 1)
        value = abs(answer) * reading[1]
        return abs(math.log(stated / value)) if stated and value else 0

    return min(((n, f) for n in (number, other) if n for f in factors), key=distance)
