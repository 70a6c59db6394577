"""List the differences between two outputs' texts, by value."""

import re
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import groupby

from lessoncheck.rules.outputs.allowances import Allowances
from lessoncheck.rules.outputs.token_alignment import Alignment, Difference, one_to_one, with_gaps
from lessoncheck.rules.outputs.tokens import Token, tokens_of
from lessoncheck.rules.outputs.versions import lists_defaults, reconciled
from lessoncheck.text import noise

_ELSEWHERE = Token("rows", "", 0, -1, 0)
_MOST_ROWS = 1000  # difflib is quadratic, so any further rows are taken as one


@dataclass(frozen=True)
class Comparison:
    shown: str
    observed: str
    differences: tuple[Difference, ...] = ()  # the one to report comes first
    other_rows: tuple[str, ...] = ()  # "-row" and "+row", past the point where tokens pair up
    not_compared: str = ""  # why finding no difference proves nothing
    has_noise: bool = False
    numbers_only: bool = False  # and each has one certain counterpart
    abridged: bool = False  # the shown text leaves something out on purpose

    @property
    def changes(self) -> list[Difference]:
        """The differences that another machine would not explain."""
        return [it for it in self.differences if it.kind not in ("drift", "added")]

    @property
    def changed_values(self) -> list[str]:
        pairs = ((old, new) for kind, old, new in self.changes if kind != "shape")
        return [f"{old.text} -> {new.text}" for old, new in pairs if old and new]


def compare_text(
    shown: str, observed: str, allowed: Allowances, unsteady: str | None = None
) -> Comparison:
    """`unsteady` is the same output from another run; numbers that differ in it are timings."""
    comparison = _compared(shown, observed, allowed, unsteady)
    for pattern, reason in allowed.possible_noise:
        if comparison.differences and re.search(pattern[1], observed):
            allowed = replace(allowed, timings=(*allowed.timings, pattern))
            rest = _compared(shown, observed, allowed, unsteady)
            comparison = replace(rest, not_compared=reason)
    return comparison


def _compared(shown: str, observed: str, allowed: Allowances, unsteady: str | None) -> Comparison:
    quiet = noise.without_noise(shown, allowed.timings)
    if shown == observed:
        return _no_difference(shown, observed, quiet)
    quiet, fresh = reconciled(quiet, noise.without_noise(observed, allowed.timings))
    stated, printed = tokens_of(quiet), tokens_of(fresh)
    if all(token.is_gap for token in stated):
        return _no_difference(shown, observed, quiet, only_dots=True)

    stated = [_ELSEWHERE] * allowed.more_before + stated + [_ELSEWHERE] * allowed.more_after
    if allowed.cut_short:
        stated, printed = _common_start(stated, printed)
    abridged = _gaps(stated) > _gaps(printed)
    alignment, reason = _aligned(stated, printed, allowed)
    differences = alignment.differences
    may_elide_noise = differences and abridged and noise.NOISE in fresh
    if may_elide_noise and _elides_noise(shown, observed, allowed):
        return _no_difference(shown, observed, fresh)
    if differences and allowed.uses_sklearn and lists_defaults(quiet, fresh):
        differences, reason = [], "An older scikit-learn listed the estimator's defaults too."
    if differences and unsteady is not None:
        again = tokens_of(noise.without_noise(unsteady, allowed.timings))
        varying = one_to_one(again, printed, Allowances()).differences
        timings = {d.observed for d in varying if d.kind != "shape"}
        differences = [d for d in differences if d.kind == "shape" or d.observed not in timings]
        printed = [token for token in printed if token not in timings]
        reason = "Its numbers come from the clock, and differ from run to run."
    if not differences:
        only_dots = abridged and all(token.is_gap or token.kind == "mark" for token in stated)
        return _no_difference(shown, observed, quiet, reason, only_dots=only_dots)

    all_paired = alignment.certain and alignment.same_shape
    rows = () if all_paired else _changed_rows(stated, printed)
    differences.sort(key=lambda d: (d.kind == "drift", d.shown.start if d.shown else len(shown)))
    return Comparison(
        shown, observed, tuple(differences), rows, numbers_only=all_paired, abridged=abridged
    )


def _aligned(
    stated: list[Token], printed: list[Token], allowed: Allowances
) -> tuple[Alignment, str]:
    """Read `...` literally, then as the author's, then as a library's. The last compares less."""
    alignment = one_to_one(stated, printed, allowed)
    if not alignment.same_shape and _gaps(stated):
        alignment = with_gaps(stated, printed, allowed)
    if not alignment.same_shape and any(token.is_gap for token in printed):
        reverse = with_gaps(printed, stated, allowed)
        if reverse.same_shape:
            swapped = [Difference(d.kind, d.observed, d.shown) for d in reverse.differences]
            return Alignment(swapped, certain=False), "The code now prints less than is shown."
    return alignment, ""


def _common_start(stated: list[Token], printed: list[Token]) -> tuple[list[Token], list[Token]]:
    """As much as was printed, and no further than dots leave the two in step."""
    pairs = enumerate(zip(stated, printed, strict=False))
    gaps = (at for at, pair in pairs if _leaves_out(pair[0]) != _leaves_out(pair[1]))
    end = next(gaps, len(printed))
    return stated[:end], printed[:end]


def _leaves_out(token: Token) -> bool:
    return token.is_gap or (token.is_cut and token.kind == "word")


def _changed_rows(stated: list[Token], printed: list[Token]) -> tuple[str, ...]:
    old, new = (
        [" ".join(token.text for token in row) for _, row in groupby(tokens, lambda it: it.row)]
        for tokens in (stated, printed)
    )
    old, new = ([*rows[:_MOST_ROWS], "\n".join(rows[_MOST_ROWS:])] for rows in (old, new))
    return tuple(
        sign + row
        for change, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes()
        for sign, rows in (("-", old[start:end]), ("+", new[new_start:new_end]))
        for row in rows
        if row and change != "equal"
    )


def _elides_noise(shown: str, observed: str, allowed: Allowances) -> bool:
    """Whether the author's dots stand for part of some noise, as in `<Tree object at ...>`."""
    texts = (noise.blank(noise.respelled(text), noise.FIGURE, " ") for text in (shown, observed))
    stated, printed = map(tokens_of, texts)
    return not with_gaps(stated, printed, allowed).differences


def _gaps(tokens: list[Token]) -> int:
    return sum(token.is_gap or token.is_cut for token in tokens)


def _no_difference(
    shown: str, observed: str, quiet: str, reason: str = "", *, only_dots: bool = False
) -> Comparison:
    has_noise = noise.NOISE in quiet
    if not reason and (only_dots or not noise.has_substance(quiet)):
        only_noise = "The output is only a figure, a timing, an address or a warning."
        reason = only_noise if has_noise else "The lesson shows no output here."
    return Comparison(shown, observed, not_compared=reason, has_noise=has_noise)
