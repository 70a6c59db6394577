"""Watch the processes behind `n_jobs`. They are fresh interpreters, which inherit no watcher."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, wraps
from pathlib import Path
from typing import Any

from lessoncheck.run import journal
from lessoncheck.run.worker.observe.dependencies import Watcher
from lessoncheck.run.worker.observe.listeners import once_imported
from lessoncheck.run.worker.observe.randomness import Randomness
from lessoncheck.run.worker.observe.untraceable import SITES
from lessoncheck.run.worker.tracebacks import Sources


def watch_workers(
    watcher: Watcher, folder: Path, draw_here: Callable[[], journal.Event | None]
) -> None:
    """`draw_here` gives what to report if a task that the lesson hands out now should draw."""

    def watching(submit: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(submit)
        def watched(backend: Any, task: Callable[[], Any], *args: Any, **kwargs: Any) -> Any:
            return submit(backend, _Task(task, folder, draw_here()), *args, **kwargs)

        return watched

    def hook(joblib: Any) -> None:
        backend = getattr(getattr(joblib, "parallel", None), "LokyBackend", object)
        for name in vars(backend).keys() & {"submit", "apply_async"}:  # renamed in joblib 1.5
            setattr(backend, name, watching(vars(backend)[name]))
            watcher.hears_joblib = True

    once_imported("joblib", hook)


@dataclass(frozen=True)
class _Task:
    run: Callable[[], Any]
    folder: Path
    draw: journal.Event | None

    def __call__(self) -> Any:
        watcher, randomness, draws = _observers(self.folder)
        try:
            return self.run()
        finally:
            randomness.end_statement()
            if draws and self.draw is not None:
                journal.record(self.folder, "draw", **self.draw)
            draws.clear()
            if _has_reached_out(watcher):  # which worker saw what is a matter of timing
                watcher.forget()
                watcher.untraceable = "its workers use more than their arguments"
                journal.record(self.folder, "inputs", **watcher.summary())
            watcher.forget()


def _has_reached_out(watcher: Watcher) -> bool:
    """The lesson's process has noted the packages, the search path and the whole environment."""
    watcher.trace_modules()
    files = watcher.files.keys() - sys.path | watcher.written | watcher.appended
    return bool(watcher.untraceable or files or watcher.listings.keys() - SITES)


@cache
def _observers(folder: Path) -> tuple[Watcher, Randomness, list[journal.Event]]:
    draws: list[journal.Event] = []  # during the task at hand
    randomness = Randomness(0, 0, Sources(), draws.append)
    watcher = Watcher(folder.parent)
    watch_workers(watcher, folder, lambda: None)
    return watcher, randomness, draws
