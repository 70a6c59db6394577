"""Silence a rule where the author asks for it: in the configuration, or in a comment."""

import io
import re
import tokenize
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from lessoncheck.model.finding import Finding, file_fault
from lessoncheck.model.lesson import Block, Code, Lesson, Located, Output, Place, Prose, Table
from lessoncheck.model.rule import Case
from lessoncheck.rules.causes import withdrawn
from lessoncheck.rules.registry import RULES, no_such_rule
from lessoncheck.text.markup import comments

_MARKER = re.compile(r"\blessoncheck: *ignore\b[ \t]*((?:\w+(?:-\w+)*(?:[ \t]*,[ \t]*)?)*)")

_Line = tuple[int | None, bool, int | None]  # the cell, whether in its output, and the line


def with_ignored(findings: list[Finding], case: Case) -> list[Finding]:
    """The findings, with those of an ignored rule turned into `unchecked`."""
    lesson = case.lesson
    outputs = defaultdict(list)
    for output in (block for block in lesson.blocks if isinstance(block, Output)):
        outputs[output.code].append(output)
    ignored: dict[_Line, set[str]] = defaultdict(set)
    misspelt = []
    for index, place, comment in (*_in_blocks(lesson), *_between_blocks(lesson)):
        for marker in _MARKER.finditer(comment):
            names = set(marker[1].replace(",", " ").split() or [""])
            misspelt += [_unknown(lesson, place, name) for name in sorted(names - RULES.keys())]
            for block in (*lesson.blocks[index : index + 1], *outputs[index]):
                for line in _lines(block):
                    ignored[line] |= names

    def heeding(it: Finding) -> Finding:
        here = ignored.get((it.cell, it.in_notebook_output, it.line), ())
        is_ignored = it.rule in case.settings.ignore or it.rule in here
        return withdrawn(it, "unchecked", f"Ignored: {it.message}") if is_ignored else it

    return [*misspelt, *map(heeding, findings)]


def _in_blocks(lesson: Lesson) -> Iterator[tuple[int, Place, str]]:
    for index, block in enumerate(lesson.blocks):
        if "lessoncheck:" not in block.text:
            continue
        if isinstance(block, Prose | Table):
            yield from ((index, block.place(it.start()), it[0]) for it in comments(block.text))
        elif isinstance(block, Code):
            with suppress(SyntaxError, tokenize.TokenError):  # the comments up to there count
                for token in tokenize.generate_tokens(io.StringIO(block.text).readline):
                    if token.type == tokenize.COMMENT:
                        line = block.line + token.start[0] - 1
                        yield index, Place(block.cell, line), token.string


def _between_blocks(lesson: Lesson) -> Iterator[tuple[int, Place, str]]:
    """A comment of its own is for the paragraph that it ends, or else for the next block."""
    written = [(at, it) for at, it in enumerate(lesson.blocks) if not isinstance(it, Output)]
    written.sort(key=lambda pair: _start(pair[1]))  # blocks are in the order of running
    for marker in lesson.markers:
        after = bisect_right(written, _start(marker), key=lambda pair: _start(pair[1]))
        index = written[after][0] if after < len(written) else len(lesson.blocks)
        for at, above in written[max(0, after - 1) : after]:
            touches = (above.cell, above.last_line + 1) == (marker.cell, marker.line)
            index = at if touches and not isinstance(above, Code) else index
        yield index, marker.place(), marker.text


def _start(text: Located) -> tuple[int, int]:
    return text.cell or 0, text.line


def _lines(block: Block) -> Iterator[_Line]:
    in_output = block.cell is not None and isinstance(block, Output)
    # An output that lacks its last line is reported just past its end.
    end = block.last_line + 1 + isinstance(block, Output)
    return ((block.cell, in_output, line) for line in range(block.line, end))


def _unknown(lesson: Lesson, place: Place, name: str) -> Finding:
    fault = file_fault(lesson.name, f"This comment ignores nothing. {no_such_rule(name)}")
    return replace(fault, cell=place.cell, line=place.line, stated=name or None)
