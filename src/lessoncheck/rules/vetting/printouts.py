"""What a cell prints now, beside what the lesson shows for it."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from lessoncheck.model.run import CellRun
from lessoncheck.rules.outputs.compare_cell import text_of
from lessoncheck.rules.vetting.plain_words import PLAIN, names_given, words_in
from lessoncheck.text.numbers import Number, find_numbers

_LONGEST = 20_000  # characters of an output; no sentence is about what comes later
_COUNTED = re.compile(r"(?<![\w.])[0-9]+ ((?:[a-z]+ )?[a-z]+s)\b")
_CONSTANT = re.compile(r"^\w+ *= *(-?[0-9]*\.[0-9]+) *(?:#.*)?$", re.MULTILINE)


class Move(NamedTuple):
    """A value before and after the corrections."""

    old: float
    new: float


@dataclass(frozen=True)
class Printout:
    source: str
    now: CellRun
    shown: CellRun | None

    @cached_property
    def _texts(self) -> tuple[str, str]:
        old, new = (text_of(it.emissions)[:_LONGEST] for it in (self.shown or self.now, self.now))
        return old, new

    @cached_property
    def names(self) -> set[str]:
        return names_given(self.source, self._texts[1])

    @cached_property
    def counted(self) -> set[str]:
        """What it gives a count of, as in "331 training patients"."""
        return names_given("", " ".join(_COUNTED.findall(self._texts[1])))

    @cached_property
    def values(self) -> set[float]:
        """Those that the code spells out or prints."""
        return {it.meant for it in find_numbers(f"{self.source}\n{self._texts[1]}")}

    @cached_property
    def lost(self) -> set[str | float]:
        """The words and whole numbers that it no longer prints as often, such as a best model's."""
        old, new = (
            Counter[str | float](
                [
                    *(word for it in text.split() for word in words_in(it) - PLAIN),
                    *(it.meant for it in find_numbers(text) if not it.measured),
                ]
            )
            for text in self._texts
        )
        return set(old - new)

    @cached_property
    def numbers(self) -> list[tuple[Move, Number]]:
        """Those that it prints, and the constants that it sets, such as a target."""
        old, new = (text.split("\n") for text in self._texts)
        earlier = {_label(line): line for line in old}
        in_step = len(old) == len(new)
        constants = find_numbers(" ; ".join(_CONSTANT.findall(self.source)))
        found: list[tuple[Move, Number]] = []
        for at, line in enumerate(new):
            same = old[at] if in_step and _label(old[at]) == _label(line) else None
            before = find_numbers(same or earlier.get(_label(line), ""))
            numbers = find_numbers(line)
            pairs = zip(before if len(before) == len(numbers) else numbers, numbers, strict=True)
            found += ((Move(a.meant, b.meant), b) for a, b in pairs)
        unprinted = (it for it in constants if it.text not in self._texts[1])
        return found + [(Move(it.meant, it.meant), it) for it in unprinted]


def _label(line: str) -> str:
    return re.sub(r"[-\d.\s]", "", line)
