"""Whether a sentence denies the words that a claim was located by."""

import re

_NEGATION = re.compile(
    r"\b(?:not|never|no|none|neither|nor|cannot|hardly|rarely|seldom|fails? to|\w+n't)\b", re.I
)
_CALLED_FALSE = re.compile(
    r"\b(?:(?:is|was|are|'s) (?:\w+ly |quite )?(?:false|untrue|wrong|incorrect|not (?:true|so))"
    r"(?=\s*(?:that\b|to\b|[.,:;!]|$))|myth|misconception|fallacy|(?:wrong|false|mistaken)ly)\b",
    re.I,
)
_CLAUSE_BREAK = re.compile(r"[,;:()]\s|\s-\s|\b(?:but|and|so|because|while|whereas)\b", re.I)


def denial(sentence: str, located: tuple[int, int], own_words: str) -> str | None:
    """The words that deny it, unless the claim's `own_words` show that its author knows of them.

    A negation counts in the located words' own clause, and only ahead of their end.
    """
    start, end = located
    clause = _CLAUSE_BREAK.split(sentence[:start])[-1] + sentence[start:end]
    for pattern, text in ((_CALLED_FALSE, sentence), (_NEGATION, clause)):
        found = pattern.search(" ".join(text.split()))
        if found and not pattern.search(own_words):
            return found[0]
    return None
