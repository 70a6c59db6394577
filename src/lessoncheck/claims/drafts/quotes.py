"""Find a quote as a model writes it: across sentences, with the braces of code and formulas."""

import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from itertools import accumulate

from lessoncheck.claims.passages import Passage, Span
from lessoncheck.claims.pattern import EXACT, LOOSE, Found, Hole, Stretch, pattern_of, reading_of
from lessoncheck.claims.stated import Written
from lessoncheck.model.lesson import Block, Lesson, Prose, Table
from lessoncheck.text.markup import without_comments

_HOLE = re.compile(r"\{([^\W\d]\w*)(?::(numbers?|word|text))?\}")
_BETWEEN_BLOCKS = "\n\n"


class Text:
    """Blocks as one text, since a quote may run from one into the next."""

    def __init__(self, source: Lesson | str) -> None:
        blocks: Sequence[Block]
        blocks = [Prose(text=source, line=1)] if isinstance(source, str) else source.blocks
        self.starts = [0, *accumulate(len(it.text) + len(_BETWEEN_BLOCKS) for it in blocks)]
        self.whole = _BETWEEN_BLOCKS.join(
            without_comments(it.text) if isinstance(it, Prose | Table) else it.text for it in blocks
        )
        self.passage = Passage(0, Prose(text=self.whole, line=1), 0, len(self.whole))

    def block_at(self, offset: int) -> tuple[int, int]:
        """The block's index, and the offset within it."""
        index = bisect_right(self.starts, offset) - 1
        return index, offset - self.starts[index]

    def find(self, quote: str, *, loose: bool) -> list[Found]:
        """Spacing never counts. If `loose`, nor do letter case, emphasis and typography."""
        undoubled = quote.replace("{{", "{").replace("}}", "}")
        unprompted = re.sub(r"(?m)^ *(?:>>>|\.\.\.|>) ", "", quote)
        for version in dict.fromkeys((quote, undoubled, unprompted)):
            stretches = list(map(_stretch, re.split(r"\.\.\.|…", without_comments(version))))
            pattern = pattern_of(stretches, LOOSE if loose else EXACT, quoted=True)
            if found := list(pattern.find(self.passage)):
                return found
        return []


def _stretch(quote: str) -> Stretch:
    parts: list[str | Hole] = []
    while hole := _HOLE.search(quote):
        parts += [quote[: hole.start()], Hole(hole[1], hole[2] or "number")]
        quote = quote[hole.end() :]
    return [*parts, quote]


def holes_by_position(quote: str, correction: str, context: Span) -> Mapping[str, Written]:
    """What the holes read in a reworded passage, if it has as many numbers as the quote."""
    slots: list[str | None] = []
    for part in _stretch(quote):
        if isinstance(part, str):
            slots += [None] * len(Text(part).passage.numbers)
        elif f"{{{part.name}}}" not in correction:
            slots.append(part.name)
    passage = Text(correction).passage
    spans = [(it.start, it.end) for it in passage.numbers.values() if it.start in range(*context)]
    if len(spans) != len(slots):
        return {}
    pairs = zip(slots, spans, strict=True)
    return {name: reading_of(name, passage, [at], listed=False).value for name, at in pairs if name}


def filled(text: str, values: Mapping[str, str]) -> str:
    """A value brings its percent sign, which the text may have as well."""
    for name, value in values.items():
        hole = rf"\{{{name}(?::\w+)?\}}" + "%?" * value.endswith("%")
        text = value.join(re.split(hole, text))
    return text
