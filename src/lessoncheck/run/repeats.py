"""Run a lesson again, with no effect on the author's files and none from its first run."""

from collections.abc import Callable
from dataclasses import replace
from itertools import takewhile
from os.path import realpath

from lessoncheck.model.run import Request, Run
from lessoncheck.run.job import Job, Repeat
from lessoncheck.run.journal import Event
from lessoncheck.run.recording import Recording
from lessoncheck.run.transcript import run_from

_ABSENT = FileNotFoundError.__name__  # the state of a file that was looked for in vain


def repeat_job(
    job: Job, first: Recording, file_state: Callable[[str], str], *, seed: int, cells: int
) -> Job | None:
    """The job for so many cells, or None if the first run has overwritten what it had read."""
    changed = first.changed
    before = {realpath(path): state for path, state in first.states("files")}
    existed = {path for path in changed if before.get(path, _ABSENT) != _ABSENT}
    if any(file_state(path) != before[path] for path in existed):
        return None
    calls = [it for it in job["calls"] if it["after"] <= cells and not (seed and it["optional"])]
    repeat = Repeat(seed=seed, created=sorted(changed - existed), rewritten=sorted(existed))
    return {**job, "cells": job["cells"][:cells], "calls": calls, "repeat": repeat}


def completed_part(request: Request, events: list[Event]) -> Run:
    """A repeat that was cut short is still evidence on the cells that it finished."""
    before = list(takewhile(lambda event: event["event"] != "stopped", events))
    run = run_from(request, before)
    if len(before) == len(events):
        return run
    return replace(run, cells=dict(list(run.cells.items())[:-1]))
