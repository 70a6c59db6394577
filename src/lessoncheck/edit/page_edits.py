"""Edits to lessons that are text files."""

import re
from collections.abc import Iterator, Sequence

from lessoncheck.edit.splice import Span, Splice, line_spans, span_of
from lessoncheck.model.finding import Edit, NewOutput, Replacement
from lessoncheck.model.lesson import Code, Lesson, Output
from lessoncheck.read.lines import LINE_END
from lessoncheck.read.sessions import RESULT_PROMPT


def page_splices(lesson: Lesson, text: str, edits: Sequence[Edit]) -> Iterator[Splice]:
    lines = line_spans(text)
    for edit in edits:
        if isinstance(edit, Replacement):
            yield Splice(*span_of(edit, text, lines), edit.new)
        else:
            output = lesson.blocks[edit.block]
            assert isinstance(output, Output)
            yield _output_splice(output, output_lines(lesson, edit), text, lines)


def output_lines(lesson: Lesson, edit: NewOutput) -> list[str]:
    """The new output as it is to stand in the lesson, without margins."""
    output = lesson.blocks[edit.block]
    assert isinstance(output, Output)
    code = lesson.blocks[output.code]
    assert isinstance(code, Code)
    lines = re.sub(r"\A\s*\n", "", edit.text.replace("\r\n", "\n")).rstrip().split("\n")
    # A blank line would end the output of a `>>>` statement.
    blank = "<BLANKLINE>" if code.session and edit.text.strip() else ""
    return [line.rstrip() or blank for line in lines]


def _output_splice(output: Output, new: list[str], text: str, lines: Sequence[Span]) -> Splice:
    spans = lines[output.line - 1 : output.last_line]
    old = output.text.split("\n")
    margins = [
        text[start : start + size] for (start, _), size in zip(spans, output.margins, strict=True)
    ]
    usual = RESULT_PROMPT.sub("", margins[0])
    # The last line of a file may have no ending to copy; its code's line has.
    ending = LINE_END.match(text, spans[0][1]) or LINE_END.match(text, lines[output.line - 2][1])
    parts = []
    for row, line in enumerate(new):
        if row < len(old) and line == old[row].rstrip():
            parts.append(text[slice(*spans[row])])
        else:
            margin = margins[row] if row < len(old) and old[row].strip() else usual
            parts.append((margin + line).rstrip())
        if row + 1 < len(new):
            own = text[spans[row][1] : spans[row + 1][0]] if row + 1 < len(spans) else None
            parts.append(own or (ending[0] if ending else "\n"))
    return Splice(spans[0][0], spans[-1][1], "".join(parts))
