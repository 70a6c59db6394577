"""Run lessons side by side, each in a process of its own."""

import os
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from lessoncheck.model.run import Request, Run
from lessoncheck.run import journal, limits
from lessoncheck.run.job import Job, job_for
from lessoncheck.run.journal import Event
from lessoncheck.run.processes import FORK_IS_SAFE, cores, python_command
from lessoncheck.run.transcript import run_from

_MARK = "LESSONCHECK_RUN"  # in the environment of every process that a batch starts


@dataclass
class _Supervisor:
    scratch: Path
    process: subprocess.Popen[bytes]
    end: Callable[[], None]
    taken: int = 0  # jobs

    def run(self, left: dict[int, Job], slots: int) -> Iterator[tuple[int, list[Event]]]:
        """Remove each job as it ends. Some are left if the supervisor dies."""
        assert self.process.stdin
        assert self.process.stdout
        first = self.taken
        for index, job in left.items():
            journal.create(self.scratch / str(first + index), job)
        self.taken += len(left)
        journal.write_batch(self.scratch, self.taken, slots)
        with suppress(OSError):  # a broken pipe, which Windows calls an invalid argument
            os.write(self.process.stdin.fileno(), b".")
        while left and (line := self.process.stdout.readline()):
            folder = self.scratch / str(int(line))
            events = journal.read_events(folder)
            shutil.rmtree(folder, ignore_errors=True)  # a repeat's copies can be large
            del left[int(line) - first]
            yield int(line) - first, events
        if left:
            _kill_descendants_of_dead_supervisor(self.scratch)


_standing_by: ContextVar[list[_Supervisor] | None] = ContextVar("standing_by", default=None)


def run_lessons(
    requests: Sequence[Request], *, jobs: int | None = None, plain: bool = False
) -> list[Run]:
    """Run each lesson once. With `plain`, each gets a fresh interpreter."""
    with closing(execute(list(map(job_for, requests)), slots=jobs, plain=plain)) as ended:
        runs = {index: run_from(requests[index], events) for index, events in ended}
    return [runs[index] for index in range(len(requests))]


def execute(
    jobs: Sequence[Job], *, slots: int | None, plain: bool = False, hash_seed: int = 0
) -> Generator[tuple[int, list[Event]], None, None]:
    """Yield each job's position and events as it ends. Closing it ends all the processes."""
    if not jobs:
        return
    left = dict(enumerate(jobs))
    idle = None if plain or hash_seed else _standing_by.get()
    supervisor = idle.pop() if idle else _start(plain=plain, hash_seed=hash_seed)
    try:
        yield from supervisor.run(left, slots or cores())
    finally:
        if idle is None or left or (supervisor.scratch / journal.COLD).exists():
            supervisor.end()
        else:
            idle.append(supervisor)
    # A lesson can kill the supervisor. Running the rest one by one shows which lesson did.
    for index, job in left.items():
        if len(jobs) == 1:
            stop = limits.crashed(None)
            yield index, [{"event": "stopped", "name": stop.name, "message": stop.message}]
        else:
            with closing(execute([job], slots=1, plain=True, hash_seed=hash_seed)) as alone:
                yield index, next(alone)[1]


@contextmanager
def standing_by(*, at_once: bool) -> Iterator[None]:
    """One supervisor serves the batches of this block. `at_once`, IPython loads meanwhile."""
    if _standing_by.get() is not None:
        yield
        return
    idle = [_start(plain=False, hash_seed=0)] if at_once else []
    token = _standing_by.set(idle)
    try:
        yield
    finally:
        _standing_by.reset(token)
        for supervisor in idle:
            supervisor.end()


def _start(*, plain: bool, hash_seed: int) -> _Supervisor:
    """Its `end` waits until it has cleared up."""
    with ExitStack() as ending:
        folder = TemporaryDirectory(prefix="lessoncheck-", ignore_cleanup_errors=True)
        scratch = Path(ending.enter_context(folder)).resolve()
        # The order of sets is the same in every check, unless the user has chosen another.
        environment = {"PYTHONHASHSEED": str(hash_seed), **os.environ, _MARK: str(scratch)}
        process = subprocess.Popen(
            python_command(
                "supervisor.supervise", scratch, "warm" if FORK_IS_SAFE and not plain else "plain"
            ),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment,
            start_new_session=True,  # Ctrl-C is for the caller, which then ends the supervisor
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),  # so on Windows
        )
        ending.callback(process.communicate, b"x")
        ending.enter_context(_exiting_on_sigterm())
        return _Supervisor(scratch, process, ending.pop_all().close)


@contextmanager
def _exiting_on_sigterm() -> Iterator[None]:
    """So that the lessons are gone before this process is, and not a moment after."""
    in_main_thread = threading.current_thread() is threading.main_thread()
    if not in_main_thread or signal.getsignal(signal.SIGTERM) != signal.SIG_DFL:
        yield
        return
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _kill_descendants_of_dead_supervisor(scratch: Path) -> None:
    import psutil

    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.environ().get(_MARK) == str(scratch):
                process.kill()
