"""Put the rows of a data frame together again, where pandas wrapped them to fit a width."""

import re
from itertools import takewhile
from operator import eq
from typing import NamedTuple

_CONTINUED = re.compile(r"(?<=  )\\\s*$")


class Part(NamedTuple):
    """A line, or the end of one."""

    start: int
    text: str


def logical_rows(text: str) -> list[list[Part]]:
    """The lines of a text, with the parts of each row of a wrapped frame put side by side."""
    lines = [Part(it.start(), it[0]) for it in re.finditer("^.*", text, re.MULTILINE)]
    rows: list[list[Part]] = []
    at = 0
    while at < len(lines):
        first, *later = _wrapped_blocks(lines, at)
        for row in zip(first, *(_without_index(block, first) for block in later), strict=True):
            rows.append([Part(start, _CONTINUED.sub("", it) if later else it) for start, it in row])
        at += len(first) + len(later) * (len(first) + 1)
    return rows


def _wrapped_blocks(lines: list[Part], at: int) -> list[list[Part]]:
    """The blocks of the wrapped frame that starts at a line, or else that line alone."""
    end = at + 1
    if _CONTINUED.search(lines[at].text):
        while end < len(lines) and (row := lines[end].text).strip() and not _CONTINUED.search(row):
            end += 1
    blocks, height = [lines[at:end]], end - at
    while _CONTINUED.search(blocks[-1][0].text) and end + height < len(lines):
        if lines[end].text.strip():
            break
        blocks.append(lines[end + 1 : end + 1 + height])
        end += 1 + height
    return blocks if len(blocks) > 1 else [[lines[at]]]


def _without_index(block: list[Part], first: list[Part]) -> list[Part]:
    """Each later block repeats the frame's index from the first."""
    pairs = [(one.text, other.text) for one, other in zip(first, block, strict=True)]
    pairs = [pair for pair in pairs if pair[0].strip() != pair[1].strip()] or pairs
    width = min(len(list(takewhile(bool, map(eq, *pair)))) for pair in pairs)
    while width and any(line[width - 1] != " " for line, _ in pairs):
        width -= 1
    return [Part(start + width, text[width:]) for start, text in block]
