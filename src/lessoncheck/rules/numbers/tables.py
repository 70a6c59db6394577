"""Judge a table's entries by the output, or the data in the code, that the table sets out."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import replace
from itertools import groupby

from lessoncheck.model.lesson import Table
from lessoncheck.rules.numbers.mentions import Mention
from lessoncheck.rules.numbers.naming import gap, names, readings
from lessoncheck.rules.numbers.number_evidence import NumberEvidence, unchecked
from lessoncheck.rules.numbers.results import Result
from lessoncheck.rules.numbers.results_in_view import Pool, RunResults, joined
from lessoncheck.rules.numbers.table_matching import COLUMNS, ROWS, Figure, Grid, align, lines_of
from lessoncheck.rules.numbers.tolerances import why_rounded_apart
from lessoncheck.text.markup import visible
from lessoncheck.text.words import Words, clash, words_of

_PARTS = 4  # a table may join this many outputs of different shapes
_SOURCES = 3  # the cells that share most values with a table are tried
_SAMPLE = 60  # entries: enough to find those cells
_TELLING = 6  # digits and labels in all: so many do not agree by chance
_SPARE = 2  # a source so many times the size of a table offers it a wide choice

Alignment = dict[Figure, Result]


def judge_tables(mentions: Sequence[Mention], results: RunResults) -> dict[Mention, NumberEvidence]:
    """Verdicts on the entries that could be aligned with something."""
    judged: dict[Mention, NumberEvidence] = {}
    for index, entries in groupby(mentions, key=lambda mention: mention.block):
        table = results.lesson.blocks[index]
        figures = _figures(table, list(entries)) if isinstance(table, Table) else []
        shown: set[Result] = set()  # no later part is doubted for differing from one of these
        for _ in range(_PARTS):
            if not (figures and (best := _best_alignment(figures, results))):
                break
            for figure, result in best.items():
                if result in figure.agreeing or result not in shown:
                    judged[figure.mention] = _compared(figure.mention, result)
            shown.update(best.values())
            figures = [figure for figure in figures if figure.mention not in judged]
    return judged


def _figures(table: Table, mentions: Sequence[Mention]) -> list[Figure]:
    within: Counter[tuple[int, int]] = Counter()
    places = {}
    for mention in mentions:
        if mention.entry and mention.role != "setting":
            places[mention] = *mention.entry, within[mention.entry]  # "0.83 ± 0.02" is two columns
            within[mention.entry] += 1
    header = table.rows[0]
    rows = {
        r: " ".join(it.text for c, it in enumerate(table.rows[r]) if not c or (r, c) not in within)
        for r in {r for r, _ in within}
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


def _best_alignment(figures: Sequence[Figure], results: RunResults) -> Alignment:
    best: Alignment = {}
    for pool in _sources(figures, results):
        best = max([best, *_alignments(_unnumbered(figures, pool), pool)], key=_score)
        if sum(result in figure.agreeing for figure, result in best.items()) == len(figures):
            break
    return best


def _score(alignment: Alignment) -> tuple[int, int]:
    """A point for each value that the source has, each that is in its place, and each label."""
    points = (
        bool(figure.agreeing) + (result in figure.agreeing) + _labels(figure, result)
        for figure, result in alignment.items()
    )
    return sum(points), len(alignment)


def _labels(figure: Figure, result: Result) -> int:
    return sum(bool(words & result.words) for words in figure.words)


def _sources(figures: Sequence[Figure], results: RunResults) -> Iterator[Pool]:
    """The outputs that hold most of the values, alone and as one; then likewise the data."""
    block = figures[0].mention.block
    for everything, pools, near in (
        (results.everything, results.pools, results.view(block).near),
        (results.all_data, results.data, ()),
    ):
        votes: Counter[int] = Counter()
        for figure in figures[:_SAMPLE]:
            matches = (it for pool in (everything, *near) for it in pool.agreeing(figure.mention))
            votes.update({match.result.code for match in matches})
        nearest = sorted(votes, key=lambda code: abs(code - block))
        yield from (pools[code] for code in sorted(nearest, key=lambda it: -votes[it])[:_SOURCES])
        codes = {*nearest[: min(len(figures), _SAMPLE)], *(pool.code for pool in near)}
        small = [pools[code] for code in sorted(codes) if len(pools[code].results) <= _SAMPLE]
        if near and len(small) > 1:
            yield joined(small)


def _in_first_column(figure: Figure) -> bool:
    return figure.keys[COLUMNS] == (0, 0)


def _unnumbered(figures: Sequence[Figure], pool: Pool) -> Sequence[Figure]:
    """Leave out row numbers that count from 1, where the source's count from 0."""
    first = [figure.mention.number.text for figure in figures if _in_first_column(figure)]
    from_one = first == [str(at + 1) for at in range(len(first))]
    if not (from_one and any(it.text == "0" and not it.column for it in pool.results)):
        return figures
    return [
        replace(figure, words=(figure.words[ROWS].difference(first), figure.words[COLUMNS]))
        for figure in figures
        if not _in_first_column(figure)
    ]


def _alignments(figures: Sequence[Figure], pool: Pool) -> Iterator[Alignment]:
    titles = {words_of(result.title) for result in pool.results if result.title}
    figures = [replace(it, agreeing=tuple(_filling(it, pool, titles))) for it in figures]
    # Without labels, a square table that fits only when transposed has had its entries swapped.
    labelled = any(pool.described(f.words[ROWS] | f.words[COLUMNS]) for f in figures[:_SAMPLE])
    square = len(lines_of(figures, ROWS)) == len(lines_of(figures, COLUMNS))
    lines = len({(result.code, result.row) for result in pool.results})
    matrix = square and not labelled and lines**2 == len(pool.results) and pool.results[0].line
    for transposed in (False,) if matrix else (False, True):
        yield _trusted(align(figures, Grid(pool, transposed=transposed)), len(pool.results))


def _filling(figure: Figure, pool: Pool, titles: Set[Words]) -> Iterator[Result]:
    """The results that round to a figure. An index is no column, and an unnamed list no data."""
    header = figure.mention.beside
    for result in (match.result for match in pool.agreeing(figure.mention)):
        is_index = titles and not (result.title or result.column or _in_first_column(figure))
        fits = words_of(result.title) == header if header and header in titles else not is_index
        if fits and (result.line or result.label):
            yield result


def _trusted(expected: Alignment, size: int) -> Alignment:
    """The columns that are plainly about a source of `size` results.

    Other columns may be derived from it, or have nothing to do with it.
    """
    vacant = {result for figure, result in expected.items() if result not in figure.agreeing}
    # The more of a source is left over, the more digits can fit it by chance.
    spare = size > _SPARE * len(expected)

    def is_evidence(figure: Figure) -> bool:
        placed = expected[figure] in figure.agreeing
        swapped = not (placed or vacant.isdisjoint(figure.agreeing))
        return (placed or swapped) and figure.mention.number.digits > spare + swapped

    evidence = set(filter(is_evidence, expected))
    rows, columns = lines_of(expected, ROWS), lines_of(expected, COLUMNS)
    fitting_rows, fitting_columns = (
        {key for key, line in lines.items() if 2 * len(evidence.intersection(line)) >= len(line)}
        for lines in (rows, columns)
    )

    def belongs(figure: Figure, result: Result) -> bool:
        row, column = figure.keys
        row_named, column_named = (bool(words & result.words) for words in figure.words)
        if result not in figure.agreeing and clash(figure.mention.clause_words, result.words):
            return False
        if len(columns[column]) == 1:
            # A lone value can be picked from any line, so it needs its label or its row's line.
            lines = {(expected[other].code, expected[other].row) for other in rows[row][:_SAMPLE]}
            return row in fitting_rows and (len(lines) == 1 or column_named)
        if column in fitting_columns:
            return row in fitting_rows or row_named or len(rows[row]) == 1
        titled = words_of(result.title) == figure.mention.beside != frozenset()
        return titled and row in fitting_rows

    trusted = {figure: result for figure, result in expected.items() if belongs(figure, result)}
    proof = [figure for figure in trusted if figure in evidence]
    digits = sum({it.mention.number.meant: it.mention.number.digits for it in proof}.values())
    support = sum(_labels(it, trusted[it]) for it in proof) + (0 if spare else len(trusted) // 2)
    mostly = len(proof) >= len(trusted) * (0.5 if len(trusted) <= 4 else 2 / 3)
    return trusted if mostly and digits + support >= _TELLING else {}


def _compared(mention: Mention, result: Result) -> NumberEvidence:
    match = min(readings(mention, result), key=lambda match: gap(mention, match), default=None)
    if match is None or mention.role != "result":
        return unchecked(f"it is not written as a value of {result.quoted}")
    if mention.number.agrees(match.value):
        message = f"it agrees with {result.quoted}"
        return NumberEvidence("holds", method=message, basis="table", match=match, copied=True)
    if reason := why_rounded_apart(mention, match):
        return unchecked(reason)
    right = mention.number.rewrite(match.value) if names(mention, result) and result.label else None
    message = f"its row and column give {result.quoted}"
    return NumberEvidence("suspect", method=message, basis="table", match=match, right=right)
