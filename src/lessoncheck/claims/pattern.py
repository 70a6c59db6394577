"""Match a few words with holes, such as "scores {accuracy} on ... {rows} rows"."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from lessoncheck.claims.passages import Passage, Span, flatten
from lessoncheck.claims.stated import Written

HOLE_KINDS = ("number", "numbers", "word", "text")
_LETTER = r"[^\W_\u0e00-\U0010ffff]"  # of the scripts that put spaces between words
_TOKEN = re.compile(rf"{_LETTER}+|\S")
# "3 rows" is not in "13 rows" or "1.3 rows", nor "has 3" in "has 3.5".
_BAD_START = re.compile(rf"(?<={_LETTER}){_LETTER}|(?<=\d[.,])\d")
_BAD_END = re.compile(rf"(?<={_LETTER}){_LETTER}|(?<=\d)\.\d")
_WORD = re.compile(r"(?<![\w-])\w+(?:['-]\w+)*")
_TEXT_START = re.compile(r"\b\w|[^\w\s]")
_TEXT_END = re.compile(r"[.!?]\s|\n|$")
_SPACE = re.compile(r"\s*")
_BRACE = re.compile(r"\s*\{")
_BEFORE_NUMBER = re.compile(r"\s*(?:\\?[$€£]|[~≈])*")
_DENOMINATOR = re.compile(r"/\d")
_BETWEEN_NUMBERS = re.compile(r"\s*(?:[,;]\s*)?(?:(?:and|or)\s+)?")
_FURTHEST = 300  # characters that "..." or a hole for text may stand for, beyond one sentence
_MOST_STEPS = 50_000  # a pattern made of wildcards fits in too many ways to try


class Hole(NamedTuple):
    name: str
    kind: str


Stretch = Sequence[str | Hole]  # words and holes in a row; "..." stands between two stretches


class Spelling(NamedTuple):
    """What counts in the words. Spacing never does."""

    bare: Callable[[str], str]  # blanks what does not count
    gap: str = r"\s*"
    exact: bool = False  # letter case, emphasis and typography count


EXACT = Spelling(str, exact=True)
PLAIN = Spelling(flatten)
LOOSE = Spelling(lambda words: re.sub(r"[_$#\\]", " ", flatten(words)), r"[\s_$#\\]*")


class Reading(NamedTuple):
    """What one hole holds, with offsets into the text of the passage's block."""

    name: str
    value: Written
    spans: tuple[Span, ...]

    @property
    def extent(self) -> Span:
        return self.spans[0][0], self.spans[-1][1]


class Found(NamedTuple):
    start: int  # within the passage
    end: int
    readings: tuple[Reading, ...] = ()

    @property
    def values(self) -> dict[str, Written]:
        return {reading.name: reading.value for reading in self.readings}


class _Piece(NamedTuple):
    what: re.Pattern[str] | Hole
    floats: bool  # it opens a stretch, so it may stand anywhere further on
    closes: bool  # it ends a stretch


@dataclass(frozen=True)
class Pattern:
    pieces: tuple[_Piece, ...]
    exact: bool
    # It is a model's quote: that may cross sentences, and a hole may be the lesson's own braces.
    quoted: bool

    def find(self, passage: Passage) -> Iterator[Found]:
        """Each place where it fits, from the left and without overlaps."""
        if all(isinstance(it.what, Hole) for it in self.pieces):
            return
        search, done = _Search(self, passage), 0
        for start in search.starts(self.pieces[0].what, 0, len(passage.text)):
            if start >= done and (fit := next(search.fits(self.pieces, start), None)):
                done = fit[0]
                yield Found(start, *fit)


def pattern_of(stretches: Sequence[Stretch], spelling: Spelling, *, quoted: bool) -> Pattern:
    pieces = []
    for stretch in stretches:
        parts = [it for it in stretch if isinstance(it, Hole) or spelling.bare(it).strip()]
        for at, part in enumerate(parts):
            before = parts[at - 1] if at else None
            what = part if isinstance(part, Hole) else _regex(part, spelling, before)
            pieces.append(_Piece(what, floats=before is None, closes=at == len(parts) - 1))
    return Pattern(tuple(pieces), spelling.exact, quoted)


def _regex(words: str, spelling: Spelling, before: str | Hole | None) -> re.Pattern[str]:
    tokens = _TOKEN.findall(spelling.bare(words))
    # A number takes its percent sign with it, which the words may have all the same.
    regex = spelling.gap.join("(?:%|(?<=%))" if it == "%" else re.escape(it) for it in tokens)
    if isinstance(before, Hole):  # a number in maths ends in a dollar sign
        regex = r"\$??" * before.kind.startswith("number") + spelling.gap + regex
    return re.compile(regex, 0 if spelling.exact else re.IGNORECASE)


def reading_of(name: str, passage: Passage, spans: Sequence[Span], *, listed: bool) -> Reading:
    values = [_value(passage, span) for span in spans]
    in_block = tuple((passage.start + start, passage.start + end) for start, end in spans)
    return Reading(name, values if listed else values[0], in_block)


def _value(passage: Passage, span: Span) -> str:
    """The text of a value, with what its context adds: a hedge, or the word "percent"."""
    text, number = passage.text[slice(*span)], passage.numbers.get(span[0])
    if number is None or number.end != span[1]:
        return text.strip()
    return "~" * number.hedged + text + "%" * (number.percent and not text.endswith("%"))


_Step = tuple[int, tuple[Reading, ...]]  # where it ends, and what it has read


class _Search:
    def __init__(self, pattern: Pattern, passage: Passage) -> None:
        self.passage, self.quoted, self.steps = passage, pattern.quoted, count()
        self.text = passage.text if pattern.exact else passage.flat
        self.reach = _FURTHEST if pattern.quoted else len(self.text)

    def starts(self, what: re.Pattern[str] | Hole, at: int, reach: int) -> Iterator[int]:
        if isinstance(what, Hole) and what.kind == "text" and not self.quoted:
            reach = self._past(_SPACE, at) - at  # a later start could find nothing more
        if isinstance(what, Hole) and what.kind.startswith("number"):
            braces = re.finditer(r"\{", self.text) if self.quoted else ()
            starts = sorted([*self.passage.numbers, *(it.start() for it in braces)])
            yield from (it for it in starts if at <= it <= at + reach)
            return
        regex, furthest = _TEXT_START if isinstance(what, Hole) else what, at + reach
        while (match := regex.search(self.text, at)) and at <= match.start() <= furthest:
            if not _BAD_START.match(self.text, match.start()):
                yield match.start()
            at = match.start() + 1

    def fits(self, pieces: Sequence[_Piece], start: int) -> Iterator[_Step]:
        piece, *rest = pieces
        for end, readings in self._steps(piece, start, last=not rest):
            if not rest:
                yield end, readings
                continue
            for at in self.starts(rest[0].what, end, self.reach) if rest[0].floats else [end]:
                if next(self.steps) > _MOST_STEPS:
                    return
                for stop, others in self.fits(rest, at):
                    # A hole that stands twice holds one value.
                    if all(a.value == b.value for a in readings for b in others if a[0] == b[0]):
                        yield stop, (*readings, *others)

    def _steps(self, piece: _Piece, at: int, *, last: bool) -> Iterator[_Step]:
        if not isinstance(what := piece.what, Hole):
            match = what.match(self.text, at)
            if match and not (piece.closes and _BAD_END.match(self.text, match.end())):
                yield match.end(), ()
            return
        brace = _BRACE.match(self.text, at) if self.quoted else None
        if brace and (own := re.compile(rf"\s*{what.name}\s*\}}").match(self.text, brace.end())):
            yield own.end(), ()  # they are the lesson's own, as in an f-string or a fraction
            return
        inside = brace.end() if brace and what.kind.startswith("number") else at  # "x^{2}"
        for spans in self._fillings(what.kind, self._past(_SPACE, inside), last=last):
            end = spans[-1][1]
            reading = reading_of(what.name, self.passage, spans, listed=what.kind == "numbers")
            yield end + (inside > at and self.text.startswith("}", end)), (reading,)

    def _fillings(self, kind: str, start: int, *, last: bool) -> Iterator[Sequence[Span]]:
        text, numbers = self.passage.flat, self.passage.numbers
        if kind == "text":
            close = _TEXT_END.search(text, start) if self.quoted else None
            furthest = close.start() if close and last else min(start + self.reach, len(text))
            yield from ([(start, end)] for end in range(furthest if last else start, furthest + 1))
        elif kind == "word":
            stop = self._past(_WORD, start)
            ends = range(stop, start, -1)
            yield from ([(start, it)] for it in ends if it == stop or text[it] == "-")  # "{w}-fold"
        else:
            spans: list[Span] = []
            start = self._past(_BEFORE_NUMBER, start)
            while start in numbers and (kind == "numbers" or not spans):
                spans.append((start, numbers[start].end))
                start = self._past(_BETWEEN_NUMBERS, numbers[start].end)
            # The 1 of "1/3" is not the value; "{top}/{bottom}" reads both parts.
            if not (last and spans and _DENOMINATOR.match(text, spans[-1][1])):
                yield from (spans[:size] for size in range(len(spans), 0, -1))

    def _past(self, regex: re.Pattern[str], at: int) -> int:
        match = regex.match(self.passage.flat, at)
        return match.end() if match else at
