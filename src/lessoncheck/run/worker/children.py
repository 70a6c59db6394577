"""The processes that a lesson starts: commands that fail, and the workers of a spawned pool."""

import ast
import functools
import multiprocessing.spawn
import os
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

from lessoncheck.run.worker.observe.untraceable import called_by_library
from lessoncheck.source.names import parse_cell

# A reader's script would print the earlier cells' outputs again, but not under this cell.
_MAIN = """import contextlib as _contextlib
for _statement in {earlier!r}:
    with _contextlib.suppress(Exception), _contextlib.redirect_stdout(None):
        exec(_statement)
for _statement in {current!r}:
    exec(_statement)
"""


def listen_for_exits(ended: Callable[[object, int], None]) -> None:
    """Hear the command and status of each process that the lesson waits for, or cannot start."""
    start, wait, system = subprocess.Popen.__init__, subprocess.Popen.wait, os.system

    def note(command: object, status: int) -> None:
        if status and not called_by_library(but="IPython"):
            ended(command, status)

    @functools.wraps(start)
    def started(self: Any, args: Any, *rest: Any, **options: Any) -> None:
        try:
            start(self, args, *rest, **options)
        except FileNotFoundError:
            note(args, 127)  # as a shell says it
            raise

    @functools.wraps(wait)
    def waited(self: Any, timeout: float | None = None) -> int:
        status = wait(self, timeout)
        note(self.args, status)
        return status

    @functools.wraps(system)
    def in_shell(command: Any) -> int:
        status = system(command)
        note(command, os.waitstatus_to_exitcode(status) if os.name == "posix" else status)
        return status

    subprocess.Popen.__init__ = started  # type: ignore[method-assign]
    subprocess.Popen.wait = waited  # type: ignore[method-assign]
    in_shell.__module__ = "os"  # so that it can be pickled, as for `pool.map(os.system, ...)`
    os.system = in_shell


def spawn_as_script(cells: list[str], folder: Path) -> None:
    """A spawned worker loads the main script to find its functions: give it the cells so far."""
    prepare = multiprocessing.spawn.get_preparation_data

    def prepared(name: str) -> dict[str, Any]:
        script = folder / f"cells_to_{len(cells)}.py"
        if not script.exists():
            earlier = [statement for cell in cells[:-1] for statement in _statements(cell)]
            main = _MAIN.format(earlier=earlier, current=_statements(cells[-1]))
            script.write_text(main, encoding="utf-8")
        return {"init_main_from_path": str(script)} | prepare(name)

    multiprocessing.spawn.get_preparation_data = prepared


def _statements(cell: str) -> list[str]:
    tree = parse_cell(cell)
    return list(map(ast.unparse, tree.body)) if tree else []
