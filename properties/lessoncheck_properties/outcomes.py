"""The ways in which holding an implementation to a law can end."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class LawHeld:
    """No counterexample was found among this many examples, pinned ones included."""

    examples: int


class LawBroken(AssertionError):
    """`example` has the smallest failing arguments found, and `snippet` runs them again."""

    always_raises = False  # the implementation raised an exception on every input that was tried

    def __init__(self, message: str, example: dict[str, Any], snippet: str) -> None:
        super().__init__(message, example, snippet)  # All three, so that it can be pickled.
        self.example = example
        self.snippet = snippet

    def __str__(self) -> str:
        return str(self.args[0])


class LawUndecided(Exception):
    """The law could not be tried properly, which says nothing about the implementation."""
