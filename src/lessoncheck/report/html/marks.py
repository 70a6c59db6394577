"""Mark stretches of a block's text in its finished HTML, whatever markup it was written in.

The words on the page are matched with those of the source. So no renderer knows of marks, and a
mark cannot change how the text is read. Marks go in after the cleaning, which lets no class or id
through, so a lesson has no way to forge a verdict.
"""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from html import unescape
from itertools import groupby, takewhile
from operator import itemgetter
from typing import NamedTuple

from markupsafe import Markup

from lessoncheck.model.lesson import Block, Prose, Table
from lessoncheck.report.html.places import Span
from lessoncheck.text.markup import visible

_Stretch = tuple[int, int]
_WORD = re.compile(r"\d+|[^\W\d_]+|\S")
# Enough for HTML as nh3 and our own code write it: every attribute is in double quotes.
_ELEMENT = r'<(?:[^>"]|"[^"]*")*+>'
_TOKEN = re.compile(rf"{_ELEMENT}|&#?\w+;|\s+|{_WORD.pattern}")
_NUMBER = re.compile(r"[-+−]?[\d.,]+(?:\\?%)?")
_MARK = Markup('<a class="{}" href="#{}" data-findings="{}" title="{}">{}</a>')


class Part(NamedTuple):
    """Clean HTML, and the stretch of its block's text that it shows, if any."""

    html: str
    start: int = 0
    end: int = 0


class _Piece(NamedTuple):
    html: str  # an element's tag, some text, or a whole formula
    spans: tuple[int, ...] = ()  # the numbers of those that cover it


def marked(block: Block, parts: Iterable[Part], spans: Sequence[Span]) -> tuple[str, list[Span]]:
    """A block's HTML with its spans as links, and the spans that cover nothing on the page."""
    if all(span.start == span.end for span in spans):
        return "".join(part.html for part in parts), list(spans)
    text = visible(block.text) if isinstance(block, Prose | Table) else block.text
    pieces = list(_with_whole_formulas(_pieces(text, parts, spans), text, spans))
    last = {number: at for at, piece in enumerate(pieces) for number in piece.spans}
    written, link = [], ""
    for at, (html, numbers) in enumerate(pieces):
        if numbers:
            is_last = any(last[number] == at for number in numbers)
            written.append(_mark(html, [spans[number] for number in numbers], is_last))
        elif html.startswith(("<a ", "<a>", "</a>")):  # links cannot nest, so each is put back
            link = "" if html == "</a>" else html  # piece by piece, around what is not marked
        elif link and (_is_text(html) or re.match("(?s)<img|<math.*</math>", html)):
            written.append(f"{link}{html}</a>")
        else:
            written.append(html)
    return "".join(written), [it for number, it in enumerate(spans) if number not in last]


def _pieces(text: str, parts: Iterable[Part], spans: Sequence[Span]) -> Iterator[_Piece]:
    """The HTML, cut at each element and wherever a span starts or ends."""
    tokens: list[str] = []
    words: list[tuple[_Stretch, int]] = []  # of the page: each one's source, and its token
    for part in parts:
        found = dict(enumerate(_TOKEN.findall(part.html), len(tokens)))
        tokens += found.values()
        texts = {at: unescape(token) for at, token in found.items() if token[0] != "<"}
        shown = {at: word for at, word in texts.items() if word.strip()}
        words += zip(_sources([*shown.values()], text, part.start, part.end), shown, strict=True)
    words.sort()
    starts, ends = ([source[side] for source, _ in words] for side in (0, 1))
    covering: list[tuple[int, ...]] = [()] * len(tokens)
    for number, span in enumerate(spans):
        within = words[bisect_right(ends, span.start) : bisect_left(starts, span.end)]
        if span.start < span.end and (places := [at for _, at in within]):
            for at in range(min(places), max(places) + 1):
                covering[at] += (number,)
    for numbers, run in groupby(zip(covering, tokens, strict=True), itemgetter(0)):
        for html in filter(None, re.split(f"({_ELEMENT})", "".join(token for _, token in run))):
            yield _Piece(html, numbers if _is_text(html) else ())


def _sources(
    shown: Sequence[str], text: str, start: int, end: int, tries: int = 3
) -> list[_Stretch]:
    """Where each word of the page stands in a stretch of the text.

    A word that both have equally often is paired in order, and then the same is tried between
    those pairs, a few times so that the work stays linear. What is left, such as the α of
    `\\alpha`, comes from all that stands between its neighbours.
    """
    if not (shown and tries):
        return [(start, end)] * len(shown)
    places: dict[str, deque[_Stretch]] = defaultdict(deque)
    for found in _WORD.finditer(text, start, end):
        places[found[0]].append(found.span())
    paired = {word for word, times in Counter(shown).items() if len(places[word]) == times}
    sources: list[_Stretch] = []
    for at, word in enumerate(shown):
        if word in paired and (place := places[word].popleft())[0] >= start:
            between = _sources(shown[len(sources) : at], text, start, place[0], tries - 1)
            sources += [*between, place]
            start = place[1]
    return sources + _sources(shown[len(sources) :], text, start, end, tries - 1)


def _with_whole_formulas(
    pieces: Iterator[_Piece], text: str, spans: Sequence[Span]
) -> Iterator[_Piece]:
    """A plain number is marked within its formula. Any other mark takes in all of it."""
    plain = {at for at, it in enumerate(spans) if _NUMBER.fullmatch(text, it.start, it.end)}
    for piece in pieces:
        if not piece.html.startswith("<math"):
            yield piece
            continue
        formula = [piece, *takewhile(lambda it: it.html != "</math>", pieces), _Piece("</math>")]
        covering = {at for it in formula for at in it.spans}
        digits = {
            it for it in formula if plain.intersection(it.spans) and re.search(r"\d", it.html)
        }
        if digits and covering == {at for it in digits for at in it.spans}:
            yield from (it if it in digits else _Piece(it.html) for it in formula)
        else:
            yield _Piece("".join(it.html for it in formula), tuple(sorted(covering)))


def _is_text(html: str) -> bool:
    """Line breaks alone also stand between list items and table rows, where no link may."""
    return html[0] != "<" and bool(html.strip("\n"))


def _mark(html: str, spans: Sequence[Span], is_last: bool) -> str:
    spans = sorted(spans, key=lambda span: (span.note.finding.severity, not span.exact))
    notes = [span.note for span in spans]
    classes = {
        "mark": True,
        notes[0].finding.verdict: True,
        "exact": any(span.exact for span in spans),
        "last": is_last,
    }
    return _MARK.format(
        " ".join(name for name, applies in classes.items() if applies),
        notes[0].id,
        " ".join(note.id for note in notes),
        "; ".join(dict.fromkeys(note.label for note in notes)),
        Markup(html),
    )
