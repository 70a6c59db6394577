"""Which results a number could be restating, and which of them its sentence names."""

from dataclasses import dataclass

from lessoncheck.rules.numbers.mentions import Mention
from lessoncheck.rules.numbers.results import Result
from lessoncheck.text.words import COMPARISONS, MEASURES, clash, negates, words_of

# These speak of another value than the one printed, unless it is printed with them.
_OTHER_VALUES = words_of(
    "baseline majority dummy guessing always commonest true theoretical train human"
)
_EARLIER_STEP = words_of(
    "epoch iteration step first start initial initially begin beginning best peak highest lowest"
)


@dataclass(frozen=True)
class Match:
    """A result, and the factor that turns it into what a mention means."""

    result: Result
    factor: float = 1

    @property
    def value(self) -> float:
        return self.result.value * self.factor


def readings(mention: Mention, result: Result) -> list[Match]:
    """The ways in which a mention could be restating a result."""
    if result.superseded and not _may_name_a_step(mention):
        return []
    if mention.compares and result.words & MEASURES and not _compares(result):
        return []  # "2.6 times the error" is not the error of 2.6
    if mention.portion and result.words & MEASURES and not any(fit(mention, result)):
        return []
    if mention.number.percent:
        if result.percent:
            return [Match(result, 0.01)]
        in_percent = abs(result.value) > 1 and (not result.whole or "perce" in result.words)
        return [Match(result, 0.01)] if in_percent else [] if result.whole else [Match(result)]
    if result.percent:
        return [Match(result, 0.01 if abs(mention.number.value) <= 1 < result.value else 1)]
    if mention.entry and "%" in mention.clause and abs(result.value) <= 1:
        return [Match(result, 100), Match(result)]  # the percent sign stands in a label
    if mention.scale > 1 and abs(result.value) >= mention.scale / 10:
        return [Match(result, 1 / mention.scale)]
    return [Match(result)]


def _may_name_a_step(mention: Mention) -> bool:
    """Whether a sentence can mean a line of a training log other than the last."""
    return bool(mention.entry or mention.lead_words & _EARLIER_STEP)


def _compares(result: Result) -> bool:
    return bool(result.words & COMPARISONS) or any(sign in result.source for sign in "/-")


def gap(mention: Mention, match: Match) -> float:
    """How far apart the two are in size, as a share of the larger."""
    stated, value = abs(mention.number.meant), abs(match.value)
    return abs(stated - value) / max(stated, value) if stated or value else 0


def fit(mention: Mention, result: Result) -> tuple[int, int]:
    """How well a mention's own clause, and then its sentence so far, describe a result."""
    return len(mention.clause_words & result.words), len(mention.lead_words & result.words)


def is_about_another(mention: Mention, result: Result) -> bool:
    """Whether the clause speaks of something that the result is not known to be."""
    unprinted = mention.clause_words - result.words
    return measures_another(mention, result) or bool(unprinted & _OTHER_VALUES)


def measures_another(mention: Mention, result: Result) -> bool:
    return clash(mention.clause_words, result.words) or negates(mention.clause, result.label)


def names(mention: Mention, result: Result) -> bool:
    """Whether the words of a number have the result's measure, or most of its printed name."""
    said = mention.nearest_words
    name = {word for word in words_of(result.label or result.source) if word[0].isalpha()}
    named = said & (result.words & MEASURES | result.implied) or 2 * len(name & said) > len(name)
    return bool(named) and not is_about_another(mention, result)
