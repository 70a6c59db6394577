"""The warm start: lessons fork from processes that have already done their imports.

Each process of the tree loads what all its lessons have in common, and forks once for each
branch below it. No code of a lesson runs anywhere but in a leaf. To import or to run, a process
needs a token from the pipe that the supervisor fills. The branches stay, so that a later batch
finds its imports done.
"""

import gc
import io
import json
import math
import os
import select
import signal
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import NoReturn, TextIO

from lessoncheck.run import journal
from lessoncheck.run.cache import fingerprints
from lessoncheck.run.job import Job
from lessoncheck.run.supervisor.preload import Imports, branches, plans, preloadable
from lessoncheck.run.supervisor.warm_up import warm_up
from lessoncheck.run.worker.lesson_process import Worker

Wanted = Mapping[int, frozenset[str]]  # for each job, the modules to load ahead of it

_POLITE_WAIT = 0.0005  # seconds, for each doubling of a lesson's place in the order


@dataclass
class Tree:
    tokens: int  # read a byte to take one
    reports: int  # lines for the supervisor
    worker: Worker
    preinstalled: frozenset[str]  # modules that a plain start, too, has loaded before the lesson
    inbox: TextIO  # a line for each further batch
    loaded: frozenset[str] = frozenset()
    branches: list[tuple[frozenset[str], int]] = field(default_factory=list)  # imports, and inbox
    is_root: bool = True

    def report(self, *words: object) -> None:
        os.write(self.reports, (" ".join(map(str, words)) + "\n").encode())

    def lead(self, orders: Iterator[Wanted]) -> int:
        """Pass each lesson to a branch. It returns only in a leaf, with the lesson to run there."""
        signal.signal(signal.SIGCHLD, lambda *_: self.reap(os.WNOHANG))
        for wanted in orders:
            wanted = self.pass_on(wanted)
            rest = {
                index: frozenset(m for m in modules - self.loaded if m not in sys.modules)
                for index, modules in wanted.items()
            }
            for branch in branches(rest):
                if not self.take_token(min(branch)):
                    self.retire()
                # Even one lesson gets a branch of its own here, which its repeats will use.
                stays = len(branch) > 1 or (self.is_root and any(branch.values()))
                if (index := self.fork({at: wanted[at] for at in branch}, stays)) is not None:
                    return index
        return self.retire()

    def pass_on(self, wanted: Wanted) -> Wanted:
        """Give back the lessons that no branch suits, as each has loaded more than they do."""
        for modules, pipe in self.branches:
            if fitting := {at: sorted(it) for at, it in wanted.items() if modules <= it}:
                with suppress(BrokenPipeError):  # the supervisor has heard of its end
                    journal.write_all(pipe, json.dumps(fitting).encode() + b"\n")
                wanted = {at: it for at, it in wanted.items() if at not in fitting}
        return wanted

    def fork(self, wanted: Wanted, stays: bool) -> int | None:
        common = frozenset.intersection(*wanted.values())
        inbox, outbox = os.pipe()
        if self.worker.watcher.fork():
            os.close(inbox)
            if stays:
                self.branches.append((common, outbox))
            else:
                os.close(outbox)
            return None
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        self.report("busy", os.getpid())
        os.close(outbox)
        self.hang_up()
        self.inbox, self.is_root = os.fdopen(inbox), False
        if stays:
            self.load(common)
            self.report("idle", os.getpid())
            later = (
                {int(at): frozenset(it) for at, it in json.loads(line).items()}
                for line in self.inbox
            )
            return self.lead(chain([wanted], later))
        (index,) = wanted
        os.setsid()
        self.report("started", index, os.getpid())
        self.hang_up()
        os.close(self.reports)
        os.close(self.tokens)
        self.load(common)
        return index

    def hang_up(self) -> None:
        self.inbox.close()
        while self.branches:
            os.close(self.branches.pop()[1])

    def take_token(self, place: int) -> bool:
        """The longest lessons come first, so a later one lets other waiting processes go ahead."""
        while True:
            select.select([self.tokens], [], [])
            time.sleep(_POLITE_WAIT * math.log2(1 + place))
            with suppress(BlockingIOError):
                return bool(os.read(self.tokens, 1))

    def retire(self) -> NoReturn:
        self.hang_up()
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
                for module in sorted(modules - self.loaded):
                    _import_if_module(module)
                warm_up(modules - self.loaded)
        except BaseException:
            os._exit(1)
        if said.getvalue():
            os._exit(1)
        self.loaded = modules
        self.worker.watcher.bundle_installed()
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
    cells = [*(cell["source"] for cell in job["cells"]), *job["left_out"]]
    try:
        return [Path(job["prelude"]).read_text("utf-8-sig"), *cells] if job["prelude"] else cells
    except (OSError, ValueError):
        return []


def _batches(scratch: Path, inbox: TextIO, worker: Worker) -> Iterator[Wanted]:
    """Each line gives a range of jobs. A repeat gets the plan that its first run had."""
    imports: dict[tuple[str, ...], Imports] = {}
    for line in inbox:
        with worker.watcher.quietly():  # each lesson depends on its own prelude alone
            numbers = range(*map(int, line.split()))
            code = {at: tuple(_sources(journal.read_job(scratch / str(at)))) for at in numbers}
        imports |= {it: preloadable(list(it)) for it in set(code.values()) - imports.keys()}
        planned = plans(imports)
        yield {index: planned[sources] for index, sources in code.items()}


def serve(scratch: Path, tokens: int, reports: int, orders: int) -> None:
    """Be the root. It returns in each leaf, once that has run its lesson."""
    os.chdir(scratch)  # nothing in the caller's folder may shape what is shared
    worker = Worker(scratch)
    os.set_blocking(tokens, False)
    tree = Tree(tokens, reports, worker, frozenset(sys.modules), os.fdopen(orders))
    folder = scratch / str(tree.lead(_batches(scratch, tree.inbox, worker)))
    if tree.is_shadowed(journal.read_job(folder)):
        os._exit(1)
    gc.enable()
    worker.play(folder)
