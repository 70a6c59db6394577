"""Whether a library accepts an input."""

from collections.abc import Callable
from typing import Any


def accepts(function: Callable[..., object], *arguments: Any) -> bool:
    """NumPy and scikit-learn both refuse unsuitable input with a ValueError."""
    try:
        function(*arguments)
    except ValueError:
        return False
    return True
