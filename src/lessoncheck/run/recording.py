"""One execution of a lesson, as it is kept: what happened, and what that depended on."""

from dataclasses import dataclass, field
from os.path import realpath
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

    def names(self, kind: str) -> set[str]:
        return {name for part in self.inputs for name in part[kind]}

    def states(self, kind: str) -> list[tuple[str, Any]]:
        return [pair for part in self.inputs for pair in part[kind].items()]

    def _real_paths(self, kind: str) -> set[str]:
        """Two lessons can reach one file by different ways, such as `../data` or a link."""
        return {realpath(name) for name in self.names(kind)}


def _is_transient(event: Event) -> bool:
    return (
        event["event"] == "stopped" or event.get("failure", event).get("name") in _TRANSIENT_FAULTS
    )


def recording_of(events: list[Event], *, plain: bool) -> Recording:
    inputs = [event for event in events if event["event"] == "inputs"]
    return Recording([event for event in events if event["event"] != "inputs"], plain, inputs)
