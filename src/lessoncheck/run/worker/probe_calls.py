"""Call probes inside a lesson's process without letting them change anything in it."""

import _thread
import copy
import ctypes
import importlib
import io
import json
import os
import re
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from functools import lru_cache
from pathlib import Path
from random import getstate, setstate  # bound now: the lesson's own calls to these are watched
from typing import Any, NoReturn

from lessoncheck.run import journal, limits
from lessoncheck.run.job import Call
from lessoncheck.run.journal import Event
from lessoncheck.run.processes import FORK_IS_SAFE
from lessoncheck.run.worker.observe.dependencies import Watcher
from lessoncheck.run.worker.read_only import only_reads
from lessoncheck.run.worker.shell import ZMQInteractiveShell
from lessoncheck.run.worker.tracebacks import describe

# These keep native threads, which a fork loses while keeping their locks.
_UNFORKABLE = ("jax", "polars", "tensorflow", "torch")
_SOFT_PAUSE = 1  # `omp_pause_soft`, which keeps the settings
_INTERRUPT_INTERVAL = 0.1  # seconds


def answer(
    call: Call, shell: ZMQInteractiveShell, watcher: Watcher, folder: Path, *, seconds: float
) -> float:
    """Record the probe's answer, or why it has none. Returns the time that was not the lesson's.

    A function whose name ends in `_in_sandbox` is also given one, for the code that it tries.
    """
    module, _, name = call["function"].partition(":")

    def evaluate(*more: Any) -> Event:
        try:
            function = getattr(importlib.import_module(module), name)
            value = function(shell.user_ns, call["argument"], *more)
            return {"value": json.loads(json.dumps(value))}
        except BaseException as error:
            return {"failure": describe(error, shell.sources, in_cell=False)}

    def respond(outcome: Event) -> None:
        journal.record(folder, "answer", id=call["id"], **outcome)

    watcher.sources.append(call["expression"] or "")
    with _silenced(shell):
        _load(module)
        if name.endswith("_in_sandbox"):
            from lessoncheck.run.worker.sandbox import Sandbox  # only where there is `fork`

            _ready_to_fork(watcher)
            with watcher.quietly():
                pools = _thread_pools(len(sys.modules))

            def in_sandbox() -> None:
                _use_one_thread(pools)
                respond(evaluate(Sandbox(shell, watcher, folder)))

            # A fork that hangs on a lost lock costs a test, and one on copies could cost more.
            began = time.monotonic()
            with watcher.quietly():
                (folder / journal.OFF_CLOCK).touch()
            respond(_in_fork(in_sandbox, watcher, seconds))
            with watcher.quietly():
                (folder / journal.OFF_CLOCK).unlink()
            return time.monotonic() - began
        if call["expression"] and only_reads(call["expression"], shell.user_ns):
            respond(evaluate())
        elif not _ready_to_fork(watcher):
            with _on_copies(shell.user_ns):
                respond(_within(seconds, evaluate))
        else:

            def in_child() -> None:
                watcher.forget()
                outcome = evaluate()
                journal.record(folder, "inputs", **watcher.summary())
                respond(outcome)

            # If the fork has answered, its answer comes first in the journal and stands.
            respond(_in_fork(in_child, watcher, seconds))
    return 0


def _load(module: str) -> None:
    """Once in the lesson's process, not in every fork. A failure is reported by the call."""
    if module not in sys.modules:
        state = getstate()  # some libraries draw as they load
        with suppress(Exception):
            importlib.import_module(module)
        setstate(state)


@contextmanager
def _silenced(shell: ZMQInteractiveShell) -> Iterator[None]:
    report, shell.report = shell.report, lambda *args, **kwargs: None
    try:
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            yield
    finally:
        shell.report = report


def _ready_to_fork(watcher: Watcher) -> bool:
    # A progress bar leaves behind a monitor thread that only sleeps.
    threads = [t for t in threading.enumerate() if not type(t).__module__.startswith("tqdm")]
    if not FORK_IS_SAFE or len(threads) > 1 or any(m in sys.modules for m in _UNFORKABLE):
        return False
    watcher.trace_modules()
    with watcher.quietly():
        if _native_threads() and not _end_openmp_threads():
            return False
        if not (watcher.untraceable and _native_threads()):
            return True
        # Some unknown library may have a pool. One that is ready for forks ends it at the first.
        _in_fork(lambda: None, watcher, seconds=1)
        return not _native_threads()


@lru_cache(maxsize=1)
def _thread_pools(modules: int) -> Any:
    """The search takes longer than most tests, and only a new module can bring another pool."""
    with suppress(Exception):  # the lesson has not loaded it, or has made warnings errors
        return sys.modules["threadpoolctl"].ThreadpoolController()


def _use_one_thread(pools: Any) -> None:
    """A fork may have lost the threads of a pool, and a sandbox cannot make its locks."""
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(1)
    if pools:
        pools.limit(limits=1)


def _native_threads() -> int:
    return len(list(Path("/proc/self/task").iterdir())) - threading.active_count()


def _end_openmp_threads() -> bool:
    """A fork would wait for them for ever. GNU OpenMP starts new ones when it next needs them."""
    libraries = set(re.findall(r"/.*/libgomp.*", Path("/proc/self/maps").read_text()))
    try:
        return not any(ctypes.CDLL(at).omp_pause_resource_all(_SOFT_PAUSE) for at in libraries)
    except (AttributeError, OSError):  # older than OpenMP 5
        return False


def _failure(stop: limits.Stop) -> Event:
    return {"failure": {"name": stop.name, "message": stop.message, "frames": []}}


def _timed_out(seconds: float) -> Event:
    return _failure(limits.Stop("Timeout", f"it timed out, with no answer after {seconds:.2g} s."))


def _within(seconds: float, evaluate: Callable[[], Event]) -> Event:
    """Interrupt it as Ctrl-C would, which works on every system, until it gives up."""
    done, late = threading.Event(), threading.Event()

    def interrupt(*args: object) -> None:
        if not done.is_set():
            raise KeyboardInterrupt

    def watch(thread: int) -> None:
        while not done.wait(_INTERRUPT_INTERVAL if late.is_set() else seconds):
            late.set()
            if sys.platform == "win32":
                _thread.interrupt_main()
            else:
                signal.pthread_kill(thread, signal.SIGINT)  # which also ends a sleep

    handler = signal.signal(signal.SIGINT, interrupt)
    watchdog = threading.Thread(target=watch, args=(threading.get_ident(),))
    watchdog.start()
    outcome = _timed_out(seconds)
    while not done.is_set():
        with suppress(KeyboardInterrupt):
            outcome = outcome if late.is_set() else evaluate()
            done.set()
    watchdog.join()
    signal.signal(signal.SIGINT, handler)
    return _timed_out(seconds) if late.is_set() else outcome


def _in_fork(work: Callable[[], None], watcher: Watcher, seconds: float) -> Event:
    """How the fork ended, for when it has not answered."""
    positions = _file_positions()
    state = getstate()
    child = watcher.fork()
    if child == 0:
        setstate(state)  # Python reseeds it in a fork
        _work_and_exit(work, seconds)
    status = 0
    with suppress(ChildProcessError):  # the lesson has SIGCHLD ignored
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    for descriptor, position in positions.items():
        os.lseek(descriptor, position, os.SEEK_SET)
    return _timed_out(seconds) if status == -signal.SIGALRM else _failure(limits.crashed(status))


def _work_and_exit(work: Callable[[], None], seconds: float) -> NoReturn:
    try:
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.setitimer(signal.ITIMER_REAL, seconds)
        nowhere = os.open(os.devnull, os.O_WRONLY)
        for descriptor in journal.STREAMS.values():
            os.dup2(nowhere, descriptor)
        work()
    finally:
        os._exit(0)


def _file_positions() -> dict[int, int]:
    """A fork shares these with its parent, so a probe that reads a file would move them."""
    positions = {}
    for entry in Path("/dev/fd").iterdir():
        with suppress(OSError):
            if (descriptor := int(entry.name)) > 2:
                positions[descriptor] = os.lseek(descriptor, 0, os.SEEK_CUR)
    return positions


@contextmanager
def _on_copies(namespace: dict[str, Any]) -> Iterator[None]:
    """The next best thing to a fork. Values that cannot be copied, such as modules, are shared."""
    originals = dict(namespace)
    copies: dict[int, Any] = {}
    for name, value in originals.items():
        if not name.startswith("_") and name not in ("In", "Out", "get_ipython", "exit", "quit"):
            with suppress(Exception):
                namespace[name] = copy.deepcopy(value, copies)
    python_state = getstate()
    numpy_random = sys.modules.get("numpy.random")
    numpy_state = numpy_random.get_state(legacy=False) if numpy_random else None
    try:
        yield
    finally:
        namespace.clear()
        namespace.update(originals)
        setstate(python_state)
        if numpy_random:
            numpy_random.set_state(numpy_state)
