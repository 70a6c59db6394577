"""Match a few words with holes, such as "scores {accuracy} on ... {rows} rows"."""

import re
import string
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from lessoncheck.claims.passages import Passage, Span, flatten, squeeze

_HOLE_KINDS = ("number", "numbers", "word", "text")
_TOKEN = re.compile(r"\w+|\S")
_WORD = re.compile(r"(?<![\w-])\w+(?:['-]\w+)*")
_SPACE = re.compile(r"\s*")
_BEFORE_NUMBER = re.compile(r"\s*(?:\\?[$€£]|[~≈])*")
_AFTER_NUMBER = r"\$?\s*"  # a number in maths ends in a dollar sign
_DENOMINATOR = re.compile(r"/\d")
_BETWEEN_NUMBERS = re.compile(r"\s*(?:[,;]\s*)?(?:(?:and|or)\s+)?")


class Words(NamedTuple):
    regex: re.Pattern[str]
    squeezed: str
    floats: bool  # may stand anywhere further on


class Hole(NamedTuple):
    name: str
    kind: str
    floats: bool


class Filled(NamedTuple):
    hole: Hole
    spans: tuple[Span, ...]  # several only for a list of numbers


@dataclass(frozen=True)
class Pattern:
    pieces: tuple[Words | Hole, ...]

    @property
    def holes(self) -> tuple[str, ...]:
        return tuple(piece.name for piece in self.pieces if isinstance(piece, Hole))

    @cached_property
    def _longest_words(self) -> str:
        return max((piece.squeezed for piece in self.pieces if isinstance(piece, Words)), key=len)

    def match(self, passage: Passage) -> tuple[Filled, ...] | None:
        """What fills the holes at the leftmost place where the pattern fits."""
        if self._longest_words not in passage.squeezed:  # true of nearly all, and quick to tell
            return None
        return next(_fits(self.pieces, passage, 0), None)

    def extent(self, passage: Passage) -> Span:
        """From the first of its words to the last, in a passage that it fits."""
        matches, at = [], 0
        for piece in self.pieces:
            if isinstance(piece, Words) and (match := piece.regex.search(passage.flat, at)):
                matches.append(match)
                at = match.end()
        return matches[0].start(), at


def compile_pattern(source: str) -> Pattern:
    pieces: list[Words | Hole] = []
    for stretch in source.split("..."):
        parts = _parts(stretch)
        for position, part in enumerate(parts):
            if isinstance(part, str):
                before = pieces[-1] if position else None
                pieces.append(_words(part, before, last=position == len(parts) - 1))
            else:
                pieces.append(Hole(*part, floats=position == 0))
    if not any(isinstance(piece, Words) for piece in pieces):
        raise ValueError(f"the locator {source!r} needs at least one word of the lesson")
    return Pattern(tuple(pieces))


def _parts(stretch: str) -> list[str | tuple[str, str]]:
    parts: list[str | tuple[str, str]] = []
    literal = ""
    for text, name, kind, _ in string.Formatter().parse(stretch):
        literal += text
        if name is None:
            continue
        if not name.isidentifier() or (kind or "number") not in _HOLE_KINDS:
            raise ValueError(
                f"{stretch!r} has a bad hole: write {{name}} or {{name:kind}}, where kind is one "
                f"of {', '.join(_HOLE_KINDS)}; double a brace that is part of the text"
            )
        parts += [literal, (name, kind or "number")]
        literal = ""
    return [part for part in (*parts, literal) if not isinstance(part, str) or squeeze(part)]


def _words(literal: str, before: Words | Hole | None, *, last: bool) -> Words:
    tokens = _TOKEN.findall(flatten(literal))
    if isinstance(before, Hole):
        opening = _AFTER_NUMBER if before.kind.startswith("number") else r"\s*"
    else:
        opening = r"(?<![^\W_])" if tokens[0].isalnum() else ""
    closing = r"(?![^\W_])" if last and tokens[-1].isalnum() else ""
    # A number takes its percent sign with it, which the locator may name all the same.
    escaped = ["(?:%|(?<=%))" if token == "%" else re.escape(token) for token in tokens]
    regex = opening + r"\s*".join(escaped) + closing
    return Words(re.compile(regex, re.IGNORECASE), squeeze(literal), floats=before is None)


def _fits(
    pieces: tuple[Words | Hole, ...], passage: Passage, at: int
) -> Iterator[tuple[Filled, ...]]:
    if not pieces:
        yield ()
        return
    piece, rest = pieces[0], pieces[1:]
    if isinstance(piece, Words):
        regex, text = piece.regex, passage.flat
        for match in regex.finditer(text, at) if piece.floats else [regex.match(text, at)]:
            if match:
                yield from _fits(rest, passage, match.end())
        return
    for spans in fillings(piece, passage, at, last=not rest):
        for others in _fits(rest, passage, spans[-1][1]):
            yield (Filled(piece, spans), *others)


def _skip(pattern: re.Pattern[str], text: str, at: int) -> int:
    match = pattern.match(text, at)
    return match.end() if match else at


def fillings(hole: Hole, passage: Passage, at: int, *, last: bool) -> Iterator[tuple[Span, ...]]:
    text, numbers = passage.flat, passage.numbers
    start = _skip(_SPACE, text, at)
    if hole.kind == "text":
        ends = [len(text)] if last else range(start, len(text) + 1)
        yield from (((start, end),) for end in ends)
    elif hole.kind == "word":
        words = _WORD.finditer(text, at) if hole.floats else [_WORD.match(text, start)]
        yield from ((word.span(),) for word in words if word)
    else:
        starts = (
            [s for s in numbers if s >= at] if hole.floats else [_skip(_BEFORE_NUMBER, text, at)]
        )
        for start in starts:
            spans: list[Span] = []
            while start in numbers and (hole.kind == "numbers" or not spans):
                spans.append((start, numbers[start].end))
                start = _skip(_BETWEEN_NUMBERS, text, numbers[start].end)
            if last and spans and _DENOMINATOR.match(text, spans[-1][1]):
                continue  # the 1 of "1/3" is not the value; "{top}/{bottom}" reads both parts
            yield from (tuple(spans[:count]) for count in range(len(spans), 0, -1))
