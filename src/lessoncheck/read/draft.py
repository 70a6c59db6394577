"""The blocks of a lesson while it is being read, and what its markers have said so far."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from lessoncheck.model.errors import UnreadableLessonError
from lessoncheck.model.lesson import Block, Code, Located, Output, Prose, Table
from lessoncheck.read.lines import Line, Lines, position, trimmed
from lessoncheck.read.markers import Marks
from lessoncheck.source.expected_prints import Printing

Role = Literal["text", "formula", "label", "image"]

MAX_NESTING = 40  # real lessons reach about 5; each level reads its lines once more


@dataclass
class Draft:
    path: Path
    blocks: list[Block] = field(default_factory=list)
    markers: list[Located] = field(default_factory=list)
    timeout: float | None = None
    cell: int | None = None  # the notebook cell being read
    language: str = "python"  # of cells that name none
    literal_language: str = ""  # of reST's `::` blocks
    has_cells: bool = False  # it says which blocks are run, so other listings only illustrate

    everywhere: Marks = field(default_factory=Marks)  # from the lesson's own metadata
    region: Marks = field(default_factory=Marks)  # between `skip: start` and `skip: end`
    upcoming: Marks = field(default_factory=Marks)  # for the next block of Python alone
    output_is_next: bool = False  # a marker has announced it

    awaiting_output: int | None = None  # the code that an output would now belong to
    test_code: int | None = None  # the code that a `testoutput` would belong to
    printers: dict[str, Printing] = field(default_factory=dict)  # by function name
    printers_known: int = 0  # how many blocks `printers` covers
    asides: list[range] = field(default_factory=list)  # see `asides.py`
    included: set[Path] = field(default_factory=set)
    depth: int = 0

    def add_prose(self, lines: Lines, role: Role = "text") -> None:
        if lines := trimmed(lines):
            self.blocks.append(Prose(**position(lines, self.cell), role=role))

    def add_heading(self, line: Line, underline: str = "") -> None:
        self.blocks.append(Prose(**position([line], self.cell), heading=True, underline=underline))

    def add_table(self, table: Table) -> None:
        if table.rows:
            self.blocks.append(table)

    def add_code(self, lines: Lines, marks: Marks, language: str = "python") -> int:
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
        yield
        self.depth -= 1
