"""How mixed a set of labels is. Both measures take the classes' shares, or their counts."""

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, as_labels, as_numbers


def shares(labels: ArrayLike) -> Floats:
    """The share of each class, in sorted order."""
    return _as_shares(np.unique(as_labels(labels, "labels"), return_counts=True)[1])


def entropy(weights: ArrayLike) -> float:
    """−Σ p log₂ p, in bits."""
    p = _as_shares(weights)
    return float(p @ np.log2(1 / p))


def gini(weights: ArrayLike) -> float:
    """1 − Σ p²: the chance that two rows drawn at random differ in class."""
    p = _as_shares(weights)
    return float(1 - p @ p)


def _as_shares(weights: ArrayLike) -> Floats:
    counts = as_numbers(weights, "weights")
    if counts.min() < 0 or not counts.any():
        raise ValueError("weights must be at least 0, and not all 0")
    p: Floats = counts[counts > 0] / counts.sum()
    return p
