"""Hear of the calls that raise no audit event: looking for a file, and reading a variable."""

import functools
import importlib.util
import os
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any


def listen_before(module: ModuleType, name: str, listener: Callable[..., None]) -> None:
    """Have each call of `module.name` go to the listener first."""
    original = getattr(module, name)

    @functools.wraps(original)
    def heard(*args: Any, **kwargs: Any) -> Any:
        listener(*args, **kwargs)
        return original(*args, **kwargs)

    heard.__module__, heard.__qualname__ = module.__name__, name  # so that it can be pickled
    setattr(module, name, heard)
    for supported in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
        if original in supported:
            supported.add(heard)


def once_imported(name: str, then: Callable[[Any], None]) -> None:
    def load(execute: Callable[[Any], None], module: Any) -> None:
        execute(module)
        then(module)

    class Finder:
        def find_spec(self, sought: str, *where: Any) -> Any:
            if sought != name:
                return None
            sys.meta_path.remove(self)
            spec: Any = importlib.util.find_spec(name)
            if spec and spec.loader:
                spec.loader.exec_module = functools.partial(load, spec.loader.exec_module)
            return spec

    if name in sys.modules:
        then(sys.modules[name])
    else:
        sys.meta_path.insert(0, Finder())


def listen_for_file_checks(note: Callable[[Any, int | None], None]) -> None:
    def checked(path: Any = None, *args: Any, dir_fd: int | None = None, **kwargs: Any) -> None:
        note(path, dir_fd)

    for name in ("stat", "lstat", "fstat", "access", "readlink"):
        listen_before(os, name, checked)
    if sys.platform == "win32":  # there they do not go through `os.stat`
        for name in ("exists", "isfile", "isdir"):
            listen_before(os.path, name, checked)
        # With this, `shutil.copy2` would read and write files without opening them.
        vars(importlib.import_module("_winapi")).pop("CopyFile2", None)


def listen_for_variables(note: Callable[[str], None]) -> None:
    """The name "" stands for a look at the whole environment."""
    environment: Any = type(os.environ)

    class Heard(environment):  # type: ignore[misc]
        def __getitem__(self, name: str) -> Any:
            if isinstance(name, str | bytes):
                note(os.fsdecode(name))
            return super().__getitem__(name)

        def __iter__(self) -> Any:
            note("")
            return super().__iter__()

    Heard.__name__ = environment.__name__
    os.environ.__class__ = getattr(os, "environb", os.environ).__class__ = Heard
