"""The prose and tables between two code blocks or headings, which a reader takes in together."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from lessoncheck.model.lesson import Code, Lesson, Place, Prose, Table
from lessoncheck.rules.vetting.plain_words import PLAIN, words_in
from lessoncheck.text.markup import is_text, visible
from lessoncheck.text.numbers import Number, find_numbers
from lessoncheck.text.sentences import sentence_spans

# As in R^2 and "Figure 2".
_NO_QUANTITY = re.compile(r"(?:[_^]\{?|\b(?:Fig\w*\.?|Table|Section|Chapter|Exercise|Step) )\Z")
_LIST_MARKER = re.compile(r"^[ >]*(?:[0-9]+[.)](?= ))?", re.MULTILINE)
_STRESSED = re.compile(r"\*|^\s*_|<(?:b|strong|mark|u)>|\\(?:text|math)bf")


@dataclass(frozen=True, eq=False)
class Sentence:
    """Or a row of a table."""

    block: int
    text: str  # as the reader sees it
    numbers: dict[Place, Number]  # their offsets are within `text`
    is_remark: bool  # whatever its words are

    @cached_property
    def words(self) -> set[str]:
        digits_only = list(self.text)
        for number in self.numbers.values():
            digits_only[number.start : number.end] = "0" * len(number.text)
        return words_in("".join(digits_only)) - PLAIN


@dataclass(frozen=True, eq=False)
class Stretch:
    sentences: tuple[Sentence, ...]
    above: int | None  # the last code block before it


def stretches_of(lesson: Lesson) -> Iterator[Stretch]:
    starts: list[tuple[int, int | None, int]] = []  # of the stretch, the code above, the block
    start, above = 0, None
    for index, block in enumerate(lesson.blocks):
        if isinstance(block, Code) or (isinstance(block, Prose) and block.heading):
            start, above = index, index if isinstance(block, Code) else above
        if is_text(block):
            starts.append((start, above, index))
    for (_, code), group in groupby(starts, key=lambda it: it[:2]):
        yield Stretch(tuple(it for *_, index in group for it in _sentences(lesson, index)), code)


def _sentences(lesson: Lesson, index: int) -> Iterator[Sentence]:
    block = lesson.blocks[index]
    text = _LIST_MARKER.sub(lambda marker: " " * len(marker[0]), visible(block.text))
    lines = [line.span() for line in re.finditer(r"^.*", block.text, re.MULTILINE)]
    is_table = isinstance(block, Table)

    is_heading = isinstance(block, Prose) and block.heading
    introduces = is_heading or any(
        isinstance(it, Table) for it in lesson.blocks[index + 1 : index + 2]
    )

    def place(offset: int) -> Place:
        row = bisect_right(lines, (offset, len(text))) - 1
        margin = block.margins[row] if row < len(block.margins) else 0
        return Place(block.cell, block.line + row, margin + offset - lines[row][0])

    for start, end in lines if is_table else sentence_spans(text):
        part = text[start:end]
        numbers = {
            place(start + it.start): it
            for it in find_numbers(part, words=True)
            if not _NO_QUANTITY.search(part, max(0, it.start - 10), it.start)
        }
        if is_table:  # emphasis marks the best row
            is_remark = bool(numbers and _STRESSED.search(block.text[start:end]))
        else:  # with no number, it states no result
            is_remark = not (numbers or introduces or part.rstrip("*_ ").endswith(":"))
        yield Sentence(index, part, numbers, is_remark)
