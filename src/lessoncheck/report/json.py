"""Findings as JSON, for other programs."""

import json
from collections.abc import Iterable
from typing import Any

from lessoncheck.model.finding import Finding, Review

SCHEMA = 1
OPENING = f'{{"schema": {SCHEMA}, "findings": ['
_FIELDS = (
    "lesson", "cell", "line", "column", "rule", "kind", "claim", "verdict", "known", "stated",
    "observed", "message", "basis", "statement", "condition", "suggestion", "detail", "snippet",
    "test", "drafted", "fine_print",
)  # fmt: skip


def as_json(reviews: Iterable[Review]) -> str:
    findings = [_record(finding) for review in reviews for finding in review.findings]
    return json.dumps({"schema": SCHEMA, "findings": findings}, indent=2) + "\n"


def _record(finding: Finding) -> dict[str, Any]:
    origin = finding.origin
    return {
        **{name: getattr(finding, name) for name in _FIELDS},
        "origin": {"cell": origin.cell, "line": origin.line} if origin else None,
        "fixable": bool(finding.edits),
    }
