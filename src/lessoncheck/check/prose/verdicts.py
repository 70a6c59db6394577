"""Weigh the levels of evidence on the numbers that have no pin: tables, nearness, history."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from lessoncheck.check.lock import Tie
from lessoncheck.check.prose.doubts import rounding_excuse
from lessoncheck.check.prose.history import Tracker, anchors, judge_tie, paired
from lessoncheck.check.prose.judgement import Judgement, quoted
from lessoncheck.check.prose.mentions import Mention
from lessoncheck.check.prose.nearby import fit, judge_nearby
from lessoncheck.check.prose.scene import Match, Stage
from lessoncheck.check.prose.tables import judge_table
from lessoncheck.lesson import Table
from lessoncheck.run.stored import stored_run

_ROUNDING = re.compile(r"round|\.[0-9]+[fe%]|report|precision=")


@dataclass(frozen=True)
class Verdicts:
    judged: dict[Mention, Judgement]
    ties: dict[Mention, Tie]  # what the lock should hold from now on


def judge_unaided(mentions: Sequence[Mention], stage: Stage) -> dict[Mention, Judgement]:
    """What one run says, with no history."""
    tables = defaultdict(list)
    for mention in mentions:
        if mention.entry:
            tables[mention.block].append(mention)
    judged = judge_nearby(mentions, stage)
    for index, entries in tables.items():
        if isinstance(table := stage.lesson.blocks[index], Table):
            judged |= judge_table(table, entries, stage)
    return judged


def judge(mentions: Sequence[Mention], stage: Stage, locked: Sequence[Tie]) -> Verdicts:
    judged = judge_unaided(mentions, stage)
    places = anchors(mentions)
    tracker = Tracker(stage)
    again = Tracker(Stage(stage.lesson, stage.run.repeat)) if stage.run.repeat else None
    earlier = _stored_ties(mentions, stage, tracker)
    pairs = paired(places, locked) if locked else {}
    ties = {}
    for mention in mentions:
        present = judged[mention]
        tie, code = (
            (pairs[mention], None) if mention in pairs else earlier.get(mention, (None, None))
        )
        hit = tracker.find(tie, mention, code) if tie else None
        if tie and hit and not _moved_on(mention, tie, hit[0], present):
            past = judge_tie(mention, tie, hit[0], certain=hit[1])
            if past.verdict != "holds":
                judged[mention] = _tempered(mention, past, stage)
            elif present.verdict != "holds" and tie.unique and hit[1]:
                judged[mention] = past
            elif present.verdict == "suspect":
                judged[mention] = Judgement("unchecked", past.message, None, past.match)

        judgement = judged[mention] = _reproduced(mention, judged[mention], tracker, again)
        if judgement.match and judgement.match.result.line and _worth_tying(mention, judgement):
            unique = judgement.verdict == "holds" and not _distinct(judgement)
            ties[mention] = tracker.tie(mention, places[mention], judgement.match, unique=unique)
        elif tie:  # wrong, or out of sight for now: either way it is not forgotten
            sentence, nth, repeat = places[mention]
            ties[mention] = replace(tie, sentence=sentence, nth=nth, repeat=repeat)
    return Verdicts(judged, ties)


def _worth_tying(mention: Mention, judgement: Judgement) -> bool:
    if judgement.verdict == "unchecked":
        return mention.measured and mention.role == "result" and mention.number.digits > 1
    return judgement.verdict == "holds"


def _distinct(judgement: Judgement) -> list[Match]:
    """The rivals that are not merely the same value printed again."""
    match = judgement.match
    return [
        rival
        for rival in judgement.rivals
        if match
        and (rival.result.label, rival.value) != (match.result.label, match.value)
        or rival.result.code == (match and match.result.code)
    ]


def _stored_ties(
    mentions: Sequence[Mention], stage: Stage, tracker: Tracker
) -> dict[Mention, tuple[Tie, int]]:
    """The ties to the outputs that the lesson shows, with their cells, if any have changed."""
    if not stage.run.executed:
        return {}
    stored = Stage(stage.lesson, stored_run(stage.lesson))
    if all(
        code in stage.pools
        and [r.text for r in pool.results] == [r.text for r in stage.pools[code].results]
        for code, pool in stored.pools.items()
    ):
        return {}
    before = Tracker(stored)
    ties = {}
    for mention, judgement in judge_unaided(mentions, stored).items():
        match = judgement.match
        if not (match and match.result.line and _worth_tying(mention, judgement)):
            continue
        options = [
            (before.tie(mention, ("", 0, 0), option, unique=False), option.result.code)
            for option in (match, *judgement.rivals[:6])
        ]
        hits = [tracker.find(tie, mention, code) for tie, code in options]
        now = {mention.number.rewrite(hit[0].value) if hit else None for hit in hits}
        # If a result that it may have restated still agrees, nothing says that it is stale.
        kept = [
            o
            for o, hit in zip(options, hits, strict=True)
            if hit and mention.number.agrees(hit[0].value)
        ]
        tie, code = (kept or options)[0] if judgement.verdict != "holds" else options[0]
        ties[mention] = replace(tie, unique=judgement.verdict == "holds" and len(now) == 1), code
    return ties


def _moved_on(mention: Mention, tie: Tie, tied: Match, present: Judgement) -> bool:
    """Whether the number now plainly restates another result than the one it was tied to."""
    if present.verdict != "holds" or not present.match or present.match.result is tied.result:
        return False
    ours, theirs = fit(mention, present.match.result), fit(mention, tied.result)
    return present.basis == "table" or ours > theirs or (ours == theirs and not tie.unique)


def _tempered(mention: Mention, judgement: Judgement, stage: Stage) -> Judgement:
    """Weaken a verdict from history where the new value is not the one certain right value."""
    match = judgement.match
    if match is None:
        return judgement
    if reason := rounding_excuse(mention, match):
        return Judgement("unchecked", reason)
    failure, result = stage.first_failure, match.result
    if failure is not None and failure < result.code:
        return replace(judgement, verdict="suspect", fixable=False)
    blur = (
        result.step * match.factor * 0.49 if _ROUNDING.search(stage.codes[result.code].text) else 0
    )
    one_value = mention.number.rewrite(match.value - blur) == mention.number.rewrite(
        match.value + blur
    )
    fixable = judgement.fixable and failure is None and stage.run.executed and one_value
    return replace(judgement, fixable=fixable)


def _reproduced(
    mention: Mention, judgement: Judgement, tracker: Tracker, again: Tracker | None
) -> Judgement:
    """A result that a second run does not repeat can neither confirm nor refute a number."""
    match = judgement.match
    if not (again and match and match.result.line) or judgement.verdict == "unchecked":
        return judgement
    tie = tracker.tie(mention, ("", 0, 0), match, unique=False)
    hit = again.find(tie, mention, match.result.code)
    if hit and mention.number.rewrite(hit[0].value) == mention.number.rewrite(match.value):
        return judgement
    if judgement.verdict == "holds" and (not hit or mention.number.agrees(hit[0].value)):
        return judgement
    second = hit[0].result.text if hit else "nothing like it"
    message = f"not reproducible: one run gives {quoted(match.result)}, and another {second}"
    return Judgement("suspect", message, judgement.basis, match)
