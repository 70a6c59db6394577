"""Run a lesson again, with no effect on the author's files and none from its first run."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from itertools import takewhile

from lessoncheck.model.run import Request, Run
from lessoncheck.run.cache.fingerprints import ABSENT
from lessoncheck.run.job import Job, Repeat
from lessoncheck.run.journal import Event
from lessoncheck.run.recording import Recording
from lessoncheck.run.transcript import run_from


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
    before = first.real_states("files")
    existed = {path for path in first.changed if before.get(path, ABSENT) != ABSENT}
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


def with_files_as(job: Job, states: Mapping[str, str], writers: Iterable[Recording]) -> Job | None:
    """The repeat with other lessons' changes undone too. None if no copy of a file was kept."""
    assert job["repeat"]
    changed = {
        file: it.originals[file]
        for it in writers
        for file, state in it.real_states("before").items()
        if states.get(file) == state and file in it.originals
    }
    created = {file for file, state in states.items() if state == ABSENT}
    if states.keys() - created - changed.keys():
        return None
    own = job["repeat"]
    kept = {file: was for file, was in own["changed"].items() if file not in created}
    return {
        **job,
        "repeat": {
            **own,
            "created": sorted({*own["created"], *created}),
            "changed": kept | changed,
        },
    }


def up_to(job: Job, cells: int) -> Job:
    calls = [it for it in job["calls"] if it["after"] <= cells]
    left_out = [cell["source"] for cell in job["cells"][cells:]]
    return {**job, "cells": job["cells"][:cells], "left_out": left_out, "calls": calls}


def completed_part(request: Request, events: list[Event]) -> Run:
    """A repeat that was cut short is still evidence on the cells that it finished."""
    before = list(takewhile(lambda event: event["event"] != "stopped", events))
    run = run_from(request, before)
    if len(before) == len(events):
        return run
    return replace(run, cells=dict(list(run.cells.items())[:-1]))
