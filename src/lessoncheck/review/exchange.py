"""The folders of `--prompts` and `--replies`, which mirror the lessons' paths."""

import glob
import os
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from lessoncheck.review.prompts import OPENING, Prompt
from lessoncheck.review.reply import MOST_BYTES, BadReplyError, Reply, parse_reply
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


def read_replies(folder: Path, lesson: Path) -> dict[int, Reply | str]:
    """By the number of the part: its reply, or why that cannot be used."""
    first = file_for(folder, lesson, 1, REPLY)
    later = first.parent.glob(f"{glob.escape(lesson.name)}.part[0-9]*.{REPLY}")
    numbers = [file.name.split(".")[-3].removeprefix("part") for file in later]
    parts = sorted({1, *(int(number) for number in numbers if number.isdecimal())})
    return {part: read_reply(file_for(folder, lesson, part, REPLY)) for part in parts}


def read_reply(path: Path) -> Reply | str:
    try:
        if not path.is_file():
            return f"there is no reply at {path}"
        with path.open("rb") as file:
            return parse_reply(file.read(MOST_BYTES + 1))
    except OSError as error:
        return f"{path} cannot be read: {error.strerror}"
    except BadReplyError as error:
        return f"{path}: {error}"


def _is_prompt(path: Path) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(OPENING)) == OPENING.encode()
