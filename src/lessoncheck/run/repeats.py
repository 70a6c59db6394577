"""Which runs one lesson needs before its findings can be trusted."""

from collections.abc import Callable, Generator
from dataclasses import dataclass, replace
from typing import NamedTuple

from lessoncheck.model.finding import Finding
from lessoncheck.model.run import Request, Run
from lessoncheck.run.agreement import (
    agree,
    drew_unseeded,
    is_about_prose,
    is_failure,
    shown_in_lesson,
)
from lessoncheck.run.cache.entries import Entry
from lessoncheck.run.job import runnable
from lessoncheck.run.recording import Recording
from lessoncheck.run.transcript import run_from
from lessoncheck.run.worker.observe.randomness import LOOKS_LIKE_A_DRAW

Judge = Callable[[Request, Run], list[Finding]]

# Two unseeded scores on a small test set tie about one time in four; four do one time in fifty.
_TIE_BREAKS = 2


class Outcome(NamedTuple):
    run: Run
    findings: list[Finding]
    entry: Entry  # what to keep for next time


class Order(NamedTuple):
    plain: bool
    runs: int = 1  # to be made side by side


Steps = Generator[Order, list[Recording], Outcome]

_FAST, _PLAIN = Order(plain=False), Order(plain=True)


@dataclass(frozen=True)
class Trial:
    request: Request
    judge: Judge
    twice: bool

    def steps(self, cached: Entry | None) -> Steps:
        if cached and cached.agreed:
            first = self._judged(cached.recording, cached.repeat)._replace(entry=cached)
        elif cached and cached.recording.plain:
            # It was not reproducible last time, and that run serves as the repeat.
            (plain,) = yield _PLAIN
            return (yield from self._break_ties(self._judged(plain, cached.recording), []))
        elif cached and self.twice:
            first = self._judged(cached.recording, None)
        else:
            (fast,) = yield _FAST
            first = self._judged(fast, None)
            if cached and agree(self.request, first.run, self._run(cached.recording)):
                entry = Entry(first.entry.recording, cached.recording, agreed=True)
                first = first._replace(entry=entry)
        if self._stands(first, from_cache=first.entry is cached):
            return first
        return (yield from self._confirm(first))

    def _stands(self, outcome: Outcome, *, from_cache: bool) -> bool:
        if outcome.entry.recording.plain and outcome.run.repeat:
            return True
        # A sentence that was edited to contradict results which two witnesses agree on is wrong.
        return not self.twice and all(
            from_cache and is_about_prose(finding)
            for finding in outcome.findings
            if is_failure(finding)
        )

    def _confirm(self, first: Outcome) -> Steps:
        fast = first.entry.recording
        # After a mismatch that chance may explain, a second plain run is needed either way.
        mismatch = any(is_failure(f) and f.kind == "output" for f in first.findings)
        both = mismatch and self._meant_to_draw(first.run) and _can_run_beside_itself(fast)
        plain, *spare = yield Order(plain=True, runs=2 if both else 1)
        outcome = self._judged(plain, fast)
        if fast.changed and _fails_anew(outcome.run, first.run):
            # It tripped over what the first run left behind, such as a folder that now exists.
            findings = [replace(finding, edits=()) for finding in first.findings]
            return Outcome(first.run, findings, Entry(plain, None, agreed=False))
        if outcome.run.stopped:
            return outcome
        if not agree(self.request, outcome.run, first.run) and (
            self.twice or self._turns_on_repeat(outcome)
        ):
            # Threads or preloading may be the cause. Only another plain run can show chance.
            spare = spare or (yield _PLAIN)
            outcome = self._judged(plain, spare.pop())
        return (yield from self._break_ties(outcome, spare))

    def _break_ties(self, outcome: Outcome, spare: list[Recording]) -> Steps:
        plain = outcome.entry.recording
        if not spare and self._may_be_a_tie(outcome) and _can_run_beside_itself(plain):
            # Forks share their imports. They start alike, so only chance can set them apart.
            forks = yield Order(plain=False, runs=_TIE_BREAKS)
            odd = [fork for fork in forks if not agree(self.request, outcome.run, self._run(fork))]
            if not odd:
                return outcome
            if not agree(self.request, *map(self._run, forks)):
                return self._judged(plain, odd[0])
        for _ in range(_TIE_BREAKS):
            if not self._may_be_a_tie(outcome):
                break
            spare = spare or (yield _PLAIN)
            outcome = self._judged(plain, spare.pop())
        return outcome

    def _meant_to_draw(self, run: Run) -> bool:
        """A guess, which only costs time if wrong. `SVC.fit` draws a seed that it never uses."""
        return any(
            LOOKS_LIKE_A_DRAW.search(code.source)
            for index, code in runnable(self.request.lesson)
            if index in run.cells and run.cells[index].unseeded
        )

    def _turns_on_repeat(self, outcome: Outcome) -> bool:
        alone = replace(outcome.run, repeat=None)
        return outcome.findings != self.judge(self.request, replace(alone, repeat=alone))

    def _may_be_a_tie(self, outcome: Outcome) -> bool:
        run = outcome.run
        return (
            drew_unseeded(run)
            and any(finding.verdict == "wrong" for finding in outcome.findings)
            and not shown_in_lesson(self.request, run, outcome.findings)
            and agree(self.request, run, run.repeat or run)
        )

    def _judged(self, recording: Recording, repeat: Recording | None) -> Outcome:
        run = replace(self._run(recording), repeat=self._run(repeat) if repeat else None)
        findings = self.judge(self.request, run)
        if run.repeat and agree(self.request, run, run.repeat):
            return Outcome(run, findings, Entry(recording, repeat, agreed=True))
        agreed = shown_in_lesson(self.request, run, findings)
        irreproducible = any(f.kind == "code" and f.verdict == "suspect" for f in findings)
        return Outcome(run, findings, Entry(recording, None, agreed and not irreproducible))

    def _run(self, recording: Recording) -> Run:
        return run_from(self.request, recording.events)


def _can_run_beside_itself(recording: Recording) -> bool:
    return recording.cacheable and not recording.changed


def _fails_anew(run: Run, earlier: Run) -> bool:
    return (
        any(
            cell.failure and index in earlier.cells and not earlier.cells[index].failure
            for index, cell in run.cells.items()
        )
        and not earlier.stopped
    )
