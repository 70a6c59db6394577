"""Read lessons, run them and judge them: the one path behind every command and pytest."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from lessoncheck.model.errors import UnreadableLessonError
from lessoncheck.model.finding import Review, file_error
from lessoncheck.model.lesson import Lesson
from lessoncheck.model.rule import Case
from lessoncheck.model.run import Probe, Request
from lessoncheck.model.settings import Settings
from lessoncheck.read import read_lesson
from lessoncheck.read.records import current_known, current_lock
from lessoncheck.rules.apply import apply_rules, crash_finding, probes_for
from lessoncheck.rules.claims import settled_probes
from lessoncheck.rules.luck import reseeded_requests, with_luck
from lessoncheck.rules.remembered import recalled, remember
from lessoncheck.rules.repeating import ROUNDS, uses_hashes
from lessoncheck.run.pool import standing_by
from lessoncheck.run.recording import Recording
from lessoncheck.run.schedule import Course, run_aside
from lessoncheck.stores.known import with_known


def check_lessons(
    lessons: Mapping[Path, Settings],
    *,
    jobs: int | None = None,
    progress: Callable[[int, int], None] | None = None,
    made: dict[Path, Recording] | None = None,
    probes: Callable[[Lesson], Iterable[Probe]] = lambda lesson: (),
) -> list[Review]:
    """One review for each lesson, in order. Whatever goes wrong in a lesson stays its own.

    `made` collects the runs. Give it again to judge edited lessons without running them anew.
    `probes` are asked of each run, beside those of the rules.
    """
    roots = {settings.root for settings in lessons.values()}
    known = {root: current_known(root) for root in roots}
    for root in roots:
        current_lock(root)  # a damaged lock is refused before anything runs

    reviews: dict[Path, Review] = {}
    requests: dict[Path, Request] = {}
    for path, settings in lessons.items():
        name = path.as_posix()
        try:
            requests[path] = _request(path, settings, probes)
        except UnreadableLessonError as error:
            reviews[path] = Review(name, (file_error(name, error),))
        except Exception as error:
            reviews[path] = Review(name, (crash_finding(name, "reading the lesson", error),))

    with standing_by(at_once=False):
        course = Course(requests, jobs, {} if made is None else made)
        reviews |= _reseeded(_judged(course, progress or (lambda done, total: None)), course)
    return [with_known(reviews[path], known[settings.root]) for path, settings in lessons.items()]


def _judged(course: Course, progress: Callable[[int, int], None]) -> dict[Path, Review]:
    reviews: dict[Path, Review] = {}
    cases: dict[Path, Case] = {}  # those whose findings were not remembered

    def judge(path: Path) -> None:
        request, run = course.requests[path], course.run_of(path)
        findings = recalled(request, course.made[path]) if path in course.made else None
        if findings is None:
            cases[path] = Case(request.lesson, run, request.settings)
            findings = tuple(apply_rules(cases[path]))
        reviews[path] = Review(request.lesson.name, findings, request.lesson, run)
        progress(len(reviews), len(course.requests))

    progress(0, len(course.requests))
    for path in course.first_runs():
        judge(path)
    ran = sorted(cases.keys() & course.made.keys())
    for seeds, blocks_needed in ROUNDS.items():
        blocks = {}
        for path in ran:
            review = reviews[path]
            try:
                if (count := blocks_needed(cases[path], review.findings)) is not None:
                    blocks[path] = count
            except Exception as error:
                crash = crash_finding(review.name, "looking for chance", error)
                reviews[path] = replace(review, findings=(crash, *review.findings))
        rehashed = {path for path in blocks if uses_hashes(cases[path], blocks[path])}
        settled = {at: settled_probes(cases[at], reviews[at].findings, seeds) for at in blocks}
        for path in course.repeat(blocks, seeds, rehashed, settled):
            judge(path)
    for path in ran:
        remember(course.requests[path], course.made[path], reviews[path].findings)
    return reviews


def _reseeded(reviews: dict[Path, Review], course: Course) -> dict[Path, Review]:
    asked = {
        path: reseeded_requests(course.requests[path], it.findings) for path, it in reviews.items()
    }
    runs = iter(
        run_aside([it for each in asked.values() for it in each], course.made, course.slots)
    )
    for path in filter(asked.get, asked):
        reruns = [(request, next(runs)) for request in asked[path]]
        findings = with_luck(reviews[path].findings, course.requests[path].lesson, reruns)
        reviews[path] = replace(reviews[path], findings=findings)
    return reviews


def _request(path: Path, settings: Settings, more: Callable[[Lesson], Iterable[Probe]]) -> Request:
    lesson = read_lesson(path, trusted=settings.run)
    probes = (*probes_for(lesson, settings), *more(lesson)) if settings.run else ()
    return Request(lesson, settings, probes)
