"""Run lessons side by side, each in a process of its own."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from lessoncheck.model.run import Request, Run
from lessoncheck.run import journal, limits
from lessoncheck.run.job import Job, job_for
from lessoncheck.run.journal import Event
from lessoncheck.run.processes import FORK_IS_SAFE, cores, python_command
from lessoncheck.run.transcript import run_from

_MARK = "LESSONCHECK_RUN"  # in the environment of every process that a batch starts


class _Supervisor(NamedTuple):
    scratch: Path
    process: subprocess.Popen[bytes]


_standing_by: list[_Supervisor] = []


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
    started = nullcontext(_standing_by.pop()) if _standing_by and not (plain or hash_seed) else None
    with started or _supervised(plain=plain, hash_seed=hash_seed) as (scratch, supervisor):
        assert supervisor.stdin
        assert supervisor.stdout
        for index, job in left.items():
            journal.create(scratch / str(index), job)
        journal.write_batch(scratch, len(jobs), min(slots or cores(), len(jobs)))
        with suppress(BrokenPipeError):
            os.write(supervisor.stdin.fileno(), b".")
        while left and (line := supervisor.stdout.readline()):
            index = int(line)
            del left[index]
            yield index, journal.read_events(scratch / str(index))
        if left:
            _kill_descendants_of_dead_supervisor(scratch)
    # A lesson can kill the supervisor. Running the rest one by one shows which lesson did.
    for index, job in left.items():
        if len(jobs) == 1:
            stop = limits.crashed(None)
            yield index, [{"event": "stopped", "name": stop.name, "message": stop.message}]
        else:
            with closing(execute([job], slots=1, plain=True, hash_seed=hash_seed)) as alone:
                yield index, next(alone)[1]


@contextmanager
def standing_by() -> Iterator[None]:
    """Have IPython loading on another core, for the first batch that is run inside this block."""
    with _supervised(plain=False, hash_seed=0) as started:
        _standing_by.append(started)
        try:
            yield
        finally:
            _standing_by.clear()


@contextmanager
def _supervised(*, plain: bool, hash_seed: int) -> Iterator[_Supervisor]:
    """Start a supervisor. On leaving, wait until it has cleared up."""
    with TemporaryDirectory(prefix="lessoncheck-", ignore_cleanup_errors=True) as name:
        scratch = Path(name).resolve()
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
        )
        try:
            with _exiting_on_sigterm():
                yield _Supervisor(scratch, process)
        finally:
            process.communicate(b"x")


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
