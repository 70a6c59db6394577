"""Innocent reasons for a number to differ from a result. They stop alarms, and confirm nothing."""

import math
import re
from dataclasses import replace
from itertools import permutations

from lessoncheck.rules.numbers.contradictions import is_slip
from lessoncheck.rules.numbers.judgement import quoted
from lessoncheck.rules.numbers.mentions import Mention
from lessoncheck.rules.numbers.results_in_view import FEW, Match, Stage, readings
from lessoncheck.text.words import MEASURES, words_of

LOOKING_BACK = re.compile(
    r"\b(?:earlier|before|previous\w*|from|original\w*|remember|recall that|was|were|had|without"
    r"|vorher|zuvor|avant)\b",
    re.IGNORECASE,
)
_DERIVING = re.compile(
    r"\b(?:times|ratio|factor|gap|differ\w*|improv\w*|increas\w*|decreas\w*|reduc\w*|gain\w*|by"
    r"|points?|more|less|higher|lower|better|worse|total|sum|together|combined|on average)\b|×",
    re.IGNORECASE,
)
_FALLING = re.compile(
    r"\b(?:decreas|drop|fall|reduc|lower|less|neg|minus|magnitude|absolute|los|down|below|cost|earl)",
    re.IGNORECASE,
)
_EXPLAINING = re.compile(
    r"\b(?:means?|perfect\w*|rang\w+|between|best|worst|maximum|random|indicat\w+|correspond\w*)\b",
    re.IGNORECASE,
)
_WORKED = re.compile(r"[0-9]\s*(?:[+×·*/]|\\cdot|\\times)\s*[0-9][^=]*=|\\frac")
_SPANNING = re.compile(r"\bbetween\W+[0-9]*[05]%?\W+and\W+[0-9]*[05]%")  # round ends only
_EXPECTING = re.compile(r"\bshould\b")
_PICTURE = re.compile(r"\b(?:graph|plot|figure|chart|curve|histogram)s?\b", re.IGNORECASE)
_BASELINE = words_of("baseline majority dummy guessing always commonest frequent true theoretical")


def rounding_excuse(mention: Mention, match: Match) -> str | None:
    """Why the digits of a number and a result may differ although neither is wrong."""
    number, name = mention.number, quoted(match.result)
    difference = abs(mention.number.meant - match.value)
    printed_step = match.result.step * match.factor
    if mention.other and mention.other.agrees(match.value):
        return f"{number.text} can be read in two ways, and only one agrees with {name}"
    if number.is_none and difference <= 0.5:
        return f"it may be {name}, rounded to a whole number"
    if printed_step > mention.number.step * 1.5 and difference <= printed_step / 2:
        return f"it has more digits than {name}"
    # "About 85%" is a fair word for 83%.
    unit = mention.number.step / (10 if mention.precision == 1 else 1)
    fives = round(mention.number.meant / unit) % 5 == 0
    if number.hedged and difference <= unit * (2.5 if fives else 1):
        return f"it is near {name}"
    return None


def is_landmark(mention: Mention) -> bool:
    """Whether this is the 1.0 of "a score of 1.0 is perfect"."""
    return mention.number.meant in (0, 0.5, 1) and bool(_EXPLAINING.search(mention.sentence))


def excuse(mention: Mention, match: Match, stage: Stage) -> str | None:
    return (
        rounding_excuse(mention, match)
        or _loosely_put(mention, match)
        or _from_elsewhere(mention, match, stage)
        or _derived(mention, match, stage)
    )


def _loosely_put(mention: Mention, match: Match) -> str | None:
    name = quoted(match.result)
    if is_landmark(mention):
        return "it may mark an end, or the middle, of the scale"
    if mention.number.cuts_short(match.value):
        return f"it is {name} cut short, not rounded"
    if mention.number.text.endswith("00") and replace(mention.number, hedged=True).agrees(
        match.value
    ):
        return f"it is {name} as a round figure"
    if match.result.source.endswith(".shape") and match.value - mention.number.meant == 1:
        return f"it may be {name} without the target's column"
    if mention.precision > 2 and any(map(mention.number.agrees, (math.pi, math.e))):
        return "it is a constant"
    if _SPANNING.search(mention.sentence):
        return f"it may be one end of a range around {name}"
    worked = _WORKED.search(mention.sentence) and mention.precision > 3
    if worked and abs(match.value - mention.number.meant) < 2 * mention.number.step:
        return f"it is near {name}, and may be worked out from rounded figures"
    falling = _FALLING.search(mention.sentence) or "neg" in match.result.words
    if falling and mention.number.agrees(-match.value):
        return f"it is {name} without its sign"
    return None


def _from_elsewhere(mention: Mention, match: Match, stage: Stage) -> str | None:
    number, scene = mention.number, stage.scene(mention.block)
    sizes = {
        abs(mention.number.meant),
        float(abs(number.value)),
        round(1 - mention.number.meant, 12),
    }
    if sizes & scene.literals and not _is_named(mention, match):
        return "it may repeat a value written in the code"
    if is_slip(mention, match):
        return None
    if _EXPECTING.search(mention.sentence) and not scene.is_adjacent(match.result):
        return "it may be the answer to an exercise"
    if scene.figure and _PICTURE.search(mention.sentence):
        return "it may be read from a figure"
    if mention.clause_words & _BASELINE and not match.result.words & _BASELINE:
        return "it may be a reference value that is not printed"
    if "train" in mention.clause_words - match.result.words and number.meant > match.value:
        return "it may be a training score that is not printed"
    for other in stage.everything.agreeing(mention):
        result = other.result
        if result.code < mention.block and len(stage.pools[result.code].results) <= FEW:
            named = mention.lead_words & result.words - match.result.words
            if named or LOOKING_BACK.search(mention.sentence):
                return f"it may repeat {quoted(result)} from earlier"
    return None


def _is_named(mention: Mention, match: Match) -> bool:
    """Whether the number is called an accuracy, say, as the result is."""
    return (
        bool(mention.beside & match.result.words & MEASURES) and match.result.code < mention.block
    )


def _derived(mention: Mention, match: Match, stage: Stage) -> str | None:
    number = mention.number
    pools = (pool for pool in stage.scene(mention.block).near if len(pool.results) <= 2 * FEW)
    values = [m.value for pool in pools for r in pool.results for m in readings(mention, r)][:FEW]
    if not _is_named(mention, match) and any(0 < v < 1 and number.agrees(1 - v) for v in values):
        return "it may be the complement of a result"
    if _DERIVING.search(mention.sentence) and not is_slip(mention, match):
        for a, b in permutations(values, 2):
            ratios = (a / b, a / b - 1, 1 - a / b) if b else ()
            if any(map(number.agrees, (a - b, a + b, (a + b) / 2, *ratios))):
                return "it may be derived from two results"
    return None
