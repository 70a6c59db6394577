"""Judge a table's entries by the output, or the data in the code, that the table sets out."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from itertools import groupby

from lessoncheck.model.lesson import Table
from lessoncheck.rules.numbers.mentions import Mention
from lessoncheck.rules.numbers.naming import gap, names, readings
from lessoncheck.rules.numbers.number_evidence import NumberEvidence, unchecked
from lessoncheck.rules.numbers.results import Result
from lessoncheck.rules.numbers.results_in_view import Pool, RunResults
from lessoncheck.rules.numbers.table_matching import COLUMNS, ROWS, Figure, Source, align
from lessoncheck.rules.numbers.tolerances import why_rounded_apart
from lessoncheck.text.markup import visible
from lessoncheck.text.words import Words, words_of

_PARTS = 4  # a table may join this many outputs of different shapes
_SOURCES = 3  # the cells that share most values with a table are tried
_SAMPLE = 60  # entries: enough to find those cells
_TELLING = 6  # digits and labels in all: so many do not agree by chance
_SPARE = 2  # a source so many times the size of a table offers it a wide choice


@dataclass(frozen=True)
class _Attempt:
    judged: dict[Mention, NumberEvidence]
    score: int = 0  # a point for each value that the source has, each in its place, each label


def judge_tables(mentions: Sequence[Mention], results: RunResults) -> dict[Mention, NumberEvidence]:
    """Judgements on the entries that could be aligned with something."""
    judged: dict[Mention, NumberEvidence] = {}
    for index, entries in groupby(mentions, key=lambda mention: mention.block):
        if isinstance(table := results.lesson.blocks[index], Table):
            judged |= _judge_table(table, list(entries), results)
    return judged


def _judge_table(
    table: Table, mentions: Sequence[Mention], results: RunResults
) -> dict[Mention, NumberEvidence]:
    figures = _figures(table, mentions)
    judged: dict[Mention, NumberEvidence] = {}
    for _ in range(_PARTS):
        figures = [figure for figure in figures if figure.mention not in judged]
        if not figures or not (best := _best_attempt(figures, results)).judged:
            break
        judged |= best.judged
    return judged


def _best_attempt(figures: Sequence[Figure], results: RunResults) -> _Attempt:
    best = _Attempt({})
    for pool in _sources(figures, results):
        best = max(
            [best, *_attempts(_unnumbered(figures, pool), pool)],
            key=lambda a: (a.score, len(a.judged)),
        )
        if sum(evidence.verdict == "holds" for evidence in best.judged.values()) == len(figures):
            break
    return best


def _figures(table: Table, mentions: Sequence[Mention]) -> list[Figure]:
    within: Counter[tuple[int, int]] = Counter()
    places = {}
    for mention in mentions:
        if mention.entry and mention.role != "setting":
            places[mention] = *mention.entry, within[mention.entry]  # "0.83 ± 0.02" is two columns
            within[mention.entry] += 1
    header = table.rows[0]
    rows = {
        row: " ".join(
            entry.text
            for column, entry in enumerate(table.rows[row])
            if not column or (row, column) not in within
        )
        for row in {row for row, _ in within}
    }
    columns = {c: header[c].text if c < len(header) else "" for _, c in within}
    row_words, column_words = _distinctive(rows), _distinctive(columns)
    return [
        Figure(mention, (row, (column, nth)), (row_words[row], column_words[column]))
        for mention, (row, column, nth) in places.items()
    ]


def _distinctive(labels: Mapping[int, str]) -> dict[int, Words]:
    words = {key: words_of(visible(label)) for key, label in labels.items()}
    common = frozenset.intersection(*words.values()) if len(words) > 1 else frozenset()
    return {key: each - common for key, each in words.items()}


def _sources(figures: Sequence[Figure], results: RunResults) -> Iterator[Pool]:
    """The outputs that hold most of the values, alone and as one; then likewise the data."""
    block = figures[0].mention.block
    for everything, pools in (
        (results.everything, results.pools),
        (results.all_data, results.data),
    ):
        near = [pool for pool in results.view(block).near if pools is results.pools]
        votes = Counter(
            code
            for figure in figures[:_SAMPLE]
            for code in {
                match.result.code
                for pool in (everything, *near)
                for match in pool.agreeing(figure.mention)
            }
        )
        best = sorted(votes, key=lambda code: (-votes[code], abs(code - block)))[:_SOURCES]
        yield from (pools[code] for code in best)
        nearest = sorted(votes, key=lambda code: abs(code - block))[: min(len(figures), _SAMPLE)]
        codes = {*nearest, *(pool.code for pool in near)}
        codes = {code for code in codes if len(pools[code].results) <= _SAMPLE}
        if near and len(codes) > 1:
            yield Pool(result for code in sorted(codes) for result in pools[code].results)


def _unnumbered(figures: Sequence[Figure], pool: Pool) -> Sequence[Figure]:
    """Leave out row numbers that count from 1, where the source's count from 0."""
    first = [f.mention for f in figures if f.mention.entry and not f.mention.entry[COLUMNS]]
    from_one = all(mention.number.value == at for at, mention in enumerate(first, 1))
    if not (first and from_one and any(r.text == "0" and not r.column for r in pool.results)):
        return figures
    numbers = {mention.number.text for mention in first}
    return [
        replace(figure, words=(figure.words[ROWS] - numbers, figure.words[COLUMNS]))
        for figure in figures
        if figure.mention.entry and figure.mention.entry[COLUMNS]
    ]


def _attempts(figures: Sequence[Figure], pool: Pool) -> Iterator[_Attempt]:
    titles = {words_of(result.title) for result in pool.results if result.title}
    agreeing = {
        figure: [
            m.result for m in pool.agreeing(figure.mention) if _may_fill(figure, m.result, titles)
        ]
        for figure in figures
    }
    if not any(agreeing.values()):
        return
    # Without labels, a square table that fits only when transposed has had its entries swapped.
    labelled = any(pool.described(f.words[ROWS] | f.words[COLUMNS]) for f in figures[:_SAMPLE])
    square = len({f.keys[ROWS] for f in figures}) == len({f.keys[COLUMNS] for f in figures})
    lines = len({(result.code, result.row) for result in pool.results})
    matrix = square and not labelled and lines**2 == len(pool.results) and pool.results[0].line
    for transposed in (False,) if matrix else (False, True):
        expected = align(figures, Source(pool, transposed=transposed), agreeing)
        trusted = _trusted(expected, agreeing, len(pool.results))
        judged = {f.mention: _compared(f.mention, expected[f]) for f in trusted}
        present = sum(bool(agreeing[figure]) for figure in trusted)
        named = sum(bool(words & expected[f].words) for f in trusted for words in f.words)
        holding = sum(evidence.verdict == "holds" for evidence in judged.values())
        yield _Attempt(judged, present + holding + named)


def _may_fill(figure: Figure, result: Result, titles: Set[Words]) -> bool:
    """A frame's index is no column of it, and a list that has no name is no data."""
    if figure.mention.beside and figure.mention.beside in titles:  # its header is a title there
        return words_of(result.title) == figure.mention.beside
    index = titles and not result.title and not result.column
    first_column = figure.mention.entry and not figure.mention.entry[COLUMNS]
    return bool((result.line or result.label) and (first_column or not index))


def _trusted(
    expected: Mapping[Figure, Result], agreeing: Mapping[Figure, Sequence[Result]], size: int
) -> list[Figure]:
    """The figures of the columns that are plainly about a source of `size` results.

    Other columns may be derived from it, or have nothing to do with it.
    """
    placed = {figure for figure, result in expected.items() if result in agreeing[figure]}
    vacant = {result for figure, result in expected.items() if figure not in placed}
    swapped = {f for f in expected if f not in placed and not vacant.isdisjoint(agreeing[f])}
    # The more of a source is left over, the more digits can fit it by chance.
    spare = size > _SPARE * len(expected)
    evidence = {f for f in placed if f.mention.number.digits > spare}
    evidence |= {f for f in swapped if f.mention.number.digits > 1 + spare}

    groups: dict[tuple[int, Hashable], list[Figure]] = defaultdict(list)
    for figure in expected:
        for axis in (ROWS, COLUMNS):
            groups[axis, figure.keys[axis]].append(figure)
    share = {key: len(evidence.intersection(group)) / len(group) for key, group in groups.items()}

    def is_named(figure: Figure, axis: int) -> bool:
        return bool(figure.words[axis] & expected[figure].words)

    def belongs(figure: Figure) -> bool:
        row, column = ((axis, figure.keys[axis]) for axis in (ROWS, COLUMNS))
        if len(groups[column]) == 1:
            # A lone value can be picked from any line, so it needs its label or its row's line.
            lines = {(expected[other].code, expected[other].row) for other in groups[row][:_SAMPLE]}
            return share[row] >= 0.5 and (len(lines) == 1 or is_named(figure, COLUMNS))
        known_row = share[row] >= 0.5 or is_named(figure, ROWS) or len(groups[row]) == 1
        titled = words_of(expected[figure].title) == figure.mention.beside != frozenset()
        return known_row and (share[column] >= 0.5 or (titled and share[row] >= 0.5))

    trusted = [figure for figure in expected if belongs(figure)]
    proof = [figure for figure in trusted if figure in evidence]
    labels = sum(is_named(figure, axis) for figure in proof for axis in (ROWS, COLUMNS))
    mostly = len(proof) >= len(trusted) * (0.5 if len(trusted) <= 6 else 2 / 3)
    bonus = 0 if spare else len(trusted) // 2
    return trusted if mostly and _digits(proof) + labels + bonus >= _TELLING else []


def _digits(figures: Iterable[Figure]) -> int:
    return sum({f.mention.number.meant: f.mention.number.digits for f in figures}.values())


def _compared(mention: Mention, result: Result) -> NumberEvidence:
    match = min(readings(mention, result), key=lambda match: gap(mention, match), default=None)
    if match is None or mention.role != "result":
        return unchecked(f"it is not written as a value of {result.quoted}")
    if mention.number.agrees(match.value):
        return NumberEvidence(
            "holds", method=f"it agrees with {result.quoted}", basis="table", match=match
        )
    if reason := why_rounded_apart(mention, match):
        return unchecked(reason)
    right = mention.number.rewrite(match.value) if names(mention, result) and result.label else None
    message = f"its row and column give {result.quoted}"
    return NumberEvidence("suspect", method=message, basis="table", match=match, right=right)
