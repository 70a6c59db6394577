"""Whether a sentence denies the words that a claim was located by."""

import re

from lessoncheck.claims.binding import Binding
from lessoncheck.claims.passages import flatten
from lessoncheck.model.lesson import Prose

_NEGATION = re.compile(
    r"\b(?:not|never|no|none|neither|nor|cannot|hardly|rarely|seldom|fails? to|\w+n't)\b", re.I
)
_CALLED_FALSE = re.compile(
    r"\b(?:(?:is|was|are|'s) (?:\w+ly |quite )?(?:false|untrue|wrong|incorrect|not (?:true|so))"
    r"(?=\s*(?:that\b|to\b|[.,:;!]|$))|myth|misconception|fallacy|(?:wrong|false|mistaken)ly)\b",
    re.I,
)
_CLAUSE_BREAK = re.compile(r"[,;:()]\s|\s-\s|\b(?:but|and|so|because|while|whereas)\b", re.I)


def denial(binding: Binding) -> str | None:
    """The words that deny it, unless the claim's own words show that its author knows of them.

    A negation counts in the located words' own clause, and only ahead of their end.
    """
    claim = binding.claim
    own_words = ". ".join(
        [claim.paraphrase, *(words for it in claim.locators for words in it.quotes)]
    )
    for sighting in binding.sightings:
        if sighting.located and isinstance(sighting.passage.block, Prose):
            sentence, (start, end) = sighting.passage.flat, sighting.located
            clause = _CLAUSE_BREAK.split(sentence[:start])[-1] + sentence[start:end]
            for pattern, text in ((_CALLED_FALSE, sentence), (_NEGATION, clause)):
                found = pattern.search(" ".join(text.split()))
                if found and not pattern.search(flatten(own_words)):
                    return found[0]
    return None
