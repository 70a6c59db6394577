"""Put back what reading a lesson into blocks has left out or cut apart."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from hashlib import sha256
from itertools import accumulate

from lessoncheck.model.errors import UnreadableLessonError
from lessoncheck.model.lesson import Block, Lesson, Located, Prose
from lessoncheck.read.decoding import decode, read_bytes
from lessoncheck.read.lines import LINE_END
from lessoncheck.report.html.render_markdown import formulas


@dataclass(frozen=True)
class Original:
    """The lines of the file, or of each Markdown cell. Empty if the file has changed since."""

    lines: Mapping[int | None, Sequence[str]] = field(default_factory=dict)

    def margin(self, block: Located, row: int = 0) -> str:
        """What stands ahead of a line of a block, such as the "> " of a quotation."""
        line = self.lines.get(block.cell, ())[block.line + row - 1 : block.line + row]
        return "".join(line)[: sum(block.margins[row : row + 1])]


def original_of(lesson: Lesson) -> Original:
    try:
        content = read_bytes(lesson.path)
    except (UnreadableLessonError, ValueError):  # gone, or never a file
        return Original()
    if sha256(content).hexdigest() != lesson.digest:
        return Original()
    if lesson.format != "notebook":
        return Original({None: LINE_END.split(decode(content))})
    cells = enumerate(json.loads(decode(content))["cells"], 1)
    texts = {at: "".join(cell["source"]) for at, cell in cells if cell["cell_type"] == "markdown"}
    return Original({at: LINE_END.split(text) for at, text in texts.items()})


def rejoined(lesson: Lesson, original: Original, markup: str) -> Lesson:
    """With each formula and each caption in one block. The others stay, empty, to keep indices."""
    blocks = list(lesson.blocks)
    for start, run in _adjacent_prose(lesson.blocks):
        text = "\n".join(block.text for block in run)
        found = formulas(text) if markup == "markdown" else ()
        within = {at for formula in found for at in range(*formula.span()) if text[at] == "\n"}
        first, whole = start, run[0]
        ends = accumulate(len(block.text) + 1 for block in run)
        for index, (end, block) in enumerate(zip(ends, run[1:], strict=False), start + 1):
            if end - 1 in within or (markup == "rest" and whole.role == "label"):
                whole = _joined(whole, block, original)
                blocks[first], blocks[index] = whole, Prose(text="", line=0)
            else:
                first, whole = index, block
    return replace(lesson, blocks=tuple(blocks))


def _adjacent_prose(blocks: Sequence[Block]) -> Iterator[tuple[int, list[Prose]]]:
    """Blocks with no blank line between them, and the index of the first."""
    run: list[Prose] = []
    for index, block in enumerate([*blocks, None]):
        prose = block if isinstance(block, Prose) else None
        if run and not (prose and prose.place()[:2] == (run[-1].cell, run[-1].last_line + 1)):
            yield index - len(run), run
            run = []
        run += [prose] if prose else []


def _joined(first: Prose, second: Prose, original: Original) -> Prose:
    """A line of a formula that starts with ">" was read as a quotation, and gets its sign back."""
    lines, margins = [first.text], list(first.margins or [0] * (first.text.count("\n") + 1))
    for row, line in enumerate(second.text.split("\n")):
        lost = original.margin(second, row)[margins[0] :].lstrip()
        lines.append(lost + line)
        margins.append(sum(second.margins[row : row + 1]) - len(lost))
    return replace(first, text="\n".join(lines), margins=tuple(margins))
