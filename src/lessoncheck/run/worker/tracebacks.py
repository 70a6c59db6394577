"""Describe an exception by the lines of the lesson that led to it."""

import traceback
from dataclasses import dataclass, field
from pathlib import Path
from types import FrameType

import IPython

from lessoncheck.model.errors import ENGINE_FOLDER
from lessoncheck.run.journal import Event
from lessoncheck.text.escapes import without_escapes

_ENGINE = (str(Path(IPython.__file__).parent), ENGINE_FOLDER)
_MOST_FRAMES = 12  # of the lesson's, and again of the libraries' below them
_LONGEST_MESSAGE = 10_000


@dataclass
class Sources:
    """Which cell each piece of compiled code came from."""

    cells: list[str] = field(default_factory=list)  # those that have started, as written
    compiled: dict[str, tuple[int, str]] = field(default_factory=dict)  # by file name

    def add(self, filename: str, code: str) -> None:
        if self.cells:
            self.compiled[filename] = (len(self.cells) - 1, code)

    def locate_frame(self, frame: FrameType) -> tuple[int, int] | None:
        code = frame.f_code
        if not code.co_filename.startswith("<") and code.co_filename not in self.compiled:
            return None  # most frames, whose line is costly to work out
        return self.locate(code.co_filename, frame.f_lineno or 1, code.co_name)

    def locate(self, filename: str, line: int, function: str) -> tuple[int, int] | None:
        if filename in self.compiled:
            cell, code = self.compiled[filename]
        elif filename == "<timed exec>" and function == "<module>" and self.cells:
            cell = len(self.cells) - 1
            magic, _, code = self.cells[cell].lstrip().partition("\n")
            if not magic.startswith("%%"):
                return None
        else:
            return None
        return cell, line_as_written(self.cells[cell], code.lstrip("\n"), line)


def line_as_written(written: str, compiled: str, line: int) -> int:
    """IPython drops blank lines ahead of a cell, rewrites magics and joins their continuations."""
    lines = [text.strip() for text in written.split("\n")]
    position = next((number for number, text in enumerate(lines) if text), 0)
    for text in compiled.split("\n")[:line]:
        try:
            position = lines.index(text.strip(), position, position + 10 if text else 0) + 1
        except ValueError:
            position += 1
    return position


def describe(error: BaseException, sources: Sources, *, in_cell: bool) -> Event:
    ours: list[Event] = []
    below: list[Event] = []
    for frame, line in traceback.walk_tb(error.__traceback__):
        filename, function = frame.f_code.co_filename, frame.f_code.co_name
        if found := sources.locate(filename, line or 1, function):
            ours.append({"cell": found[0], "line": found[1], "function": function})
            below.clear()
        elif not filename.startswith((*_ENGINE, "<")):
            source = traceback.FrameSummary(filename, line, function).line or ""
            below.append({"file": filename, "line": line, "function": function, "source": source})
    if in_cell and sources.cells and not ours:
        # The cell did not compile, or its figure failed to draw after it had ended.
        cell, line = len(sources.cells) - 1, 1
        if isinstance(error, SyntaxError):
            line = error.lineno or 1
            cell, line = sources.locate(error.filename or "", line, "") or (cell, line)
            below.clear()
        ours.append({"cell": cell, "line": line, "function": "<module>"})
    return {
        "name": type(error).__name__,
        "message": without_escapes(_message(error)[:_LONGEST_MESSAGE]),
        "frames": ours[-_MOST_FRAMES:] + below[-_MOST_FRAMES:],
    }


def _message(error: BaseException) -> str:
    if isinstance(error, SyntaxError) and str(error.filename).startswith("<"):
        return str(error.msg)  # without the name that IPython made up for the cell
    try:
        return str(error)
    except Exception:
        return "<exception str() failed>"
