"""Lessons as pytest items: one a lesson, so that xdist cannot split a lesson or run it twice."""

import os
from collections.abc import Generator, Iterator, Sequence
from pathlib import Path
from typing import Any

import pytest
from click import unstyle

from lessoncheck.config import Options, plan_check
from lessoncheck.model.errors import UsageError
from lessoncheck.model.finding import Review
from lessoncheck.pytest_plugin import REVIEWS, conclude
from lessoncheck.report.console import one_line, printable
from lessoncheck.report.terminal import heading, tally
from lessoncheck.stores.lock import LockError


class Lessons:
    """The part of the plugin that exists only under `--lessons`."""

    def __init__(self, config: pytest.Config, paths: Sequence[Path], given: Options) -> None:
        try:
            self.plan = plan_check(paths, given)
        except UsageError as error:
            raise pytest.UsageError(printable(str(error))) from error
        self.reviews: dict[Path, Review] = {}
        config.option.lessons_json, config.option.lessons_html = self.plan.json, self.plan.html
        if config.args_source != pytest.Config.ArgsSource.ARGS:
            config.args = []  # other tests run only when they are named too

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        report = yield
        if isinstance(collector, pytest.Session):
            for path in self.plan.lessons:
                name = one_line(Path(os.path.relpath(path, collector.config.rootpath)).as_posix())
                file = LessonFile.from_parent(collector, path=path.absolute(), nodeid=name)
                file.lessons, file.named = self, path
                report.result.append(file)
        return report

    def pytest_terminal_summary(self, terminalreporter: Any, config: pytest.Config) -> None:
        if reviews := config.stash[REVIEWS]:
            terminalreporter.section("lessoncheck")
            for finding in (finding for review in reviews for finding in review.findings):
                if finding.fails(strict=True):
                    terminalreporter.line(unstyle(heading(finding)))
            terminalreporter.line(tally(reviews))

    def review(self, path: Path, session: pytest.Session) -> Review:
        """Check all the selected lessons at the first call, or under xdist this one alone."""
        from lessoncheck.pipeline import check_lessons

        if path not in self.reviews:
            is_worker = hasattr(session.config, "workerinput")
            selected = (item.parent.named for item in session.items if isinstance(item, LessonItem))
            paths = [path] if is_worker else list(selected)
            lessons = {path: self.plan.lessons[path] for path in paths}
            try:
                reviews = check_lessons(lessons, jobs=1 if is_worker else self.plan.jobs)
            except (UsageError, LockError) as error:
                raise pytest.fail.Exception(printable(str(error)), pytrace=False) from None
            self.reviews.update(zip(paths, reviews, strict=True))
            session.config.stash[REVIEWS] += reviews
        return self.reviews[path]


class LessonFile(pytest.File):
    lessons: Lessons
    named: Path  # as the user gave it, which is how findings spell it

    def collect(self) -> Iterator[pytest.Item]:
        yield LessonItem.from_parent(self, name="lesson")


class LessonItem(pytest.Item):
    parent: LessonFile

    def runtest(self) -> None:
        lessons, path = self.parent.lessons, self.parent.named
        review = lessons.review(path, self.session)
        ran = bool(review.run and review.run.executed and review.run.cells)
        # That its code runs is worth a pass, even where the lesson shows nothing to compare.
        if not ran or any(finding.verdict != "unchecked" for finding in review.findings):
            strict = lessons.plan.lessons[path].strict
            conclude(review.findings, strict=strict, lesson=review.lesson)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.parent.nodeid
