"""What `lessoncheck audit` does and prints: the errors, a line for each lesson, and the report."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from textwrap import fill

from lessoncheck.audit.benchmark_history import HISTORY
from lessoncheck.audit.bundled_claims import audit, with_figures
from lessoncheck.audit.errata import write_errata
from lessoncheck.model.finding import Finding, Review
from lessoncheck.options import Options
from lessoncheck.report import terminal
from lessoncheck.report.console import one_line, progress_bar, say
from lessoncheck.report.destinations import write_reports
from lessoncheck.report.html import write_report
from lessoncheck.report.outcome import show_findings, show_report

_WIDTH = 84


def run_audit(
    lessons: Path | None, errata: Path | None, only: str | None, given: Options, *, verbose: bool
) -> bool:
    """Whether the audit fails."""
    strict, jobs = given.get("strict", False), 1 if only else given.get("jobs")
    with progress_bar("Claims") as progress:
        reviews = audit(lessons, seed=given.get("seed", 0), jobs=jobs, progress=progress, only=only)
    # One claim's report must not take the place of the whole audit's.
    html = given.get("html", None if only else Path("reports"))
    reviews = with_figures(reviews) if html else reviews
    findings = [finding for review in reviews for finding in review.findings]
    failed = any(finding.fails(strict=strict) for finding in findings)
    try:
        write_reports(reviews, json=given.get("json"), html=None)
        if errata:
            write_errata(reviews, errata)
        if html:
            write_report(reviews, html, HISTORY)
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
