"""The HTML report: static pages that need no network, and no script to be read."""

from lessoncheck.report.html.folder import ReportRefusedError
from lessoncheck.report.html.pages import write_report

__all__ = ["ReportRefusedError", "write_report"]
