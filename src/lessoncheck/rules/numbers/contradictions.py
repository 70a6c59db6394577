"""Find the result that a number is about, when it agrees with none."""

from collections.abc import Iterable, Set

from lessoncheck.rules.numbers.mentions import Mention
from lessoncheck.rules.numbers.naming import Match, fit, gap, is_about_another, names, readings
from lessoncheck.rules.numbers.results import Result
from lessoncheck.rules.numbers.results_in_view import FEW, View
from lessoncheck.text.words import MEASURES, words_of

_FAR = 0.75  # a factor of four
_CLOSE = 1 / 6  # further off than this share, an unnamed result was nearly always another thing
_VERY_CLOSE = 0.05  # and two different quantities are rarely nearer than this


def named_result(mention: Mention, view: View, taken: Set[Result]) -> Match | None:
    """The one result that the words at the number name, however far off its value is.

    `taken` holds the results that other numbers of the passage already restate.
    """
    free = [match for match in _best_described(mention, view) if match.result not in taken]
    if mention.beside & MEASURES:  # of several cells that print one, the cell beside it is meant
        free = [match for match in free if view.is_adjacent(match.result)] or free
    if len({match.value for match in free}) != 1 or not names(mention, result := free[0].result):
        return None
    label = words_of(result.label)
    touching = mention.beside & (label or result.words | result.implied)
    measured, distance = mention.number.measured, gap(mention, free[0])
    in_view = view.is_adjacent(result) or result.code < mention.block
    if mention.entry or (in_view and measured and touching & MEASURES):
        return free[0]
    # Any other word may also name a part or a multiple of the result.
    if not (view.is_adjacent(result) and any(map(str.isalpha, touching)) and distance <= _FAR):
        return None
    # Counts abound, in prose and in outputs alike, so one must say what it counts, or be near.
    alone = any(pool.code == result.code and len(pool.results) <= 3 for pool in view.adjacent)
    in_full = not mention.lone_digit and label <= mention.clause_words
    counted = alone and label and (in_full or touching & mention.counts)
    quantity = measured or (touching & MEASURES and not mention.lone_digit)
    return free[0] if quantity or counted or distance <= 0.1 else None


def fills_the_entry(mention: Mention, result: Result) -> bool:
    """Whether the row names the result, and the column names it too or is written as it is."""
    row, column = (words_of(label) - {"score"} for label in mention.clause.rsplit("|", 1))
    number = mention.number
    written_alike = number.percent and result.percent and not result.title
    return bool(not row or row & result.words) and bool(
        not column or column & result.words or written_alike
    )


def near_miss(mention: Mention, view: View, taken: Set[Result]) -> Match | None:
    """A result so near in value, and in place or words, that it is likely the one meant."""
    number = mention.number
    if mention.precision < 2:
        return None
    if number.measured:
        described = _best_described(mention, view)
        few = [r for pool in view.adjacent if len(pool.fractional) <= FEW for r in pool.fractional]
        beside = [result for result in few if result.step < 1]  # NumPy prints a count as "7."
        limit = _CLOSE
    else:
        described = []
        beside = [r for pool in view.adjacent if len(pool.results) <= 2 for r in pool.results]
        limit = _VERY_CLOSE if mention.precision > 2 else 0
    for match in (*(described if len(described) <= FEW else ()), *_of_its_kind(mention, beside)):
        # A result that is taken may be repeated, but then the digits must show it.
        repeated = {1: 0, 2: 0, 3: min(limit, _VERY_CLOSE)}.get(mention.precision, limit)
        if gap(mention, match) <= (repeated if match.result in taken else limit):
            return match
    return _last_digit_off(mention, view)


def _last_digit_off(mention: Mention, view: View) -> Match | None:
    """With three more digits that agree, the last must have been miscopied."""
    if mention.precision < 4:
        return None
    meant, reach = mention.number.meant, 5 * mention.number.step
    pools = (pool for pool in view.near if len(pool.results) <= 10 * FEW)
    near = (m.result for pool in pools for m in pool.between(mention, meant - reach, meant + reach))
    return next(iter(_of_its_kind(mention, near)), None)


def _best_described(mention: Mention, view: View) -> list[Match]:
    """The results in view that share most words with the sentence."""
    # A digit alone is no name: "example 1" is not about `ddof=1`.
    words = frozenset(word for word in mention.lead_words if word[0].isalpha())
    described = _of_its_kind(mention, (it for pool in view.near for it in pool.described(words)))
    best = max((fit(mention, match.result) for match in described), default=None)
    return [match for match in described if fit(mention, match.result) == best]


def _of_its_kind(mention: Mention, results: Iterable[Result]) -> list[Match]:
    """The results that are the same kind of thing as the mention, the closest in value first."""
    number = mention.number
    may_be_rounded = number.measured or mention.precision > 2 or mention.beside & MEASURES
    matches = [
        match
        for result in results
        if (not number.measured if result.whole else may_be_rounded)
        and not is_about_another(mention, result)
        for match in readings(mention, result)
        if match.value * number.meant >= 0 or names(mention, result)
    ]
    return sorted(matches, key=lambda match: gap(mention, match))
