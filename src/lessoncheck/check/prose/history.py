"""Follow the result that a number restated into the present run, and see whether it still holds."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from lessoncheck.check.lock import Tie
from lessoncheck.check.prose.judgement import Judgement, quoted
from lessoncheck.check.prose.labels import words_of
from lessoncheck.check.prose.mentions import Mention
from lessoncheck.check.prose.results import Result
from lessoncheck.check.prose.scene import Match, Pool, Stage

_FIGURE = re.compile(r"[-+−]?[0-9]+(?:[.,][0-9]+)*(?:[eE][-+]?[0-9]+)?")
_ALIKE = 0.5  # the share of their words that a reworded sentence, or an edited line, keeps

Anchor = tuple[str, int, int]  # a masked sentence, which number in it, and which such sentence


def anchors(mentions: Sequence[Mention]) -> dict[Mention, Anchor]:
    """How the lock knows each mention: by its words, so that paragraphs can move."""
    within: Counter[tuple[int, int]] = Counter()
    repeats: Counter[tuple[str, int]] = Counter()
    found = {}
    for mention in mentions:
        sentence = mention.sentence if mention.entry else _FIGURE.sub("#", mention.sentence)
        key = " ".join(sentence.split()), within[mention.block, mention.sentence_start]
        found[mention] = (*key, repeats[key])
        within[mention.block, mention.sentence_start] += 1
        repeats[key] += 1
    return found


def paired(places: Mapping[Mention, Anchor], ties: Sequence[Tie]) -> dict[Mention, Tie]:
    """The tie of each mention that has one."""
    mentions, locked = defaultdict(list), defaultdict(list)
    for mention, (sentence, nth, _) in places.items():
        mentions[sentence, nth].append(mention)
    for tie in ties:
        locked[tie.sentence, tie.nth].append(tie)

    pairs: dict[Mention, Tie] = {}
    orphans = defaultdict(list)
    for key, group in locked.items():
        # Of sentences that read alike, each keeps the tie with its number; the rest go by order.
        waiting = defaultdict(list)
        for mention in mentions[key]:
            waiting[mention.number.text].append(mention)
        unmoved = {t.repeat: t for t in group if t.repeat < len(mentions[key])}
        left = []
        for tie in sorted(group, key=lambda t: not _in_place(t, mentions[key])):
            if same := waiting[tie.stated]:
                mention = mentions[key][tie.repeat] if _in_place(tie, mentions[key]) else same[0]
                same.remove(mention)
                pairs[mention] = tie
            else:
                left.append(tie)
        for tie in left:
            if tie.repeat in unmoved and mentions[key][tie.repeat] not in pairs:
                pairs[mentions[key][tie.repeat]] = tie
            else:
                orphans[tie.stated].append(tie)

    for mention, (sentence, _, _) in places.items():
        if mention not in pairs and (group := orphans.get(mention.number.text, [])):
            tie = max(group[:20], key=lambda tie: _likeness(tie.sentence, sentence))
            likeness = _likeness(tie.sentence, sentence)
            if likeness >= _ALIKE or mention.number.digits >= 3:  # reworded around the number
                pairs[mention] = replace(tie, unique=tie.unique and likeness >= _ALIKE / 2)
                group.remove(tie)
    return pairs


def _in_place(tie: Tie, alike: list[Mention]) -> bool:
    return tie.repeat < len(alike) and alike[tie.repeat].number.text == tie.stated


def _likeness(first: str, second: str) -> float:
    ours, theirs = words_of(first), words_of(second)
    return len(ours & theirs) / (min(len(ours), len(theirs)) or 1)


def _label(result: Result) -> str:
    return " ".join([result.label, *sorted(result.keys)]).strip()


class Tracker:
    """Names the results of a run in a way that outlasts it, and finds them again by that name."""

    def __init__(self, stage: Stage) -> None:
        self.stage = stage
        self._groups: dict[int, dict[str, list[Result]]] = {}

    @cached_property
    def _digests(self) -> dict[int, str]:
        return {
            index: hashlib.sha256("".join(code.text.split()).encode(errors="replace")).hexdigest()[
                :12
            ]
            for index, code in self.stage.codes.items()
        }

    @cached_property
    def _cells(self) -> dict[str, list[int]]:
        cells = defaultdict(list)
        for index, digest in self._digests.items():
            cells[digest].append(index)
        return cells

    def _group(self, code: int, label: str) -> list[Result]:
        if code not in self._groups:
            self._groups[code] = defaultdict(list)
            for result in self.stage.pools.get(code, Pool(())).results:
                self._groups[code][_label(result)].append(result)
        return self._groups[code].get(label, [])

    def tie(self, mention: Mention, anchor: Anchor, match: Match, *, unique: bool) -> Tie:
        result = match.result
        group = self._group(result.code, _label(result))
        return Tie(
            sentence=anchor[0],
            nth=anchor[1],
            repeat=anchor[2],
            stated=mention.number.text,
            printed=result.text,
            label=_label(result),
            item=group.index(result),
            items=len(group),
            code=result.source,
            cell=self._digests[result.code],
            factor=match.factor,
            unique=unique,
        )

    def find(
        self, tie: Tie, mention: Mention, code: int | None = None
    ) -> tuple[Match, bool] | None:
        """The result of a tie as it is now, and whether it is certainly the same result."""
        cells = [code] if code is not None else self._cells.get(tie.cell, [])
        near = [pool.results[0].code for pool in self.stage.scene(mention.block).near]
        if len(cells) > 1:  # the same code, several times over
            found = [hit for c in near if c in cells and (hit := self._in_cell(tie, c))]
            unchanged = [hit for hit in found if hit[0].result.text == tie.printed]
            if unchanged or not found:
                return unchanged[0] if unchanged else None
            return found[0][0], found[0][1] and len(self.stage.scene(mention.block).adjacent) == 1
        if cells:
            return self._in_cell(tie, cells[0])
        if self.stage.scene(mention.block).blind:
            return None
        return self._in_edited_cell(tie, near)

    def _in_cell(self, tie: Tie, code: int) -> tuple[Match, bool] | None:
        group = self._group(code, tie.label)
        if len(group) == tie.items > tie.item:
            return Match(group[tie.item], tie.factor), True
        # The label may hold a result itself: "best k = 5, accuracy 0.83".
        pool = self.stage.pools.get(code, Pool(()))
        renamed = [r for r in pool.results[:50] if r.label and tie.label.startswith(r.label)]
        renamed = [r for r in renamed if r.keys and tie.label.count(" ") == _label(r).count(" ")]
        if not renamed and len(pool.results) == 1 == tie.items:
            renamed = pool.results
        return (Match(renamed[0], tie.factor), False) if len(renamed) == 1 else None

    def _in_edited_cell(self, tie: Tie, near: list[int]) -> tuple[Match, bool] | None:
        """Look for the same label, or the same line of code, in the cells around the number."""
        hits = [hit for code in near if (hit := self._in_cell(tie, code))]
        same_line = [hit for hit in hits if hit[0].result.source == tie.code]
        if not hits:
            results = [r for code in near for r in self.stage.pools[code].results[:50]]
            hits = [
                (Match(r, tie.factor), True) for r in results if tie.code and r.source == tie.code
            ]
            return hits[0] if len(hits) == 1 == tie.items else None
        alike = same_line or [
            hit
            for hit in hits
            if (hit[1] and tie.label) or _likeness(hit[0].result.source, tie.code) >= _ALIKE
        ]
        unchanged = [hit for hit in alike if hit[0].result.text == tie.printed]
        if not alike:
            return None
        match, certain = (unchanged or alike)[0]
        return match, certain and len(alike) == 1 and (
            bool(same_line) or match.result.code == near[0]
        )


def judge_tie(mention: Mention, tie: Tie, match: Match, *, certain: bool) -> Judgement:
    """Compare a number with the present value of the result that it is tied to."""
    name = quoted(match.result)
    if mention.number.agrees(match.value):
        return Judgement("holds", f"it agrees with {name}", "history", match)
    if match.result.text == tie.printed:
        message = f"it was locked as {tie.stated}, and the code still gives {name}"
    else:
        message = f"it restated {tie.printed}, but the code now gives {name}"
    sure = certain and tie.unique and mention.number.digits >= 3
    return Judgement("wrong" if sure else "suspect", message, "history", match, fixable=sure)
