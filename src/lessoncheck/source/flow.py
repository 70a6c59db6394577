"""Follow a cause, such as an exception or an unseeded draw, through the names that it touches."""

import ast
import re
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from lessoncheck.model.lesson import Code, Place
from lessoncheck.source.names import Names, changes_of_call, names_of, parse_cell

Causes = tuple[Place, ...]  # the earliest first

FILE_NAME = re.compile(r"""["']([\w./\\-]{1,200}\.[A-Za-z]\w{0,7})["']""")
WRITES_A_FILE = re.compile(r"""\b(?:to_\w+|save\w*|dump|write_\w+|imsave)\(|["'][wax][bt+]?["']""")
# The global generators count as one variable: a draw that was not made shifts all later ones.
GENERATOR = "<random>"
DRAWS = re.compile(r"\brandom\.(?!seed|default_rng|Random)\w+\(")
_MOST_CAUSES = 4  # for one name; a message could not list more


class Statement(NamedTuple):
    lines: range  # in the lesson
    source: str
    node: ast.stmt | None  # None for a cell that does not parse

    @property
    def names(self) -> Names:
        return names_of(self.node) if self.node else Names()


def statements(code: Code) -> Iterator[Statement]:
    whole = range(code.line, code.last_line + 1)
    tree = parse_cell(code.source)
    if tree is None:
        yield Statement(whole, code.source, None)
        return
    lines = code.source.split("\n")
    for node in tree.body:
        first = min(part.lineno for part in (node, *getattr(node, "decorator_list", ()))) - 1
        end = node.end_lineno or node.lineno
        # Included code has more lines than the one that stands for it.
        yield Statement(whole[first:end] or whole[-1:], "\n".join(lines[first:end]), node)


def place_in(code: Code, line: int) -> Place:
    """Of a line of its source, from 1. Included code has more than the one that stands for it."""
    return Place(code.cell, min(code.line + line - 1, code.last_line))


def stands_at(statement: Statement, code: Code, place: Place | None) -> bool:
    return place is not None and place.cell == code.cell and place.line in statement.lines


@dataclass
class Spread:
    """What depends on which causes, as a lesson is read from the top."""

    causes: dict[str, Causes] = field(default_factory=dict)  # by variable or file name
    cells: dict[int, Causes] = field(default_factory=dict)  # by index in the lesson's blocks
    reached: set[tuple[int, range]] = field(default_factory=set)  # statements, by cell and lines
    history: list[dict[str, Causes]] = field(default_factory=list)  # after each code block
    modules: set[str] = field(default_factory=set)
    definitions: dict[str, ast.stmt] = field(default_factory=dict)  # functions and classes

    def causes_of(self, statement: Statement) -> Causes:
        read = statement.names.read.union(FILE_NAME.findall(statement.source))
        if GENERATOR in self.causes and DRAWS.search(statement.source):
            read |= {GENERATOR}
        return self._of(read, self.causes) if self.causes else ()

    def behind(self, names: Iterable[str] | None, *, after: int) -> Causes:
        """The causes behind these names, or any names, after so many code blocks."""
        then = self.history[min(after, len(self.history)) - 1] if after and self.history else {}
        return self._of(then if names is None else names, then)

    def record(self, statement: Statement, causes: Causes) -> None:
        """Note what a statement binds and changes. Binding a name afresh clears it."""
        names = statement.names
        for name in names.bound:
            self.causes.pop(name, None)
            self.definitions.pop(name, None)
        if "random.seed(" in statement.source:
            self.causes.pop(GENERATOR, None)
        match statement.node:
            case ast.Import() | ast.ImportFrom():
                self.modules |= names.bound
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                self.definitions[name] = statement.node
        if causes:
            changed = set(names.changed)
            for called in names.read & self.definitions.keys():
                changed |= changes_of_call(self.definitions[called], given=names.read)
            if WRITES_A_FILE.search(statement.source):
                changed.update(FILE_NAME.findall(statement.source))
            changed -= self.modules | self.definitions.keys()
            self.causes.update(dict.fromkeys(names.bound | changed, causes))

    def follow(self, index: int, statement: Statement, start: Place | None = None) -> None:
        """Take in a statement, which is a cause itself if `start` is given."""
        causes = joined([self.causes_of(statement), (start,) if start else ()])
        self.record(statement, causes)
        if causes:
            self.cells[index] = joined([self.cells.get(index, ()), causes])
            self.reached.add((index, statement.lines))

    def end_block(self) -> None:
        is_same = self.history and self.history[-1] == self.causes
        self.history.append(self.history[-1] if is_same else dict(self.causes))

    def _of(self, names: Iterable[str], causes: Mapping[str, Causes]) -> Causes:
        read = set(names)
        pending = list(read & self.definitions.keys())
        while pending:
            found = names_of(self.definitions[pending.pop()]).read - read
            read |= found
            pending += found & self.definitions.keys()
        return joined(causes[name] for name in read if name in causes)


def joined(causes: Iterable[Causes]) -> Causes:
    return tuple(sorted({place for each in causes for place in each})[:_MOST_CAUSES])


def spread_of(
    codes: Mapping[int, Code], ran: Container[int], starts: Callable[[int, Statement], Place | None]
) -> Spread:
    """`starts` says where in a statement a cause lies, if one does."""
    spread = Spread()
    for index, code in codes.items():
        for statement in statements(code) if index in ran else ():
            spread.follow(index, statement, starts(index, statement))
        spread.end_block()
    return spread
