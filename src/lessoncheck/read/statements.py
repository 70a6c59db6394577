"""Tell Python statements from the text around them, where no fence does."""

import ast
import keyword
import re
from typing import Literal, NamedTuple

from lessoncheck.names import parse_cell
from lessoncheck.read.lines import Lines, indented_end, joined, next_filled

Kind = Literal[
    "code",  # parses, and does something
    "bare",  # parses, but is only a value: as likely a heading or an output
    "broken",  # does not parse, yet is written like code
    "comment",
    "text",
]


class Statement(NamedTuple):
    kind: Kind
    start: int
    end: int
    source: str


_STRING = r"""'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+\""""
_TOKEN = re.compile(rf"""\#.*|'''|\"\"\"|{_STRING}|['"].*|[][(){{}}]""")
_NOT_CODE = re.compile(rf"""(?s:'''.*?'''|\"\"\".*?\"\"\")|\#.*|{_STRING}|['"].*""")
_TARGET = r"[^\W\d][\w.]*+(?:\[[^]=]*+\])*+"
_OPENS_LIKE_CODE = re.compile(
    rf"""
      (?:import|from)\ [\w.]++(?:\ *+$|\ *+[,\#]|\ (?:as|import)\b|\ \w+\ \w+$)
    | (?:async\ )?(?:def|class)\ \w++\ *+[(:]
    | (?:async\ )?for\ [\w(][\w()]*+(?:,\ *+[\w()]++)*+\ in\b
    | (?:if|elif|while|with|assert|return|raise|del|await)\b.*[(\[=<>:]
    | (?:try|else|finally|except\b[^:]*+):
    | print\ *+['"(]
    | @?{_TARGET}\(
    | @[\w.]++$
    | \(?{_TARGET}(?:,\ *+\*?{_TARGET})*+,?\)?(?::\ *+[\w.\[\],\ |]++)?\ *+(?:[-+*/%@|&]|//|\*\*)?=
    """,
    re.VERBOSE,
)
_MAGIC = re.compile(r"%%?[a-z]\w+(?:\s|$)|![a-z][\w./-]*(?:\s|$)|\w+ *= *[%!][a-z]")
_CLAUSE = re.compile(r"(?:else|elif|except|finally)\b")
_WORD_PAIR = re.compile(r"(?<![\w.])([^\W\d]\w*+)(?=,? +([^\W\d]\w*))")
_WORDS_OF_PYTHON = {*keyword.kwlist, *keyword.softkwlist, "print", "f", "r", "b"}


def statement_at(lines: Lines, start: int) -> Statement:
    """The top-level statement that starts on a line, or else that one line as text."""
    first = lines[start].text
    if first.lstrip().startswith("#"):
        return Statement("comment", start, start + 1, first)
    if _MAGIC.match(first):
        return Statement("code", start, start + 1, first)
    code_like = bool(_OPENS_LIKE_CODE.match(first))
    spreads = code_like or first.startswith(("(", "[", "{", '"""', "'''", "match "))
    end = _statement_end(lines, start) if spreads else start + 1
    source = joined(lines[start:end])
    if (tree := parse_cell(source)) and tree.body and not first.startswith(("%", "!")):
        return Statement("code" if _does_something(tree) else "bare", start, end, source)
    if code_like and not _reads_as_words(source):
        return Statement("broken", start, end, source)
    return Statement("text", start, start + 1, first)


def is_program(source: str) -> bool:
    """Whether a whole listing is Python that does something."""
    tree = parse_cell(source)
    return tree is not None and _does_something(tree) and not source.startswith(("%", "!"))


def without_strings(source: str) -> str:
    """Code with its strings and comments blanked, so that only syntax and names are left."""
    return _NOT_CODE.sub(lambda match: "" if match[0].startswith("#") else '""', source)


def scan(text: str, quote: str) -> tuple[int, str]:
    """How many brackets a line opens, and which long string is open after it."""
    opened = at = 0
    while True:
        if quote:
            if (close := text.find(quote, at)) < 0:
                return opened, quote
            at, quote = close + len(quote), ""
        if not (token := _TOKEN.search(text, at)):
            return opened, quote
        at = token.end()
        if token[0] in ("'''", '"""'):
            quote = token[0]
        opened += (token[0] in ("(", "[", "{")) - (token[0] in (")", "]", "}"))


def _statement_end(lines: Lines, index: int) -> int:
    while True:
        decorator = lines[index].text.startswith("@")
        index = _logical_end(lines, index)
        following = next_filled(lines, index)
        if following == len(lines):
            return index
        line = lines[following]
        if line.text.startswith("#") and following + 1 < len(lines):
            line = lines[following + 1]  # commented out at the margin, inside a body
        nested = line.indent > 0 and not line.text.lstrip().startswith(("•", "- ", "◦"))
        if following > index and lines[index - 1].indent == 0:
            nested = nested and without_strings(lines[index - 1].text).rstrip().endswith(":")
        if not (decorator or nested or _CLAUSE.match(line.text)):
            return index
        index = following


def _logical_end(lines: Lines, start: int) -> int:
    """Past the brackets, long strings and backslashes that a line leaves open."""
    depth, quote = 0, ""
    for index in range(start, len(lines)):
        text = lines[index].text
        if index > start and depth > 0 and not quote and _abandons_bracket(lines, index):
            return indented_end(lines[start:index], 1, -1) + start
        opened, quote = scan(text, quote)
        depth += opened
        if depth <= 0 and not quote and not text.endswith("\\"):
            return index + 1
    return start + 1 if quote else indented_end(lines, start + 1, -1)


def _abandons_bracket(lines: Lines, index: int) -> bool:
    """A new paragraph at the margin means that the bracket was never closed."""
    line = lines[index]
    return lines[index - 1].blank and not line.blank and line.text[0] not in " \t)]}#"


def _does_something(tree: ast.Module) -> bool:
    """False for `Regression and classification`, `rate: 0.25` and `if free in email: spam`."""
    pending: list[ast.stmt] = list(tree.body)
    while pending:
        match node := pending.pop():
            case ast.If(body=body, orelse=orelse) | ast.For(body=body, orelse=orelse):
                pending += body + orelse
            case ast.While(body=body):
                pending += body
            case ast.Expr() | ast.AnnAssign(value=None):
                calls = (part for part in ast.walk(node) if isinstance(part, ast.Call | ast.Await))
                if isinstance(node, ast.Expr) and any(map(_is_written_as_call, calls)):
                    return True
            case _:
                return True
    return False


def _is_written_as_call(node: ast.Call | ast.Await) -> bool:
    """`Evaluation (optional)` parses as a call, but code has no space before the bracket."""
    if isinstance(node, ast.Await) or not isinstance(node.func, ast.Name):
        return True
    first = min((part.col_offset for part in (*node.args, *node.keywords)), default=None)
    spaced = node.lineno == node.end_lineno and first == (node.func.end_col_offset or 0) + 2
    return not spaced or node.func.id == "print"


def _reads_as_words(source: str) -> bool:
    """A typo leaves at most one pair of words side by side; a sentence or a formula has more."""
    syntax = without_strings(source)
    if re.search(r"[^\x00-\x7f\w\xa0“”‘’]|[²³]|\\[a-z]", syntax):
        return True
    pairs = sum(
        _WORDS_OF_PYTHON.isdisjoint(match.groups()) and syntax[match.end()] != ","
        for match in _WORD_PAIR.finditer(syntax)
    )
    return pairs > 1 or bool(re.search(r"[a-z)]\.\s*$", syntax))
