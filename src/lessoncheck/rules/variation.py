"""Find why two runs of a lesson differ: the clock, or a draw that has no seed."""

import ast
import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from lessoncheck.model.lesson import Code, Place
from lessoncheck.model.run import Run
from lessoncheck.rules.outputs.compare_cell import differ_in_durations, same_results
from lessoncheck.rules.outputs.compare_text import Manner
from lessoncheck.source.clock import READS_CLOCK
from lessoncheck.source.flow import Statement, reached, stands_at

# For what the runner cannot see, such as a library that keeps its own generator.
_LOOKS_UNSEEDED = re.compile(
    r"""^[^#\n]*?(?:
        \brandom\.(?!seed\b|default_rng\(\w|RandomState\(\w)\w+\(
      | \b(?:default_rng|RandomState)\(\)
      | \b(?:urandom|uuid[14]|secrets\.\w+|randn?|getpid|hash)\(
      | \.(?:sample|rvs)\((?![^\n]{0,200}random_state)
    )""",
    re.MULTILINE | re.VERBOSE,
)
# Many estimators draw a seed in `fit` and never use it. These words mean a draw that matters.
_MEANS_TO_DRAW = re.compile(r"rand|rng|shuffle|split|sample|choice|permut|make_|rvs", re.IGNORECASE)


@dataclass(frozen=True)
class Variation:
    """How a run differs from its repeat, by the index of each code block."""

    timed: frozenset[int] = frozenset()
    random: tuple[int, ...] = ()
    draws: Mapping[int, Place] = field(default_factory=dict)  # the unseeded call behind a cell


def variation_of(codes: Mapping[int, Code], run: Run, manners: Mapping[int, Manner]) -> Variation:
    if run.repeat is None or run.stopped or run.repeat.stopped:
        return Variation()
    first, again = run.cells, run.repeat.cells
    varying = [
        index
        for index, code in codes.items()
        if index in again
        and not code.ignore_output
        and not (first[index].failure and again[index].failure)
        and not same_results(first[index], again[index], manners[index])
    ]
    if not varying:
        return Variation()
    draws = _unseeded_causes(codes, run)
    from_clock = _clock_cells(codes) - draws.keys()
    timed = frozenset(
        index
        for index in varying
        if index in from_clock or differ_in_durations(first[index], again[index])
    )
    random = tuple(index for index in varying if index not in timed)
    # A call counts only if something that it reaches varies.
    real = {draws[index] for index in random if index in draws}
    return Variation(timed, random, {n: place for n, place in draws.items() if place in real})


def _clock_cells(codes: Mapping[int, Code]) -> set[int]:
    """The cells that read the clock, or use something that did."""

    def reading_in(index: int, statement: Statement) -> Place | None:
        reads = READS_CLOCK.search(statement.source)
        return Place(codes[index].cell, statement.lines.start) if reads else None

    return set(reached(codes, reading_in))


def _unseeded_causes(codes: Mapping[int, Code], run: Run) -> dict[int, Place]:
    """For each cell that depends on an unseeded call, the first that is likely to matter."""
    seen = {index: cell.unseeded for index, cell in run.cells.items() if cell.unseeded}

    def call_in(index: int, statement: Statement) -> Place | None:
        code = codes[index]
        if isinstance(statement.node, ast.Import | ast.ImportFrom):
            return None
        if stands_at(statement, code, seen.get(index)):
            return seen[index]
        guess = _LOOKS_UNSEEDED.search(statement.source) if index in seen or not seen else None
        if guess is None:
            return None
        row = min(statement.source.count("\n", 0, guess.end()), len(statement.lines) - 1)
        return Place(code.cell, statement.lines[row])

    def telling_call_in(index: int, statement: Statement) -> Place | None:
        return call_in(index, statement) if _MEANS_TO_DRAW.search(statement.source) else None

    # A call inside a function that an earlier cell defined stands at no statement of its own cell.
    return seen | reached(codes, call_in) | reached(codes, telling_call_in)
