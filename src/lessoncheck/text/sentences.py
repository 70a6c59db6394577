"""Cut prose into sentences, keeping their offsets."""

import re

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
    spans, start = [], 0
    for match in _BREAK.finditer(text):
        end, following = match.span(match.lastgroup or 0)
        spans.append((start, end))
        start = following
    spans.append((start, len(text)))
    return [(start, end) for start, end in spans if text[start:end].strip()]
