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
    job: Job,
    first: Recording,
    file_state: Callable[[str], str],
    *,
    seed: int = 0,
    shift: int = 0,
    edited: list[int] | None = None,
) -> Job | None:
    """None if the first run has overwritten what it had read, and no copy was kept."""
    before = {realpath(path): state for path, state in first.states("files")}
    existed = {path for path in first.changed if before.get(path, _ABSENT) != _ABSENT}
    lost = {path for path in existed if file_state(path) != before[path]}
    if not lost <= first.originals.keys():
        return None
    repeat = Repeat(
        seed=seed,
        shift=shift,
        created=sorted(first.changed - existed),
        changed={path: first.originals[path] if path in lost else None for path in existed},
        edited=edited,
    )
    calls = [it for it in job["calls"] if not (seed and it["optional"])]
    return {**job, "calls": calls, "repeat": repeat}


def up_to(job: Job, cells: int) -> Job:
    calls = [it for it in job["calls"] if it["after"] <= cells]
    return {**job, "cells": job["cells"][:cells], "calls": calls}


def completed_part(request: Request, events: list[Event]) -> Run:
    """A repeat that was cut short is still evidence on the cells that it finished."""
    before = list(takewhile(lambda event: event["event"] != "stopped", events))
    run = run_from(request, before)
    if len(before) == len(events):
        return run
    return replace(run, cells=dict(list(run.cells.items())[:-1]))
