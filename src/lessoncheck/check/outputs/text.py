"""Compare two outputs' texts by value."""

import re
from dataclasses import dataclass
from typing import Literal

from lessoncheck.check.outputs.align import Alignment, Difference, Leniency, one_to_one, with_gaps
from lessoncheck.check.outputs.noise import NOISE, blank, has_substance, without_noise
from lessoncheck.check.outputs.tokens import Token, tokens_of

# Libraries add these remarks to a value, depending on their version and the screen, and authors
# trim them. They are compared when both sides have them.
_REMARKS = (
    r"^(?:Name: .{1,200}, )?(?:Length: [0-9]+, )?dtype: \w+ *$",
    r"^\[[0-9]+ rows x [0-9]+ columns\]",
    r",\s+shape=\([0-9, ]+\)",
    r"\bLength: [0-9]+, ",
    r",\s+dtype=int64(?=\))",
)
# pandas 2 moved the name of a counted column from the foot of the counts to their head.
_COUNTS_FOOT = r"^Name: (?:count|proportion), "
_ESTIMATOR = re.compile(r"\s*([A-Z]\w+)\(.*\)\s*", re.DOTALL)
_PARAMETER = re.compile(r"\b(\w+)=([-+\w.]+(?![-+\w.(])|'[^'\n]*'|)")
_FEWEST_DEFAULTS = 3  # StandardScaler has three parameters, and few estimators have fewer


@dataclass(frozen=True)
class Manner:
    """What the lesson's code says about how its output should be read."""

    leniency: Leniency = Leniency()  # noqa: RUF009
    timings: tuple[str, ...] = ()  # patterns of the clock readings that it prints
    prints_versions: bool = False
    uses_sklearn: bool = False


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
    quiet, fresh = _quieted(shown, observed, manner)
    if quiet == fresh:
        return _agreement(shown, observed, quiet)
    if not quiet.strip():
        return Comparison("unchecked", shown, observed, "The lesson shows no output here.")

    stated, printed = tokens_of(quiet), tokens_of(fresh)
    alignment = one_to_one(stated, printed, manner.leniency)
    abridged = False
    if not alignment.same_shape and any(token.is_gap or token.is_cut for token in stated):
        alignment = with_gaps(stated, printed, manner.leniency)
        abridged = quiet.count("...") + quiet.count("…") > fresh.count("...")
    reason = ""
    if not alignment.same_shape and any(token.is_gap for token in printed):
        reverse = _shortened_now(stated, printed, manner.leniency)
        if reverse.same_shape:
            alignment, reason = reverse, "The code now prints less of this value than is shown."
    differences = list(alignment.differences)
    if differences and manner.uses_sklearn and _lists_defaults(quiet, fresh):
        differences, reason = [], "An older scikit-learn listed the estimator's defaults too."
    if manner.prints_versions and any(d.kind == "version" for d in differences):
        differences = [d for d in differences if d.kind != "version"]
        reason = "It shows the versions of the author's libraries."
    if differences and unsteady is not None:
        again = one_to_one(tokens_of(without_noise(unsteady, manner.timings)), printed, Leniency())
        timings = {d.observed for d in again.differences if d.kind != "shape"}
        differences = [d for d in differences if d.kind == "shape" or d.observed not in timings]
        reason = "Its numbers come from the clock, and differ from run to run."

    if not differences:
        if reason:
            return Comparison("unchecked", shown, observed, reason)
        return _agreement(shown, observed, quiet)
    differences.sort(key=lambda d: (d.kind == "drift", d.shown.start if d.shown else len(shown)))
    return Comparison(
        "suspect" if differences[0].kind == "drift" else "wrong",
        shown,
        observed,
        differences=tuple(differences),
        numbers_only=alignment.certain
        and all(d.kind in ("drift", "different") for d in differences),
        abridged=abridged,
    )


def _agreement(shown: str, observed: str, quiet: str) -> Comparison:
    if has_substance(quiet):
        left_out = "Figures, timings, addresses and warnings are not compared."
        return Comparison("holds", shown, observed, left_out if NOISE in quiet else "")
    if NOISE in quiet:
        reason = "The output is only a figure, a timing, an address or a warning."
    else:
        reason = "The lesson shows no output here."
    return Comparison("unchecked", shown, observed, reason)


def _quieted(shown: str, observed: str, manner: Manner) -> tuple[str, str]:
    quiet = without_noise(shown, manner.timings)
    if shown == observed:
        return quiet, quiet
    fresh = without_noise(observed, manner.timings)
    for remark in _REMARKS:
        if bool(re.search(remark, quiet, re.MULTILINE)) != bool(
            re.search(remark, fresh, re.MULTILINE)
        ):
            quiet, fresh = blank(quiet, remark, " "), blank(fresh, remark, " ")
    if re.search(_COUNTS_FOOT, fresh, re.MULTILINE) and not re.search(
        _COUNTS_FOOT, quiet, re.MULTILINE
    ):
        fresh = _in_the_old_layout(fresh, quiet)
        quiet = blank(quiet, r"^Name: [^\n]+?, (?=dtype|Length)", " ")
    return quiet, fresh


def _in_the_old_layout(fresh: str, quiet: str) -> str:
    """Blank the heading of pandas 2's value counts, if the shown ones name the same column."""
    names = re.findall(r"^Name: ([^\n]+?), (?:dtype|Length)", quiet, re.MULTILINE)
    for name in set(names):
        fresh = blank(fresh, rf"^{re.escape(name)} *$", " ")
    return blank(fresh, r"^Name: [^\n]+?, (?=dtype|Length)", " ")


def _shortened_now(stated: list[Token], printed: list[Token], leniency: Leniency) -> Alignment:
    """Align with the gaps on the observed side, where a library leaves more out than it did."""
    reverse = with_gaps(printed, stated, leniency)
    swapped = (Difference(d.kind, d.observed, d.shown) for d in reverse.differences)
    return Alignment(tuple(swapped), certain=False)


def _lists_defaults(quiet: str, fresh: str) -> bool:
    """Before version 0.23, an estimator's repr had every parameter and not only those set."""
    old, new = _ESTIMATOR.fullmatch(quiet), _ESTIMATOR.fullmatch(fresh)
    if not (old and new and old[1] == new[1]):
        return False
    listed, given = set(_PARAMETER.findall(quiet)), set(_PARAMETER.findall(fresh))
    names = {name for name, _ in listed}
    contradicted = any(
        value
        and (name, value) not in listed
        and (name, "") not in listed
        and (name in names or "..." not in quiet)
        for name, value in given
    )
    return not contradicted and len(names - {name for name, _ in given}) >= _FEWEST_DEFAULTS
