"""Cut an output into numbers, words and marks, so that padding and set order drop out."""

import re
from typing import Literal, NamedTuple

from lessoncheck.rules.outputs.frames import logical_rows
from lessoncheck.text.noise import NOISE

_TOKEN = re.compile(
    r"""
      (?P<version> [0-9]+(?:\.[0-9]+){2,}\w* )
    | (?P<number>
          [-+−]?(?:[0-9]+(?:\.(?!\.\.(?!\.))[0-9]*)? | (?<![\w.)\]])\.[0-9]+)
          (?:\.\.\.(?!\.))?(?:[eE][-+]?[0-9]{1,3}(?![0-9]))?
        | [-+]?(?:nan|NaN|inf|Inf)\b )
    | (?P<word> (?:\.\.\.(?=[^\W\d]))?\w+(?:\.\.\.(?!\.) | \ \.\.\.(?=\s*$))? )
    | (?P<padding> \.{4,} )
    | (?P<gap> (?:\.\.\.|…),? )
    | (?P<mark> \S )
    """,
    re.VERBOSE,
)
# A row of dots, as an author or pandas leaves for missing rows.
_ROW_OF_GAPS = re.compile(r"\s*(?:(?:\.{2,3}|…|⋮)(?:,?\s+|,?$))+|\s*(?:\[\.\.\.\]|\(\.\.\.\))\s*")
_QUOTED = re.compile(r"""(?<![\w'"])[bru]?(?:'[^'\n]{1,200}'|"[^"\n]{1,200}")(?![\w'"])""")
_BRACKETS = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}
_DEEPEST_SET = 20  # sorting is repeated at each level of nesting

TokenKind = Literal["number", "version", "word", "mark", "gap", "rows"]


class Token(NamedTuple):
    kind: TokenKind  # "gap" is `...` within a row, and "rows" is a row of nothing else
    text: str
    start: int
    row: int
    depth: int  # of brackets, inside which a line may wrap anywhere

    @property
    def is_gap(self) -> bool:
        return self.kind in ("gap", "rows")

    @property
    def is_cut(self) -> bool:
        return self.kind in ("number", "word") and "..." in self.text


def tokens_of(text: str) -> list[Token]:
    tokens: list[Token] = []
    depth = 0
    for row, parts in enumerate(logical_rows(text)):
        if _ROW_OF_GAPS.fullmatch(parts[0].text):
            if not tokens or tokens[-1].kind != "rows":
                tokens.append(Token("rows", "...", parts[0].start, row, depth))
            continue
        for start, line in parts:
            for match in _TOKEN.finditer(_QUOTED.sub(_with_spaces_marked, line)):
                kind, found = match.lastgroup, match[0]
                if kind == "padding" or found == NOISE:
                    continue
                found = "..." if kind == "gap" else found.replace(" ", "")
                tokens.append(Token(kind, found, start + match.start(), row, depth))  # type: ignore[arg-type]
                depth = max(0, depth + _BRACKETS.get(found, 0))
    return _with_sets_sorted(tokens) if "{" in text else tokens


def _with_spaces_marked(quoted: re.Match[str]) -> str:
    """Inside quotes a space is part of the value, as in a lesson on `strip`."""
    return quoted[0] if NOISE in quoted[0] else quoted[0].replace(" ", "␣")


def _with_sets_sorted(tokens: list[Token]) -> list[Token]:
    done: list[Token] = []
    opened: list[int] = []
    for token in tokens:
        if token.text == "}" and opened:
            start = opened.pop()
            if token.depth <= _DEEPEST_SET:
                done[start:] = _sorted_if_set(done[start:], token.depth)
        done.append(token)
        if token.text == "{":
            opened.append(len(done))
    return done


def _sorted_if_set(inside: list[Token], depth: int) -> list[Token]:
    items: list[list[Token]] = [[]]
    commas = []
    quote = ""
    for token in inside:
        if token.text in ("'", '"') and quote in ("", token.text):
            quote = "" if quote else token.text
        at_top = token.depth == depth and not quote
        if at_top and (token.text == ":" or token.is_gap):
            return inside  # the order of a dict is part of its value
        if at_top and token.text == ",":
            commas.append(token)
            items.append([])
        else:
            items[-1].append(token)
    first, *rest = sorted(items, key=lambda item: [_sort_key(token) for token in item])
    return first + [
        token for comma, item in zip(commas, rest, strict=True) for token in (comma, *item)
    ]


def _sort_key(token: Token) -> tuple[float, str]:
    if token.kind == "number" and token.text.lower() != "nan":
        return float(token.text.replace("...", "").replace("−", "-")), ""
    return 0.0, token.text
