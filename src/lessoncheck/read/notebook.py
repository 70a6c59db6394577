"""Jupyter notebooks, version 4."""

import json
import re
from typing import Any

from lessoncheck.lesson import Emission, Output, UnreadableLessonError
from lessoncheck.read.cells import add_cell
from lessoncheck.read.draft import Draft
from lessoncheck.read.lines import split_lines
from lessoncheck.read.marks import tag_marks

_COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")


def read(text: str, draft: Draft) -> None:
    from lessoncheck.read.markdown import read_narrative

    try:
        notebook = json.loads(text)
    except ValueError as error:
        raise UnreadableLessonError(f"the notebook is not valid JSON: {error}") from error
    for draft.cell, cell in enumerate(notebook["cells"], 1):
        lines = split_lines(_text(cell["source"]))
        if cell["cell_type"] == "markdown":
            read_narrative(lines, draft)
        elif cell["cell_type"] == "code":
            code = add_cell(draft, lines, tag_marks(cell.get("metadata", {}).get("tags", [])))
            if code is not None and (cell.get("outputs") or cell.get("execution_count")):
                stored = tuple(map(_emission, cell.get("outputs", [])))
                shown = "\n".join(part.text.removesuffix("\n") for part in stored)
                draft.blocks.append(
                    Output(text=shown, line=1, cell=draft.cell, code=code, stored=stored)
                )


def _text(value: Any) -> str:
    return "".join(value)


def _emission(output: dict[str, Any]) -> Emission:
    if output["output_type"] == "stream":
        return Emission("stderr" if output["name"] == "stderr" else "stdout", _text(output["text"]))
    if output["output_type"] == "error":
        return Emission("error", f"{output['ename']}: {output['evalue']}")
    rich = {
        kind: json.dumps(value) if kind.endswith("json") else _text(value)
        for kind, value in output["data"].items()
    }
    plain = rich.pop("text/plain", "")
    return Emission(
        "result" if output["output_type"] == "execute_result" else "display", plain, rich
    )
