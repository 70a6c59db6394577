"""Tell a number that restates a result from one that equals it by coincidence."""

from lessoncheck.rules.numbers.mentions import Mention
from lessoncheck.rules.numbers.results_in_view import FEW, Match, Scene, Stage, fit
from lessoncheck.text.words import words_of

_ENOUGH = 3  # points: three digits alone, or fewer digits with words and nearness
_RANGE = 0.25  # a wrong number is taken to lie within this share of the right one
_LIKELY = 0.05  # the share of such wrong numbers that may find a result of their own


def beyond_chance(mention: Mention, match: Match, stage: Stage) -> bool:
    """Add up the evidence: a point for each digit, and one for each sign that the two belong."""
    result, scene = match.result, stage.scene(mention.block)
    # One of a few results, printed further up, is one that a summary may repeat.
    at_hand = result.code < mention.block and len(stage.pools[result.code].results) <= FEW
    pool = next((pool for pool in scene.near if pool.code == result.code), None)
    adjacent = scene.is_adjacent(result)
    company = len(pool.results if result.whole else pool.fractional) if pool else 0
    number = mention.number
    described, far = any(fit(mention, result)), pool is None
    signs = (
        described,
        adjacent and bool(mention.beside & words_of(result.label) - {number.text}),  # by name
        adjacent and company <= FEW,
        adjacent and company <= 2 and (mention.measured or number.digits > 1),
    )
    doubts = (
        far and (result.whole or not at_hand),
        far and not (at_hand or fit(mention, result)[0]),
        result.whole and not described and not (adjacent and company <= FEW),  # counts abound
        mention.role != "result" and not (mention.role == "bound" and at_hand),
        not mention.measured and number.digits < 2,
        (mention.precision < 3 or far) and number.meant in scene.literals,  # it may be a setting
        result.whole == mention.measured and not number.hedged,  # a count against a decimal
    )
    points = mention.precision + sum(signs) - sum(doubts)
    chance = _chance(mention, match, scene)
    return points - (chance > _LIKELY) - 2 * (chance > 3 * _LIKELY) >= _ENOUGH


def _chance(mention: Mention, match: Match, scene: Scene) -> float:
    """The share of the number's neighbours that a result as near and as well described matches."""
    step, meant = mention.number.step, mention.number.meant
    reach = max(_RANGE * abs(meant), 10 * step)
    best = fit(mention, match.result)
    others = {
        round(other.value / step)
        for pool in (scene.adjacent if scene.is_adjacent(match.result) else scene.near)
        for other in pool.between(mention, meant - reach, meant + reach)
        if other.result.whole == match.result.whole
        and fit(mention, other.result) >= best
        and other.result.text not in mention.lead_words
    }
    return len(others - {round(match.value / step)}) * step / (2 * reach)
