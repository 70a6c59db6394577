"""Map the rows and columns of a table onto those of a source: by values first, then by labels.

Values go first because labels are loose: "SVM" may be printed as "svc". A label overrules the
values only where it fits another row, or column, in every way that it fits theirs, and more.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass

from lessoncheck.rules.numbers.mentions import Mention
from lessoncheck.rules.numbers.results import Result
from lessoncheck.rules.numbers.results_in_view import Pool
from lessoncheck.text.words import Words

ROWS, COLUMNS = 0, 1

Keys = tuple[Hashable, Hashable]  # a row and a column
Mapped = dict[Hashable, Hashable]  # from the table's rows, or columns, to the source's


@dataclass(frozen=True, eq=False)
class Figure:
    """A number in a table."""

    mention: Mention
    keys: Keys
    words: tuple[Words, Words]  # those that tell its row, and its column, from the others


class Source:
    """An output, or the data in a cell, as a grid."""

    def __init__(self, pool: Pool, *, transposed: bool) -> None:
        self.pool = pool
        self.keys: dict[Result, Keys] = {}
        seen: Counter[tuple[int, int, str]] = Counter()
        for result in pool.results:
            line = result.code, result.row
            slot = result.title, seen[*line, result.title]
            seen[*line, result.title] += 1
            self.keys[result] = (slot, line) if transposed else (line, slot)
        self.results = {keys: result for result, keys in self.keys.items()}

    def at(self, axis: int, key: Hashable, across: Hashable) -> Result | None:
        return self.results.get((key, across) if axis == ROWS else (across, key))


def align(
    figures: Sequence[Figure], source: Source, agreeing: Mapping[Figure, Sequence[Result]]
) -> dict[Figure, Result]:
    """The result that stands in each figure's place, for those that have a place."""
    groups: tuple[dict[Hashable, list[Figure]], ...] = defaultdict(list), defaultdict(list)
    for figure in figures:
        for axis in (ROWS, COLUMNS):
            groups[axis][figure.keys[axis]].append(figure)

    columns = _by_values(groups[COLUMNS], COLUMNS, None, source, agreeing)
    rows = _by_values(groups[ROWS], ROWS, columns, source, agreeing)
    columns = _by_values(groups[COLUMNS], COLUMNS, rows, source, agreeing)
    columns = _by_labels(groups[COLUMNS], COLUMNS, columns, rows, source)
    rows = _by_values(groups[ROWS], ROWS, columns, source, agreeing)
    rows = _by_order(groups[ROWS], ROWS, rows, columns, source)
    rows = _by_labels(groups[ROWS], ROWS, rows, columns, source)
    columns = _by_order(groups[COLUMNS], COLUMNS, columns, rows, source)
    places = {f: (rows.get(f.keys[ROWS]), columns.get(f.keys[COLUMNS])) for f in figures}
    return {figure: source.results[at] for figure, at in places.items() if at in source.results}


def _by_values(
    groups: Mapping[Hashable, list[Figure]],
    axis: int,
    across: Mapped | None,
    source: Source,
    agreeing: Mapping[Figure, Sequence[Result]],
) -> Mapped:
    """Pair off the rows, or columns, that share most values. Labels and then order break ties."""
    shared = []
    for at, (key, figures) in enumerate(groups.items()):
        votes: Counter[Hashable] = Counter()
        fits: Counter[Hashable] = Counter()
        for figure in figures:
            hits = {
                source.keys[result][axis]: result
                for result in agreeing[figure]
                if across is None
                or source.keys[result][1 - axis] == across.get(figure.keys[1 - axis])
            }
            for hit, result in hits.items():
                votes[hit] += 1
                fits[hit] += len(figure.words[axis] & result.words)
        shared += [(count, fits[hit], at, key, hit) for hit, count in votes.items()]
    voted = {hit for *_, hit in shared}
    ranks = dict.fromkeys(keys[axis] for keys in source.keys.values() if keys[axis] in voted)
    order = {hit: at for at, hit in enumerate(ranks)}
    shared.sort(key=lambda option: (-option[0], -option[1], abs(order[option[4]] - option[2])))
    mapped: Mapped = {}
    taken = set()
    for *_, key, hit in shared:
        if key not in mapped and hit not in taken:
            mapped[key] = hit
            taken.add(hit)
    return mapped


def _shared(
    figures: Sequence[Figure], axis: int, key: Hashable, across: Mapped, source: Source
) -> tuple[Words, Words]:
    """The words of a source's row, or column, that these figures' labels have, and the others."""
    shared: set[str] = set()
    others: set[str] = set()
    for figure in figures:
        if result := source.at(axis, key, across.get(figure.keys[1 - axis])):
            labels = figure.words[ROWS] | figure.words[COLUMNS]
            shared |= result.words & labels
            others |= result.words - labels
    return frozenset(shared), frozenset(others)


def _by_labels(
    groups: Mapping[Hashable, list[Figure]],
    axis: int,
    mapped: Mapped,
    across: Mapped,
    source: Source,
) -> Mapped:
    moves: Mapped = {}
    for key, figures in groups.items():
        ours, foreign = _shared(figures, axis, mapped.get(key), across, source)
        label = figures[0].words[axis]
        placed = [figure for figure in figures if figure.keys[1 - axis] in across]
        # With one value to a line, that line's label names the column as well as the row.
        wanted = label | placed[0].words[1 - axis] if len(placed) == 1 and key in mapped else label
        rivals = {
            hit: _shared(figures, axis, hit, across, source)
            for hit in dict.fromkeys(
                source.keys[result][axis] for result in source.pool.described(wanted - ours)
            )
        }
        ranked = sorted(
            (
                ((-len(theirs), len(extra)), hit)
                for hit, (theirs, extra) in rivals.items()
                if theirs > ours
                and (theirs - ours) & wanted
                and (key not in mapped or foreign - extra)  # the present one is named otherwise
            ),
            key=lambda option: option[0],
        )
        if ranked and (len(ranked) == 1 or ranked[0][0] < ranked[1][0]):
            moves[key] = ranked[0][1]
    # A row that values and labels both place keeps its place, unless the same row is meant twice.
    kept = {hit for key, hit in mapped.items() if key not in moves}
    return mapped | {key: hit for key, hit in moves.items() if hit not in kept}


def _by_order(
    groups: Mapping[Hashable, list[Figure]],
    axis: int,
    mapped: Mapped,
    across: Mapped,
    source: Source,
) -> Mapped:
    """Where most rows follow the source's order, so do those that nothing better places."""
    used = set(across.values())
    order = list(dict.fromkeys(k[axis] for k in source.keys.values() if k[1 - axis] in used))
    if len(order) != len(groups):
        return mapped
    usual = dict(zip(groups, order, strict=True))
    in_step = sum(mapped.get(key) == hit for key, hit in usual.items())
    if 2 * in_step < len(usual) - 1 or not in_step:
        return mapped

    def is_loose(key: Hashable) -> bool:
        if key not in mapped:
            return True
        named = _shared(groups[key], axis, mapped[key], across, source)[0]
        lone = sum(figure.keys[1 - axis] in across for figure in groups[key]) == 1
        return lone and in_step > 1 and not named & groups[key][0].words[axis]

    loose = {key for key in groups if is_loose(key)}
    kept = {hit for key, hit in mapped.items() if key not in loose}
    return mapped | {key: usual[key] for key in loose if usual[key] not in kept}
