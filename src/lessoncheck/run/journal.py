"""The folder through which a lesson's process reports, one JSON event a line.

Its files are opened by name for each write. No descriptor stays open, so nothing that a lesson
closes or writes to can damage them, and all that came before a crash survives.
"""

import os
from json import dumps, loads
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lessoncheck.run.limits import Stop

if TYPE_CHECKING:  # the supervisor starts sooner without the lesson model
    from lessoncheck.run.job import Job

Event = dict[str, Any]

JOB = "job.json"
EVENTS = "events"
FINISHED = "finished"  # exists once the last cell has run
COLD = "cold"  # in the scratch folder, once the import tree takes no more jobs
IN_CELL = "in-cell"  # made as each cell begins, if cells have a limit of their own
OFF_CLOCK = "off-clock"  # exists while a drafted test runs, which has a limit of its own
STREAMS = {"stdout": 1, "stderr": 2}
APPEND = os.O_WRONLY | os.O_APPEND | getattr(os, "O_BINARY", 0)

_LAST_WORDS = 2**16  # bytes kept of what a stopped cell printed


def create(folder: Path, job: "Job") -> None:
    folder.mkdir()
    (folder / JOB).write_text(dumps(job))
    for name in (EVENTS, *STREAMS):
        (folder / name).touch()


def write_batch(scratch: Path, count: int, slots: int) -> None:
    """How many job folders there have been, numbered from 0, and how many may run at once."""
    (scratch / "batch").write_text(f"{count} {slots}")


def read_batch(scratch: Path) -> tuple[int, int]:
    count, slots = (scratch / "batch").read_text().split()
    return int(count), int(slots)


def read_job(folder: Path) -> "Job":
    job: Job = loads((folder / JOB).read_bytes())
    return job


def append(path: str | Path, data: bytes) -> None:
    descriptor = os.open(path, APPEND)
    try:
        write_all(descriptor, data)
    finally:
        os.close(descriptor)


def write_all(descriptor: int, data: bytes) -> None:
    while data:
        data = data[os.write(descriptor, data) :]


def record(folder: Path, event: str, /, **fields: Any) -> None:
    # The leading newline ends whatever a killed process left half written.
    line = "\n" + dumps({"event": event, **fields}, ensure_ascii=False)
    append(folder / EVENTS, line.encode(errors="replace"))


def record_printed(folder: Path, *, most: int) -> int:
    """Move what was printed since the last event into the journal, and give its size."""
    total = 0
    for name in STREAMS:
        path = folder / name
        if size := path.stat().st_size:
            with path.open("r+b") as stream:
                printed = stream.read(most)
                stream.truncate(0)
            record(folder, "emission", kind=name, text=printed.decode(errors="replace"))
            total += size
    return total


def record_stop(folder: Path, stop: Stop) -> None:
    record_printed(folder, most=_LAST_WORDS)
    record(folder, "stopped", name=stop.name, message=stop.message)


def read_events(folder: Path) -> list[Event]:
    events = []
    with (folder / EVENTS).open("rb") as journal:
        for line in journal:
            try:
                events.append(loads(line))
            except ValueError:
                continue
    return events
