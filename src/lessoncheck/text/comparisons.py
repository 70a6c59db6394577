"""Words that compare a number with something else, or pass a judgement on it."""

import re
from collections.abc import Sequence

from lessoncheck.text.numbers import Number

_MORE = (
    r"(?:better|worse|higher|lower|larger|smaller|bigger|greater|faster|slower|stronger|weaker"
    r"|more|less|fewer|ahead|behind|(?:above|below)(?![.,:;)])"  # not "as shown above."
    r"|besser|schlechter|höher|meilleure?|mieux|mejor)"
)
# These rank two things, whether or not the sentence gives both of their numbers.
RANKS = re.compile(
    r"\b(?:than|wins?|won|winner|loses|beat(?:s|en|ing)?|out(?:perform|scor)\w*|exceed\w*"
    r"|surpass\w*|leads(?!\sto)|trails|gewinnt|gagne"
    rf"|(?:is|are|was|were|do|does|did|perform\w*|scores?)\s(?:\w+\s)?(?:the\s)?"
    rf"(?:{_MORE}|best|worst|highest|lowest|same))\b",
    re.IGNORECASE,
)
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
JUDGES = re.compile(
    r"\b(?:(?<=\s)so|so\s(?:we|it|this|that)|therefore|thus|hence|means|suggests?|indicates?"
    r"|impl(?:y|ies)|(?:which|that)(?:\sis|['’]s|\sleaves)|good|great|excellent|impressive|decent"
    r"|fine|bad|poor\w*|well|strong\w*|weak\w*|high|low|large|small|huge|tiny|perfect\w*|flawless"
    r"|(?:in)?significant\w*|reject\w*|(?:over|under)fit\w*|fits|meets?|clears?|tops|enough|too"
    r"|very|only|almost|nearly|hardly|barely|just|all|every|no|not|none|few|most|majority|times"
    r"|(?:im|un)?balanced|odd|even|equal\w*|best|worst|gains?|wins?)\b"
    r"|!|[:;]-?[()]|[☀-➿\U0001f000-\U0001faff]",
    re.IGNORECASE,
)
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
    return bool(compares) and not _is_an_amount(sentence, changed)


def _is_an_amount(sentence: str, number: Number) -> bool:
    """Whether the number is the comparison itself, as in "2.6 times worse" or "by 3 points"."""
    by = _BY.search(sentence, max(0, number.start - 24), number.start)
    return bool(by) or any(it.match(sentence, number.end) for it in (_FACTOR, _DIFFERENCE))
