"""Keep a repeat away from the author's files, and from what the first run left among them."""

import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

from lessoncheck.run.cache.fingerprints import entries
from lessoncheck.run.job import Repeat
from lessoncheck.run.worker.observe.dependencies import Watcher
from lessoncheck.run.worker.observe.untraceable import untraceable_module

_CHANGES_FILES = frozenset(
    {"os.chmod", "os.chown", "os.link", "os.mkdir", "os.remove", "os.rename", "os.rmdir"}
    | {"os.symlink", "os.truncate", "os.utime", "shutil.rmtree", "sqlite3.connect"}
)


def stand_in(cwd: Path, repeat: Repeat, root: Path) -> Path:
    """A folder that looks as `cwd` did before the first run. All that was only read is a link."""
    created, rewritten = set(map(Path, repeat["created"])), set(map(Path, repeat["rewritten"]))
    if not created and not rewritten:
        return cwd

    def copy_of(path: Path) -> Path:
        return root / path.relative_to(path.anchor)

    folders = {cwd, *(parent for path in (cwd, *created, *rewritten) for parent in path.parents)}
    for folder in sorted(folders):
        if created.isdisjoint((folder, *folder.parents)):
            copy_of(folder).mkdir(exist_ok=True)
            for path in {folder / name for name in entries(str(folder))} - folders - created:
                if path in rewritten:
                    shutil.copy(path, copy_of(path))
                else:
                    copy_of(path).symlink_to(path)
    return copy_of(cwd)


def confine(repeat: Repeat, scratch: Path, watcher: Watcher, end: Callable[[], NoReturn]) -> None:
    """Call `end` just before anything that could have an effect outside the scratch folder."""
    leftovers = set(repeat["created"])
    os.environ["JOBLIB_MULTIPROCESSING"] = "0"  # its workers could not be watched
    if joblib := sys.modules.get("joblib"):  # it has read the variable already
        joblib.parallel_config("sequential")
    tempfile.tempdir = str(scratch)

    def is_outside(path: Any) -> bool:
        if not isinstance(path, str | bytes | os.PathLike) or path in (os.devnull, ":memory:"):
            return False
        real = Path(os.fsdecode(path)).resolve()
        return not real.is_relative_to(scratch) and "__pycache__" not in real.parts

    def oversteps(event: str, arguments: tuple[Any, ...]) -> bool:
        match event, arguments:
            case "open", (path, _, flags) if flags & (os.O_WRONLY | os.O_RDWR | os.O_CREAT):
                return is_outside(path)
            case "open", (str(path), *_):
                return bool(leftovers) and os.path.realpath(path) in leftovers
            case "import", (module, origin, *_):
                return bool(untraceable_module(module, origin or ""))
            case "os.mkdir", (path, *_) if os.path.isdir(path):  # noqa: PTH112
                return False
        return event in _CHANGES_FILES and any(map(is_outside, arguments))

    ending = False

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        nonlocal ending
        # The watcher hears of a new process or connection first.
        if not ending and (watcher.untraceable or oversteps(event, arguments)):
            ending = True
            end()

    sys.addaudithook(audit)
