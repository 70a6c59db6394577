"""What each system offers for starting processes, and for leaving none behind."""

import ctypes
import os
import signal
import sys
from collections.abc import Set
from contextlib import suppress
from pathlib import Path

IS_UNIX = hasattr(os, "fork")
# macOS has fork, but its system libraries crash in the child.
FORK_IS_SAFE = IS_UNIX and sys.platform == "linux"

_PR_SET_CHILD_SUBREAPER = 36
# Idle threads spin by default. Beside another busy process, that can make a fit 30 times slower.
_SLEEP_WHEN_IDLE = {"OMP_WAIT_POLICY": "passive", "OPENBLAS_THREAD_TIMEOUT": "4"}


def adopt_orphans() -> None:
    """Keep descendants in this process's tree when their parents die, where the system can."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def let_idle_threads_sleep() -> None:
    """It changes neither their number nor any result. Libraries see it; `os.environ` does not."""
    for name, value in _SLEEP_WHEN_IDLE.items():
        if name not in os.environ:
            os.putenv(name, value)


def kill_group(leader: int) -> None:
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(leader, signal.SIGKILL)


def may_have_children(pid: int, *, besides: Set[int] = frozenset()) -> bool:
    """Linux can say so at once. To list them, psutil reads every process on the system."""
    try:
        lists = [(it / "children").read_text() for it in Path(f"/proc/{pid}/task").iterdir()]
    except OSError:
        return True
    return not set(map(int, " ".join(lists).split())) <= besides


def python_command(module: str, *arguments: object) -> list[str]:
    """`-P` keeps a `random.py` in the working folder from standing in for Python's own."""
    return [sys.executable, "-P", "-m", f"lessoncheck.run.{module}", *map(str, arguments)]


def cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
