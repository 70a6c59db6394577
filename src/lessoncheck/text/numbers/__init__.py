"""Read numbers as people write them, for claims and prose alike."""

from lessoncheck.text.numbers.find import find_numbers
from lessoncheck.text.numbers.number import Number

__all__ = ["Number", "find_numbers"]
