"""Put a block of reST into Markdown.

Docutils would need the whole document, Sphinx for its roles, and guarding against directives
that read files. A block at a time, the two languages differ in little.
"""

import re
from collections.abc import Iterable, Mapping
from functools import partial

from lessoncheck.report.html.render_markdown import role_text

LOOKS_LIKE_REST = re.compile(r":(?:class|func|meth|mod|ref|math):`|>`_")
_COMMENT = re.compile(r"^(?:\.\. .*|\|$)", re.MULTILINE)  # a pin, or the spacer of a line block
_INLINE = re.compile(
    r"""``(?P<literal>[^`]+)``
    | (?::(?P<role>[\w:-]{1,30}):)? `(?P<text>[^`]+)` (?P<link>__?)?
    | \|(?P<name>\w[\w -]{0,80})\|_{0,2}
    | (?P<sign>[<$]|(?<!\w)_)""",
    re.VERBOSE,
)
_SUBSTITUTION = re.compile(r"[#\s]*+\.\. \|([^|]++)\| ++(image|replace|unicode):: ++(.{1,500})")


def substitutions_in(lines: Iterable[str]) -> dict[str, str]:
    """The Markdown that each `|name|` stands for."""
    defined = {}
    for name, kind, text in (it.groups() for it in map(_SUBSTITUTION.match, lines) if it):
        if kind == "unicode":
            text = re.sub(r"(?i)(?:0x|U\+|\\[xu])([\da-f]+) *", r"&#x\1;", text.partition(" ..")[0])
        defined[name] = f"![](<{text.strip()}>)" if kind == "image" else as_markdown(text, {})
    return defined


def as_markdown(text: str, substitutions: Mapping[str, str]) -> str:
    text = _COMMENT.sub("", text).rstrip()
    if text.endswith("::"):  # announces a literal block
        text = text[:-1] if text[-3:-2].strip() else text[:-2]
    return _INLINE.sub(partial(_translated, substitutions), re.sub(r"^#\. ", "1. ", text))


def _translated(substitutions: Mapping[str, str], found: re.Match[str]) -> str:
    if found["name"]:
        return substitutions.get(found["name"], found[0])
    if found["sign"]:  # means something in Markdown alone
        return "\\" + found["sign"]
    if found["literal"]:
        return found[0]
    text, shown = found["text"], role_text(found["text"])
    if found["role"] == "math":
        return rf"\({text}\)"
    if found["link"]:
        return f"[{shown}](<{text.rpartition('<')[2]})" if shown != text else f"[{text}]()"
    return f"`{shown}`" if found["role"] not in (None, "ref", "doc", "term") else f"*{shown}*"
