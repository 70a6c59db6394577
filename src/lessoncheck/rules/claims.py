"""The rule for an author's claims. Their machinery loads only where a lesson has some."""

from collections.abc import Iterable, Sequence

from lessoncheck.model.finding import Finding
from lessoncheck.model.lesson import Lesson
from lessoncheck.model.rule import Case, Rule
from lessoncheck.model.run import Probe
from lessoncheck.model.settings import Settings
from lessoncheck.rules.diagnosis import diagnose


def _probes(lesson: Lesson, settings: Settings) -> Iterable[Probe]:
    if settings.claims:
        from lessoncheck.claims.authors_claims import claim_probes

        yield from claim_probes(lesson, settings.claims, settings)
    if settings.claims or settings.checks:
        from lessoncheck.rules.drafted import drafted_probes

        yield from drafted_probes(lesson, settings)


def _check(case: Case) -> Iterable[Finding]:
    if case.settings.claims:
        from lessoncheck.claims.authors_claims import claim_findings

        yield from claim_findings(case.lesson, case.run, case.settings.claims, case.settings.seed)
    if case.settings.claims or case.settings.checks:
        from lessoncheck.rules.drafted import drafted_findings

        yield from (finding for _, finding in drafted_findings(case))


def settled_probes(case: Case, findings: Iterable[Finding], seeds: Sequence[int]) -> set[str]:
    """The drafted tests that repeats under these seeds can spare. Each costs several forks.

    All that gave a truth are tried once more, since data can flow in ways that the code does not
    show. After that only those that a draw reaches are tried.
    """
    known = case.shared(diagnose)
    return {
        key
        for it in findings
        if it.drafted and it.claim
        if not it.reads or (min(seeds) > 1 and not (it.unsteady or known.is_drawn(it)))
        for key in (it.claim, f"{it.claim}:corrected")
    }


RULE = Rule(
    name="claim",
    finds="A statement that its check, a function in the claims folder, shows to be false.",
    matters="A general statement prints nothing, so only a claim can hold it to the facts. "
    "You can write one, or have a language model draft it with `lessoncheck review`.",
    example='"The residuals sum to zero", decided by fitting lines to many datasets.',
    check=_check,
    probes=_probes,
    reseeded=True,
    overrules=("number", "table", "arithmetic", "stale-number"),
)
