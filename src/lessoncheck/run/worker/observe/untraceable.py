"""Tell the dependencies that Python cannot observe, which bar caching, from harmless ones."""

import importlib.machinery
import inspect
import os
import re
import site
import sysconfig
import traceback
from itertools import islice
from pathlib import Path
from typing import Any

SITES = [*site.getsitepackages(), site.getusersitepackages()]
INSTALLED = tuple(folder + os.sep for folder in SITES)
STANDARD = tuple(sysconfig.get_path(name) + os.sep for name in ("stdlib", "platstdlib"))

_HERE = str(Path(__file__).parents[2])
# Their compiled code opens no file that Python has not opened or examined first.
_TRANSPARENT = re.compile(
    r"(?:numpy|scipy|pandas|sklearn|matplotlib|contourpy|kiwisolver|PIL|fontTools|statsmodels"
    r"|numexpr|bottleneck|markupsafe|yaml|psutil|wrapt|regex|rpds|tornado|charset_normalizer"
    r"|hypothesis|pyarrow\.(?:lib|_compute))(?:\.|$)"
)
_NATIVE = tuple(importlib.machinery.EXTENSION_SUFFIXES)
_STARTS_WORKERS = re.compile(r"\.popen_(?:fork|spawn|loky)")
_PROBES = frozenset({"lscpu", "fc-list", "ldconfig", "sysctl", "system_profiler", "uname", "wmic"})
# They look at a file in passing. Pillow asks so as to remove a new picture if saving it fails.
_INCURIOUS = frozenset({("posixpath", "realpath"), ("pathlib", "resolve"), ("PIL.Image", "save")})
_NEAR_FRAMES = 8  # enough to reach past the watcher and the helpers of those functions


def opaque_module(name: str, origin: str) -> str | None:
    if _STARTS_WORKERS.search(name):  # they bypass the audit events for new processes
        return "it starts a process"
    if origin.endswith(_NATIVE) and not is_standard(origin) and not _TRANSPARENT.match(name):
        return f"{name} is compiled, and may read files unseen"
    return None


def is_hardware_probe(program: Any) -> bool:
    """Whether a library, and not the lesson, is asking the system about its cores or fonts."""
    is_probe = program is not None and Path(os.fsdecode(program)).stem in _PROBES
    return is_probe and _caller().startswith(INSTALLED)


def is_inspecting_libraries() -> bool:
    """threadpoolctl opens the libraries that are loaded already, to count their threads."""
    return "threadpoolctl" in _caller()


def is_passing_look() -> bool:
    """Whether a file is being examined by a function whose result does not depend on it."""
    return any(
        (frame.f_globals.get("__name__"), frame.f_code.co_name) in _INCURIOUS
        and not frame.f_locals.get("strict")
        for frame, _ in islice(traceback.walk_stack(inspect.currentframe()), _NEAR_FRAMES)
    )


def is_standard(path: str) -> bool:
    return path.startswith(STANDARD) and not path.startswith(INSTALLED)


def _caller() -> str:
    """The file of the innermost code that is neither Python's own nor the watcher's."""
    for frame, _ in traceback.walk_stack(inspect.currentframe()):
        filename = frame.f_code.co_filename
        if not is_standard(filename) and not filename.startswith(_HERE):
            return filename
    return ""
