"""Map the rows and columns of a table onto those of an output, by values, labels and order.

Values count most because labels are loose: "SVM" may be printed as "svc". A label overrules them
only where it fits another row, or column, in every way that it fits theirs, and more.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from lessoncheck.rules.numbers.mentions import Mention
from lessoncheck.rules.numbers.results import Result
from lessoncheck.rules.numbers.results_in_view import Pool
from lessoncheck.text.words import Words

ROWS, COLUMNS = 0, 1  # the axes. A line is a row or a column.

Keys = tuple[Hashable, Hashable]  # a row and a column
Mapped = dict[Hashable, Hashable]  # from the table's lines to the output's


@dataclass(frozen=True, eq=False)
class Figure:
    """A number in a table."""

    mention: Mention
    keys: Keys
    words: tuple[Words, Words]  # those that tell its row, and its column, from the others
    agreeing: tuple[Result, ...] = ()  # the results of one output that round to it


class _Fit(NamedTuple):
    """How a line of the output fits a line of the table."""

    values: int
    shared: Words  # its words that the table has there too
    foreign: Words  # and the others


class Grid:
    """An output, or the data in a cell, in rows and columns."""

    def __init__(self, pool: Pool, *, transposed: bool) -> None:
        self.pool = pool
        self.keys: dict[Result, Keys] = {}
        seen: Counter[Hashable] = Counter()
        for result in pool.results:
            line, field = (result.code, result.row), result.title or result.slot
            slot = field, seen[line, field]
            seen[line, field] += 1
            self.keys[result] = (slot, line) if transposed else (line, slot)
        self.results = {keys: result for result, keys in self.keys.items()}


def lines_of(figures: Iterable[Figure], axis: int) -> dict[Hashable, list[Figure]]:
    lines = defaultdict(list)
    for figure in figures:
        lines[figure.keys[axis]].append(figure)
    return lines


def align(figures: Sequence[Figure], grid: Grid) -> dict[Figure, Result]:
    """The result that stands in each figure's place, for those that have a place."""
    mapped: list[Mapped] = [{}, {}]
    for axis in (COLUMNS, ROWS, COLUMNS, ROWS):  # each pass is told what the last one found
        mapped[axis] = _paired(lines_of(figures, axis), axis, mapped, grid) or mapped[axis]
    places = {f: tuple(mapped[axis].get(key) for axis, key in enumerate(f.keys)) for f in figures}
    return {figure: grid.results[at] for figure, at in places.items() if at in grid.results}


def _paired(
    lines: Mapping[Hashable, list[Figure]], axis: int, mapped: Sequence[Mapped], grid: Grid
) -> Mapped:
    """Pair off the lines of one axis, the best fits first."""
    across = mapped[1 - axis]
    used = set(across.values())
    crossed = (keys[axis] for keys in grid.keys.values() if keys[1 - axis] in used or not used)
    order = {hit: at for at, hit in enumerate(dict.fromkeys(crossed))}
    # Where half of the lines follow the output's order, a place in it is worth one value.
    usual = dict(zip(lines, order, strict=True)) if len(order) == len(lines) else {}
    in_step = sum(mapped[axis].get(key) == hit for key, hit in usual.items())
    if not in_step or 2 * in_step < len(usual) - 1:
        usual = {}

    options = []
    for at, (key, figures) in enumerate(lines.items()):
        fits = _fits(figures, axis, across, grid, usual.get(key))
        named = _best_named(fits, figures[0].words[axis])
        for hit, fit in fits.items():
            in_order = hit == usual.get(key)
            if fit.values or in_order or hit == named:
                overruled = named is not None and _overrules(fits[named], fit)
                worth = fit.values + in_order, len(fit.shared), in_order
                options.append(((not overruled, *worth, -abs(order[hit] - at)), key, hit))
    pairs: Mapped = {}
    for _, key, hit in sorted(options, key=lambda option: option[0], reverse=True):
        if key not in pairs and order.pop(hit, None) is not None:
            pairs[key] = hit
    return pairs


def _fits(
    figures: Sequence[Figure], axis: int, across: Mapped, grid: Grid, usual: Hashable
) -> dict[Hashable, _Fit]:
    """The lines of the output that have a value or a word of this line, or its place."""
    found = defaultdict(list)  # the figures that each would be laid over, with their results
    if not across:  # as yet, only a value shows which result a figure would lie over
        for figure in figures:
            for hit, result in {grid.keys[it][axis]: it for it in figure.agreeing}.items():
                found[hit].append((figure, result))
    else:
        agreeing = (result for figure in figures for result in figure.agreeing)
        described = grid.pool.described(figures[0].words[axis])
        hits = [*(grid.keys[result][axis] for result in (*agreeing, *described)), usual]
        for hit in dict.fromkeys(hits):
            for figure in figures:
                other = across.get(figure.keys[1 - axis])
                if over := grid.results.get((hit, other) if axis == ROWS else (other, hit)):
                    found[hit].append((figure, over))
    placed = [figure for figure in figures if figure.keys[1 - axis] in across]
    # With one value to a line, that line's label names its column as well as its row.
    labels = figures[0].words[axis].union(placed[0].words[1 - axis] if len(placed) == 1 else ())
    fits = {}
    for hit, pairs in found.items():
        words = frozenset().union(*(result.words for _, result in pairs))
        values = sum(result in figure.agreeing for figure, result in pairs)
        fits[hit] = _Fit(values, words & labels, words - labels)
    return fits


def _best_named(fits: Mapping[Hashable, _Fit], label: Words) -> Hashable:
    """The one line that has a word of the label, and most of the table's words; or None."""
    ranks = {
        hit: (len(fit.shared), -len(fit.foreign)) for hit, fit in fits.items() if fit.shared & label
    }
    top = max(ranks.values(), default=None)
    best = [hit for hit, rank in ranks.items() if rank == top]
    return best[0] if len(best) == 1 else None


def _overrules(named: _Fit, other: _Fit) -> bool:
    """Whether `other` has fewer of the table's words, and is printed under another name."""
    return named.shared > other.shared and bool(other.foreign - named.foreign)
