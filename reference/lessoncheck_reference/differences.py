"""Derivatives without calculus, as a witness against those that were worked out by hand."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, require_positive


def central_differences(
    f: Callable[[Floats], float], at: ArrayLike, *, step: float = 1e-5
) -> Floats:
    """The gradient of f, in the shape of `at`. The default step balances rounding and curvature."""
    require_positive(step, "step")
    x = np.array(at, dtype=float)
    nudges = step * np.eye(x.size).reshape(x.size, *x.shape)
    return np.reshape([(f(x + h) - f(x - h)) / (2 * step) for h in nudges], x.shape)
