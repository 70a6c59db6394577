"""Lessons as pytest items: one a lesson, so that xdist cannot split a lesson or run it twice."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest
from click import unstyle

from lessoncheck.config import plan_check
from lessoncheck.course import project_reviews, record_claims
from lessoncheck.model.errors import UsageError
from lessoncheck.model.excerpt import line_finder
from lessoncheck.model.finding import Finding, Review
from lessoncheck.model.lesson import Lesson
from lessoncheck.options import Options
from lessoncheck.report.console import one_line, printable
from lessoncheck.report.terminal import compared_nothing, describe, heading, summary
from lessoncheck.text.system_forms import relative_name


def conclude(
    findings: Sequence[Finding], *, strict: bool = False, lesson: Lesson | None = None
) -> None:
    """End a test as its findings demand: fail, xfail on known faults, skip if all unchecked."""
    __tracebackhide__ = True
    line_of = line_finder(lesson)
    if failing := [finding for finding in findings if finding.fails(strict=strict)]:
        texts = [describe(finding, line_of(finding)) for finding in failing]
        pytest.fail(unstyle("\n\n".join(texts)), pytrace=False)
    if known := [finding for finding in findings if finding.known]:
        pytest.xfail(unstyle(heading(known[0])))
    if all(finding.verdict == "unchecked" for finding in findings):
        pytest.skip(unstyle(heading(findings[0])) if findings else "nothing to check")


class Lessons:
    """The part of the plugin that exists only under `--lessons`."""

    def __init__(
        self, config: pytest.Config, paths: Sequence[Path], given: Options, recorded: list[Review]
    ) -> None:
        try:
            self.plan = plan_check(paths, given)
            self.project = {Path(review.name): review for review in project_reviews(self.plan)}
        except UsageError as error:
            raise pytest.UsageError(printable(str(error))) from error
        self.recorded = recorded  # for the reports; under xdist, it gathers those of all workers
        self.reviews: dict[Path, Review] = {}
        self.told: list[str] = []
        self.strict, self.failing = any(self.plan.strictness), False
        config.option.lessons_json, config.option.lessons_html = self.plan.json, self.plan.html
        if config.args_source != pytest.Config.ArgsSource.ARGS:
            config.args = []  # other tests run only when they are named too

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        report = yield
        if isinstance(collector, pytest.Session):
            for path in (*self.plan.lessons, *self.project):
                name = one_line(relative_name(path, collector.config.rootpath))
                file = LessonFile.from_parent(collector, path=path.absolute(), nodeid=name)
                file.lessons, file.named = self, path
                report.result.append(file)
        return report

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        """No one test can tell that all of them together compared nothing."""
        lessons = [review for review in self.recorded if Path(review.name) not in self.project]
        if self.strict and lessons and compared_nothing(lessons) and not _is_worker(session):
            session.exitstatus = session.exitstatus or pytest.ExitCode.TESTS_FAILED
        self.failing = session.exitstatus != pytest.ExitCode.OK
        if not _is_worker(session):
            names = {review.name for review in lessons}
            checked = {at: it for at, it in self.plan.lessons.items() if at.as_posix() in names}
            self.told = record_claims(replace(self.plan, lessons=checked), accept=False)

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if lessons := [review for review in self.recorded if Path(review.name) not in self.project]:
            terminalreporter.section("lessoncheck")
            for finding in (finding for review in self.recorded for finding in review.findings):
                if finding.fails(strict=True):
                    terminalreporter.line(unstyle(heading(finding)))
            for line in self.told:
                terminalreporter.line(one_line(line))
            project = [review for review in self.recorded if Path(review.name) in self.project]
            terminalreporter.line(unstyle(summary(lessons, project, failing=self.failing)))

    def review(self, path: Path, session: pytest.Session) -> Review:
        """Check all the selected lessons at the first call, or under xdist this one alone."""
        from lessoncheck.pipeline import check_lessons

        if path in self.project:
            self.recorded.append(self.project[path])
            return self.project[path]
        if path not in self.reviews:
            selected = (item.parent.named for item in session.items if isinstance(item, LessonItem))
            paths = [path] if _is_worker(session) else selected
            lessons = {path: self.plan.lessons[path] for path in paths if path not in self.project}
            try:
                reviews = check_lessons(lessons, jobs=1 if _is_worker(session) else self.plan.jobs)
            except UsageError as error:
                raise pytest.fail.Exception(printable(str(error)), pytrace=False) from None
            self.reviews.update(zip(lessons, reviews, strict=True))
            self.recorded += reviews
        return self.reviews[path]


def _is_worker(session: pytest.Session) -> bool:
    return hasattr(session.config, "workerinput")


class LessonFile(pytest.File):
    lessons: Lessons
    named: Path  # as the user gave it, which is how findings spell it

    def collect(self) -> Iterator[pytest.Item]:
        yield LessonItem.from_parent(self, name="lesson")


class LessonItem(pytest.Item):
    parent: LessonFile

    def runtest(self) -> None:
        lessons, path = self.parent.lessons, self.parent.named
        review, settings = lessons.review(path, self.session), lessons.plan.lessons.get(path)
        strict = settings.strict if settings else lessons.strict
        conclude(review.findings, strict=strict, lesson=review.lesson)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.parent.nodeid
