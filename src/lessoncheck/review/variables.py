"""Describe a lesson's variables, so that a model's tests fit them at the first try."""

import sys
from collections.abc import Iterator
from types import FunctionType, ModuleType
from typing import Any

from lessoncheck.model.lesson import Lesson
from lessoncheck.model.run import Probe, Run
from lessoncheck.source.names import names_in

_MOST_LABELS = 40
_ARRAYS = ("numpy", "pandas", "scipy", "torch", "polars", "xarray")


def variable_probes(lesson: Lesson) -> Iterator[Probe]:
    for after, (index, code) in enumerate(lesson.codes.items(), 1):
        names = names_in(code.source)
        if code.skip is None and (touched := sorted(names.bound | names.changed)):
            # With an expression that only reads, the probe needs no fork.
            yield Probe(_key(index), after, f"{__name__}:described", touched, expression="None")


def variables_after(run: Run, block: int) -> dict[str, str]:
    answer = run.answers.get(_key(block))
    return answer if isinstance(answer, dict) else {}


def _key(block: int) -> str:
    return f"shapes {block}"


def described(namespace: dict[str, Any], names: list[str]) -> dict[str, str]:
    """This runs in the lesson's process, and calls none of the lesson's code."""
    return {
        name: _description(namespace[name])
        for name in names
        if name in namespace
        and not name.startswith("_")
        and not issubclass(type(namespace[name]), ModuleType | FunctionType | type)
    }


def _description(value: Any) -> str:
    """A string's content is left out: the lesson never showed it, and it may be a password."""
    kind = type(value)
    name, library = kind.__name__, kind.__module__.partition(".")[0]
    numpy = sys.modules.get("numpy")
    if kind in (bool, float) or (kind is int and value.bit_length() < 64):
        return f"{name} {value}"
    if numpy and issubclass(kind, numpy.number | numpy.bool_):
        return f"{name} {value}"
    if kind is dict or (library, name) == ("sklearn", "Bunch"):
        return f"{name} with keys {_labels(list(value))}"
    if kind in (list, tuple, set):
        inner = f" ({type(next(iter(value))).__name__}, ...)" if value else ""
        return f"{name} of {len(value)}{inner}"
    if library == "pandas" and name == "DataFrame":
        return f"{name} {value.shape} with columns {_labels(value.columns.tolist())}"
    if library in _ARRAYS and hasattr(kind, "shape") and hasattr(kind, "dtype"):
        return f"{name} {tuple(value.shape)} {value.dtype}"
    return name


def _labels(labels: list[Any]) -> str:
    shown = [
        repr(it) if type(it) in (str, int, float) else type(it).__name__
        for it in labels[:_MOST_LABELS]
    ]
    more = [f"and {len(labels) - len(shown)} more"] * (len(labels) > len(shown))
    return f"[{', '.join(shown + more)}]"
