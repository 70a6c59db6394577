"""Edits to notebooks, made in their JSON text so that its layout stays."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from lessoncheck.edit.json_spans import Style, changes, characters, children, style_of
from lessoncheck.edit.page_edits import EditRefusedError, Span, Splice, page_splices, spliced
from lessoncheck.model.finding import Edit, NewOutput, Replacement
from lessoncheck.model.lesson import Emission, Lesson, Output
from lessoncheck.read.notebook import emission_of

_OUTPUT_TYPES = {"result": "execute_result", "display": "display_data"}


def notebook_splices(lesson: Lesson, text: str, edits: Sequence[Edit]) -> Iterator[Splice]:
    style = style_of(text)
    if "cells" not in (top := children(text, text.index("{"))):
        raise EditRefusedError(
            "the notebook is in an old format; open and save it in Jupyter first"
        )
    cells = dict(enumerate(children(text, top["cells"][0]).values(), 1))
    by_cell: dict[int | None, list[Edit]] = defaultdict(list)
    for edit in edits:
        cell = edit.place.cell if isinstance(edit, Replacement) else lesson.blocks[edit.block].cell
        by_cell[cell].append(edit)
    for cell, own in by_cell.items():
        if cell not in cells:
            raise EditRefusedError(f"a correction names cell {cell}, which the notebook lacks")
        members, value = children(text, cells[cell][0]), json.loads(text[slice(*cells[cell])])
        stored = [edit for edit in own if _is_of_stored_output(lesson, edit)]
        if in_source := [edit for edit in own if not _is_of_stored_output(lesson, edit)]:
            yield from _source_splices(lesson, text, members["source"], in_source, style)
        outputs = [edit.emissions for edit in stored if isinstance(edit, NewOutput)]
        if any(other != outputs[0] for other in outputs):
            raise EditRefusedError(f"two corrections overlap in the output of cell {cell}")
        if outputs:
            if "outputs" not in members:
                raise EditRefusedError(f"cell {cell} has no list of outputs; save it in Jupyter")
            new = _outputs(outputs[0], value)
            yield from changes(text, members["outputs"], value["outputs"], new, style)


def _is_of_stored_output(lesson: Lesson, edit: Edit) -> bool:
    """A text cell can show outputs too, in a `>>>` session."""
    block = lesson.blocks[edit.block] if isinstance(edit, NewOutput) else None
    return isinstance(block, Output) and block.stored is not None


def _source_splices(
    lesson: Lesson, text: str, span: Span, edits: Sequence[Edit], style: Style
) -> Iterator[Splice]:
    old = json.loads(text[slice(*span)])
    source = "".join(old)
    splices = list(page_splices(lesson, source, edits))
    if any(isinstance(edit, NewOutput) for edit in edits):  # lines may come and go
        new = _form("text/plain", spliced(source, splices), old)
        yield from changes(text, span, old, new, style)
        return
    spelt = characters(text, span)
    for start, end, value in splices:
        yield Splice(spelt[start][0], spelt[end - 1][1], style.spell(value)[1:-1])


def _outputs(emissions: Sequence[Emission], cell: dict[str, Any]) -> list[dict[str, Any]]:
    """Each emission takes over the next old output of its kind, with its metadata and key order."""
    old: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for output in reversed(cell["outputs"] or ()):
        old[emission_of(output).kind].append(output)
    return [
        _output(emission, old[emission.kind].pop() if old[emission.kind] else {}, cell)
        for emission in emissions
    ]


def _output(emission: Emission, old: dict[str, Any], cell: dict[str, Any]) -> dict[str, Any]:
    if old and emission_of(old) == Emission(emission.kind, emission.text, emission.rich):
        return old
    new: dict[str, Any]
    if emission.kind == "error":
        name, _, message = emission.text.partition(": ")
        new = {"output_type": "error", "ename": name, "evalue": message}
        new["traceback"] = [emission.text]
    elif emission.kind in _OUTPUT_TYPES:
        was = old.get("data", {})
        forms = {"text/plain": emission.text} if emission.text or not emission.rich else {}
        data = {
            mime: _form(mime, text, was.get(mime))
            for mime, text in (forms | dict(emission.rich)).items()
        }
        new = {"output_type": _OUTPUT_TYPES[emission.kind], "data": _ordered(data, was)}
        new["metadata"] = old.get("metadata", {})
        if emission.kind == "result":
            new["execution_count"] = old.get("execution_count", cell.get("execution_count"))
    else:
        lines = _form("text/plain", emission.text, old.get("text"))
        new = {"output_type": "stream", "name": emission.kind, "text": lines}
    return _ordered(old | new, old)


def _form(mime: str, text: str, old: object) -> Any:
    """One form of an output, as a string or a list of lines as before, or else as Jupyter would."""
    if mime.endswith("json"):
        return json.loads(text)
    whole = isinstance(old, str) or (old is None and not mime.startswith(("text/", "image/svg")))
    return text if whole else text.splitlines(keepends=True)


def _ordered(new: dict[str, Any], old: dict[str, Any]) -> dict[str, Any]:
    """Old keys in their order; new ones sorted, as Jupyter writes them."""
    return {key: new[key] for key in [*old, *sorted(new)] if key in new}
