"""A verdict with its grounds, before it is given a place in a lesson and becomes a finding."""

from dataclasses import dataclass
from typing import NamedTuple

from lessoncheck.model.finding import Verdict
from lessoncheck.model.picture import Picture


class Correction(NamedTuple):
    hole: str
    position: int | None
    text: str


@dataclass(frozen=True)
class Evidence:
    verdict: Verdict
    observed: str = ""
    method: str = ""  # how it was checked, or why it was not
    condition: str | None = None
    fine_print: bool = False  # a learner will hardly meet the case that the condition leaves out
    in_words: str = ""  # where `observed` is a bare value, a clause that says what it is
    hole: str | None = None  # the stated value that was compared
    position: int | None = None
    corrections: tuple[Correction, ...] = ()
    detail: str | None = None
    snippet: str | None = None
    picture: Picture | None = None

    def __post_init__(self) -> None:
        """An author's code fills these in, and a slip there must not break a report."""
        for name in ("observed", "method", "condition", "snippet"):
            if (value := getattr(self, name)) is not None:
                object.__setattr__(self, name, str(value))
        if not isinstance(self.picture, Picture | None):
            raise TypeError(f"a picture must be a Picture, not {type(self.picture).__name__}")

    def __bool__(self) -> bool:
        """So that `assert equals(...)` and `equals(...) and equals(...)` mean what they say."""
        return self.verdict == "holds"
