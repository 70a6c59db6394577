"""Whether a corrected number would make the words around it false, as in "A wins, 0.80 to 0.84"."""

import re
from collections.abc import Sequence
from itertools import pairwise

from lessoncheck.text.markup import visible
from lessoncheck.text.numbers import Number, find_numbers
from lessoncheck.text.sentences import sentence_spans

_MORE = (
    r"(?:better|worse|higher|lower|larger|smaller|bigger|greater|faster|slower|stronger|weaker"
    r"|more|less|fewer|ahead|behind|above|below|besser|schlechter|höher|meilleure?|mieux|mejor)"
)
# These rank two things, whether or not the sentence gives both of their numbers.
RANKS = re.compile(
    r"\b(?:than|wins?|won|winner|loses|beat(?:s|en|ing)?|out(?:perform|scor)\w*|exceed\w*"
    r"|surpass\w*|leads(?!\sto)|trails|gewinnt|gagne"
    rf"|(?:is|are|was|were|do|does|did|perform\w*|scores?)\s(?:\w+\s)?(?:the\s)?"
    rf"(?:{_MORE}|best|worst|highest|lowest|same))\b",
    re.IGNORECASE,
)
# These compare only where there are two numbers.
_RELATES = re.compile(
    rf"\b(?:{_MORE}|best|worst|highest|lowest|against|versus|vs|compared?|over|under|from|only|same"
    r"|equal\w*|match\w*|ties?|up|down|ris\w+|rose|f[ae]ll\w*|drop\w*|gr[eo]w\w*|improv\w+"
    r"|(?:in|de)creas\w+|reduc\w+|als|gegen\w*|contre|que)\b|[<>≤≥→]|\\[lg]eq?\b",
    re.IGNORECASE,
)
_FACTOR = re.compile(r"[$*`\s]*(?:times\b|-?fold\b|[x×](?!\w))")
_DIFFERENCE = re.compile(rf"[$*`\s]*(?:(?:percentage\s)?points?\s)?{_MORE}\b")
_BY = re.compile(r"\bby\s+(?:[a-z]+\s+)?[$*`]*\Z")
_CHANGES = re.compile(
    rf"\b(?:{_MORE}|up|down|ris(?:es?|en|ing)|rose|f[ae]ll\w*|drop(?:s|ped)?|gr[eo]w\w*|improv\w+"
    r"|(?:in|de)creas\w+|reduc\w+|climb\w*|jump\w*|still|again|unchanged|stays?|remains?)\b",
    re.IGNORECASE,
)
COMPARING = re.compile(f"{RANKS.pattern}|{_RELATES.pattern}", re.IGNORECASE)
_BOUND = re.compile(
    r"(?:\b(?:over|under|above|below|than|least|most|nearly|almost|within|up\sto|exceeds?)"
    r"|[<>≤≥]=?|\\[lg]eq?)[\s$*`]*\Z",
    re.IGNORECASE,
)


def is_a_bound(sentence: str, number: Number) -> bool:
    """As in "over 0.93", which the rounded value need not make true."""
    return bool(_BOUND.search(sentence, max(0, number.start - 16), number.start))


def ranks_unseen(sentence: str, numbers: Sequence[Number], changed: Number) -> bool:
    """Whether it compares the number with something for which it gives none."""
    if any(it is not changed and it.measured == changed.measured for it in numbers):
        return False
    compares = RANKS.search(sentence) or _CHANGES.search(sentence)
    return bool(compares) and _break_even(sentence, changed) is None


def comparison_may_turn(before: str, after: str) -> bool:
    """Whether a comparison in the prose `before` may be false with the numbers of `after`.

    Give all of a sentence's corrections at once: two that are harmless alone can cross.
    """
    old, new = (
        [text[start:end] for start, end in sentence_spans(text)]
        for text in (visible(before), visible(after))
    )
    return len(old) != len(new) or any(map(_may_turn, old, new))


def _may_turn(before: str, after: str) -> bool:
    old, new = find_numbers(before, words=True), find_numbers(after, words=True)
    if len(old) != len(new):
        return True
    pairs = list(zip(old, new, strict=True))
    changed = [(was, now) for was, now in pairs if was.meant != now.meant]
    # "2.6 times worse" and "3 points higher" hold their comparison in the number itself.
    amounts = {was: level for was in old if (level := _break_even(before, was)) is not None}
    if any(
        _order(was.meant, amounts[was]) != _order(now.meant, amounts[was])
        for was, now in changed
        if was in amounts
    ):
        return True
    values = [(was, now) for was, now in pairs if was not in amounts]
    kinds = {was.measured for was, _ in changed if was not in amounts}
    if not kinds:
        return False
    if not RANKS.search(before):
        return bool(_RELATES.search(before)) and _reordered(values)
    # Where the other side has no number, nothing shows that the ranking stands.
    return _reordered(values) or sum(was.measured in kinds for was, _ in values) < 2


def _break_even(sentence: str, number: Number) -> float | None:
    """The value at which the two sides are level, if the number is their ratio or difference."""
    if _FACTOR.match(sentence, number.end):
        return 1
    by = _BY.search(sentence, max(0, number.start - 24), number.start)
    return 0 if by or _DIFFERENCE.match(sentence, number.end) else None


def _reordered(pairs: Sequence[tuple[Number, Number]]) -> bool:
    values = sorted((was.meant, now.meant) for was, now in pairs)
    return any(_order(a[0], b[0]) != _order(a[1], b[1]) for a, b in pairwise(values))


def _order(first: float, second: float) -> int:
    return (first > second) - (first < second)
