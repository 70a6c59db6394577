"""Find values inside JSON text, and change them in the style that the text is written in."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from lessoncheck.edit.page_edits import Span, Splice

_DECODER = json.JSONDecoder()
_PAST_SEPARATORS = re.compile(r"[^\s,:]")
_CHARACTER = re.compile(r"(?i:\\ud[89ab]..\\ud[c-f]..)|\\u....|\\.|.", re.DOTALL)


def children(text: str, start: int) -> dict[str | int, Span]:
    """The members of the object, or the items of the array, that opens at `start`."""
    found: dict[str | int, Span] = {}
    at = _past_separators(text, start + 1)
    while text[at] not in "]}":
        key: str | int = len(found)
        if text[start] == "{":
            key, at = _DECODER.raw_decode(text, at)
            at = _past_separators(text, at)
        found[key] = at, _DECODER.raw_decode(text, at)[1]
        at = _past_separators(text, found[key][1])
    return found


def _past_separators(text: str, at: int) -> int:
    return next(_PAST_SEPARATORS.finditer(text, at)).start()


def characters(text: str, span: Span) -> list[Span]:
    """Where each character of a string, or of a list of strings, is spelt."""
    strings = children(text, span[0]).values() if text[span[0]] == "[" else [span]
    return [
        character.span()
        for start, end in strings
        for character in _CHARACTER.finditer(text, start + 1, end - 1)
    ]


@dataclass(frozen=True)
class Style:
    newline: str  # empty where all is on one line
    indent: str
    separators: tuple[str, str]
    ascii_only: bool

    def spell(self, value: Any, margin: str = "") -> str:
        spelt = json.dumps(
            value,
            indent=self.indent if self.newline else None,
            separators=self.separators,
            ensure_ascii=self.ascii_only,
        )
        return spelt.replace("\n", self.newline + margin)


def style_of(text: str) -> Style:
    opening = re.match(r'\s*\{(\r\n|\r|\n|)([ \t]*)\s*"[^"]*"(\s*:[ ]?)', text)
    newline, indent, colon = opening.groups() if opening else ("\n", " ", ": ")
    comma = ", " if not newline and colon.endswith(" ") else ","
    # Jupyter writes other scripts as they are; some tools escape them.
    escapes = text.isascii() and bool(re.search(r"(?<!\\)\\u(?!00[0-7])", text))
    return Style(newline, indent, (comma, colon), escapes)


def changes(text: str, span: Span, old: Any, new: Any, style: Style) -> Iterator[Splice]:
    """The smallest whole values to swap, so that what is the same keeps its spelling."""
    if old == new:
        return
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, child in enumerate(children(text, span[0]).values()):
            yield from changes(text, child, old[index], new[index], style)
    elif isinstance(old, dict) and isinstance(new, dict) and old.keys() == new.keys():
        for key, child in children(text, span[0]).items():
            yield from changes(text, child, old[key], new[key], style)
    else:
        line = text[text.rfind(style.newline, 0, span[0]) + len(style.newline) : span[0]]
        margin = line[: len(line) - len(line.lstrip())]
        if isinstance(old, list) and isinstance(new, list) and old and new:
            spans = list(children(text, span[0]).values())
            kept = {repr(item): text[slice(*at)] for item, at in zip(old, spans, strict=True)}
            inner = margin + style.indent
            items = (kept.get(repr(item)) or style.spell(item, inner) for item in new)
            gap = style.separators[0] + (style.newline and style.newline + inner)
            yield Splice(spans[0][0], spans[-1][1], gap.join(items))
        else:
            yield Splice(*span, style.spell(new, margin))
