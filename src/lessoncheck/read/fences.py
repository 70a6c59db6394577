"""Find the fenced and indented blocks of Markdown, and read their info strings."""

import re
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from lessoncheck.model.errors import UnreadableLessonError
from lessoncheck.read.draft import MAX_NESTING
from lessoncheck.read.lines import Line, Lines, joined
from lessoncheck.read.listings import Label, names_output
from lessoncheck.read.markers import flag_marks, option_marks

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import StateBlock

_RAW_HTML = re.compile(r"<!--|<(?:pre|script|style)\b", re.IGNORECASE)
_MAY_HAVE_CODE = re.compile(
    r"```|~~~|(?:\A|\n\n|^#.*\n)[ \t]*\n?(?: {4}| {0,3}\t)|\n\s+\n[ \t]", re.M
)
_ATTRIBUTE = re.compile(
    r"""([\w.-]++) ?= ?("[^"]*+"|'[^']*+'|c?[(\[][^])]*+[])]|[^\s,}]*+)|([^\s,{}=]++)"""
)
_OUTPUT_TITLE = re.compile(r"\W*+(?:\w++ )?(?:output|result|out|stdout)s?\W*+", re.IGNORECASE)


class Fenced(NamedTuple):
    end: int
    info: Line | None  # the rest of the opening line; None for an indented block
    body: Lines


def find_fenced(lines: Lines) -> dict[int, Fenced]:
    """By the index of their first line, at whatever depth of lists they stand."""
    text = joined(lines) + "\n"
    if not _MAY_HAVE_CODE.search(text):
        return {}  # which spares most notebooks the parser's import
    found = {}
    for token in _parser().parse(text):
        if token.level >= 2 * MAX_NESTING:  # a list and its item are a level each
            raise UnreadableLessonError(
                f"its lists or quotes are nested more than {MAX_NESTING} deep; flatten them"
            )
        if token.map is None or token.type not in ("fence", "code_block"):
            continue
        start, end = token.map
        info = None
        if token.type == "fence":
            info = lines[start].drop(lines[start].text.index(token.markup) + len(token.markup))
        kept = token.content.split("\n")[:-1]
        body = [_tail(*pair) for pair in zip(lines[start + bool(info) : end], kept, strict=False)]
        found[start] = Fenced(end, info, body)
    return found


def _tail(line: Line, kept: str) -> Line:
    """The part of a line that the parser kept. Of a tab that it cut in two, we keep all."""
    if not line.text.endswith(kept):
        kept = kept.lstrip(" ")
        kept = f"\t{kept}" if line.text.endswith(f"\t{kept}") else kept
    return line.becoming(kept)


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import html_block

    def raw_html(state: "StateBlock", start: int, end: int, silent: bool) -> bool:
        # CommonMark lets any tag hide the fences under it; sites show those in <details> or <div>.
        opening = _RAW_HTML.match(state.src, state.bMarks[start] + state.tShift[start])
        return bool(opening) and html_block(state, start, end, silent)

    parser = MarkdownIt("commonmark", {"maxNesting": 2 * MAX_NESTING + 3})
    parser.block.ruler.at("html_block", raw_html, {"alt": ["paragraph", "reference", "blockquote"]})
    return parser.disable(["inline", "text_join", "reference", "lheading"])


def label_of(info: str) -> Label:
    """From `python title="x"`, `{.python .notest}`, `{python name, eval=FALSE}` and the like."""
    attributes = _ATTRIBUTE.findall(info)
    options = {key.lower(): value.strip("\"'") for key, value, _ in attributes if key}
    words = [word.lstrip(".") for _, _, word in attributes if word and not word.startswith("#")]
    words = [re.sub(r"(?i)^lang(?:uage)?-", "", word) for word in words if word != "sourceCode"]
    titled = any(_OUTPUT_TITLE.fullmatch(options.get(key, "")) for key in ("title", "filename"))
    cell = bool(re.match(r"\s*\{\s*\w++(?:[\s,}]|-)", info))
    return Label(
        language=words[0].partition(":")[0] if words else "",
        cell=cell,
        # The words after an engine's name are the chunk's label, which may be anything.
        output=not cell and (titled or any(map(names_output, words))),
        marks=option_marks(options) | flag_marks([] if cell else words[1:]),
    )
