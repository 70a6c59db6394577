"""How the lock knows a number: by the words of its sentence, so that paragraphs can move."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Mapping, Sequence
from dataclasses import replace
from operator import attrgetter
from typing import NamedTuple

from lessoncheck.rules.numbers.mentions import Mention
from lessoncheck.stores.lock import Tie
from lessoncheck.text.words import words_of

ALIKE = 0.5  # the share of its words that a reworded sentence, or an edited line, keeps
_FIGURE = re.compile(r"[-+−]?[0-9]+(?:[.,][0-9]+)*(?:[eE][-+]?[0-9]+)?(?:\s?%)?")
_TRIED = 20  # lost ties with one number's text: a bound on the work for each
# What a tie and a number must share, the surest first. A sentence may have moved among those
# that read alike, or else its number may have been changed.
_ROUNDS = (
    attrgetter("sentence", "nth", "stated", "repeat"),
    attrgetter("sentence", "nth", "stated"),
    attrgetter("sentence", "nth", "repeat"),
)


class Anchor(NamedTuple):
    """The fields of a `Tie` that say which number it is for."""

    sentence: str
    nth: int
    repeat: int
    stated: str


def anchors(mentions: Sequence[Mention]) -> dict[Mention, Anchor]:
    within: Counter[tuple[int, int]] = Counter()
    repeats: Counter[tuple[str, int]] = Counter()
    found = {}
    for mention in mentions:
        sentence = mention.sentence if mention.entry else _FIGURE.sub("#", mention.sentence)
        key = " ".join(sentence.split()), within[mention.block, mention.sentence_start]
        found[mention] = Anchor(*key, repeats[key], mention.number.text)
        within[mention.block, mention.sentence_start] += 1
        repeats[key] += 1
    return found


def likeness(first: str, second: str) -> float:
    ours, theirs = words_of(first), words_of(second)
    return len(ours & theirs) / (min(len(ours), len(theirs)) or 1)


def paired(places: Mapping[Mention, Anchor], ties: Sequence[Tie]) -> dict[Mention, Tie]:
    """The tie of each mention that has one."""
    pairs: dict[Mention, Tie] = {}
    for key in _ROUNDS:
        waiting: dict[object, deque[Tie]] = defaultdict(deque)
        for tie in ties:
            waiting[key(tie)].append(tie)
        free = {mention: anchor for mention, anchor in places.items() if mention not in pairs}
        alike = Counter((anchor.sentence, anchor.nth) for anchor in free.values())
        for mention, anchor in free.items():
            if group := waiting.get(key(anchor)):
                tie = group.popleft()
                # Among several, order is only a guess: the sentence may be one that is new.
                guessed = tie.stated != anchor.stated and alike[tie.sentence, tie.nth] > 1
                pairs[mention] = replace(tie, unique=False) if guessed else tie
        ties = [tie for group in waiting.values() for tie in group]

    # A sentence that was reworded around its number is known by that number.
    lost = defaultdict(list)
    for tie in ties:
        lost[tie.stated].append(tie)
    for mention, anchor in places.items():
        if mention not in pairs and (left := lost[anchor.stated]):
            share, tie = max((likeness(it.sentence, anchor.sentence), it) for it in left[:_TRIED])
            if share >= ALIKE or mention.precision >= 3:
                pairs[mention] = replace(tie, unique=tie.unique and share > 0)
                left.remove(tie)
    return pairs
