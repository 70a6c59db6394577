"""One verdict on one place. Terminal, pytest, JSON and HTML are all views of these."""

from dataclasses import dataclass
from typing import Literal

from lessoncheck.model.lesson import Emission, Lesson, Place
from lessoncheck.model.picture import Picture
from lessoncheck.model.run import Run

Verdict = Literal["error", "wrong", "suspect", "conditional", "unchecked", "holds"]
Kind = Literal["file", "code", "output", "number", "table", "claim", "method", "source", "function"]
Basis = Literal[
    "run", "nearby", "table", "arithmetic", "history", "pin", "claim", "test", "opinion"
]

MOST_URGENT_FIRST: tuple[Verdict, ...] = (
    "error",
    "wrong",
    "suspect",
    "conditional",
    "unchecked",
    "holds",
)


@dataclass(frozen=True)
class Replacement:
    """Swap the text `old`, which starts at `place` and stays on that line, for `new`."""

    place: Place
    old: str
    new: str


@dataclass(frozen=True)
class NewOutput:
    """Swap a shown output for what its code puts out now."""

    block: int  # index of the output in `Lesson.blocks`
    text: str  # for a page
    emissions: tuple[Emission, ...]  # for a notebook


Edit = Replacement | NewOutput


@dataclass(frozen=True)
class Reads:
    """The variables behind a verdict, by which a failed cell or a random draw is traced to it."""

    after: int  # how many code blocks stand before the place where they were read
    names: frozenset[str] | None  # None if any of them may have been


@dataclass(frozen=True, kw_only=True)
class Finding:
    lesson: str
    cell: int | None = None
    line: int | None = None
    column: int | None = None  # where `stated` starts, from 0
    in_output: bool = False  # the place is in a shown output
    on_cell: bool = False  # it says how a cell ran, or how its output compares
    rule: str  # the name of the rule that made it
    kind: Kind  # a label for reports, which decides nothing
    claim: str | None = None
    verdict: Verdict
    known: bool = False
    stated: str | None = None  # as written
    observed: str | None = None
    further: tuple[str, ...] = ()  # the differences beyond `stated` and `observed`, free of noise
    # The line, column and text of further wrong values.
    also_stated: tuple[tuple[int, int | None, str], ...] = ()
    unsteady: bool = False  # `observed` may differ on another machine, so it identifies no fault
    tied: bool = False  # it would be `wrong`, had enough seeds been tried
    beside_failure: bool = False  # it is on what a failed cell did put out
    transient: bool = False  # the next check may not give it, although the lesson is the same
    message: str
    basis: Basis | None = None  # the level of evidence that the verdict rests on
    statement: str | None = None  # a claim's paraphrase
    test: str | None = None  # the expression that decided it
    drafted: bool = False  # a language model wrote the check, and any suggestion
    condition: str | None = None  # what a conditional statement leaves out
    fine_print: bool = False  # a condition that a learner will not meet in practice
    origin: Place | None = None  # the code that produced the observed value
    suggestion: str | None = None  # a correction, or a pin to add
    detail: str | None = None  # a traceback, a diff or a counterexample
    snippet: str | None = None  # reproduces the finding
    picture: Picture | None = None
    edits: tuple[Edit, ...] = ()  # only where there is one certain right value
    reads: Reads | None = None  # for a verdict that was computed from the lesson's variables

    @property
    def in_notebook_output(self) -> bool:
        """A notebook's cell counts the lines of its source and of its output apart."""
        return self.cell is not None and self.in_output

    @property
    def is_problem(self) -> bool:
        return self.verdict not in ("holds", "unchecked")

    @property
    def severity(self) -> int:
        """The most urgent has the lowest."""
        return MOST_URGENT_FIRST.index(self.verdict)

    @property
    def is_opinion(self) -> bool:
        """No code decided it."""
        return self.basis == "opinion"

    @property
    def is_on_statement(self) -> bool:
        """It judges a whole statement, of which `stated` may be one value."""
        return self.claim is not None or self.test is not None

    @property
    def is_routine(self) -> bool:
        """A cell or an output with nothing wrong, which a list can fold away."""
        return self.on_cell and not self.is_problem

    def fails(self, *, strict: bool = False) -> bool:
        if self.known:
            return False
        return self.verdict in ("wrong", "error") or (
            strict and self.verdict in ("suspect", "conditional")
        )


def file_fault(lesson: str, message: str, rule: str = "unreadable") -> Finding:
    return Finding(lesson=lesson, rule=rule, kind="file", verdict="error", message=message)


def file_error(lesson: str, error: Exception) -> Finding:
    """Why a file cannot be read or changed. Its cause is a clause, which others may quote."""
    cause = str(error).removesuffix(".")
    return file_fault(lesson, f"{cause[:1].upper()}{cause[1:]}.")


@dataclass(frozen=True)
class Review:
    """The findings on one lesson, with what a report needs to show them in place."""

    name: str
    findings: tuple[Finding, ...]
    lesson: Lesson | None = None  # absent when the text is unreadable, or was not given
    run: Run | None = None
