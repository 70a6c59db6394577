"""Tell Python statements from the text around them, where no fence does."""

import ast
import keyword
import re
from typing import Literal, NamedTuple

from lessoncheck.read.lines import Lines, indented_end, joined, next_filled
from lessoncheck.read.pasted.line_shapes import is_data
from lessoncheck.source.names import parse_cell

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
_TARGET = r"[^\W\d][\w.]*+(?:\[[^]]*+\]++[\w.]*+)*+"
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
# For a line whose typo is in its opening: a name with an underscore or a dot, and a bracket or `=`.
_HAS_SYNTAX = re.compile(
    r"(?=[a-z_]|[A-Z](?:_| \w++ = ))(?=.*(?:\w[\[(]| = |\):$))(?=.*[A-Za-z][_.][a-z])"
)
_MAGIC = re.compile(r"%%?[a-z]\w+(?:\s|$)|! ?[a-z][\w./-]*(?:\s|$)|\w+ *= *[%!][a-z]")
_MAY_SPREAD = re.compile(r"""[\w.]*+[\[({]|'''|\"\"\"|match .*:""")
_ABOUT_A_MAGIC = re.compile(r"(?: [a-z]++,?){4} |[a-z]{2} [a-z]++[.:]\s*$")
_COMPOUND = re.compile(r"(?:async|def|class|for|while|if|with|try)\b|@")
_CLAUSE = re.compile(r"(?:else|elif|except|finally)\b")
_WORD_PAIR = re.compile(r"((?<![\w.])[^\W\d]\w*+|[)\]])(?= ++([^\W\d]\w*+))")
_WORDS_OF_PYTHON = {*keyword.kwlist, *keyword.softkwlist, "print", "f", "r", "b"}


def statement_at(lines: Lines, start: int) -> Statement:
    """The top-level statement that starts on a line, or else that one line as text."""
    first = lines[start].text
    if first.lstrip().startswith("#"):
        return Statement("comment", start, start + 1, first)
    if _MAGIC.match(first) and not _ABOUT_A_MAGIC.search(first):
        return Statement("code", start, start + 1, first)
    code_like = bool(_OPENS_LIKE_CODE.match(first) or _HAS_SYNTAX.match(first[:300]))
    misspelt = _respelt(first)
    spreads = code_like or misspelt or _MAY_SPREAD.match(first)
    end = _statement_end(lines, start) if spreads else start + 1
    source = joined(lines[start:end])
    if (tree := parse_cell(source)) and tree.body and not first.startswith(("%", "!")):
        return Statement("code" if _does_something(tree) else "bare", start, end, source)
    if code_like and not _reads_as_words(source):
        return Statement("broken", start, end, source)
    if misspelt and is_program(misspelt + source[len(first) :]):
        return Statement("broken", start, end, source)
    return Statement("text", start, start + 1, first)


def _respelt(line: str) -> str | None:
    """The line with its first word put right, if that is one slip away from a keyword."""
    word = line.partition(" ")[0].removesuffix(":")
    if not (word.isalpha() and word.islower()) or len(word) > 7:
        return None
    for right in ("import", "from", "def", "for", "class", "while", "with", "else"):
        shorter = {right[:at] + right[at + 1 :] for at in range(len(right))}
        if word != right and (word in shorter or sorted(word) == sorted(right)):
            # On its own, an `else` is valid only after an `if`.
            return ("if 1" if right == "else" else right) + line[len(word) :]
    return None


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
    compound = _COMPOUND.match(lines[index].text)
    runs = not lines[index].text.startswith(("def ", "async def ", "class ", "@"))
    while True:
        decorator = lines[index].text.startswith("@")
        index = _logical_end(lines, index)
        compound = compound or re.search(r":\s*$", without_strings(lines[index - 1].text))
        following = next_filled(lines, index)
        if following == len(lines):
            return index
        line = lines[following]
        if line.text.startswith("#") and following + 1 < len(lines):
            line = lines[following + 1]  # commented out at the margin, inside a body
        text = line.text.lstrip()
        if compound:
            apart = text.startswith(("•", "- ", "◦")) or (runs and _is_padded_output(text))
            belongs = (line.indent > 0 and not apart) or bool(_CLAUSE.match(text))
        else:  # indented by mistake
            belongs = line.indent > 0 and following == index and bool(_OPENS_LIKE_CODE.match(text))
        if not (decorator or belongs):
            return index
        index = following


def _is_padded_output(text: str) -> bool:
    """A printed table that is aligned to the right stands under its loop like more of the body."""
    syntax = without_strings(text).strip()
    if not is_data(syntax) or syntax.startswith(('"', "...")) or scan(text, "")[0]:
        return False
    is_code = _OPENS_LIKE_CODE.match(text) or _HAS_SYNTAX.match(text[:300]) or is_program(text)
    return not (is_code or keyword.iskeyword(syntax.partition(" ")[0]))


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
    if isinstance(node, ast.Await) or isinstance(node.func, ast.Attribute | ast.Subscript):
        return True
    if not isinstance(node.func, ast.Name):  # such as two printed shapes, side by side
        return isinstance(node.func, ast.Lambda)
    first = node.args[0].col_offset if node.args else None
    spaced = node.lineno == node.end_lineno and first == (node.func.end_col_offset or 0) + 2
    return not spaced or node.func.id == "print"


def _reads_as_words(source: str) -> bool:
    """Whether half of the lines are sentences or formulas. A lost quote makes words of a string."""
    lines = [line for line in without_strings(source).split("\n") if line.strip()]
    lost_quote = source.count('"') % 2 and "(" in source
    return not lost_quote and 2 * sum(map(_is_wordy, lines)) >= len(lines)


def _is_wordy(syntax: str) -> bool:
    if re.search(r"[^\x00-\x7f\w“”‘’]|[²³]|\\[a-z]|[a-z)]\.\s*$", syntax):
        return True
    pairs = sum(_WORDS_OF_PYTHON.isdisjoint(pair) for pair in _WORD_PAIR.findall(syntax))
    return pairs > 1  # a typo leaves at most one pair of words side by side
