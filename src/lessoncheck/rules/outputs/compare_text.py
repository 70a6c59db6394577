"""Compare two outputs' texts by value."""

from dataclasses import dataclass, field
from typing import Literal

from lessoncheck.rules.outputs.token_alignment import (
    Alignment,
    Difference,
    Leniency,
    one_to_one,
    with_gaps,
)
from lessoncheck.rules.outputs.tokens import Token, tokens_of
from lessoncheck.rules.outputs.versions import lists_defaults, reconciled
from lessoncheck.text.noise import (
    FIGURE,
    NOISE,
    TOOL_TIMINGS,
    Pattern,
    blank,
    has_substance,
    respelled,
    without_noise,
)

_ELSEWHERE = Token("rows", "", 0, -1, 0)


@dataclass(frozen=True)
class Manner:
    """What the lesson says about how an output should be read."""

    leniency: Leniency = field(default_factory=Leniency)
    timings: tuple[Pattern, ...] = TOOL_TIMINGS  # for the clock readings that its code prints
    prints_versions: bool = False
    uses_sklearn: bool = False
    more_before: bool = False  # where an output is shown in several blocks
    more_after: bool = False


@dataclass(frozen=True)
class Comparison:
    verdict: Literal["holds", "unchecked", "suspect", "wrong"]
    shown: str
    observed: str
    reason: str = ""  # what was left out
    differences: tuple[Difference, ...] = ()  # the one to report comes first
    numbers_only: bool = False  # and each has one certain counterpart
    abridged: bool = False  # the shown text leaves something out on purpose


def compare_text(
    shown: str, observed: str, manner: Manner, unsteady: str | None = None
) -> Comparison:
    """`unsteady` is the same output from another run; numbers that differ in it are timings."""
    quiet = without_noise(shown, manner.timings)
    if shown == observed:
        return _agreement(shown, observed, quiet)
    quiet, fresh = reconciled(quiet, without_noise(observed, manner.timings))
    stated, printed = tokens_of(quiet), tokens_of(fresh)
    if all(token.is_gap for token in stated):
        return _nothing_compared(shown, observed, quiet)

    stated = [_ELSEWHERE] * manner.more_before + stated + [_ELSEWHERE] * manner.more_after
    abridged = _gaps(stated) > _gaps(printed)
    alignment, reason = _aligned(stated, printed, manner.leniency)
    differences = list(alignment.differences)
    if differences and abridged and NOISE in fresh and _elides_noise(shown, observed, manner):
        return _agreement(shown, observed, fresh)
    if differences and manner.uses_sklearn and lists_defaults(quiet, fresh):
        differences, reason = [], "An older scikit-learn listed the estimator's defaults too."
    if manner.prints_versions and any(d.kind == "version" for d in differences):
        differences = [d for d in differences if d.kind != "version"]
        reason = "It shows the versions of the author's libraries."
    if differences and unsteady is not None:
        again = one_to_one(tokens_of(without_noise(unsteady, manner.timings)), printed, Leniency())
        timings = {d.observed for d in again.differences if d.kind != "shape"}
        differences = [d for d in differences if d.kind == "shape" or d.observed not in timings]
        reason = "Its numbers come from the clock, and differ from run to run."

    if differences:
        differences.sort(
            key=lambda d: (d.kind == "drift", d.shown.start if d.shown else len(shown))
        )
        are_numbers = all(d.kind in ("drift", "different") for d in differences)
        return Comparison(
            "suspect" if differences[0].kind == "drift" else "wrong",
            shown,
            observed,
            differences=tuple(differences),
            numbers_only=are_numbers and alignment.certain,
            abridged=abridged,
        )
    if reason:
        return Comparison("unchecked", shown, observed, reason)
    if abridged and all(token.is_gap or token.kind == "mark" for token in stated):
        return _nothing_compared(shown, observed, quiet)
    return _agreement(shown, observed, quiet)


def _aligned(
    stated: list[Token], printed: list[Token], leniency: Leniency
) -> tuple[Alignment, str]:
    """Read `...` literally, then as the author's, then as a library's. The last compares less."""
    alignment = one_to_one(stated, printed, leniency)
    if not alignment.same_shape and _gaps(stated):
        alignment = with_gaps(stated, printed, leniency)
    if not alignment.same_shape and any(token.is_gap for token in printed):
        reverse = with_gaps(printed, stated, leniency)
        if reverse.same_shape:
            swapped = tuple(Difference(d.kind, d.observed, d.shown) for d in reverse.differences)
            return Alignment(swapped, certain=False), "The code now prints less than is shown."
    return alignment, ""


def _elides_noise(shown: str, observed: str, manner: Manner) -> bool:
    """Whether the author's dots stand for part of some noise, as in `<Tree object at ...>`."""
    stated, printed = (tokens_of(blank(respelled(text), FIGURE, " ")) for text in (shown, observed))
    return not with_gaps(stated, printed, manner.leniency).differences


def _gaps(tokens: list[Token]) -> int:
    return sum(token.is_gap or token.is_cut for token in tokens)


def _agreement(shown: str, observed: str, quiet: str) -> Comparison:
    if not has_substance(quiet):
        return _nothing_compared(shown, observed, quiet)
    left_out = "Figures, timings, addresses and warnings are not compared."
    return Comparison("holds", shown, observed, left_out if NOISE in quiet else "")


def _nothing_compared(shown: str, observed: str, quiet: str) -> Comparison:
    if NOISE in quiet:
        reason = "The output is only a figure, a timing, an address or a warning."
    else:
        reason = "The lesson shows no output here."
    return Comparison("unchecked", shown, observed, reason)
