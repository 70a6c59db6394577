"""Text pasted from a web page: no markup but its bullets, and the TeX that came along."""

import re
from html import escape

from lessoncheck.report.html.maths import Maths

_ITEM = re.compile(r"(?:[•◦▪*-]|(?P<number>\d{1,3})[.)])\s++(?P<text>.*)", re.DOTALL)
# Between two prices, the second dollar sign follows a space or comes before a digit.
_FORMULA = re.compile(
    r"""\$\$(?P<display>[^$]++)\$\$
    | (?<![\w$-])\$(?P<dollars>[^\s$][^$\n]*+)(?<!\s)\$(?!\w)
    | \\\((?P<brackets>(?:[^\\\n]|\\[^()\n])++)\\\)""",
    re.VERBOSE,
)
_BARE_FORMULA = re.compile(r"\\(?:text|frac|hat|sum|math[a-z]+)\b[{_]")
_WORDS = re.compile(r" [a-z]{2,}+ [a-z]{2,}+ ")


def plain_block(text: str, maths: Maths) -> str:
    text = text.strip()
    if _BARE_FORMULA.match(text) and not _WORDS.search(text):
        return maths.typeset(text, display=True)
    item = _ITEM.fullmatch(text)
    if item is None:
        return f"<p>{plain_inline(text, maths)}</p>"
    entry = f"<li>{plain_inline(item['text'], maths)}</li>"
    return f'<ol start="{item["number"]}">{entry}</ol>' if item["number"] else f"<ul>{entry}</ul>"


def plain_inline(text: str, maths: Maths) -> str:
    parts, done = [], 0
    for found in _FORMULA.finditer(text):
        tex = found["display"] or found["dollars"] or found["brackets"]
        parts += [
            escape(text[done : found.start()]),
            maths.typeset(tex, display=bool(found["display"])),
        ]
        done = found.end()
    return "".join([*parts, escape(text[done:])])
