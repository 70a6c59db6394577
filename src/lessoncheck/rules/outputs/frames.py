"""Data frames: text that pandas wrapped to fit a width, and the HTML that a reader sees."""

import re
from html.parser import HTMLParser
from itertools import takewhile
from operator import eq

from lessoncheck.model.lesson import Emission

Span = tuple[int, int]

_STANDS_FOR_RICH = re.compile(
    r"<(?:IPython\.core\.display\.\w+|pandas\.io\.formats\.style\.Styler)\b"
)
_FRAME = re.compile(r"<table[^<>]{0,200}\bdataframe\b")


def logical_rows(text: str) -> list[list[Span]]:
    """The lines of a text, with the parts of each row of a wrapped frame put side by side."""
    lines, start = [], 0
    for line in text.split("\n"):
        lines.append((start, start + len(line)))
        start += len(line) + 1
    rows: list[list[Span]] = []
    at = 0
    while at < len(lines):
        parts = _wrapped_parts(text, lines, at)
        first, *later = parts
        widths = [_index_width(text, first, part) for part in later]
        for number, span in enumerate(first):
            rest = [
                (min(part[number][0] + width, part[number][1]), part[number][1])
                for part, width in zip(later, widths, strict=True)
            ]
            rows.append([_without_backslash(text, s) if later else s for s in (span, *rest)])
        at += len(parts) * (len(first) + 1) - 1
    return rows


def _wrapped_parts(text: str, lines: list[Span], at: int) -> list[list[Span]]:
    """The blocks of the wrapped frame that starts at a line, or else that line alone."""

    def continues(index: int) -> bool:
        return text[slice(*lines[index])].rstrip().endswith("  \\")

    end = at + 1
    if continues(at):
        while end < len(lines) and text[slice(*lines[end])].strip() and not continues(end):
            end += 1
    height = end - at
    parts = [lines[at:end]]
    start = at
    while continues(start) and start + 2 * height < len(lines):
        if text[slice(*lines[start + height])].strip():
            break
        start += height + 1
        parts.append(lines[start : start + height])
    return parts if len(parts) > 1 else [[lines[at]]]


def _index_width(text: str, first: list[Span], later: list[Span]) -> int:
    """How many characters each later block repeats from the first: the frame's index."""
    pairs = [
        (text[slice(*one)], text[slice(*other)]) for one, other in zip(first, later, strict=True)
    ]
    pairs = [pair for pair in pairs if pair[0].strip() != pair[1].strip()] or pairs
    width = min(len(list(takewhile(bool, map(eq, *pair)))) for pair in pairs)
    while width and any(line[width - 1] != " " for line, _ in pairs):
        width -= 1
    return width


def _without_backslash(text: str, span: Span) -> Span:
    line = text[slice(*span)].rstrip()
    return (span[0], span[0] + len(line) - 1) if line.endswith("  \\") else span


def rich_form(emission: Emission) -> str | None:
    """The markup that a reader sees in place of the plain text, where it may hold values."""
    html = emission.rich.get("text/html", "")
    if _STANDS_FOR_RICH.match(emission.text):
        return emission.rich.get("text/markdown") or emission.rich.get("text/latex") or html or None
    if table := _FRAME.search(html):
        return html[table.start() : html.rfind("</table>")]
    return None


def is_placeholder(emission: Emission) -> bool:
    return bool(_STANDS_FOR_RICH.match(emission.text))


def visible_text(markup: str) -> str:
    """The words of some HTML, a table row to a line. Markdown and LaTeX pass through."""
    if "</" not in markup:
        return markup
    reader = _TextReader()
    reader.feed(markup)
    reader.close()
    return "".join(reader.pieces)


class _TextReader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self.hidden = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.hidden = tag in ("script", "style")

    def handle_endtag(self, tag: str) -> None:
        self.hidden = False
        if tag in ("tr", "p", "div", "li"):
            self.pieces.append("\n")

    def handle_data(self, data: str) -> None:
        if not self.hidden and data.strip():
            self.pieces.append(" ".join(data.split()) + "  ")
