"""Highlight code with Pygments."""

import re
from functools import cache, lru_cache
from html import escape

from markupsafe import Markup
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Keyword, Name, Number, Operator, String
from pygments.util import ClassNotFound

MAX_LINE = 2000  # characters; past this a line is data, on which some lexers take quadratic time
_CODE = re.compile(r"(?:(``) |`)(?P<code>(?(1).+?|[^`]+))(?(1) ``|`)")  # two, around a backtick
_BOLD = re.compile(r"(?<!\S)\*\*(\w[^*<>]*+)\*\*(?![\w(])")  # in a sentence of the lesson
# Few colours, so that the verdicts are what stands out.
_CLASSES = {
    Comment: "c",
    Keyword: "k",
    Operator.Word: "k",
    String: "s",
    Number: "n",
    Name.Function: "d",
    Name.Class: "d",
}


@lru_cache(maxsize=256)  # neighbouring findings often come from one cell
def highlighted(source: str, language: str = "python") -> Markup:
    too_wide = any(len(line) > MAX_LINE for line in source.split("\n"))
    tokens = list(_lexer("text" if too_wide else language).get_tokens_unprocessed(source + "\n"))
    if "".join(text for _, _, text in tokens) != source + "\n":
        return Markup(escape(source))
    parts, offset = [], 0
    for _, kind, text in tokens:
        html, name = escape(text[: len(source) - offset], quote=False), _class_of(kind)
        parts.append(f'<span class="{name}">{html}</span>' if name else html)
        offset += len(text)
    return Markup("".join(parts))


def with_code(message: str) -> Markup:
    """A finding's message, with what it quotes in backticks set as code."""
    html = _CODE.sub(r"<code>\g<code></code>", escape(message))
    return Markup(_BOLD.sub(r"<b>\1</b>", html))


def first_code(message: str) -> str:
    found = _CODE.search(message)
    return found["code"] if found else ""


@cache
def _class_of(kind: tuple[str, ...]) -> str | None:
    return next((name for family, name in _CLASSES.items() if kind[: len(family)] == family), None)


@lru_cache(maxsize=64)
def _lexer(language: str) -> Lexer:
    try:
        return get_lexer_by_name(language)
    except ClassNotFound:
        return get_lexer_by_name("text")
