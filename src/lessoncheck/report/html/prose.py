"""Render prose in each lesson format. The result still has to be cleaned."""

from collections.abc import Mapping
from functools import cache
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from lessoncheck.lesson import Format
from lessoncheck.report.html.maths import typeset


def prose_html(text: str, markup: Format, *, heading: bool = False) -> str:
    if markup == "plain":
        return f"<h2>{escape(text)}</h2>" if heading else f"<p>{escape(text)}</p>"
    return str(_markdown().render(text))


def inline_html(text: str, markup: Format) -> str:
    if markup == "plain":
        return escape(text)
    return str(_markdown().renderInline(text))


@cache
def _markdown() -> MarkdownIt:
    def formula(tex: str, options: Mapping[str, Any]) -> str:
        return typeset(tex, display=options["display_mode"])

    return (
        MarkdownIt("commonmark")
        .enable(["table", "strikethrough"])
        .use(
            dollarmath_plugin,
            allow_space=False,
            allow_digits=False,
            double_inline=True,
            renderer=formula,
        )
        .use(amsmath_plugin, renderer=lambda tex: typeset(tex, display=True))
    )
