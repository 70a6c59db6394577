"""What a number does in its sentence: name something, state a result, or something in between."""

import re
from typing import Literal

from lessoncheck.text.numbers import Number

# A name is a version, year, reference or the like. The last four may happen to equal a result,
# but do not claim to, so they are never accused.
Role = Literal[
    "name", "result", "just over", "just under", "bound", "setting", "supposition", "citation"
]
BOUNDS = ("bound", "just over", "just under")

REACH = 200  # characters either side: a long sentence, and a bound on the work for each number
_LOOK = 48  # characters either side: a few words
_MARKS = r"[\s*_`$€£\\(~≈]*"
_ABOUT = r"(?:(?:about|around|roughly|approximately|just|only|the|an?)\s+)?"


def _ending(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?:{pattern}){_MARKS}\Z", re.IGNORECASE)


_NAMED_BY = _ending(
    r"\b(?:section|chapter|ch|fig|figure|table|eq|equation|exercise|question|step|part|page|pp"
    r"|lesson|lecture|level|week|lab|example|problem|theorem|appendix|listing|notebook|algorithm"
    r"|definition|abschnitt|kapitel|abbildung|chapitre"
    r"|version|release|python|numpy|pandas|scipy|scikit-learn|sklearn|matplotlib|tensorflow|tf"
    r"|keras|pytorch|torch|cuda|ubuntu|cc[ -]by(?:-\w\w)*|sharealike|apache"
    r"|january|february|march|april|may|june|july|august|september|october|november|december"
    r")\s|\b(?:ch|fig|eq|pp?)\.\s?|[§#]"
)
_DATED = _ending(
    r"\b(?:in|since|from|until|by|before|after|year|updated|published|(?-i:[A-Z][a-z]+),?)\s|[(,–-]"
    r"|[0-9]{4}\s(?:to|and)"
)
_GLUED_TO = re.compile(
    r"""(?:(?:\^|(?<=[\w}])_)[{(]?|<sup>                             # an exponent or an index
    | (?:(?<![A-Za-z\\])[A-Za-z] | [A-Za-z]\} | \\(?!left|[Bb]ig|approx)[A-Za-z]+)
      (?:\\left)?\((?:[-0-9.]+,\s?)*                    # a function's argument
    | [A-Za-z][-/.] | [0-9]: | [0-9]{4}-(?:[0-9]{2}-)?  # part of a name, a time or a date
    | (?:width|height)=\W?)\Z""",
    re.VERBOSE,
)
_NAMES_NEXT = re.compile(
    r"(?:st|nd|rd|th|[dD]|-(?:NN|[dD]))\b|[:a-w][0-9]|-[0-9]{2}-|[._][A-Za-z]{2}"
)
_LINE_START = re.compile(r"(?:\A|\n)[\s#*_>(•-]*\Z")
_BOUND = _ending(
    r"\b(?:over|above|below|under|than|least|most|up\s+to|within|beyond|exceed\w*|near"
    rf"|über|unter|als|plus\s+de|moins\s+de)\s++(?!\(){_ABOUT}|(?<![-=])[<>≤≥]=?|\\[lg]eq?|&[lg]t;"
)
_JUST = r"\b(?:just|slightly|a\s+(?:little|bit))\s+"
_JUST_OVER = _ending(rf"{_JUST}(?:over|above|(?:more|higher)\s+than)")
_JUST_UNDER = _ending(rf"{_JUST}(?:under|below|(?:less|lower)\s+than)")
_BOUND_NEXT = re.compile(
    r"[$*]*(?:\+(?!/?-)|\s+or\s+(?:more|less|higher|lower|better|above|below))"
)
_EXPLAINS_SCALE = re.compile(
    r"\b(?:means|perfect|rang(?:e|ing)|between|indicat|correspond)", re.IGNORECASE
)
_RANGE_END = _ending(r"\bbetween(?:\W+[0-9.]+\W+and)?")
_SETTING = _ending(
    r"\b(?:alpha|lambda|gamma|epsilon|learning[ _]rate|test_size|dropout|momentum|seed"
    r"|random_state|significance\s+level|cut-?off|hold(?:s|ing)?\s+out)\W{0,3}(?:of|to|is|=)?"
    r"|\bset(?:s|ting)?\s[^.,;]{1,30}\sto"
)
_SHARE = _ending(r"\b(?:top|bottom|first|last|middle)")
_SETTING_NEXT = re.compile(
    r"[$*]*[\s-]+(?:confiden(?:ce|t)|certain|sure|credible|CI\b|significance|level|prediction\s+int|interval"
    r"|quantile|percentile|threshold|(?:train\w*[/ -])?(?:test\s+)?split"
    r"|(?:of\s+the\s+\w+\s+)?(?:for|to)\s+(?:train|test|validat))"
    r"|[$*]*\s?(?:[mµμn]?s|secs?|(?<=[0-9])min|(?:milli|micro)?seconds?"  # a timing
    r"|(?:x|×|times)\s+(?:faster|slower))\b"
)
SUPPOSING = re.compile(
    r"\b(?:if|suppose|supposing|imagine|assum\w+|would|could|might|may|say|e\.g|hypothetical\w*|try"
    r"|goal|exercise|aim|wants?|requires?|thumb"
    r"|wenn|(?-i:Falls)|angenommen|wäre|würde|si|supposons)\b",
    re.IGNORECASE,
)
_GENERALISING = re.compile(r"\b(?:typical\w*|usually|often)\b", re.IGNORECASE)
_CITING = re.compile(
    r"\b(?:paper|study|literature|published|state.of.the.art|last\s+time"
    r"|(?:previous|last|earlier|other|next)\s+(?:lesson|chapter|lecture|notebook|week|run|version))\b",
    re.IGNORECASE,
)
# "If we run this, we get 0.83" supposes nothing.
_INVITING = re.compile(r"\bif\s+(?:we|you)\s+(?:now\s+)?(?:look|run|check|print)\b", re.IGNORECASE)


def _mood(before: str, after: str) -> Role:
    """A sentence may cite, ask or suppose, rather than state. An afterthought does not count."""
    words = _INVITING.sub("", before) + after.partition(", ")[0]
    if _CITING.search(words):
        return "citation"
    asks = after.rstrip("*_) \n").endswith("?")
    supposes = SUPPOSING.search(words) or _GENERALISING.search(words)
    return "supposition" if asks or supposes else "result"


def role_of(number: Number, text: str, sentence: tuple[int, int], *, heading: bool = False) -> Role:
    def after(pattern: re.Pattern[str]) -> bool:
        return bool(pattern.search(text, max(0, number.start - _LOOK), number.start))

    def before(pattern: re.Pattern[str]) -> bool:
        return bool(pattern.match(text, number.end, number.end + _LOOK))

    if after(_GLUED_TO) and not (number.percent and text[number.start - 1] in "-/("):
        return "name"
    if not number.percent:
        marker = heading or text[number.end : number.end + 1] in (".", ")")
        whole = number.text.isdigit()
        if (
            before(_NAMES_NEXT)
            or (number.text[0] != "0" and after(_NAMED_BY))
            or (marker and (whole or heading) and after(_LINE_START))
            or (whole and 1900 <= number.value <= 2099 and after(_DATED))
        ):
            return "name"
    if after(_SETTING) or before(_SETTING_NEXT) or (number.percent and after(_SHARE)):
        return "setting"
    start, end = max(sentence[0], number.start - REACH), min(sentence[1], number.end + REACH)
    mood = _mood(text[start : number.start], text[number.start : end])
    if (
        number.digits < 3
        and number.meant in (0, 0.5, 1)
        and _EXPLAINS_SCALE.search(text, start, end)
    ):
        return "bound"  # "a score of 1.0 is perfect"
    if not ((number.digits < 2 and after(_RANGE_END)) or after(_BOUND) or before(_BOUND_NEXT)):
        return mood
    if mood != "result":
        return "bound"
    return "just over" if after(_JUST_OVER) else "just under" if after(_JUST_UNDER) else "bound"
