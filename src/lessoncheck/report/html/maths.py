"""Typeset TeX as MathML, which browsers draw without a script or a font of ours."""

import re
from contextlib import suppress
from html import escape

from math_core import LatexError, LatexToMathML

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


class Maths:
    """The formulas of one lesson, in reading order: a macro holds from its definition on."""

    def __init__(self) -> None:
        self._converter = LatexToMathML(global_group=True, allow_unreliable_rendering=True)

    def typeset(self, tex: str, *, display: bool) -> str:
        """What cannot be typeset is shown as its source."""
        if len(tex) <= MAX_LENGTH and not _may_double(respelt := _respelt(tex)):
            with suppress(LatexError, UnicodeError):
                mathml = self._converter.convert_with_global_state(respelt, displaystyle=display)
                # Only some browsers draw an enclosure, so the style sheet does it for all.
                mathml = re.sub(r"(?<=[</])menclose\b", "mrow", mathml)
                return re.sub(r'<mtd style="[^"]*"', _with_attributes, mathml)
        return f"<code>{escape(tex)}</code>"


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
