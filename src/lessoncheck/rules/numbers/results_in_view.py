"""The results of a run, and which of them a reader has in view at each place of the lesson."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from operator import attrgetter

from lessoncheck.model.lesson import Code, Lesson, Output, Prose, Table
from lessoncheck.model.run import Run
from lessoncheck.rules.numbers.mentions import Mention
from lessoncheck.rules.numbers.naming import Match, readings
from lessoncheck.rules.numbers.printed_by import data_in, literals_in, model_in, with_sources
from lessoncheck.rules.numbers.results import Result, has_results, printed_lines, results_in
from lessoncheck.source.clock import find_timings
from lessoncheck.text.secrets import masker
from lessoncheck.text.words import Words

FEW = 6  # results: a reader takes in this many at a glance
_CELLS_BACK = 3  # cells with results that prose still refers to without repeating them
_PARAGRAPHS_AFTER, _PARAGRAPHS_BEFORE = 3, 2  # how far a comment on a cell stands from it
_LITERAL_CELLS = 6  # cells either side whose settings the prose may be repeating
_CROWD = 50  # so many results of one value say nothing more than a few of them
_VALUE = attrgetter("value")


class Pool:
    """Results, searchable by value and by word. They are read when a number first needs them."""

    def __init__(self, read: Callable[[], list[Result]], code: int = -1) -> None:
        self._read = read
        self.code = code  # their cell, if they have just one

    @cached_property
    def results(self) -> list[Result]:
        return self._read()

    @cached_property
    def _sorted(self) -> list[Result]:
        return sorted(self.results, key=_VALUE)

    @cached_property
    def fractional(self) -> list[Result]:
        return [result for result in self.results if not result.whole]

    @cached_property
    def by_word(self) -> dict[str, list[Result]]:
        index = defaultdict(list)
        for result in self.results:
            for word in result.words:
                index[word].append(result)
        return dict(index)

    @cached_property
    def _lines(self) -> dict[tuple[str, object], list[Result]]:
        lines: dict[tuple[str, object], list[Result]] = defaultdict(list)
        for result in self.results:
            lines["row", result.row].append(result)
            lines["column", result.title or result.slot].append(result)
        return lines

    def lines_through(self, result: Result) -> tuple[list[Result], list[Result]]:
        """The results in its row, and those in its column."""
        return self._lines["row", result.row], self._lines["column", result.title or result.slot]

    def described(self, words: Words) -> list[Result]:
        """The results that any of `words` names. A word shared by a crowd names none."""
        groups = (self.by_word.get(word, ()) for word in sorted(words))
        return list(dict.fromkeys(r for group in groups if len(group) <= _CROWD for r in group))

    def between(self, mention: Mention, low: float, high: float) -> Iterator[Match]:
        """The results that lie in a range, in any unit that the mention may be using."""
        for factor in {1, 0.01, 1 / mention.scale, 100 if mention.entry else 1}:
            ends = low / factor, high / factor
            start = bisect_left(self._sorted, ends[0] - abs(ends[0]) * 1e-12, key=_VALUE)
            stop = bisect_right(self._sorted, ends[1] + abs(ends[1]) * 1e-12, key=_VALUE)
            for result in self._sorted[start : min(stop, start + _CROWD)]:
                for match in readings(mention, result):
                    if match.factor == factor and low <= match.value <= high:
                        yield match

    def agreeing(self, mention: Mention) -> list[Match]:
        return list(self.between(mention, *mention.number.bounds))


def joined(pools: Collection[Pool]) -> Pool:
    return Pool(lambda: [result for pool in pools for result in pool.results])


@lru_cache(maxsize=256)  # most cells put out the same as they store, and again in each repeat
def _printed(index: int, code: str, lines: tuple[tuple[str, str], ...]) -> Pool:
    return Pool(lambda: results_in(index, with_sources(code, lines), model_in(code)), index)


@dataclass(frozen=True)
class View:
    """What a reader of one block has in view."""

    near: tuple[Pool, ...]  # the cells in view, nearest first
    adjacent: tuple[Pool, ...]  # those that the block stands directly under or over
    literals: frozenset[float]
    passage: int  # how many code blocks stand before it
    blind: bool  # a cell beside it has results that are not known

    def is_adjacent(self, result: Result) -> bool:
        return any(pool.code == result.code for pool in self.adjacent)

    def is_near(self, result: Result) -> bool:
        return any(pool.code == result.code for pool in self.near)


class RunResults:
    """The results of one run of a lesson."""

    def __init__(self, lesson: Lesson, run: Run) -> None:
        self.lesson, self.run = lesson, run
        self.codes = lesson.codes
        self.pools: dict[int, Pool] = {}
        timings, mask = find_timings(self.codes), masker(lesson)
        for index, cell in sorted(run.cells.items()):
            printed = printed_lines(cell.emissions, timings.of_cell(index))
            lines = tuple((kind, mask(line)) for kind, line in printed)  # labels go into the lock
            if any(has_results(line) for _, line in lines) and not self.failed(index):
                self.pools[index] = _printed(index, self.codes[index].source, lines)
        # The lists of numbers that are written in each cell.
        self.data = {at: Pool(partial(data_in, at, it.source), at) for at, it in self.codes.items()}
        self.everything, self.all_data = joined(self.pools.values()), joined(self.data.values())
        self.order = list(self.codes)
        self._with_results = list(self.pools)
        self._views: dict[int, View] = {}

    def failed(self, index: int) -> bool:
        cell = self.run.cells.get(index)
        if cell is None:
            return bool(self.run.stopped) and not self.codes[index].skip
        return bool(cell.failure) or any(part.kind == "error" for part in cell.emissions)

    def view(self, block: int) -> View:
        if block not in self._views:
            self._views[block] = self._view(block)
        return self._views[block]

    def _view(self, block: int) -> View:
        passage = bisect_left(self.order, block)
        at = bisect_left(self._with_results, block)
        earlier = self._with_results[max(0, at - _CELLS_BACK) : at][::-1]
        above = self._beside(block, -1, _PARAGRAPHS_AFTER)
        below = self._beside(block, 1, _PARAGRAPHS_BEFORE)
        adjacent = [index for index in (*above[-1:], *below[-1:]) if index in self.pools]
        near = dict.fromkeys([*adjacent, *earlier, *self._with_results[at : at + 1]])
        around = self.order[max(0, passage - _LITERAL_CELLS) : passage + _LITERAL_CELLS // 2]
        return View(
            near=tuple(self.pools[index] for index in near),
            adjacent=tuple(self.pools[index] for index in adjacent),
            literals=frozenset().union(*(literals_in(self.codes[at].source) for at in around)),
            passage=passage,
            blind=any(map(self._unknown, [*above, *below, *self.order[passage - 1 : passage]])),
        )

    def _beside(self, block: int, step: int, paragraphs: int) -> Sequence[int]:
        """The code blocks in one direction, up to the first that has results."""
        found: list[int] = []
        blocks = self.lesson.blocks
        for index in range(block + step, block + 12 * step, step):
            other = blocks[index] if 0 <= index < len(blocks) else None
            if isinstance(other, Code):
                found.append(index)
            elif isinstance(other, Prose | Table):
                paragraphs -= 1
            heading = isinstance(other, Prose) and other.heading
            if other is None or index in self.pools or heading or not paragraphs:
                break
        return found

    def _unknown(self, index: int) -> bool:
        if index in self.run.cells or self.failed(index):
            code = self.codes[index]  # one that only raises, on purpose, hides no result
            return self.failed(index) and not (code.may_raise and "print" not in code.source)
        following = self.lesson.blocks[index + 1 : index + 2]
        return "print" in self.codes[index].source or any(isinstance(b, Output) for b in following)
