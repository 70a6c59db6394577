"""Silence a rule where the author has asked for it."""

from dataclasses import replace

from lessoncheck.model.finding import Finding
from lessoncheck.model.rule import Case


def with_ignored(findings: list[Finding], case: Case) -> list[Finding]:
    """The findings, with those of an ignored rule turned into `unchecked`."""
    return [_silenced(it) if it.rule in case.settings.ignore else it for it in findings]


def _silenced(finding: Finding) -> Finding:
    message = f"Ignored: {finding.message}"
    return replace(finding, verdict="unchecked", message=message, suggestion=None, edits=())
