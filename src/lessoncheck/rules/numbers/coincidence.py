"""Tell a number that restates a result from one that equals it by coincidence."""

from lessoncheck.rules.numbers.mentions import Mention
from lessoncheck.rules.numbers.naming import Match, fit
from lessoncheck.rules.numbers.results_in_view import FEW, RunResults, View
from lessoncheck.text.words import words_of

ENOUGH = 3  # three digits alone, or fewer digits with words and nearness
_RANGE = 0.25  # a wrong number is taken to lie within this share of the right one
_LIKELY = 0.05  # the share of such wrong numbers that may find a result of their own


def support(mention: Mention, match: Match, results: RunResults) -> int:
    """Count the number's digits and the signs that the two belong together, less those against."""
    number, result, view = mention.number, match.result, results.view(mention.block)
    pool = results.pools[result.code]
    adjacent, far = view.is_adjacent(result), not view.is_near(result)
    company = len(pool.results if result.whole else pool.fractional)
    # One of a few results, printed further up, is one that a summary may repeat.
    at_hand = result.code < mention.block and len(pool.results) <= FEW
    chance = _chance(mention, match, view)
    signs = (
        any(fit(mention, result)),
        adjacent and bool(mention.beside & words_of(result.label) - {number.text}),
        adjacent and company <= FEW,
        adjacent and company <= 2 and not mention.lone_digit,
    )
    against = (
        far and (result.whole or not at_hand),
        far and not (at_hand or fit(mention, result)[0]),
        mention.role != "result" and not (mention.role == "bound" and at_hand),
        mention.lone_digit,
        (mention.precision < 3 or far) and number.meant in view.literals,  # it may be a setting
        result.whole == number.measured and not number.hedged,  # a count against a decimal
    )
    crowding = 3 if chance > 3 * _LIKELY else chance > _LIKELY
    return mention.precision + sum(signs) - sum(against) - crowding


def _chance(mention: Mention, match: Match, view: View) -> float:
    """The share of the number's neighbours that a result as near and as well described matches."""
    step, meant = mention.number.step, mention.number.meant
    reach = max(_RANGE * abs(meant), 10 * step)
    best = fit(mention, match.result)
    others = {
        round(other.value / step)
        for pool in (view.adjacent if view.is_adjacent(match.result) else view.near)
        for other in pool.between(mention, meant - reach, meant + reach)
        if other.result.whole == match.result.whole and fit(mention, other.result) >= best
        if other.result.text not in mention.lead_words  # the sentence has already given that one
    }
    return len(others - {round(match.value / step)}) * step / (2 * reach)
