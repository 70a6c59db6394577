"""How the lock knows a number: by the words of its sentence, so that paragraphs can move."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from lessoncheck.rules.numbers.mentions import Mention
from lessoncheck.stores.lock import Tie
from lessoncheck.text.words import words_of

ALIKE = 0.5  # the share of its words that a reworded sentence, or an edited line, keeps
_FIGURE = re.compile(r"[-+−]?[0-9]+(?:[.,][0-9]+)*(?:[eE][-+]?[0-9]+)?(?:\s?%)?")
_TRIED = 20  # lost ties with one number's text: a bound on the work for each


class Anchor(NamedTuple):
    sentence: str = ""  # with its numbers masked; for a table, the row and column labels
    nth: int = 0  # which number of that sentence
    repeat: int = 0  # which of the sentences that read alike


def anchors(mentions: Sequence[Mention]) -> dict[Mention, Anchor]:
    within: Counter[tuple[int, int]] = Counter()
    repeats: Counter[tuple[str, int]] = Counter()
    found = {}
    for mention in mentions:
        sentence = mention.sentence if mention.entry else _FIGURE.sub("#", mention.sentence)
        key = " ".join(sentence.split()), within[mention.block, mention.sentence_start]
        found[mention] = Anchor(*key, repeats[key])
        within[mention.block, mention.sentence_start] += 1
        repeats[key] += 1
    return found


def likeness(first: str, second: str) -> float:
    ours, theirs = words_of(first), words_of(second)
    return len(ours & theirs) / (min(len(ours), len(theirs)) or 1)


def paired(places: Mapping[Mention, Anchor], ties: Sequence[Tie]) -> dict[Mention, Tie]:
    """The tie of each mention that has one."""
    mentions, locked = defaultdict(list), defaultdict(list)
    for mention, anchor in places.items():
        mentions[anchor.sentence, anchor.nth].append(mention)
    for tie in ties:
        locked[tie.sentence, tie.nth].append(tie)

    pairs: dict[Mention, Tie] = {}
    lost = defaultdict(list)
    for key, group in locked.items():
        for tie, owner in _owners(group, mentions[key]):
            if owner:
                pairs[owner] = tie
            else:
                lost[tie.stated].append(tie)

    # A sentence that was reworded around its number is known by that number.
    for mention, anchor in places.items():
        if mention not in pairs and (group := lost.get(mention.number.text, [])):
            share, tie = max((likeness(t.sentence, anchor.sentence), t) for t in group[:_TRIED])
            if share >= ALIKE or mention.precision >= 3:
                pairs[mention] = replace(tie, unique=tie.unique and share > 0)
                group.remove(tie)
    return pairs


def _owners(ties: list[Tie], alike: list[Mention]) -> Iterator[tuple[Tie, Mention | None]]:
    """Share out ties among sentences that read alike: by their numbers, and then by order."""
    free = dict(enumerate(alike))
    moved = []
    for tie in ties:
        if tie.repeat in free and free[tie.repeat].number.text == tie.stated:
            yield tie, free.pop(tie.repeat)
        else:
            moved.append(tie)
    by_text: dict[str, deque[int]] = defaultdict(deque)
    for at, mention in free.items():
        by_text[mention.number.text].append(at)
    changed = []
    for tie in moved:
        if by_text[tie.stated]:
            yield tie, free.pop(by_text[tie.stated].popleft())
        else:
            changed.append(tie)
    for tie in changed:
        # Among several, order is only a guess: the sentence may be another one that is new.
        yield replace(tie, unique=tie.unique and len(free) <= 1), free.pop(tie.repeat, None)
