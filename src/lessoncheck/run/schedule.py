"""Give each lesson a run that can be trusted, by the cheapest way: cached, fast or plain."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass, field

from lessoncheck.model.finding import Finding
from lessoncheck.model.run import Request, Run
from lessoncheck.model.settings import Settings
from lessoncheck.run import shared_files
from lessoncheck.run.cache.entries import Cache, Entry, prune
from lessoncheck.run.cache.fingerprints import CACHE_FOLDER
from lessoncheck.run.job import Job, job_for
from lessoncheck.run.recording import Recording, recording_of
from lessoncheck.run.repeats import Judge, Order, Outcome, Steps, Trial
from lessoncheck.run.stored import stored_run


@dataclass(eq=False)
class _Case:
    trial: Trial
    job: Job
    cached: Entry | None = None
    steps: Steps = field(init=False)
    order: Order | None = None  # the runs that it waits for
    delivered: list[Recording] = field(default_factory=list)
    latest: Recording | None = None
    outcome: Outcome | None = None  # once it waits for none
    restarted: bool = False

    def begin(self, cached: Entry | None) -> None:
        self.cached, self.steps = cached, self.trial.steps(cached)
        self.latest = self.outcome = None
        self._advance(lambda: next(self.steps))

    def deliver(self, recording: Recording) -> None:
        self.latest = recording
        self.delivered.append(recording)
        if self.order and len(self.delivered) == self.order.runs:
            recordings, self.delivered = self.delivered, []
            self._advance(lambda: self.steps.send(recordings))

    def _advance(self, step: Callable[[], Order]) -> None:
        try:
            self.order = step()
        except StopIteration as settled:
            self.order, self.outcome = None, settled.value


def head_start(settings: Iterable[Settings]) -> AbstractContextManager[None]:
    """Wrap the reading and settling of lessons. If no cache can spare them a run, it starts now."""
    if any(
        each.run and not (each.cache and (each.root / CACHE_FOLDER).is_dir()) for each in settings
    ):
        from lessoncheck.run.pool import standing_by

        return standing_by()
    return nullcontext()


def settle(
    requests: Sequence[Request],
    judge: Judge,
    *,
    jobs: int | None = None,
    progress: Callable[[str], None] | None = None,
    twice: bool = False,
) -> list[tuple[Run, list[Finding]]]:
    """The run and findings of each lesson, in order. `judge` may see a lesson several times.

    A failure is reported from a plain run, with an independent one as its `repeat`. With `twice`,
    as before an edit, that holds for every lesson that can be run twice.
    """
    results: dict[int, tuple[Run, list[Finding]]] = {}
    cases: dict[_Case, int] = {}
    announced: set[int] = set()

    def report(index: int, run: Run, findings: list[Finding]) -> None:
        results[index] = run, findings
        if progress and index not in announced:
            announced.add(index)
            progress(requests[index].lesson.name)

    def report_if_settled(case: _Case) -> None:
        if case.outcome:
            report(cases[case], case.outcome.run, case.outcome.findings)

    cache = Cache()
    for index, request in enumerate(requests):
        job = job_for(request) if request.settings.run else None
        if job and (job["cells"] or job["calls"]):
            case = _Case(Trial(request, judge, twice), job)
            cases[case] = index
            case.begin(cache.load(request, job))
            report_if_settled(case)
        else:
            run = Run({}, repeat=Run({}) if twice else None) if job else stored_run(request.lesson)
            report(index, run, judge(request, run))
    _run_all(list(cases), cache, jobs, report_if_settled)
    return [results[index] for index in range(len(requests))]


def _run_all(
    cases: list[_Case], cache: Cache, slots: int | None, done: Callable[[_Case], None]
) -> None:
    _restart_outdated(cases, cache, files_changed=False)
    while orders := {case: case.order for case in cases if case.order}:
        from lessoncheck.run.pool import execute  # an unchanged course starts no process

        plain = all(order.plain for order in orders.values())
        due = [case for case, order in orders.items() if order.plain == plain]
        one_at_a_time = shared_files.entangled({case: case.latest for case in due if case.latest})
        batch = [case for case in one_at_a_time or due for _ in range(orders[case].runs)]
        jobs = [case.job for case in batch]
        with closing(execute(jobs, slots=1 if one_at_a_time else slots, plain=plain)) as ended:
            for index, events in ended:
                case = batch[index]
                case.deliver(recording_of(events, plain=plain))
                if case.outcome:
                    cache.store(case.trial.request, case.job, case.outcome.entry)
                done(case)
        files_changed = any(case.latest and case.latest.changed for case in batch)
        cache = Cache() if files_changed else cache
        _restart_outdated(cases, cache, files_changed=files_changed)
    ran = [case.trial.request.settings for case in cases if case.latest]
    for root in {settings.root for settings in ran if settings.cache}:
        prune(root)


def _restart_outdated(cases: list[_Case], cache: Cache, *, files_changed: bool) -> None:
    """Once each: lessons whose input another has rewritten, or whose output another misses."""
    ran = {case: case.latest for case in cases if case.latest}
    cached = {case: case.cached.recording for case in cases if case.cached and not case.latest}
    outdated = shared_files.missed(cached, [*ran.values(), *cached.values()], cache.file_state)
    if files_changed:
        outdated += shared_files.overtaken(ran, cache.file_state, cache.listing_state)
        outdated += [case for case in cached if not cache.load(case.trial.request, case.job)]
    for case in outdated:
        if not case.restarted:
            case.restarted = True
            case.begin(None)
