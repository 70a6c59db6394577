"""Make every package install that a lesson starts do nothing, and succeed.

A command that is only an install is replaced as it starts. One inside a script meets a stand-in
at the front of the PATH or, if it is written in Python, `installer_stand_in.py`.
"""

import functools
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from lessoncheck.run.worker import installer_stand_in
from lessoncheck.source.installs import (
    INSTALL,
    PROGRAMS,
    by_bare_names,
    is_install,
    is_install_call,
)

_STAND_IN = """#!/bin/sh
name=${0##*/}
echo "$name $*" | grep -Eq "$LESSONCHECK_INSTALL" && exit 0
IFS=:
for folder in $PATH; do
    case $folder in */stand-ins-*) continue;; esac
    [ -x "$folder/$name" ] && exec "$folder/$name" "$@"
done
echo "$name: command not found" >&2
exit 127
"""
# For a script that names its Python in full, and sets a PYTHONPATH without the stand-in.
_LAST_RESORT = {"PIP_DRY_RUN": "1", "UV_NO_SYNC": "1"}
_DO_NOTHING = [sys.executable, "-S", "-c", ""]


def disarm_installers(scratch: Path) -> None:
    folder = tempfile.mkdtemp(prefix="stand-ins-", dir=scratch)
    shutil.copy(installer_stand_in.__file__, Path(folder, "sitecustomize.py"))
    for name in PROGRAMS:
        Path(folder, name).write_text(_STAND_IN)
        Path(folder, name).chmod(0o755)
    installer_stand_in.disarm_pip()

    def variables(given: Mapping[Any, Any]) -> dict[str, str]:
        paths = {name: given.get(name) for name in ("PATH", "PYTHONPATH")}
        paths["PATH"] = paths["PATH"] or os.defpath
        found = {name: os.pathsep.join(filter(None, [folder, at])) for name, at in paths.items()}
        return found | {"LESSONCHECK_INSTALL": INSTALL} | _LAST_RESORT

    def export() -> None:
        """Other programs see these variables; `os.environ` does not."""
        for name, value in variables(os.environ).items():
            os.putenv(name, value)

    export()
    start, system = subprocess.Popen.__init__, os.system

    @functools.wraps(start)
    def started(self: Any, args: Any, *rest: Any, **options: Any) -> None:
        export()
        if options.get("env") is not None:
            options["env"] = {**options["env"], **variables(options["env"])}
        if isinstance(args, str | bytes) and (options.get("shell") or os.name == "nt"):
            args = without_installs(os.fsdecode(args))
        elif not isinstance(args, str | bytes | os.PathLike):
            args = _call_without_installs(list(args))
        start(self, args, *rest, **options)

    @functools.wraps(system)
    def in_shell(command: Any) -> int:
        export()
        return system(without_installs(os.fsdecode(command)))

    def replacing(launch: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(launch)
        def launched(path: Any, argv: Any, *environment: Any, **options: Any) -> Any:
            export()
            argv = _call_without_installs(list(argv))
            environment = tuple(given and {**given, **variables(given)} for given in environment)
            return launch(argv[0] if argv is _DO_NOTHING else path, argv, *environment, **options)

        return launched

    subprocess.Popen.__init__ = started  # type: ignore[method-assign]
    os.system = in_shell
    for name in ("execv", "execve", "posix_spawn", "posix_spawnp"):
        if hasattr(os, name):
            setattr(os, name, replacing(getattr(os, name)))


def without_installs(command: str) -> str:
    return "exit 0" if is_install(command) else by_bare_names(command)


def _call_without_installs(arguments: list[Any]) -> list[Any]:
    words = list(map(os.fsdecode, arguments))
    if words[1:2] == ["-c"] and words[2:] and words[0].endswith("sh"):
        return [*words[:2], without_installs(words[2]), *words[3:]]
    return _DO_NOTHING if is_install_call(words) else arguments
