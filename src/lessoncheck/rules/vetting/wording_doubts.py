"""Why the words around a corrected number may no longer be true.

Nothing here understands a sentence. A number must stay on the same side of those around it, and
where the text passes a judgement, its correction must be small.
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
from lessoncheck.rules.vetting.stated_values import Change, Page, Rival
from lessoncheck.rules.vetting.stretches import Sentence, Stretch
from lessoncheck.text.comparisons import JUDGES, RANKS, is_a_bound, ranks_unseen
from lessoncheck.text.numbers import Number

_LARGE = 0.1  # of the greater value
# Levels of significance, chance, and what makes a score perfect or a ratio even.
_LANDMARKS = (0.001, 0.01, 0.05, 0.5, 1)
_LISTED = 20  # so few things may be named one by one
_PROPORTION = re.compile(r" times\b|[- ](?:half|third|quarter|\w+ths?)\b| (?:to|in|of|out of) \d")
_OF_A_SCORE = {"errors", "mistakes", "points"}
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
        if _sign(old) != _sign(change.new):
            return f"{old.text} changes its sign, or to or from zero"
        if is_a_bound(sentence.text, old):
            return f"{old.text} is given as a bound"
        if lost := self._lost(sentence):
            return f"the code no longer prints {lost}, which stands beside {old.text}"
        if derived := self._derived(row, change):
            return f"{derived.text} is not checked, and may be worked out from {old.text}"
        if ranks_unseen(sentence.text, self._numbers[sentence], old):
            return f"the sentence compares {old.text} with something that has no number"
        rivals = list(islice(self._rivals(row, change), _MOST_NUMBERS + 1))
        if passed := list(self._passed(change, rivals)):
            cells.update(it.cell for it in passed if it.cell is not None)
            return f"{old.text} passes {passed[0].number.text}, and the text may compare the two"
        if len(rivals) > _MOST_NUMBERS:
            return f"the text may compare {old.text} with any of many numbers"
        if self._outgrows_the_words(row, change):
            return f"{old.text} changes so much that what the text says of it may not hold"
        return None

    def _outgrows_the_words(self, row: int, change: Change) -> bool:
        """The nearer a judgement stands, the less may the number change."""
        sentence = self.sentences[row]
        goes_on = sentence.text.rstrip().endswith(":") or row != self._last_rows[sentence.block]
        if _is_listed(change) and sentence.text.rstrip().endswith(":"):
            return True
        if row in self._judgements or (goes_on and row + 1 in self._judgements):
            # A ranking of two numbers says no more than their order, which stands.
            is_ranking = len(sentence.numbers) > 1 and RANKS.search(sentence.text)
            return _is_large(change) if is_ranking else not _is_slight(change)
        # A score may be judged anywhere in the text; a count is seldom taken up again.
        if change.old.measured or self._in_table(row):
            is_judged = self._last_judgement > row or self._first_free_judgement < row
            return is_judged and _is_large(change)
        return False

    @cached_property
    def _remarks(self) -> set[int]:
        """The sentences that say more than a result."""
        names = self.page.counted.union(*(it.names for it in self.printouts))
        for row, _, change in self.changes:
            if not change.old.measured:
                names |= unit_after(self.sentences[row].text, change.old)
        return {row for row, it in enumerate(self.sentences) if it.is_remark or it.words - names}

    @cached_property
    def _judgements(self) -> set[int]:
        """The remarks that call a result good or bad, or draw a conclusion."""
        return {row for row in self._remarks if JUDGES.search(self.sentences[row].text)}

    @cached_property
    def _first_free_judgement(self) -> int:
        """The first that has no result of its own to be about."""
        corrected = {row for row, *_ in self.changes}
        return min(self._judgements - corrected, default=len(self.sentences))

    @cached_property
    def _numbers(self) -> dict[Sentence, list[Number]]:
        return {it: list(it.numbers.values()) for it in self.sentences}

    @cached_property
    def _last_judgement(self) -> int:
        return max(self._judgements, default=-1)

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
        """An unchecked number that repeats this one, or stands near it as a consequence would."""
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
        units = _OF_A_SCORE | unit_after(self.sentences[row].text, old)
        for at in (it for it in rows if 0 <= it < len(self.sentences)):
            sentence = self.sentences[at]
            for number in self._unchecked[sentence]:
                follows = (
                    at in self._judgements
                    or self._in_table(at)
                    or _PROPORTION.match(sentence.text, number.end)
                    or units & unit_after(sentence.text, number)
                )
                if follows and not _is_given(number, sentence, sources):
                    return number
        return None

    @cached_property
    def _last_rows(self) -> dict[int, int]:
        return {sentence.block: row for row, sentence in enumerate(self.sentences)}

    @cached_property
    def _rivals_here(self) -> list[Rival]:
        rivals = [it for sentence in self.sentences for it in self.page.rivals_in(sentence)]
        return rivals + [it for cell in sorted(self.cells) for it in self.page.printed_by(cell)]

    def _rivals(self, row: int, change: Change) -> Iterator[Rival]:
        if self._in_table(row) and not self._remarks:
            return  # a bare table ranks nothing
        yield from (it for it in self._rivals_here if it.number.measured == change.old.measured)
        if self._remarks and change.old.measured:
            yield from self.page.results_in_reach(change)

    @cached_property
    def _new_values(self) -> list[Number]:
        return [change.new for *_, change in self.changes[:_MOST_NUMBERS]]

    def _passed(self, change: Change, rivals: list[Rival]) -> Iterator[Rival]:
        sides = [(_side(change.old, it.move.old), _side(change.new, it.move.new)) for it in rivals]
        printed = [it.cell is not None for it in rivals]
        is_traced = ((0, 0), True) in zip(sides, printed, strict=True)
        for rival, (was, now), is_printed in zip(rivals, sides, printed, strict=True):
            if was == now:
                continue
            # Unless the old output shows the number itself, a printed value may be its new one,
            # or that of a neighbour which is corrected with it.
            own = self._new_values if rival.move.old == rival.move.new else [change.new]
            if is_traced or not is_printed or all(_side(it, rival.move.new) for it in own):
                yield rival


def _is_given(number: Number, sentence: Sentence, sources: list[set[float]]) -> bool:
    """Whether it is a setting or a date, and so no result."""
    if _YEAR.fullmatch(number.text) or sentence.text.startswith("-fold cross", number.end):
        return True
    is_proportion = _PROPORTION.match(sentence.text, number.end)
    return not is_proportion and any(number.meant in values for values in sources)


def _restates(number: Number, change: Change) -> bool:
    """Whether it is the old value, or what that lacks of the whole, and not the new one."""
    values = change.old.meant, change.new.meant
    was, now = ([it, 1 - it, 100 * it, 100 - 100 * it] for it in values)
    pairs = zip(was, now, strict=True)
    return number.digits > 1 and any(number.agrees(a) and not number.agrees(b) for a, b in pairs)


def _sign(number: Number) -> int:
    return (number.value > 0) - (number.value < 0)


def _side(number: Number, value: float) -> int:
    low, high = number.bounds
    return (value > high) - (value < low)


def _is_large(change: Change) -> bool:
    old, new = change.old.meant, change.new.meant
    if any(_side(change.old, it) != _side(change.new, it) for it in _LANDMARKS):
        return True
    # From 0.99 to 0.93 is seven times the mistakes.
    fewer, more = sorted([1 - old, 1 - new])
    return abs(old - new) > _LARGE * max(abs(old), abs(new)) or 0 < 2 * fewer < more


def _is_listed(change: Change) -> bool:
    return not change.old.measured and change.old.meant <= _LISTED


def _is_slight(change: Change) -> bool:
    old, new = change.old.meant, change.new.meant
    if _is_large(change) or _is_listed(change):
        return False
    return not 0 < old < 1 or abs(old - new) <= _LARGE * (1 - min(old, new))
