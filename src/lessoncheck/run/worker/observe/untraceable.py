"""Recognise what a run can depend on without leaving a trace. Such a run is not cached."""

import ast
import importlib.machinery
import inspect
import os
import re
import site
import sysconfig
import traceback
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile
from pathlib import Path
from types import FrameType
from typing import Any

from lessoncheck.model.errors import ENGINE_FOLDER
from lessoncheck.source.names import parse_cell

SITES = [*site.getsitepackages(), site.getusersitepackages()]
INSTALLED = tuple(folder + os.sep for folder in SITES)
STANDARD = tuple(sysconfig.get_path(name) + os.sep for name in ("stdlib", "platstdlib"))

# Their compiled code opens no file that Python has not opened or examined first.
_TRACEABLE = re.compile(
    r"(?:numpy|scipy|pandas|sklearn|matplotlib|contourpy|kiwisolver|PIL|fontTools|statsmodels"
    r"|numexpr|bottleneck|markupsafe|yaml|psutil|wrapt|regex|rpds|tornado|charset_normalizer"
    r"|hypothesis|pyarrow\.(?:lib|_compute))(?:\.|$)"
)
_OPENS_FILES_ITSELF = re.compile(r"_g?dbm|_tkinter|.*\._fmm_core|PIL\._imagingcms")
# Their modules are loaded by many lessons that never call them.
_NAMES_A_READER = re.compile(
    r"\b(?:pyarrow|psutil|truetype|get_reusable_executor|ProcessPoolExecutor)\b"
    r"|(?i:\battach +(?:database|'))"
)
_NATIVE = tuple(importlib.machinery.EXTENSION_SUFFIXES)
_STARTS_WORKERS = re.compile(r"\.popen_(?:fork|spawn|loky)")
_HARDWARE_QUERIES = {"lscpu", "fc-list", "ldconfig", "sysctl", "system_profiler", "uname"}
# Windows names no program, only a command line: joblib's for the cores, Python's for the version.
_WINDOWS_QUERY = re.compile(r'wmic CPU Get |powershell.*\bWin32_Processor\b|.* /c "ver"$')
# Pillow asks whether a picture exists only to remove a new one if saving it fails.
_IGNORE_THE_FILE = {(os.path.__name__, "realpath"), ("pathlib", "resolve"), ("PIL.Image", "save")}
_NEAR_FRAMES = 8  # enough to reach past the watcher and the helpers of those functions
_GIVE_METADATA = re.compile(r"l?stat|get[mac]time|owner|group")

_CLOCK_WORD = re.compile(r"time|now|today")
_CLOCK_CALL = re.compile(
    r"(?:[\w.]+\.)?(?:(?:time|time_ns|(?:local|gm|c|asc)time)\(\)|(?:now|utcnow|today)\(.*\))"
    r"|(?:time\.)?strftime\([^,]*\)|[\w.]+\('(?:now|today)'.*\)"
)


def untraceable_module(name: str, origin: str) -> str | None:
    if _STARTS_WORKERS.search(name):  # they bypass the audit events for new processes
        return "it starts a process"
    unknown = origin.endswith(_NATIVE) and not is_standard(origin) and not _TRACEABLE.match(name)
    if unknown or _OPENS_FILES_ITSELF.fullmatch(name):
        return f"{name} is compiled, and may read files unseen"
    return None


def untraceable_code(sources: Sequence[str]) -> str | None:
    """What the lesson's own code reads through calls that cannot be listened to."""
    if any(map(_NAMES_A_READER.search, sources)):
        return "it may read files unseen"
    nodes = _nodes([source for source in sources if _CLOCK_WORD.search(source)])
    if any(map(_reads_clock, nodes)) and not _only_times_itself(_nodes(sources)):
        return "it reads the date or the time of day"
    return None


def _nodes(sources: Sequence[str]) -> list[ast.AST]:
    return [node for source in sources if (tree := parse_cell(source)) for node in ast.walk(tree)]


def _reads_clock(node: ast.AST) -> bool:
    match node:
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name), args=arguments):
            words = [name, *(str(a.value) for a in arguments[:1] if isinstance(a, ast.Constant))]
            return any(map(_CLOCK_WORD.search, words)) and bool(
                _CLOCK_CALL.fullmatch(ast.unparse(node))
            )
    return False


def _only_times_itself(nodes: list[ast.AST]) -> bool:
    """Whether each reading of the clock is only kept in a name, or subtracted from another."""
    kept = [node for node in nodes if isinstance(node, ast.Assign) and _reads_clock(node.value)]
    names = {ast.unparse(target) for node in kept for target in node.targets}
    readings = set(filter(_reads_clock, nodes)) - {node.value for node in kept}
    for node in nodes:
        is_read = isinstance(getattr(node, "ctx", None), ast.Load)
        if is_read and isinstance(node, ast.Name | ast.Attribute | ast.Subscript):
            readings |= {node} if ast.unparse(node) in names else set()
    for node in nodes:
        match node:
            case ast.BinOp(op=ast.Sub(), left=end, right=start) if {end, start} <= readings:
                readings -= {end, start}
    return not readings


def is_hardware_query(program: Any, words: Any) -> bool:
    """Whether a library, and not the lesson, is asking the system about its cores or fonts."""
    is_query = program is not None and Path(os.fsdecode(program)).stem in _HARDWARE_QUERIES
    is_query = is_query or (isinstance(words, str) and bool(_WINDOWS_QUERY.match(words)))
    return is_query and called_by_library()


def is_socket_pair() -> bool:
    """Windows makes one by connecting to itself, and every event loop needs one."""
    return any(
        frame.f_globals.get("__name__") == "socket" and frame.f_code.co_name.endswith("socketpair")
        for frame in islice(_frames(), _NEAR_FRAMES)
    )


def called_by_library(*, but: str = "") -> bool:
    caller = calling_file()
    return caller.startswith(INSTALLED) and not (but and but in Path(caller).parts)


def calling_file() -> str:
    """The file of the innermost code that is neither Python's own nor the engine's."""
    return next((f.f_code.co_filename for f in _frames() if not _is_plumbing(f)), "")


def ignores_the_file() -> bool:
    """Whether a file is being examined by a function whose result does not depend on it."""
    return any(
        (frame.f_globals.get("__name__"), frame.f_code.co_name) in _IGNORE_THE_FILE
        and not frame.f_locals.get("strict")
        for frame in islice(_frames(), _NEAR_FRAMES)
    )


def lesson_gets_metadata() -> bool:
    """Whether the lesson's own code receives the times and owner of the file being examined."""
    between = takewhile(_is_plumbing, _frames())
    standard = [f.f_code for f in between if not f.f_code.co_filename.startswith(ENGINE_FOLDER)]
    is_direct = not standard or _GIVE_METADATA.fullmatch(standard[-1].co_name)
    return bool(is_direct) and not called_by_library()


def is_standard(path: str) -> bool:
    return path.startswith(STANDARD) and not path.startswith(INSTALLED)


def _is_plumbing(frame: FrameType) -> bool:
    filename = frame.f_code.co_filename
    return is_standard(filename) or filename.startswith((ENGINE_FOLDER, "<frozen "))


def _frames() -> Iterator[FrameType]:
    return (frame for frame, _ in traceback.walk_stack(inspect.currentframe()))
