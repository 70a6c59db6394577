"""Rows of data as the series of a picture."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from lessoncheck import Series
from lessoncheck_reference import Dataset


def marks(
    label: str, rows: ArrayLike, style: Literal["points", "rings", "line", "dashed"] = "points"
) -> Series:
    """Rows of two features. Rows of one feature are drawn along the horizontal axis."""
    table = np.asarray(rows, dtype=float).round(3)
    heights = table[:, 1] if table.shape[1] > 1 else np.zeros(len(table))
    return Series(label, tuple(table[:, 0].tolist()), tuple(heights.tolist()), style)


def classes(data: Dataset) -> tuple[Series, ...]:
    """A series of points for each label."""
    names = {label: label if isinstance(label, str) else f"class {label:+}" for label in data.y}
    return tuple(marks(str(names[label]), data.X[data.y == label]) for label in sorted(names))
