"""A lesson as read from its file: located blocks of prose, code, shown output and tables."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

Format = Literal["notebook", "markdown", "percent", "rest", "plain"]
Role = Literal["text", "formula", "label", "image"]
Stage = Literal["setup", "test", "cleanup"]


class Place(NamedTuple):
    """A position in a file or, in a notebook, within a cell's source or output."""

    cell: int | None  # from 1, counting every cell of a notebook
    line: int  # from 1
    column: int = 0  # characters from the start of the line


@dataclass(frozen=True)
class Emission:
    """One thing that a cell put out, as Jupyter would store it."""

    kind: Literal["stdout", "stderr", "result", "display", "error"]
    text: str  # the plain form; for an error, "Name: message"
    rich: Mapping[str, str] = field(default_factory=dict)  # by MIME type, binary ones in base64
    drawn: tuple[str, ...] = ()  # titles, legends and annotations of a figure


@dataclass(frozen=True, kw_only=True)
class Located:
    """Text whose every line is the rest of one source line, so that offsets map back exactly."""

    text: str
    line: int
    cell: int | None = None
    margins: tuple[int, ...] = ()  # characters dropped ahead of each line: "# ", "> ", ">>> "

    @property
    def last_line(self) -> int:
        return self.line + self.text.count("\n")

    def place(self, offset: int = 0) -> Place:
        row = self.text.count("\n", 0, offset)
        margin = self.margins[row] if row < len(self.margins) else 0
        return Place(
            self.cell, self.line + row, margin + offset - self.text.rfind("\n", 0, offset) - 1
        )


@dataclass(frozen=True, kw_only=True)
class Prose(Located):
    """A paragraph, heading, list item or formula, with its markup and comments as written."""

    heading: bool = False
    underline: str = ""  # the character of the rule under a heading, which sets its level
    role: Role = "text"  # as the markup around it says


@dataclass(frozen=True, kw_only=True)
class Code(Located):
    """A cell, or one statement of a `>>>` session."""

    language: str = "python"
    skip: str | None = None  # why it is not run
    session: bool = False
    hidden: bool = False  # runs, but the reader never sees it
    may_raise: bool = False
    ignore_output: str | None = None  # why its shown output is not compared
    options: frozenset[str] = frozenset()  # doctest flags, such as "IGNORE_EXCEPTION_DETAIL"
    fresh_namespace: bool = False  # earlier names are cleared first
    stands_for: str | None = None  # code that the text only refers to, as an include does
    mocks: bool = False  # it binds names to values for a test, which no reader has
    groups: tuple[str, ...] = ()  # of Sphinx's doctest builder, if that would run it
    stage: Stage = "test"

    @property
    def source(self) -> str:
        """What is run."""
        return self.text if self.stands_for is None else self.stands_for


@dataclass(frozen=True, kw_only=True)
class Output(Located):
    """What the lesson shows as the result of a code block."""

    code: int  # index of that block in `Lesson.blocks`
    stored: tuple[Emission, ...] | None = None  # a notebook keeps the parts; a page only the text
    approximate: bool = False  # as the text says: a match counts, and a mismatch does not
    stands_for: str | None = None  # an output that the text only refers to, as an include does
    by_hand: str | None = None  # why `fix` must leave it alone

    @property
    def shown(self) -> str:
        return self.text if self.stands_for is None else self.stands_for


@dataclass(frozen=True)
class Entry:
    """One cell of a table."""

    text: str
    offset: int  # within the table's text


@dataclass(frozen=True, kw_only=True)
class Table(Located):
    rows: tuple[tuple[Entry, ...], ...]  # the header comes first


Block = Prose | Code | Output | Table


@dataclass(frozen=True)
class Lesson:
    path: Path  # as the user named it
    format: Format
    blocks: tuple[Block, ...]  # in the order of running, which Sphinx's groups can change
    digest: str = ""  # SHA-256 of the file's bytes when it was read
    timeout: float | None = None  # seconds for each cell, where the file or its project sets that
    markers: tuple[Located, ...] = ()  # `lessoncheck: ...` comments that stand between blocks
    cwd: Path | None = None  # where its project runs it, if not in its own folder
    trusted: bool = False  # it may run, so it was read with includes from outside its project
    includes: frozenset[str] = frozenset()  # the real paths of the files that it pulls in

    @property
    def name(self) -> str:
        return self.path.as_posix()

    @cached_property
    def codes(self) -> Mapping[int, Code]:
        """The code blocks, by their index in `blocks`."""
        return {at: block for at, block in enumerate(self.blocks) if isinstance(block, Code)}
