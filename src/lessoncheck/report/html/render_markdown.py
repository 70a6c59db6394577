"""Markdown as courses write it: with maths, and the additions of MyST, Quarto and MkDocs."""

import re
import secrets
from collections.abc import Iterable, Iterator
from functools import cache
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline

from lessoncheck.report.html.maths import Maths

# Attributes such as `{#intro}` and `{ width=50% }` show nothing. `\\$` is Jupyter's way to write
# the sign, escaped once for Markdown and once for MathJax.
_ADDITION = re.compile(
    r"""\{[a-z:-]{1,30}\}`(?P<role>[^`]{1,1000})`
    | \{[ :]{0,2}(?:[#.][a-zA-Z]|[a-z-]{1,20}=)[^{}\n]{0,200}\}
    | \[\^(?P<footnote>[\w-]{1,40})\]:?
    | \\\\(?P<dollar>\$)""",
    re.VERBOSE,
)
# MkDocs reads Markdown inside such an element. CommonMark does so only after a blank line.
_HOLDS_MARKDOWN = re.compile(r"^<[a-z]+(?=[^<>\n]* markdown\b)[^<>\n]*>$", re.MULTILINE)
_DEFINITION = re.compile(r"^ {0,3}\[[^\]\n]+\]:", re.MULTILINE)
_FORMULA = re.compile(
    r"""\$\$(?P<display>.{1,5000}?)\$\$
    | \$(?P<dollars>(?:\\(?:text|mbox)\{[^{}]{1,200}\}|\\.|[^$\\`]){1,5000}+)\$
    | \\?\\\((?P<round>.{1,5000}?)\\?\\\) | \\?\\\[(?P<square>.{1,5000}?)\\?\\\]
    | (?P<environment>\\begin\{(?P<name>[a-zA-Z]{1,20}\*?)\}.{0,5000}?\\end\{(?P=name)\})
    | \{math\}`(?P<role>[^`]{1,5000})`
    | \\\\\$ | \\. | (?P<ticks>`++).{1,1000}?(?P=ticks) | <!--.{0,5000}?--> | \]\([^\s()]{1,2000}+\)
    """,
    re.VERBOSE | re.DOTALL,
)
_WORDS = re.compile(r"^\d\S*+ [a-z]{2}|\s[a-z]{2,}+\s++[a-z]{2,}+\s")
_KINDS = ("display", "dollars", "round", "square", "environment", "role")
_STAND_IN = f"formula{secrets.token_hex(8)}n"


def markdown_html(text: str, links: dict[str, Any], maths: Maths, *, inline: bool = False) -> str:
    """As in Jupyter, the formulas are taken out first, so that Markdown cannot read them."""
    found, parts, done = list(formulas(text)), [], 0
    for number, formula in enumerate(found):
        parts += [text[done : formula.start()], f"{_STAND_IN}{number}x"]
        done = formula.end()
    render = _parser().renderInline if inline else _parser().render
    source = _HOLDS_MARKDOWN.sub(r"\g<0>\n", "".join([*parts, text[done:]]).strip())
    html = render(source, {"references": links})

    def put_back(place: re.Match[str]) -> str:
        if place[1] is None:  # in an attribute, such as an image's description
            return re.sub(rf"{_STAND_IN}(\d+)x", lambda it: escape(found[int(it[1])][0]), place[0])
        formula = found[int(place[1])]
        tex = next(filter(None, formula.group(*_KINDS)))
        return maths.typeset(tex, display=formula.lastgroup in ("display", "square", "environment"))

    return re.sub(rf"<[a-z][^<>]*+>|{_STAND_IN}(\d+)x", put_back, html)


def formulas(text: str) -> Iterator[re.Match[str]]:
    position = 0
    while found := _FORMULA.search(text, position):
        position = found.end()
        if found.lastgroup in _KINDS and _is_maths(found):
            yield found
        elif found.lastgroup in _KINDS:
            position = found.start() + 2


def _is_maths(found: re.Match[str]) -> bool:
    """Not the stretch between two prices, nor escaped brackets as in \\[1\\]."""
    tex = found["dollars"] or found["square"] or "\\"
    before, after = (found.string[at : at + 1] for at in (found.start() - 1, found.end()))
    if re.search(r"[\\^_=]", tex):
        return not (tex[0].isdigit() and tex[-1].isspace() and after.isdigit())
    if found["square"]:
        return "\n" in tex
    opens_price = tex[:1].isdigit() and (after.isdigit() or tex[-1].isspace())
    return not (opens_price or (before.isdigit() and tex[-1:].isdigit()) or _WORDS.search(tex))


def link_targets(texts: Iterable[str]) -> dict[str, Any]:
    context: dict[str, Any] = {"references": {}}
    for text in filter(_DEFINITION.search, texts):
        _parser().parse(text, context)
    return dict(context["references"])


def role_text(text: str) -> str:
    """What Sphinx displays of a cross-reference: `title <target>`, `~long.name` or `name`."""
    if text.endswith(">") and (title := text.rpartition("<")[0].strip()):
        return title
    return text.rpartition(".")[2] if text.startswith("~") else text


def _addition(state: StateInline, silent: bool) -> bool:
    found = _ADDITION.match(state.src, state.pos, state.posMax)
    if found is None:
        return False
    state.pos = found.end()
    match None if silent else found.lastgroup:
        case "role":
            state.push("code_inline", "code", 0).content = role_text(found["role"])
        case "footnote":
            state.push("html_inline", "", 0).content = f"<sup>{found['footnote']}</sup>"
        case "dollar":
            state.pending += "$"
    return True


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    parser.inline.ruler.before("escape", "addition", _addition)
    return parser
