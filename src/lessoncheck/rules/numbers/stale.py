"""Follow the result that a number restated into the present run, and see if it still holds."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from lessoncheck.rules.numbers.anchors import Anchor, anchors, paired
from lessoncheck.rules.numbers.judgement import Judgement, quoted
from lessoncheck.rules.numbers.mentions import Mention
from lessoncheck.rules.numbers.nearby import judge_nearby
from lessoncheck.rules.numbers.results_in_view import FEW, Match, Stage, fit, readings
from lessoncheck.rules.numbers.tables import judge_tables
from lessoncheck.rules.numbers.tolerated_differences import rounding_excuse
from lessoncheck.rules.numbers.tracker import Found, Tracker
from lessoncheck.run.stored import stored_run
from lessoncheck.stores.lock import Tie

_ROUNDING = re.compile(r"round|\.[0-9]+[feg%]|report|precision=")
_CERTAIN_DIGITS = 3  # fewer agree with an old result too easily to call the number wrong


@dataclass(frozen=True)
class Verdicts:
    judged: dict[Mention, Judgement]
    ties: dict[Mention, Tie]  # what the lock should hold from now on


def judge(mentions: Sequence[Mention], stage: Stage, locked: Sequence[Tie]) -> Verdicts:
    """Weigh what this run says of each number against what the lock and the stored outputs say."""
    judged = _without_history(mentions, stage)
    places, tracker = anchors(mentions), Tracker(stage)
    again = Tracker(Stage(stage.lesson, stage.run.repeat)) if stage.run.repeat else None
    earlier = _from_stored_outputs(mentions, tracker)
    for mention, tie in paired(places, locked).items():
        found = tracker.find(tie, mention)
        if found or mention not in earlier:
            earlier[mention] = tie, found

    ties = {}
    for mention, judgement in judged.items():
        if mention in earlier:
            tie, found = earlier[mention]
            judgement = _with_history(mention, judgement, tie, found, stage)
            # Stale, or out of sight for now: either way it is not forgotten.
            ties[mention] = replace(tie, **places[mention]._asdict())
        if again:
            judgement = _reproduced(mention, judgement, tracker, again)
        if match := _restated(mention, judgement):
            unique = judgement.verdict == "holds" and not _has_rivals(judgement)
            ties[mention] = tracker.tie(mention, places[mention], match, unique=unique)
        judged[mention] = judgement
    return Verdicts(judged, ties)


def _without_history(mentions: Sequence[Mention], stage: Stage) -> dict[Mention, Judgement]:
    return judge_nearby(mentions, stage) | judge_tables(mentions, stage)


def _restated(mention: Mention, judgement: Judgement) -> Match | None:
    """The printed result that a number agrees with, if that is worth remembering."""
    match = judgement.match
    likely = mention.measured and mention.role == "result" and mention.precision > 1
    worth = judgement.verdict == "holds" or (judgement.verdict == "unchecked" and likely)
    return match if match and match.result.line and worth else None


def _has_rivals(judgement: Judgement) -> bool:
    """Whether another result fits as well. The same line from another cell does not count."""
    own = judgement.match
    return own is not None and any(
        rival.result.code == own.result.code or rival.result.line != own.result.line
        for rival in judgement.rivals
    )


def _from_stored_outputs(
    mentions: Sequence[Mention], tracker: Tracker
) -> dict[Mention, tuple[Tie, Found | None]]:
    stage = tracker.stage
    stored = Stage(stage.lesson, stored_run(stage.lesson)) if stage.run.executed else stage
    if _printed(stored).items() <= _printed(stage).items():
        return {}
    before = Tracker(stored)
    earlier = {}
    for mention, judgement in _without_history(mentions, stored).items():
        if not (match := _restated(mention, judgement)):
            continue
        options = []
        for option in (match, *judgement.rivals[:FEW]):
            tie = before.tie(mention, Anchor(), option, unique=False)
            options.append((tie, tracker.in_cell(tie, option.result.code)))
        values = {found and mention.number.rewrite(found.match.value) for _, found in options}
        # While a result that it may have restated still agrees, nothing shows it to be stale.
        kept = [(t, f) for t, f in options if f and mention.number.agrees(f.match.value)]
        tie, found = options[0] if judgement.verdict == "holds" else (kept or options)[0]
        unique = judgement.verdict == "holds" and len(values) == 1
        earlier[mention] = replace(tie, unique=unique), found
    return earlier


def _printed(stage: Stage) -> Mapping[int, tuple[str, ...]]:
    return {code: tuple(r.text for r in pool.results) for code, pool in stage.pools.items()}


def _with_history(
    mention: Mention, present: Judgement, tie: Tie, found: Found | None, stage: Stage
) -> Judgement:
    if found is None:
        if present.verdict != "unchecked" or present.match:
            return present
        return Judgement("unchecked", f"it restated {tie.printed}, which is no longer printed")
    match = found.match
    if tie.stated != mention.number.text:  # it may have been rewritten in another unit
        units = [match, *readings(mention, match.result)]
        match = next((unit for unit in units if mention.number.agrees(unit.value)), match)
    if mention.number.agrees(match.value):
        message = f"it agrees with {quoted(match.result)}"
        if present.verdict == "holds":
            return present
        if tie.unique and found.certain:
            return Judgement("holds", message, "history", match)
        return Judgement("unchecked", f"{message}, but may by chance", None, match)
    if _moved_on(mention, tie, match, present):
        return present
    return _stale(mention, tie, Found(match, found.certain), stage)


def _moved_on(mention: Mention, tie: Tie, tied: Match, present: Judgement) -> bool:
    """Whether the number now plainly restates another result than the one it was tied to."""
    if present.verdict != "holds" or not present.match:
        return False
    ours, theirs = fit(mention, present.match.result), fit(mention, tied.result)
    return present.basis == "table" or ours > theirs or (ours == theirs and not tie.unique)


def _stale(mention: Mention, tie: Tie, found: Found, stage: Stage) -> Judgement:
    match, number, failure = found.match, mention.number, stage.first_failure
    result = match.result
    if reason := rounding_excuse(mention, match):
        return Judgement("unchecked", reason)
    if result.text == tie.printed:
        message = f"it was locked as {tie.stated}, and the code still gives {quoted(result)}"
    else:
        message = f"it restated {tie.printed}, but the code now gives {quoted(result)}"
    clean = failure is None or failure > result.code
    # A figure cited from elsewhere stays true when the lesson no longer reproduces it.
    unique = tie.unique and mention.role != "citation"
    if not (clean and found.certain and unique and number.digits >= _CERTAIN_DIGITS):
        return Judgement("suspect", message, "history", match)
    # A result printed as 0.835 could be written 0.83 or 0.84, and as 0.8 anything near it.
    rounded = _ROUNDING.search(stage.codes[result.code].source) and not result.whole
    blur = 0.49 * result.step * match.factor if rounded else 0
    one_value = number.rewrite(match.value - blur) == number.rewrite(match.value + blur)
    fixable = one_value and failure is None and stage.run.executed
    return Judgement("wrong", message, "history", match, fixable=fixable)


def _reproduced(
    mention: Mention, judgement: Judgement, tracker: Tracker, again: Tracker
) -> Judgement:
    """A result that a second run does not repeat can neither confirm nor refute a number."""
    match, number = judgement.match, mention.number
    if not (match and match.result.line) or judgement.verdict == "unchecked":
        return judgement
    found = again.in_cell(tracker.tie(mention, Anchor(), match, unique=False), match.result.code)
    if found and number.rewrite(found.match.value) == number.rewrite(match.value):
        return judgement
    if judgement.verdict == "holds" and (not found or number.agrees(found.match.value)):
        return judgement
    second = found.match.result.text if found else "nothing like it"
    message = f"not reproducible: one run gives {quoted(match.result)}, and another {second}"
    return Judgement("suspect", message, judgement.basis, match)
