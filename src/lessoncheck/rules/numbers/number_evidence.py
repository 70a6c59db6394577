"""The evidence on one number, before it is given its place."""

from dataclasses import dataclass

from lessoncheck.model.evidence import Evidence
from lessoncheck.model.finding import Basis
from lessoncheck.rules.numbers.naming import Match


@dataclass(frozen=True, kw_only=True)
class NumberEvidence(Evidence):
    basis: Basis | None = None
    # What the number was compared with. An unchecked number may have one too: a result that it
    # agrees with, but could agree with by chance.
    match: Match | None = None
    rivals: tuple[Match, ...] = ()  # other results that it could as well be restating
    copied: bool = False  # it surely restates `match`, which may yet not be the result meant
    right: str | None = None  # the number as it should be written, where that is sure
    fixable: bool = False  # whether `fix` may write it


def unchecked(why: str, match: Match | None = None) -> NumberEvidence:
    return NumberEvidence("unchecked", method=why, match=match)
