"""What a line of unmarked text looks like: a sentence, a heading, or something printed."""

import re

_NUMBER = re.compile(r"(?<![\w.])[-+]?\d[\d.,]*+(?:e[-+]?\d+)?")
_WORD = re.compile(r"[^\W\d_]{2,}")
_BULLET = re.compile(r"\s*(?:[•◦▪‣*–-]|\d{1,3}[.)])\s+(?=\S)")
_NUMBERED_TITLE = re.compile(
    r"(?:\d{1,2}(?:\.\d{1,2})*[.):]?\s+[^\W\d_a-z]"
    r"|(?:step|part|chapter|section|exercise|example|question|problem|task|level|lesson|figure"
    r"|fig\.|table|listing)\s+\d+(?:\.\d+)*\s*(?:$|[.:)—–-]\s*(?:$|[^\W\d_])))",
    re.IGNORECASE,
)
_VALUE = re.compile(
    r"""[\[({<'"]|b['"]|[-+]?\.?\d|(?:True|False|None|nan|inf)$|[\w.]++\(|[-=_*]{4,}|dtype:"""
)
_LABELLED = re.compile(r"[^:=]{1,60}+[:=]\s*+(?:[-+$€£]?\.?\d|[\[({]|True|False|None|nan)")
_DIAGNOSTIC = re.compile(
    r"\S.{0,300}?:\d+: \w*Warning: |Traceback \(most recent|[A-Z]\w*(?:Error|Exception)(?::|\s{3})"
)
_OUTPUT_LABEL = re.compile(
    r"(?:(?:the |expected |sample |example |cell |console )?(?:outputs?|results?|prints)|out)"
    r"(?: is)?\s*:?|out\s*\[\d*\]:?",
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
    # Printed lines are short, or else mostly numbers.
    return words >= (3 if closed else 12) and words > 2 * len(_NUMBER.findall(text))


def is_heading(text: str) -> bool:
    """For a line that stands alone."""
    text = text.strip()
    if text.endswith("¶"):
        return len(text) <= 100
    short = len(text) <= 70 and not text.endswith((".", ":", ",", "!", ";"))
    formula = any(sign in text for sign in "=\\$|→")
    return short and not formula and (_is_numbered_title(text) or text[:1].isupper())


def _is_numbered_title(text: str) -> bool:
    title = _NUMBERED_TITLE.match(text)
    return bool(title) and not (text[0].isdigit() and text[title.end() - 1].islower())  # type: ignore[union-attr]


def is_data(text: str) -> bool:
    """Values, a labelled value or aligned columns, as programs print them."""
    text = text.strip()
    if is_sentence(text) or "\\" in text or text.startswith(("•", "$")):
        return False
    if "  " in text or "\t" in text:
        return not is_item(text) or not _WORD.search(text)
    if _is_numbered_title(text) or (is_item(text) and _WORD.search(text)):
        return False
    if _VALUE.match(text) or _LABELLED.match(text):
        return True
    return len(_NUMBER.findall(text)) >= max(len(_WORD.findall(text)), 1) and not is_heading(text)


def is_diagnostic(text: str) -> bool:
    return bool(_DIAGNOSTIC.match(text))


def is_output_label(text: str) -> bool:
    return bool(_OUTPUT_LABEL.fullmatch(text.strip(" \t*_#>")))
