"""The blocks of a lesson while it is being read."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from lessoncheck.lesson import Block, Code, Output, Prose
from lessoncheck.read.lines import Lines, position, trimmed
from lessoncheck.read.marks import Marks


@dataclass
class Draft:
    path: Path
    blocks: list[Block] = field(default_factory=list)
    timeout: float | None = None
    cell: int | None = None  # the notebook cell being read
    everywhere: Marks = field(default_factory=Marks)  # from the lesson's own metadata
    region: Marks = field(default_factory=Marks)  # between `skip: start` and `skip: end`
    upcoming: Marks = field(default_factory=Marks)  # for the next code block alone

    def add_prose(self, lines: Lines, *, heading: bool = False) -> None:
        if lines := trimmed(lines):
            self.blocks.append(Prose(**position(lines, self.cell), heading=heading))

    def take_marks(self) -> Marks:
        """What the text so far has said about the next code block."""
        marks = self.everywhere | self.region | self.upcoming
        self.upcoming = Marks()
        return marks

    def add_code(self, lines: Lines, marks: Marks, language: str = "python") -> int:
        self.blocks.append(Code(**position(lines, self.cell), language=language, **marks))
        return len(self.blocks) - 1

    def add_output(self, lines: Lines, code: int) -> None:
        self.blocks.append(Output(**position(lines, self.cell), code=code))

    def code_at(self, index: int) -> Code:
        block = self.blocks[index]
        assert isinstance(block, Code)
        return block

    def mark(self, index: int, marks: Marks) -> None:
        """Apply what is only learnt after a code block, from its output."""
        self.blocks[index] = replace(self.code_at(index), **marks)
