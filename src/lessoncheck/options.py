"""Every option, once: the command, the configuration and the pytest plugin are made from these.

Every pytest run loads this module, so it imports nothing of the engine.
"""

import math
from collections.abc import Callable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, Literal, NamedTuple

Options = Mapping[str, Any]  # by the option's name, with underscores; None means "not given"


class Value(NamedTuple):
    wanted: str
    accepts: Callable[[Any], bool]  # as TOML gives it
    parse: Any = None  # from the command line; None for a flag
    metavar: str = ""


class Option(NamedTuple):
    value: Value
    help: str = ""  # without it, the option is only a key of the configuration
    # `check` and `review` take them all, `audit` those for reporting, the rest those for running.
    use: Literal["running", "reporting", "checking"] = "running"
    by_glob: bool = True
    names_code: bool = False  # its path is run, or run in, so `no-run` disregards a project's


def _is_texts(value: Any) -> bool:
    return type(value) is list and all(type(text) is str for text in value)


def _is_path(value: Any) -> bool:
    return isinstance(value, str | PathLike) and value != "" and "\0" not in str(value)


FLAG = Value("true or false", lambda v: type(v) is bool)
FILE = Value("a path in quotes", _is_path, Path, "FILE")
FOLDER = FILE._replace(metavar="DIR")
_COUNT = Value("a whole number above 0", lambda v: type(v) is int and v > 0, int, "N")
_WHOLE = Value("a whole number, 0 or more", lambda v: type(v) is int and v >= 0, int, "N")
_SECONDS = Value(
    "seconds above 0", lambda v: type(v) in (int, float) and 0 < v < math.inf, float, "SECONDS"
)
_TABLES = Value(
    'tables named by a glob, such as [tool.lessoncheck.lessons."docs/*.md"]',
    lambda v: type(v) is dict and all(type(table) is dict for table in v.values()),
)

# An option reaches a lesson as the field of `Settings` that has its name.
OPTIONS = {
    "prelude": Option(FILE, "Run this file before each lesson.", names_code=True),
    "claims": Option(FOLDER, "Hold lesson NAME to DIR/NAME.py.", names_code=True),
    "cwd": Option(FOLDER, names_code=True),
    "no_run": Option(FLAG, "Run nothing; check prose against stored outputs."),
    "no_cache": Option(FLAG, "Run every lesson, changed or not."),
    "timeout": Option(_SECONDS, "Time limit for each lesson."),
    "memory": Option(_COUNT._replace(metavar="MIB"), "Memory limit for each lesson."),
    "json": Option(FILE, "Write the findings to this file.", "reporting", by_glob=False),
    "html": Option(FOLDER, "Write the report to this folder.", "reporting", by_glob=False),
    "strict": Option(FLAG, "Fail on suspect and conditional findings too.", "reporting"),
    "seed": Option(_WHOLE, "Seed for claims' searches.", "reporting"),
    "reseed": Option(_WHOLE, "Also decide tests and claims under N other seeds.", "checking"),
    "jobs": Option(_COUNT, "Processes; by default one for each core.", "reporting", by_glob=False),
    "ignore": Option(Value("a list of rules", _is_texts)),
    "exclude": Option(Value("a list of globs", _is_texts), by_glob=False),
    "lessons": Option(_TABLES, by_glob=False),
}
ON_COMMAND_LINE = {name: option for name, option in OPTIONS.items() if option.help}


def spelled(name: str) -> str:
    return name.replace("_", "-")
