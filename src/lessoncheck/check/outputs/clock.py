"""Find the clock readings that a lesson prints, from its code.

"Took 25 s" may be a run time or a result, and only the code can tell which.
"""

import ast
import re
from collections.abc import Iterator

from lessoncheck.check.outputs.noise import CLOCK_READING
from lessoncheck.lesson import Code, Lesson
from lessoncheck.names import parse_cell

READS_CLOCK = re.compile(
    r"\b(?:time|perf_counter|process_time|monotonic|default_timer|now|utcnow|today)(?:_ns)?\(\)"
    r"|\btimeit\b|(?:fit|score)_time\b"
)
_CLOCKS = re.compile(
    r"(?:time\.)?(?:time|perf_counter|process_time|monotonic)(?:_ns)?"
    r"|(?:timeit\.)?(?:timeit|default_timer)|timeit\.repeat"
    r"|(?:\w+\.)?(?:datetime|date|Timestamp)\.(?:now|utcnow|today)"
)
_KEEPS_A_READING = {"round", "int", "float", "str", "min", "format", "total_seconds", "strftime"}
_PLACEHOLDER = re.compile(r"%[-+ #0-9.]*[sdfger]|\{(?::[^{}]*)?\}")


def timing_patterns(lesson: Lesson) -> tuple[str, ...]:
    """For each labelled clock reading, a pattern whose one group is the reading."""
    sources = [
        block.source for block in lesson.blocks if isinstance(block, Code) and not block.skip
    ]
    if not any(map(READS_CLOCK.search, sources)):
        return ()
    readings: set[str] = set()
    labels = {True: set[tuple[str, str]](), False: set[tuple[str, str]]()}
    for tree in filter(None, map(parse_cell, sources)):
        nodes = [node for node in ast.walk(tree) if isinstance(node, ast.stmt | ast.expr)]
        for node in sorted(nodes, key=lambda node: (node.lineno, node.col_offset)):
            if isinstance(node, ast.Assign):
                names = {target.id for target in node.targets if isinstance(target, ast.Name)}
                readings = (
                    readings | names if _is_reading(node.value, readings) else readings - names
                )
            for before, value, after in _slots(node):
                labels[_is_reading(value, readings)].add((before, after))
    return tuple(
        _pattern(before, after)
        for before, after in sorted(labels[True] - labels[False])
        if any(map(str.isalpha, before + after))
    )


def _pattern(before: str, after: str) -> str:
    start, end = (r"\b" if edge.isalnum() else "" for edge in (before[:1], after[-1:]))
    return rf"{start}{re.escape(before)} *({CLOCK_READING}) *{re.escape(after)}{end}"


def _is_reading(node: ast.expr, readings: set[str]) -> bool:
    match node:
        case ast.Name(id=name):
            return name in readings
        case ast.BinOp(left=left, right=right):
            return _is_reading(left, readings) or _is_reading(right, readings)
        case ast.Call(func=function) if _CLOCKS.fullmatch(ast.unparse(function)):
            return True
        case (
            ast.Call(func=ast.Name(id=name), args=[value, *_])
            | ast.Call(func=ast.Attribute(attr=name, value=value))
        ):
            return name in _KEEPS_A_READING and _is_reading(value, readings)
    return False


def _slots(node: ast.AST) -> Iterator[tuple[str, ast.expr, str]]:
    """Each value that a node formats, with the text just before it and the word just after."""
    parts = _parts(node)
    texts = [part if isinstance(part, str) else "" for part in parts]
    for before, part, after in zip(["", *texts], parts, [*texts[1:], ""], strict=False):
        if not isinstance(part, str):
            following = after.partition("\n")[0].split()
            yield before.rpartition("\n")[2].strip(), part, following[0] if following else ""


def _parts(node: ast.AST) -> list[str | ast.expr]:
    match node:
        case ast.JoinedStr(values=values) | ast.Call(func=ast.Name(id="print"), args=values):
            return [_text_or_value(value) for value in values]
        case ast.BinOp(left=ast.Constant(value=str(template)), op=ast.Mod(), right=right):
            values = right.elts if isinstance(right, ast.Tuple) else [right]
        case ast.Call(
            func=ast.Attribute(value=ast.Constant(value=str(template)), attr="format"), args=values
        ):
            pass
        case _:
            return []
    *texts, last = _PLACEHOLDER.split(template)
    if len(texts) != len(values):
        return []
    return [*(part for pair in zip(texts, values, strict=True) for part in pair), last]  # type: ignore[list-item]


def _text_or_value(node: ast.expr) -> str | ast.expr:
    match node:
        case ast.Constant(value=str(text)):
            return text
        case ast.FormattedValue(value=value):
            return value
    return node
