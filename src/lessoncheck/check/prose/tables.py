"""Align a table with an output, or with data in the code, by row and column."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from lessoncheck.check.prose.doubts import rounding_excuse
from lessoncheck.check.prose.judgement import Judgement, quoted
from lessoncheck.check.prose.labels import Words, words_of
from lessoncheck.check.prose.markup import visible
from lessoncheck.check.prose.mentions import Mention
from lessoncheck.check.prose.results import Result
from lessoncheck.check.prose.scene import Match, Pool, Stage, readings
from lessoncheck.lesson import Table

_SOURCES = 3  # the cells that share most values with a table are tried
_SAMPLE = 60  # entries that are enough to find those cells

Axis = Callable[[Result], Hashable]
Column = tuple[int, int]  # a column of the table, and which number of its entries: 0.83 ± 0.02


@dataclass(frozen=True)
class Grid:
    """The numbers of a table, with the words that tell its rows, and its columns, apart."""

    rows: Mapping[int, list[Mention]]
    columns: Mapping[Column, list[Mention]]
    row_words: Mapping[int, Words]
    column_words: Mapping[int, Words]


@dataclass(frozen=True)
class Alignment:
    judged: dict[Mention, Judgement]
    score: tuple[int, int]  # entries placed by their labels, then entries that agree


def judge_table(
    table: Table, mentions: Sequence[Mention], stage: Stage
) -> dict[Mention, Judgement]:
    """Judgements on the entries that could be aligned with something."""
    grid = _grid(table, mentions)
    alignments = [
        alignment
        for pool in _sources(mentions, stage)
        for alignment in _alignments(grid, mentions, pool)
    ]
    judged: dict[Mention, Judgement] = {}
    for alignment in sorted(alignments, key=lambda alignment: alignment.score):
        judged |= alignment.judged
    return judged


def _grid(table: Table, mentions: Sequence[Mention]) -> Grid:
    rows, columns = defaultdict(list), defaultdict(list)
    within: Counter[tuple[int, int]] = Counter()
    for mention in mentions:
        if mention.entry:
            row, column = mention.entry
            rows[row].append(mention)
            columns[column, within[row, column]].append(mention)
            within[row, column] += 1
    row_words = {
        row: words_of(
            " ".join(
                visible(entry.text)
                for column, entry in enumerate(table.rows[row])
                if (row, column) not in within
            )
        )
        for row in rows
    }
    header = table.rows[0]
    titles = {c: words_of(visible(header[c].text) if c < len(header) else "") for c, _ in columns}
    return Grid(rows, columns, _distinctive(row_words), _distinctive(titles))


def _distinctive(labels: Mapping[int, Words]) -> dict[int, Words]:
    common = frozenset.intersection(*labels.values()) if len(labels) > 1 else frozenset()
    return {key: words - common for key, words in labels.items()}


def _sources(mentions: Sequence[Mention], stage: Stage) -> Iterator[Pool]:
    """The outputs and the data that hold most of a table's values; then the nearby ones as one."""
    block = mentions[0].block
    for everything, pools in ((stage.everything, stage.pools), (stage.all_data, stage.data)):
        votes = Counter(
            code
            for mention in mentions[:_SAMPLE]
            for code in {match.result.code for match in everything.agreeing(mention)}
        )
        best = sorted(votes, key=lambda code: (-votes[code], abs(code - block)))[:_SOURCES]
        yield from (pools[code] for code in best[::-1])
        if pools is stage.pools and len(best) > 1:
            codes = sorted(votes, key=lambda code: abs(code - block))[: len(mentions)]
            yield Pool(result for code in sorted(codes) for result in pools[code].results)


def _line(result: Result) -> Hashable:
    return result.code, result.row


def _position(result: Result) -> Hashable:
    return result.column


def _alignments(grid: Grid, mentions: Sequence[Mention], pool: Pool) -> Iterator[Alignment]:
    found = {mention: [m.result for m in pool.agreeing(mention)] for mention in mentions}
    if not _telling([mention for mention in mentions if found[mention]]):
        return
    named_rows = _named(grid.row_words, pool)
    named_columns = _named(grid.column_words, pool)
    square = len(grid.rows) == len(grid.columns) and not named_rows and not named_columns
    # Without labels, a square table that only fits when transposed has its entries swapped.
    for row_axis, column_axis in [(_position, _line), (_line, _position)][square:]:
        columns = {
            key: named_columns.get(key[0]) or _voted(members, found, pool, column_axis, at)
            for at, (key, members) in enumerate(grid.columns.items())
        }
        yield _aligned(grid, found, pool, columns, named_rows, named_columns, row_axis)


def _telling(agreeing: Sequence[Mention]) -> bool:
    """Whether so many digits agree that the table must be about this source."""
    values = {mention.number.value: mention.number.digits for mention in agreeing}
    return sum(values.values()) >= 5 or any(digits >= 3 for digits in values.values())


def _named(labels: Mapping[int, Words], pool: Pool) -> dict[int, set[Result]]:
    """For each label, the results that it describes better than any other label does."""
    owners = defaultdict(list)
    for key, words in labels.items():
        for word in words:
            owners[word].append(key)
    named: dict[int, dict[Result, int]] = defaultdict(dict)
    for result in pool.results:
        shared = Counter(key for word in result.words for key in owners.get(word, ())[:_SAMPLE])
        # Between "tree" and "pruned tree", a result called "tree" belongs to the shorter.
        ranked = sorted((-count, len(labels[key]), key) for key, count in shared.items())
        if ranked and (len(ranked) == 1 or ranked[0][:2] < ranked[1][:2]):
            named[ranked[0][2]][result] = -ranked[0][0]
    return {key: set(results) for key, results in named.items()}


def _voted(
    members: Sequence[Mention],
    found: Mapping[Mention, list[Result]],
    pool: Pool,
    axis: Axis,
    at: int,
) -> set[Result]:
    """The line or position of the source that holds most of a column's values."""
    votes = Counter(key for mention in members for key in dict.fromkeys(map(axis, found[mention])))
    winner = max(votes, key=lambda key: (votes[key], key == at), default=None)
    return {result for result in pool.results if axis(result) == winner}


def _aligned(
    grid: Grid,
    found: Mapping[Mention, list[Result]],
    pool: Pool,
    columns: Mapping[Column, set[Result]],
    named_rows: Mapping[int, set[Result]],
    named_columns: Mapping[int, set[Result]],
    axis: Axis,
) -> Alignment:
    column_of = {mention: key for key, members in grid.columns.items() for mention in members}
    groups = defaultdict(list)
    for result in pool.results:
        groups[axis(result)].append(result)
    wanted = set().union(*columns.values())
    order = [key for key, results in groups.items() if not wanted.isdisjoint(results)]

    votes = {
        row: Counter(
            key
            for mention in members
            for key in dict.fromkeys(
                axis(r) for r in found[mention] if r in columns[column_of[mention]]
            )
        )
        for row, members in grid.rows.items()
    }
    places = _places(votes, order, grid)
    expected: dict[Mention, Match] = {}
    labelled = set()
    for row, members in grid.rows.items():
        results = named_rows.get(row) or groups.get(places.get(row), ())
        for mention in members:
            key = column_of[mention]
            inside = sorted(
                (r for r in results if r in columns[key]), key=lambda r: (r.code, r.row, r.column)
            )
            parts = sum(column_of[other][0] == key[0] for other in members)
            if len(inside) == parts > 1:
                inside = [inside[key[1]]]
            elif len(inside) > 1:
                inside = _closest(mention, inside, found[mention])
            if len(inside) == 1 and (matches := readings(mention, inside[0])):
                expected[mention] = matches[0]
                if row in named_rows and (key[0] in named_columns or len(grid.columns) == 1):
                    labelled.add(mention)
    judged = _compared(grid, expected, found, labelled)
    by_label = sum(
        (m.entry[0] in named_rows) + (m.entry[1] in named_columns) for m in judged if m.entry
    )
    agreeing = sum(judgement.verdict == "holds" for judgement in judged.values())
    return Alignment(judged, (by_label + len(judged), agreeing))


def _closest(mention: Mention, results: list[Result], agreeing: list[Result]) -> list[Result]:
    """Of several results in an entry's row and column, those that its labels describe best."""
    words = words_of(mention.clause)
    results = [result for result in results if result.whole != mention.measured] or results
    best = max(len(words & result.words) for result in results)
    results = [result for result in results if len(words & result.words) == best]
    return [result for result in results if result in agreeing][:1] or results


def _places(
    votes: Mapping[int, Counter[Hashable]], order: list[Hashable], grid: Grid
) -> dict[int, Hashable]:
    """The source's row for each row of the table: by its values, and in doubt by its position."""
    index = {key: at for at, key in enumerate(order)}
    shifts = Counter(
        index[key] - at for at, row in enumerate(votes) for key in votes[row] if key in index
    )
    shift, in_step = max(shifts.items(), key=lambda item: (item[1], -abs(item[0])), default=(0, 0))
    in_order = 2 * in_step >= len(votes)
    places = {}
    for at, (row, counts) in enumerate(votes.items()):
        usual = order[at + shift] if in_order and 0 <= at + shift < len(order) else None
        best = max(counts, key=lambda key: (counts[key], key == usual), default=None)
        # One value alone does not move a row out of an order that the others keep.
        keeps_order = len(order) == len(votes) and in_step > 1 and counts[best] <= 1
        places[row] = usual if keeps_order and usual is not None else best
    return places


def _compared(
    grid: Grid,
    expected: Mapping[Mention, Match],
    found: Mapping[Mention, list[Result]],
    labelled: set[Mention],
) -> dict[Mention, Judgement]:
    """Judge the entries of the columns, or labelled rows, that are plainly about the source."""

    def about_source(members: Sequence[Mention]) -> bool:
        placed = [mention for mention in members if mention in expected]
        present = sum(bool(found[mention]) for mention in placed)
        return 2 * present >= len(placed) > 1 and (present > 1 or labelled.issuperset(placed))

    trusted = {m for members in grid.columns.values() if about_source(members) for m in members}
    trusted |= {
        m
        for row in grid.rows.values()
        if about_source(row)
        for m in row
        if m in labelled or len(grid.rows) <= 2
    }
    if not _telling([mention for mention in trusted if mention in expected and found[mention]]):
        return {}
    judged = {}
    for mention, match in expected.items():
        if mention not in trusted or mention.role != "result":
            continue
        name = quoted(match.result)
        if mention.number.agrees(match.value):
            judged[mention] = Judgement("holds", f"it agrees with {name}", "table", match)
        elif reason := rounding_excuse(mention, match):
            judged[mention] = Judgement("unchecked", reason)
        else:
            judged[mention] = Judgement(
                "suspect", f"its row and column give {name}", "table", match
            )
    return judged
