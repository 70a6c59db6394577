"""The produce lesson's search for a threshold, with the gaps that the reference does not have."""

import itertools
from collections.abc import Callable
from typing import Any

import numpy as np

from lessoncheck_reference import Dataset, Floats, Labels, Stump, midpoints

from .scoring import score

Cuts = Callable[[Floats], list[float]]


def exact_cuts(values: Floats) -> list[float]:
    """Halfway across each gap between the values, in rising order."""
    distinct = np.unique(values)
    cuts: list[float] = midpoints(distinct[:-1], distinct[1:]).tolist()
    return cuts


def rounded_cuts(values: Floats) -> list[float]:
    """The candidates that the lesson's code tries."""
    return [round(cut, 2) for cut in exact_cuts(values)]


def candidates(
    X: Floats, feature: int, above: Any, below: Any, cuts: Cuts = rounded_cuts
) -> list[Stump]:
    return [Stump(feature, cut, above, below) for cut in cuts(X[:, feature])]


def search(X: Floats, y: Labels, cuts: Cuts = rounded_cuts) -> Stump:
    """The first of the most accurate candidates, on any feature and either way round."""
    rules = [
        rule
        for feature in range(X.shape[1])
        for above, below in itertools.permutations(("fruit", "veg"))
        for rule in candidates(X, feature, above, below, cuts)
    ]
    return max(rules, key=lambda rule: score(rule, Dataset(X, y)))
