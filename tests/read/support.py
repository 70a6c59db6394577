"""Read lessons from strings, checking each time that positions are exact and CRLF is inert."""

import json
import re
from pathlib import Path
from textwrap import dedent

from lessoncheck.model.lesson import Code, Output, Prose, Table
from lessoncheck.read import lesson_from


def read(name, text):
    text = dedent(text).removeprefix("\n")
    lesson = lesson_from(Path(name), text.encode())
    assert_located(lesson, text)
    windows = lesson_from(Path(name), b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
    assert windows.blocks == lesson.blocks
    return lesson


def assert_located(lesson, text):
    sources = {None: text}
    if lesson.format == "notebook":
        sources = {
            n: "".join(cell["source"]) for n, cell in enumerate(json.loads(text)["cells"], 1)
        }
    for block in lesson.blocks:
        if isinstance(block, Output):
            assert isinstance(lesson.blocks[block.code], Code)
            if block.stored is not None:
                continue
        lines = re.split(r"\r\n|\r|\n", sources[block.cell])[block.line - 1 : block.last_line]
        tails = [line[margin:] for line, margin in zip(lines, block.margins, strict=True)]
        assert block.text.split("\n") == tails
        for row in block.rows if isinstance(block, Table) else ():
            assert all(block.text.startswith(entry.text, entry.offset) for entry in row)


def of(kind, lesson):
    return [block for block in lesson.blocks if isinstance(block, kind)]


def running(lesson):
    return [block.source for block in of(Code, lesson) if block.skip is None]


def skipped(lesson):
    return {block.text: block.skip for block in of(Code, lesson) if block.skip}


def shown(lesson):
    """Each output's text, by its code."""
    return {lesson.blocks[block.code].text: block.text for block in of(Output, lesson)}


def prose(lesson):
    return [block.text for block in of(Prose, lesson)]


def rows(lesson):
    [table] = of(Table, lesson)
    return [[entry.text for entry in row] for row in table.rows]


def notebook(*cells, **metadata):
    return json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4}, indent=1) + "\n"


def code_cell(source, *outputs, count=1, **metadata):
    return {
        "cell_type": "code",
        "execution_count": count,
        "metadata": metadata,
        "outputs": outputs,
        "source": source.splitlines(keepends=True),
    }


def text_cell(source, kind="markdown"):
    return {"cell_type": kind, "metadata": {}, "source": source.splitlines(keepends=True)}


def stream(text, name="stdout"):
    return {"name": name, "output_type": "stream", "text": text.splitlines(keepends=True)}
