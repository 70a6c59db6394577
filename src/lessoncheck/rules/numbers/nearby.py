"""Judge numbers by the results printed near them, with no markup and no history."""

import re
from collections import defaultdict
from collections.abc import Sequence

from lessoncheck.rules.numbers.coincidence import beyond_chance
from lessoncheck.rules.numbers.contradictions import contradicted, gap
from lessoncheck.rules.numbers.judgement import Judgement, quoted
from lessoncheck.rules.numbers.mentions import Mention
from lessoncheck.rules.numbers.results import Result
from lessoncheck.rules.numbers.results_in_view import FEW, Match, Stage, fit, readings
from lessoncheck.rules.numbers.tolerated_differences import LOOKING_BACK, excuse, is_landmark
from lessoncheck.text.words import QUALIFIERS, clash, words_of

_LONGEST_LABEL = 8  # words: a longer line is a printed sentence, which describes many things
_OPPOSITES = words_of("accuracy error")
_COMPARING = re.compile(
    r"\b(?:than|compared?|unlike|against|versus|vs|beats?|same|like|instead|outperform\w*"
    r"|als|que)\b",
    re.IGNORECASE,
)

NOTHING = Judgement("unchecked", "no printed result is tied to this number")


def judge_nearby(mentions: Sequence[Mention], stage: Stage) -> dict[Mention, Judgement]:
    """Judge the numbers together: a result that one of them restates is spoken for."""
    matches = {mention: found for mention in mentions if (found := _matches(mention, stage))}
    better = {m: _better_described(m, found[0], stage) for m, found in matches.items()}
    claimed: dict[int, set[Result]] = defaultdict(set)  # by the passage that restates them
    mix_ups = set()
    for mention, (match, *_) in matches.items():
        mix_ups |= {(match.result, rival.result) for rival in better[mention]}
        if not better[mention] and (mention.measured or mention.number.digits > 1):
            claimed[stage.scene(mention.block).passage].add(match.result)
    ever_claimed = {
        found[0].result
        for mention, found in matches.items()
        if stage.scene(mention.block).is_adjacent(found[0].result)
    }

    def judge(mention: Mention) -> Judgement:
        taken = claimed[stage.scene(mention.block).passage]
        if mention not in matches:
            return _disagreeing(mention, stage, taken)
        match = matches[mention][0]
        swapped = [rival for rival in better[mention] if (rival.result, match.result) in mix_ups]
        if free := swapped or [rival for rival in better[mention] if rival.result not in taken]:
            return _misattributed(mention, match, free, stage, swapped=bool(swapped))
        return _passed_over(mention, match, stage, ever_claimed) or _agreeing(
            mention, matches[mention], stage
        )

    return {mention: judge(mention) for mention in mentions}


def _matches(mention: Mention, stage: Stage) -> list[Match]:
    """The results that round to a mention: the best described first, and then the nearest."""
    scene = stage.scene(mention.block)
    lone_digit = not mention.measured and mention.number.digits < 2 and not mention.number.hedged
    pools = [p for p in scene.adjacent if len(p.results) <= FEW] if lone_digit else scene.near
    found = [match for pool in pools for match in pool.agreeing(mention)]
    if not found and mention.precision >= 3:
        found = stage.everything.agreeing(mention)
        found.sort(key=lambda match: abs(match.result.code - mention.block))
    if not mention.measured and not mention.number.hedged and mention.precision < 2:
        found = [match for match in found if match.value == mention.number.meant]
    return sorted(found, key=lambda match: fit(mention, match.result), reverse=True)


def _better_described(mention: Mention, match: Match, stage: Stage) -> list[Match]:
    """Results that the sentence describes in every way that it describes `match`, and more."""
    if mention.role != "result" or (not mention.measured and mention.number.digits < 2):
        return []
    own, clause, lead = match.result, mention.clause_words, mention.lead_words
    better = []
    for pool in stage.scene(mention.block).near:
        for other in pool.described(lead - own.words):
            said = lead if other.words & clause == own.words & clause else clause
            described = other.words & said > own.words & said
            # The mean of some scores is not one of them, although it has all their words.
            differs = own.words - other.words - said or said & QUALIFIERS & other.words - own.words
            if described and differs and _alike(own, other):
                better += [
                    rival
                    for rival in readings(mention, other)
                    if rival.factor == match.factor
                    and not mention.number.agrees(rival.value)
                    and (other.code == own.code or gap(mention, rival) < 0.5)
                ]
    return sorted(better, key=lambda rival: fit(mention, rival.result), reverse=True)


def _alike(first: Result, second: Result) -> bool:
    """Whether an author could take one result for the other."""
    return (
        first.whole == second.whole
        and (first.code == second.code or bool(first.words & second.words))
        and max(first.label.count(" "), second.label.count(" ")) < _LONGEST_LABEL
    )


def _misattributed(
    mention: Mention, match: Match, rivals: list[Match], stage: Stage, *, swapped: bool
) -> Judgement:
    """`swapped` says that another number has made the opposite mistake."""
    own, rival = match.result, rivals[0]
    message = f"this is {quoted(own)}, but the words describe {quoted(rival.result)}"
    singled_out = len(rivals) == 1 or fit(mention, rivals[1].result) < fit(mention, rival.result)
    named = mention.clause_words & rival.result.words - own.words
    same_cell = rival.result.code == own.code
    plainly = (
        mention.measured
        and (named & words_of(rival.result.label) or (named and gap(mention, rival) < 0.25))
        and (same_cell or rival.result.label == own.label != "")
        and (same_cell or not LOOKING_BACK.search(mention.sentence))
        and not (own.label and words_of(own.label) <= words_of(mention.sentence))
        and not mention.listed
        and not _COMPARING.search(mention.sentence)
        and not is_landmark(mention)
        and mention.number.meant not in stage.scene(mention.block).literals
    )
    if (swapped or plainly) and singled_out and mention.precision > 1:
        return Judgement("suspect", message, "nearby", rival)
    return Judgement("unchecked", message, None, match)


def _passed_over(
    mention: Mention, match: Match, stage: Stage, claimed: set[Result]
) -> Judgement | None:
    """Doubt a number that agrees with a cell further off, if the cell above it fits as well."""
    scene = stage.scene(mention.block)
    above = scene.adjacent[0].code if scene.adjacent else mention.block
    if above >= mention.block or above == match.result.code or not mention.measured:
        return None
    if mention.sentence.rstrip().endswith(":"):  # it announces the next cell
        return None
    rival = contradicted(mention, scene, claimed)
    if not rival or rival.result.code != above or rival.result in claimed:
        return None
    if not (0, 0) < fit(mention, rival.result) >= fit(mention, match.result):
        return None
    if LOOKING_BACK.search(mention.sentence) or _COMPARING.search(mention.sentence):
        return None
    message = f"this is {quoted(match.result)}, but the cell above gives {quoted(rival.result)}"
    if not scene.is_adjacent(match.result) and rival.result.label == match.result.label != "":
        return Judgement("suspect", message, "nearby", rival)
    return Judgement("unchecked", message, None, match)


def _agreeing(mention: Mention, found: list[Match], stage: Stage) -> Judgement:
    match, scene = found[0], stage.scene(mention.block)
    best = fit(mention, match.result)
    rivals = tuple(other for other in found[1:] if fit(mention, other.result) == best)
    message = f"it agrees with {quoted(match.result)}"
    quotes = mention.precision > 2 and match.result.text == mention.number.text
    if {"bound": not quotes, "timing": True, "setting": not best[0]}.get(mention.role):
        return NOTHING
    if is_landmark(mention) and (match.value != mention.number.meant or not any(best)):
        return NOTHING
    if mention.precision == 1 and mention.listed and "betwe" in mention.lead_words:
        return NOTHING  # a round end of a range: "between 0.5 and 0.6"
    if clash(mention.clause_words, match.result.words) or _is_opposite(mention, match.result):
        return Judgement("unchecked", f"{message}, which measures something else")
    if beyond_chance(mention, match, stage):
        return Judgement("holds", message, "nearby", match, rivals)
    # Too weak to confirm, but worth following if it is in plain view.
    few = len(stage.pools[match.result.code].fractional) <= 2 * FEW
    in_view = scene.is_near(match.result) and (
        scene.is_adjacent(match.result) + bool(best[0]) + few + (mention.precision > 2) >= 2
    )
    return Judgement(
        "unchecked", f"{message}, but may by chance", None, match if in_view else None, rivals
    )


def _is_opposite(mention: Mention, result: Result) -> bool:
    """Whether the number is called an error and the result an accuracy, or the reverse."""
    said, printed = mention.clause_words & _OPPOSITES, words_of(result.label) & _OPPOSITES
    return bool(said & mention.beside and printed and not said & printed)


def _labels_fit(mention: Mention, result: Result) -> bool:
    """Whether an entry's row and its column both name a result, where they name anything."""
    labels = [words_of(label) - {"score"} for label in mention.clause.rsplit("|", 1)]
    return any(labels) and all(words & result.words for words in labels if words)


def _disagreeing(mention: Mention, stage: Stage, claimed: set[Result]) -> Judgement:
    scene = stage.scene(mention.block)
    match = mention.role == "result" and not scene.blind and contradicted(mention, scene, claimed)
    if not match or (mention.entry and not _labels_fit(mention, match.result)):
        return NOTHING
    if reason := excuse(mention, match, stage):
        return Judgement("unchecked", reason)
    return Judgement("suspect", f"the code gives {quoted(match.result)}", "nearby", match)
