"""Threshold rules: one feature, one cut, and a label for each side.

The searches are optimal over every real threshold, including those outside the data, which give
every row the same label. Thresholds are never rounded.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .arrays import Floats, Indices, Labels, as_labels, as_rows, require_count
from .tally import Tally, sorting_order

# Takes one feature's values, and for each class which rows belong to it.
# Gives the cuts in rising order, and for each class and cut the number of rows below.
_Search = Callable[[Floats, NDArray[np.bool_], Tally | None], tuple[Floats, Indices]]


@dataclass(frozen=True)
class Stump:
    """Says `above` where the feature exceeds the threshold, and `below` elsewhere."""

    feature: int
    threshold: float
    above: Any
    below: Any

    def predict(self, X: ArrayLike, *, tally: Tally | None = None) -> Labels:
        rows = as_rows(X)
        require_count(self.feature, "the stump's feature", least=0, most=rows.shape[1] - 1)
        is_above = rows[:, self.feature] > self.threshold
        if tally is not None:
            tally.rows += is_above.size
        labels: Labels = np.where(is_above, self.above, self.below)
        return labels


def midpoints(low: Floats, high: Floats) -> Floats:
    """A cut with `low <= cut < high` for each pair: halfway, unless no float lies between."""
    halfway = (low + high) / 2
    return np.where(halfway < high, halfway, low)


def fit_threshold(X: ArrayLike, y: ArrayLike, *, feature: int, above: Any, below: Any) -> Stump:
    """The most accurate cut for a given feature and direction; the lowest of them in a tie.

    The threshold is −∞ or +∞ when one label for all rows is best.
    """
    rows = as_rows(X)
    labels = as_labels(y, length=len(rows))
    require_count(feature, "feature", least=0, most=rows.shape[1] - 1)
    members = np.array([labels == above, labels == below])
    if not members.any():
        raise ValueError(f"mismatched labels: neither {above!r} nor {below!r} occurs in y")
    cuts, (lost, won) = _sweep(rows[:, feature], members, None)
    # Raising the cut past a row gains a right answer if its label is `below`, or loses one.
    gains = np.concatenate([[0], won - lost, [members[1].sum() - members[0].sum()]])
    thresholds = np.concatenate([[-np.inf], cuts, [np.inf]])
    return Stump(feature, float(thresholds[gains.argmax()]), above, below)


def fit_stump(X: ArrayLike, y: ArrayLike, *, tally: Tally | None = None) -> Stump:
    """The most accurate stump, in n log n steps a feature: sort once, then sweep.

    Ties go to the constant rule (threshold −∞, one label on both sides), then to the lowest
    feature, the lowest threshold, and the label that comes first in y.
    """
    return _best_stump(X, y, _sweep, tally)


def fit_stump_exhaustive(X: ArrayLike, y: ArrayLike, *, tally: Tally | None = None) -> Stump:
    """The same stump as `fit_stump`, in n² steps a feature: a pass over the rows for each cut."""
    return _best_stump(X, y, _try_each_cut, tally)


def _best_stump(X: ArrayLike, y: ArrayLike, search: _Search, tally: Tally | None) -> Stump:
    rows = as_rows(X)
    labels = as_labels(y, length=len(rows))
    classes = list(dict.fromkeys(labels.tolist()))
    members = np.array([labels == label for label in classes])
    totals = members.sum(axis=1, keepdims=True)

    majority = classes[totals.argmax()]
    best, most_right = Stump(0, -np.inf, majority, majority), totals.max()
    for feature, values in enumerate(rows.T):
        cuts, below = search(values, members, tally)
        above = totals - below
        right = above.max(axis=0) + below.max(axis=0)
        if tally is not None:
            tally.cuts += right.size
        if right.max(initial=0) > most_right:
            i = right.argmax()
            sides = classes[above[:, i].argmax()], classes[below[:, i].argmax()]
            best, most_right = Stump(feature, float(cuts[i]), *sides), right[i]
    return best


def _try_each_cut(
    values: Floats, members: NDArray[np.bool_], tally: Tally | None
) -> tuple[Floats, Indices]:
    ordered = values[sorting_order(values, tally)]
    cuts, _ = _gaps(ordered)
    below = np.empty((len(members), len(cuts)), np.intp)
    for i, cut in enumerate(cuts):
        is_below = values <= cut
        below[:, i] = (members & is_below).sum(axis=1)
        if tally is not None:
            tally.rows += is_below.size
    return cuts, below


def _sweep(
    values: Floats, members: NDArray[np.bool_], tally: Tally | None
) -> tuple[Floats, Indices]:
    order = sorting_order(values, tally)
    cuts, last_below = _gaps(values[order])
    passed = members.take(order, axis=1).cumsum(axis=1)
    if tally is not None:
        tally.rows += passed.shape[1]
    return cuts, passed.take(last_below, axis=1)


def _gaps(ordered: Floats) -> tuple[Floats, Indices]:
    """A cut in each gap between sorted values, and the position of the value just below it."""
    last_below = np.flatnonzero(ordered[:-1] < ordered[1:])
    return midpoints(ordered[last_below], ordered[last_below + 1]), last_below
