"""The lines of a cell that produced a value."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from markupsafe import Markup

from lessoncheck.model.finding import Reads
from lessoncheck.model.lesson import Lesson, Place
from lessoncheck.report.html.highlight import highlighted
from lessoncheck.report.html.places import Places
from lessoncheck.source.names import names_of, top_level

EXCERPT_LINES, EXCERPT_WIDTH = 8, 200  # a reminder of the cell; the link leads to all of it


@dataclass(frozen=True)
class Origin:
    block: int
    excerpt: Markup


def origin_at(
    lesson: Lesson, places: Places, place: Place | None, reads: Reads | None
) -> Origin | None:
    index = places.code_at(place.cell, place.line) if place else None
    if place is None or index is None:
        return None
    code = lesson.blocks[index]
    return Origin(index, _excerpt(code.text, place.line - code.line, reads and reads.names))


@lru_cache(maxsize=256)
def _excerpt(source: str, row: int, names: frozenset[str] | None) -> Markup:
    """Around a row, or where the place is just the cell, the statements that give the result."""
    lines = source.split("\n")
    rows: Sequence[int] = range(len(lines))
    if len(lines) > EXCERPT_LINES:
        up_to_row = rows[: max(EXCERPT_LINES, row + EXCERPT_LINES // 2)]
        rows = (up_to_row if row else _producing(source, names) or rows)[-EXCERPT_LINES:]
    excerpt = ["…\n" * (at > 0 and at - 1 not in rows) + lines[at][:EXCERPT_WIDTH] for at in rows]
    return highlighted("\n".join(excerpt) + "\n…" * (rows[-1] < len(lines) - 1))


def _producing(source: str, names: frozenset[str] | None) -> list[int]:
    """The rows that set these variables. Without any, those that print."""
    rows: set[int] = set()
    for statement in top_level(source):
        used = names_of(statement)
        if names & (used.bound | used.changed) if names else "print" in used.read:
            rows.update(range(statement.lineno - 1, statement.end_lineno or 0))
    return sorted(rows & set(range(source.count("\n") + 1)))
