"""Pins: comments that bind a number to an expression in the lesson's namespace."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from lessoncheck.model.lesson import Lesson, Place
from lessoncheck.model.run import Probe
from lessoncheck.text.annotations import Annotation, annotations_in
from lessoncheck.text.markup import visible
from lessoncheck.text.numbers import Number, find_numbers

# What may stand between a number and its pin: closing markup, and a unit of up to three words.
_UNIT = re.compile(r"[^\w.,;:!?|\t]*(?:(?:\w|\.(?=\w))++[^\w.,;:!?|\t]*){0,4}[.,;:]?[$*\s]*")
_ECHO = re.compile(r"\.\. =\s*([^:\n]{1,40}):\s")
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
    groups = groupby(annotations_in(lesson, "="), lambda it: (it.is_rest, it.above))
    for (is_rest, above), group in groups:
        text = "" if above is None else visible(lesson.blocks[above].text)
        pins += _rest_pins(lesson, text, list(group)) if is_rest else _html_pins(text, group)
    return pins


def _candidates(text: str) -> list[Number]:
    """The numbers that a pin can bind: not those of a unit, such as m^2 or "per 100 km"."""
    numbers = find_numbers(text, words=True)
    return [n for n in numbers if not _in_a_unit(text, n)]


def _in_a_unit(text: str, number: Number) -> bool:
    per = _PER.search(text, max(0, number.start - 5), number.start)
    power_of_ten = number.value.normalize().as_tuple().digits == (1,)
    return bool(per and power_of_ten) or text.endswith(("^", "^{", "<sup>"), 0, number.start)


def _html_pins(text: str, comments: Iterable[Annotation]) -> Iterator[Pin]:
    numbers = iter(_candidates(text))
    upcoming = next(numbers, None)
    for comment in comments:
        number = None
        while comment.block == comment.above and upcoming and upcoming.end <= comment.start:
            # In "3 hundred" the pin is for the digits.
            if upcoming.style or not number or upcoming.start - number.end > 1:
                number = upcoming
            upcoming = next(numbers, None)
        yield Pin(
            expression=comment.text,
            after=comment.after,
            place=comment.place,
            block=comment.block,
            number=number if number and binds(text[number.end : comment.start]) else None,
        )


def binds(gap: str) -> bool:
    """Whether a pin reaches a number across this text."""
    return len(gap := gap.strip(" ")) <= _REACH and bool(_UNIT.fullmatch(gap))


def _rest_pins(lesson: Lesson, text: str, comments: list[Annotation]) -> Iterator[Pin]:
    numbers = _candidates(text)
    echoes = [_ECHO.match(lesson.blocks[it.block].text, it.start) for it in comments]
    wanted = Counter(echo and echo[1] for echo in echoes)
    seen: Counter[str | None] = Counter()
    for comment, echo in zip(comments, echoes, strict=True):
        name = echo[1] if echo else None
        alike = [number for number in numbers if name in (None, number.text)]
        problem = (
            f"the paragraph above has {len(alike)} numbers that it could mean; "
            "give each its own `.. = NUMBER: EXPRESSION`, in order"
            if alike
            else f"the paragraph above has no {name or 'number'}"
        )
        yield Pin(
            expression=comment.text.partition(":")[2].strip() if echo else comment.text,
            after=comment.after,
            place=comment.place,
            block=comment.above or 0,
            number=alike[seen[name]] if len(alike) == wanted[name] else None,
            problem=problem,
            echo=lesson.blocks[comment.block].place(echo.start(1)) if echo else None,
        )
        seen[name] += 1
