"""The algorithms and data of introductory machine-learning lessons, on NumPy and SciPy alone.

Each `fit_` function returns an immutable record with a `predict` method.
"""

from typing import TYPE_CHECKING

from .lazy_names import hand_out_lazily

if TYPE_CHECKING:
    from .public import *  # noqa: F403
else:
    # SciPy is slow to load, and the check of a lesson's own functions does without it.
    hand_out_lazily(globals())
