"""The files through which a lesson's process reports, one JSON event a line.

The journal is opened by name for each event. No descriptor stays open, so nothing that a lesson
closes or writes to can damage it, and all that came before a crash survives.
"""

import json
import os
from pathlib import Path
from typing import Any

Event = dict[str, Any]

JOB = "job.json"
EVENTS = "events"
STREAMS = {"stdout": 1, "stderr": 2}
APPEND = os.O_WRONLY | os.O_APPEND | os.O_CREAT | getattr(os, "O_BINARY", 0)


def record(folder: Path, event: str, /, **fields: Any) -> None:
    line = json.dumps({"event": event, **fields}) + "\n"
    with (folder / EVENTS).open("ab") as journal:
        journal.write(line.encode())


def record_streams(folder: Path) -> None:
    """Move what was printed since the last event into the journal."""
    for name in STREAMS:
        path = folder / name
        if path.stat().st_size:
            printed = path.read_bytes()
            os.truncate(path, 0)
            record(folder, "emission", kind=name, text=printed.decode(errors="replace"))


def read_events(folder: Path) -> list[Event]:
    events = []
    with (folder / EVENTS).open("rb") as journal:
        for line in journal:
            try:
                events.append(json.loads(line))
            except ValueError:
                continue  # the process was killed in the middle of this line
    return events
