"""Find the block, and the stretch of its text, that each finding is about."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from lessoncheck.model.finding import Finding
from lessoncheck.model.lesson import Block, Code, Lesson, Output, Prose, Table
from lessoncheck.report.html.notes import Note
from lessoncheck.text.sentences import sentence_spans

MAX_VALUE_WORDS = 3  # as in "546 ± 33"


class Span(NamedTuple):
    note: Note
    start: int = 0  # within the block's text; an empty span is about the whole block
    end: int = 0
    exact: bool = False  # the stated value itself, rather than its sentence or line


class Row(NamedTuple):
    """One line of a block."""

    at: int  # the block's index
    block: Block
    start: int
    end: int
    margin: int


def displayed(lesson: Lesson) -> list[tuple[int, Block]]:
    """The blocks that have something to show, with their indices, in the order of the page."""

    def position(block: Block) -> tuple[int, bool, int]:
        return block.cell or 0, isinstance(block, Output) and block.stored is not None, block.line

    shown = [it for it in enumerate(lesson.blocks) if it[1].text or isinstance(it[1], Output)]
    return sorted(shown, key=lambda it: position(it[1]))


class Places:
    """A lesson's lines, looked up by cell and line."""

    def __init__(self, lesson: Lesson) -> None:
        self._blocks = lesson.blocks
        self._sentences = cache(sentence_spans)
        self._rows: dict[tuple[int, int], list[Row]] = defaultdict(list)
        for index, block in displayed(lesson):
            start = 0
            for row, line in enumerate(block.text.split("\n")):
                margin = block.margins[row] if row < len(block.margins) else 0
                key = block.cell or 0, block.line + row
                self._rows[key].append(Row(index, block, start, start + len(line), margin))
                start += len(line) + 1
        self._lines = sorted(self._rows)

    def spans(self, notes: Iterable[Note]) -> dict[int | None, list[Span]]:
        """Every note, by the index of its block; under None where it is about the whole file."""
        spans: dict[int | None, list[Span]] = defaultdict(list)
        for note in notes:
            block, span = self._locate(note, note.finding)
            spans[block].append(span)
            for line, column, stated in note.finding.also_stated:
                further = replace(note.finding, line=line, column=column, stated=stated)
                other, span = self._locate(note, further)
                spans[block] += [span] if other == block and span.start < span.end else []
        return spans

    def code_at(self, cell: int | None, line: int) -> int | None:
        rows = self._rows.get((cell or 0, line), ())
        return next((row.at for row in rows if isinstance(row.block, Code)), None)

    def _locate(self, note: Note, finding: Finding) -> tuple[int | None, Span]:
        # In a notebook, a cell's source and its output both count their lines from 1.
        rows = sorted(
            self._rows.get((finding.cell or 0, finding.line or 0), ()),
            key=lambda row: isinstance(row.block, Output) != finding.in_output,
        )
        if not rows:
            return self._nearest_block(finding), Span(note)
        first, block = rows[0], rows[0].block
        if finding.is_routine and isinstance(block, Output) and not (block.text or block.stored):
            # The flag goes on the code, rather than on an empty box.
            return block.code if self._blocks[block.code].text else first.at, Span(note)
        if finding.is_routine or (finding.in_output and not isinstance(block, Output)):
            return first.at, Span(note)
        for row in rows:
            if (start := _start_of_stated(finding, row)) is not None:
                return row.at, _quoted(note, row.block, start, finding.stated or "")
        if isinstance(block, Prose) and finding.is_on_statement and finding.column is not None:
            sentences = self._sentences(block.text)
            offset = first.start + finding.column - first.margin
            if found := bisect_right(sentences, offset, key=lambda sentence: sentence[0]):
                return first.at, Span(note, *sentences[found - 1])
        return first.at, Span(note, first.start, first.end)

    def _nearest_block(self, finding: Finding) -> int | None:
        if finding.cell is None and finding.line is None:
            return None
        after = bisect_left(self._lines, (finding.cell or 0, finding.line or 0))
        for cell, line in self._lines[after : after + 1] + self._lines[after - 1 : after]:
            if cell == (finding.cell or 0):
                return self._rows[cell, line][-1 if finding.in_output else 0].at
        return None


def _start_of_stated(finding: Finding, row: Row) -> int | None:
    text, stated = row.block.text, finding.stated
    if stated and finding.column is not None:
        start = row.start + finding.column - row.margin
        if row.start <= start < row.end and text.startswith(stated, start):
            return start
    # A notebook's outputs have no columns.
    is_in_it = finding.in_output and isinstance(row.block, Output)
    if stated and is_in_it and text.count(stated, row.start, row.end) == 1:
        return text.index(stated, row.start)
    return None


def _quoted(note: Note, block: Block, start: int, stated: str) -> Span:
    """A claim quotes a value, or else a whole sentence, output or table."""
    is_value = len(stated.split()) <= MAX_VALUE_WORDS and not stated.endswith(".")
    exact = is_value or not note.finding.is_on_statement
    if exact or note.finding.is_problem or isinstance(block, Prose | Table):
        return Span(note, start, start + len(stated), exact)
    return Span(note)
