"""Find a quote as a model writes it: across sentences, with the braces of code and formulas."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from lessoncheck.claims.locators import Reading, reading_of
from lessoncheck.claims.passages import Passage, Span, flatten
from lessoncheck.claims.pattern import Hole, fillings
from lessoncheck.claims.stated import Written
from lessoncheck.model.lesson import Block, Lesson, Prose, Table
from lessoncheck.text.markup import without_comments

_HOLE = r"\{([^\W\d]\w*)(?::(numbers?|word|text))?\}"
_PIECE = re.compile(rf"{_HOLE}|(\.\.\.|…)")
_TOKEN = re.compile(r"[^\W_]+|\S")
_LOOSE_GAP = r"[\s_$#\\]*"  # besides the emphasis that `flatten` blanks
_FURTHEST = 300  # characters that "..." or a hole for text may stand for
_MOST_STEPS = 50_000  # a quote made of wildcards fits in too many ways to try
_BETWEEN_BLOCKS = "\n\n"


@dataclass(frozen=True)
class Found:
    start: int
    end: int
    readings: tuple[Reading, ...] = ()

    @property
    def values(self) -> dict[str, Written]:
        return {reading.name: reading.value for reading in self.readings}


class _Literal(NamedTuple):
    regex: re.Pattern[str]


class _Skip(NamedTuple):
    written: str = ""


_Piece = _Literal | Hole | _Skip


class Text:
    """Blocks as one text, since a quote may run from one into the next."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        self.blocks = blocks
        sizes = (len(block.text) + len(_BETWEEN_BLOCKS) for block in blocks)
        self.starts = [0, *accumulate(sizes)]
        self.whole = _BETWEEN_BLOCKS.join(
            without_comments(it.text) if isinstance(it, Prose | Table) else it.text for it in blocks
        )

    @classmethod
    def of(cls, source: Lesson | str) -> "Text":
        return cls([Prose(text=source, line=1)] if isinstance(source, str) else source.blocks)

    @cached_property
    def passage(self) -> Passage:
        return Passage(0, Prose(text=self.whole, line=1), 0, len(self.whole))

    def block_at(self, offset: int) -> tuple[int, int]:
        """The block's index, and the offset within it."""
        index = bisect_right(self.starts, offset) - 1
        return index, offset - self.starts[index]

    def find(self, quote: str, *, loose: bool) -> list[Found]:
        """Spacing never counts. If `loose`, nor do letter case, emphasis and typography."""
        undoubled = quote.replace("{{", "{").replace("}}", "}")
        text = self.passage.flat if loose else self.whole
        unprompted = re.sub(r"(?m)^ *(?:>>>|\.\.\.|>) ", "", quote)
        for spelling in dict.fromkeys((quote, undoubled, unprompted)):
            pieces = _pieces(spelling, loose=loose)
            if found := list(_Search(self.passage, text).everywhere(pieces)):
                return found
        return []


def holes_by_position(quote: str, correction: str, context: Span) -> Mapping[str, Written]:
    """What the holes read in a reworded passage, if it has as many numbers as the quote."""
    slots: list[str | None] = []
    for at, part in enumerate(re.split(_HOLE, quote)):
        if at % 3 == 0:
            slots += [None] * len(Text.of(part).passage.numbers)
        elif at % 3 == 1 and f"{{{part}}}" not in correction:
            slots.append(part)
    passage = Text.of(correction).passage
    spans = [(it.start, it.end) for it in passage.numbers.values() if it.start in range(*context)]
    if len(spans) != len(slots):
        return {}
    pairs = zip(slots, spans, strict=True)
    return {name: reading_of(name, passage, [at], listed=False).value for name, at in pairs if name}


def filled(text: str, values: Mapping[str, str]) -> str:
    """A value brings its percent sign, which the text may have as well."""
    for name, value in values.items():
        hole = rf"\{{{name}(?::\w+)?\}}" + "%?" * value.endswith("%")
        text = value.join(re.split(hole, text))
    return text


def _pieces(quote: str, *, loose: bool) -> list[_Piece]:
    pieces: list[_Piece] = []
    done, quote = 0, without_comments(quote).strip().removeprefix("...").removesuffix("...")
    for match in (*_PIECE.finditer(quote), None):
        words = quote[done : match.start() if match else None]
        if regex := _regex(words, first=not done, last=not match, loose=loose):
            pieces.append(_Literal(regex))
        if match:
            done = match.end()
            pieces.append(_Skip() if match[3] else Hole(match[1], match[2] or "number", False))
    return pieces


def _regex(words: str, *, first: bool, last: bool, loose: bool) -> re.Pattern[str] | None:
    tokens = _TOKEN.findall(re.sub(r"[_$#\\]", " ", flatten(words)) if loose else words)
    if not tokens:
        return None
    gap = _LOOSE_GAP if loose else r"\s*"
    # A hole takes the percent sign with its number, which the quote may have all the same.
    escaped = ["(?:%|(?<=%))" if token == "%" else re.escape(token) for token in tokens]
    # "3 rows" is not in "13 rows" or "1.3 rows", nor "has 3" in "has 3.5".
    opening = r"(?<![^\W_])" + r"(?<!\d[.,])" * tokens[0].isdigit() if tokens[0].isalnum() else ""
    closing = r"(?![^\W_])" + r"(?!\.\d)" * tokens[-1].isdigit() if tokens[-1].isalnum() else ""
    if not (tokens[0].isascii() and tokens[-1].isascii()):  # some scripts have no spaces
        opening = closing = ""
    regex = (opening if first else gap) + gap.join(escaped) + closing * last
    return re.compile(regex, re.IGNORECASE * loose)


class _Search:
    def __init__(self, passage: Passage, text: str) -> None:
        self.passage, self.text, self.steps = passage, text, 0

    def everywhere(self, pieces: Sequence[_Piece]) -> Iterator[Found]:
        done = 0
        for start in self._starts(pieces):
            if start >= done and (fit := next(self._fits(pieces, start), None)):
                done = fit[0]
                yield Found(start, *fit)

    def _starts(self, pieces: Sequence[_Piece]) -> list[int]:
        literals = [it.regex for it in pieces if isinstance(it, _Literal)]
        if not literals:
            return []
        if isinstance(pieces[0], _Literal):
            return [match.start() for match in literals[0].finditer(self.text)]
        is_number = isinstance(pieces[0], Hole) and pieces[0].kind.startswith("number")
        starts = [it.start() for it in re.finditer(r"\{" if is_number else r"\b\w", self.text)]
        return sorted([*starts, *self.passage.numbers])

    def _fits(self, pieces: Sequence[_Piece], at: int) -> Iterator[tuple[int, tuple[Reading, ...]]]:
        if not pieces:
            yield at, ()
            return
        for end, readings in self._steps(pieces[0], at, last=len(pieces) == 1):
            self.steps += 1
            if self.steps > _MOST_STEPS:
                return
            for stop, others in self._fits(pieces[1:], end):
                both = (*readings, *others)
                if len({it.name for it in both}) == len({(it.name, str(it.value)) for it in both}):
                    yield stop, both

    def _steps(
        self, piece: _Piece, at: int, *, last: bool
    ) -> Iterator[tuple[int, tuple[Reading, ...]]]:
        if isinstance(piece, _Literal):
            if match := piece.regex.match(self.text, at):
                yield match.end(), ()
            return
        ends = range(at, min(at + _FURTHEST, len(self.text)) + 1)
        if isinstance(piece, _Skip):
            yield from ((end, ()) for end in ends)
        elif braces := re.compile(rf"\s*\{{\s*{piece.name}\s*\}}").match(self.text, at):
            yield braces.end(), ()  # they are the lesson's own, as in an f-string or a fraction
        elif piece.kind == "text":
            close = re.compile(r"[.!?]\s|\n|$").search(self.text, at)
            for end in [close.start()] if last and close else ends:
                yield end, (reading_of(piece.name, self.passage, [(at, end)], listed=False),)
        elif piece.kind == "word":
            for ((start, stop),) in fillings(piece, self.passage, at, last=last):
                hyphens = (end for end in range(stop - 1, start, -1) if self.text[end] == "-")
                for end in (stop, *hyphens):  # "{w:word}-order"
                    yield end, (reading_of(piece.name, self.passage, [(start, end)], listed=False),)
        else:
            opened = re.compile(r"\s*\{").match(self.text, at)  # "x^{n}" for "x^{2}"
            for spans in fillings(piece, self.passage, opened.end() if opened else at, last=last):
                end = spans[-1][1]
                end += bool(opened) and self.text.startswith("}", end)
                listed = piece.kind == "numbers"
                yield end, (reading_of(piece.name, self.passage, spans, listed=listed),)
