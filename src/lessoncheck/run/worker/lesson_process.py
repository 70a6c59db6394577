"""The process that runs one lesson. Started as a module, it is the plain, fresh start."""

import asyncio
import atexit
import os
import pkgutil
import signal
import sys
import sysconfig
import time
from collections import defaultdict
from collections.abc import Callable, Coroutine
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from lessoncheck.run import journal, limits
from lessoncheck.run.job import Call, Cell, Job
from lessoncheck.run.processes import adopt_orphans, let_idle_threads_sleep
from lessoncheck.run.worker import probe_calls
from lessoncheck.run.worker.children import spawn_as_script
from lessoncheck.run.worker.installers import disarm_installers
from lessoncheck.run.worker.observe.dependencies import Watcher
from lessoncheck.run.worker.observe.joblib_workers import watch_workers
from lessoncheck.run.worker.observe.randomness import Randomness
from lessoncheck.run.worker.reporter import Reporter
from lessoncheck.run.worker.shell import start_shell
from lessoncheck.run.worker.side_effects import Confinement
from lessoncheck.run.worker.tracebacks import describe, line_as_written

_TEXT_FORMATS = ["text/plain", "text/html", "text/markdown", "text/latex"]


class Worker:
    """All that can be set up before the lesson is known, and so shared by forks."""

    def __init__(self, scratch: Path) -> None:
        self.folder: Path | None = None
        atexit.register(self._leave)  # first, so that it runs after every other handler
        let_idle_threads_sleep()
        disarm_installers(scratch)
        self.watcher = Watcher(scratch)
        self.shell = start_shell()

    def play(self, folder: Path) -> None:
        """Run the lesson. The caller then lets the interpreter exit, which closes its files."""
        self.job: Job = journal.read_job(folder)
        self.deadline = time.monotonic() + self.job["timeout"]
        self.reporter = Reporter(folder)
        self.reporter.record("started")
        self.folder, self.pid = folder, os.getpid()
        adopt_orphans()
        repeat = self.job["repeat"]
        self._enter_folder()
        self.shell.report = self.reporter.record
        self.probe: Call | None = None  # while one is being answered
        self.watching: dict[str, Callable[[bool], Any]] = {}
        seed, shift = (repeat["seed"], repeat["shift"]) if repeat else (0, 0)
        self.randomness = Randomness(seed, shift, self.shell.sources, self._drew)
        self.shell.end_statement = self.randomness.end_statement
        watch_workers(self.watcher, folder, lambda: self._to_report(self.randomness.describe()))
        if repeat:
            self.reporter.record("stand_in", root=str(folder / "files"))
            Confinement(self.job, repeat, folder, self.shell.sources.cells, self._refuse).begin()
            if repeat["seed"]:  # it is compared by its text, and drawing a figure is slow
                self.shell.display_formatter.active_types = _TEXT_FORMATS
        if self.job["notebook"]:
            # A kernel's cells run inside its event loop. Elsewhere `asyncio.run` is the custom.
            asyncio.new_event_loop().run_until_complete(self._run_cells())
        else:
            spawn_as_script(self.shell.sources.cells, folder)
            _run_without_loop(self._run_cells())

    def _drew(self, draw: journal.Event) -> None:
        if (fields := self._to_report(draw)) is not None:
            journal.record(self.reporter.folder, "draw", **fields)

    def _to_report(self, draw: journal.Event | None) -> journal.Event | None:
        if self.probe is None:
            return draw
        # A claim has a seed of its own.
        return {"probe": self.probe["id"]} if self.probe["expression"] else None

    def _refuse(self, reason: str) -> NoReturn:
        if self.probe:
            raise PermissionError(f"{reason}, which a test may not do")
        stop = limits.Stop("SideEffect", f"{reason}, which only its first run may do.")
        if os.getpid() != self.pid:  # a fork, which the lesson would wait for
            journal.record_stop(self.reporter.folder, stop)
            os.kill(self.pid, signal.SIGKILL)
        self.reporter.stop(stop)

    def _enter_folder(self) -> None:
        self.watcher.lesson_folder = Path(self.job["cwd"])
        try:
            os.chdir(self.job["cwd"])
        except OSError as error:
            message = f"cannot run the lesson in {self.job['cwd']}: {error.strerror}."
            self.reporter.stop(limits.Stop(type(error).__name__, message))
        # As in a kernel, local modules come after Python's own and before installed ones.
        sites = sysconfig.get_path("purelib"), sysconfig.get_path("platlib")
        packages = (
            position
            for position, entry in enumerate(sys.path)
            if entry in sites or entry.endswith(("site-packages", "dist-packages"))
        )
        sys.path.insert(next(packages, len(sys.path)), "")
        sys.argv = [self.job["script"] or ""]

    async def _run_cells(self) -> None:
        calls: dict[int, list[Call]] = defaultdict(list)
        for call in self.job["calls"]:
            calls[call["after"]].append(call)
        cells = self.job["cells"]
        self._prepare_namespace()
        self._answer(calls[0])
        as_in_terminal = all(cell["session"] for cell in cells)
        for number, cell in enumerate(cells, start=1):
            if cell["fresh_namespace"] and number > 1:
                self._clear_namespace()
                self._prepare_namespace()
            if as_in_terminal and (pandas := sys.modules.get("pandas")):
                with suppress(AttributeError):  # a local module of that name
                    pandas.set_option("display.max_columns", 0)  # as many as fit
                as_in_terminal = False
            self.reporter.record("cell", seconds=self._seconds())
            self.shell.sources.cells.append(cell["source"])
            last_error = getattr(sys, "last_value", None)
            if self.job["cell_timeout"]:
                (self.reporter.folder / journal.IN_CELL).touch()
            await self._run_cell(cell)
            (self.reporter.folder / journal.IN_CELL).unlink(missing_ok=True)
            self.randomness.end_statement()
            if cell["session"] and (number == len(cells) or not cells[number]["session"]):
                self.shell.events.trigger("post_execute")  # shows the figure that was built up
            if os.getpid() != self.pid:
                self.reporter.flush()
                os._exit(0)  # a fork that the lesson made, which must not run the rest again
            self._check_peak_memory()
            if _has_exited(since=last_error) and not cell["survives_exit"]:
                self.reporter.record("exited")
                break
            self._ask_watchers(ended=False)
            self._answer(calls[number])
        self._ask_watchers(ended=True)
        self.reporter.record("finished", seconds=self._seconds())
        (self.reporter.folder / journal.FINISHED).touch()
        # A thread or an exit handler that lingers gets the process killed before `_leave`.
        journal.record(
            self.reporter.folder, "inputs", early=True, **self.watcher.summary_of_files()
        )

    def _seconds(self) -> float:
        """How long the lesson has run."""
        return time.monotonic() - self.deadline + self.job["timeout"]

    async def _run_cell(self, cell: Cell) -> None:
        source = cell["source"]
        awaits = self.shell.awaits(source)
        if cell["session"] and not awaits:
            self.shell.run_at_prompt(source)
        elif awaits and not self.job["notebook"]:
            self.shell.loop_runner(self.shell.run_as_cell(source))
        else:
            await self.shell.run_as_cell(source)
        if self.job["notebook"] and len(asyncio.all_tasks()) > 1:
            await asyncio.sleep(0)  # tasks that the cell left behind get their turn

    def _clear_namespace(self) -> None:
        for name in self.shell.user_ns.keys() - self.shell.user_ns_hidden.keys():
            del self.shell.user_ns[name]

    def _prepare_namespace(self) -> None:
        if self.job["script"]:
            self.shell.user_ns["__file__"] = self.job["script"]
        if not (prelude := self.job["prelude"]):
            return
        self.reporter.record("prelude")
        try:
            written = Path(prelude).read_text(encoding="utf-8-sig")
            source = self.shell.transform_cell(written)
            exec(compile(source, prelude, "exec"), self.shell.user_ns)
            self.randomness.end_statement()
        except BaseException as error:
            failure = describe(error, self.shell.sources, in_cell=False)
            lines = [frame["line"] for frame in failure["frames"] if frame.get("file") == prelude]
            where = f" at line {line_as_written(written, source, lines[-1])}" if lines else ""
            cause = f"{failure['name']}: {failure['message']}"
            message = f"the prelude {prelude} failed{where} with {cause}"
            self.reporter.stop(limits.Stop("PreludeError", message))

    def _answer(self, calls: list[Call]) -> None:
        for call in calls:
            if call["watches"]:
                watch = pkgutil.resolve_name(call["function"])
                self.watching[call["id"]] = watch(self.shell, call["argument"])
                continue
            # A probe that hangs leaves the lesson half of its remaining time.
            seconds = max(self.deadline - time.monotonic(), 0.01) / 2
            self.probe = call
            self.deadline += probe_calls.answer(
                call, self.shell, self.watcher, self.reporter.folder, seconds=seconds
            )
            self.randomness.end_statement()
            self.probe = None

    def _ask_watchers(self, *, ended: bool) -> None:
        for key, answer in self.watching.items():
            if (value := answer(ended)) is not None:
                journal.record(self.reporter.folder, "watched", id=key, value=value)

    def _check_peak_memory(self) -> None:
        """The supervisor only samples, and can miss a brief peak."""
        if sys.platform == "linux" and (allowed := self.job["memory"]):
            import resource

            if resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 > allowed * limits.MIB:
                self.reporter.stop(limits.out_of_memory(allowed))

    def _leave(self) -> None:
        """Skip the interpreter's teardown, which takes longer than most lessons."""
        if self.folder:
            if os.getpid() == self.pid:
                journal.record(self.folder, "inputs", final=True, **self.watcher.summary())
            os._exit(0)


def _has_exited(*, since: BaseException | None) -> bool:
    error = getattr(sys, "last_value", None)
    return error is not since and isinstance(error, SystemExit) and not error.code


def _run_without_loop(coroutine: Coroutine[Any, Any, None]) -> None:
    with suppress(StopIteration):
        coroutine.send(None)


if __name__ == "__main__":
    lesson_folder = Path(sys.argv[1])
    Worker(lesson_folder.parent).play(lesson_folder)
