"""Whether a sentence singles out a result from the other rows, epochs or elements printed with it.

Digits show which result a number was copied from. Only words show that it is the right one.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lessoncheck.rules.numbers.mentions import Mention
from lessoncheck.rules.numbers.naming import readings
from lessoncheck.rules.numbers.results import Result
from lessoncheck.rules.numbers.results_in_view import Pool
from lessoncheck.text.numbers import find_numbers
from lessoncheck.text.words import MEASURES, REPORTING, STATISTICS, words_of

_ORDINALS = "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth"
_FIRST = words_of("initial initially start begin beginning")
_LAST = words_of("last final end")
_HIGHEST = words_of("highest largest biggest greatest maximum peak upper")
_LOWEST = words_of("lowest smallest minimum")
_HELD_OUT = words_of("test validation")
_NOTATION = re.compile(r"\\[A-Za-z]+|\b[A-Za-z](?![A-Za-z0-9])")
_LOWER_END = re.compile(r"\blower\s(?:bound|limit|end)|\bdown\b")
_BETTER_IF_LOW = words_of("loss cost error mse rmse mae misses inertia")
_RATES_OF_A_CLASS = words_of("precision recall sensitivity specificity")
_OTHER_COUNT = 10  # a count so many times another on its line counts something else
_MOST = 200  # siblings on one axis: to bound the work, no choice is made among more


class Sibling(NamedTuple):
    result: Result
    is_meant: bool  # the words choose it, and no other


def unchosen_sibling(
    mention: Mention, result: Result, pool: Pool, *, in_order: bool
) -> Sibling | None:
    """A result that the sentence may as well mean, or does mean, in place of `result`.

    `in_order` says that the sentence gives it its place beside another number.
    """
    # With no words of its own, as in a formula, a number says nothing that could be false.
    words = words_of(_NOTATION.sub(" ", mention.lead)) - REPORTING
    says = any(word[0].isalpha() for word in words)
    found, is_spent = [], False
    for line in pool.lines_through(result):
        series = [it for it in line[-_MOST:] if it is result or _may_be_meant(mention, it, result)]
        rivals = [it for it in series if not _agrees(mention, it)]
        if picks := list(_picked(mention, result, series)) if rivals else []:
            chosen = len(line) <= _MOST and any(pick not in rivals for pick in picks)
            unchosen = [] if chosen else [it for it in (*picks, *rivals) if it in rivals]
            is_spent |= chosen  # "the upper bound" chooses within a row, and so not among the rows
        else:
            unchosen = [it for it in rivals if says and not in_order and _is_alike(it, result)]
        if unchosen:
            is_meant = {it.value for it in picks} == {unchosen[0].value} and len(line) <= _MOST
            found.append(Sibling(unchosen[0], is_meant))
    found = [it._replace(is_meant=False) if is_spent else it for it in found]
    return max(found, key=lambda it: it.is_meant, default=None)


def _agrees(mention: Mention, result: Result) -> bool:
    return any(mention.number.agrees(match.value) for match in readings(mention, result))


def _is_alike(other: Result, result: Result) -> bool:
    """Whether a reader could take one for the other. A log speaks for its last epoch."""
    small, large = sorted((abs(other.value), abs(result.value)))
    of_a_size = large <= _OTHER_COUNT * small if result.whole else large <= 1 or small >= 1
    return (of_a_size or other.row != result.row) and (result.superseded or not other.superseded)


def _may_be_meant(mention: Mention, other: Result, result: Result) -> bool:
    """Whether `other` is of the same kind, and no word or custom puts `result` before it."""
    said = mention.lead_words
    if said & result.words - other.words or other.whole != result.whole:
        return False
    # An accuracy is not mistaken for a loss, but a precision is for a recall.
    confusable = _RATES_OF_A_CLASS if result.words & _RATES_OF_A_CLASS else frozenset()
    if other.words & MEASURES - result.words - said - confusable:
        return False
    if mention.number.percent and (abs(other.value) > 1) != (abs(result.value) > 1):
        return False
    ours, theirs = (words_of(it.label) | it.implied for it in (result, other))
    # "Accuracy" is not "scaled accuracy", nor that in training, and a mean stands for its values.
    plain = ours < theirs or ("mean" in result.words - other.words and not said & STATISTICS)
    plain |= "train" in theirs and bool(ours & _HELD_OUT)
    return not plain or bool(said & theirs - ours)


def _picked(mention: Mention, result: Result, series: Sequence[Result]) -> Iterator[Result]:
    """The siblings that the clause selects: by a key, by their place or by their size."""
    # A word that is printed with the result names it, as "best" does in "best score: 0.9".
    said = mention.clause_words - result.words
    places = [at for at, word in enumerate(_ORDINALS) if words_of(word) <= said]
    counts = find_numbers(mention.clause, words=True)
    keys = {str(at + 1) for at in places} | {f"{it.value}" for it in counts if not it.measured}
    keyed = len({it.epoch or it.keys for it in series}) > 1
    if keyed and not (result.epoch and places == [0]):  # a log may count from 0
        yield from (it for it in series if it.epoch in keys or (it.keys & keys and not it.epoch))
    elif keyed or len({it.label for it in series}) == 1:
        places += [int(n) - 1 for n in re.findall(r"\b[A-Z]{2}([1-9])\b", mention.clause)]  # PC2
        yield from (series[at] for at in places if at < len(series))
    if result.epoch and said & _FIRST:
        yield series[0]
    if said & _LAST and (keyed or len({it.label for it in series}) == 1):
        yield series[-1]
    ends = not mention.clause and "betwe" in mention.lead_words  # "between 0.68 and 0.73"
    best, worst = (min, max) if (said | result.words) & _BETTER_IF_LOW else (max, min)
    for choose, asked in (
        (max, said & _HIGHEST or ends),
        (min, said & _LOWEST or ends or _LOWER_END.search(mention.clause)),
        (best, "best" in said),
        (worst, "worst" in said),
    ):
        if asked:
            yield choose(series, key=lambda it: it.value)
