"""What a lesson's process is told. It holds no line numbers, so prose can move freely."""

import hashlib
import json
from typing import Any, TypedDict

from lessoncheck.model.lesson import Code, Lesson, Output
from lessoncheck.model.run import Probe, Request
from lessoncheck.run.limits import DEFAULT_TIMEOUT


class Cell(TypedDict):
    source: str
    session: bool
    fresh_namespace: bool
    survives_exit: bool  # the lesson expects a SystemExit here, and goes on


class Call(TypedDict):
    """A probe, placed after so many of the cells that run."""

    id: str
    after: int
    function: str
    argument: Any
    expression: str | None
    optional: bool
    watches: bool


class Repeat(TypedDict):
    """What sets a repeat apart. It draws other numbers, and its files are stand-ins."""

    seed: int  # the hidden one; the first run has 0
    shift: int  # what is added to every seed that the lesson gives
    created: list[str]  # by the first run, so they must seem absent
    changed: dict[str, str | None]  # by it, each with its old content in base64 unless it is back
    # The cells whose code is not the author's. None unless the user has asked for this run, which
    # may then download, and load any compiled code.
    edited: list[int] | None


class Job(TypedDict):
    cells: list[Cell]
    left_out: list[str]  # the code after a repeat's last cell, whose imports the first run had too
    calls: list[Call]
    cwd: str
    prelude: str | None
    notebook: bool
    script: str | None  # the value of `__file__`
    timeout: float
    cell_timeout: float | None
    memory: int | None
    repeat: Repeat | None


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def runnable(lesson: Lesson) -> list[tuple[int, Code]]:
    """The code blocks that are run, each with its index in the lesson."""
    return [(index, code) for index, code in lesson.codes.items() if code.skip is None]


def cells_among(lesson: Lesson, blocks: int) -> int:
    """How many of the first so many code blocks are run."""
    return sum(code.skip is None for code in list(lesson.codes.values())[:blocks])


def calls_by_key(lesson: Lesson, probes: tuple[Probe, ...]) -> dict[str, Call]:
    cells_before = [0]
    for block in lesson.blocks:
        if isinstance(block, Code):
            cells_before.append(cells_before[-1] + (block.skip is None))
    calls = {}
    for probe in probes:
        after = cells_before[min(probe.after, len(cells_before) - 1)]
        calls[probe.key] = Call(
            id=digest([after, probe.function, probe.argument]),
            after=after,
            function=probe.function,
            argument=probe.argument,
            expression=probe.expression,
            optional=probe.optional,
            watches=probe.watches,
        )
    return calls


def job_for(request: Request) -> Job:
    lesson, settings = request.lesson, request.settings
    cells = []
    fresh = False  # a skipped block hands its fresh start on to the next that runs
    exits = {it.code for it in lesson.blocks if isinstance(it, Output) and "SystemExit" in it.text}
    for index, code in lesson.codes.items():
        fresh = fresh or code.fresh_namespace
        if code.skip is None:
            cells.append(
                Cell(
                    source=code.source,
                    session=code.session,
                    fresh_namespace=fresh,
                    survives_exit=code.may_raise or index in exits,
                )
            )
            fresh = False
    calls = {call["id"]: call for call in calls_by_key(lesson, request.probes).values()}
    return Job(
        cells=cells,
        left_out=[],
        calls=list(calls.values()),
        cwd=str((settings.cwd or lesson.cwd or lesson.path.parent).resolve()),
        prelude=str(settings.prelude.resolve()) if settings.prelude else None,
        notebook=lesson.format == "notebook",
        script=str(lesson.path.resolve()) if lesson.format == "percent" else None,
        timeout=settings.timeout or max(DEFAULT_TIMEOUT, (lesson.timeout or 0) * len(cells)),
        cell_timeout=None if settings.timeout else lesson.timeout,
        memory=settings.memory,
        repeat=None,
    )
