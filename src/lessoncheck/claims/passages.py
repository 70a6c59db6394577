"""The places where a statement can stand: a sentence, or one line of a table, cell or output."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

from lessoncheck.model.lesson import Block, Lesson, Place, Prose
from lessoncheck.text.markup import without_comments
from lessoncheck.text.numbers import Number, find_numbers
from lessoncheck.text.sentences import sentence_spans

Span = tuple[int, int]

_TYPOGRAPHY = str.maketrans("‘’“”−–—*`", "''\"\"---  ")


def flatten(text: str) -> str:
    """Without comments, emphasis or typography. Every character keeps its offset."""
    return without_comments(text).translate(_TYPOGRAPHY)


@lru_cache(maxsize=8192)
def squeeze(text: str) -> str:
    """The form in which wording is compared: spacing and letter case do not count."""
    return "".join(flatten(text).split()).casefold()


@dataclass(frozen=True)
class Passage:
    index: int  # of its block in the lesson
    block: Block
    start: int
    end: int

    @cached_property
    def text(self) -> str:
        return self.block.text[self.start : self.end].replace("\xa0", " ")

    @cached_property
    def flat(self) -> str:
        return flatten(self.text)

    @cached_property
    def squeezed(self) -> str:
        return squeeze(self.text)

    @cached_property
    def numbers(self) -> dict[int, Number]:
        """By offset. Those inside comments are left out."""
        numbers = find_numbers(self.text, words=True)
        return {number.start: number for number in numbers if self.flat[number.start].strip()}

    def place(self, offset: int = 0) -> Place:
        return self.block.place(self.start + offset)


def passages_of(lesson: Lesson) -> tuple[Passage, ...]:
    return tuple(it for numbered in enumerate(lesson.blocks) for it in passages_in(*numbered))


def passages_in(index: int, block: Block) -> list[Passage]:
    if isinstance(block, Prose):
        return [Passage(index, block, *span) for span in sentence_spans(block.text)]
    return [Passage(index, block, *line.span()) for line in re.finditer(r"\S.*", block.text)]
