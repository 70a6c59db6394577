"""Hypothesis strategies, and laws that any implementation can be held to.

A law is called with the implementation: `stump_is_optimal(fit_stump)`.
"""

from typing import TYPE_CHECKING

from lessoncheck_reference.lazy_names import hand_out_lazily

if TYPE_CHECKING:
    from .public import *  # noqa: F403
else:
    # Hypothesis is slow to load, and the check of a lesson's own functions does without it.
    hand_out_lazily(globals())
