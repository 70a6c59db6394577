"""Leave to the author every correction that is not sure to make the lesson truer."""

from dataclasses import replace

from lessoncheck.model.finding import Finding
from lessoncheck.model.rule import Case
from lessoncheck.rules.diagnosis import diagnose
from lessoncheck.rules.vetting.run_doubts import RunDoubts
from lessoncheck.rules.vetting.wording_doubts import wording_doubts
from lessoncheck.text.phrases import spoken


def with_safe_edits(findings: list[Finding], case: Case) -> list[Finding]:
    if not any(finding.edits for finding in findings):
        return findings
    diagnosis = case.shared(diagnose)
    run = RunDoubts(diagnosis)
    findings = [_withheld(it, run.about(it)) if it.edits else it for it in findings]
    doubts = wording_doubts(findings, diagnosis, run.shown)

    # What only the old outputs give away would be overlooked by the next `fix`, were they gone.
    kept = {
        cell: f"first correct the sentence at {spoken(doubt.place)}, which rests on this output"
        for at in doubts.keys() - wording_doubts(findings, diagnosis, {}).keys()
        for doubt in [doubts[at]]
        for cell in doubt.cells
    }
    reasons = {at: doubt.reason for at, doubt in doubts.items()}
    for at, finding in enumerate(findings):
        if finding.on_cell and finding.edits and (cell := diagnosis.origin_of(finding)) in kept:
            reasons[at] = kept[cell]
    return [_withheld(finding, reasons.get(at)) for at, finding in enumerate(findings)]


def _withheld(finding: Finding, reason: str | None) -> Finding:
    if reason is None:
        return finding
    advice = f"{finding.suggestion or ''} Correct it by hand: {reason}."
    return replace(finding, edits=(), suggestion=advice.lstrip())
