"""Find why two runs of a lesson differ: the clock, or a draw that has no seed."""

import re
from collections.abc import Mapping
from functools import partial

from lessoncheck.check.flow import Spread, Statement, stands_at
from lessoncheck.check.outputs.clock import READS_CLOCK
from lessoncheck.lesson import Code, Place
from lessoncheck.run.records import Run

# For what the runner cannot see, such as a library that keeps its own generator.
_LOOKS_RANDOM = re.compile(
    r"^(?!\s*(?:#|import |from ))[^#\n]*?(?:\brandom\.(?!seed\b|default_rng\(\w|RandomState\(\w)\w+\("
    r"|\b(?:default_rng|RandomState)\(\)|\b(?:urandom|uuid[14]|token_\w+|randn?|getpid|hash)\("
    r"|\bsecrets\.\w+\(|\.(?:sample|rvs)\((?![^\n]{0,200}random_state))",
    re.MULTILINE,
)


def clock_cells(codes: Mapping[int, Code]) -> set[int]:
    """The cells that read the clock, or use something that did."""
    spread = Spread()
    return {
        index
        for index, code in codes.items()
        if spread.follow(code, lambda statement: bool(READS_CLOCK.search(statement.source)))
    }


def unseeded_causes(codes: Mapping[int, Code], run: Run) -> dict[int, Place]:
    """For each cell that depends on an unseeded call, the first such call."""
    seen = {index: cell.unseeded for index, cell in run.cells.items() if cell.unseeded}
    exact: dict[Place, Place] = {}  # from the start of a statement to the line of its call

    def starts(index: int, code: Code, statement: Statement) -> bool:
        here = Place(code.cell, statement.lines.start)
        if (place := seen.get(index)) and stands_at(statement, code, place):
            exact[here] = place
        elif guess := _LOOKS_RANDOM.search(statement.source) if index in seen or not seen else None:
            exact[here] = Place(code.cell, here.line + statement.source.count("\n", 0, guess.end()))
        return here in exact

    spread = Spread()
    causes = {}
    for index, code in codes.items():
        cause = spread.follow(code, partial(starts, index, code))
        if place := exact[cause] if cause else seen.get(index):
            causes[index] = place
    return causes
