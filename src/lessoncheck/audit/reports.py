"""The reports of an audit: those of a check, with the errata and the page on performance."""

from collections.abc import Sequence
from pathlib import Path

from lessoncheck.audit.errata import write_errata
from lessoncheck.audit.performance import performance_page
from lessoncheck.model.finding import Review
from lessoncheck.report.destinations import write_reports
from lessoncheck.report.html.pages import write_report


def write_audit_reports(
    reviews: Sequence[Review], *, json: Path | None, errata: Path | None, html: Path
) -> None:
    write_reports(reviews, json=json, html=None)
    if errata:
        write_errata(reviews, errata)
    write_report(reviews, html, performance_page(Path("reports/history")))
