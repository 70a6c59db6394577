"""Find the clock readings that a lesson prints, from its code.

"Took 25 s" may be a run time or a result, and only the code can tell which.
"""

import ast
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from lessoncheck.model.lesson import Code
from lessoncheck.source.names import parse_cell
from lessoncheck.text.noise import CLOCK_READING, RUN_TIME_LABEL, RUN_TIMES, Rule

READS_CLOCK = re.compile(
    r"\b(?:time|perf_counter|process_time|monotonic|default_timer|now|utcnow|today)(?:_ns)?\(\)"
    r"|\btimeit\b|(?:fit|score)_time\b"
)
_CLOCKS = re.compile(
    r"(?:time\.)?(?:time|perf_counter|process_time|monotonic)(?:_ns)?"
    r"|(?:timeit\.)?(?:timeit|default_timer)|timeit\.repeat"
    r"|(?:\w+\.)?(?:datetime|date|Timestamp)\.(?:now|utcnow|today)"
)
_MAY_BE_TIMED = re.compile(r"import\b.*(?i:tim|clock|watch)|\bfrom \w*time|\.elapsed|_time_")
_FORMATS_A_RUN_TIME = rf"""{RUN_TIME_LABEL}(?:[{{%]|["'] ?[,+])"""
_KEEPS_A_READING = {"round", "int", "float", "str", "min", "format", "total_seconds", "strftime"}
_PLACEHOLDER = re.compile(r"%[-+ #0-9.]*[sdfger]|\{(?::[^{}]*)?\}")
_ON_THE_LAST_LINE: Rule = ("", rf"^ *({CLOCK_READING})\s*\Z")


@dataclass(frozen=True)
class Timings:
    labelled: tuple[Rule, ...]  # a function may print its label in any cell
    last_in: frozenset[int] = frozenset()  # the cells that end by showing a bare reading

    def of_cell(self, index: int) -> tuple[Rule, ...]:
        return (*self.labelled, _ON_THE_LAST_LINE) if index in self.last_in else self.labelled


def find_timings(codes: Mapping[int, Code]) -> Timings:
    if not any(READS_CLOCK.search(code.source) for code in codes.values()):
        # With no clock in sight, a "training time" that the lesson formats is one that it computed.
        source = "\n".join(code.source for code in codes.values())
        computed = re.search(_FORMATS_A_RUN_TIME, source) and not _MAY_BE_TIMED.search(source)
        return Timings(() if computed else (RUN_TIMES,))
    readings: set[str] = set()
    of_readings: set[tuple[str, str]] = set()
    of_results: set[tuple[str, str]] = set()
    last_in = set()
    for index, code in codes.items():
        tree = parse_cell(code.source)
        if not (tree and tree.body):
            continue
        nodes = [node for node in ast.walk(tree) if isinstance(node, ast.stmt | ast.expr)]
        for node in sorted(nodes, key=lambda node: (node.lineno, node.col_offset)):
            _note_binding(node, readings)
            for before, value, after in _slots(node):
                (of_readings if _is_reading(value, readings) else of_results).add((before, after))
        if _shows_a_reading(tree.body[-1], readings):
            last_in.add(index)
    labels = [label for label in of_readings - of_results if any(map(str.isalpha, "".join(label)))]
    return Timings((RUN_TIMES, *(_rule(*label) for label in sorted(labels))), frozenset(last_in))


def _note_binding(node: ast.AST, readings: set[str]) -> None:
    """A name such as `t` may hold a reading in one cell and data in the next."""
    match node:
        case ast.Assign(targets=[ast.Name(id=name)], value=value) if _is_reading(value, readings):
            readings.add(name)
        case ast.Assign(targets=[target, *_]) | ast.For(target=target):
            readings -= {part.id for part in ast.walk(target) if isinstance(part, ast.Name)}


def _rule(before: str, after: str) -> Rule:
    start, end = (r"\b" if edge.isalnum() else "" for edge in (before[:1], after[-1:]))
    padding = " {0,40}"
    pattern = f"{re.escape(before)}{padding}({CLOCK_READING}){padding}{re.escape(after)}"
    return before or after, start + pattern + end


def _shows_a_reading(statement: ast.stmt, readings: set[str]) -> bool:
    if not isinstance(statement, ast.Expr):
        return False
    part: str | ast.expr = statement.value
    while not isinstance(part, str) and len(inner := _parts(part)) == 1:
        part = inner[0]
    return not isinstance(part, str) and _is_reading(part, readings)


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
    return [*(part for pair in zip(texts, values, strict=True) for part in pair), last]


def _text_or_value(node: ast.expr) -> str | ast.expr:
    match node:
        case ast.Constant(value=str(text)):
            return text
        case ast.FormattedValue(value=value):
            return value
    return node
