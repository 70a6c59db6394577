"""Find the block, and the stretch of its text, that each finding is about."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

from lessoncheck.model.finding import Finding
from lessoncheck.model.lesson import Block, Code, Lesson, Output, Prose, Table
from lessoncheck.report.html.notes import Note
from lessoncheck.text.sentences import sentence_spans

MAX_VALUE_WORDS = 3  # as in "546 ± 33"
# A mark that took in a list marker or half of an emphasis would change how the text is read.
_OPENING_MARKUP = re.compile(r"(?:[\s>#*_•◦▪]|(?:[-+]|\d{1,3}[.)])(?=\s))*")


@dataclass(frozen=True)
class Span:
    note: Note
    start: int = 0  # within the block's text; an empty span is about the whole block
    end: int = 0
    exact: bool = False  # the stated value itself, rather than its sentence or line


class Row(NamedTuple):
    """One line of a block."""

    block: int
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
        self._entries = {
            index: _entry_spans(block)
            for index, block in enumerate(lesson.blocks)
            if isinstance(block, Table)
        }
        self._rows: dict[tuple[int, int], list[Row]] = defaultdict(list)
        for index, block in displayed(lesson):
            start = 0
            for row, line in enumerate(block.text.split("\n")):
                margin = block.margins[row] if row < len(block.margins) else 0
                key = block.cell or 0, block.line + row
                self._rows[key].append(Row(index, start, start + len(line), margin))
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
        return next((row.block for row in rows if isinstance(self._blocks[row.block], Code)), None)

    def _locate(self, note: Note, finding: Finding) -> tuple[int | None, Span]:
        # In a notebook, a cell's source and its output both count their lines from 1.
        rows = sorted(
            self._rows.get((finding.cell or 0, finding.line or 0), ()),
            key=lambda row: self._is_output(row) != (finding.kind == "output"),
        )
        if not rows:
            return self._nearest_block(finding), Span(note)
        first = rows[0]
        if note.is_routine:
            block = self._blocks[first.block]
            if isinstance(block, Output) and not (block.text or block.stored):
                code = self._blocks[block.code]  # rather than on an empty box
                return block.code if code.text else first.block, Span(note)
            return first.block, Span(note)
        if finding.kind == "output" and not self._is_output(first):
            return first.block, Span(note)
        if finding.stated and finding.column is not None:
            for row in rows:
                start = row.start + finding.column - row.margin
                text = self._blocks[row.block].text
                if row.start <= start < row.end and text.startswith(finding.stated, start):
                    return row.block, self._quoted(note, row.block, start, finding.stated)
        if finding.kind == "output" and finding.stated:  # a notebook's outputs have no columns
            line = self._blocks[first.block].text[first.start : first.end]
            if line.count(finding.stated) == 1:
                start = first.start + line.index(finding.stated)
                return first.block, Span(note, start, start + len(finding.stated), exact=True)
        return first.block, Span(note, *self._surroundings(finding, first))

    def _quoted(self, note: Note, block: int, start: int, stated: str) -> Span:
        """A claim quotes a value, or else a whole sentence, output or table."""
        end = start + len(stated)
        is_value = len(stated.split()) <= MAX_VALUE_WORDS and not stated.endswith(".")
        if is_value or note.finding.kind != "claim":
            return Span(note, start, end, exact=True)
        if isinstance(self._blocks[block], Prose | Table):
            return Span(note, *self._displayed(block, start, end))
        return Span(note, start, end) if note.is_problem else Span(note)

    def _surroundings(self, finding: Finding, row: Row) -> tuple[int, int]:
        """The sentence of a claim, or else the line."""
        block = self._blocks[row.block]
        if isinstance(block, Prose) and finding.kind == "claim" and finding.column is not None:
            sentences = self._sentences(block.text)
            offset = row.start + finding.column - row.margin
            if found := bisect_right(sentences, offset, key=lambda sentence: sentence[0]):
                return self._displayed(row.block, *sentences[found - 1])
        return self._displayed(row.block, row.start, row.end)

    def _displayed(self, index: int, start: int, end: int) -> tuple[int, int]:
        """A stretch of a block, without the markup at either end."""
        block = self._blocks[index]
        if isinstance(block, Table):
            entries = self._entries[index]
            inside = entries[bisect_left(entries, (start, 0)) : bisect_left(entries, (end, 0))]
            return (inside[0][0], inside[-1][1]) if inside else (0, 0)
        if isinstance(block, Prose) and (opening := _OPENING_MARKUP.match(block.text, start, end)):
            start = opening.end()
            end = start + len(block.text[start:end].rstrip(" \t\n*_\\"))
        return start, end

    def _nearest_block(self, finding: Finding) -> int | None:
        if finding.cell is None and finding.line is None:
            return None
        after = bisect_left(self._lines, (finding.cell or 0, finding.line or 0))
        for cell, line in self._lines[after : after + 1] + self._lines[after - 1 : after]:
            if cell == (finding.cell or 0):
                rows = self._rows[cell, line]
                return rows[-1 if finding.kind == "output" else 0].block
        return None

    def _is_output(self, row: Row) -> bool:
        return isinstance(self._blocks[row.block], Output)


def _entry_spans(table: Table) -> list[tuple[int, int]]:
    entries = (entry for row in table.rows for entry in row if entry.text)
    return sorted((entry.offset, entry.offset + len(entry.text)) for entry in entries)
