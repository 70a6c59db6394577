"""The line of a lesson that a finding is about."""

from collections.abc import Callable

from lessoncheck.model.finding import Finding
from lessoncheck.model.lesson import Lesson, Output


def line_finder(lesson: Lesson | None) -> Callable[[Finding], str]:
    """A function from a finding to its line's text, which is empty where there is none."""
    # A notebook's cell counts the lines of its source and of its output apart. Where an output is
    # a comment on a line of code, the code comes first and wins.
    lines = {
        (block.cell, block.cell is not None and isinstance(block, Output), number): text
        for block in reversed(lesson.blocks if lesson else ())
        for number, text in enumerate(block.text.split("\n"), block.line)
    }

    def line_of(finding: Finding) -> str:
        return lines.get((finding.cell, finding.in_notebook_output, finding.line or 0), "")

    return line_of
