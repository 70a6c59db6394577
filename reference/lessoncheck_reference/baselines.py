"""Models that ignore the features: the bar that every real model must clear."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Labels, as_labels, as_numbers, as_rows


@dataclass(frozen=True)
class Constant:
    value: Any

    def predict(self, X: ArrayLike) -> Labels:
        return np.full(len(as_rows(X)), self.value)


def fit_mean(X: ArrayLike, y: ArrayLike) -> Constant:
    """The constant with the least squared error."""
    return Constant(float(np.mean(as_numbers(y, length=len(as_rows(X))))))


def fit_median(X: ArrayLike, y: ArrayLike) -> Constant:
    """A constant with the least absolute error: midway between the middle two of an even count."""
    return Constant(float(np.median(as_numbers(y, length=len(as_rows(X))))))


def fit_majority(X: ArrayLike, y: ArrayLike) -> Constant:
    """The commonest label. Of equally common labels, the one that comes first in y."""
    return Constant(commonest(as_labels(y, length=len(as_rows(X)))))


def commonest(labels: Labels) -> Any:
    """The label that occurs most often; the earliest of them in a tie."""
    return Counter(labels.tolist()).most_common(1)[0][0]
