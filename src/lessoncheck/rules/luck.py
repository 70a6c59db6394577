"""`--reseed`: decide tests and claims again under other seeds, and doubt those that were luck."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from lessoncheck.model.finding import Finding, Reads
from lessoncheck.model.lesson import Lesson
from lessoncheck.model.rule import Case
from lessoncheck.model.run import Request, Run
from lessoncheck.rules.causes import subject_of
from lessoncheck.rules.diagnosis import diagnose
from lessoncheck.rules.registry import RULES
from lessoncheck.rules.variation import Variation
from lessoncheck.text.phrases import spoken

_DECIDED = ("holds", "wrong")
_USES_CHANCE = re.compile(r"random|seed|rng", re.IGNORECASE)


def reseeded_requests(first: Request, findings: Sequence[Finding]) -> list[Request]:
    """One for each seed, as far as the last finding that a seed could change."""
    positions = [it.reads.after for it in findings if it.reads and _is_at_stake(it)]
    if not (positions and first.settings.reseed and first.settings.run):
        return []
    blocks = list(first.lesson.blocks)
    for index, code in list(first.lesson.codes.items())[max(positions) :]:
        blocks[index] = replace(code, skip="no test needs it")
    shortened = replace(first.lesson, blocks=tuple(blocks))
    settings = replace(first.settings, shift=1)
    asking = dict.fromkeys(it.probes for it in RULES.values() if it.reseeded and it.probes)
    probes = tuple(probe for ask in asking for probe in ask(first.lesson, settings))
    shifts = range(1, settings.reseed + 1) if probes else ()
    return [Request(shortened, replace(settings, shift=shift), probes) for shift in shifts]


def with_luck(
    findings: Sequence[Finding], lesson: Lesson, reruns: Sequence[tuple[Request, Run]]
) -> tuple[Finding, ...]:
    checks = dict.fromkeys(it.check for it in RULES.values() if it.reseeded and it.check)
    outcomes: dict[object, list[Finding | str]] = defaultdict(list)
    for request, run in reruns:
        case = Case(lesson, run, request.settings)
        for other in (it for check in checks for it in check(case)):
            if other.reads:
                outcomes[subject_of(other)].append(_obstacle(other, case) or other)
    first, *rest = (run for _, run in reruns)
    variation = Variation(lesson.codes, replace(first, repeats=tuple(rest)), {})
    return tuple(
        _weighed(it, outcomes[subject_of(it)], variation) if _is_at_stake(it) else it
        for it in findings
    )


def _is_at_stake(finding: Finding) -> bool:
    is_decided = finding.verdict in _DECIDED or (finding.verdict == "suspect" and finding.unsteady)
    return RULES[finding.rule].reseeded and finding.reads is not None and is_decided


def _obstacle(other: Finding, case: Case) -> str | None:
    """Why a seed gives no verdict, if it does not."""
    known, stopped = case.shared(diagnose), case.run.stopped
    if other.verdict == "unchecked" and stopped:
        where = f" at {spoken(stopped.place)}" if stopped.place else ""
        return f"the rerun ended{where}, as {stopped.message}"
    if causes := known.behind(other, known.after_failures):
        return f"the lesson failed at {spoken(causes[0])}."
    return other.message if other.verdict == "error" else None


def _weighed(finding: Finding, outcomes: Sequence[Finding | str], variation: Variation) -> Finding:
    assert finding.reads
    tried = [it for it in outcomes if isinstance(it, Finding) and it.verdict in _DECIDED]
    against = [it for it in tried if it.verdict == "wrong"]
    obstacles = [it for it in outcomes if isinstance(it, str)]
    remarks = [_tally(finding, tried, _varied(finding.reads, variation))] if tried else []
    if obstacles:
        remarks.append(
            f"Under {len(obstacles)} of {len(outcomes)} seeds there is no verdict: {obstacles[0]}"
        )
    codes = list(variation.codes.values())[: finding.reads.after]
    is_untried = obstacles and any(_USES_CHANCE.search(code.source) for code in codes)
    if finding.verdict != "holds" or not (against or is_untried):
        return replace(finding, message=" ".join([finding.message, *remarks]))
    if not against:
        return replace(finding, verdict="suspect", message=" ".join(["It may be luck.", *remarks]))
    return replace(
        finding,
        verdict="suspect",
        message=" ".join(["It holds by luck of the seed.", *remarks]),
        suggestion="Soften the sentence, or compare means over several seeds.",
        detail=against[0].observed and f"Under another seed: {against[0].observed}",
    )


def _tally(finding: Finding, tried: Sequence[Finding], varied: str) -> str:
    """No flips mean little if nothing moved, as in a cross-validation that does not shuffle."""
    results = {(it.verdict, it.observed) for it in tried}
    if not varied and results == {(finding.verdict, finding.observed)}:
        return "No seed reaches it."
    true = sum(it.verdict == "holds" for it in tried)
    has_figures = re.search(r"\d", finding.statement or "")
    subject = "Leaving aside the results that it quotes, it" if has_figures else "It"
    cause = varied or "the seeds before it"
    return (
        f"{subject} is true for {true} of {len(tried)} seeds besides its own. What varied: {cause}."
    )


def _varied(reads: Reads, variation: Variation) -> str:
    calls = variation.draws.behind(reads.names, after=reads.after)
    named = [f"{variation.names[at] or 'the generator'} at {spoken(at)}" for at in calls]
    if not named and reads.after in variation.run.probes_drew_after:
        return "a draw of its own"
    return "; ".join(named)
