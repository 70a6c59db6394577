"""The folders of `--prompts` and `--replies`, which mirror the lessons' paths."""

import os
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from lessoncheck.review.prompts import OPENING, Prompt
from lessoncheck.stores.atomic import replace_file

PROMPT, REPLY = "prompt.md", "reply.json"


def file_for(folder: Path, lesson: Path, part: int, ending: str) -> Path:
    """A lesson outside the working folder goes by its absolute path, so no `..` leads out."""
    whole = Path(os.path.abspath(lesson))  # noqa: PTH100 (`resolve` would follow links)
    inner = whole.relative_to(Path.cwd() if whole.is_relative_to(Path.cwd()) else whole.anchor)
    return folder / (f"{inner}.{ending}" if part == 1 else f"{inner}.part{part}.{ending}")


def write_prompts(folder: Path, lesson: Path, prompts: Sequence[Prompt]) -> list[Path]:
    """Write over nothing but earlier prompts, and remove parts that the lesson no longer has."""
    files = [file_for(folder, lesson, part, PROMPT) for part in range(1, len(prompts) + 1)]
    for file in files:
        if os.path.lexists(file) and not _is_prompt(file):
            raise FileExistsError(0, "it is not a prompt, so it was left as it is", str(file))
    for file, prompt in zip(files, prompts, strict=True):
        file.parent.mkdir(parents=True, exist_ok=True)
        replace_file(file, prompt.text.encode(errors="backslashreplace"))
    for part in count(len(prompts) + 1):
        if not _is_prompt(stale := file_for(folder, lesson, part, PROMPT)):
            break
        stale.unlink()
    return files


def _is_prompt(path: Path) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(OPENING)) == OPENING.encode()
