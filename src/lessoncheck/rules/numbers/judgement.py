"""A verdict on one mention, before it is given its place."""

from dataclasses import dataclass

from lessoncheck.model.finding import Basis, Verdict
from lessoncheck.rules.numbers.results import Result
from lessoncheck.rules.numbers.results_in_view import Match

_QUOTED = 70  # characters of an output line that a message shows


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    message: str
    basis: Basis | None = None
    # What the number was compared with. An unchecked number may have one too: a result that it
    # agrees with, but could agree with by chance.
    match: Match | None = None
    rivals: tuple[Match, ...] = ()  # other results that it could as well be restating
    observed: str | None = None  # where it is not the text of `match`
    right: str | None = None  # the number as it should be written, likewise
    fixable: bool = False  # whether that is certain


def quoted(result: Result) -> str:
    """A result as a message names it."""
    line = " ".join(result.line[: 4 * _QUOTED].split())
    if not line:
        return f"{result.text} ({result.label}) in the code" if result.label else result.text
    if len(line) <= _QUOTED and line != result.text:
        return f"`{line}`" if not result.column else f"{result.text} in `{line}`"
    name = (result.label or result.source)[:_QUOTED]
    return f"{result.text} (`{name}`)" if name else result.text
