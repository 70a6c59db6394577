"""One execution of a lesson, as it is kept: what happened, and what that depended on."""

from dataclasses import dataclass, field
from typing import Any

from lessoncheck.run.journal import Event

# These depend on how busy or full the machine is, and may be gone by the next check.
_TRANSIENT_FAULTS = ("Timeout", "TimeoutError", "MemoryError", "OSError", "BlockingIOError")


@dataclass(frozen=True)
class Recording:
    events: list[Event]
    plain: bool  # made in a fresh interpreter with default threads
    inputs: list[Event] = field(default_factory=list)  # from the lesson, and from each probe's fork

    @property
    def cacheable(self) -> bool:
        complete = any(part.get("final") for part in self.inputs)
        opaque = any(part["opaque"] for part in self.inputs)
        return complete and not opaque and not any(map(_is_transient, self.events))

    @property
    def read(self) -> set[str]:
        return self.names("files")

    @property
    def changed(self) -> set[str]:
        return self.names("written") | self.names("appended")

    def names(self, kind: str) -> set[str]:
        return {name for part in self.inputs for name in part[kind]}

    def states(self, kind: str) -> list[tuple[str, Any]]:
        return [pair for part in self.inputs for pair in part[kind].items()]


def _is_transient(event: Event) -> bool:
    return (
        event["event"] == "stopped" or event.get("failure", event).get("name") in _TRANSIENT_FAULTS
    )


def recording_of(events: list[Event], *, plain: bool) -> Recording:
    inputs = [event for event in events if event["event"] == "inputs"]
    return Recording([event for event in events if event["event"] != "inputs"], plain, inputs)
