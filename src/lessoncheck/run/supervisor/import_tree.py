"""The warm start: lessons fork from processes that have already done their imports.

Each process of the tree loads what all its lessons have in common, and forks once for each
branch below it. No code of a lesson runs anywhere but in a leaf. To import or to run, a process
needs a token from the pipe that the supervisor fills.
"""

import gc
import importlib
import io
import os
import signal
import sys
from collections.abc import Mapping
from contextlib import redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from lessoncheck.run import journal
from lessoncheck.run.cache import fingerprints
from lessoncheck.run.job import Job
from lessoncheck.run.processes import cores
from lessoncheck.run.supervisor.preload import branches, plans, preloadable
from lessoncheck.run.worker.lesson_process import Worker

# Libraries read these as they load. With a lesson on every core, more threads only compete.
_THREAD_COUNTS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


@dataclass
class Tree:
    tokens: int  # read a byte to take one
    reports: int  # lines for the supervisor
    threads: int | None  # for each lesson, unless it has the machine to itself
    worker: Worker
    preinstalled: frozenset[str]  # modules that a plain start, too, has loaded before the lesson

    def report(self, *words: object) -> None:
        os.write(self.reports, (" ".join(map(str, words)) + "\n").encode())

    def grow(self, wanted: Mapping[int, frozenset[str]]) -> int:
        """Entered with a token. It returns only in a leaf, with the lesson to run there."""
        common = frozenset.intersection(*wanted.values())
        if len(wanted) == 1:
            (index,) = wanted
            if os.getsid(0) != os.getpid():
                os.setsid()
            self.report("started", index, os.getpid())
            os.close(self.reports)
            os.close(self.tokens)
            self.load(common, warm_up=False)
            return index
        self.load(common, warm_up=True)
        self.report("idle", os.getpid())
        signal.signal(signal.SIGCHLD, lambda *_: self.reap(os.WNOHANG))
        rest = {
            index: frozenset(m for m in modules - common if m not in sys.modules)
            for index, modules in wanted.items()
        }
        for branch in branches(rest):
            if not os.read(self.tokens, 1):
                break
            if self.worker.watcher.fork() == 0:
                signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                self.report("busy", os.getpid())
                return self.grow(branch)
        return self.retire()

    def retire(self) -> NoReturn:
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        self.reap(0)
        os._exit(0)

    def reap(self, options: int) -> None:
        with suppress(ChildProcessError):
            while (ended := os.waitpid(-1, options))[0]:
                self.report("exited", ended[0], os.waitstatus_to_exitcode(ended[1]))

    def load(self, modules: frozenset[str], *, warm_up: bool) -> None:
        """An import that fails or says anything ends this branch: its lessons must see that."""
        unset = [name for name in _THREAD_COUNTS if name not in os.environ and self.threads]
        os.environ.update(dict.fromkeys(unset, str(self.threads)))
        try:
            with redirect_stdout(io.StringIO()) as said, redirect_stderr(said):
                for module in sorted(modules):
                    _import_if_module(module)
                if warm_up:
                    _warm_up(modules)
        except BaseException:
            os._exit(1)
        if said.getvalue():
            os._exit(1)
        for name in unset:
            del os.environ[name]
        self.worker.watcher.trace_modules()
        gc.freeze()  # or each fork's collector would copy every page that it visits

    def is_shadowed(self, job: Job) -> bool:
        """Whether the lesson's folder holds something that the imports should have found there."""
        loaded = {name for name in sys.modules if "." not in name} - sys.stdlib_module_names
        if "matplotlib" in loaded:
            loaded.add("matplotlibrc")
        found = self.worker.watcher.search(job["cwd"], loaded - self.preinstalled)
        folders = [name for name in found if Path(job["cwd"], name).is_dir()]
        return len(found) > len(folders) or any(
            "__init__.py" in fingerprints.entries(str(Path(job["cwd"], name))) for name in folders
        )


def _import_if_module(name: str) -> None:
    package, _, member = name.rpartition(".")
    if package in sys.modules and member in vars(sys.modules[package]):
        return
    try:
        # Python shows a deprecation only when the import is written in `__main__`, as a cell's is.
        exec(f"import {name}", {"__name__": "__main__"})
    except ModuleNotFoundError as error:
        if not f"{name}.".startswith(f"{error.name}."):
            raise


def _warm_up(modules: frozenset[str]) -> None:
    """Do once what each lesson would do on first use. Fit nothing: OpenMP would hang the forks."""
    if "sklearn" in modules:
        importlib.import_module("joblib").cpu_count(only_physical_cores=True)
        importlib.import_module("sklearn.utils").check_array([[0.0]])
    if "matplotlib.pyplot" in modules:
        figure = importlib.import_module("matplotlib.figure").Figure(figsize=(1, 1))
        figure.subplots().plot([0, 1])
        importlib.import_module("IPython.core.pylabtools").print_figure(figure)


def _sources(job: Job) -> list[str]:
    cells = [cell["source"] for cell in job["cells"]]
    try:
        return [Path(job["prelude"]).read_text("utf-8-sig"), *cells] if job["prelude"] else cells
    except (OSError, ValueError):
        return []


def serve(scratch: Path, tokens: int, reports: int) -> None:
    """Be the root. It returns in each leaf, once that has run its lesson."""
    os.chdir(scratch)  # nothing in the caller's folder may shape what is shared
    worker = Worker(scratch)
    if not os.read(tokens, 1):  # the first token also says that the jobs are there
        return
    count, slots = journal.read_batch(scratch)
    jobs = [journal.read_job(scratch / str(index)) for index in range(count)]
    with worker.watcher.quietly():  # each lesson depends on its own prelude alone
        wanted = plans({index: preloadable(_sources(job)) for index, job in enumerate(jobs)})
    threads = max(cores() // slots, 1) if slots > 1 else None
    tree = Tree(tokens, reports, threads, worker, frozenset(sys.modules))
    index = tree.grow(wanted)
    if tree.is_shadowed(jobs[index]):
        os._exit(1)
    gc.enable()
    worker.play(scratch / str(index))
