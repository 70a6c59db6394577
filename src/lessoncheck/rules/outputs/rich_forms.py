"""The tables and displayed markup that a notebook's reader sees in place of the plain text."""

import html
import re
from collections.abc import Iterable, Iterator

import nh3

from lessoncheck.model.lesson import Emission

_STANDS_FOR_RICH = re.compile(
    r"<(?:IPython\.core\.display\.\w+|pandas\.io\.formats\.style\.Styler)\b"
)
_FRAME = re.compile(r"<table[^<>]{0,200}\bdataframe\b")
_ROW_END = re.compile(r"</(?:tr|p|div|li)>", re.IGNORECASE)


def rich_texts(
    stored: Iterable[Emission], emissions: Iterable[Emission], *, has_timings: bool
) -> Iterator[tuple[str, str]]:
    """The words of each form, as shown and as observed, where they may add to the plain text."""
    old, new = (
        [(part.text, form) for part in parts if (form := _markup(part))]
        for parts in (stored, emissions)
    )
    if len(old) != len(new):
        return  # one side was saved without its HTML
    for (plain, shown), (_, observed) in zip(old, new, strict=True):
        is_news = shown != observed or _STANDS_FOR_RICH.match(plain)
        if is_news and not (has_timings and "_time" in plain):
            yield _visible_text(shown), _visible_text(observed)


def _markup(emission: Emission) -> str | None:
    page = emission.rich.get("text/html", "")
    if _STANDS_FOR_RICH.match(emission.text):
        return emission.rich.get("text/markdown") or emission.rich.get("text/latex") or page
    table = _FRAME.search(page)
    return page[table.start() : page.rfind("</table>")] if table else None


def _visible_text(markup: str) -> str:
    """The words of some HTML, a table row to a line. Markdown and LaTeX pass through."""
    if "</" not in markup:
        return markup
    spaced = _ROW_END.sub("\\g<0>\n", " ".join(markup.split())).replace("<", "  <")
    text = html.unescape(nh3.clean(spaced.encode(errors="replace").decode(), tags=set()))
    return "\n".join(re.sub("  +", "  ", row.strip()) for row in text.split("\n"))
