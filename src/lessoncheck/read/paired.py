"""Notebooks that jupytext keeps as text. Its own code reads them, and is slow to load."""

import re
from collections.abc import Iterator
from typing import Any

from lessoncheck.read.code_blocks import add_cell
from lessoncheck.read.draft import Draft
from lessoncheck.read.lines import Line, Lines, joined, trimmed
from lessoncheck.read.markers import Marks, tag_marks
from lessoncheck.read.sites import listed, section

Options = dict[str, Any]

_MAY_HIDE_MAGIC = re.compile(
    r"^[ \t]*+#[# ]*+(?:[%!?]|\w++ *+= *+[%!]|\S*\?\s*$"
    r"|(?:cat|cd|cp|mv|rm|rmdir|mkdir|copy|ddir|echo|ls|ldir|ren)\b)",
    re.MULTILINE,
)


def format_name(draft: Draft) -> str:
    return str(section(draft.jupytext, "text_representation").get("format_name", ""))


def cell_options(text: str, *, rmd: bool = False) -> Options:
    """From what follows a cell's marker or opens its fence."""
    if not re.search(r"[={]|\.noeval", text):
        return {}
    from jupytext.cell_metadata import rmd_options_to_metadata, text_to_metadata

    try:
        _, options = rmd_options_to_metadata(text) if rmd else text_to_metadata(text, True)
    except Exception:  # it has errors of many kinds for a header that it cannot parse
        return {}
    return dict(options)


def is_active(options: Options, suffix: str) -> bool:
    """Whether a cell is code in the notebook (".ipynb"), or is not commented out in a file."""
    if "active" not in str(options) and "frozen" not in str(options):
        return True
    from jupytext import cell_metadata

    known = {"tags": listed(options, "tags"), "run_control": section(options, "run_control")}
    said = {"active": str(options["active"])} if "active" in options else {}
    return bool(cell_metadata.is_active(suffix, known | said))


def cell_marks(options: Options) -> Marks:
    marks = tag_marks(listed(options, "tags"))
    if ".noeval" in options or not is_active(options, ".ipynb"):
        marks["skip"] = "marked as not active in the notebook"
    return marks


def with_magics(draft: Draft, lines: Lines, options: Options, *, by_default: bool) -> Lines:
    """Without the `#` that jupytext puts before each magic."""
    usual = by_default and format_name(draft) != "hydrogen"
    commented = str((draft.jupytext or {}).get("comment_magics", usual)).lower() == "true"
    if not (commented and _MAY_HIDE_MAGIC.search(joined(lines))):
        return lines
    from jupytext.magics import uncomment_magic

    marked = not options.get("unmarked")
    texts = uncomment_magic([line.text for line in lines], explicitly_code=marked)
    return list(map(Line.becoming, lines, texts))


def add_magic_cell(draft: Draft, lines: Lines, language: str, options: Options) -> bool:
    """Add a cell in another language as the notebook has it, under a magic, if there is one."""
    from jupytext.languages import _JUPYTER_LANGUAGES

    custom = str((draft.jupytext or {}).get("custom_cell_magics")).split(",")
    if draft.language != "python" or language not in {*_JUPYTER_LANGUAGES, *custom}:
        return False
    magic = f"%%{language} {options.get('magic_args', '')}".rstrip()
    source = f"{magic}\n{joined(trimmed(lines))}"
    add_cell(draft, lines, cell_marks(options) | Marks(stands_for=source))
    return True


def light_cells(draft: Draft, lines: Lines) -> Iterator[tuple[str, Options, Lines]]:
    """The type, options and lines of each cell of a script that has no `# %%`."""
    from jupytext.cell_reader import LightScriptCellReader
    from jupytext.formats import guess_format

    form = {"extension": ".py", **guess_format(joined(lines), ".py")[1]}
    if "," in (markers := str((draft.jupytext or {}).get("cell_markers"))):
        form["cell_markers"] = markers
    texts, start = [line.text for line in lines], 0
    while start < len(lines):
        reader = LightScriptCellReader(form, "python")
        cell, size = reader.read(texts[start:])
        first = start + reader.explicit_soc
        options = {**cell.metadata, "unmarked": not reader.explicit_soc}
        yield cell.cell_type, options, lines[first : first + len(reader.org_content)]
        start += max(size, 1)
