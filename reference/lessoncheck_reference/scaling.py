"""Scalers. Those for features take their statistics from the rows `like`, by default X itself."""

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, as_rows


def standardise(X: ArrayLike, *, like: ArrayLike | None = None, ddof: int = 0) -> Floats:
    """(x − mean) / standard deviation, for each feature. The variance divides by n − ddof."""
    rows, known = _rows(X, like)
    scaled: Floats = (rows - known.mean(axis=0)) / known.std(axis=0, ddof=ddof)
    return scaled


def min_max(X: ArrayLike, *, like: ArrayLike | None = None) -> Floats:
    """(x − min) / (max − min), for each feature."""
    rows, known = _rows(X, like)
    scaled: Floats = (rows - known.min(axis=0)) / np.ptp(known, axis=0)
    return scaled


def unit_length(X: ArrayLike) -> Floats:
    """Each row over its Euclidean length."""
    rows = as_rows(X)
    if not rows.any(axis=1).all():
        raise ValueError("X has a row of zeros, which has no direction")
    scaled: Floats = rows / np.linalg.norm(rows, axis=1, keepdims=True)
    return scaled


def _rows(X: ArrayLike, like: ArrayLike | None) -> tuple[Floats, Floats]:
    known = as_rows(X) if like is None else as_rows(like, "like")
    if not np.ptp(known, axis=0).all():
        raise ValueError("a feature is constant, so it has no spread to divide by: drop it")
    return as_rows(X, features=known.shape[1]), known
