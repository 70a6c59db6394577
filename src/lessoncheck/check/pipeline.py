"""Read lessons, run them and judge them: the one path behind every command and pytest."""

import traceback
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from itertools import count
from pathlib import Path

from lessoncheck.check.code import run_findings
from lessoncheck.check.lock import Lock, load_lock
from lessoncheck.check.prose import pin_probes, prose_findings
from lessoncheck.finding import Finding, Review, file_error
from lessoncheck.known import load_known, with_known
from lessoncheck.lesson import UnreadableLessonError
from lessoncheck.read import read_lesson
from lessoncheck.run.records import Request, Run
from lessoncheck.run.settle import settle
from lessoncheck.settings import Settings


def check_lessons(
    lessons: Mapping[Path, Settings],
    *,
    jobs: int | None = None,
    progress: Callable[[int, int], None] | None = None,
    twice: bool = False,
) -> list[Review]:
    """One review for each lesson, in order. Whatever goes wrong in a lesson stays its own.

    With `twice` every lesson gets a second run, as it must before its results are written down.
    """
    roots = {settings.root for settings in lessons.values()}
    known = {root: load_known(root) for root in roots}
    locks = {root: load_lock(root) for root in roots}

    reviews: dict[Path, Review] = {}
    requests: dict[Path, Request] = {}
    for path, settings in lessons.items():
        name = path.as_posix()
        try:
            requests[path] = _request(path, settings)
        except UnreadableLessonError as error:
            reviews[path] = Review(name, (file_error(name, error),))
        except Exception as error:
            reviews[path] = Review(name, (_crash(name, "reading the lesson", error),))

    def judge(request: Request, run: Run) -> list[Finding]:
        return _judge(request, run, locks[request.settings.root])

    done = count(1)

    def advance(_name: str) -> None:
        if progress:
            progress(next(done), len(requests))

    if progress:
        progress(0, len(requests))
    settled = settle(list(requests.values()), judge, jobs=jobs, progress=advance, twice=twice)
    for (path, request), (run, findings) in zip(requests.items(), settled, strict=True):
        reviews[path] = Review(request.lesson.name, tuple(findings), request.lesson, run)
    return [with_known(reviews[path], known[settings.root]) for path, settings in lessons.items()]


def _request(path: Path, settings: Settings) -> Request:
    lesson = read_lesson(path)
    if not settings.run:
        return Request(lesson, settings)
    probes = tuple(pin_probes(lesson))
    if settings.claims:
        from lessoncheck.claims.own import claim_probes

        probes += claim_probes(lesson, settings)
    return Request(lesson, settings, probes)


def _judge(request: Request, run: Run, lock: Lock) -> list[Finding]:
    lesson = request.lesson
    findings: list[Finding] = []
    checks: dict[str, Callable[[], list[Finding]]] = {
        "comparing the outputs": lambda: run_findings(lesson, run),
        "checking the prose": lambda: prose_findings(lesson, run, lock),
    }
    if request.settings.claims:
        from lessoncheck.claims.own import claim_findings

        checks["checking the claims"] = lambda: claim_findings(lesson, run, request.settings)
    for activity, check in checks.items():
        try:
            findings += check()
        except Exception as error:
            findings.append(_crash(lesson.name, activity, error))

    findings = _one_verdict_for_each_number(findings)
    if not _is_dependable(findings):
        findings = [replace(finding, edits=()) for finding in findings]
    return sorted(findings, key=_reading_order)


def _one_verdict_for_each_number(findings: list[Finding]) -> list[Finding]:
    """Where a claim decides a number, weaker evidence on it is dropped. A pin is as strong."""
    decided = {
        (finding.cell, finding.line, finding.column, finding.stated)
        for finding in findings
        if finding.kind == "claim" and finding.verdict in ("holds", "wrong")
    }
    return [
        finding
        for finding in findings
        if finding.kind not in ("number", "table")
        or finding.basis == "pin"
        or (finding.cell, finding.line, finding.column, finding.stated) not in decided
    ]


def _is_dependable(findings: Iterable[Finding]) -> bool:
    """False if the run failed or is not reproducible, so that none of its values is certain."""
    return not any(
        finding.kind in ("file", "code") and finding.verdict in ("error", "suspect")
        for finding in findings
    )


def _reading_order(finding: Finding) -> tuple[int, bool, int, int]:
    under_its_cell = finding.cell is not None and finding.kind == "output"
    return finding.cell or 0, under_its_cell, finding.line or 0, finding.column or 0


def _crash(name: str, activity: str, error: Exception) -> Finding:
    return Finding(
        lesson=name,
        kind="file",
        verdict="error",
        message=f"lessoncheck failed while {activity}: {type(error).__name__}: {error}",
        suggestion="This is a fault in lessoncheck. Please report it with this traceback.",
        detail="".join(traceback.format_exception(error)),
    )
