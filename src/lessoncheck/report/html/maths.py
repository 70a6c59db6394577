"""Typeset TeX as MathML, which browsers draw without a script or a font of ours."""

import re
from html import escape

from lessoncheck.report.html.marks import CLOSING, OPENING, untagged, words_of

MAX_LENGTH = 5000  # characters; a page of derivation is about 2,000
_MACRO = re.compile(r"\\(?:def|(?:re)?newcommand|newenvironment)\b")  # can expand without end
_NUMBERING = re.compile(r"\\(?:label|tag)\{[^{}]*\}|\\nonumber\b|\\(?:begin|end)\{equation\*?\}")
_ALIGNED = re.compile(r"(\\(?:begin|end))\{(?:aligned|align|eqnarray\*?|gather\*?)\}")
_MARKED_NUMBER = re.compile(rf"((?:{OPENING})++)([-+]?)([\d.,]++)(\\%)?((?:{CLOSING})++)")


def typeset(tex: str, *, display: bool) -> str:
    """A marked number keeps its place in the formula. Any other mark takes in all of it."""
    bare = untagged(tex)
    formula = _mathml(bare, display)
    if formula is None:
        return f"<code>{escape(tex)}</code>"
    if tex == bare:
        return formula
    # Tags stay whole only in \text, which is where the second attempt expects them already.
    for attempt in (_MARKED_NUMBER.sub(r"\2{\\text{\1\3\5}}\4", tex), tex):
        marked = _mathml(attempt, display)
        if marked and words_of(marked) == words_of(formula):
            return marked
    return "".join([*re.findall(OPENING, tex), formula, *re.findall(CLOSING, tex)])


def _mathml(tex: str, display: bool) -> str | None:
    from latex2mathml.converter import convert

    if len(tex) > MAX_LENGTH or _MACRO.search(tex):
        return None
    tex = _ALIGNED.sub(r"\1{align*}", _NUMBERING.sub("", tex))
    try:
        return convert(tex, display="block" if display else "inline")
    except Exception:  # its errors share no base class, and the source is a fair fallback
        return None
