"""Find the result that a number plainly describes, when it agrees with none."""

import re
from collections.abc import Iterable, Set

from lessoncheck.rules.numbers.mentions import Mention
from lessoncheck.rules.numbers.results import Result
from lessoncheck.rules.numbers.results_in_view import FEW, Match, Scene, fit, readings
from lessoncheck.text.words import MEASURES, QUALIFIERS, clash, words_of

_YEAR = re.compile(r"(?:18|19|20)[0-9]{2}")
_CLOSE = 1 / 6  # further off than this share, real courses were nearly always about something else
_LAST_DIGIT = 5  # steps: any further, and the digit before the last differs too
_VERY_CLOSE = 0.05  # and two different quantities are rarely nearer than this
_REPEATED = {2: 0, 3: _VERY_CLOSE}  # by digits; four or more are copied from some output


def gap(mention: Mention, match: Match) -> float:
    """How far apart the two are in size, as a share of the larger."""
    stated, value = abs(mention.number.meant), abs(match.value)
    return abs(stated - value) / max(stated, value) if stated or value else 0


def is_slip(mention: Mention, match: Match) -> bool:
    """Whether the number has the result's digits, but two are swapped or the point is off."""
    number = mention.number
    if mention.precision < 3:  # too few digits, but for a fraction written as a percent
        fraction = number.percent and match.factor == 1
        return mention.precision == 2 and fraction and number.agrees(match.value / 100)
    low, high = number.bounds
    shifts = (0.01, 0.1, 10, 100) if number.percent else (0.1, 10)
    if any(low <= match.value * shift <= high for shift in shifts):
        return True
    if round((match.value - number.meant) / number.step) % 9:  # a swap of digits keeps their sum
        return False
    stated, right = (re.sub(r"\D", "", text) for text in (number.text, number.rewrite(match.value)))
    differ = [at for at, (a, b) in enumerate(zip(stated, right, strict=False)) if a != b]
    return sorted(stated) == sorted(right) and len(differ) == 2 and differ[1] - differ[0] == 1


def contradicted(mention: Mention, scene: Scene, claimed: Set[Result]) -> Match | None:
    """`claimed` holds the results that other numbers of the passage already restate."""
    if not mention.measured and (mention.number.digits < 2 or _YEAR.fullmatch(mention.number.text)):
        return None
    return (
        _by_label(mention, scene, claimed)
        or _by_digits(mention, scene)
        or _by_nearness(mention, scene, claimed)
    )


def _candidates(mention: Mention, results: Iterable[Result]) -> list[Match]:
    """The results that are the same kind of thing as the mention, the closest in value first."""
    matches = [
        match
        for result in results
        if (not mention.measured if result.whole else mention.measured or _is_quantity(mention))
        and not clash(mention.clause_words, result.words)
        for match in readings(mention, result)
        if match.value * mention.number.meant >= 0 or _is_missigned(mention, match)
    ]
    return sorted(matches, key=lambda match: gap(mention, match))


def _is_missigned(mention: Mention, match: Match) -> bool:
    """Whether a number may be a result of the other sign. Prose drops a minus, but adds none."""
    named = any(word.isalpha() for word in mention.beside & words_of(match.result.label))
    added = named and mention.number.meant < 0
    return mention.number.agrees(-match.value) or (added and gap(mention, match) <= _VERY_CLOSE)


def _is_quantity(mention: Mention) -> bool:
    """Whether a whole number may be a rounded result, rather than a count."""
    return mention.precision > 2 or bool(mention.beside & MEASURES and mention.number.digits > 2)


def _by_label(mention: Mention, scene: Scene, claimed: Set[Result]) -> Match | None:
    """The sentence shares words with the result's line, or with the code that printed it."""
    results = (r for pool in scene.near for r in pool.described(mention.lead_words))
    described = _candidates(mention, (r for r in results if _shares_a_name(mention, r, scene)))
    best = max((fit(mention, match.result) for match in described), default=None)
    described = [match for match in described if fit(mention, match.result) == best]
    if mention.number.percent and len(described) > FEW:  # a share is the mean of a summed-up column
        means = [
            m for m in described if "mean" in words_of(m.result.label) and 0 < m.result.value < 1
        ]
        described = means or described
    free = [match for match in described if match.result not in claimed]
    beside = [match for match in free if scene.is_adjacent(match.result)]
    alone = mention.measured or all(len(pool.results) <= FEW for pool in scene.adjacent)
    if 0 < len(beside) <= 2 and alone and _named(mention, beside[0]):
        return beside[0]
    if not mention.measured or mention.precision < 2 or len(described) > FEW:
        return None
    for match in (*free, *described):
        # A result that is spoken for may be repeated, but then the digits must show it.
        limit = _CLOSE if match in free else _REPEATED.get(mention.precision, _CLOSE)
        if gap(mention, match) <= limit or is_slip(mention, match):
            return match
    return None


def _shares_a_name(mention: Mention, result: Result, scene: Scene) -> bool:
    """Further off, a digit of the code is no name: "example 1" is not about `ddof=1`."""
    shared = mention.lead_words & result.words
    return scene.is_adjacent(result) or any(w[0].isalpha() or w in result.keys for w in shared)


def _named(mention: Mention, match: Match) -> bool:
    """Whether the result's own name touches the number, as in "an accuracy of 0.75"."""
    printed = words_of(match.result.label)
    if match.result.source.endswith(".shape"):  # a part of the data has fewer rows, too
        return bool(mention.beside & match.result.words) and gap(mention, match) <= 2 * _VERY_CLOSE
    names = mention.beside & (printed | (match.result.words & MEASURES))
    if not any(name.isalpha() or name in MEASURES for name in names):
        return False
    if not mention.measured:
        return printed <= mention.clause_words and gap(mention, match) <= 0.5
    # The name of a measure is believed up to a factor of ten; any other word, up to two.
    return gap(mention, match) <= (0.9 if names & QUALIFIERS else 0.5)


def _by_digits(mention: Mention, scene: Scene) -> Match | None:
    """So many digits agree with a nearby result that the rest must be a slip."""
    if mention.precision < 3:
        return None
    beside = (r for pool in scene.adjacent if len(pool.results) <= 10 * FEW for r in pool.results)
    slips = (match for match in _candidates(mention, beside) if is_slip(mention, match))
    if (match := next(slips, None)) or mention.precision < 4 or not mention.measured:
        return match
    meant, reach = mention.number.meant, _LAST_DIGIT * mention.number.step
    pools = (pool for pool in scene.near if len(pool.results) <= 10 * FEW)
    near = (m.result for pool in pools for m in pool.between(mention, meant - reach, meant + reach))
    return next(iter(_candidates(mention, near)), None)


def _by_nearness(mention: Mention, scene: Scene, claimed: Set[Result]) -> Match | None:
    """The cell beside the sentence prints few results, and nothing else restates this one."""
    if mention.precision < 2 and abs(mention.number.meant) >= 0.1:
        return None  # 9% may be a result; 50% less so
    if not mention.measured:
        alone = [r for pool in scene.adjacent if len(pool.results) <= 2 for r in pool.results]
        results, limit = alone, _VERY_CLOSE if mention.precision > 2 else 0
    else:
        # Listed results often come from several cells in a row.
        pools = scene.near if mention.listed and mention.precision > 2 else scene.adjacent
        few = (r for pool in pools if len(pool.fractional) <= FEW for r in pool.fractional)
        results = [result for result in few if result.step < 1]  # NumPy prints a count as "7."
        limit = _CLOSE
    copied = mention.measured and mention.precision > 3
    free = _candidates(mention, (result for result in results if copied or result not in claimed))
    return free[0] if free and gap(mention, free[0]) <= limit else None
