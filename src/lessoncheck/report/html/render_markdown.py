"""Markdown as courses write it: with maths, and the additions of MyST, Quarto and MkDocs."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from lessoncheck.report.html.maths import MAX_LENGTH, typeset

_ATTRIBUTES = re.compile(r"\{[ :]{0,2}(?:[#.][a-zA-Z]|[a-z-]{1,20}=)[^{}\n]{0,200}\}")
_ROLE = re.compile(r"\{(?P<name>[a-z:-]{1,30})\}`(?P<text>[^`]{1,1000})`")
_FOOTNOTE = re.compile(r"\[\^(?P<name>[\w-]{1,40})\]:?")
_DEFINITION = re.compile(r"^ {0,3}\[[^\]\n]+\]:", re.MULTILINE)
_BRACKETS = {r"\(": (r"\)", "math_inline"), r"\[": (r"\]", "math_inline_double")}


def markdown_html(text: str, links: dict[str, Any], *, inline: bool = False) -> str:
    context = {"references": links}
    render = _parser().renderInline if inline else _parser().render
    return str(render(text.strip(), context))


def link_targets(texts: Iterable[str]) -> dict[str, Any]:
    context: dict[str, Any] = {"references": {}}
    for text in filter(_DEFINITION.search, texts):
        _parser().parse(text, context)
    return dict(context["references"])


def role_text(text: str) -> str:
    """What Sphinx displays of a cross-reference: `title <target>`, `~long.name` or `name`."""
    if text.endswith(">") and (title := text.rpartition("<")[0].strip()):
        return title
    return text.rpartition(".")[2] if text.startswith("~") else text


def _bracketed_maths(state: StateInline, silent: bool) -> bool:
    closing, kind = _BRACKETS.get(state.src[state.pos : state.pos + 2], ("", ""))
    end = state.src.find(closing, state.pos + 2, min(state.posMax, state.pos + MAX_LENGTH))
    tex = state.src[state.pos + 2 : end]
    # In the middle of a line, \[1\] is a pair of escaped brackets.
    if not kind or end < 0 or (closing == r"\]" and not re.search(r"[\\\n^_=]", tex)):
        return False
    if not silent:
        state.push(kind, "math", 0).content = tex
    state.pos = end + 2
    return True


def _braces(state: StateInline, silent: bool) -> bool:
    """A MyST role, or attributes such as `{#intro}` and `{ width=50% }`, which show nothing."""
    found = _ROLE.match(state.src, state.pos, state.posMax)
    if found and not silent:
        is_maths = found["name"] == "math"
        token = state.push("math_inline" if is_maths else "code_inline", "code", 0)
        token.content = found["text"] if is_maths else role_text(found["text"])
    if found := found or _ATTRIBUTES.match(state.src, state.pos, state.posMax):
        state.pos = found.end()
    return found is not None


def _footnote(state: StateInline, silent: bool) -> bool:
    found = _FOOTNOTE.match(state.src, state.pos, state.posMax)
    if found:
        if not silent:
            state.push("html_inline", "", 0).content = f"<sup>{found['name']}</sup>"
        state.pos = found.end()
    return found is not None


@cache
def _parser() -> MarkdownIt:
    def formula(tex: str, options: Mapping[str, Any]) -> str:
        return typeset(tex, display=options["display_mode"])

    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    # No digit may touch a dollar sign from outside, so that "$5 or $6" stays a pair of prices.
    parser.use(
        dollarmath_plugin,
        allow_digits=False,
        allow_labels=False,
        double_inline=True,
        renderer=formula,
    )
    parser.use(amsmath_plugin, renderer=lambda tex: typeset(tex, display=True))
    parser.inline.ruler.before("escape", "bracketed_maths", _bracketed_maths)
    parser.inline.ruler.before("backticks", "braces", _braces)
    parser.inline.ruler.before("link", "footnote", _footnote)
    return parser
