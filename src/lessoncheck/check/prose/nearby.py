"""Judge numbers by the results printed near them, with no markup and no history."""

import re
from collections import defaultdict
from collections.abc import Sequence

from lessoncheck.check.prose.doubts import contradicted, excuse
from lessoncheck.check.prose.judgement import Judgement, quoted
from lessoncheck.check.prose.labels import clash, words_of
from lessoncheck.check.prose.mentions import Mention
from lessoncheck.check.prose.results import Result
from lessoncheck.check.prose.scene import Match, Scene, Stage, readings

_FEW = 6  # results: a reader takes in this many at a glance
_NEIGHBOURS = 10  # steps of the last digit, either way, over which chance is estimated
_COMPARING = re.compile(
    r"\b(?:than|compared?|unlike|against|versus|vs|earlier|before|previous\w*|beats?|from|same"
    r"|like|instead|outperform\w*|als|que)\b",
    re.IGNORECASE,
)

NOTHING = Judgement("unchecked", "no printed result is tied to this number")


def judge_nearby(mentions: Sequence[Mention], stage: Stage) -> dict[Mention, Judgement]:
    passages = defaultdict(list)
    for mention in mentions:
        passages[stage.scene(mention.block).passage].append(mention)
    judged: dict[Mention, Judgement] = {}
    for passage in passages.values():
        judged |= _judge_passage(passage, stage)
    return judged


def _judge_passage(mentions: list[Mention], stage: Stage) -> dict[Mention, Judgement]:
    """Judge the numbers between two cells together: a result that one restates is spoken for."""
    matches = {mention: _matches(mention, stage) for mention in mentions}
    rivals = {m: _outranking(m, found[0], stage) for m, found in matches.items() if found}
    claimed: dict[Result, list[Mention]] = defaultdict(list)
    for mention, better in rivals.items():
        if not better and (mention.measured or mention.number.digits > 1):
            claimed[matches[mention][0].result].append(mention)
    misplaced = {matches[mention][0].result for mention, better in rivals.items() if better}

    judged = {}
    for mention, found in matches.items():
        scene = stage.scene(mention.block)
        free = [rival for rival in rivals.get(mention, ()) if rival.result not in claimed]
        if free:
            swapped = next((rival for rival in free if rival.result in misplaced), None)
            judged[mention] = _misattributed(mention, found[0], swapped or free[0], bool(swapped))
        elif found:
            judged[mention] = _agreeing(
                mention, found, stage, sure=not rivals[mention] or len(found) == 1
            )
        elif mention.role != "result" or scene.blind:
            judged[mention] = NOTHING
        elif match := contradicted(mention, scene, claimed):
            reason = excuse(mention, match, stage)
            judged[mention] = (
                Judgement("unchecked", reason)
                if reason
                else Judgement("suspect", f"the code gives {quoted(match.result)}", "nearby", match)
            )
        else:
            judged[mention] = NOTHING
    return judged


def fit(mention: Mention, result: Result) -> tuple[int, int]:
    """How well the words about a mention describe a result."""
    own = {mention.number.text}
    clause, lead = words_of(mention.clause) - own, words_of(mention.lead) - own
    return len(clause & result.words), len(lead & result.words)


def _matches(mention: Mention, stage: Stage) -> list[Match]:
    """The results that round to a mention: the best described first, and then the nearest."""
    found = [match for pool in stage.scene(mention.block).near for match in pool.agreeing(mention)]
    if not found and mention.number.digits >= 3:
        found = stage.everything.agreeing(mention)
        found.sort(key=lambda match: abs(match.result.code - mention.block))
    if not mention.measured and not mention.number.hedged and mention.number.digits < 3:
        found = [match for match in found if match.value == mention.number.value]
    return sorted(found, key=lambda match: fit(mention, match.result), reverse=True)


def _outranking(mention: Mention, match: Match, stage: Stage) -> list[Match]:
    """Results that the sentence describes in every way that it describes `match`, and more."""
    if mention.role != "result" or (not mention.measured and mention.number.digits < 2):
        return []
    own = match.result
    clause, lead = words_of(mention.clause), words_of(mention.lead)
    better = []
    for pool in stage.scene(mention.block).near:
        for other in pool.described(lead - own.words):
            theirs, ours = other.words & clause, own.words & clause
            if theirs == ours:
                theirs, ours = other.words & lead, own.words & lead
            named_otherwise = own.words - other.words - lead
            alike = other.whole == own.whole and (other.code == own.code or own.words & other.words)
            if theirs > ours and named_otherwise and alike:
                better += [
                    rival
                    for rival in readings(mention, other)
                    if rival.factor == match.factor and not mention.number.agrees(rival.value)
                ]
    return sorted(better, key=lambda rival: fit(mention, rival.result), reverse=True)


def _misattributed(mention: Mention, match: Match, rival: Match, swapped: bool) -> Judgement:
    message = f"this is {quoted(match.result)}, but the words describe {quoted(rival.result)}"
    clause = words_of(mention.clause)
    plainly = (
        mention.measured
        and mention.number.digits > 1
        and rival.result.code == match.result.code
        and bool(clause & words_of(rival.result.label) - match.result.words)
        and not mention.listed
        and not _COMPARING.search(mention.sentence)
    )
    if swapped or plainly:
        return Judgement("suspect", message, "nearby", rival)
    return Judgement("unchecked", message)


def _agreeing(mention: Mention, found: list[Match], stage: Stage, *, sure: bool) -> Judgement:
    match = found[0]
    best = fit(mention, match.result)
    rivals = tuple(other for other in found[1:] if fit(mention, other.result) == best)
    name = quoted(match.result)
    if mention.role in ("bound", "timing"):
        return NOTHING
    if clash(words_of(mention.clause), match.result.words) and mention.number.digits < 4:
        return Judgement("unchecked", f"it agrees with {name}, which measures something else")
    if _beyond_chance(mention, match, stage.scene(mention.block)):
        return Judgement("holds", f"it agrees with {name}", "nearby", match, rivals)
    return Judgement("unchecked", f"it agrees with {name}, but may by chance", None, match, rivals)


def _beyond_chance(mention: Mention, match: Match, scene: Scene) -> bool:
    """Whether the digits, the words and the nearness together rule out a coincidence."""
    number, result = mention.number, match.result
    digits = (
        len(number.value.normalize().as_tuple().digits) if not mention.measured else number.digits
    )
    pool = next((pool for pool in scene.near if pool.results[0].code == result.code), None)
    described = bool(fit(mention, result)[1])
    touching = bool(mention.beside & words_of(result.label) - {number.text})
    alone = (
        pool in scene.adjacent and len(pool.results if result.whole else pool.fractional) <= _FEW
    )
    evidence = digits + described + alone + (touching and pool in scene.adjacent)
    evidence -= (pool is None) + (mention.role != "result") + (not mention.measured and digits < 2)
    written = float(number.value) / (100 if number.percent else 1)
    evidence -= written in scene.literals
    if pool:
        step = 10.0**number.last_place / (100 if number.percent else 1)
        reach = _NEIGHBOURS * step
        crowd = {
            round(other.value / step)
            for near in scene.near
            for other in near.between(mention, written - reach, written + reach)
            if fit(mention, other.result) >= fit(mention, result)
            and other.result.whole == result.whole
            and (not alone or near is pool)
        }
        evidence -= len(crowd) > 3
    return evidence >= 3
