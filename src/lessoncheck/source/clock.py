"""Find the clock readings that a lesson prints, from its code.

"Took 25 s" may be a run time or a result, and only the code can tell which.
"""

import ast
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from lessoncheck.model.lesson import Code
from lessoncheck.source.names import names_of, top_level
from lessoncheck.source.prints import Slot, is_print, parts_of, slots_of
from lessoncheck.text import noise

# A quick test that errs towards yes. `clock_calls` is the one that can make a value noise.
READS_CLOCK = re.compile(
    r"\b(?:time|perf_counter|process_time|monotonic|default_timer|now|utcnow|today)(?:_ns)?\(\)"
    r"|\btimeit\b|(?:fit|score)_time\b"
)
_TIMERS = "perf_counter|process_time|monotonic|default_timer|timeit"
_SKLEARN_TIMES_ITSELF = re.compile(r"cross_validate|cv_results_|refit_time_|return_times")
_LIBRARY_MAY_TIME = re.compile(r"\bverbose ?= ?[1-9T]|import\b.*(?i:timer|stopwatch)")
_IMPORTED = re.compile(r"^\s*(?:import|from) (\w+)", re.MULTILINE)
_PRINT_NO_TIMES = sys.stdlib_module_names | {"numpy", "pandas", "scipy", "sklearn", "matplotlib"}
_KEEPS_A_READING = {"round", "int", "float", "str", "min", "format", "total_seconds", "strftime"}
_WORD = re.compile(r"[^\W\d]")
_ON_THE_LAST_LINE = ("", rf"^ *({noise.CLOCK_READING})\s*\Z")


@dataclass(frozen=True)
class Timings:
    labelled: tuple[noise.Pattern, ...]  # a function may print its label in any cell
    last_in: frozenset[int] = frozenset()  # the cells that end by showing a bare reading

    def of_cell(self, index: int) -> tuple[noise.Pattern, ...]:
        return (*self.labelled, _ON_THE_LAST_LINE) if index in self.last_in else self.labelled


def clock_calls(source: str) -> re.Pattern[str]:
    """How this lesson reads the clock. `departure.time()` and its own `def time()` do not."""

    def with_aliases(names: str) -> str:
        return "|".join([names, *re.findall(rf"\b(?:{names}) as (\w+)", source)])

    time, dates = with_aliases("time"), with_aliases("datetime|date|Timestamp")
    bare = "" if "def time(" in source else "?"
    calls = (
        rf"(?:(?:{time})\.){bare}(?:{time})(?:_ns)?\((?=\)|$)"
        rf"|(?:\w+\.)?(?:{with_aliases(_TIMERS)})(?:_ns)?\(|timeit\.(?:repeat|Timer)\("
        rf"|(?:\w+\.)?(?:{dates})\.(?:now|utcnow|today)\("
    )
    fields = r"""|(?:\.|\[['"])\w*(?:fit|score)_time_?\b|\breturn_times\b"""
    is_timed = bool(_SKLEARN_TIMES_ITSELF.search(source))
    return re.compile(rf"(?<![\w.])(?:{calls})|\.timeit\(" + fields * is_timed)


def find_timings(codes: Mapping[int, Code]) -> Timings:
    source = "\n".join(code.source for code in codes.values())
    patterns = dict.fromkeys(noise.TOOL_TIMINGS)
    clock = clock_calls(source)
    if not _SKLEARN_TIMES_ITSELF.search(source):
        del patterns[noise.SKLEARN_TIMES]
    if _LIBRARY_MAY_TIME.search(source):
        patterns[noise.RUN_TIMES] = None
    elif not (clock.search(source) or any(clue.strip(": ") in source for clue, _ in patterns)):
        return Timings(tuple(patterns))
    readings: set[str] = set()
    touched = iter(_touched_by_the_clock(codes, clock))
    samples, last_in = [], set()
    for index, code in codes.items():
        body = top_level(code.source)
        texts = (
            (reached, *text)
            for statement, reached in zip(body, touched, strict=False)
            for text in _texts_in([statement], readings, clock)
        )
        for reached, node, names in texts:
            timed = [
                slot
                for slot in slots_of(node)
                if _is_reading(slot.value, names, clock) or _is_run_time(slot, reached, clock)
            ]
            patterns |= {_pattern(it): None for it in timed if _WORD.search(it.before + it.after)}
            samples.append(_sample(node, {slot.value for slot in timed}))
        if body and isinstance(last := body[-1], ast.Expr):
            match parts_of(last.value):
                case [ast.expr() as value] if _is_reading(value, readings, clock):
                    last_in.add(index)
    # A pattern that would also cover a result which the lesson prints is not used.
    results = "\n".join(samples)
    safe = (it for it in patterns if not re.search(it[1], results, re.MULTILINE))
    return Timings(tuple(safe), frozenset(last_in))


def module_may_print_times(source: str) -> bool:
    """Whether a line such as "Elapsed: 2 s" would come from a module whose code is not in view."""
    is_worded_here = re.search(noise.RUN_TIME_LABEL, source)
    return not (is_worded_here or _PRINT_NO_TIMES.issuperset(_IMPORTED.findall(source)))


def _texts_in(
    nodes: Iterable[ast.AST], readings: set[str], clock: re.Pattern[str]
) -> Iterator[tuple[ast.expr, set[str]]]:
    """Each print call and string in turn, with the names that hold a reading at that point."""
    pending = list(nodes)[::-1]
    while pending:
        match node := pending.pop():
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.Lambda():
                # An outer name may hold anything when it is called.
                yield from _texts_in(ast.iter_child_nodes(node), set(), clock)
                continue
            case ast.Assign(targets=[target], value=value) if _is_reading(value, readings, clock):
                readings |= {ast.unparse(target)}
                continue
            case ast.AugAssign(target=target, value=value):
                readings |= {ast.unparse(target)} if _is_reading(value, readings, clock) else set()
                continue
            case ast.Name(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
                readings.discard(ast.unparse(node))  # `t` may hold a reading first and data later
            case ast.ListComp(generators=loops) | ast.GeneratorExp(generators=loops):
                pending += [node.elt, *loops]
                continue
            case ast.expr() if is_print(node) or parts_of(node) != [node]:
                yield node, readings
                pending += [slot.value for slot in slots_of(node) if slot.value is not node]
                continue
        pending += list(ast.iter_child_nodes(node))[::-1]


def _is_reading(node: ast.expr, readings: set[str], clock: re.Pattern[str]) -> bool:
    match node:
        case ast.Name() | ast.Attribute():
            return ast.unparse(node) in readings
        case ast.BinOp(left=left, right=right) if parts_of(node) == [node]:
            return _is_reading(right, readings, clock) or _is_reading(left, readings, clock)
        case ast.Call(func=function) if clock.fullmatch(f"{ast.unparse(function)}("):
            return True
        case (
            ast.Call(func=ast.Name(id=name), args=[value, *_])
            | ast.Call(func=ast.Attribute(attr=name, value=value))
        ):
            return name in _KEEPS_A_READING and _is_reading(value, readings, clock)
    return False


def _touched_by_the_clock(codes: Mapping[int, Code], clock: re.Pattern[str]) -> list[set[str]]:
    """The names that a reading may have reached at each statement, through a function or a list."""
    at: list[set[str]] = []
    touched: set[str] = set()
    ever: set[str] = set()  # a function may be called at any time
    parameters: dict[str, set[str]] = {}
    for statement in (it for code in codes.values() for it in top_level(code.source)):
        if isinstance(statement, ast.FunctionDef):
            parameters[statement.name] = {it.arg for it in statement.args.args}
        names = names_of(statement)
        if names.read & touched or clock.search(ast.unparse(statement)):
            touched = touched | names.bound | names.changed
            ever.update(touched, *(parameters.get(name, ()) for name in names.read))
        elif not touched.isdisjoint(names.bound):
            touched = touched - names.bound
        at.append(ever if isinstance(statement, ast.FunctionDef | ast.ClassDef) else touched)
    return at


def _is_run_time(slot: Slot, touched: set[str], clock: re.Pattern[str]) -> bool:
    """Neither the label nor a trace of the clock is enough, but the two together are."""
    is_labelled = re.search(noise.RUN_TIMES[1], f"{slot.before} 0 {slot.after}")
    if clock.search(ast.unparse(slot.value)):
        return bool(is_labelled) or "time" in slot.before.lower()
    return bool(is_labelled and names_of(slot.value).read & touched)


def _sample(node: ast.expr, timed: set[ast.expr]) -> str:
    """A line that the node could write, with a digit for each result and none for a reading."""
    parts = parts_of(node)
    return "".join(it if isinstance(it, str) else "#" if it in timed else "0" for it in parts)


def _pattern(slot: Slot) -> noise.Pattern:
    before, after = slot.before, slot.after.partition(" ")[0]
    start, end = (r"\b" if edge.isalnum() else "" for edge in (before[:1], after[-1:]))
    value = f" {{0,40}}({noise.CLOCK_READING}) {{0,40}}"
    return before or after, start + re.escape(before) + value + re.escape(after) + end
