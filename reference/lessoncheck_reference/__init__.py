"""The algorithms and data of introductory machine-learning lessons, on NumPy and SciPy alone.

Each `fit_` function returns an immutable record with a `predict` method.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .public import *  # noqa: F403
else:
    # SciPy is slow to load, and the check of a lesson's own functions does without it.
    def __getattr__(name):
        public = import_module(".public", __name__)
        globals().update({it: getattr(public, it) for it in (*public.__all__, "__all__")})
        if name not in globals():
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return globals()[name]

    def __dir__():
        return __getattr__("__all__")
