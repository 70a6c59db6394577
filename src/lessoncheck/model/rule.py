"""A rule: one thing that lessoncheck looks for, with all that the pipeline must know of it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

from lessoncheck.model.finding import Finding
from lessoncheck.model.lesson import Lesson
from lessoncheck.model.run import Probe, Run
from lessoncheck.model.settings import Settings

_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Case:
    """What a rule judges."""

    lesson: Lesson
    run: Run  # under --no-run, the outputs that the lesson stores
    settings: Settings
    _shared: dict[object, Any] = field(default_factory=dict, init=False, compare=False)

    def shared(self, analysis: Callable[["Case"], _Result]) -> _Result:
        """The result of an analysis that several rules need, worked out once."""
        if analysis not in self._shared:
            self._shared[analysis] = analysis(self)
        return cast(_Result, self._shared[analysis])


@dataclass(frozen=True, kw_only=True)
class Rule:
    name: str  # as in findings, `explain` and `ignore`
    finds: str  # one sentence, for the list of rules
    matters: str  # why an author should care, and what to do
    example: str
    # Rules that share one analysis share this function, and it is called once. None for a rule
    # whose findings the pipeline itself makes.
    check: Callable[[Case], Iterable[Finding]] | None
    # What it asks of the running lesson.
    probes: Callable[[Lesson, Settings], Iterable[Probe]] | None = None
    # A fault of this rule makes every result of the lesson uncertain, so nothing is corrected.
    stops_fix: bool = False
    # It deals with failed cells and chance itself. For other rules, `rules/causes.py` does that.
    knows_causes: bool = False
    # `--reseed` decides its findings again, with `Settings.shift` set. A number that only restates
    # the first run must not count against a finding there.
    reseeded: bool = False
    # The rules whose verdict on a number is dropped where this one has decided it.
    overrules: tuple[str, ...] = ()
