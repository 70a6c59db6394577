"""What a line of unmarked text looks like: a sentence, a heading, or something printed."""

import re

from lessoncheck.source.names import names_in

_NUMBER = re.compile(r"(?<![\w.])[-+]?\d[\d.,]*+(?:e[-+]?\d+)?")
_WORD = re.compile(r"[^\W\d_]{2,}")
_BULLET = re.compile(r"\s*(?:[•◦▪‣*–-]|\d{1,3}[.)])\s+(?=\S)")
_NUMBERED_TITLE = re.compile(
    r"\d{1,2}(?:\.\d{1,2})*[.):]?\s+[A-ZÀ-ÞΑ-ΩА-Я]"
    r"|(?i:step|part|chapter|section|exercise|example|question|problem|task|level|lesson|figure"
    r"|fig\.|table|listing)\s+\d+(?:\.\d+)*\s*(?:$|[.:)—–-]\s*(?:$|[^\W\d_]))"
)
_VALUE = re.compile(
    r"""[\[\]<']|\((?![^\W\d][\w ]*+\))|\{(?:['"\d(}]|$)|b'|\.\.\.$|[-+]?\.?\d"""
    r"|(?:True|False|None|nan|inf)$|[\w.]++\(|[-=_*]{4,}|(?:(?:Name|Length|Freq): .*)?dtype:"
)
_LABELLED = re.compile(
    r"[^:=(]{1,60}+(?:\([^()]*+\) ?)?[:=]\s*+(?:[-+$€£]?\.?\d|[\[({]|True|False|None|nan)"
)
_DIAGNOSTIC = re.compile(
    r"\S.{0,300}?(?::\d+: \w*Warning|\.py:\d+: \w+): |Traceback \(most recent"
    r'|\s*+(?:File "|Cell In ?\[).*, line \d'
    r"|[A-Z]\w*(?:Error|Exception)(?::|\s{3})"
)
_REPR = re.compile(
    r"(?:[\[({].{0,200}?)?(?<![\w.])(?:[A-Z]\w*+|array|tensor|matrix|dtype|dict_\w++|frozenset"
    r"|(?:np|numpy)\.[a-z]+(?:\d+|_)|datetime\.\w+|tf\.Tensor|torch\.Size)\("
)
_REPR_NAME = re.compile(
    r"[A-Z]\w*[a-z]\w*|[A-Z]{3,}|array|tensor|matrix|dtype|dict_\w+|frozenset|np|numpy|tf|torch"
    r"|datetime|nan|inf|object|bool|string|u?int\d+|float\d+"
)
_SAYS_OUTPUT = re.compile(
    r"\b(?:outputs?|prints?|printed|gives|giving|returns|produces|yields|displays|results?"
    r"|resulting|answer is|(?:which|this|that|it) shows"
    r"|(?:we|you)(?:'ll| will| should)? (?:get|see|obtain))\b",
    re.IGNORECASE,
)
_SAYS_OTHERWISE = re.compile(
    r"\b(?:files?|folders?|director(?:y|ies)|commands?|install\w*|would|instead|without|format"
    r"|formula|equation|(?:type|enter|paste|run) the following"
    r"|if(?! (?:you|we) (?:now )?(?:run|execute) (?:it|this|that|the code)\b))\b",
    re.IGNORECASE,
)
# Buttons and prompts that a page puts around a cell, and that are copied with it.
_FURNITURE = re.compile(
    r"In ?\[[\d ]*+\]:?|\[ ?\d*+\]:"
    r"|(?:copy|run)(?: code| to clipboard)?|copied!?|try it(?: yourself)?\W*",
    re.IGNORECASE,
)
_OUTPUT_LABEL = re.compile(
    r"(?:(?:the |expected |sample |example |cell |console )?(?:outputs?|results?|prints)|out|stdout"
    r"|output (?:of|from) [\w ]{1,25}"
    r"|ausgabe|ergebnis|salida|resultado|sortie|résultat|saída|risultato|uitvoer|wynik"
    r"|вывод|результат|输出|结果|出力|結果|출력|결과)"
    r"(?: is)?\s*[:：]?|out\s*\[\d*\]:?",
    re.IGNORECASE,
)


def is_item(text: str) -> bool:
    return bool(_BULLET.match(text))


def is_sentence(text: str) -> bool:
    text = text.strip()
    if text.endswith(("。", "！", "？", "：")):
        return True
    words = len(_WORD.findall(text))
    if text.startswith(("[", "{", "<", "array(")) or "   " in text:
        return False
    closed = text.rstrip("\"'”’)*_").endswith((".", "!", "?", ":")) and not text.endswith("...")
    if closed and words >= 6 and text[0].isupper():
        return True
    # Printed lines are short, or else mostly numbers.
    return words >= (3 if closed else 12) and words > 2 * len(_NUMBER.findall(text))


def is_heading(text: str) -> bool:
    """For a line that stands alone."""
    text = text.strip()
    if text.endswith("¶"):
        return len(text) <= 100
    short = len(text) <= 70 and not text.endswith((".", ":", ",", "!", ";"))
    formula = any(sign in text for sign in "=\\$|→")
    worded = text[:1].isupper() and not re.search(r"\d\.\d\d", text)
    return short and not formula and (worded or bool(_NUMBERED_TITLE.match(text)))


def is_data(text: str) -> bool:
    """Values, a labelled value or aligned columns, as programs print them."""
    text = text.strip()
    if is_sentence(text) or "\\" in text or re.match(r"[•$]|(?:19|20)\d\d [^\W\d]\D*+$", text):
        return False
    if "  " in text or "\t" in text:
        return not is_item(text) or not _WORD.search(text)
    if _NUMBERED_TITLE.match(text) or (is_item(text) and _WORD.search(text)):
        return False
    words, numbers = len(_WORD.findall(text)), len(_NUMBER.findall(text))
    if _VALUE.match(text):
        return not text[0].isdigit() or words <= 2 * numbers + 1
    if _LABELLED.match(text):
        return words <= 2 * numbers + 3 or text.endswith(("]", ")", "}"))
    return numbers >= max(words, 1) and not is_heading(text)


def is_value(text: str) -> bool:
    """Opens like a number, a list or the like, and not with a year or a count in a sentence."""
    worded = _NUMBERED_TITLE.match(text) or re.match(
        r"\d++(?:[:)]| [^\W\d]\D*+)$|.*\\[a-z]{3}", text
    )
    return bool(_VALUE.match(text)) and not worded


def is_literal(text: str) -> bool:
    """Numbers and truth values, alone or in containers."""
    plain = re.sub(r"True|False|None|nan|array|(?<=\d)e", "", text)
    quoted = re.sub(r"'[^']*+'", "", plain) if plain.startswith(("[", "(", "{", "<")) else plain
    is_sum = re.search(r"[-+] |\d[-+]", text)
    return bool(text.strip() and not is_sum and re.fullmatch(r"[-+\d\s.,:()\[\]{}]*", quoted))


def is_repr(source: str) -> bool:
    """`LinearRegression()` and `array([1, 2])` parse as calls, but are how values are shown."""
    return bool(_REPR.match(source)) and all(map(_REPR_NAME.fullmatch, names_in(source).read))


def is_diagnostic(text: str) -> bool:
    return bool(_DIAGNOSTIC.match(text))


def is_output_label(text: str) -> bool:
    return bool(_OUTPUT_LABEL.fullmatch(text.strip(" \t*_#>\"'")))


def is_furniture(text: str) -> bool:
    return bool(_FURNITURE.fullmatch(text.strip()))


def speaks_of_output(sentence: str) -> bool:
    return bool(_SAYS_OUTPUT.search(sentence)) and not _SAYS_OTHERWISE.search(sentence)


def announces_output(text: str) -> bool:
    """A short line such as "This prints:"."""
    return len(text) < 80 and text.endswith(":") and speaks_of_output(text)
