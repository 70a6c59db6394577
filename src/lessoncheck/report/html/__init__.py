"""The HTML report: static pages that need no network, and no script to be read.

This module is a public entry point, and so it alone may call on audit/.
"""

from collections.abc import Sequence
from pathlib import Path

from lessoncheck.model.finding import Review
from lessoncheck.report.html import pages
from lessoncheck.report.html.folder import ReportRefusedError

__all__ = ["ReportRefusedError", "write_report"]


def write_report(reviews: Sequence[Review], folder: Path, history: Path | None = None) -> Path:
    """Write the report into `folder`, and give the path of its first page.

    `history` is a folder of asv results. Raises `ReportRefusedError`, before anything is written,
    if a file that lessoncheck did not make is in the way or the history cannot be read.
    """
    if not history:
        return pages.write_report(reviews, Path(folder))
    from lessoncheck.audit.performance import performance_page  # it loads pandas

    return pages.write_report(reviews, Path(folder), performance_page(Path(history)))
