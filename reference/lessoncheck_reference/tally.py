"""Count the work that an algorithm does, to decide statements about its complexity."""

from dataclasses import dataclass
from functools import cmp_to_key

import numpy as np

from .arrays import Floats, Indices


@dataclass
class Tally:
    """Pass one as `tally=`. Each count is the size of work that was really done."""

    rows: int = 0  # rows compared with a threshold, or passed in a sweep
    cuts: int = 0  # thresholds scored
    comparisons: int = 0  # comparisons made while sorting
    distances: int = 0  # distances measured between two rows

    @property
    def total(self) -> int:
        return self.rows + self.cuts + self.comparisons + self.distances


def sorting_order(values: Floats, tally: Tally | None) -> Indices:
    """The indices that sort `values`. With a tally, the sort reports each of its comparisons."""
    if tally is None:
        return np.argsort(values)

    def compare(i: int, j: int) -> int:
        tally.comparisons += 1
        return -1 if values[i] < values[j] else 1

    return np.array(sorted(range(len(values)), key=cmp_to_key(compare)))
