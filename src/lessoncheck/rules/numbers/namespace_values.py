"""What the prose check asks of a lesson's namespace. This runs inside the lesson's process."""

import math
from itertools import islice
from typing import Any

# Prose speaks of what was computed lately, and a bound keeps the cost of a long lesson linear.
_LATEST_NAMES = 60


def pin_value(namespace: dict[str, Any], expression: str) -> int | float:
    value = eval(compile(expression, "<pin>", "eval"), namespace)
    size = getattr(value, "size", 1)
    number = value.item() if size == 1 and hasattr(value, "item") else value
    if isinstance(number, bool) or size != 1 or not hasattr(number, "__float__"):
        raise TypeError(f"it gives a {type(value).__name__}, not one number")
    if not math.isfinite(number):
        raise ValueError(f"it gives {number}, not a finite number")
    return number if isinstance(number, int) else float(number)


def variables(namespace: dict[str, Any], _: None) -> dict[str, float]:
    """The latest variables that hold a float, newest first."""
    return {
        name: float(value)
        for name, value in islice(reversed(namespace.items()), _LATEST_NAMES)
        if isinstance(value, float) and math.isfinite(value) and not name.startswith("_")
    }
