"""Follow the result that a number restated into the present run, and see if it still holds."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from lessoncheck.rules.numbers.anchors import anchors, paired
from lessoncheck.rules.numbers.mentions import Mention
from lessoncheck.rules.numbers.naming import Match, fit, is_about_another, names, readings
from lessoncheck.rules.numbers.nearby import judge_nearby
from lessoncheck.rules.numbers.number_evidence import NumberEvidence, unchecked
from lessoncheck.rules.numbers.results_in_view import FEW, Pool, RunResults
from lessoncheck.rules.numbers.tables import judge_tables
from lessoncheck.rules.numbers.tolerances import why_rounded_apart
from lessoncheck.rules.numbers.tracker import Found, Tracker
from lessoncheck.run.stored import stored_run
from lessoncheck.stores.lock import Tie

_ROUNDING = re.compile(r"round|\.[0-9]+[feg%]|report|precision=")
_CERTAIN_DIGITS = 3  # fewer agree with an old result too easily to call the number wrong

Judged = dict[Mention, NumberEvidence]
History = dict[Mention, tuple[Tie, Found | None]]  # what a number restated, and where that is now


def judge(mentions: Sequence[Mention], results: RunResults, locked: Sequence[Tie]) -> Judged:
    """Weigh what this run says of each number against what the lock and the stored outputs say."""
    return _weighed(mentions, results, _history(mentions, results, locked)) if mentions else {}


def ties_after(
    mentions: Sequence[Mention], results: RunResults, locked: Sequence[Tie]
) -> dict[Mention, Tie]:
    """What the lock should hold from now on. A tie that is stale, or out of sight, is kept."""
    places, history = anchors(mentions), _history(mentions, results, locked)
    ties = {
        mention: replace(tie, **places[mention]._replace(stated=tie.stated)._asdict())
        for mention, (tie, _) in history.items()
    }
    tracker = Tracker(results)
    for mention, match, evidence in _restating(_weighed(mentions, results, history)):
        # The same line from another cell is the same result.
        ours, rivals = match.result, [rival.result for rival in evidence.rivals]
        alone = all(rival.code != ours.code and rival.line == ours.line for rival in rivals)
        tie = tracker.tie(mention, places[mention], match)
        ties[mention] = replace(tie, unique=evidence.copied and alone)
    return ties


def _weighed(mentions: Sequence[Mention], results: RunResults, history: History) -> Judged:
    judged = judge_nearby(mentions, results) | judge_tables(mentions, results)
    return judged | {m: _with_history(m, judged[m], *history[m], results) for m in history}


def _restating(judged: Judged) -> Iterator[tuple[Mention, Match, NumberEvidence]]:
    """The numbers that agree with a printed result, where that is worth remembering."""
    for mention, evidence in judged.items():
        likely = mention.number.measured and mention.role == "result" and mention.precision > 1
        worth = evidence.copied or (evidence.verdict == "unchecked" and likely)
        if worth and evidence.match and evidence.match.result.line:
            yield mention, evidence.match, evidence


def _history(mentions: Sequence[Mention], results: RunResults, locked: Sequence[Tie]) -> History:
    """Stored outputs serve as a lock that was made from them, and yield to the real one."""
    lesson, executed = results.lesson, results.run.executed
    stored = RunResults(lesson, stored_run(lesson)) if executed else results
    unchanged = all(_same(pool, results.pools.get(code)) for code, pool in stored.pools.items())
    if unchanged and not locked:
        return {}
    places, then, now = anchors(mentions), Tracker(stored), Tracker(results)
    history = {}
    for mention, match, evidence in _restating({} if unchanged else _weighed(mentions, stored, {})):
        options = match, *evidence.rivals[:FEW]
        ties = [then.tie(mention, places[mention], option) for option in options]
        fates = [now.in_cell(tie, it.result.code) for tie, it in zip(ties, options, strict=True)]
        # It does not matter which of them was meant, if all have come to the same value.
        values = {found and mention.number.rewrite(found.match.value) for found in fates}
        unique = evidence.copied and len(values) == 1
        history[mention] = replace(ties[0], unique=unique), fates[0]
    for mention, tie in paired(places, locked).items():
        found = now.find(tie, mention)
        if found or mention not in history:
            history[mention] = tie, found
    return history


def _same(then: Pool, now: Pool | None) -> bool:
    if now is None or now is then:
        return now is then
    return [result.text for result in then.results] == [result.text for result in now.results]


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
        if present.copied or (rival.code == match.result.code and present.basis):
            return present
        message = f"it agrees with {match.result.quoted}"
        if tie.unique and found.certain and not is_about_another(mention, match.result):
            return NumberEvidence(
                "holds", method=message, basis="history", match=match, copied=True
            )
        return unchecked(f"{message}, but may by chance", match)
    moved_on = present.basis == "table" or ours > theirs or (ours == theirs and not tie.unique)
    # While another result that it may have restated still agrees, nothing shows it to be stale.
    agrees = present.copied or (present.match and not (present.basis or tie.unique))
    if agrees and moved_on:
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
