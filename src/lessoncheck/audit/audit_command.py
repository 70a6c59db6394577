"""What `lessoncheck audit` does and prints: the errors, a line for each lesson, and the report."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from textwrap import fill

from lessoncheck.audit.bundled_claims import audit, with_figures
from lessoncheck.audit.reports import write_audit_reports
from lessoncheck.config import validated_given
from lessoncheck.model.finding import Finding, Review
from lessoncheck.options import Options
from lessoncheck.report import terminal
from lessoncheck.report.console import one_line, progress_bar, say
from lessoncheck.report.outcome import show_findings, show_report

_WIDTH = 84


def run_audit(given: Options, *, verbose: bool) -> bool:
    """Whether the audit fails."""
    lessons, only, strict = given["lessons"], given["only"], given["strict"]
    options = {
        key: value for key, value in given.items() if key not in ("lessons", "only", "errata")
    }
    seed = validated_given(options).get("seed", 0)
    with progress_bar("Claims") as progress:
        jobs = 1 if only else given["jobs"]
        reviews = audit(lessons, seed=seed, jobs=jobs, progress=progress, only=only)
    # One claim's report must not take the place of the whole audit's.
    html = given["html"] or (None if only else Path("reports"))
    reviews = with_figures(reviews) if html else reviews
    findings = [finding for review in reviews for finding in review.findings]
    failed = any(finding.fails(strict=strict) for finding in findings)
    try:
        write_audit_reports(reviews, json=given["json"], errata=given["errata"], html=html)
    finally:
        if only:
            say("\n".join(_in_full(finding) for finding in findings))
        elif verbose or failed:
            show_findings(reviews, [strict] * len(reviews), verbose=verbose)
        else:
            _show_briefly(reviews)
    if lessons is None and not only:
        say(
            "The lessons' text was not given, so the values recorded with the claims were used: no "
            "lesson's code ran, and no edit would be noticed. Give it with --lessons DIR."
        )
    show_report(html)
    return failed


def _in_full(finding: Finding) -> str:
    """The terminal cuts long lines, so the evidence is wrapped."""
    observed, detail = (fill(it or "", _WIDTH) for it in (finding.observed, finding.detail))
    return terminal.describe(replace(finding, observed=observed, detail=detail))


def _show_briefly(reviews: Sequence[Review]) -> None:
    for finding in (it for review in reviews for it in review.findings):
        if finding.verdict in ("error", "wrong", "suspect"):
            say(terminal.heading(finding))
    say("")
    for review in reviews:
        say(f"{one_line(Path(review.name).stem)}: {terminal.verdict_counts(review.findings)}.")
    say(f"{terminal.summary(reviews, (), failing=False)} --verbose shows the conditions.")
