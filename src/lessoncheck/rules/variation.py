"""Find which results depend on chance or on the clock.

Repeats under other seeds decide. For cells that no repeat has reached, the flow of data does.
"""

import ast
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from math import inf

from lessoncheck.model.lesson import Code, Place
from lessoncheck.model.run import CellRun, Draw, Run
from lessoncheck.rules.outputs.allowances import Allowances
from lessoncheck.rules.outputs.compare_cell import differ_in_durations, same_results, text_of
from lessoncheck.source.chance import may_vary, unheard_draws, varying_seeds
from lessoncheck.source.clock import READS_CLOCK
from lessoncheck.source.cost import rough_seconds
from lessoncheck.source.flow import Causes, Spread, Statement, spread_of, stands_at
from lessoncheck.text.noise import has_substance, without_noise
from lessoncheck.text.phrases import spoken

SEEDS = 16  # at most, with that of the first run. A fair coin ties under all once in 32,768 times.
_QUICK = 4.0  # seconds


@dataclass(frozen=True)
class Variation:
    """Cells are known by their index in the lesson's blocks."""

    codes: Mapping[int, Code]
    run: Run
    allowances: Mapping[int, Allowances]  # of the cells whose results are worth comparing
    names: dict[Place, str] = field(default_factory=dict)  # of the unseeded calls, where known

    @cached_property
    def draws(self) -> Spread:
        """What the unseeded calls reach."""
        runs = (self.run, *self.run.repeats)
        heard = {
            index: [draw for run in runs if index in run.cells for draw in run.cells[index].draws]
            for index in self.run.cells
        }
        unheard = unheard_draws(code.source for code in self.codes.values())

        def call_in(index: int, statement: Statement) -> Place | None:
            code = self.codes[index]
            here = (
                it
                for it in heard[index]
                if not it.statement or stands_at(statement, code, it.statement)
            )
            draw = next(here, None) or self._varying_seeds.get((index, statement.lines))
            if draw is None and (call := unheard.search(statement.source)):
                row = min(statement.source.count("\n", 0, call.end()), len(statement.lines) - 1)
                place = Place(code.cell, statement.lines[row])
                draw = Draw(place, place, call[1])
            if draw:
                self.names.setdefault(draw.call, draw.name)
            return draw.call if draw else None

        sources = (self.codes[index].source for index in heard)
        is_drawn = any(heard.values()) or self._varying_seeds or any(map(unheard.search, sources))
        if not (self.run.executed and is_drawn):
            return Spread()
        return spread_of(self.codes, heard, call_in)

    @cached_property
    def unsteady(self) -> Spread:
        """What may vary without a draw: readings of the clock, and the order of sets."""
        return self.spread_from(may_vary)

    @cached_property
    def repeats(self) -> list[Run]:
        """Each up to the first cell that failed for no reason that the lesson gives."""
        return [self._sound_part(repeat) for repeat in self.run.repeats]

    @cached_property
    def exposed(self) -> list[int]:
        """The cells in which a reader sees something that an unseeded call reaches."""
        reached = (index for index in self.draws.cells if index in self.allowances)
        return [
            index for index in reached if _shows_results(self.codes[index], self.run.cells[index])
        ]

    @cached_property
    def timed(self) -> Mapping[int, CellRun]:
        """The cells that vary only with the clock, each with its other run."""
        if not self._differing:
            return {}
        clock = self.spread_from(lambda statement: READS_CLOCK.search(statement.source))
        return {
            index: others[0]
            for index, others in self._differing.items()
            if (index in clock.cells and index not in self.draws.cells)
            or all(differ_in_durations(self.run.cells[index], other) for other in others)
        }

    @cached_property
    def random(self) -> Mapping[int, list[CellRun]]:
        """The cells that depend on chance, each with the runs that differ, if any reached it."""
        seeds = {draw.call for draw in self._varying_seeds.values()}
        untried: dict[int, list[CellRun]] = {
            index: []
            for index in self.exposed
            if not self.run.cells[index].failure
            if not any(index in it.cells for it in self.repeats)
            or not seeds.isdisjoint(self.draws.cells[index])
            # A tie under a few seeds must not be all that lets a lesson pass.
            or (not self.varying and self.has_few_seeds(self.positions[index]))
        }
        return dict(sorted((untried | self.varying).items()))

    @cached_property
    def varying(self) -> dict[int, list[CellRun]]:
        """Those of them that have been seen to vary."""
        return {index: it for index, it in self._differing.items() if index not in self.timed}

    @cached_property
    def first_slow(self) -> float:
        """How many code blocks there are up to the first that is too slow for many repeats."""
        slow = (at for at in self.run.cells if rough_seconds(self.codes[at].source) >= 1)
        return next((self.positions[at] for at in slow), inf)

    def has_few_seeds(self, position: int) -> bool:
        """Whether a slow cell has kept so many code blocks from being tried under all seeds."""
        if len(self.repeats) < SEEDS - 1:
            return position >= self.first_slow
        reached = min(self.positions[max(it.cells)] if it.cells else 0 for it in self.repeats)
        return position >= self.first_slow and position > reached

    def was_quick(self, position: int) -> bool:
        """Whether so many code blocks proved quick enough for all seeds, however they look."""
        cells = sum(self.positions[at] <= position for at in self.run.cells)
        return 0 < cells <= len(self.run.elapsed) and self.run.elapsed[cells - 1] < _QUICK

    @cached_property
    def positions(self) -> Mapping[int, int]:
        """For each code block, how many there are up to and including it."""
        return {index: count for count, index in enumerate(self.codes, start=1)}

    def is_repeated_to(self, position: int) -> bool:
        """Whether some repeat has run all that stands in so many code blocks."""
        return position <= self._repeated_blocks

    @cached_property
    def _repeated_blocks(self) -> int:
        if not self.repeats:
            return -1
        left = self.run.cells.keys() - {index for it in self.repeats for index in it.cells}
        return next((n for n, index in enumerate(self.codes) if index in left), len(self.codes))

    def calls_behind(self, index: int) -> Causes:
        """Where the source shows no path from a call to the cell, the latest call before it."""
        if index in self.draws.cells or index in self.unsteady.cells:
            return self.draws.cells.get(index, ())
        return next((it[-1:] for at, it in reversed(self.draws.cells.items()) if at < index), ())

    def naming(self, calls: Causes) -> str:
        if not calls:
            return "something that differs from run to run"
        *others, last = (f"{self.names[at]} at {spoken(at)}".lstrip() for at in calls)
        listed = f"calls {'; '.join(others)} and {last}" if others else f"call {last}"
        return f"the unseeded {listed}"

    @cached_property
    def _varying_seeds(self) -> Mapping[tuple[int, range], Draw]:
        return varying_seeds({at: it for at, it in self.codes.items() if at in self.run.cells})

    @cached_property
    def _differing(self) -> Mapping[int, list[CellRun]]:
        found: dict[int, list[CellRun]] = {}
        for repeat in self.repeats:
            for index in sorted(repeat.cells.keys() & self.allowances.keys()):
                one, other = self.run.cells[index], repeat.cells[index]
                if not (one.failure and other.failure) and (
                    bool(one.failure) != bool(other.failure)
                    or not same_results(one, other, self.allowances[index])
                ):
                    found.setdefault(index, []).append(other)
        return found

    def _sound_part(self, repeat: Run) -> Run:
        cells: dict[int, CellRun] = {}
        for index, cell in repeat.cells.items():
            first = self.run.cells.get(index)
            if not first or (cell.failure and not first.failure and index not in self.draws.cells):
                return Run(cells)
            cells[index] = cell
        return repeat

    def spread_from(self, is_cause: Callable[[Statement], object]) -> Spread:
        def place(index: int, statement: Statement) -> Place | None:
            if isinstance(statement.node, ast.Import | ast.ImportFrom) or not is_cause(statement):
                return None
            return Place(self.codes[index].cell, statement.lines.start)

        return spread_of(self.codes, self.run.cells, place)


def _shows_results(code: Code, cell: CellRun) -> bool:
    return "assert" in code.source or has_substance(without_noise(text_of(cell.emissions)))
