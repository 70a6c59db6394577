"""Apply every rule to a lesson and its run."""

import traceback
from collections.abc import Iterable
from dataclasses import replace

from lessoncheck.model.finding import Finding, file_fault
from lessoncheck.model.lesson import Lesson
from lessoncheck.model.rule import Case
from lessoncheck.model.run import Probe
from lessoncheck.model.settings import Settings
from lessoncheck.rules.causes import doubting_ties, traced, unfixed_on_leftovers
from lessoncheck.rules.ignoring import with_ignored
from lessoncheck.rules.registry import RULES
from lessoncheck.rules.vetting.withholding import with_safe_edits


def probes_for(lesson: Lesson, settings: Settings) -> Iterable[Probe]:
    """What the rules ask of the running lesson."""
    for ask in dict.fromkeys(rule.probes for rule in RULES.values()):
        yield from ask(lesson, settings) if ask else ()


def apply_rules(case: Case) -> list[Finding]:
    findings = _findings(case, knowing_causes=True)
    try:
        findings = doubting_ties(findings, case)
        findings += traced(_findings(case), case, _findings)
    except Exception as error:
        findings.append(crash_finding(case.lesson.name, "tracing the findings' causes", error))
    findings = unfixed_on_leftovers(_without_overruled(findings), case.run)
    if any(RULES[it.rule].stops_fix and it.fails(strict=True) for it in findings):
        findings = [replace(finding, edits=()) for finding in findings]
    findings = with_ignored(findings, case)
    try:
        findings = with_safe_edits(findings, case)
    except Exception as error:
        findings = [replace(finding, edits=()) for finding in findings]
        findings.append(crash_finding(case.lesson.name, "vetting the corrections", error))
    return sorted(findings, key=_reading_order)


def _findings(case: Case, *, knowing_causes: bool = False) -> list[Finding]:
    findings: list[Finding] = []
    rules = (rule for rule in RULES.values() if rule.knows_causes == knowing_causes)
    for check, name in {rule.check: rule.name for rule in rules if rule.check}.items():
        try:
            findings += check(case)
        except Exception as error:
            findings.append(crash_finding(case.lesson.name, f"applying the rule {name}", error))
    return findings


def _without_overruled(findings: list[Finding]) -> list[Finding]:
    overruled = {
        (weaker, it.cell, it.line, it.column, it.stated)
        for it in findings
        if it.verdict in ("holds", "wrong")
        for weaker in RULES[it.rule].overrules
    }
    return [
        it for it in findings if (it.rule, it.cell, it.line, it.column, it.stated) not in overruled
    ]


def _reading_order(finding: Finding) -> tuple[int, bool, int, int]:
    return finding.cell or 0, finding.in_notebook_output, finding.line or 0, finding.column or 0


def crash_finding(name: str, activity: str, error: Exception) -> Finding:
    return replace(
        file_fault(name, f"lessoncheck failed while {activity}: {type(error).__name__}: {error}"),
        transient=True,  # a library may have been missing
        suggestion="This is a fault in lessoncheck. Please report it with this traceback.",
        detail="".join(traceback.format_exception(error)),
    )
