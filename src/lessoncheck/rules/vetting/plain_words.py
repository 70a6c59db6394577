"""Whether a text only states results, so that it is true whatever their values are.

The list is of words that are allowed. One that is missing can only cost a correction.
"""

import re

from lessoncheck.text.comparisons import COMPARING
from lessoncheck.text.numbers import Number

_TOKEN = re.compile(
    r"(?<!\d)[^\W\d_²][^\W\dA-Z_²]*|(?<!^)[<>]|[:;]-?[()]|[!?≤≥←-⯿\U0001f000-\U0001faff]"
)
_COMMENT_OR_STRING = re.compile(r"""#.*|"[^"\n]*"|'[^'\n]*'""")
_UNIT = re.compile(r"[\s*$`]+(?:[a-z]+ing )?[a-z]+s\b")
_GRAMMAR = """
    a an the of on in at to from for with and as is are was were be has have had it its this these
    we us you our your there here now each per s about around roughly approximately approx text
    mathrm so below
"""
_STATING = """
    get got give gave reach achieve obtain yield score return report print show see find found come
    came out use using getting learn train fit fitted predict compute measure contain take follow
    summarise summarize table result output value number model classifier data dataset set test
    validation cross fold row column sample example feature class point total overall percent mean
    average median standard deviation variance accuracy precision recall error rate loss squared
    absolute root r f auc roc mse rmse mae slope intercept coefficient correlation p unseen held
"""


def words_in(text: str) -> set[str]:
    """Its words, and the marks that pass a judgement, such as ✅ and >."""
    text = re.sub(r"[A-Z]{2,}(?![a-z])", lambda capitals: capitals[0].title(), text)
    return {word.lower() for word in _TOKEN.findall(text)}


def _inflected(text: str) -> set[str]:
    stems = {stem for word in words_in(text) for stem in (word, word.removesuffix("s"))}
    return {stem + ending for stem in stems for ending in ("", "s", "es", "d", "ed", "ing")}


def unit_after(text: str, count: Number) -> set[str]:
    """The "flowers" of "150 flowers"."""
    unit = _UNIT.match(text, count.end)
    return words_in(unit[0]) if unit else set()


def names_given(source: str, printed: str) -> set[str]:
    """What a cell calls things. Its `best_model` does not make "best" a plain word."""
    names = re.sub(r"[\W_]", " ", f"{_COMMENT_OR_STRING.sub(' ', source)} {printed}")
    return _inflected(COMPARING.sub(" ", names)) - _JUDGING


PLAIN = frozenset(words_in(_GRAMMAR) | _inflected(_STATING))
_JUDGING = _inflected(
    "no not all any if else top good bad high low first last positive negative significant reject "
    "overfit underfit perfect pass fail keep select choose chosen converge"
)
