"""Trace findings to a failed cell or to chance, so that no rule has to think of either."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path

from lessoncheck.model.finding import Finding, Verdict
from lessoncheck.model.rule import Case
from lessoncheck.model.run import Run
from lessoncheck.rules.diagnosis import MOCKED, Diagnosis, diagnose, follows

Judge = Callable[[Case], list[Finding]]


def traced(findings: list[Finding], case: Case, judge: Judge) -> list[Finding]:
    """`judge` gave the findings. It is asked again for each repeat that could change one."""
    if not case.run.executed:
        return findings
    known, first = case.shared(diagnose), replace(case.run, repeats=())
    findings = [_after_failures(finding, known) for finding in findings]
    runs = [it for repeat in known.variation.repeats if (it := _completed(repeat, first)) != first]

    @cache  # judging is slow, and most findings that change do so in the first repeat
    def others(number: int) -> dict[object, Finding]:
        return {subject_of(it): it for it in judge(Case(case.lesson, runs[number], case.settings))}

    return [_after_chance(it, map(others, range(len(runs))), known) for it in findings]


def _after_failures(finding: Finding, known: Diagnosis) -> Finding:
    if finding.verdict == "unchecked":
        return finding
    if finding.verdict != "error" and known.behind(finding, known.mocked):
        return withdrawn(finding, "unchecked", MOCKED)
    causes = known.behind(finding, known.after_failures)
    # What a cell did print bears a sentence out, whatever went wrong around it.
    if not causes or (finding.verdict == "holds" and not finding.reads):
        return finding
    return withdrawn(finding, "unchecked", f"Not decided: it may be {follows(causes[0])}")


def _after_chance(
    finding: Finding, repeats: Iterable[dict[object, Finding]], known: Diagnosis
) -> Finding:
    if finding.verdict == "unchecked":
        return finding
    variation, origin = known.variation, known.origin_of(finding)
    is_chance = known.is_drawn(finding)
    is_exposed = finding.reads or origin in variation.random or origin in variation.timed
    if (is_chance or is_exposed) and variation.is_repeated_to(known.position_of(finding) or 0):
        is_chance = any(_differs(finding, it.get(subject_of(finding))) for it in repeats)
    if is_chance:
        message = f"It is not reproducible: it depends on {_cause_of(finding, known)}."
        return replace(withdrawn(finding, "suspect", message), unsteady=True)
    return _as_tie(finding, known) if _may_be_a_tie(finding, known) else finding


def _differs(finding: Finding, other: Finding | None) -> bool:
    if other is None or other.verdict != finding.verdict:
        return True
    return finding.verdict != "holds" and other.observed != finding.observed


def _may_be_a_tie(finding: Finding, known: Diagnosis) -> bool:
    """Past a slow cell there is one repeat, and its agreeing proves too little."""
    is_late = known.variation.has_few_seeds(known.position_of(finding) or 0)
    is_at_stake = finding.reads is not None or finding.verdict == "wrong"
    return is_late and is_at_stake and known.is_drawn(finding)


def doubting_ties(findings: list[Finding], case: Case) -> list[Finding]:
    """For the rules that know causes. What is wrong beside a line that varies stays so."""
    known = case.shared(diagnose)
    return [
        _as_tie(it, known)
        if known.origin_of(it) not in known.variation.random and _may_be_a_tie(it, known)
        else it
        for it in findings
    ]


def _as_tie(finding: Finding, known: Diagnosis) -> Finding:
    """Nothing was seen to vary, so what holds is doubted only if the lesson would else pass."""
    is_reported = finding.verdict == "holds" and known.variation.random
    message = (
        f"{finding.message} It may depend on {_cause_of(finding, known)}, "
        "and the lesson is too slow to try enough seeds."
    )
    verdict: Verdict = "unchecked" if is_reported else "suspect"
    return replace(
        withdrawn(finding, verdict, message),
        tied=finding.verdict == "wrong",
        unsteady=finding.reads is not None,  # `--reseed` tries it again
    )


def unfixed_on_leftovers(findings: list[Finding], run: Run) -> list[Finding]:
    """What the lesson computes from its own last result is not what a reader will get."""
    if not run.leftovers:
        return findings
    names = ", ".join(Path(file).name for file in run.leftovers)
    advice = f"Restore {names} first: the lesson changes it, and has read what its last run left."
    return [replace(it, edits=(), suggestion=advice) if it.edits else it for it in findings]


def _cause_of(finding: Finding, known: Diagnosis) -> str:
    calls = known.behind(finding, known.variation.draws)
    draws_itself = not calls and known.is_drawn(finding)
    return "an unseeded call of its own" if draws_itself else known.variation.naming(calls)


def withdrawn(finding: Finding, verdict: Verdict, message: str) -> Finding:
    return replace(finding, verdict=verdict, message=message, suggestion=None, edits=())


def subject_of(finding: Finding) -> object:
    return finding.claim or (finding.cell, finding.line, finding.column, finding.test)


def _completed(repeat: Run, first: Run) -> Run:
    cells, answers = {**first.cells, **repeat.cells}, {**first.answers, **repeat.answers}
    return replace(first, cells=cells, answers=answers)
