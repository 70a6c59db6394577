"""Find the lesson's variables that hold a secret, which a test could show in any disguise."""

import gc
import re
from collections.abc import Iterable
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from lessoncheck.model.lesson import Code, Lesson
from lessoncheck.text.secrets import masker

_MOST_OBJECTS = 2_000  # looked at in one variable; a client keeps its key near the top
_LONGEST = 10_000  # characters looked at in one text
_SECRET_NAME = re.compile(r"(?:^|_|api)(?:key|token|secret|password|passwd|pwd)$", re.IGNORECASE)
_KEY = re.compile(r"(?=.*[\d_-])\S{12,}")  # unlike a word, which may well be called `token`


def forget_secrets(namespace: dict[str, Any], cells: Iterable[str]) -> None:
    mask = masker(Lesson(Path("lesson"), "plain", tuple(Code(text=it, line=1) for it in cells)))
    modules = {it for it in namespace.values() if type(it) is ModuleType}
    # A module is given its key as `service.api_key = ...`, or is the lesson's own `config.py`.
    for names in (namespace, *map(vars, modules)):
        for name, value in list(names.items()):
            is_open = names is namespace or type(value) is str  # a library's tables stay whole
            if is_open and not name.startswith(("__", "get_ipython")):
                texts, has_key = _contents({name: value})
                if has_key or "<secret>" in mask("\n".join(texts)):
                    del names[name]


def _contents(variable: dict[str, Any]) -> tuple[list[str], bool]:
    """The texts that it holds, and whether one is filed under a name such as `api_key`."""
    texts, has_key = [], False
    pending: list[Any] = [variable]
    for item in pending:
        kind, room = type(item), max(_MOST_OBJECTS - len(pending), 0)
        if issubclass(kind, str | bytes):
            start = item[:_LONGEST]
            texts.append(start if isinstance(start, str) else start.decode(errors="replace"))
        elif issubclass(kind, dict):
            entries = [it for it, _ in zip(dict.items(item), range(room), strict=False)]
            has_key |= any(_is_key(*entry) for entry in entries)
            pending += [value for _, value in entries]
        elif kind in (list, tuple):
            pending += item[:room]
        elif room and kind is FunctionType:
            pending += [item.__defaults__, item.__kwdefaults__, item.__closure__]
        elif room and kind is type and item.__module__ == "__main__":
            pending.append(dict(vars(item)))
        elif room and not issubclass(kind, type | ModuleType | FunctionType):
            pending += gc.get_referents(item)[:room]
    return texts, has_key


def _is_key(name: object, value: object) -> bool:
    return (
        isinstance(name, str)
        and isinstance(value, str)
        and bool(_SECRET_NAME.search(name) and _KEY.fullmatch(value.strip()[:_LONGEST]))
    )
