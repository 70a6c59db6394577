"""Write the reports that were asked for."""

from collections.abc import Sequence
from pathlib import Path

from lessoncheck.model.errors import UsageError
from lessoncheck.model.finding import Review
from lessoncheck.report.json import write_json

AUDIT_HISTORY = Path("reports/history")


def write_reports(
    reviews: Sequence[Review],
    *,
    json: Path | None,
    html: Path | None,
    errata: Path | None = None,
    history: Path | None = None,
) -> None:
    try:
        if json:
            _refuse_to_overwrite(json)
            write_json(reviews, json)
        if errata:
            from lessoncheck.audit.errata import errata as as_markdown

            errata.parent.mkdir(parents=True, exist_ok=True)
            errata.write_text(as_markdown(reviews), encoding="utf-8")
        if html:
            _write_html(reviews, html, history if history and history.is_dir() else None)
    except OSError as error:
        raise UsageError(f"A report cannot be written: {error}. Name another place.") from error


def _refuse_to_overwrite(path: Path) -> None:
    """`check --json a.md b.md` is an easy slip, and must not cost a lesson."""
    if path.suffix != ".json" and path.is_file():
        with path.open("rb") as file:
            start = b"".join(file.read(64).split())
        if start and not start.startswith(b'{"schema"'):
            raise UsageError(f"{path} exists and is not a report. Give --json a file of its own.")


def _write_html(reviews: Sequence[Review], folder: Path, history: Path | None) -> None:
    from lessoncheck.report.html import ReportRefusedError, write_report

    try:
        write_report(reviews, folder, history=history)
    except ReportRefusedError as error:
        raise UsageError(str(error)) from error
