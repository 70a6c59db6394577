"""The blocks of a lesson while it is being read, and what its markers have said so far."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from lessoncheck.model.errors import UnreadableLessonError
from lessoncheck.model.lesson import Block, Code, Located, Output, Prose, Role, Table
from lessoncheck.read.lines import Line, Lines, Position, joined, position, trimmed
from lessoncheck.read.markers import Marks
from lessoncheck.read.sites import Site, sites_of
from lessoncheck.read.table_syntax import Syntax
from lessoncheck.source.expected_prints import Printing

MAX_NESTING = 40  # real lessons reach about 5; each level reads its lines once more


@dataclass
class Draft:
    path: Path
    trusted: bool = False  # to include files from outside its project
    blocks: list[Block] = field(default_factory=list)
    markers: list[Located] = field(default_factory=list)
    timeout: float | None = None
    cwd: Path | None = None
    cell: int | None = None  # the notebook cell being read
    language: str = "python"  # of cells that name none
    literal_language: str = ""  # of reST's `::` blocks
    has_cells: bool = False  # it says which blocks are run, so other listings only illustrate
    has_tests: bool = False  # it has directives for Sphinx's doctest builder
    jupytext: dict[str, Any] | None = None  # its options, if it has jupytext's header
    off: str | None = None  # why nothing runs, whatever a cell says

    everywhere: Marks = field(default_factory=Marks)  # from the lesson's own metadata
    region: Marks = field(default_factory=Marks)  # between `skip: start` and `skip: end`
    upcoming: Marks = field(default_factory=Marks)  # for the next block of Python alone
    output_is_next: bool = False  # a marker has announced it

    awaiting_output: int | None = None  # the code that an output would now belong to
    test_code: dict[str, int | None] = field(default_factory=dict)  # for a `testoutput`, by group
    printers: dict[str, Printing] = field(default_factory=dict)  # by function name
    printers_known: int = 0  # how many blocks `printers` covers
    asides: list[range] = field(default_factory=list)  # see `asides.py`
    including: list[Path] = field(default_factory=list)  # the files that are being read
    included: set[str] = field(default_factory=set)
    included_size: int = 0
    # The blocks from other files: the include that stands for each, and whether that hides it.
    borrowed: dict[int, tuple[Position, bool]] = field(default_factory=dict)
    depth: int = 0

    @cached_property
    def sites(self) -> dict[str, Site]:
        return sites_of(self.path)

    @property
    def is_quarto(self) -> bool:
        return self.path.suffix.lower() == ".qmd" or "quarto" in self.sites

    def add_prose(self, lines: Lines, role: Role = "text") -> None:
        if lines := trimmed(lines):
            self.blocks.append(Prose(**position(lines, self.cell), role=role))

    def add_heading(self, line: Line, underline: str = "") -> None:
        self.blocks.append(Prose(**position([line], self.cell), heading=True, underline=underline))

    def add_table(self, lines: Lines, syntax: Syntax) -> None:
        if rows := tuple(tuple(row) for row in syntax(joined(lines)) if row):
            self.blocks.append(Table(**position(lines, self.cell), rows=rows))

    def add_code(self, lines: Lines, marks: Marks, language: str = "python") -> int:
        if self.off and not marks.get("skip"):
            marks = marks | Marks(skip=self.off)
        self.blocks.append(Code(**position(lines, self.cell), language=language, **marks))
        self.awaiting_output = None
        return len(self.blocks) - 1

    def add_output(self, lines: Lines, code: int, *, approximate: bool = False) -> None:
        self.blocks.append(Output(**position(lines, self.cell), code=code, approximate=approximate))
        self.awaiting_output = None

    def take_marks(self) -> Marks:
        """What the text so far has said about the next block of Python."""
        marks = self.everywhere | self.region | self.upcoming
        self.upcoming = Marks()
        return marks

    def code_at(self, index: int) -> Code:
        block = self.blocks[index]
        assert isinstance(block, Code)
        return block

    def mark(self, index: int, marks: Marks) -> None:
        """Apply what is only learnt after a code block, such as a flag on its output."""
        self.blocks[index] = replace(self.code_at(index), **marks)

    @contextmanager
    def nested(self) -> Iterator[None]:
        if self.depth >= MAX_NESTING:
            raise UnreadableLessonError(
                f"its blocks are nested more than {MAX_NESTING} deep; flatten them"
            )
        self.depth += 1
        try:
            yield
        finally:
            self.depth -= 1


Reader = Callable[[Lines, Draft], None]
