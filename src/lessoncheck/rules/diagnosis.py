"""What is known of a whole run before any one cell is judged: what failed, and what varies."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from lessoncheck.model.finding import Finding
from lessoncheck.model.lesson import Code, Lesson, Output, Place
from lessoncheck.model.rule import Case
from lessoncheck.model.run import CellRun, Failure, Run
from lessoncheck.rules.knock_on import knock_ons
from lessoncheck.rules.outputs.allowances import Allowances, allowances_of
from lessoncheck.rules.outputs.compare_cell import compare_cell, shows_failure
from lessoncheck.rules.variation import Variation
from lessoncheck.source.flow import Causes, Spread, spread_of
from lessoncheck.text.phrases import spoken
from lessoncheck.text.secrets import READS_A_SECRET

MOCKED = "Not compared: it depends on a mock, and a reader has the real value."
_ASKS_THE_MACHINE = re.compile(
    r"help\(.*\)|(?:print\(|hex\()*id\(\w+\)+|[\w.]+\?\??"
    r"|[!%] *(?:ls|pwd|cd|whos|lsmagic|watermark|date|which|nvidia-smi)\b[^&;]*"
    r"|[!%] *pip (?:list|freeze|show)\b.*"
    r"|(?:print\()?(?:sys\.(?:version|executable)|(?:np\.empty(?:_like)?|\w+\.show_versions"
    r"|os\.(?:getcwd|listdir|cpu_count)|platform\.\w+)\((?:[^()]|\([^()]*+\))*+\))\)?"
)
_SETS_UP = re.compile(r"#|(?:import|from|%(?:re)?load_ext|%matplotlib) |$")
_SHOWN_BY_NAME = re.compile(r"^(\w+) *= *(.*)\n(?:\1|print\(\1\))$", re.MULTILINE)


@dataclass(frozen=True)
class Diagnosis:
    lesson: Lesson
    run: Run
    shown: Mapping[int, Output]  # by the index of its code
    allowances: Mapping[int, Allowances]  # of the cells that ran, by the block's index
    failures: Mapping[int, Failure]  # those that the lesson does not expect
    after_failures: Spread
    variation: Variation
    cut_short: int | None

    @cached_property
    def mocked(self) -> Spread:
        codes = self.lesson.codes
        mocks = {index: code.place() for index, code in codes.items() if code.mocks}
        return spread_of(codes, self.allowances if mocks else (), lambda index, _: mocks.get(index))

    @cached_property
    def after_secrets(self) -> Spread:
        if not any(READS_A_SECRET.search(code.source) for code in self.lesson.codes.values()):
            return Spread()
        return self.variation.spread_from(lambda it: READS_A_SECRET.search(it.source))

    @cached_property
    def _starts(self) -> Mapping[tuple[int | None, int], int]:
        return {self.lesson.codes[index].place()[:2]: index for index in self.allowances}

    def origin_of(self, finding: Finding) -> int | None:
        """The cell that put out what the finding observed, if that cell was run."""
        return finding.origin and self._starts.get(finding.origin[:2])

    def position_of(self, finding: Finding) -> int | None:
        """How many code blocks must run to decide it. None if it does not rest on the run."""
        if finding.reads and self.run.executed:
            return finding.reads.after
        index = self.origin_of(finding)
        return None if index is None else self.variation.positions[index]

    def behind(self, finding: Finding, spread: Spread) -> Causes:
        if finding.reads:
            return spread.behind(finding.reads.names, after=finding.reads.after)
        index = self.origin_of(finding)
        return () if index is None else spread.cells.get(index, ())

    def is_drawn(self, finding: Finding) -> bool:
        """Whether an unseeded draw reaches it, be that one of a cell or of its own pin."""
        by_pin = finding.reads is not None and finding.reads.after in self.run.probes_drew_after
        return by_pin or bool(self.behind(finding, self.variation.draws))


def diagnose(case: Case) -> Diagnosis:
    lesson, run, codes = case.lesson, case.run, case.lesson.codes
    shown = {block.code: block for block in lesson.blocks if isinstance(block, Output)}
    ran = {n: code for n, code in codes.items() if run.executed and n in run.cells}
    allowances = allowances_of(ran)
    failures = {
        n: failure
        for n, code in ran.items()
        if (failure := _unexpected_failure(code, shown.get(n), run.cells[n], allowances[n]))
    }
    spread = knock_ons(codes, failures)
    comparable = {
        n: allowances[n]
        for n, code in ran.items()
        if not (n in spread.cells or code.ignore_output or describes_the_machine(code))
    }
    cut_short = max(ran) if ran and run.stopped and run.stopped.place else None
    variation = Variation(codes, run, comparable)
    return Diagnosis(lesson, run, shown, allowances, failures, spread, variation, cut_short)


def _unexpected_failure(
    code: Code, shown: Output | None, cell: CellRun, allowed: Allowances
) -> Failure | None:
    if code.may_raise:
        return None
    if cell.failure:
        return None if shown and shows_failure(shown, cell.failure.name) else cell.failure
    # A command may be meant to fail, as `grep` does with no match. The shown output tells.
    if cell.failed_command and shown and not code.ignore_output:
        return cell.failed_command if compare_cell(code, shown, cell, allowed).differences else None
    return None


def describes_the_machine(code: Code) -> bool:
    lines = (line for line in code.source.split("\n") if not _SETS_UP.match(line))
    bare = _SHOWN_BY_NAME.sub(r"\2", "\n".join(line.partition(" #")[0].strip() for line in lines))
    return all(map(_ASKS_THE_MACHINE.fullmatch, bare.split("\n")))


def why_not_run(code: Code, run: Run) -> str:
    if code.skip:
        return f"Not run: {code.skip}."
    if not run.executed:
        return "Not run: running is turned off (--no-run)."
    if run.exited:
        return f"Not run: the lesson exits at {spoken(run.exited)}."
    return f"Not run: the lesson ended early{f' ({run.stopped.name})' if run.stopped else ''}."


def follows(cause: Place) -> str:
    return f"a knock-on effect of {spoken(cause)}, which failed or was skipped."
