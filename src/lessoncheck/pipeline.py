"""Read lessons, run them and judge them: the one path behind every command and pytest."""

from collections.abc import Callable, Mapping
from itertools import count
from pathlib import Path

from lessoncheck.model.errors import UnreadableLessonError
from lessoncheck.model.finding import Finding, Review, file_error
from lessoncheck.model.rule import Case
from lessoncheck.model.run import Request, Run
from lessoncheck.model.settings import Settings
from lessoncheck.read import read_lesson
from lessoncheck.rules.apply import apply_rules, crash_finding, probes_for
from lessoncheck.run.schedule import settle
from lessoncheck.stores.known import load_known, with_known
from lessoncheck.stores.lock import load_lock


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
    for root in roots:
        load_lock(root)  # a damaged lock is refused before anything runs

    reviews: dict[Path, Review] = {}
    requests: dict[Path, Request] = {}
    for path, settings in lessons.items():
        name = path.as_posix()
        try:
            requests[path] = _request(path, settings)
        except UnreadableLessonError as error:
            reviews[path] = Review(name, (file_error(name, error),))
        except Exception as error:
            reviews[path] = Review(name, (crash_finding(name, "reading the lesson", error),))

    done = count(1)

    def advance(_name: str) -> None:
        if progress:
            progress(next(done), len(requests))

    if progress:
        progress(0, len(requests))
    settled = settle(list(requests.values()), _judge, jobs=jobs, progress=advance, twice=twice)
    for (path, request), (run, findings) in zip(requests.items(), settled, strict=True):
        reviews[path] = Review(request.lesson.name, tuple(findings), request.lesson, run)
    return [with_known(reviews[path], known[settings.root]) for path, settings in lessons.items()]


def _request(path: Path, settings: Settings) -> Request:
    lesson = read_lesson(path)
    return Request(lesson, settings, tuple(probes_for(lesson, settings)) if settings.run else ())


def _judge(request: Request, run: Run) -> list[Finding]:
    return apply_rules(Case(request.lesson, run, request.settings))
