"""Render a lesson's prose, one block at a time. The result still has to be cleaned."""

import re
from dataclasses import dataclass
from html import escape
from typing import Any, Literal

from lessoncheck.lesson import Lesson, Prose
from lessoncheck.report.html.markdown import link_targets, markdown_html
from lessoncheck.report.html.rest import LOOKS_LIKE_REST, as_markdown, underline_of

_ITEM = re.compile(r"\s*(?:[•◦▪*-]|(?P<number>\d{1,3})[.)])\s+(?P<text>.*)", re.DOTALL)


@dataclass(frozen=True)
class Dialect:
    """How a lesson's prose is written, with what one block needs to know of the others."""

    markup: Literal["markdown", "rest", "plain"]
    links: dict[str, Any]  # Markdown's reference definitions
    underlines: tuple[str, ...]  # of reST's headings, outermost first

    def block(self, text: str, *, heading: bool) -> str:
        if self.markup == "plain":
            return _plain(text, heading)
        if self.markup == "rest":
            text = as_markdown(text, self.underlines)
        html = markdown_html(text, self.links)
        if heading and html.startswith("<p>"):  # its markup was not part of the text
            return f"<h2>{markdown_html(text, self.links, inline=True)}</h2>"
        return html

    def inline(self, text: str) -> str:
        if self.markup == "plain":
            return escape(text)
        text = as_markdown(text, ()) if self.markup == "rest" else text
        return markdown_html(text, self.links, inline=True)


def dialect_of(lesson: Lesson) -> Dialect:
    texts = [block.text for block in lesson.blocks if isinstance(block, Prose)]
    if lesson.format == "plain":
        return Dialect("plain", {}, ())
    # Sphinx-Gallery's scripts have the cell markers of a percent script, and reST between them.
    gallery = lesson.format == "percent" and any(map(LOOKS_LIKE_REST.search, texts))
    if lesson.format == "rest" or gallery:
        return Dialect("rest", {}, tuple(dict.fromkeys(filter(None, map(underline_of, texts)))))
    return Dialect("markdown", link_targets(texts), ())


def _plain(text: str, heading: bool) -> str:
    item = _ITEM.fullmatch(text)
    if heading or item is None:
        return f"<h2>{escape(text)}</h2>" if heading else f"<p>{escape(text.strip())}</p>"
    content = f"<li>{escape(item['text'])}</li>"
    return (
        f'<ol start="{item["number"]}">{content}</ol>' if item["number"] else f"<ul>{content}</ul>"
    )
