"""What a cell can be expected to print, judged from its source alone."""

import ast
import re
from dataclasses import dataclass, field

from lessoncheck.names import parse_cell

_PRINTERS = {"print", "pprint", "display", "help", "info", "summary", "write"}
# As a cell's last line these draw or configure; what they return is not shown as text.
_SILENT = re.compile(r"show|seed|append|extend|close|savefig|use|filterwarnings|tight_layout")
_PLACEHOLDER = re.compile(r"\{[^{}]*\}|%[-+ #0-9.]*[a-z]|\n")


@dataclass
class Printing:
    phrases: set[str] = field(default_factory=set)  # the fixed wording in its `print` calls
    prints: bool = False
    unworded: bool = False  # some call prints values alone, so its lines could be anything
    echoes: bool = False  # it ends with an expression, whose value a notebook shows

    @property
    def shows_something(self) -> bool:
        return self.prints or self.echoes

    def wording_in(self, text: str) -> int:
        """How many characters of a line are this cell's own wording."""
        text = " ".join(text.split())
        return sum(len(phrase) for phrase in self.phrases if phrase in text)

    def words_most_of(self, text: str) -> bool:
        return 0 < len(" ".join(text.split())) <= 2 * self.wording_in(text)

    def include(self, other: "Printing") -> None:
        self.phrases |= other.phrases
        self.prints |= other.prints
        self.unworded |= other.unworded


def printing_of(source: str, functions: dict[str, Printing]) -> Printing:
    """`functions` says what the lesson's functions print, and gains those defined here."""
    tree = parse_cell(source)
    if tree is None:
        return Printing(prints="print" in source, unworded="print" in source)
    result = Printing(prints=bool(re.search(r"^(?:!|%%?time)", source, re.MULTILINE)))
    for statement in tree.body:
        if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            for node in ast.walk(statement):
                if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
                    functions[node.name] = _printed_by(node, functions)
        else:
            result.include(_printed_by(statement, functions))
    if tree.body and isinstance(last := tree.body[-1], ast.Expr):
        name = _called(last.value)
        silent = name in _PRINTERS or _SILENT.fullmatch(name) or source.rstrip().endswith(";")
        result.echoes = not silent
    return result


def _called(node: ast.AST) -> str:
    match node:
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
            return name
    return ""


def _printed_by(statement: ast.AST, functions: dict[str, Printing]) -> Printing:
    result = Printing()
    for node in ast.walk(statement):
        if not isinstance(node, ast.Call):
            continue
        if _called(node) in functions:
            result.include(functions[_called(node)])
        elif _called(node) in _PRINTERS:
            phrases = {phrase for argument in node.args for phrase in _phrases(argument)}
            blank = _called(node) == "print" and not node.args
            result.include(Printing(phrases, prints=True, unworded=not phrases and not blank))
        elif any(option.arg == "verbose" for option in node.keywords):
            result.include(Printing(prints=True, unworded=True))
    return result


def _phrases(node: ast.AST) -> list[str]:
    match node:
        case ast.Constant(value=str(text)):
            parts = (" ".join(part.split()) for part in _PLACEHOLDER.split(text))
            return [part for part in parts if part]
        case ast.JoinedStr(values=values):
            return [phrase for value in values for phrase in _phrases(value)]
        case ast.FormattedValue(value=ast.Constant() as inner):
            return _phrases(inner)
        case ast.Call(func=ast.Attribute(value=inner, attr="format")):
            return _phrases(inner)
        case ast.BinOp(left=left, right=right):
            return _phrases(left) + _phrases(right)
    return []
