"""Put a block of reST into Markdown.

Docutils would need the whole document, Sphinx for its roles, and guarding against directives
that read files. A block at a time, the two languages differ in little.
"""

import re
import textwrap
from collections.abc import Sequence

from lessoncheck.report.html.markdown import role_text

LOOKS_LIKE_REST = re.compile(
    r":(?:class|func|meth|mod|ref|math):`|^\.\. [\w-]+::|>`_", re.MULTILINE
)
_RULE = re.compile(r"""([=\-~^"'`#*+.:_])\1{2,}""")
_DIRECTIVE = re.compile(r"\.\. +(?P<name>[\w-]+)::(?P<argument>.*)\n?(?P<body>(?s:.*))")
_OPTION = re.compile(r"^[ \t]*:[\w-]+:(?: .*)?$\n?", re.MULTILINE)
_INLINE = re.compile(
    r"""``(?P<literal>[^`]+)``
    | (?::(?P<role>[\w:-]{1,30}):)? `(?P<text>[^`]+)` (?P<link>__?)?
    | (?P<sign>[<$]|(?<!\w)_)""",
    re.VERBOSE,
)
_TITLED = ("topic", "admonition", "rubric", "sidebar")


def underline_of(text: str) -> str | None:
    """What sets a heading's level: its rule's character, twice if there is one above it too."""
    lines = [line.strip() for line in text.split("\n")]
    if len(lines) in (2, 3) and _RULE.fullmatch(lines[-1]):
        return lines[-1][0] * (len(lines) - 1)
    return None


def as_markdown(text: str, underlines: Sequence[str]) -> str:
    text = textwrap.dedent(text)
    if (underline := underline_of(text)) in underlines:
        level = min(underlines.index(underline) + 1, 5)
        return "#" * level + " " + _inline(text.split("\n")[-2].strip())
    if directive := _DIRECTIVE.fullmatch(text):
        return _directive(directive["name"], directive["argument"].strip(), directive["body"])
    if text.startswith("..") and not text.startswith(("...", ".. [")):  # a comment or a target
        return ""
    if text.endswith("::"):  # announces a literal block
        text = text[:-2] if text == "::" or text[-3].isspace() else text[:-1]
    return _inline(re.sub(r"^( *)#\. ", r"\g<1>1. ", text, flags=re.MULTILINE))


def _directive(name: str, argument: str, body: str) -> str:
    body = textwrap.dedent(_OPTION.sub("", body))
    if name == "math":
        return f"$${' '.join(f'{argument} {body}'.split())}$$"
    if name in ("image", "figure"):
        return f"![](<{argument}>)\n\n{_inline(body)}"
    if name in _TITLED:
        return f"###### {_inline(argument)}\n{_inline(body)}"
    return f"###### {name.capitalize()}\n{_inline(argument)}\n{_inline(body)}"


def _inline(text: str) -> str:
    return _INLINE.sub(_translated, text)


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
