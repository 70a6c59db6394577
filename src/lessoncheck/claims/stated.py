"""A value as a lesson states it."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from lessoncheck.text.closeness import DIGITS_OF_A_ROUNDING, EQUAL_WITHIN
from lessoncheck.text.numbers import Number, find_numbers

# Values travel as text, so that they can be recorded, and sent to the process of a lesson.
Written = str | list[str]
_RESIDUAL = 1e-9  # what rounding leaves of a true zero


@dataclass(frozen=True, eq=False)
class Stated:
    """A number, a word or a list of them. It equals whatever rounds to the digits written."""

    hole: str
    written: Written
    position: int | None = None  # within the hole's list
    printed: bool = False  # so it follows the rule for shown outputs
    spans_lines: bool = False
    lenient: bool = False  # as a number it equals any other, since it is one seed's result
    # What it was found to differ from, to explain a claim that ends in a bare `False`.
    differences: list[str] = field(default_factory=list, repr=False)

    # With these, `array == stated` is left to `__eq__` here, and not tried entry by entry.
    __array_ufunc__ = None
    __pandas_priority__ = math.inf

    @cached_property
    def number(self) -> Number | None:
        if isinstance(self.written, list):
            return None
        numbers = find_numbers(self.written, words=True)
        whole = len(numbers) == 1 and numbers[0].text.rstrip("%") == self.written.strip("~%")
        return numbers[0] if whole else None

    def __str__(self) -> str:
        if isinstance(self.written, list):
            return ", ".join(map(str, self))
        return self.number.text if self.number else self.written

    def __float__(self) -> float:
        """A percent gives its fraction."""
        if self.number is None:
            raise AssertionError(f"{self} is not a number")
        return float(self.number.value / (100 if self.number.percent else 1))

    def __int__(self) -> int:
        if not float(self).is_integer():
            raise AssertionError(f"{self} is not a whole number")
        return int(float(self))

    def __iter__(self) -> Iterator["Stated"]:
        if isinstance(self.written, str):
            return iter([self])
        items = enumerate(self.written)
        return (replace(self, written=it, position=at, spans_lines=False) for at, it in items)

    def __eq__(self, computed: object) -> bool:
        items, values = list(self), as_values(computed)
        if isinstance(self.written, str) and len(values) != 1:
            raise TypeError(
                f"one value is stated, {self}, and {len(values)} were computed; "
                f"the hole {{{self.hole}:numbers}} would read a list"
            )
        same = 0 < len(items) == len(values) and all(map(Stated.matches, items, values))
        if not same:
            self.differences.append(f"{self} was compared with {self.beside(values)}")
        return same

    def matches(self, value: Any) -> bool:
        """Whether one stated item agrees with one computed value."""
        is_word = isinstance(value, str | bool) or value is None
        if is_word and str(self).casefold() == str(value).casefold():
            return True
        if value is None or (self.number and not _is_comparable(value)):
            raise TypeError(f"{self} cannot be compared with the computed {value!r:.80}")
        if is_word:
            return False
        if self.number is None or self.lenient:
            return self.number is not None
        if self.printed and self.number.digits < DIGITS_OF_A_ROUNDING and not self.number.is_none:
            return math.isclose(float(self), value, rel_tol=EQUAL_WITHIN)
        return self.number.agrees(float(value))

    def has_another_unit_than(self, value: Any) -> bool:
        """Whether `value` looks like a share in percent, or like all the digits of "2 million"."""
        if self.number is None or not isinstance(value, int | float):
            return False
        size = abs(float(self))
        return size <= 1 < abs(value) if self.number.percent else 0 < size < abs(value) / 1e5

    def beside(self, computed: Any) -> str:
        """A computed value to show next to this one: with more digits, and on the same scale."""
        values = as_values(computed)
        if self.number and self.number.percent and [type(it) for it in values] == [float]:
            return f"{shown(100 * values[0])}%"
        return shown(values)

    def like(self, value: Any) -> str:
        """A computed value in the author's format, where that format can show it."""
        if self.number is None or isinstance(value, str | bool) or value is None:
            return shown(value)
        text = self.number.rewrite(float(value))
        written = Stated("", text, printed=True)
        vanishes = written.number and not written.number.value and abs(value) > _RESIDUAL
        return self.beside(value) if vanishes or (self.printed and written != value) else text


def _is_comparable(value: Any) -> bool:
    """Whether it could refute a stated number. Anything else shows a fault in the claim."""
    try:
        return not isinstance(value, bool) and math.isfinite(float(value))
    except (TypeError, ValueError):
        return False


def holes_with_numbers(values: Mapping[str, Written]) -> set[str]:
    return {name for name, it in values.items() if all(item.number for item in Stated(name, it))}


def as_values(computed: Any) -> list[Any]:
    """The values in a scalar, an array or nested sequences, in reading order."""
    if hasattr(computed, "to_numpy"):
        computed = computed.to_numpy()
    if hasattr(computed, "tolist"):
        computed = computed.tolist()
    if isinstance(computed, Stated):
        return [float(item) if item.number else str(item) for item in computed]
    if isinstance(computed, set | frozenset | Mapping):
        raise TypeError(f"a {type(computed).__name__} has no reading order; compare a list")
    if isinstance(computed, Iterable) and not isinstance(computed, str):
        return [value for part in computed for value in as_values(part)]
    return [computed]


def shown(computed: Any) -> str:
    return ", ".join(map(_shown, as_values(computed)))


def _shown(value: Any) -> str:
    if not isinstance(value, float):
        return str(value)
    return f"{value:.0f}" if 1e6 <= abs(value) < 1e15 else f"{value:.6g}"
