"""Activations. Each takes a number or an array of any shape, and does not overflow."""

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, as_numbers


def sigmoid(x: ArrayLike) -> Floats:
    """1 / (1 + e⁻ˣ)."""
    return np.exp(-np.logaddexp(0, -_checked(x)))


def relu(x: ArrayLike) -> Floats:
    """max(0, x)."""
    return np.maximum(0, _checked(x))


def softmax(x: ArrayLike, *, axis: int = -1) -> Floats:
    """eˣ / Σeˣ along an axis."""
    scores = _checked(x)
    powers = np.exp(scores - scores.max(axis=axis, keepdims=True))
    shares: Floats = powers / powers.sum(axis=axis, keepdims=True)
    return shares


def _checked(x: ArrayLike) -> Floats:
    return as_numbers(np.ravel(x), "x").reshape(np.shape(x))
