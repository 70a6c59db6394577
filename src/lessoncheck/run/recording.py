"""One execution of a lesson, as it is kept: what happened, and what that depended on."""

import os
from dataclasses import dataclass, field, replace
from os.path import realpath
from typing import Any

from lessoncheck.run.cache.fingerprints import ABSENT
from lessoncheck.run.job import Job, digest
from lessoncheck.run.journal import Event

# These depend on how busy or full the machine is, and may be gone by the next check.
_TRANSIENT_FAULTS = ("Timeout", "TimeoutError", "MemoryError", "BlockingIOError")


@dataclass(frozen=True)
class Recording:
    events: list[Event]
    inputs: list[Event]  # from the lesson, and from each probe's fork
    calls: list[str]  # the probes that it was asked, by id
    identity: str = ""  # no other execution has it
    cells: list[str] = field(default_factory=list)  # the digest of each one's code
    repeats: dict[str, Event] = field(default_factory=dict)  # by seed: their cells, calls, events
    leftovers: list[str] = field(default_factory=list)  # read as the run before had left them
    # What files held before it changed them. Never stored: such a run is out of date at once.
    originals: dict[str, str] = field(default_factory=dict)

    @property
    def finished(self) -> bool:
        return any(event["event"] == "finished" for event in self.events)

    @property
    def seconds(self) -> float:
        return sum(event["seconds"] for event in self.events if event["event"] == "finished")

    @property
    def had_no_effect(self) -> bool:
        return self.is_transparent and not self.changed

    @property
    def is_transparent(self) -> bool:
        """Whether all that it read and wrote is known."""
        complete = any(part.get("final") for part in self.inputs)
        return complete and not any(part["untraceable"] for part in self.inputs)

    @property
    def cacheable(self) -> bool:
        return self.is_transparent and not any(map(_is_transient, self.events))

    @property
    def read(self) -> set[str]:
        return self._real_paths("files")

    @property
    def listed(self) -> set[str]:
        return self._real_paths("listings")

    @property
    def changed(self) -> set[str]:
        return self._real_paths("written") | self._real_paths("appended")

    @property
    def rewritten(self) -> dict[str, str]:
        """The files that it read and then changed, each as it left it."""
        found = self.real_states("files")
        written = self.real_states("written").items()
        return {file: left for file, left in written if found.get(file, left) not in (left, ABSENT)}

    def answers(self, job: Job) -> bool:
        return _answers(self.calls, job)

    def has_repeat(self, seed: int, job: Job) -> bool:
        kept = self.repeats.get(str(seed))
        return bool(kept and kept["cells"] >= len(job["cells"]) and _answers(kept["calls"], job))

    def with_repeat(self, seed: int, job: Job, events: list[Event]) -> "Recording":
        made = recording_of(job, events)
        repeat = {"cells": len(job["cells"]), "calls": made.calls, "events": made.events}
        repeats = sorted({**self.repeats, str(seed): repeat}.items(), key=lambda it: int(it[0]))
        return replace(self, repeats=dict(repeats))  # by seed, whichever ended first

    def names(self, kind: str) -> set[str]:
        return {name for part in self.inputs for name in part[kind]}

    def states(self, kind: str) -> list[tuple[str, Any]]:
        return [pair for part in self.inputs for pair in part[kind].items()]

    def real_states(self, kind: str) -> dict[str, str]:
        return {realpath(name): state for name, state in self.states(kind)}

    def _real_paths(self, kind: str) -> set[str]:
        """Two lessons can reach one file by different ways, such as `../data` or a link."""
        return {realpath(name) for name in self.names(kind)}


def _is_transient(event: Event) -> bool:
    raised = event.get("failure", event)
    is_from_system = raised.get("name") == "OSError" and raised["message"].startswith("[")
    return event["event"] == "stopped" or is_from_system or raised.get("name") in _TRANSIENT_FAULTS


def _answers(asked: list[str], job: Job) -> bool:
    """Probes change nothing, so a run serves any job whose probes it was asked."""
    return {call["id"] for call in job["calls"] if not call["optional"]} <= set(asked)


def recording_of(job: Job, events: list[Event]) -> Recording:
    inputs = [event for event in events if event["event"] == "inputs"]
    if any(it.get("final") for it in inputs):
        inputs = [it for it in inputs if not it.get("early")]
    return Recording(
        [event for event in events if event["event"] != "inputs"],
        inputs,
        [call["id"] for call in job["calls"]],
        os.urandom(16).hex(),
        [digest(cell["source"]) for cell in job["cells"]],
        originals={realpath(p): was for it in inputs for p, was in it.pop("originals").items()},
    )
