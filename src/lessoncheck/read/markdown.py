"""Markdown."""

from markdown_it import MarkdownIt

from lessoncheck.read.cells import add_cell
from lessoncheck.read.draft import Draft
from lessoncheck.read.lines import Lines, joined, split_lines
from lessoncheck.read.marks import Marks
from lessoncheck.read.tables import pipe_table

_PARSER = MarkdownIt("commonmark").enable("table").disable(["inline", "text_join"])


def read(text: str, draft: Draft) -> None:
    _read(split_lines(text), draft, runs=True)


def read_narrative(lines: Lines, draft: Draft) -> None:
    _read(lines, draft, runs=False)


def _read(lines: Lines, draft: Draft, *, runs: bool) -> None:
    code = None
    for token in _PARSER.parse(joined(lines)):
        if not token.map:
            continue
        span = lines[token.map[0] : token.map[1]]
        if token.type in ("paragraph_open", "heading_open"):
            draft.add_prose(span, heading=token.type == "heading_open")
        elif token.type == "table_open":
            draft.blocks.append(pipe_table(span, draft.cell))
        elif token.type == "fence":
            texts = token.content.split("\n")[:-1]
            body = [
                a.drop(max(0, len(a.text) - len(b))) for a, b in zip(span[1:], texts, strict=False)
            ]
            if "py" in token.info.lower():
                notest = not runs or "notest" in token.info
                code = add_cell(draft, body, Marks(skip="an illustration") if notest else Marks())
            elif body and code == len(draft.blocks) - 1 and token.info in ("", "text", "output"):
                draft.add_output(body, code)
            else:
                add_cell(draft, body, Marks(), token.info or "text")
