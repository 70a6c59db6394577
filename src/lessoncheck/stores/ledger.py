"""What the lock and the known file share: versioned JSON with a list of entries for each lesson."""

import json
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, TypeVar

from lessoncheck.model.errors import UsageError
from lessoncheck.stores.atomic import replace_json
from lessoncheck.text.system_forms import relative_name

_VERSION = 1
_Entry = TypeVar("_Entry")


@dataclass(frozen=True)
class Ledger(Generic[_Entry]):
    path: Path
    lessons: Mapping[str, tuple[_Entry, ...]] = field(default_factory=dict)  # by `name_of`

    def name_of(self, lesson: Path) -> str:
        """The lesson's path from this file's folder. A link goes by its target, unless listed."""
        link, target = (
            relative_name(path, self.path.parent.resolve())
            for path in (lesson.parent.resolve() / lesson.name, os.path.realpath(lesson))
        )
        return link if link in self.lessons else target

    def gone(self) -> list[str]:
        return [name for name in self.lessons if not os.path.lexists(self.path.parent / name)]


def load_entries(
    path: Path, parse: Callable[[Any], _Entry], command: str
) -> dict[str, tuple[_Entry, ...]]:
    """The entries by lesson; none if there is no file yet. `command` is the one that writes it."""
    if not os.path.lexists(path):  # a link to nothing is no absent file: saving would follow it
        return {}
    try:
        data = json.loads(path.read_bytes())
        if data["version"] > _VERSION:
            raise UsageError(
                f"{path} has format {data['version']}, and this lessoncheck reads up to "
                f"{_VERSION}. Upgrade lessoncheck."
            )
        return {name: tuple(map(parse, entries)) for name, entries in data["lessons"].items()}
    except OSError as error:
        raise UsageError(f"{path} cannot be read: {error.strerror}.") from error
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise UsageError(
            f"{path} is damaged ({type(error).__name__}: {error}). Restore it from version "
            f"control, or delete it and run `lessoncheck {command}`."
        ) from error


def save_entries(ledger: Ledger[_Entry], as_json: Callable[[_Entry], object]) -> None:
    lessons = {name: list(map(as_json, it)) for name, it in sorted(ledger.lessons.items()) if it}
    try:
        replace_json(ledger.path, {"version": _VERSION, "lessons": lessons})
    except OSError as error:
        raise UsageError(f"{ledger.path} cannot be written: {error.strerror}.") from error
