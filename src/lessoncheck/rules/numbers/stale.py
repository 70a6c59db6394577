"""Follow the result that a number restated into the present run, and see if it still holds."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from lessoncheck.rules.numbers.anchors import Anchor, anchors, paired
from lessoncheck.rules.numbers.mentions import Mention
from lessoncheck.rules.numbers.naming import Match, fit, is_about_another, names, readings
from lessoncheck.rules.numbers.nearby import judge_nearby
from lessoncheck.rules.numbers.number_evidence import NumberEvidence, unchecked
from lessoncheck.rules.numbers.results_in_view import FEW, RunResults
from lessoncheck.rules.numbers.tables import judge_tables
from lessoncheck.rules.numbers.tolerances import why_rounded_apart
from lessoncheck.rules.numbers.tracker import Found, Tracker
from lessoncheck.run.stored import stored_run
from lessoncheck.stores.lock import Tie

_ROUNDING = re.compile(r"round|\.[0-9]+[feg%]|report|precision=")
_CERTAIN_DIGITS = 3  # fewer agree with an old result too easily to call the number wrong


@dataclass(frozen=True)
class Verdicts:
    judged: dict[Mention, NumberEvidence]
    ties: dict[Mention, Tie]  # what the lock should hold from now on


def judge(mentions: Sequence[Mention], results: RunResults, locked: Sequence[Tie]) -> Verdicts:
    """Weigh what this run says of each number against what the lock and the stored outputs say."""
    judged = _without_history(mentions, results)
    places, tracker = anchors(mentions), Tracker(results)
    earlier = _from_stored_outputs(mentions, tracker)
    for mention, tie in paired(places, locked).items():
        found = tracker.find(tie, mention)
        if found or mention not in earlier:
            earlier[mention] = tie, found

    ties = {}
    for mention, evidence in judged.items():
        if mention in earlier:
            tie, found = earlier[mention]
            evidence = _with_history(mention, evidence, tie, found, results)
            # Stale, or out of sight for now: either way it is not forgotten.
            ties[mention] = replace(tie, **places[mention]._asdict())
        if match := _restated(mention, evidence):
            unique = evidence.verdict == "holds" and not _has_rivals(evidence)
            ties[mention] = tracker.tie(mention, places[mention], match, unique=unique)
        judged[mention] = evidence
    return Verdicts(judged, ties)


def _without_history(
    mentions: Sequence[Mention], results: RunResults
) -> dict[Mention, NumberEvidence]:
    return judge_nearby(mentions, results) | judge_tables(mentions, results)


def _restated(mention: Mention, evidence: NumberEvidence) -> Match | None:
    """The printed result that a number agrees with, if that is worth remembering."""
    match = evidence.match
    likely = mention.number.measured and mention.role == "result" and mention.precision > 1
    worth = evidence.verdict == "holds" or (evidence.verdict == "unchecked" and likely)
    return match if match and match.result.line and worth else None


def _has_rivals(evidence: NumberEvidence) -> bool:
    """Whether another result fits as well. The same line from another cell does not count."""
    match = evidence.match
    return match is not None and any(
        rival.result.code == match.result.code or rival.result.line != match.result.line
        for rival in evidence.rivals
    )


def _from_stored_outputs(
    mentions: Sequence[Mention], tracker: Tracker
) -> dict[Mention, tuple[Tie, Found | None]]:
    results = tracker.results
    stored = (
        RunResults(results.lesson, stored_run(results.lesson)) if results.run.executed else results
    )
    if _printed(stored).items() <= _printed(results).items():
        return {}
    before = Tracker(stored)
    earlier = {}
    for mention, evidence in _without_history(mentions, stored).items():
        if not (match := _restated(mention, evidence)):
            continue
        options = []
        for option in (match, *evidence.rivals[:FEW]):
            tie = before.tie(mention, Anchor(), option, unique=False)
            options.append((tie, tracker.in_cell(tie, option.result.code)))
        values = {found and mention.number.rewrite(found.match.value) for _, found in options}
        # While a result that it may have restated still agrees, nothing shows it to be stale.
        kept = [(t, f) for t, f in options if f and mention.number.agrees(f.match.value)]
        tie, found = options[0] if evidence.verdict == "holds" else (kept or options)[0]
        unique = evidence.verdict == "holds" and len(values) == 1
        earlier[mention] = replace(tie, unique=unique), found
    return earlier


def _printed(results: RunResults) -> Mapping[int, tuple[str, ...]]:
    return {code: tuple(r.text for r in pool.results) for code, pool in results.pools.items()}


def _with_history(
    mention: Mention, present: NumberEvidence, tie: Tie, found: Found | None, results: RunResults
) -> NumberEvidence:
    if found is None:
        if present.verdict != "unchecked" or present.match:
            return present
        return unchecked(f"it restated {tie.printed}, which is no longer printed")
    units = readings(mention, found.match.result)
    if not units:  # an earlier epoch, say, which the sentence does not name
        return present
    match = found.match
    if tie.stated != mention.number.text:  # it may have been rewritten in another unit
        match = next((unit for unit in (match, *units) if mention.number.agrees(unit.value)), match)
    rival = present.match.result if present.match else match.result
    ours, theirs = fit(mention, rival), fit(mention, match.result)
    if mention.number.agrees(match.value):
        # Having been tied to a result does not make it the one that the sentence names.
        if present.verdict == "holds" or (rival.code == match.result.code and present.basis):
            return present
        message = f"it agrees with {match.result.quoted}"
        if tie.unique and found.certain and not is_about_another(mention, match.result):
            return NumberEvidence("holds", method=message, basis="history", match=match)
        return unchecked(f"{message}, but may by chance", match)
    moved_on = present.basis == "table" or ours > theirs or (ours == theirs and not tie.unique)
    if present.verdict == "holds" and moved_on:
        return present
    return _stale(mention, tie, Found(match, found.certain), results)


def _stale(mention: Mention, tie: Tie, found: Found, results: RunResults) -> NumberEvidence:
    match, number, result = found.match, mention.number, found.match.result
    if reason := why_rounded_apart(mention, match):
        return unchecked(reason)
    if result.text == tie.printed:
        message = f"it was locked as {tie.stated}, and the code still gives {result.quoted}"
    else:
        message = f"it restated {tie.printed}, but the code now gives {result.quoted}"
    named = names(mention, result)
    # A figure cited from elsewhere stays true when the lesson no longer reproduces it.
    sure = found.certain and tie.unique and mention.role == "result"
    if not (sure and number.digits >= _CERTAIN_DIGITS and (named or number.measured)):
        return NumberEvidence("suspect", method=message, basis="history", match=match)
    # A result printed as 0.835 could be written 0.83 or 0.84, and as 0.8 anything near it.
    rounded = _ROUNDING.search(results.codes[result.code].source) and not result.whole
    blur = 0.49 * result.step * match.factor if rounded else 0
    one_value = number.rewrite(match.value - blur) == number.rewrite(match.value + blur)
    return NumberEvidence(
        "wrong",
        method=message,
        basis="history",
        match=match,
        right=number.rewrite(match.value) if one_value else None,
        fixable=named and results.run.executed,
    )
