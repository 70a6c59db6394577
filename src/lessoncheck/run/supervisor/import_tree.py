"""The warm start: lessons fork from processes that have already done their imports.

Each process of the tree loads what all its lessons have in common, and forks once for each
branch below it. No code of a lesson runs anywhere but in a leaf. To import or to run, a process
needs a token from the pipe that the supervisor fills.
"""

import gc
import io
import math
import os
import select
import signal
import sys
import time
from collections.abc import Mapping
from contextlib import redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from lessoncheck.run import journal
from lessoncheck.run.cache import fingerprints
from lessoncheck.run.job import Job
from lessoncheck.run.supervisor.preload import branches, plans, preloadable
from lessoncheck.run.worker.lesson_process import Worker

_POLITE_WAIT = 0.0005  # seconds, for each doubling of a lesson's place in the order


@dataclass
class Tree:
    tokens: int  # read a byte to take one
    reports: int  # lines for the supervisor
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
            self.load(common)
            return index
        self.load(common)
        self.report("idle", os.getpid())
        signal.signal(signal.SIGCHLD, lambda *_: self.reap(os.WNOHANG))
        rest = {
            index: frozenset(m for m in modules - common if m not in sys.modules)
            for index, modules in wanted.items()
        }
        for branch in branches(rest):
            if not self.take_token(min(branch)):
                break
            if self.worker.watcher.fork() == 0:
                signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                self.report("busy", os.getpid())
                return self.grow(branch)
        return self.retire()

    def take_token(self, place: int) -> bool:
        """The longest lessons come first, so a later one lets other waiting processes go ahead."""
        while True:
            select.select([self.tokens], [], [])
            time.sleep(_POLITE_WAIT * math.log2(1 + place))
            with suppress(BlockingIOError):
                return bool(os.read(self.tokens, 1))

    def retire(self) -> NoReturn:
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        self.reap(0)
        os._exit(0)

    def reap(self, options: int) -> None:
        with suppress(ChildProcessError):
            while (ended := os.waitpid(-1, options))[0]:
                self.report("exited", ended[0], os.waitstatus_to_exitcode(ended[1]))

    def load(self, modules: frozenset[str]) -> None:
        """An import that fails or says anything ends this branch: its lessons must see that."""
        try:
            with redirect_stdout(io.StringIO()) as said, redirect_stderr(said):
                for module in sorted(modules):
                    _import_if_module(module)
        except BaseException:
            os._exit(1)
        if said.getvalue():
            os._exit(1)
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
    os.set_blocking(tokens, False)
    count, _ = journal.read_batch(scratch)
    jobs = [journal.read_job(scratch / str(index)) for index in range(count)]
    with worker.watcher.quietly():  # each lesson depends on its own prelude alone
        wanted = plans({index: preloadable(_sources(job)) for index, job in enumerate(jobs)})
    tree = Tree(tokens, reports, worker, frozenset(sys.modules))
    index = tree.grow(wanted)
    if tree.is_shadowed(jobs[index]):
        os._exit(1)
    gc.enable()
    worker.play(scratch / str(index))
