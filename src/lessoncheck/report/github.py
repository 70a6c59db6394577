"""Findings as annotations on a GitHub pull request."""

import os
from pathlib import Path

from lessoncheck.model.finding import Finding
from lessoncheck.report.console import printable

_IN_MESSAGE = str.maketrans({"%": "%25", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def annotation(finding: Finding, *, fails: bool) -> str:
    """One workflow command. Whatever the lesson says stays inside its message."""
    properties = {
        "file": _from_workspace(finding.lesson),
        # The lines of a notebook's cell are not lines of its file.
        "line": None if finding.cell else finding.line,
        "title": f"lessoncheck: {finding.verdict} [{finding.rule}]",
    }
    parts = (
        finding.cell and f"Cell {finding.cell}, line {finding.line or 1}",
        finding.message,
        finding.stated and f"Stated: {finding.stated}",
        finding.observed and f"Observed: {finding.observed}",
        finding.suggestion,
    )
    listed = ",".join(
        f"{name}={printable(str(value)).translate(_IN_PROPERTY)}"
        for name, value in properties.items()
        if value
    )
    message = printable("\n".join(str(part) for part in parts if part)).translate(_IN_MESSAGE)
    return f"::{'error' if fails else 'warning'} {listed}::{message}"


def _from_workspace(name: str) -> str:
    """GitHub reads paths from the repository's root, wherever the step ran."""
    path = Path(name).resolve()
    workspace = Path(os.environ.get("GITHUB_WORKSPACE", ".")).resolve()
    return path.relative_to(workspace).as_posix() if path.is_relative_to(workspace) else name
