"""Pins: comments that bind a number to an expression in the lesson's namespace."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from lessoncheck.model.lesson import Code, Lesson, Place, Prose, Table
from lessoncheck.model.run import Probe
from lessoncheck.text.markup import comments, is_rest_pin, visible
from lessoncheck.text.numbers import Number, find_numbers

# What may stand between a number and its pin: closing markup, and a unit of up to three words.
_UNIT = re.compile(r"[^\w.,;:!?|\t]*(?:(?:\w|\.(?=\w))++[^\w.,;:!?|\t]*){0,4}[.,;:]?[$*\s]*")
_REST = re.compile(r"\s*\.\. =\s*(?:(?P<number>[^:\n]{1,40}):\s)?(?P<expression>.*)", re.DOTALL)
_PER = re.compile(r"(?:\bper\s|[A-Za-z]/)\Z")
_REACH = 80  # characters: no unit is longer


@dataclass(frozen=True, kw_only=True)
class Pin:
    expression: str
    after: int  # how many code blocks stand before it
    place: Place  # of the comment
    block: int  # index of the block that holds its number
    number: Number | None  # absent if it binds none
    problem: str = "no number stands just before it"
    echo: Place | None = None  # where a reST pin repeats the number

    @property
    def key(self) -> str:
        return f"pin {self.block} {self.place.line} {self.place.column}"

    @property
    def probe(self) -> Probe:
        function = "lessoncheck.rules.numbers.namespace_values:pin_value"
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
    return pins


def _candidates(text: str) -> list[Number]:
    """The numbers that a pin can bind: not those of a unit, such as m^2 or "per 100 km"."""
    numbers = find_numbers(text, words=True)
    return [n for n in numbers if not _in_a_unit(text, n)]


def _in_a_unit(text: str, number: Number) -> bool:
    per = _PER.search(text, max(0, number.start - 5), number.start)
    power_of_ten = number.value.normalize().as_tuple().digits == (1,)
    return bool(per and power_of_ten) or text.endswith(("^", "^{", "<sup>"), 0, number.start)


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
            # In "3 hundred" the pin is for the digits.
            if upcoming.style or not number or upcoming.start - number.end > 1:
                number = upcoming
            upcoming = next(numbers, None)
        if number:
            gap = text[number.end : comment.start()].strip(" ")
            number = number if len(gap) <= _REACH and _UNIT.fullmatch(gap) else None
        expression = " ".join(body[1:].split("\n")).strip()
        yield Pin(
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
            expression=" ".join(part["expression"].split("\n")).strip(),
            after=after,
            place=block.place(part.start()),
            block=above or 0,
            number=alike[seen[name]] if len(alike) == wanted[name] else None,
            problem=problem,
            echo=block.place(part.start("number")) if name else None,
        )
        seen[name] += 1
