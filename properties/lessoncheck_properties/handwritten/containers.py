"""Hand arrays to a function in the containers that it may expect, and read its answer.

Arguments are written as Python first, so that a snippet repeats exactly the call that was made.
"""

import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from lessoncheck_reference.arrays import Floats

from .subject import Arguments, Subject

WHOLE = "result"
IMPORTS = {"np": "numpy", "pd": "pandas", "torch": "torch"}


class Container(NamedTuple):
    family: str  # "list", or a key of IMPORTS
    shape: str = "flat"  # what becomes of a flat array: "flat", "column" or "row"

    def written(self, value: Any) -> str:
        if not isinstance(value, np.ndarray):
            return repr(value.item() if isinstance(value, np.generic) else value)
        if value.ndim == 1 and self.shape in ("column", "row"):
            value = value[:, None] if self.shape == "column" else value[None]
        frame = "pd.Series" if value.ndim == 1 else "pd.DataFrame"
        maker = {"np": "np.array", "pd": frame, "torch": "torch.tensor"}.get(self.family)
        return f"{maker}({value.tolist()})" if maker else str(value.tolist())


Packing = dict[str | None, Container]  # by parameter; None stands for the rest


def usual_packings() -> Iterator[Packing]:
    loaded = [family for family in ("pd", "torch") if IMPORTS[family] in sys.modules]
    flat = map(Container, ("np", "list", *loaded))
    for container in (*flat, Container("np", "column"), Container("np", "row")):
        yield {None: container}


def packing_of_the_lesson(subject: Subject, arguments: Arguments) -> Packing | None:
    """The containers of the lesson's own call, if these arguments can take its shapes."""
    seen = {name: it for name in arguments if (it := _container_of(subject.seen.get(name)))}
    if not seen or any(
        np.ndim(arguments[name]) != 1 + (it.shape == "table") for name, it in seen.items()
    ):
        return None
    return {None: Container("np", next(iter(seen.values())).shape), **seen}  # type: ignore[dict-item]


def _container_of(value: Any) -> Container | None:
    library = type(value).__module__.partition(".")[0]
    families = {module: family for family, module in IMPORTS.items()}
    if isinstance(value, list) and value:
        return Container("list", "table" if isinstance(value[0], list | tuple) else "flat")
    match tuple(getattr(value, "shape", ())) if library in families else ():
        case (_,):
            return Container(families[library])
        case (rows, columns):
            shape = "column" if columns == 1 else "row" if rows == 1 else "table"
            return Container(families[library], shape)
    return None


def written_call(subject: Subject, arguments: Arguments, packing: Packing) -> str:
    parts, by_position = [], True
    for name, parameter in subject.parameters.items():
        by_position &= name in arguments and parameter.kind is not parameter.KEYWORD_ONLY
        if name in arguments:
            value = packing.get(name, packing[None]).written(arguments[name])
            parts.append(value if by_position else f"{name}={value}")
    return f"{subject.callee}({', '.join(parts)})"


def result_of(subject: Subject, call: str) -> Any:
    libraries = {alias: sys.modules[it] for alias, it in IMPORTS.items() if it in sys.modules}
    return eval(call, subject.scope | libraries)


def as_floats(value: Any) -> Floats | None:
    try:
        array = np.asarray(value.detach() if hasattr(value, "detach") else value)
    except (TypeError, ValueError, RuntimeError):
        return None
    return array.astype(float) if array.size and array.dtype.kind in "biuf" else None


def readings_of(result: Any) -> dict[str, Floats]:
    """The numbers in an answer, by the expression that picks them: a score may come with extras."""
    parts = {WHOLE: result}
    if isinstance(result, dict):
        inner = readings_of(tuple(result.values()))
        return {key.replace(WHOLE, f"tuple({WHOLE}.values())"): it for key, it in inner.items()}
    if isinstance(result, tuple) or (isinstance(result, list) and as_floats(result) is None):
        parts |= {f"{WHOLE}[{at}]": part for at, part in enumerate(result)}
        for some, picked in ((result, WHOLE), (result[:2], f"{WHOLE}[:2]")):
            with suppress(TypeError, ValueError, RuntimeError):
                parts[f"np.hstack([np.ravel(it) for it in {picked}])"] = np.hstack(
                    [np.ravel(it) for it in some]
                )
    return {key: it for key, part in parts.items() if (it := as_floats(part)) is not None}
