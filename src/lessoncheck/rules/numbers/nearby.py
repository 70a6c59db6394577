"""Judge a number by the result that its sentence names, with no markup and no history."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from itertools import pairwise

from lessoncheck.rules.numbers.coincidence import ENOUGH, support
from lessoncheck.rules.numbers.contradictions import fills_the_entry, named_result, near_miss
from lessoncheck.rules.numbers.mentions import Mention
from lessoncheck.rules.numbers.naming import Match, fit, gap, measures_another, names, readings
from lessoncheck.rules.numbers.number_evidence import NumberEvidence, unchecked
from lessoncheck.rules.numbers.results import Result
from lessoncheck.rules.numbers.results_in_view import FEW, RunResults, View
from lessoncheck.rules.numbers.roles import BOUNDS, SUPPOSING
from lessoncheck.rules.numbers.siblings import unchosen_sibling
from lessoncheck.rules.numbers.tolerances import why_loosely_put
from lessoncheck.text.words import REPORTING, words_of

# With these, a sentence names one result and may give the number of another.
_REFERS_ELSEWHERE = re.compile(
    r"\b(?:than|compared?|unlike|contrast|against|versus|vs|beats?|same|like|instead|outperform\w*"
    r"|earlier|before|previous\w*|from|original\w*|was|had|without|als|que|vorher|avant)\b",
    re.IGNORECASE,
)
_YEAR = re.compile(r"(?:18|19|20)[0-9]{2}")
_AT_LAST = words_of("final end")
_NO_RESULT = unchecked("no printed result is tied to this number")


def judge_nearby(mentions: Sequence[Mention], results: RunResults) -> dict[Mention, NumberEvidence]:
    """Judge the numbers together: a result that one of them restates is taken."""
    agreeing = {m: found for m in mentions if (found := _matches(m, results))}
    rivals = {m: _better_named(m, found[0], results) for m, found in agreeing.items()}
    mix_ups = {(agreeing[m][0].result, rival.result) for m in agreeing for rival in rivals[m]}
    taken: dict[int, set[Result]] = defaultdict(set)  # by the passage that restates them
    for mention, (match, *_) in agreeing.items():
        if not mention.lone_digit:
            taken[results.view(mention.block).passage].add(match.result)

    in_order = {
        mention
        for pair in pairwise(agreeing)
        if _follows(*pair, *(agreeing[mention][0].result for mention in pair))
        for mention in pair
    }

    def judge(mention: Mention) -> NumberEvidence:
        view = results.view(mention.block)
        if mention not in agreeing:
            return _disagreeing(mention, view, taken[view.passage])
        match = agreeing[mention][0]
        swapped = [rival for rival in rivals[mention] if (rival.result, match.result) in mix_ups]
        # Words that may belong to another number of the passage are no case against this one.
        plain = [
            rival
            for rival in rivals[mention]
            if rival.result not in taken[view.passage] or _named_apart(mention, rival, match)
        ]
        if swapped or plain:
            return _misnamed(mention, match, swapped or plain, swapped=bool(swapped))
        return _agreeing(mention, agreeing[mention], results, in_order=mention in in_order)

    return {mention: judge(mention) for mention in mentions}


def _follows(first: Mention, second: Mention, before: Result, after: Result) -> bool:
    """Whether a sentence lists two results as they are printed, or sets one against a named one."""
    if first.block != second.block or second.sentence_start > first.number.start:
        return False
    ordered = before.code == after.code and (before.row, before.column) < (after.row, after.column)
    named = bool(first.clause_words & before.words - after.words)
    return (
        ordered if before.label == after.label else (ordered or named) and not second.clause_words
    )


def _matches(mention: Mention, results: RunResults) -> list[Match]:
    """The results that round to a mention: the best described first, and then the nearest."""
    view = results.view(mention.block)
    pools = [p for p in view.adjacent if len(p.results) <= FEW] if mention.lone_digit else view.near
    found = [match for pool in pools for match in pool.agreeing(mention)]
    if not found and mention.precision >= 3:
        found = results.everything.agreeing(mention)
        found.sort(key=lambda match: abs(match.result.code - mention.block))
    return sorted(found, key=lambda match: fit(mention, match.result), reverse=True)


def _better_named(mention: Mention, match: Match, results: RunResults) -> list[Match]:
    """Results of another value that the sentence is about, rather than about `match`."""
    if mention.role != "result" or mention.lone_digit:
        return []
    view = results.view(mention.block)
    rivals = (
        rival
        for other in (*_better_described(mention, match, view), *_newer(mention, match, view))
        if other.whole == match.result.whole
        for rival in readings(mention, other)
        if rival.factor == match.factor and not mention.number.agrees(rival.value)
        if other.code == match.result.code
        or other.label == match.result.label
        or gap(mention, rival) < 0.5
    )
    return sorted(rivals, key=lambda rival: fit(mention, rival.result), reverse=True)


def _better_described(mention: Mention, match: Match, view: View) -> Iterator[Result]:
    """Results that the sentence describes in every way that it describes `match`, and more."""
    ours, clause, lead = match.result, mention.clause_words, mention.lead_words
    for other in (other for pool in view.near for other in pool.described(lead - ours.words)):
        said = lead if other.words & clause == ours.words & clause else clause
        alike = other.code == ours.code or (other.words & ours.words and names(mention, other))
        if other.words & said > ours.words & said and alike:
            yield other


def _newer(mention: Mention, match: Match, view: View) -> list[Result]:
    """What the cell above prints under the label that `match` has in a cell further off."""
    ours, above = match.result, view.adjacent[0] if view.adjacent else None
    if not above or above.code > mention.block or view.is_adjacent(ours):
        return []
    if _REFERS_ELSEWHERE.search(mention.sentence):
        return []
    return [
        other
        for other in above.described(mention.nearest_words)
        if other.label == ours.label != "" and fit(mention, other) >= fit(mention, ours)
    ]


def _named_apart(mention: Mention, rival: Match, match: Match) -> bool:
    """Whether the number's own clause has a word of the rival's that `match` lacks."""
    return bool(mention.clause_words & rival.result.words - match.result.words)


def _misnamed(
    mention: Mention, match: Match, rivals: list[Match], *, swapped: bool
) -> NumberEvidence:
    """`swapped` says that another number has made the opposite mistake."""
    ours, rival = match.result, rivals[0].result
    evidence = _mixed_up(match, rivals[0])
    singled_out = len(rivals) == 1 or fit(mention, rivals[1].result) < fit(mention, rival)
    told_apart = _named_apart(mention, rivals[0], match)
    plainly = (
        (rival.code == ours.code or rival.label == ours.label != "")
        and (names(mention, rival) or (told_apart and gap(mention, rivals[0]) < 0.25))
        and (told_apart or rival.label == ours.label)
        and not _REFERS_ELSEWHERE.search(mention.sentence)
    )
    if singled_out and mention.number.measured and mention.precision > 1 and (swapped or plainly):
        return evidence
    return replace(evidence, verdict="unchecked", basis=None, match=match)


def _mixed_up(copied: Match, meant: Match) -> NumberEvidence:
    message = f"this is {copied.result.quoted}, but the words describe {meant.result.quoted}"
    return NumberEvidence("suspect", method=message, basis="nearby", match=meant)


def _is_plain(mention: Mention) -> bool:
    """Whether it is a result of several digits, which its own words describe."""
    is_result = mention.role == "result" and mention.number.measured and mention.precision > 1
    return is_result and not _REFERS_ELSEWHERE.search(mention.sentence)


def _agreeing(
    mention: Mention, found: list[Match], results: RunResults, *, in_order: bool
) -> NumberEvidence:
    match, view = found[0], results.view(mention.block)
    result = match.result
    best = fit(mention, result)
    # A number that does not claim to be a result is taken for one only on three digits.
    disclaimed = mention.role in (*BOUNDS, "citation") or SUPPOSING.search(mention.clause)
    if (disclaimed and mention.precision < 3) or (mention.role == "setting" and not best[0]):
        return _NO_RESULT
    message = f"it agrees with {result.quoted}"
    if measures_another(mention, result):
        return unchecked(f"{message}, which measures something else")
    rivals = tuple(other for other in found[1:] if fit(mention, other.result) == best)
    points = support(mention, match, results)
    evidence = NumberEvidence(
        "unchecked", method=message, match=match, rivals=rivals, copied=points >= ENOUGH
    )
    if not evidence.copied:
        # Too weak to confirm, but worth following through history if it is in plain view.
        followed = match if view.is_near(result) and points == ENOUGH - 1 else None
        return replace(evidence, method=f"{message}, but may by chance", match=followed)
    if other := unchosen_sibling(mention, result, results.pools[result.code], in_order=in_order):
        meant = [it for it in readings(mention, other.result) if it.factor == match.factor]
        if other.is_meant and meant and _is_plain(mention):
            return _mixed_up(match, meant[0])
        return replace(evidence, method=f"{message}, but the words may mean {other.result.quoted}")
    return replace(evidence, verdict="holds", basis="nearby")


def _disagreeing(mention: Mention, view: View, taken: Set[Result]) -> NumberEvidence:
    if mention.role not in ("result", "just over", "just under") or view.blind:
        return _NO_RESULT
    if _YEAR.fullmatch(mention.number.text):
        return _NO_RESULT
    elsewhere = _REFERS_ELSEWHERE.search(mention.sentence)
    named = None if elsewhere else named_result(mention, view, taken)
    match = named or near_miss(mention, view, taken)
    if not match or (mention.entry and not fills_the_entry(mention, match.result)):
        return _NO_RESULT
    if reason := why_loosely_put(mention, match, view, named=bool(named)):
        return unchecked(reason)
    # A result is surely the one meant if it is named in full, beside the sentence, and no other
    # word may make the number someone else's: "ResNet has an accuracy of 96%".
    label = words_of(match.result.label)
    sure = (
        named
        and mention.role == "result"
        and view.is_adjacent(match.result)
        and mention.nearest_words - {mention.number.text}
        <= match.result.words | REPORTING | _AT_LAST
        and (label <= mention.lead_words if label else mention.number.measured)
    )
    return NumberEvidence(
        "suspect",
        method=f"the code gives {match.result.quoted}",
        basis="nearby",
        match=match,
        right=mention.number.rewrite(match.value) if sure else None,
    )
