"""Carry marks through rendering, and turn them into links once the HTML has been cleaned.

A mark travels as two tags, words that no lesson can guess, put around its text in the source.
They pass through Markdown and the sanitiser like any word. So the sanitiser never has to let
a class or an id through, and a lesson has no way to forge a verdict.
"""

import re
import secrets
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from markupsafe import Markup

from lessoncheck.report.html.places import Span

_SECRET = f"mark{secrets.token_hex(8)}"
# An opening tag starts with a digit, as its number does, or "$5 or $6" would turn into maths.
OPENING = rf"0{_SECRET}o\d+x"
CLOSING = rf"{_SECRET}c\d+x"
_TAG = re.compile(f"({OPENING}|{CLOSING})")
# Enough for HTML as nh3 and our own code write it: every attribute is in double quotes.
_ELEMENT = re.compile(r'(<(?:[^>"]|"[^"]*")*+>)')
_FORMULA = re.compile(r"(<math\b.*?</math>)", re.DOTALL)
_MARK = Markup('<a class="{}" href="#{}" data-findings="{}" title="{}">{}</a>')


class Tags:
    """Where the tags of a block's spans go, by offset in its text."""

    def __init__(self, spans: Sequence[Span], *, exact_only: bool = False) -> None:
        # At one offset, a span that ends there closes (0) before the next one opens (1).
        self._tags = sorted(
            tag
            for number, span in enumerate(spans)
            if span.start < span.end and (span.exact or not exact_only)
            for tag in (
                (span.start, 1, f"0{_SECRET}o{number}x"),
                (span.end, 0, f"{_SECRET}c{number}x"),
            )
        )

    def insert(self, text: str, offset: int = 0) -> str:
        """Tag the part of the block that starts at `offset`."""
        first = bisect_left(self._tags, (offset, 1), key=lambda tag: tag[:2])
        last = bisect_right(self._tags, (offset + len(text), 0), key=lambda tag: tag[:2])
        parts, done = [], 0
        for position, _, tag in self._tags[first:last]:
            parts += [text[done : position - offset], tag]
            done = position - offset
        return "".join([*parts, text[done:]])


def untagged(text: str) -> str:
    return _TAG.sub("", text)


def bare_text(html: str) -> str:
    """The text alone, to tell whether tags have changed the way it was read."""
    return "".join(_ELEMENT.sub("", untagged(html)).split())


@dataclass
class _Piece:
    html: str
    link: str = ""  # the lesson's own link around it
    spans: list[Span] = field(default_factory=list)
    ends_span: bool = False


def weave(html: str, spans: Sequence[Span]) -> tuple[Markup, list[Span]]:
    """Turn the tags in clean HTML into marks. Also gives the spans that found no place in it."""
    if _SECRET not in html:
        return Markup(html), list(spans)
    tokens = list(_tokens(html))
    closed = {_number(token) for token in tokens if token.startswith(_SECRET)}
    pieces: list[_Piece] = []
    active: dict[int, Span] = {}
    last: dict[int, _Piece] = {}
    link = ""
    for token in tokens:
        if token.startswith(_SECRET):
            active.pop(_number(token), None)
        elif _SECRET in token:
            if _number(token) in closed:  # its end may have fallen inside a comment
                active[_number(token)] = spans[_number(token)]
        elif token.startswith(("<a ", "<a>", "</a>")):  # links cannot nest, so each is put back
            link = "" if token == "</a>" else token  # piece by piece, around what is not marked
        elif _is_visible(token):
            pieces.append(_Piece(token, link, list(active.values())))
            last.update(dict.fromkeys(active, pieces[-1]))
        else:
            pieces.append(_Piece(token))
    for piece in last.values():
        piece.ends_span = True
    unplaced = [span for number, span in enumerate(spans) if number not in last]
    return Markup("".join(map(_written, pieces))), unplaced


def _tokens(html: str) -> Iterator[str]:
    """Elements, tags and text. A formula with no tag inside is one token, marked whole."""
    for part in _FORMULA.split(html):
        if part.startswith("<math") and _SECRET not in part:
            yield part
            continue
        for token in _ELEMENT.split(part):
            yield from [untagged(token)] if token[:1] == "<" else filter(None, _TAG.split(token))


def _is_visible(token: str) -> bool:
    if token.startswith("<"):
        return token.startswith("<img") or bool(_FORMULA.match(token))
    return bool(token.strip("\n"))  # line breaks also stand between list items and table rows


def _number(tag: str) -> int:
    return int(tag.partition(_SECRET)[2][1:-1])


def _written(piece: _Piece) -> str:
    if not piece.spans:
        return f"{piece.link}{piece.html}</a>" if piece.link else piece.html
    spans = sorted(piece.spans, key=lambda span: (span.note.severity, not span.exact))
    notes = [span.note for span in spans]
    classes = {
        "mark": True,
        notes[0].finding.verdict: True,
        "exact": any(span.exact for span in piece.spans),
        "last": piece.ends_span,
    }
    return _MARK.format(
        " ".join(name for name, applies in classes.items() if applies),
        notes[0].id,
        " ".join(note.id for note in notes),
        "; ".join(dict.fromkeys(note.label for note in notes)),
        Markup(piece.html),
    )
