"""Render a lesson's prose, one block at a time. The result still has to be cleaned."""

import re
from dataclasses import dataclass, field
from html import escape
from typing import Any, Literal

from lessoncheck.model.lesson import Lesson, Prose
from lessoncheck.report.html.maths import Maths
from lessoncheck.report.html.original import Original
from lessoncheck.report.html.render_markdown import link_targets, markdown_html
from lessoncheck.report.html.render_pasted import plain_block, plain_inline
from lessoncheck.report.html.render_rest import LOOKS_LIKE_REST, as_markdown, substitutions_in

_ATX = re.compile(r"\s*#{1,6}\s")


@dataclass(frozen=True)
class Dialect:
    """How a lesson's prose is written, with what one block needs to know of the others."""

    markup: Literal["markdown", "rest", "plain"]
    links: dict[str, Any]  # Markdown's reference definitions
    levels: dict[str, int]  # of headings, by their underline
    substitutions: dict[str, str] = field(default_factory=dict)
    maths: Maths = field(default_factory=Maths)

    def block(self, prose: Prose) -> str:
        text = prose.text
        if prose.role == "formula":
            return self.maths.typeset(text, display=True)
        if prose.role == "image":
            return f'<img src="{escape(text.strip())}">'
        if prose.role == "label":
            return "<h6>" + self.inline(text.strip().strip('"')) + "</h6>"
        if prose.heading and not _ATX.match(text):
            level = self.levels.get(prose.underline, 2)
            return f"<h{level}>{self.inline(text)}</h{level}>"
        if self.markup == "plain":
            return plain_block(text, self.maths)
        return markdown_html(self._markdown(text), self.links, self.maths)

    def inline(self, text: str) -> str:
        if self.markup == "plain":
            return plain_inline(text, self.maths)
        return markdown_html(self._markdown(text), self.links, self.maths, inline=True)

    def _markdown(self, text: str) -> str:
        return as_markdown(text, self.substitutions) if self.markup == "rest" else text


def dialect_of(lesson: Lesson, original: Original) -> Dialect:
    blocks = [block for block in lesson.blocks if isinstance(block, Prose)]
    texts = [block.text for block in blocks]
    # Sphinx-Gallery's scripts have the cell markers of a percent script, and reST between them.
    gallery = lesson.format == "percent" and any(map(LOOKS_LIKE_REST.search, texts))
    if lesson.format == "rest" or gallery:
        underlines = dict.fromkeys(block.underline for block in blocks if block.underline)
        levels = {rule: min(n, 5) for n, rule in enumerate(underlines, 1)}
        return Dialect("rest", {}, levels, substitutions_in(original.lines.get(None, ())))
    if lesson.format == "plain":
        return Dialect("plain", {}, {"=": 1})
    return Dialect("markdown", link_targets(texts), {"=": 1})
