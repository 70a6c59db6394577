"""Ways to say where a statement stands, and what each of them reads from the text."""

import re
import string
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from lessoncheck.claims.passages import Passage, Span, squeeze
from lessoncheck.claims.pattern import HOLE_KINDS, PLAIN, Hole, Reading, pattern_of, reading_of
from lessoncheck.claims.stated import Written
from lessoncheck.model.lesson import Code, Entry, Output, Table


@dataclass(frozen=True)
class Sighting:
    """One place where a locator fits."""

    passage: Passage
    wording: tuple[Span, ...]  # the stretches of the block that make the statement
    readings: tuple[Reading, ...] = ()
    located: Span | None = None  # a phrase's words, within the passage

    @property
    def values(self) -> dict[str, Written]:
        return {reading.name: reading.value for reading in self.readings}

    @property
    def value_spans(self) -> set[Span]:
        return {span for reading in self.readings for span in reading.spans}

    def words(self, masks: Iterable[Span] = ()) -> Iterator[str]:
        """The pieces of the statement that lie between its values, and any further `masks`."""
        text, spans = self.passage.block.text, sorted({*masks, *self.value_spans})
        for at, end in self.wording:
            for start, stop in spans[bisect_left(spans, (at, 0)) : bisect_left(spans, (end, 0))]:
                yield text[at:start]
                at = max(at, stop)
            yield text[at:end]


@dataclass(frozen=True)
class Locator:
    description: str
    quotes: tuple[str, ...]  # the lesson's words that it relies on
    holes: tuple[str, ...]
    find: Callable[[Sequence[Passage]], Iterator[Sighting]]
    cell: str | None = None  # words of the cell whose output it reads
    spans_lines: bool = False
    twin: tuple[int, int] | None = None  # which of how many like places it means


def phrase(words: str) -> Locator:
    stretches = [list(_parts(it)) for it in words.split("...")]
    parts = [part for stretch in stretches for part in stretch]
    longest = max((squeeze(it) for it in parts if isinstance(it, str)), key=len, default="")
    if not longest:
        raise ValueError(f"the locator {words!r} needs at least one word of the lesson")
    pattern = pattern_of(stretches, PLAIN, quoted=False)

    def find(passages: Sequence[Passage]) -> Iterator[Sighting]:
        for passage in passages:
            # Nearly all lack its words, which is quick to tell.
            if longest in passage.squeezed and (found := next(pattern.find(passage), None)):
                yield Sighting(passage, ((passage.start, passage.end),), found.readings, found[:2])

    holes = tuple(it.name for it in parts if isinstance(it, Hole))
    return Locator(f'the words "{words}"', (words,), holes, find)


def _parts(stretch: str) -> Iterator[str | Hole]:
    literal = ""
    for text, name, kind, _ in string.Formatter().parse(stretch):
        literal += text
        if name is None:
            continue
        if not name.isidentifier() or (kind or "number") not in HOLE_KINDS:
            raise ValueError(
                f"{stretch!r} has a bad hole: write {{name}} or {{name:kind}}, where kind is one "
                f"of {', '.join(HOLE_KINDS)}; double a brace that is part of the text"
            )
        yield from (literal, Hole(name, kind or "number"))
        literal = ""
    yield literal


def nth(where: str | Locator, number: int, *, of: int) -> Locator:
    """One of several lines or rows that differ only in their values, counted from 1."""
    if not 1 <= number <= of:
        raise ValueError(f"nth() counts from 1 to {of}, so there is no number {number}")
    every = phrase(where) if isinstance(where, str) else where
    return replace(every, description=f"{every.description} exactly {of} times", twin=(number, of))


def row(label: str, /, **columns: str) -> Locator:
    """The entries of the table row that has `label`. Each keyword names a hole and its column.

    A label that ends in "..." fits any entry that starts with it.
    """
    description = f'a table row "{label}" under {_quoted(columns)}'
    find = partial(_entries, label, columns)
    return Locator(description, (label, *columns.values()), tuple(columns), find)


def column(**columns: str) -> Locator:
    """Whole columns of one table. Each keyword names a hole and its column."""
    description = f"a table with {_quoted(columns)}"
    find = partial(_entries, None, columns)
    return Locator(description, tuple(columns.values()), tuple(columns), find, spans_lines=True)


def output(cell: str, /, *, words: Sequence[str] = (), name: str = "shown") -> Locator:
    """The numbers, and any of `words`, in the output shown for the cell that contains `cell`."""
    description = f'the output of a cell with "{cell}"'
    find = partial(_outputs, cell, words, name)
    return Locator(description, (cell,), (name,), find, cell, spans_lines=True)


def _quoted(columns: dict[str, str]) -> str:
    return " and ".join(f'"{header}"' for header in columns.values())


def _whole(passage: Passage) -> Passage:
    return Passage(passage.index, passage.block, 0, len(passage.block.text))


def _blocks(passages: Sequence[Passage], kind: type) -> list[Passage]:
    return list({p.index: _whole(p) for p in passages if isinstance(p.block, kind)}.values())


def _span(entry: Entry) -> Span:
    return entry.offset, entry.offset + len(entry.text)


def _position(header: Sequence[Entry], label: str) -> int | None:
    """The column headed exactly `label`, or else the only one whose header contains it."""
    wanted, names = squeeze(label), [squeeze(entry.text) for entry in header]
    fitting = [at for at, name in enumerate(names) if name == wanted] or [
        at for at, name in enumerate(names) if wanted in name
    ]
    return fitting[0] if len(fitting) == 1 else None


def _entries(
    label: str | None, columns: dict[str, str], passages: Sequence[Passage]
) -> Iterator[Sighting]:
    for table in _blocks(passages, Table):
        assert isinstance(table.block, Table)
        header, *body = table.block.rows
        positions = {
            name: at
            for name, words in columns.items()
            if (at := _position(header, words)) is not None
        }
        body = [entries for entries in body if len(entries) > max(positions.values(), default=0)]
        if len(positions) < len(columns) or not body:
            continue
        if label is None:
            yield _read_rows(table, header, body, positions, listed=True)
            continue
        for entries in body:
            if any(_is_labelled(entry, label) for entry in entries):
                yield _read_rows(table, header, [entries], positions, listed=False)


def _is_labelled(entry: Entry, label: str) -> bool:
    text, start = squeeze(entry.text), squeeze(label.removesuffix("..."))
    return text.startswith(start) if label.endswith("...") else text == start


def _read_rows(
    table: Passage,
    header: Sequence[Entry],
    body: Sequence[Sequence[Entry]],
    positions: dict[str, int],
    *,
    listed: bool,
) -> Sighting:
    readings, wording = [], []
    for name, at in positions.items():
        spans: list[Span] = []
        for entries in body:
            # Read alone, so that a number cannot run on into the next entry.
            entry = Passage(table.index, table.block, *_span(entries[at]))
            inside = [(n.start, n.end) for n in entry.numbers.values()] or [(0, len(entry.text))]
            spans += [(entry.start + start, entry.start + end) for start, end in inside]
        readings.append(reading_of(name, table, spans, listed=listed or len(spans) > 1))
        wording += [_span(entries[at]) for entries in (header, *body)]
    first = Passage(table.index, table.block, body[0][0].offset, _span(body[0][-1])[1])
    return Sighting(first, tuple(wording), tuple(readings))


def _outputs(
    cell: str, words: Sequence[str], name: str, passages: Sequence[Passage]
) -> Iterator[Sighting]:
    cells = {p.index for p in _blocks(passages, Code) if squeeze(cell) in p.squeezed}
    for shown in _blocks(passages, Output):
        assert isinstance(shown.block, Output)
        if shown.block.code not in cells:
            continue
        spans = [
            (number.start, number.end)
            for number in shown.numbers.values()
            # A number in words, or the 1 of "1-NN", is part of a label.
            if number.style and not re.match(r"-[^\W\d]", shown.text[number.end : number.end + 2])
        ]
        spans += [word.span() for word in re.finditer(r"\w+", shown.text) if word[0] in words]
        reading = reading_of(name, shown, sorted(spans), listed=True)
        lines = tuple((p.start, p.end) for p in passages if p.index == shown.index)
        yield Sighting(shown, lines, (reading,))
