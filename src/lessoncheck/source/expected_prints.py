"""What a cell can be expected to print, judged from its source alone."""

import ast
import re
from dataclasses import dataclass, field
from typing import NamedTuple

from lessoncheck.source.names import called_name, calls_in, parse_cell
from lessoncheck.source.prints import Part, is_print, parts_of

_PRINTERS = {"print", "pprint", "display", "help", "info", "print_summary"}
# As a cell's last line these act; what they return is not shown.
_SILENT = re.compile(
    r"show|seed|append|extend|close|save\w*|use|filterwarnings|tight_layout|to_csv"
)
_VALUE = "\0"  # stands for a printed value; no lesson can hold this character
_WORD = re.compile(r"[^\W\d_]++")
_MAX_TEMPLATES = 200  # each line of a page is tried against all of a cell's templates


class Template(NamedTuple):
    """One printed line: its fixed wording, with a value between any two parts."""

    parts: tuple[str, ...]

    def fits(self, text: str) -> bool:
        return self._fits_exactly(text) or self._fits_reworded(text)

    def _fits_exactly(self, text: str) -> bool:
        rest = " ".join(text.split())
        if not (rest.startswith(self.parts[0]) and rest.endswith(self.parts[-1])):
            return False
        values = []
        for part in filter(None, self.parts):
            value, found, rest = rest.partition(part)
            if not found:
                return False
            values.append(value)
        slots = len(self.parts) - 1
        filling = re.sub(r"[\[{(].*", "", " ".join([*values, rest]))
        # A value is a number, a name or a list. More words than that make it a sentence.
        return len(_WORD.findall(filling)) <= 2 * slots and bool(slots or not rest)

    def _fits_reworded(self, text: str) -> bool:
        """A long line is still that line when a word or two in it has been changed."""
        ours, shown = _WORD.findall(" ".join(self.parts)), _WORD.findall(text)
        if not ours or not -1 <= len(shown) - len(ours) <= 2 * (len(self.parts) - 1) + 1:
            return False
        if len(ours) < 5:  # too short to lose a word, but its punctuation may differ
            closing = self.parts[-1][-1:]
            return closing in ("!", "?") and text.endswith(closing) and shown[: len(ours)] == ours
        return len(set(ours) - set(shown)) <= 1 + len(ours) // 8 and len(set(ours) & set(shown)) > 3


@dataclass
class Printing:
    templates: set[Template] = field(default_factory=set)
    prints: bool = False
    unworded: bool = False  # some line is values alone, so it could be anything
    spaced: bool = False  # it prints blank lines
    echoes: bool = False  # it ends with an expression, or the function returns a value

    @property
    def shows_something(self) -> bool:
        return self.prints or self.echoes

    def fits(self, text: str) -> bool:
        return any(template.fits(text) for template in self.templates)

    def shares_wording(self, text: str) -> bool:
        words = set(_WORD.findall(text))
        parts = (part for template in self.templates for part in template.parts if part)
        return any(
            words.intersection(_WORD.findall(part)) or part in text.split() for part in parts
        )

    def include(self, other: "Printing") -> None:
        if len(self.templates) < _MAX_TEMPLATES:
            self.templates |= other.templates
        self.prints |= other.prints
        self.unworded |= other.unworded
        self.spaced |= other.spaced


def printing_of(source: str, functions: dict[str, Printing]) -> Printing:
    """`functions` says what the lesson's functions print, and gains those defined here."""
    tree = parse_cell(source)
    if tree is None:
        return Printing(prints="print" in source, unworded="print" in source)
    writes = bool(re.search(r"^(?:!|%%?time)|stdout\.write\(", source, re.MULTILINE))
    result = Printing(prints=writes, unworded=writes)
    definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
    for statement in tree.body:
        if not isinstance(statement, definition):
            result.include(_printed_by(statement, functions))
            continue
        for node in ast.walk(statement):
            if isinstance(node, definition):
                functions[node.name] = _printed_by(node, functions)
                functions[node.name].echoes = isinstance(node, ast.ClassDef) or any(
                    isinstance(inner, ast.Return) and inner.value for inner in ast.walk(node)
                )
    if tree.body and isinstance(last := tree.body[-1], ast.Expr) and not source.endswith(";"):
        name = called_name(last.value)
        silent = name in _PRINTERS or _SILENT.fullmatch(name)
        result.echoes = functions[name].echoes if name in functions else not silent
    return result


def _printed_by(statement: ast.AST, functions: dict[str, Printing]) -> Printing:
    result = Printing()
    for call in calls_in(statement):
        if (name := called_name(call)) in functions:
            result.include(functions[name])
        elif is_print(call):
            result.include(_printed_lines(parts_of(call)))
        elif name in _PRINTERS or any(key.arg == "verbose" for key in call.keywords):
            result.include(Printing(prints=True, unworded=True, spaced=True))
    return result


def _printed_lines(printed: list[Part]) -> Printing:
    wording = "".join(part if isinstance(part, str) else _VALUE for part in printed)
    result = Printing(prints=True)
    for line in wording.split("\n"):
        parts = tuple(" ".join(part.split()) for part in line.split(_VALUE))
        if any(parts):
            result.templates.add(Template(parts))
        result.unworded |= len(parts) > 1 and not any(parts)
        result.spaced |= not line.strip()
    return result
