"""`pytest --lessons PATH`, and reports from any test that records a review.

Every pytest run loads this module, so it imports the engine only once it is asked for something.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from lessoncheck.options import FLAG, ON_COMMAND_LINE, spelled

if TYPE_CHECKING:
    from lessoncheck.model.finding import Review

_REVIEWS = pytest.StashKey[list["Review"]]()
_FROM_WORKER = "lessoncheck_reviews"


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("lessoncheck")
    group.addoption(
        "--lessons",
        action="append",
        type=Path,
        metavar="PATH",
        help="check the lessons in this file or folder, one test a lesson (may be repeated)",
    )
    for name, option in ON_COMMAND_LINE.items():
        typed = {"type": option.value.parse, "metavar": option.value.metavar}
        shape: Any = {"action": "store_true"} if option.value is FLAG else typed
        group.addoption(f"--lessons-{spelled(name)}", help=option.help, **shape)


def pytest_configure(config: pytest.Config) -> None:
    config.stash[_REVIEWS] = []
    if paths := config.getoption("lessons"):
        from lessoncheck.pytest_lessons import Lessons

        given = {name: config.getoption(f"lessons_{name}") for name in ON_COMMAND_LINE}
        lessons = Lessons(config, paths, given, config.stash[_REVIEWS])
        config.pluginmanager.register(lessons, "lessoncheck-lessons")


@pytest.fixture
def record_review(pytestconfig: pytest.Config) -> Callable[["Review"], None]:
    """Add a review to the reports of `--lessons-html` and `--lessons-json`, merged by name."""
    return pytestconfig.stash[_REVIEWS].append


@pytest.hookimpl(optionalhook=True)
def pytest_testnodedown(node: Any) -> None:
    """Under xdist, gather what a worker recorded. It is trusted as the tests themselves are."""
    if sent := getattr(node, "workeroutput", {}).get(_FROM_WORKER):
        import pickle

        node.config.stash[_REVIEWS] += pickle.loads(sent)


def pytest_sessionfinish(session: pytest.Session) -> None:
    config = session.config
    if not config.stash[_REVIEWS]:
        return
    if hasattr(config, "workeroutput"):
        import pickle

        config.workeroutput[_FROM_WORKER] = pickle.dumps(config.stash[_REVIEWS])
        return

    from lessoncheck.model.errors import UsageError
    from lessoncheck.report.console import printable
    from lessoncheck.report.destinations import write_reports

    reviews = config.stash[_REVIEWS][:] = _merged(config.stash[_REVIEWS])
    json, html = config.getoption("lessons_json"), config.getoption("lessons_html")
    as_audit = html and not config.getoption("lessons")  # as in `pytest claims`
    try:
        write_reports(reviews, json=json, html=None if as_audit else html)
        if as_audit:
            from lessoncheck.audit.benchmark_history import HISTORY
            from lessoncheck.report.html import write_report

            write_report(reviews, html, HISTORY)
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
