"""Paths and commands, written so that they serve on Windows too."""

import os
import re
import shlex
from collections.abc import Iterable
from pathlib import Path


def relative_name(path: str | Path, start: str | Path = ".") -> str:
    """The way from `start` to `path`, with forward slashes. To another drive it is absolute."""
    try:
        return Path(os.path.relpath(path, start)).as_posix()
    except ValueError:
        return Path(path).absolute().as_posix()


def command_line(words: Iterable[str], *, windows: bool = os.name == "nt") -> str:
    """For the user to paste. Only double quotes serve both cmd.exe and PowerShell."""
    if not windows:
        return shlex.join(words)
    return " ".join(it if re.fullmatch(r"[\w+=:./\\-]+", it) else f'"{it}"' for it in words)
