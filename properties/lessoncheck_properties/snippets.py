"""Write a counterexample as text: a short form to read, and Python that runs it again."""

import math
import sys
from dataclasses import fields, is_dataclass
from functools import partial
from typing import Any

import numpy as np


def readable(value: Any) -> str:
    """One line, with arrays as plain lists."""
    if isinstance(value, np.ndarray | np.generic):
        return repr(value.tolist())
    if parts := _record_fields(value):
        return f"({', '.join(f'{name}={readable(part)}' for name, part in parts.items())})"
    return " ".join(repr(value).split())


def snippet(law: Any, implementation: Any, example: dict[str, Any]) -> str:
    """Python that raises the same failure.

    A lambda or a nested function cannot be imported; a comment then asks for it by name.
    """
    header: set[str] = set()
    call = f"{_source(law, header)}.replay("
    arguments = [_source(implementation, header)]
    arguments += [f"{name}={_source(value, header)}" for name, value in example.items()]
    return "\n".join([*sorted(header), "", call, *(f"    {each}," for each in arguments), ")"])


def _source(value: Any, header: set[str]) -> str:
    """An expression for `value`. Adds the lines that it needs to `header`."""

    def listed(*values: Any, **named: Any) -> str:
        parts = [_source(each, header) for each in values]
        return ", ".join(parts + [f"{key}={_source(each, header)}" for key, each in named.items()])

    match value:
        case np.ndarray() | np.generic():
            header.add("import numpy as np")
            dtype = "" if value.dtype.name in _INFERRED else f", dtype={str(value.dtype)!r}"
            array = f"np.array({listed(value.tolist())}{dtype})"
            return array + "[()]" if isinstance(value, np.generic) else array
        case float() if not math.isfinite(value):
            return f"float('{value}')"
        case None | int() | float() | complex() | str() | bytes() | range():
            return repr(value)
        case list():
            return f"[{listed(*value)}]"
        case set() | frozenset():
            return f"{type(value).__name__}([{listed(*value)}])"
        case dict():
            return "{" + ", ".join(f"{listed(k)}: {listed(v)}" for k, v in value.items()) + "}"
        case partial():
            header.add("from functools import partial")
            return f"partial({listed(value.func, *value.args, **value.keywords)})"
    if name := _imported(value, header):
        return name
    if not callable(value) and (parts := _record_fields(value)):
        return f"{listed(type(value))}({listed(**parts)})"
    if isinstance(value, tuple):
        return f"({listed(*value)}{',' if len(value) == 1 else ''})"
    if not callable(value) and _imported(type(value), header):
        return repr(value)
    name = getattr(value, "__name__", "")
    name = name if name.isidentifier() else "implementation"
    header.add(f"# Define `{name}` first: it cannot be imported.")
    return name


_INFERRED = ("float64", "int64", "bool")


def _imported(value: Any, header: set[str]) -> str | None:
    """The name under which the module that defines `value` offers it."""
    module = sys.modules.get(getattr(value, "__module__", ""))
    if module is None or not all(part.isidentifier() for part in module.__name__.split(".")):
        return None
    name = next((name for name, each in vars(module).items() if each is value), None)
    if name is None:
        return None
    line = f"from {module.__name__} import {name}"
    if any(other != line and other.endswith(f" import {name}") for other in header):
        header.add(f"import {module.__name__}")  # Two libraries may use the same name.
        return f"{module.__name__}.{name}"
    header.add(line)
    return name


def _record_fields(value: Any) -> dict[str, Any]:
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return dict(zip(value._fields, value, strict=True))
    if is_dataclass(value) and not isinstance(value, type):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    return {}
