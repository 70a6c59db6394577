"""Why the words around a corrected number may no longer be true.

Nothing here understands a sentence. Where the text only states results, any value fits. Where it
says more, a correction must be small, and leave the number on the same side of every other.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from lessoncheck.model.finding import Finding
from lessoncheck.model.lesson import Place, Table
from lessoncheck.model.run import CellRun
from lessoncheck.rules.diagnosis import Diagnosis
from lessoncheck.rules.vetting.plain_words import unit_after
from lessoncheck.rules.vetting.printouts import measures_in
from lessoncheck.rules.vetting.stated_values import Change, Page, Rival
from lessoncheck.rules.vetting.stretches import Sentence, Stretch
from lessoncheck.text.comparisons import is_a_bound, ranks_unseen
from lessoncheck.text.numbers import Number

_LARGE = 0.1  # of the greater value
# Levels of significance, chance, and what makes a score perfect or a ratio even.
_LANDMARKS = (0.001, 0.01, 0.05, 0.5, 1)
_YEAR = re.compile(r"(?:19|20)[0-9]{2}")
_MOST_NUMBERS = 500  # around one correction; more are not gone through


class Doubt(NamedTuple):
    place: Place
    reason: str
    cells: set[int]  # those whose outputs bear on it


def wording_doubts(
    findings: Sequence[Finding], diagnosis: Diagnosis, shown: Mapping[int, CellRun]
) -> dict[int, Doubt]:
    """By the position of the finding. `shown` has the outputs as the lesson shows them."""
    if not any(finding.edits and not finding.in_output for finding in findings):
        return {}
    page = Page(findings, diagnosis, shown)
    return dict(it for stretch in page.stretches for it in _Reading(page, stretch).doubts())


class _Reading:
    """The corrections of one stretch of text."""

    def __init__(self, page: Page, stretch: Stretch) -> None:
        self.page, self.sentences = page, stretch.sentences
        self.changes = [
            (row, place, change)
            for row, sentence in enumerate(self.sentences)
            for place, number in sentence.numbers.items()
            if (change := page.change(place, number))
        ]
        origins = (page.diagnosis.origin_of(page.findings[it.at]) for *_, it in self.changes)
        self.cells = {cell for cell in (stretch.above, *origins) if cell is not None}
        self.printouts = [page.printouts[cell] for cell in sorted(self.cells)]

    def doubts(self) -> Iterator[tuple[int, Doubt]]:
        """Half of a paragraph's corrections could put old and new results side by side."""
        by_block: dict[int, Doubt] = {}
        for row, place, change in self.changes:
            if (block := self.sentences[row].block) not in by_block:
                cells = set(self.cells)
                if reason := self._why(row, change, cells):
                    by_block[block] = Doubt(place, reason, cells)
        for row, _, change in self.changes:
            if doubt := by_block.get(self.sentences[row].block):
                yield change.at, doubt

    def _why(self, row: int, change: Change, cells: set[int]) -> str | None:
        sentence, old = self.sentences[row], change.old
        if (old.meant < 0) != (change.new.meant < 0):
            return f"{old.text} changes its sign"
        if is_a_bound(sentence.text, old):
            return f"{old.text} is given as a bound"
        if lost := self._lost(sentence):
            return f"the code no longer prints {lost}, which stands beside {old.text}"
        if derived := self._derived(row, change):
            return f"{derived.text} is not checked, and may be worked out from {old.text}"
        if not self._remarks:
            return None
        judged = self._is_judged(row, change)
        if not (judged or change.old.measured):
            return None
        if ranks_unseen(sentence.text, list(sentence.numbers.values()), old):
            return f"the sentence compares {old.text} with something that has no number"
        rivals = list(islice(self._rivals(row), _MOST_NUMBERS + 1))
        if passed := next((it for it in rivals if _passes(change, it)), None):
            cells.update(it.cell for it in rivals if it.cell is not None and _passes(change, it))
            return f"{old.text} passes {passed.number.text}, and the text may compare the two"
        if len(rivals) > _MOST_NUMBERS:
            return f"the text may compare {old.text} with any of many numbers"
        if judged and _is_large(change):
            return f"{old.text} changes so much that what the text says of it may not hold"
        return None

    @cached_property
    def _remarks(self) -> set[int]:
        """The sentences that say more than a result."""
        names = self.page.counted.union(*(it.names for it in self.printouts))
        for row, _, change in self.changes:
            if not change.old.measured:
                names |= unit_after(self.sentences[row].text, change.old)
        return {row for row, it in enumerate(self.sentences) if it.stressed or it.words - names}

    @cached_property
    def _opens_with_a_remark(self) -> int:
        """The first remark that has no result of its own to be about."""
        corrected = {row for row, *_ in self.changes}
        return min(self._remarks - corrected, default=len(self.sentences))

    def _is_judged(self, row: int, change: Change) -> bool:
        """A score may be judged anywhere below its cell; a count is seldom taken up again."""
        if change.old.measured or self._in_table(row):
            return self._last_remark >= row or self._opens_with_a_remark < row
        block = self.sentences[row].block
        return any(self.sentences[at].block == block for at in self._remarks & {row, row + 1})

    @cached_property
    def _last_remark(self) -> int:
        return max(self._remarks, default=-1)

    def _in_table(self, row: int) -> bool:
        return isinstance(self.page.diagnosis.lesson.blocks[self.sentences[row].block], Table)

    def _lost(self, sentence: Sentence) -> str | None:
        for printout in self.printouts:
            if words := sentence.words & printout.lost:
                return f'"{min(words)}"'
            for number in self._unchecked[sentence]:
                if number.meant in printout.lost:
                    return number.text
        return None

    @cached_property
    def _unchecked(self) -> dict[Sentence, list[Number]]:
        return {
            sentence: [
                number
                for place, number in sentence.numbers.items()
                if place not in self.page.edits and place not in self.page.confirmed
            ][:_MOST_NUMBERS]
            for sentence in self.sentences
        }

    @cached_property
    def _all_unchecked(self) -> list[Number]:
        return [it for numbers in self._unchecked.values() for it in numbers][:_MOST_NUMBERS]

    def _derived(self, row: int, change: Change) -> Number | None:
        """An unchecked number that repeats this one, or is near it and not given by the code."""
        old = change.old
        for number in self._all_unchecked:
            if _restates(number, change):
                return number
        # Any small count may be that of a score's mistakes, and a lesson has many by chance.
        is_share = old.measured and 0 <= old.meant <= 1
        sources = [it.values for it in self.printouts] if is_share else [self.page.values]
        rows = [row, row + 1, row - 1 if is_share else row]
        if self._in_table(row):
            rows[1:] = [self._last_rows[self.sentences[row].block]]  # it may be a total
        for at in (it for it in rows if 0 <= it < len(self.sentences)):
            sentence = self.sentences[at]
            # As "It learned from 140 wines" does after a score.
            stands_apart = (
                len(sentence.numbers) == 1
                and at not in self._remarks
                and not measures_in(sentence.text)
            )
            for number in self._unchecked[sentence]:
                is_given = _YEAR.fullmatch(number.text) or any(number.meant in it for it in sources)
                if not (is_given or (stands_apart and old.measured and not number.measured)):
                    return number
        return None

    @cached_property
    def _last_rows(self) -> dict[int, int]:
        return {sentence.block: row for row, sentence in enumerate(self.sentences)}

    @cached_property
    def _rivals_here(self) -> list[Rival]:
        rivals = [it for sentence in self.sentences for it in self.page.rivals_in(sentence)]
        for cell in sorted(self.cells):
            for _, numbers in self.page.printouts[cell].lines:
                rivals += (Rival(*it, cell) for it in numbers)
        return rivals

    def _rivals(self, row: int) -> Iterator[Rival]:
        yield from self._rivals_here
        for measure in sorted(measures_in(self.sentences[row].text)):
            yield from self.page.by_measure[measure]


def _restates(number: Number, change: Change) -> bool:
    """Whether it is the old value, or what that lacks of the whole, and not the new one."""
    values = change.old.meant, change.new.meant
    was, now = ([it, 1 - it, 100 * it, 100 - 100 * it] for it in values)
    pairs = zip(was, now, strict=True)
    return number.digits > 1 and any(number.agrees(a) and not number.agrees(b) for a, b in pairs)


def _side(number: Number, value: float) -> int:
    low, high = number.bounds
    return (value > high) - (value < low)


def _passes(change: Change, rival: Rival) -> bool:
    # With no old output to pair it with, a printed value may be the very result.
    unpaired = rival.cell is not None and rival.move.old == rival.move.new
    if unpaired and _side(change.new, rival.move.new) == 0:
        return False
    return _side(change.old, rival.move.old) != _side(change.new, rival.move.new)


def _is_large(change: Change) -> bool:
    old, new = change.old.meant, change.new.meant
    if any(_side(change.old, it) != _side(change.new, it) for it in _LANDMARKS):
        return True
    # From 0.99 to 0.93 is seven times the mistakes.
    fewer, more = sorted([1 - old, 1 - new])
    return abs(old - new) > _LARGE * max(abs(old), abs(new)) or 0 < 2 * fewer < more
