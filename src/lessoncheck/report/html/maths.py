"""Typeset TeX as MathML, which browsers draw without a script or a font of ours."""

import re
from html import escape

from math_core import LatexError, LatexToMathML

from lessoncheck.report.html.marks import CLOSING, OPENING, bare_text, untagged

MAX_LENGTH = 5000  # characters; a page of derivation is about 2,000
_GROUP = r"\{(?P<body>(?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\})*+)\}"
_DEFINITION = re.compile(
    r"\\(?:def|(?:re)?newcommand\*?|(?P<operator>DeclareMathOperator\*?))\s*+\{?(?P<name>\\\w++)\}?"
    rf"(?:\[(?P<count>\d)\]|(?P<parameters>(?:#\d)*+))\s*+{_GROUP}"
)
_TEXT = re.compile(rf"(?P<command>\\text[a-z]*+)\s*+{_GROUP}")
# What MathJax, and so Jupyter, accepts, in the words that math-core knows.
_RESPELLINGS = {
    r"\\[hm]box\b": r"\\text",
    r"\\((?:La)?TeX)\b": r"\\mathrm{\1}",
    r"(?<=color)\{#\w+\}": "{black}",
    r"\\pmb\b": r"\\boldsymbol",
    r"\\hdots\b": r"\\ldots",
    r"\\tag\*?\{([^{}]*)\}": r"\\qquad\\text{(\1)}",
    r"\\(?:eq)?ref\{([^{}]*)\}": r"\\text{(\1)}",
    r"\\(?:label|require)\{[^{}]*\}|\\no(?:number|tag)\b|\\(?:begin|end)\{equation\*?\}": "",
    r"\\(begin|end)\{(?:(?:fl)?align|split)\*?\}": r"\\\1{aligned}",
    r"\\(begin|end)\{(?:gather|multline)\*?\}": r"\\\1{gathered}",
    r"\\begin\{eqnarray\*?\}": r"\\begin{darray}{rcl}",
    r"\\end\{eqnarray\*?\}": r"\\end{darray}",
    r"(?<!\\)((?:\\\\)*+)\\\n": r"\1\\ ",
    r"\\(?!operatorname|hspace|\w*command|Declare)([a-zA-Z]++)\*": r"\\\1 *",
}
# No style gets through the cleaning, so those that carry meaning become attributes.
_STYLES = {
    "text-align: left": ' columnalign="left"',
    "text-align: right": ' columnalign="right"',
    "border-right": ' columnlines="solid"',
    "border-top": ' rowlines="solid"',
}
_MARKED_NUMBER = re.compile(rf"((?:{OPENING})++)([-+]?)([\d.,]++)(\\%)?((?:{CLOSING})++)")


class Maths:
    """The formulas of one lesson, in reading order: a macro holds from its definition on."""

    def __init__(self) -> None:
        self._converter = LatexToMathML(global_group=True, allow_unreliable_rendering=True)

    def typeset(self, tex: str, *, display: bool) -> str:
        """A marked number keeps its place in the formula. Any other mark takes in all of it."""
        bare = untagged(tex)
        formula = self._mathml(bare, display)
        if formula is None:
            return f"<code>{escape(tex)}</code>"
        if tex == bare:
            return formula
        # Tags stay whole only in \text, which is where the second attempt expects them already.
        attempts = (_MARKED_NUMBER.sub(r"\2{\\text{\1\3\5}}\4", tex), tex)
        grouped = untagged(_MARKED_NUMBER.sub(r"\2{\3}\4", tex))  # x^{23} is not x^23
        safe = not _DEFINITION.search(bare) and self._mathml(grouped, display) == formula
        for attempt in attempts if safe else ():
            marked = self._mathml(attempt, display)
            if marked and bare_text(marked) == bare_text(formula):
                return marked
        return "".join([*re.findall(OPENING, tex), formula, *re.findall(CLOSING, tex)])

    def _mathml(self, tex: str, display: bool) -> str | None:
        if len(tex) > MAX_LENGTH or _may_double(tex := _respelt(tex)):
            return None
        try:
            mathml = self._converter.convert_with_global_state(tex, displaystyle=display)
        except (LatexError, UnicodeError):
            return None
        # Only some browsers draw an enclosure, so the style sheet does it for all.
        mathml = re.sub(r"(?<=[</])menclose\b", "mrow", mathml)
        return re.sub(r'<mtd style="[^"]*"', _with_attributes, mathml)


def _may_double(tex: str) -> bool:
    """A macro that uses an argument twice can double its text until no memory is left."""
    uses = [re.findall(r"#.", it["body"], re.DOTALL) for it in _DEFINITION.finditer(tex)]
    elsewhere = re.search(r"(?<!\\)(?:\\\\)*+#", _DEFINITION.sub("", tex))
    return bool(elsewhere) or any(len(set(it)) < len(it) or "##" in it for it in uses)


def _respelt(tex: str) -> str:
    for pattern, replacement in _RESPELLINGS.items():
        tex = re.sub(pattern, replacement, tex)
    tex = _TEXT.sub(_plain_text, _DEFINITION.sub(_redefinable, tex))
    outside = re.sub(r"(?s)\\begin.*\\end|\\substack.*|\\&", "", tex)
    lines = "aligned" if "&" in outside else "gathered" if r"\\" in outside else None
    return f"\\begin{{{lines}}}{tex}\n\\end{{{lines}}}" if lines else tex


def _redefinable(found: re.Match[str]) -> str:
    parameters = found["parameters"] or "#1#2#3#4#5#6#7#8#9"[: 2 * int(found["count"] or 0)]
    body = rf"\operatorname{{{found['body']}}}" if found["operator"] else found["body"]
    return rf"\def{found['name']}{parameters}{{{body}}}"


def _plain_text(found: re.Match[str]) -> str:
    """In text, MathJax takes these signs as they stand, and dollar signs lead back to maths."""
    parts = re.split(r"(?<!\\)\$", found["body"])
    parts[::2] = (
        found["command"] + "{" + re.sub(r"(?<!\\)[_&%]", r"\\\g<0>", it) + "}" for it in parts[::2]
    )
    return "{" + "".join(parts) + "}"


def _with_attributes(cell: re.Match[str]) -> str:
    return "<mtd" + "".join(name for style, name in _STYLES.items() if style in cell[0])
