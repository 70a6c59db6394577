"""Trace findings to a failed cell or to chance, so that no rule has to think of either."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from lessoncheck.model.finding import Finding, Verdict
from lessoncheck.model.rule import Case
from lessoncheck.model.run import Run
from lessoncheck.rules.diagnosis import MOCKED, Diagnosis, diagnose, follows
from lessoncheck.source.flow import Causes, Spread
from lessoncheck.text.noise import without_durations

Judge = Callable[[Case], list[Finding]]


def traced(findings: list[Finding], case: Case, judge: Judge) -> list[Finding]:
    """`judge` gave the findings. It is asked again for each repeat that could change one."""
    if not case.run.executed:
        return findings
    known = case.shared(diagnose)
    findings = [_after_failures(finding, known) for finding in findings]
    if not any(_may_be_chance(finding, known) for finding in findings):
        return findings
    others = [
        {_subject(it): it for it in judge(Case(case.lesson, run, case.settings))}
        for repeat in known.variation.repeats
        if (run := _completed(repeat, case.run)) != replace(case.run, repeats=())
    ]
    return [
        _after_chance(it, others, known) if _may_be_chance(it, known) else it for it in findings
    ]


def blocks_to_repeat(case: Case, findings: Sequence[Finding], *, again: bool) -> int | None:
    """How many code blocks a repeat must run to show what is chance, or None if none is needed.

    `again` asks for further repeats, against the luck of two seeds that give one result.
    """
    if not case.run.executed:
        return None
    known = case.shared(diagnose)
    variation = known.variation
    judged = [
        it for it in findings if it.verdict != "unchecked" and _position(it, known) is not None
    ]
    drawn = [it for it in judged if _is_drawn(it, known)]
    exposed = [known.positions[index] for index in variation.exposed]
    if not again:
        faults = (it for it in judged if it.verdict in ("wrong", "suspect"))
        open_ = drawn + [it for it in faults if _may_vary(it, known)]
    elif variation.random or any(it.verdict == "suspect" for it in drawn):
        open_, exposed = [it for it in drawn if it.verdict == "wrong"], []
    else:
        open_ = drawn
    return max([*exposed, *(_position(it, known) or 0 for it in open_)], default=None)


def _after_failures(finding: Finding, known: Diagnosis) -> Finding:
    if finding.verdict != "error" and _behind(finding, known.mocked, known):
        return _withdrawn(finding, "unchecked", MOCKED)
    # What a cell did print bears a sentence out, whatever went wrong around it.
    if finding.verdict == "unchecked" or (finding.verdict == "holds" and not finding.reads):
        return finding
    causes = _behind(finding, known.after_failures, known)
    if not causes:
        return finding
    return _withdrawn(finding, "unchecked", f"Not decided: it may be {follows(causes[0])}")


def _after_chance(
    finding: Finding, others: list[dict[object, Finding]], known: Diagnosis
) -> Finding:
    variation, position = known.variation, _position(finding, known) or 0
    index = max((at for at in known.run.cells if known.positions[at] <= position), default=None)
    if variation.repeats and (index is None or variation.is_repeated(index)):
        if all(_agree(finding, other.get(_subject(finding))) for other in others):
            return finding
    elif not _is_drawn(finding, known):
        return finding
    calls = _behind(finding, variation.draws, known)
    cause = variation.naming(calls)
    if not calls and _is_drawn(finding, known):
        cause = "an unseeded call of its own"
    withdrawn = _withdrawn(finding, "suspect", f"It is not reproducible: it depends on {cause}.")
    return replace(withdrawn, unsteady=True)


def _agree(finding: Finding, other: Finding | None) -> bool:
    if other is None or other.verdict != finding.verdict:
        return False
    return finding.verdict == "holds" or other.observed == finding.observed


def _withdrawn(finding: Finding, verdict: Verdict, message: str) -> Finding:
    return replace(finding, verdict=verdict, message=message, suggestion=None, edits=())


def _may_be_chance(finding: Finding, known: Diagnosis) -> bool:
    if finding.verdict == "unchecked" or _position(finding, known) is None:
        return False
    if finding.reads:
        return bool(known.run.repeats) or _is_drawn(finding, known)
    return known.cell_at(finding.origin) in {*known.variation.random, *known.variation.timed} or (
        _is_drawn(finding, known)
    )


def _is_drawn(finding: Finding, known: Diagnosis) -> bool:
    own = finding.reads is not None and finding.reads.after in known.run.probes_drew_after
    return own or bool(_behind(finding, known.variation.draws, known))


def _may_vary(fault: Finding, known: Diagnosis) -> bool:
    """Data can flow in ways that the source does not show, so any earlier draw counts."""
    variation, observed = known.variation, fault.observed or ""
    first_draw = next((known.positions[index] for index in variation.draws.cells), None)
    if first_draw is not None and first_draw <= (_position(fault, known) or 0):
        return True
    observed += fault.detail or ""
    return without_durations(observed) != observed or bool(
        _behind(fault, variation.unsteady, known)
    )


def _behind(finding: Finding, spread: Spread, known: Diagnosis) -> Causes:
    if finding.reads:
        return spread.behind(finding.reads.names, after=finding.reads.after)
    index = known.cell_at(finding.origin)
    return () if index is None else spread.cells.get(index, ())


def _position(finding: Finding, known: Diagnosis) -> int | None:
    """How many code blocks must run to decide it. None if it does not rest on the run."""
    if finding.reads:
        return finding.reads.after
    index = known.cell_at(finding.origin)
    return None if index is None or index not in known.run.cells else known.positions[index]


def _subject(finding: Finding) -> object:
    return finding.claim or (finding.cell, finding.line, finding.column)


def _completed(repeat: Run, first: Run) -> Run:
    cells, answers = {**first.cells, **repeat.cells}, {**first.answers, **repeat.answers}
    return replace(first, cells=cells, answers=answers, repeats=())
