"""When a number that agrees with nothing contradicts a result, and what may excuse it."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import permutations

from lessoncheck.check.prose.judgement import quoted
from lessoncheck.check.prose.labels import MEASURES, clash, words_of
from lessoncheck.check.prose.mentions import Mention
from lessoncheck.check.prose.results import Result
from lessoncheck.check.prose.scene import Match, Scene, Stage, readings

_CLOSE = 0.25  # a stale or mistyped result is rarely further off than this share
_FEW = 6  # results: a reader takes in this many at a glance
_DERIVING = re.compile(
    r"\b(?:times|ratio|factor|gap|differ\w*|improv\w*|increas\w*|decreas\w*|reduc\w*|gain\w*|by"
    r"|points?|more|less|higher|lower|better|worse|total|sum|together|mean|average|fold)\b|×",
    re.IGNORECASE,
)
_FALLING = re.compile(
    r"\b(?:decreas|drop|fall|reduc|lower|less|neg|minus|magnitude|absolute|los|down|below)",
    re.IGNORECASE,
)


def meant(mention: Mention) -> float:
    return float(mention.number.value) / (100 if mention.number.percent else 1)


def _gap(mention: Mention, match: Match) -> float:
    stated, value = abs(meant(mention)), abs(match.value)
    return abs(stated - value) / max(stated, value) if stated or value else 0


def is_slip(mention: Mention, match: Match) -> bool:
    """Whether the number has the result's digits, but two are swapped or the point is off."""
    number = mention.number
    if number.digits < 3:
        return False
    stated, right = (re.sub(r"\D", "", text) for text in (number.text, number.rewrite(match.value)))
    differ = [at for at, (a, b) in enumerate(zip(stated, right, strict=False)) if a != b]
    if len(stated) == len(right) and len(differ) == 2 and sorted(stated) == sorted(right):
        return differ[1] - differ[0] == 1
    return any(number.agrees(match.value * shift) for shift in (0.1, 10))


def contradicted(
    mention: Mention, scene: Scene, claimed: Mapping[Result, Sequence[Mention]]
) -> Match | None:
    """The result that a mention plainly describes, given that it agrees with none."""
    clause, lead = words_of(mention.clause), words_of(mention.lead)

    def candidates(results: Sequence[Result]) -> list[Match]:
        return [
            match
            for result in results
            if result.whole != mention.measured and not clash(clause, result.words)
            for match in readings(mention, result)
        ]

    def nearest(matches: list[Match]) -> Match | None:
        return min(matches, key=lambda match: _gap(mention, match), default=None)

    def in_this_sentence(result: Result) -> bool:
        return any(
            (other.block, other.sentence_start) == (mention.block, mention.sentence_start)
            for other in claimed.get(result, ())[-_FEW:]
        )

    adjacent = {pool.results[0].code for pool in scene.adjacent}
    described = candidates([r for pool in scene.near for r in pool.described(lead)])

    def fit(match: Match) -> tuple[int, int]:
        return len(clause & match.result.words), len(lead & match.result.words)

    best = max(map(fit, described), default=None)
    described = [m for m in described if fit(m) == best and not in_this_sentence(m.result)]
    if described and len(described) <= _FEW:
        beside = [m for m in described if m.result.code in adjacent]
        match = nearest(beside)
        if match and _named(mention, match, beside) and match.result not in claimed:
            return match
        match = nearest(described)
        if match and mention.measured and mention.number.digits > 1:
            free = match.result not in claimed
            if _gap(mention, match) <= (_CLOSE if free else _CLOSE / 5) or is_slip(mention, match):
                return match

    if not mention.measured and mention.number.digits < 3:
        return None
    for pool in scene.adjacent:
        if len(pool.fractional if mention.measured else pool.results) <= 10 * _FEW:
            free_ones = [m for m in candidates(pool.results) if m.result not in claimed]
            if slips := [match for match in free_ones if is_slip(mention, match)]:
                return slips[0]
    if not mention.measured or mention.number.digits < 2:
        return None
    few = [r for pool in scene.adjacent if len(pool.fractional) <= _FEW for r in pool.fractional]
    match = nearest([m for m in candidates(few) if m.result not in claimed])
    return match if match and _gap(mention, match) <= _CLOSE else None


def _named(mention: Mention, match: Match, described: list[Match]) -> bool:
    """Whether the result's own name touches the number, as in "an accuracy of 0.75"."""
    printed = words_of(match.result.label)
    names = mention.beside & (printed | (match.result.words & MEASURES))
    if len(described) > 1 or not any(name.isalpha() or name in MEASURES for name in names):
        return False
    if not mention.measured:
        return (
            mention.number.digits > 1
            and printed <= words_of(mention.clause)
            and _gap(mention, match) <= 0.5
        )
    return _gap(mention, match) <= 0.9


def rounding_excuse(mention: Mention, match: Match) -> str | None:
    """Why the digits of a number and a result may differ although neither is wrong."""
    number, name = mention.number, quoted(match.result)
    stated, value = meant(mention), match.value
    step = 10.0**number.last_place / (100 if number.percent else 1)
    printed_step = match.result.step * match.factor
    if mention.other and mention.other.agrees(value):
        return f"{number.text} can be read in two ways, and only one agrees with {name}"
    if printed_step > step and abs(stated - value) <= printed_step / 2 and not match.result.whole:
        return f"it has more digits than {name}"
    if number.hedged and (abs(stated - value) <= step or _round_figure(mention, value)):
        return f"it is near {name}"
    return None


def excuse(mention: Mention, match: Match, stage: Stage) -> str | None:
    """An innocent reason for the difference. It stops an accusation, and confirms nothing."""
    number, scene, name = mention.number, stage.scene(mention.block), quoted(match.result)
    stated, value = meant(mention), match.value
    step = 10.0**number.last_place / (100 if number.percent else 1)
    if reason := rounding_excuse(mention, match):
        return reason
    if 0 <= (value - stated) * math.copysign(1, stated) < step * (1 - 1e-9):
        return f"it is {name} cut short, not rounded"
    if number.agrees(-value) and (_FALLING.search(mention.sentence) or "neg" in match.result.words):
        return f"it is {name} without its sign"
    if any(math.isclose(abs(stated), x) or abs(number.value) == x for x in scene.literals):
        return "it may repeat a value written in the code"
    few = [r for pool in scene.near if len(pool.results) <= 2 * _FEW for r in pool.results]
    values = [other.value for result in few for other in readings(mention, result)]
    if any(0 < other < 1 and number.agrees(1 - other) for other in values) and not (
        mention.beside & match.result.words & MEASURES
    ):
        return "it may be the complement of a result"
    if _DERIVING.search(mention.sentence) and not is_slip(mention, match):
        for a, b in permutations(values[:_FEW], 2):
            if b and any(map(number.agrees, (a - b, a / b, a / b - 1, 1 - a / b, (a + b) / 2))):
                return "it may be derived from two results"
    for other in stage.everything.agreeing(mention):
        if (
            other.result.code < mention.block
            and len(stage.pools[other.result.code].results) <= _FEW
        ):
            if words_of(mention.lead) & other.result.words - match.result.words or _EARLIER.search(
                mention.sentence
            ):
                return f"it may repeat {quoted(other.result)} from earlier"
    return None


_EARLIER = re.compile(
    r"\b(?:earlier|before|previous\w*|above|from|than|compared?|original\w*|recall)\b"
)


def _round_figure(mention: Mention, value: float) -> bool:
    """Whether this is "about 85%" for 83%: a hedged figure that ends in 0 or 5."""
    number = mention.number
    coarse = replace(number, hedged=False)
    unit = 10.0 ** max(number.last_place, coarse.last_place) / (100 if number.percent else 1)
    return round(abs(meant(mention)) / unit) % 5 == 0 and abs(meant(mention) - value) <= 2.5 * unit
