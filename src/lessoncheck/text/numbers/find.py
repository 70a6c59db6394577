"""Find every written number in a text. Which of them are results is for the caller to decide."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from lessoncheck.text.numbers.number import FROM_SUPERSCRIPT, POWER, Number, Style
from lessoncheck.text.numbers.spelled_out import IN_WORDS, value_of

_SPACE = r"(?:[ \u00a0\u202f\u2009~]|\\[,;: ]|&nbsp;|&thinsp;)"
_GAP = r"(?:[ \u00a0\u202f\u2009'’_]|\\[,; ]|&nbsp;|&thinsp;)"
_COMMA = r"(?:,|\{,\})"
_TEN_TO = (
    rf"10(?:\^\{{{POWER}\}}|\^\({POWER}\)|\^{POWER}|<sup>{POWER}</sup>|(?=[^\x00-\x7f]){POWER})"
)

# Digits and whatever may join them. `_pieces` decides whether that is one number or a list.
_RUN = re.compile(
    rf"(?:(?<![\w.)\]])\.)?[0-9]+(?:(?:\.|{_COMMA})[0-9]+|{_GAP}[0-9]{{3}}(?![0-9]))*"
)
_ONE_NUMBER = [
    re.compile(rf"(?P<whole>{whole})(?:(?P<point>{point})(?P<fraction>[0-9]+))?")
    for whole, point in [
        (r"[0-9]*(?P<group>)", r"\."),
        (rf"[1-9][0-9]{{0,2}}(?:(?P<group>{_COMMA})[0-9]{{3}})+", r"\."),
        (rf"[1-9][0-9]{{0,2}}(?:(?P<group>{_GAP})[0-9]{{3}})+", rf"\.|{_COMMA}"),
        (r"[1-9][0-9]{0,2}(?:(?P<group>\.)[0-9]{3})+", _COMMA),
        (r"[0-9]+(?P<group>)", _COMMA),
    ]
]
_ITEM = re.compile(r"[0-9]*\.[0-9]+(?:\.[0-9]+)*|[0-9]+")
_EITHER_WAY = re.compile(rf"([1-9][0-9]{{0,2}})(\.|{_COMMA})([0-9]{{3}})")
_VECTOR_OPENS = re.compile(r"(?:\[[-−0-9., ]*|(?P<item>[0-9],[-−]))\Z")
_VECTOR_CLOSES = re.compile(r"[-−0-9., ]{0,80}\](?!\()")  # not the text of a link
_NEXT_ITEM = re.compile(r",[-−][0-9]")
_PAIR = re.compile(r"\((?!0,[0-9]{2})[0-9]+,[0-9]{1,2}\)")
_BARE_POWER = re.compile(_TEN_TO)
_POWER = re.compile(
    rf"[eE]{POWER}(?![A-Za-z])|{_SPACE}?(?:[×x*·⋅]|\\times|\\cdot){_SPACE}?{_TEN_TO}"
)
_PERCENT_SIGN = re.compile(rf"{_SPACE}?\\{{0,2}}[%％]")
_PERCENT_WORD = re.compile(r"\$?\s?(?:%|per\s?cent\b|Prozent\b|pour\s?cent\b|por ciento\b)")
_SIGN = re.compile(
    r"(?:(?<![\w)\]}%°²³+\-–/])|(?<=\\approx)|(?<=\W_))(?P<sign>[-+−–])(?P<currency>\\?[$€£])?\Z"
)
_NAME = re.compile(
    r"(?<![A-Za-z])\\[A-Za-z]+\Z|[0-9]x\Z|(?P<name>[A-Za-z\u0370-\u03ff]_?|[0-9]_)\Z"
)
_HEDGE = re.compile(
    r"""(?:\b(?:about|around|roughly|approximately|approx\.?|nearly|almost|circa|ca\.|close\sto
    |etwa|ungefähr|rund|knapp|environ|près\sde|presque|aproximadamente|cerca\sde|alrededor\sde)
    |(?<!~)[~≈∼≃]|\\approx|\\simeq|\\sim|约|約)[\s*_`$€£\\(]*\Z""",
    re.IGNORECASE | re.VERBOSE,
)
_RANGE = re.compile(r"\s?(?:--?|–|to|±|\+/?-|\\pm|bis|à)\s?\\?[$€£]?")

_LOOK_BACK = 24  # characters: the longest hedge, with some markup after it
_LONGEST = 100  # characters: anything longer is an identifier or data, and overflows a float


def find_numbers(text: str, *, words: bool = False) -> list[Number]:
    """The numbers in `text`, in order. `words` adds those spelled out in English."""
    numbers = list(_in_digits(text))
    if words:
        numbers = sorted([*numbers, *_in_words(text)], key=lambda number: number.start)
    for at in range(1, len(numbers)):
        first, second = numbers[at - 1 : at + 1]
        if _RANGE.fullmatch(text, first.end, second.start):  # "about 70-80%"
            numbers[at - 1] = _marked(first, first.percent or second.percent, first.hedged)
            numbers[at] = _marked(second, second.percent, first.hedged or second.hedged)
    return numbers


def _marked(number: Number, percent: bool, hedged: bool) -> Number:
    other = number.continental and _marked(number.continental, percent, hedged)
    return replace(number, percent=percent, hedged=hedged, continental=other)


def _before(pattern: re.Pattern[str], text: str, at: int) -> re.Match[str] | None:
    return pattern.search(text, max(0, at - _LOOK_BACK), at)


def _in_digits(text: str) -> Iterator[Number]:
    done = 0
    for run in _RUN.finditer(text):
        for piece in _pieces(text, max(done, run.start()), run.end()):
            if piece.start() >= done and not _ends_a_name(text, piece.start()):
                number = _read(text, piece)
                done = number.end
                yield number


def _ends_a_name(text: str, at: int) -> bool:
    name = _before(_NAME, text, at)
    return bool(name and name["name"])


def _in_a_list(text: str, start: int, end: int) -> bool:
    """Whether the commas and spaces in a run part the items of a vector, as in [1,-1,1]."""
    opening = _before(_VECTOR_OPENS, text, start)
    return bool(
        (opening and (opening["item"] or _VECTOR_CLOSES.match(text, end)))
        or _NEXT_ITEM.match(text, end)
        or (start and _PAIR.match(text, start - 1))
    )


def _pieces(text: str, start: int, end: int) -> Iterator[re.Match[str]]:
    """One number if the run reads as one; otherwise the items of a list, such as 1,0,0,1."""
    if start >= end:
        return
    after_name = " " in text[start:end] and _ends_a_name(text, start)  # "F1 100%"
    if not (after_name or _in_a_list(text, start, end)) and end - start <= _LONGEST:
        for pattern in _ONE_NUMBER:
            if whole := pattern.fullmatch(text, start, end):
                yield whole
                return
    for item in _ITEM.finditer(text, start, end):
        plain = _ONE_NUMBER[0].fullmatch(text, *item.span())  # not so a version, such as 1.2.3
        if plain and len(item[0]) <= _LONGEST:
            yield plain


def _read(text: str, digits: re.Match[str]) -> Number:
    start, end = digits.span()
    whole, fraction = re.sub(r"[^0-9]", "", digits["whole"]), digits["fraction"] or ""
    if power := _BARE_POWER.match(text, start):
        whole, fraction = "1", ""
    else:
        power = _POWER.match(text, end)
    exponent = 0
    if power:
        exponent = int(re.findall(POWER, power[0])[-1].translate(FROM_SUPERSCRIPT))
        end = power.end()
    if suffix := _PERCENT_SIGN.match(text, end):
        end = suffix.end()
    if sign := _before(_SIGN, text, start):
        start = sign.start()
    group = digits["group"]
    style = Style(
        sign=sign["sign"] if sign else "",
        currency=(sign and sign["currency"]) or "",
        group=group,
        point=digits["point"] or ".",
        decimals=len(fraction),
        bare_point=not whole,
        power=power[0] if power else "",
        exponent=exponent,
        suffix=suffix[0] if suffix else "",
    )
    minus = "-" if style.sign.strip("+") else ""
    number = Number(
        text[start:end],
        start,
        end,
        Decimal(f"{minus}{whole or 0}.{fraction}e{exponent}"),
        percent=bool(suffix or _PERCENT_WORD.match(text, end)),
        hedged=bool(_before(_HEDGE, text, start)),
        style=style,
    )
    if power or not (parts := _EITHER_WAY.fullmatch(digits[0])):
        return number
    if group:
        value, style = number.value / 1000, replace(style, group="", point=group, decimals=3)
    else:
        value, style = number.value * 1000, replace(style, group=parts[2], point=",", decimals=0)
    return replace(number, continental=replace(number, value=value, style=style))


def _in_words(text: str) -> Iterator[Number]:
    for match in re.finditer(IN_WORDS, text, re.IGNORECASE | re.ASCII):
        yield Number(
            match[0],
            *match.span(),
            Decimal(value_of(match[0])),
            percent=bool(_PERCENT_WORD.match(text, match.end())),
            hedged=bool(_before(_HEDGE, text, match.start())),
        )
