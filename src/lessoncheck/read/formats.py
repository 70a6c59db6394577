"""Choose the reader for a file."""

import re
from pathlib import Path

from lessoncheck.model.lesson import Format

FORMATS: dict[str, Format] = {
    ".ipynb": "notebook",
    **dict.fromkeys((".md", ".markdown", ".mdx", ".myst", ".qmd", ".rmd"), "markdown"),
    ".py": "percent",
    ".rst": "rest",
    ".rest": "rest",
}

_START = r"(?<![^\r\n])"  # of a line, whatever ends the one before
_MARKED_CODE = re.compile(
    rf"{_START}[ \t>]*+(?:```|~~~++[ \t]*+[{{\w]|:::++\{{code|~~~++\s++[ \t>]*+\{{:|-++8<-)"
    r"|invisible-code-block|<pre\b|\{\{< *+include ",
    re.IGNORECASE,
)
_BARE_FENCE = re.compile(rf"{_START}[ \t>]*+~~~[ \t]*+[\r\n]")  # elsewhere, it may be a rule
_DIRECTIVE = re.compile(rf"{_START}\.\. [\w-]++::")
_UNMARKED_CODE = re.compile(
    rf"{_START}(?:(?:from [\w.]++ )?import [\w.]++(?: as \w++|, [\w, ]++)? *+(?![^\r\n#])"
    r"|def \w++\(|print\()"
)


def format_of(path: Path, text: str) -> Format:
    """Go by the suffix. Where it says nothing, or `.md` holds a pasted page, go by the text."""
    named = FORMATS.get(path.suffix.lower())
    if named not in (None, "markdown"):
        return named
    if named is None and _DIRECTIVE.search(text):
        return "rest"
    if _MARKED_CODE.search(text) or (named and _BARE_FENCE.search(text)):
        return "markdown"
    return "plain" if named is None or _UNMARKED_CODE.search(text) else "markdown"
