"""Follow a cause, such as an exception or an unseeded draw, through the names that it touches."""

import ast
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from lessoncheck.model.lesson import Code, Place
from lessoncheck.source.names import Names, names_in, parse_cell

_FILE_NAME = re.compile(r"""["']([\w./\\-]{1,200}\.[A-Za-z]\w{0,7})["']""")


class Statement(NamedTuple):
    lines: range  # in the lesson
    source: str
    node: ast.stmt | None  # None for a cell that does not parse

    @property
    def names(self) -> Names:
        return names_in(self.source)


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


def stands_at(statement: Statement, code: Code, place: Place | None) -> bool:
    return place is not None and place.cell == code.cell and place.line in statement.lines


@dataclass
class Spread:
    """Which names depend on a cause, and on which one, as a lesson is read from the top."""

    causes: dict[str, Place] = field(default_factory=dict)
    modules: set[str] = field(default_factory=set)
    globals_of: dict[str, frozenset[str]] = field(default_factory=dict)  # by function or class

    def cause_of(self, statement: Statement) -> Place | None:
        """The earliest cause behind anything that the statement reads."""
        read = set(statement.names.read) | set(_FILE_NAME.findall(statement.source))
        pending = list(read)
        while pending:
            found = self.globals_of.get(pending.pop(), frozenset()) - read
            read |= found
            pending += found
        return min((self.causes[name] for name in read & self.causes.keys()), default=None)

    def record(self, statement: Statement, cause: Place | None) -> None:
        """Note what a statement binds and changes. Binding a name afresh clears it."""
        names = statement.names
        for name in names.bound:
            self.causes.pop(name, None)
            self.globals_of.pop(name, None)
        match statement.node:
            case ast.Import() | ast.ImportFrom():
                self.modules |= names.bound
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                self.globals_of[name] = names.read
        if cause:
            # `np.random.shuffle(x)` changes x, and not NumPy.
            changed = (
                names.read
                if names.changed & self.modules and "shuffle" in statement.source
                else names.changed
            )
            self.causes.update(dict.fromkeys(names.bound | (changed - self.modules), cause))

    def record_unwritten_files(self, statement: Statement, cause: Place) -> None:
        self.causes.update(dict.fromkeys(_FILE_NAME.findall(statement.source), cause))

    def follow(self, code: Code, starts: Callable[[Statement], Place | None]) -> Place | None:
        """Take in a cell, and return the first cause that starts in it or reaches it."""
        first = None
        for statement in statements(code):
            cause = self.cause_of(statement) or starts(statement)
            self.record(statement, cause)
            first = first or cause
        return first


def reached(
    codes: Mapping[int, Code], starts: Callable[[int, Statement], Place | None]
) -> dict[int, Place]:
    """The cells that a cause starts in or reaches, each with the first such cause."""
    spread = Spread()
    causes = {index: spread.follow(code, partial(starts, index)) for index, code in codes.items()}
    return {index: cause for index, cause in causes.items() if cause}
