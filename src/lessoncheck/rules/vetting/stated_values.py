"""A lesson's numbers: which are to be corrected, which are confirmed, and what is printed."""

from bisect import bisect, bisect_left
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from lessoncheck.model.finding import Finding, Replacement
from lessoncheck.model.lesson import Place
from lessoncheck.model.run import CellRun
from lessoncheck.rules.diagnosis import Diagnosis
from lessoncheck.rules.vetting.printouts import Move, Printout
from lessoncheck.rules.vetting.stretches import Sentence, stretches_of
from lessoncheck.text.numbers import Number, find_numbers

_SHORT = 30  # numbers in an output; more are data, and no results to compare with


class Change(NamedTuple):
    at: int  # the position of its finding
    old: Number
    new: Number


class Rival(NamedTuple):
    """A value that the text may be comparing a number with."""

    move: Move
    number: Number
    cell: int | None = None  # that printed it


class Page:
    def __init__(
        self, findings: Sequence[Finding], diagnosis: Diagnosis, shown: Mapping[int, CellRun]
    ) -> None:
        self.findings, self.diagnosis = findings, diagnosis
        lesson, cells = diagnosis.lesson, diagnosis.run.cells
        self.stretches = list(stretches_of(lesson))
        self.printouts = {
            index: Printout(code.source, cells.get(index, CellRun()), shown.get(index))
            for index, code in lesson.codes.items()
        }
        in_text = [(at, it) for at, it in enumerate(findings) if not it.in_output]
        self.edits = {
            edit.place: (at, edit)
            for at, finding in in_text
            for edit in finding.edits
            if isinstance(edit, Replacement)
        }
        # A sum that holds says nothing of its operands.
        self.confirmed = {
            (it.cell, it.line, it.column)
            for _, it in in_text
            if it.verdict == "holds" and it.basis != "arithmetic"
        }

    def change(self, place: Place, number: Number) -> Change | None:
        at, edit = self.edits.get(place, (0, None))
        if not edit:
            return None
        # Read in the company of its unit, as in "70-80 percent".
        written = find_numbers(f"{edit.new}{' percent' * number.percent}", words=True)
        return Change(at, number, written[0]) if written else None

    def rivals_in(self, sentence: Sentence) -> Iterator[Rival]:
        for place, number in sentence.numbers.items():
            change = self.change(place, number)
            new = change.new if change else number
            yield Rival(Move(number.meant, new.meant), new)

    def printed_by(self, cell: int) -> list[Rival]:
        return [Rival(*it, cell) for it in self.printouts[cell].numbers]

    @cached_property
    def _results(self) -> tuple[list[Rival], list[Rival]]:
        """The decimals of prose and short outputs: those that stay, in order, and the rest."""
        sentences = (it for stretch in self.stretches for it in stretch.sentences)
        printed = (self.printed_by(cell) for cell in self.printouts)
        groups = *map(self.rivals_in, sentences), *(it for it in printed if len(it) <= _SHORT)
        rivals = [it for group in groups for it in group if it.number.measured]
        still = sorted((it for it in rivals if it.move.old == it.move.new), key=_value)
        return still, [it for it in rivals if it.move.old != it.move.new]

    def results_in_reach(self, change: Change) -> Iterator[Rival]:
        """Those of the whole lesson that the number may pass."""
        (still, moving), edges = self._results, (*change.old.bounds, *change.new.bounds)
        first, end = (
            bisect_left(still, min(edges), key=_value),
            bisect(still, max(edges), key=_value),
        )
        yield from (still[at] for at in range(first, end))
        yield from moving

    @cached_property
    def counted(self) -> set[str]:
        return {word for printout in self.printouts.values() for word in printout.counted}

    @cached_property
    def values(self) -> set[float]:
        return {value for printout in self.printouts.values() for value in printout.values}


def _value(rival: Rival) -> float:
    return rival.move.old
