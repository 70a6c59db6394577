"""Jupyter notebooks. nbformat converts those from before version 4."""

import json
import re
from collections.abc import Iterable
from itertools import groupby
from typing import Any

from lessoncheck.model.errors import UnreadableLessonError
from lessoncheck.model.lesson import Emission, Output
from lessoncheck.read.code_blocks import add_cell
from lessoncheck.read.draft import Draft
from lessoncheck.read.lines import Lines, split_lines, trimmed
from lessoncheck.read.listings import Label, add_listing
from lessoncheck.read.markdown import read_markdown
from lessoncheck.read.markers import Marks, tag_marks
from lessoncheck.read.metadata import after_front_matter, apply_metadata, apply_project, nbreg_marks
from lessoncheck.read.sessions import is_session
from lessoncheck.read.sites import listed, section

_REPAIR = "open and save it in Jupyter, or restore it from version control"
# pytest-notebook's paths that cover the text of a cell's outputs, and not only an image or a count.
_OUTPUT_PATH = r"/outputs(?:/[\d*]+(?:/text|/data(?:/text/plain)?)?)?/?"


def read(text: str, draft: Draft) -> None:
    notebook = _parse(text)
    metadata = section(notebook, "metadata")
    apply_project(draft)
    apply_metadata(draft, metadata)
    draft.has_cells = True
    for number, cell in enumerate(notebook["cells"], 1):
        draft.cell, draft.awaiting_output = number, None
        try:
            lines = split_lines(_text(cell["source"]))
            if cell["cell_type"] == "code":
                _add_code(draft, cell, lines, _ignoring(metadata, rf"/cells/(?:\*|{number - 1})"))
            elif cell["cell_type"] == "markdown":
                read_markdown(after_front_matter(lines, draft) if number == 1 else lines, draft)
            elif cell["cell_type"] != "raw":
                raise TypeError(f"unknown cell type {cell['cell_type']!r}")
            elif number == 1:
                after_front_matter(lines, draft)
        except (KeyError, TypeError, AttributeError) as error:
            cause = f"it has no {error}" if isinstance(error, KeyError) else error
            raise UnreadableLessonError(
                f"cell {number} of the notebook is malformed ({cause}); {_REPAIR}"
            ) from error


def _parse(text: str) -> dict[str, Any]:
    try:
        notebook = json.loads(text)
    except (ValueError, RecursionError) as error:
        cause = f"is not valid JSON ({error})"
        if not text.strip():
            cause = "is empty"
        elif re.search(r"^<{7} ", text, re.MULTILINE):
            cause = "has an unresolved merge conflict"
        elif text.startswith("version https://git-lfs"):
            cause = "is only a Git LFS pointer"
        raise UnreadableLessonError(f"the notebook {cause}; {_REPAIR}") from error
    if isinstance(notebook, dict) and isinstance(notebook.get("cells"), list):
        return notebook
    if isinstance(notebook, dict) and "worksheets" in notebook:
        return _upgraded(text)
    raise UnreadableLessonError(f"the file is JSON but has no list of cells; {_REPAIR}")


def _upgraded(text: str) -> dict[str, Any]:
    import nbformat

    try:
        return dict(nbformat.convert(nbformat.reader.reads(text), 4))  # type: ignore[no-untyped-call]
    except Exception as error:  # it has errors of many kinds for a damaged file
        raise UnreadableLessonError(
            f"the notebook is in an old format, and is malformed ({error!r:.80}); {_REPAIR}"
        ) from error


def _add_code(draft: Draft, cell: dict[str, Any], lines: Lines, marks: Marks) -> None:
    metadata = section(cell, "metadata")
    marks |= tag_marks(listed(metadata, "tags")) | nbreg_marks(metadata) | _ignoring(metadata, "")
    stored = _merged(map(emission_of, cell.get("outputs") or ()))
    if not trimmed(lines):
        return
    if is_session(lines) and not stored:
        add_listing(draft, lines, Label(draft.language, cell=True, marks=marks))
        return
    add_cell(draft, lines, marks, draft.language)
    code = len(draft.blocks) - 1
    if stored or cell.get("execution_count") is not None:
        shown = "\n".join(part.text.removesuffix("\n") for part in stored if part.text)
        draft.blocks.append(Output(text=shown, line=1, cell=draft.cell, code=code, stored=stored))
    _add_nbmake_code(draft, section(metadata, "nbmake"), lines, code)


def _add_nbmake_code(draft: Draft, nbmake: dict[str, Any], lines: Lines, code: int) -> None:
    """nbmake runs these after the cell, which is where they are located."""
    mocks = [f"{name} = {value!r}" for name, value in section(nbmake, "mock").items()]
    last = trimmed(lines)[-1]
    for extra in (mocks, nbmake.get("post_cell_execute")):
        if extra and draft.code_at(code).skip is None:
            marks = Marks(hidden=True, stands_for="\n".join(extra), mocks=extra is mocks)
            draft.add_code([last.becoming("")], marks)


def _ignoring(metadata: dict[str, Any], cell_path: str) -> Marks:
    nbreg = section(metadata, "nbreg")
    paths = {
        "diff_ignore": nbreg.get("diff_ignore") or (),
        "diff_replace": [rule[0] for rule in nbreg.get("diff_replace") or () if rule],
    }
    for key, own in paths.items():
        if any(re.fullmatch(cell_path + _OUTPUT_PATH, path) for path in own):
            return Marks(ignore_output=f"marked nbreg {key}")
    return Marks()


def _text(value: Any) -> str:
    if not isinstance(value, str | list):
        raise TypeError(f"{type(value).__name__} where text belongs")
    text = value if isinstance(value, str) else "".join(value)
    # JSON can spell half of a character, which nothing downstream could print or hash.
    return text.encode(errors="replace").decode()


def _merged(emissions: Iterable[Emission]) -> tuple[Emission, ...]:
    """A stream is stored in chunks that depend on timing, and may cut a number in two."""
    merged: list[Emission] = []
    for kind, group in groupby(emissions, lambda emission: emission.kind):
        if kind in ("stdout", "stderr"):
            merged.append(Emission(kind, "".join(chunk.text for chunk in group)))
        else:
            merged += group
    return tuple(merged)


def emission_of(output: dict[str, Any]) -> Emission:
    kind = output["output_type"]
    if kind == "stream":
        stderr = output.get("name") == "stderr"
        return Emission("stderr" if stderr else "stdout", _text(output["text"]))
    if kind == "error":
        return Emission("error", _text(f"{output['ename']}: {output['evalue']}"))
    rich = {
        mime: json.dumps(value)
        if mime.endswith("json") or isinstance(value, dict)
        else _text(value)
        for mime, value in section(output, "data").items()
    }
    plain = rich.pop("text/plain", "")
    return Emission("result" if kind == "execute_result" else "display", plain, rich)
