"""The state of each thing that a run can depend on, in a form that can be compared later."""

import hashlib
import os
import stat
from collections.abc import Iterable
from pathlib import Path

from lessoncheck.run.job import digest

Modules = dict[str, list[str]]  # the entries of a folder that an import of each name would find

CACHE_FOLDER = ".lessoncheck_cache"
BY_PRODUCTS = ("__pycache__", CACHE_FOLDER)  # folders that a check itself makes and fills
PIPE = "pipe"
ABSENT = FileNotFoundError.__name__  # the state of a file that was looked for in vain

_LARGEST_HASHED = 2**25  # bytes; a larger file is known by its size, inode and times

# Bound now: a lesson's process replaces these with versions that take notes.
_stat, _listdir, _readlink = os.stat, os.listdir, os.readlink


def file_state(path: str) -> str:
    try:
        return f"{_content_state(path)} by a link to {_readlink(path)}"
    except (OSError, ValueError):
        return _content_state(path)


def _content_state(path: str) -> str:
    try:
        status = _stat(path)
        if not stat.S_ISREG(status.st_mode):
            return PIPE if stat.S_ISFIFO(status.st_mode) else f"{status.st_mode:o}"
        if status.st_size > _LARGEST_HASHED:
            return stamp(path)
        with Path(path).open("rb") as file:
            return f"{status.st_mode:o} {hashlib.file_digest(file, 'sha256').hexdigest()}"
    except (OSError, ValueError) as error:
        return type(error).__name__


def stamp(path: str) -> str:
    """Changes with every write. Cheap enough for the thousands of files of installed packages."""
    try:
        status = _stat(path)
    except (OSError, ValueError) as error:
        return type(error).__name__
    return f"{status.st_size} {status.st_ino} {status.st_mtime_ns} {status.st_ctime_ns}"


def bundle_state(paths: str) -> str:
    return digest(list(map(stamp, paths.split("\0"))))


def entries(folder: str) -> list[str]:
    try:
        return sorted(name for name in _listdir(folder) if name not in BY_PRODUCTS)
    except (OSError, ValueError):
        return []


def listing_state(folder: str) -> str:
    return digest(entries(folder))


def modules_in(folder: str) -> Modules:
    found: Modules = {}
    for name in entries(folder):
        if "." not in name or name.endswith((".py", ".pyc", ".so", ".pyd")):
            found.setdefault(name.partition(".")[0], []).append(name)
    return found


def importable(present: Modules, sought: Iterable[str]) -> list[str]:
    return sorted(name for module in sought for name in present.get(module, ()))


def variable_state(name: str) -> str:
    """Only a digest is kept, as the value may be a secret. The name "" stands for all of them."""
    return digest(os.environ.get(name) if name else dict(os.environ))
