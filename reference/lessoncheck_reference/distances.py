"""How far apart, or how alike, two points are."""

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, as_numbers


def euclidean(a: ArrayLike, b: ArrayLike) -> float:
    """√Σ(a − b)²."""
    return float(np.linalg.norm(np.subtract(*_points(a, b))))


def manhattan(a: ArrayLike, b: ArrayLike) -> float:
    """Σ|a − b|."""
    return float(np.abs(np.subtract(*_points(a, b))).sum())


def cosine_similarity(a: ArrayLike, b: ArrayLike) -> float:
    """a·b / (‖a‖ ‖b‖)."""
    u, v = _points(a, b)
    if not (u.any() and v.any()):
        raise ValueError("a vector of zeros has no direction")
    return float(u @ v / np.linalg.norm(u) / np.linalg.norm(v))


def _points(a: ArrayLike, b: ArrayLike) -> tuple[Floats, Floats]:
    first = as_numbers(a, "a")
    return first, as_numbers(b, "b", length=len(first))
