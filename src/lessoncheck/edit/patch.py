"""Unified diffs that `patch` and `git apply` take, whatever the file's line endings."""

import difflib
import json
import os
import re
from pathlib import Path

_LINE = re.compile(r"[^\n]*+\n|[^\n]++")  # to these tools a carriage return is just a character


def unified_patch(path: Path, old: str, new: str) -> str:
    name = _name(path)
    lines = difflib.unified_diff(
        _LINE.findall(old), _LINE.findall(new), _header(f"a/{name}"), _header(f"b/{name}")
    )
    return "".join(
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines
    )


def _name(path: Path) -> str:
    """Neither tool follows a link or takes an absolute path, so name the file from here."""
    real, here = Path(os.path.realpath(path)), Path.cwd()
    return real.relative_to(here if real.is_relative_to(here) else real.anchor).as_posix()


def _header(name: str) -> str:
    if re.search(r'["\\\t\n]', name):
        return json.dumps(name, ensure_ascii=False)  # spells these four as C does
    return f"{name}\t" if " " in name else name
