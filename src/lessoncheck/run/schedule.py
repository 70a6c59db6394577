"""Give each lesson of a course one run, or the one that was kept, and repeats where asked."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

from lessoncheck.model.run import Failure, Request, Run
from lessoncheck.model.settings import Settings
from lessoncheck.run import pool, shared_files
from lessoncheck.run.cache.entries import Cache, prune
from lessoncheck.run.cache.fingerprints import CACHE_FOLDER
from lessoncheck.run.job import Job, cells_among, digest, job_for
from lessoncheck.run.journal import Event
from lessoncheck.run.recording import Recording, recording_of
from lessoncheck.run.repeats import completed_part, repeat_job, up_to, with_files_as
from lessoncheck.run.stored import stored_run
from lessoncheck.run.transcript import run_from
from lessoncheck.source.cost import rough_seconds


def head_start(settings: Iterable[Settings]) -> AbstractContextManager[None]:
    """Wrap the reading and running of lessons. If no cache can spare them a run, it starts now."""
    return pool.standing_by(
        at_once=any(
            it.run and not (it.cache and (it.root / CACHE_FOLDER).is_dir()) for it in settings
        )
    )


def run_aside(
    requests: Sequence[Request], made: Mapping[Path, Recording], jobs: int | None = None
) -> list[Run]:
    """Run lessons again, or edited copies of them, with no effect on any file or on the cache.

    `made` has the first run of each lesson's path. `Run.stopped` says why one could not go on.
    """
    file_state = Cache().file_state
    batch: dict[int, Job] = {}
    for index, request in enumerate(requests):
        job, first = job_for(request), made.get(request.lesson.path, Recording([], [], []))
        cells = enumerate(job["cells"])
        edited = [at for at, cell in cells if digest(cell["source"]) not in first.cells]
        shift = request.settings.shift
        if aside := repeat_job(job, first, file_state, seed=shift, shift=shift, edited=edited):
            batch[index] = aside
    lost = Failure(
        "SideEffect", "its first run has changed a file that it reads, and no copy was kept."
    )
    runs, order = [Run({}, stopped=lost)] * len(requests), list(batch)
    with closing(pool.execute(list(batch.values()), slots=jobs)) as ended:
        for position, events in ended:
            runs[order[position]] = run_from(requests[order[position]], events)
    return runs


@dataclass
class Course:
    """Lessons in the order in which a reader takes them. Each has one run's effects at most."""

    requests: Mapping[Path, Request]
    slots: int | None = None
    made: dict[Path, Recording] = field(default_factory=dict)  # given ones are not made again
    cache: Cache = field(default_factory=Cache)

    def __post_init__(self) -> None:
        jobs = {path: job_for(it) for path, it in self.requests.items() if it.settings.run}
        self.jobs = {path: job for path, job in jobs.items() if job["cells"] or job["calls"]}

    def run_of(self, path: Path) -> Run:
        request = self.requests[path]
        if path not in self.jobs:
            return Run({}) if request.settings.run else stored_run(request.lesson)
        recording = self.made[path]
        repeats = (completed_part(request, it["events"]) for it in recording.repeats.values())
        run = run_from(request, recording.events)
        return replace(run, leftovers=tuple(recording.leftovers), repeats=tuple(repeats))

    def first_runs(self) -> Iterator[Path]:
        """Yield each lesson once it has a run, and again if another lesson has outdated that."""
        given = [path for path in self.jobs if path in self.made]
        self._run_again([path for path in given if not self.made[path].answers(self.jobs[path])])
        yield from (path for path in self.requests if path in given or path not in self.jobs)
        lessons = [path for path in self.jobs if path not in given]
        kept = {path: it for path in lessons if (it := self._load(path))}
        self.made.update(kept)
        due = set(lessons) - kept.keys() | self._missed(kept)
        ran: set[Path] = set()
        outdated: set[Path] = set()  # by an earlier lesson, after they had had their effects
        yield from (path for path in kept if path not in due)
        while due:
            batch = shared_files.ready({path: self.jobs[path] for path in lessons if path in due})
            yield from self._run(batch)
            ran.update(batch)
            kept = {path: it for path, it in kept.items() if path not in ran}
            due = (due - ran) | self._missed(kept)
            known = {path: self.made[path] for path in lessons if path in ran or path in kept}
            overtaken = shared_files.overtaken(known, ran, self.cache)
            spent = [path for path in overtaken if path in ran and not known[path].had_no_effect]
            outdated.update(spent)
            due.update(set(overtaken) - set(spent))
            ran -= due
        self._run_again(sorted(outdated))
        yield from outdated
        yield from self._undo_overtaking(ran)
        settings = [self.requests[path].settings for path in ran]
        for root in {it.root for it in settings if it.cache}:
            prune(root)

    def repeat(
        self,
        blocks: Mapping[Path, int],
        seeds: Sequence[int],
        rehashed: Container[Path],
        settled: Mapping[Path, Container[str]],
    ) -> Iterator[Path]:
        """Repeat so many code blocks of each lesson under each seed, and yield each as it ends.

        Those that are `rehashed` also get another order of sets. `settled` probes are not asked.
        """
        jobs = {}
        for path, count in blocks.items():
            first, request = self.made[path], self.requests[path]
            probes = tuple(it for it in request.probes if it.key not in settled[path])
            part = up_to(
                job_for(replace(request, probes=probes)), cells_among(request.lesson, count)
            )
            for seed in seeds:
                job = repeat_job(part, first, self.cache.file_state, seed=seed)
                if job and not first.has_repeat(seed, job) and self._has_same_input(first):
                    jobs[path, seed] = job
        # Another hash seed needs another interpreter, which must import the libraries anew.
        hashing = {key: job for key, job in jobs.items() if key[0] in rehashed}
        others = {key: job for key, job in jobs.items() if key not in hashing}
        due = Counter(path for path, _ in jobs)
        for (path, seed), events in chain(self._execute(others), self._execute(hashing, seeds[0])):
            self.made[path] = self.made[path].with_repeat(seed, jobs[path, seed], events)
            due[path] -= 1
            if not due[path]:
                self.cache.store(self.requests[path], self.jobs[path], self.made[path])
                yield path

    def _load(self, path: Path) -> Recording | None:
        return self.cache.load(self.requests[path], self.jobs[path])

    def _missed(self, kept: Mapping[Path, Recording]) -> set[Path]:
        return shared_files.missed(kept, {**self.jobs, **self.made}, self.cache)

    def _has_same_input(self, first: Recording) -> bool:
        own = shared_files.with_folders(first.changed)
        return bool(first.inputs) and self.cache.stale_inputs(first) <= own

    def _run(self, paths: Sequence[Path]) -> Iterator[Path]:
        for (path, _), events in self._execute({(path, 0): self.jobs[path] for path in paths}):
            made = recording_of(self.jobs[path], events)
            leftovers = made.rewritten.keys() & self.cache.leftovers.get(path, ())
            self.made[path] = replace(made, leftovers=sorted(leftovers))
            if not self.made[path].had_no_effect:
                self.cache.forget_files()
            self.cache.store(self.requests[path], self.jobs[path], self.made[path])
            yield path

    def _run_again(self, paths: Sequence[Path]) -> None:
        """Replace runs that have had their effects, by ones that have none."""
        jobs = {}
        for path in paths:
            if job := repeat_job(self.jobs[path], self.made[path], self.cache.file_state):
                jobs[path, 0] = job
        for (path, _), events in self._execute(jobs):
            again = recording_of(self.jobs[path], events)
            if again.finished:
                self.made[path] = replace(
                    self.made[path], events=again.events, calls=again.calls, identity=again.identity
                )

    def _undo_overtaking(self, ran: set[Path]) -> list[Path]:
        """Run aside, as a reader would have, those that saw the files of a later lesson."""
        in_order = {path: self.made[path] for path in self.jobs if path in ran}
        early, jobs = shared_files.seen_too_early(in_order), {}
        for path, states in early.items():
            job = repeat_job(self.jobs[path], self.made[path], self.cache.file_state, edited=[])
            if job := job and with_files_as(job, states, in_order.values()):
                jobs[path, 0] = job
        again = {path: recording_of(self.jobs[path], it) for (path, _), it in self._execute(jobs)}
        for path, states in early.items():
            first = self.made[path]
            if path in again and again[path].finished:
                events = again[path].events
            elif read := shared_files.without_own_folders(
                states.keys() & first.read, self.jobs[path]
            ):
                why = f"it read {read[0]} after a later lesson had changed it. Check the two apart."
                events = [*first.events, {"event": "stopped", "name": "Overtaken", "message": why}]
            else:
                continue
            # Its files have moved on, so it is neither repeated nor kept.
            inputs = [
                {**it, "untraceable": "it was overtaken", "files": it["files"] | states}
                for it in first.inputs
            ]
            self.made[path] = replace(first, events=events, inputs=inputs)
            self.cache.store(self.requests[path], self.jobs[path], self.made[path])
        return list(early)

    def _execute(
        self, jobs: Mapping[tuple[Path, int], Job], hash_seed: int = 0
    ) -> Iterator[tuple[tuple[Path, int], list[Event]]]:
        order = sorted(jobs, key=lambda key: -self._seconds(key[0]))
        batch = [jobs[key] for key in order]
        with closing(pool.execute(batch, slots=self.slots, hash_seed=hash_seed)) as ended:
            yield from ((order[index], events) for index, events in ended)

    def _seconds(self, path: Path) -> float:
        """The longest lesson goes first, so that no core is idle at the end."""
        known = self.made[path].seconds if path in self.made else self.cache.last_seconds.get(path)
        return known or sum(rough_seconds(cell["source"]) for cell in self.jobs[path]["cells"])
