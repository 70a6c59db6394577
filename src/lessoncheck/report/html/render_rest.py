"""Put a block of reST into Markdown.

Docutils would need the whole document, Sphinx for its roles, and guarding against directives
that read files. A block at a time, the two languages differ in little.
"""

import re

from lessoncheck.report.html.render_markdown import role_text

LOOKS_LIKE_REST = re.compile(r":(?:class|func|meth|mod|ref|math):`|>`_")
_COMMENT = re.compile(r"^\.\. .*", re.MULTILINE)  # only pins are left in the prose
_INLINE = re.compile(
    r"""``(?P<literal>[^`]+)``
    | (?::(?P<role>[\w:-]{1,30}):)? `(?P<text>[^`]+)` (?P<link>__?)?
    | (?P<sign>[<$]|(?<!\w)_)""",
    re.VERBOSE,
)


def as_markdown(text: str) -> str:
    text = _COMMENT.sub("", text).rstrip()
    if text.endswith("::"):  # announces a literal block
        text = text[:-1] if text[-3:-2].strip() else text[:-2]
    return _INLINE.sub(_translated, re.sub(r"^#\. ", "1. ", text))


def _translated(found: re.Match[str]) -> str:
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
