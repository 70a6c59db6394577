"""Read numbers as people write them, for claims and prose alike."""

from lessoncheck.numbers.find import find_numbers
from lessoncheck.numbers.number import Number

__all__ = ["Number", "find_numbers"]
