"""Blank out what a reader does not see as prose, keeping every offset."""

import re
from collections.abc import Iterator
from typing import TypeGuard

from lessoncheck.model.lesson import Block, Prose, Table

_SPAN_OR_COMMENT = re.compile(
    r"(?<![`\\])(?P<ticks>`{1,3})(?!`)(?P<code>[^`].{0,500}?)(?<!`)(?P=ticks)(?!`)"
    r"|<!--(?P<comment>(?:(?!<!--).)*?)-->",
    re.DOTALL,
)
_UNSEEN = re.compile(
    r"""
    !\[[^\[\]]*\]                                  # an image's description
    | (?<=\])\([^()\s]*(?:\s"[^"\n]*")?\)          # a link's target
    | \b(?:https?://|www\.|doi:|arXiv:)[^\s<>|]+
    | <(?P<raw>style|script)\b[^<>]*>(?:[^<]|<(?!/?(?P=raw)))*+
    | </?(?!sup>)[A-Za-z][A-Za-z0-9]*(?:(?:\s+[\w:-]+){1,4}\s*=[^<>]*)?\s*/?>
    | \b(?:width|height)[:=]\ ?["']?[0-9.]+(?:%|px)  # in a tag that a blank line has cut
    | \{[:\ ]*(?:[.#][A-Za-z]|width|height|style)[^{}]*\}  # attributes
    | \[\^[^\[\]]*\] | &\#\w+;
    | \\(?:tag|label|ref|eqref|[hv]space)\{[^{}]*\}
    | ^[ ]*\[[^\[\]\n]+\]:.* | ^[ ]*:[\w-]+:[ ].*  # a link's definition, a directive's option
    """,
    re.VERBOSE | re.MULTILINE,
)
_NOT_NEWLINE = re.compile(r"[^\n]")
_REST_ANNOTATION = re.compile(r"\s*\.\. [=?]")


def is_rest_annotation(text: str) -> bool:
    return bool(_REST_ANNOTATION.match(text))


def is_text(block: Block) -> TypeGuard[Prose | Table]:
    """Whether a block holds words of the author's, in which numbers are looked for."""
    if isinstance(block, Prose):
        return block.role != "image" and not is_rest_annotation(block.text)
    return isinstance(block, Table)


def comments(text: str) -> Iterator[re.Match[str]]:
    """The HTML comments of a text. One inside a code span is an example, not a comment."""
    return (match for match in _SPAN_OR_COMMENT.finditer(text) if match["comment"] is not None)


def code_spans(text: str) -> list[tuple[int, int]]:
    return [match.span("code") for match in _SPAN_OR_COMMENT.finditer(text) if match["code"]]


def without_comments(text: str) -> str:
    return _SPAN_OR_COMMENT.sub(lambda match: match[0] if match["code"] else _blank(match), text)


def visible(text: str) -> str:
    """`text` with spaces in place of its comments, tags and addresses."""
    return _UNSEEN.sub(_blank, without_comments(text))


def _blank(match: re.Match[str]) -> str:
    return _NOT_NEWLINE.sub(" ", match[0])
