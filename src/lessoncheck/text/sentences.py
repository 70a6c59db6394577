"""Cut prose into sentences, keeping their offsets."""

import re
from collections.abc import Iterable

from lessoncheck.text.markup import without_comments

_BREAK = re.compile(
    r"""
    (?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\bapprox)(?<!\bca)(?<!\bcf)(?<!\bFig)(?<!\bEq)
    (?<!^\d)(?<!^\d\d)                      # the full stop of a list marker ends nothing
    [.!?]["'”’)*_]*(?P<gap>\s+)(?![\sa-z])
    | [。！？](?P<wide>\s*)
    | (?P<item>\n\s*)(?=[-*+•]\s|\d+[.)]\s)
    """,
    re.VERBOSE | re.MULTILINE,
)


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """Where each sentence starts and ends. A wrapped line does not end one; a list item does."""
    text = without_comments(text)
    spans, start = [], len(text) - len(text.lstrip())
    indent = start  # behind it, a list marker would pass for a sentence
    for match in _BREAK.finditer(text[indent:]):
        end, following = match.span(match.lastgroup or 0)
        spans.append((start, indent + end))
        start = indent + following
    spans.append((start, len(text)))
    return [(start, end) for start, end in spans if text[start:end].strip()]


def gaps_around(text: str, spans: Iterable[tuple[int, int]], start: int, end: int) -> list[str]:
    """What stands before, between and after the spans, from `start` to `end`."""
    edges = [start, *(edge for span in spans for edge in span), end]
    return [text[left:right] for left, right in zip(edges[::2], edges[1::2], strict=True)]
