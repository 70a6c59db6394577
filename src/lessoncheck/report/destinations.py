"""Write the reports that were asked for: JSON for other programs, and HTML."""

from collections.abc import Sequence
from json import dumps
from pathlib import Path
from typing import Any

from lessoncheck.model.errors import UsageError
from lessoncheck.model.finding import Finding, Review
from lessoncheck.stores.atomic import replace_file

_SCHEMA = 1
_FIELDS = (
    "lesson", "cell", "line", "column", "rule", "kind", "claim", "verdict", "known", "stated",
    "observed", "message", "basis", "statement", "condition", "suggestion", "detail", "snippet",
    "test", "drafted", "fine_print",
)  # fmt: skip


def write_reports(reviews: Sequence[Review], *, json: Path | None, html: Path | None) -> None:
    if json:
        findings = [_record(finding) for review in reviews for finding in review.findings]
        text = dumps({"schema": _SCHEMA, "findings": findings}, indent=2) + "\n"
        write_own(json, text, opening=f'{{"schema": {_SCHEMA}, "findings": [', option="--json")
    if html:
        from lessoncheck.report.html.pages import write_report

        write_report(reviews, html)


def _record(finding: Finding) -> dict[str, Any]:
    origin = finding.origin
    return {
        **{name: getattr(finding, name) for name in _FIELDS},
        "origin": {"cell": origin.cell, "line": origin.line} if origin else None,
        "fixable": bool(finding.edits),
    }


def write_own(path: Path, text: str, *, opening: str, option: str) -> None:
    """Write a report whole or not at all, over nothing but a file that opens as such reports do."""
    content, expected = text.encode(errors="backslashreplace"), b"".join(opening.encode().split())
    try:
        if path.is_file():
            with path.open("rb") as file:
                start = b"".join(file.read(4096).split())
            if start and not start.startswith(expected):
                raise UsageError(f"{path} is not a report. Give {option} a file of its own.")
        elif path.exists():  # a device or a pipe, such as /dev/stdout
            path.write_bytes(content)
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        replace_file(path, content)
    except OSError as error:
        raise UsageError(f"{path} cannot be written: {error.strerror}.") from error
