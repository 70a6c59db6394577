"""Findings as JSON, for other programs."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from lessoncheck.model.finding import Finding, Review

SCHEMA = 1
_FIELDS = (
    "lesson", "cell", "line", "column", "rule", "kind", "claim", "verdict", "known", "stated",
    "observed", "message", "basis", "statement", "condition", "suggestion", "detail", "snippet",
)  # fmt: skip


def write_json(reviews: Iterable[Review], path: Path) -> None:
    findings = [_record(finding) for review in reviews for finding in review.findings]
    text = json.dumps({"schema": SCHEMA, "findings": findings}, indent=2)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text + "\n", encoding="utf-8")


def _record(finding: Finding) -> dict[str, Any]:
    origin = finding.origin
    return {
        **{name: getattr(finding, name) for name in _FIELDS},
        "origin": {"cell": origin.cell, "line": origin.line} if origin else None,
        "fixable": bool(finding.edits),
    }
