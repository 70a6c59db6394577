"""Findings as annotations on a GitHub pull request, and in the job's summary."""

import os
import textwrap
from collections.abc import Sequence
from pathlib import Path

from click import unstyle

from lessoncheck.model.finding import Finding
from lessoncheck.report.console import one_line, printable, say
from lessoncheck.report.terminal import count, describe

# GitHub's limits for one step. It drops further annotations, and the whole of a longer summary.
_MOST_ANNOTATIONS = 10  # of each level
_SUMMARY_BYTES = 2**20
_CUT_SHORT = b"\nThe rest is in the log.\n"
_IN_MESSAGE = str.maketrans({"%": "%25", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def annotate(failing: Sequence[Finding], doubtful: Sequence[Finding]) -> None:
    """Annotate the most urgent findings, and put those that find no room in the summary."""
    for level, findings in (("error", failing), ("warning", doubtful)):
        ranked = sorted(findings, key=lambda it: (it.severity, it.fine_print))
        room = _MOST_ANNOTATIONS - (len(ranked) > _MOST_ANNOTATIONS)
        for finding in ranked[:room]:
            say(_annotation(finding, level))
        if rest := ranked[room:]:
            more = count(len(rest), f"more {level}")
            where = "job summary" if _summarise(more, rest) else "log"
            say(f"::{level} title=lessoncheck::{more}: see the {where}.")


def _summarise(title: str, findings: Sequence[Finding]) -> bool:
    """Nothing in an indented block is markup and, unlike a fence, no text can close it."""
    if not (path := os.environ.get("GITHUB_STEP_SUMMARY")):
        return False
    text = textwrap.indent("\n\n".join(unstyle(describe(it)) for it in findings), "    ")
    section = f"\n### lessoncheck: {title}\n\n{text}\n".encode()
    try:
        with Path(path).open("ab") as summary:
            room = _SUMMARY_BYTES - summary.tell() - len(_CUT_SHORT)
            if room < 0:
                return False
            if len(section) > room:
                section = section[: section.rfind(b"\n", 0, room) + 1] + _CUT_SHORT
            summary.write(section)
    except OSError as error:
        say(one_line(f"The job summary {path} cannot be written: {error.strerror}."))
        return False
    return True


def _annotation(finding: Finding, level: str) -> str:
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
    return f"::{level} {listed}::{message}"


def _from_workspace(name: str) -> str:
    """GitHub reads paths from the repository's root, wherever the step ran."""
    path = Path(name).resolve()
    workspace = Path(os.environ.get("GITHUB_WORKSPACE", ".")).resolve()
    return path.relative_to(workspace).as_posix() if path.is_relative_to(workspace) else name
