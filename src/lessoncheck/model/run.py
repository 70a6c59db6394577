"""What is asked of the runner, and what it answers. All of it is plain data."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from lessoncheck.model.lesson import Emission, Lesson, Place
from lessoncheck.model.settings import Settings


@dataclass(frozen=True)
class Probe:
    """A call made inside the lesson's process: `function(namespace, argument)`."""

    key: str
    after: int  # how many code blocks, skipped ones included, stand before it
    function: str  # "module:name"; its argument and result are JSON values
    argument: Any  # part of the cache key, so it should hold no line numbers
    expression: str | None = None  # all that it evaluates; one that only reads saves a fork
    optional: bool = False  # no verdict rests on it, so it is not worth running the lesson for
    # It stays in the process as `function(shell, argument)`, and returns `answer(ended)`. That is
    # called after each cell and at the end, and its last result other than None counts.
    watches: bool = False


@dataclass(frozen=True)
class Failure:
    """An exception, or whatever ended the lesson's process."""

    name: str  # the exception's class, or a cause such as "Timeout"
    message: str
    place: Place | None = None  # the innermost line of the lesson that was involved
    traceback: str = ""


@dataclass(frozen=True)
class Draw:
    """A use of randomness that the lesson has not seeded."""

    call: Place  # the innermost line of the lesson that was involved
    statement: Place | None  # within the cell that was running; None for a draw of the prelude
    name: str = ""  # of the function that the line calls, where that is known


@dataclass(frozen=True)
class CellRun:
    emissions: tuple[Emission, ...] = ()  # consecutive writes to one stream are merged
    failure: Failure | None = None
    failed_command: Failure | None = None  # the first subprocess that ended badly
    draws: tuple[Draw, ...] = ()  # the first of each statement


@dataclass(frozen=True)
class Run:
    cells: Mapping[int, CellRun]  # by index in `Lesson.blocks`; blocks that did not run are absent
    executed: bool = True  # false when made from the outputs stored in the lesson
    answers: Mapping[str, Any] = field(default_factory=dict)  # by probe key; a Failure if it raised
    stopped: Failure | None = None  # why the run ended early
    exited: Place | None = None  # where the lesson chose to end, with `sys.exit(0)`
    probes_drew_after: frozenset[int] = frozenset()  # the `after` of each that drew, unseeded
    elapsed: tuple[float, ...] = ()  # seconds, at the end of each cell of `cells`
    leftovers: tuple[str, ...] = ()  # files that it read as its own last run had changed them
    # Runs under other hidden seeds, as far as they were needed. Most lessons have none.
    repeats: tuple["Run", ...] = ()


@dataclass(frozen=True)
class Request:
    lesson: Lesson
    settings: Settings
    probes: tuple[Probe, ...] = ()
