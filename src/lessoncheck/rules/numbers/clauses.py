"""Which words of a sentence are about which of its numbers."""

import re
from collections.abc import Sequence
from itertools import pairwise

from lessoncheck.rules.numbers.roles import REACH
from lessoncheck.text.numbers import Number
from lessoncheck.text.sentences import gaps_around
from lessoncheck.text.words import Words, stems, words_of

_BOUNDARY = re.compile(
    r"[,;](?!\d)|\s[-–—]\s|—|\b(?:and|but|while|whereas|against|versus|vs|than|compared|to"
    r"|und|aber|während|et|mais|contre)\b"
)
_OPENING = re.compile(r"\A(\W*(?:On|For|With|In|At|Using)(?:\s[^\s,]+){1,4}),")  # "On test data,"
_HEDGE = re.compile(r"\b(?:just|slightly|a little|a bit) (?:over|under|above|below)\b")
_AND = re.compile(r",?\s+(?:and|und|et)\s+|,\s+")
_JOINED = re.compile(r"[\W_]*(?:(?:and|und|et)[\W_]*)?")


def clause_around(before: str, after: str) -> str:
    """From the boundary before a number to the one after it. "Drops to 0.8" is one clause."""
    before = re.sub(r"\bto(?=\W*(?:\w+\W+)?\Z)", "", before)
    before = _OPENING.sub(r"\1", before)
    if after.startswith(")") and after.endswith("("):  # "the forest (0.8) beats the tree (0.7)"
        after = ""
    return f"{_BOUNDARY.split(before)[-1]} {_BOUNDARY.split(after, maxsplit=1)[0]}"


def words_beside(before: str, after: str) -> Words:
    before, after = (
        _BOUNDARY.split(_HEDGE.sub("", before[-60:])[-40:])[-1],
        _BOUNDARY.split(after[:30])[0],
    )
    return frozenset(stems(before)[-2:] + stems(after)[:2])


def shared_clauses(
    text: str, start: int, end: int, figures: Sequence[Number]
) -> dict[int, tuple[str, bool]]:
    """Share out the words of a sentence among its figures. Keyed by where a figure starts."""
    gaps = gaps_around(text, ((it.start, it.end) for it in figures), start, end)
    joined = [bool(_JOINED.fullmatch(gap) and _AND.search(gap)) for gap in gaps]
    breaks = [0, *(at for at in range(1, len(figures)) if not joined[at]), len(figures)]
    clauses = {}
    for first, stop in pairwise(breaks if figures else []):
        before, after = gaps[first][-REACH:], gaps[stop][:REACH]
        if first and (boundary := _BOUNDARY.search(before)):
            before = before[boundary.end() :]
        count = stop - first
        parts = [clause_around(before, after)] if count == 1 else _in_turn(before, after, count)
        for figure, part in zip(figures[first:stop], parts, strict=True):
            clauses[figure.start] = part, count > 1
    return clauses


def _in_turn(before: str, after: str, count: int) -> list[str]:
    """The descriptions of listed figures: "precision and recall are 0.9 and 0.8"."""
    if "between" not in before:
        if len(parts := _AND.split(before)) >= count and " and " in before:
            return parts[-count:]
        if len(parts := _AND.split(after)) >= count and words_of(parts[0]):
            return parts[:count]
    return [""] * count
