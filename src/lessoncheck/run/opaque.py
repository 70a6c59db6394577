"""Dependencies that Python cannot observe. A run that has one is never cached."""

import importlib.machinery
import inspect
import os
import re
from pathlib import Path
from typing import Any

# Their compiled code opens no file that Python has not opened or examined first.
_TRANSPARENT = re.compile(
    r"(?:numpy|scipy|pandas|sklearn|matplotlib|contourpy|kiwisolver|PIL|fontTools|statsmodels"
    r"|numexpr|bottleneck|markupsafe|yaml|psutil|wrapt|regex|rpds|tornado|charset_normalizer"
    r"|hypothesis|pyarrow\.(?:lib|_compute))(?:\.|$)"
)
_NATIVE = tuple(importlib.machinery.EXTENSION_SUFFIXES)
_STARTS_WORKERS = re.compile(r"\.popen_(?:fork|spawn|loky)")
_PROBES = frozenset({"lscpu", "fc-list", "ldconfig", "sysctl", "system_profiler", "uname", "wmic"})


def opaque_module(name: str, origin: str, *, standard: bool) -> str | None:
    if _STARTS_WORKERS.search(name):  # they bypass the audit events for new processes
        return "it starts a process"
    if origin.endswith(_NATIVE) and not standard and not _TRANSPARENT.match(name):
        return f"{name} is compiled, and may read files unseen"
    return None


def is_hardware_probe(program: Any, installed: tuple[str, ...], standard: tuple[str, ...]) -> bool:
    """Whether a library, and not the lesson, is asking the system about its cores or fonts."""
    if program is None or Path(os.fsdecode(program)).stem not in _PROBES:
        return False
    frame = inspect.currentframe()
    ours = str(Path(__file__).parent)
    while frame := frame and frame.f_back:
        filename = frame.f_code.co_filename
        if filename.startswith(installed) and not filename.startswith(ours):
            return True
        if not filename.startswith((ours, *standard)):
            break
    return False
