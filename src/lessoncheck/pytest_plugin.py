"""`pytest --lessons PATH`, and reports from any test that records a review.

Every pytest run loads this module, so it imports the engine only once it is asked for something.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from lessoncheck.model.finding import Finding, Review
    from lessoncheck.model.lesson import Lesson

REVIEWS = pytest.StashKey[list["Review"]]()
_FROM_WORKER = "lessoncheck_reviews"
_OPTIONS: dict[str, dict[str, Any]] = {
    "prelude": {"type": Path, "metavar": "FILE", "help": "run this file before each lesson"},
    "claims": {"type": Path, "metavar": "DIR", "help": "hold lesson NAME to DIR/NAME.py"},
    "no_run": {"action": "store_true", "help": "run nothing; check prose against stored outputs"},
    "no_cache": {"action": "store_true", "help": "run every lesson, changed or not"},
    "timeout": {"type": float, "metavar": "SECONDS", "help": "time limit for each lesson"},
    "memory": {"type": int, "metavar": "MIB", "help": "memory limit for each lesson"},
    "strict": {"action": "store_true", "help": "fail on suspect and conditional findings too"},
    "seed": {"type": int, "metavar": "N", "help": "seed for claims' searches"},
    "jobs": {"type": int, "metavar": "N", "help": "processes, when not under xdist"},
    "json": {"type": Path, "metavar": "FILE", "help": "write the findings to this file"},
    "html": {"type": Path, "metavar": "DIR", "help": "write the report to this folder"},
}


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("lessoncheck")
    group.addoption(
        "--lessons",
        action="append",
        type=Path,
        metavar="PATH",
        help="check the lessons in this file or folder, one test a lesson (may be repeated)",
    )
    for name, arguments in _OPTIONS.items():
        group.addoption(f"--lessons-{name.replace('_', '-')}", **arguments)


def pytest_configure(config: pytest.Config) -> None:
    config.stash[REVIEWS] = []
    if paths := config.getoption("lessons"):
        from lessoncheck.pytest_lessons import Lessons

        given = {name: config.getoption(f"lessons_{name}") for name in _OPTIONS}
        config.pluginmanager.register(Lessons(config, paths, given), "lessoncheck-lessons")


@pytest.fixture
def record_review(pytestconfig: pytest.Config) -> Callable[["Review"], None]:
    """Add a review to the reports of `--lessons-html` and `--lessons-json`, merged by name."""
    return pytestconfig.stash[REVIEWS].append


def conclude(
    findings: Sequence["Finding"], *, strict: bool = False, lesson: "Lesson | None" = None
) -> None:
    """End a test as its findings demand: fail, xfail on known faults, skip if all unchecked."""
    from click import unstyle

    from lessoncheck.model.excerpt import line_finder
    from lessoncheck.report.terminal import describe, heading

    __tracebackhide__ = True
    line_of = line_finder(lesson)
    if failing := [finding for finding in findings if finding.fails(strict=strict)]:
        texts = [describe(finding, line_of(finding)) for finding in failing]
        pytest.fail(unstyle("\n\n".join(texts)), pytrace=False)
    if known := [finding for finding in findings if finding.known]:
        pytest.xfail(unstyle(heading(known[0])))
    if all(finding.verdict == "unchecked" for finding in findings):
        pytest.skip(unstyle(heading(findings[0])) if findings else "nothing to check")


@pytest.hookimpl(optionalhook=True)
def pytest_testnodedown(node: Any) -> None:
    """Under xdist, gather what a worker recorded. It is trusted as the tests themselves are."""
    if sent := getattr(node, "workeroutput", {}).get(_FROM_WORKER):
        import pickle

        node.config.stash[REVIEWS] += pickle.loads(sent)


def pytest_sessionfinish(session: pytest.Session) -> None:
    config = session.config
    if not config.stash[REVIEWS]:
        return
    if hasattr(config, "workeroutput"):
        import pickle

        config.workeroutput[_FROM_WORKER] = pickle.dumps(config.stash[REVIEWS])
        return

    from lessoncheck.model.errors import UsageError
    from lessoncheck.report.console import printable
    from lessoncheck.report.destinations import AUDIT_HISTORY, write_reports

    config.stash[REVIEWS] = _merged(config.stash[REVIEWS])
    try:
        write_reports(
            config.stash[REVIEWS],
            json=config.getoption("lessons_json"),
            html=config.getoption("lessons_html"),
            history=None if config.getoption("lessons") else AUDIT_HISTORY,
        )
    except UsageError as error:
        pytest.exit(printable(str(error)), pytest.ExitCode.USAGE_ERROR)


def _merged(reviews: Sequence["Review"]) -> list["Review"]:
    """One review for each name, in an order that does not depend on which worker was quicker."""
    groups: dict[str, list[Review]] = {}
    for review in sorted(reviews, key=lambda review: Path(review.name)):
        groups.setdefault(review.name, []).append(review)
    merged = []
    for first, *others in groups.values():
        if others:
            findings = [finding for review in (first, *others) for finding in review.findings]
            findings.sort(key=lambda f: (f.cell or 0, f.line or 0, f.claim or ""))
            first = replace(first, findings=tuple(findings))
        merged.append(first)
    return merged
