"""English number words."""

import re

_SMALL = (  # noqa: SIM905
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
).split()
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_VALUES = {word: n for n, word in enumerate(_SMALL)} | {
    word: 20 + 10 * n for n, word in enumerate(_TENS)
}
_SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9}

_TO_99 = rf"(?:(?:{'|'.join(_TENS)})(?:[-\s](?:{'|'.join(_SMALL[1:10])})\b)?|{'|'.join(_SMALL)})\b"
_TO_999 = rf"(?:(?:(?:a|{_TO_99})\s)?hundred\b(?:\s(?:and\s)?{_TO_99})?|{_TO_99})"
IN_WORDS = rf"\b(?:(?:a|{_TO_999})\s(?:{'|'.join(_SCALES)})\b(?:\s{_TO_999})?|{_TO_999})"


def value_of(words: str) -> int:
    """The value of a match of `IN_WORDS`."""
    total = group = 0
    for word in re.split(r"[-\s]", words.casefold()):
        if word == "hundred":
            group = (group or 1) * 100
        elif word in _SCALES:
            total, group = (group or 1) * _SCALES[word], 0
        else:
            group += _VALUES.get(word, 0)
    return total + group


def spelled(count: int) -> str:
    """In words where one or two are enough, and otherwise in digits."""
    if not 0 <= count < 100:
        return str(count)
    if count < 20:
        return _SMALL[count]
    tens, ones = divmod(count, 10)
    return _TENS[tens - 2] + (f"-{_SMALL[ones]}" if ones else "")
