"""Name a result in a way that outlasts the run, and find it again in another."""

import hashlib
from collections import defaultdict
from typing import NamedTuple

from lessoncheck.rules.numbers.anchors import ALIKE, Anchor, likeness
from lessoncheck.rules.numbers.mentions import Mention
from lessoncheck.rules.numbers.naming import Match
from lessoncheck.rules.numbers.results import Result
from lessoncheck.rules.numbers.results_in_view import FEW, RunResults
from lessoncheck.stores.lock import Tie


class Found(NamedTuple):
    match: Match
    certain: bool  # false if it may be another result than the one that was tied


def _label(result: Result) -> str:
    return " ".join([result.label, *sorted(result.keys)]).strip()


def _digest(code: str) -> str:
    return hashlib.sha256("".join(code.split()).encode(errors="replace")).hexdigest()[:12]


class Tracker:
    def __init__(self, results: RunResults) -> None:
        self.results = results
        self._digests = {index: _digest(code.source) for index, code in results.codes.items()}
        self._by_digest = defaultdict(list)
        for index, digest in self._digests.items():
            self._by_digest[digest].append(index)
        self._by_label: dict[str, dict[int, list[Result]]] = defaultdict(dict)
        for result in results.everything.results:
            self._by_label[_label(result)].setdefault(result.code, []).append(result)

    def _near(self, mention: Mention) -> list[int]:
        return [pool.code for pool in self.results.view(mention.block).near]

    def _copies(self, digest: str, mention: Mention) -> list[int]:
        """The cells with this code. Of several, the ones around the mention, nearest first."""
        cells = self._by_digest.get(digest, [])
        if len(cells) < 2:
            return cells
        return [code for code in self._near(mention) if self._digests[code] == digest]

    def tie(self, mention: Mention, anchor: Anchor, match: Match) -> Tie:
        result = match.result
        digest, cells = self._digests[result.code], self._by_label[_label(result)]
        copies = self._copies(digest, mention)
        return Tie(
            **anchor._asdict(),
            printed=result.text,
            label=_label(result),
            shared=len(cells) > 1,
            item=cells[result.code].index(result),
            items=len(cells[result.code]),
            code=result.source,
            cell=digest,
            copy=copies.index(result.code) if result.code in copies else len(copies),
            factor=match.factor,
            unique=False,
        )

    def find(self, tie: Tie, mention: Mention) -> Found | None:
        """The result of a tie, wherever its code now stands."""
        if tie.cell not in self._by_digest:
            blind = self.results.view(mention.block).blind
            return None if blind else self._in_edited_cell(tie, mention)
        copies = self._copies(tie.cell, mention)
        copy = tie.copy if len(self._by_digest[tie.cell]) > 1 else 0
        return self.in_cell(tie, copies[copy]) if copy < len(copies) else None

    def in_cell(self, tie: Tie, code: int) -> Found | None:
        group = self._by_label[tie.label].get(code, [])
        if len(group) == tie.items > tie.item:
            return Found(Match(group[tie.item], tie.factor), True)
        if tie.items > 1 or code not in self.results.pools:
            return None
        # The label has changed: it was reworded, or holds a result itself, as "best k = 5" does.
        few = self.results.pools[code].results[: 10 * FEW]
        by_code = [result for result in few if tie.code and result.source == tie.code]
        words = tie.label.rpartition(" ")[0]
        by_words = [result for result in few if result.keys and result.label == words]
        for results in (by_code, by_words, few):
            if len(results) == 1:
                return Found(Match(results[0], tie.factor), results is by_code)
        return None

    def _in_edited_cell(self, tie: Tie, mention: Mention) -> Found | None:
        """Look for the same label and the same expression, or one of them if it is telling."""
        near = self._near(mention)
        elsewhere = [] if len(self._by_label[tie.label]) > FEW else self._by_label[tie.label]
        cells = dict.fromkeys([*near, *elsewhere])
        hits = [hit for code in cells if (hit := self.in_cell(tie, code))]
        labelled = [hit for hit in hits if _label(hit.match.result) == tie.label]
        same_code = [hit for hit in hits if tie.code and hit.match.result.source == tie.code]
        if exact := [hit for hit in labelled if hit in same_code] or same_code:
            alone = len(exact) == 1 and (not tie.shared or exact[0].match.result.code in near[:1])
            return Found(exact[0].match, alone and exact[0].certain)
        if tie.label and not tie.shared and len(labelled) == 1:
            return labelled[0]
        for match, _ in hits[:1]:  # the nearest cell, if it prints something similar
            was, now = f"{tie.label} {tie.code}", f"{match.result.label} {match.result.source}"
            similar = tie.label == _label(match.result) != "" or likeness(was, now) >= ALIKE
            if similar and match.result.code in near[:1]:
                return Found(match, False)
        return None
