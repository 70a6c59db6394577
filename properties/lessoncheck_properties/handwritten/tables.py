"""The fixed inputs of every trial, and their shrinking.

Each trial is made from one small table, so one shrinker serves them all. It takes a few
milliseconds, where loading Hypothesis would take longer than most lessons.
"""

from collections.abc import Callable, Iterator

import numpy as np

from lessoncheck_reference.arrays import Floats, Indices

# Halves from −4 to 4 without 0, where a ReLU has no slope. RandomState's stream never changes.
_VALUES = np.setdiff1d(np.arange(-8, 9) / 2, [0])
_NOISE = np.random.RandomState(0)
TABLES = [_NOISE.choice(_VALUES, (rows, 6)) for rows in (7, 5, 11, 13, 6, 9, 17, 10, 19, 8, 23, 14)]
_SIMPLEST_FIRST = (0.0, 1.0, 2.0, -1.0, 3.0)


def classes(values: Floats, count: int) -> Indices:
    return np.ceil(np.abs(values)).astype(np.intp) % count


def chances(values: Floats) -> Floats:
    """Strictly between 0 and 1, and never one half."""
    rounded: Floats = np.where(values == 0.5, 0.52, 0.45 + values / 10).round(2)
    return rounded


def shrunk(table: Floats, fails: Callable[[Floats], bool]) -> Floats:
    while (simpler := next(filter(fails, _simpler(table)), None)) is not None:
        table = simpler
    return table


def _simpler(table: Floats) -> Iterator[Floats]:
    if len(table) > 1:
        yield from (np.delete(table, row, axis=0) for row in range(len(table)))
    for at, value in np.ndenumerate(table):
        for simple in _SIMPLEST_FIRST:
            if simple == value:
                break
            changed = table.copy()
            changed[at] = simple
            yield changed
