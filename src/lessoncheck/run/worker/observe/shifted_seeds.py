"""Add to every seed at the moment when a generator takes it, however it has come there."""

import sys
from collections.abc import Callable
from functools import wraps
from numbers import Integral
from typing import Any

from lessoncheck.model.errors import ENGINE_FOLDER

Shift = Callable[[Any], Any]

_NUMPY_CLASSES = ("RandomState", "SeedSequence", "MT19937", "PCG64", "PCG64DXSM", "Philox", "SFC64")
_SEED_NAMES = ("seed", "entropy")


def shifted(seed: Any, by: int) -> Any:
    """Anything but a plain seed, such as None or a generator, stays as it is."""
    if isinstance(seed, Integral):
        return (int(seed) + by) % 2**32 if 0 <= int(seed) < 2**32 else seed
    if isinstance(seed, list | tuple) and seed:
        return [shifted(seed[0], by), *seed[1:]]
    return seed


def shift_numpy(module: Any, shift: Shift) -> None:
    module.default_rng = shifting(module.default_rng, shift)
    for name in _NUMPY_CLASSES:
        setattr(module, name, _shifting_class(getattr(module, name), shift))


def shifting(seeding: Callable[..., Any], shift: Shift) -> Callable[..., Any]:
    @wraps(seeding, updated=())
    def seeded(*args: Any, **kwargs: Any) -> Any:
        caller = sys._getframe(1).f_code.co_filename
        if caller == __file__ or not caller.startswith(ENGINE_FOLDER):  # a claim has its own seed
            args = (*map(shift, args[:1]), *args[1:])
            kwargs |= {name: shift(kwargs[name]) for name in _SEED_NAMES if name in kwargs}
        return seeding(*args, **kwargs)

    return seeded


def _shifting_class(real: type, shift: Shift) -> type:
    """It makes instances of the real class, which is compiled and so cannot be changed."""
    make = shifting(real, shift)

    class Shifting(type):
        def __call__(cls, *args: Any, **kwargs: Any) -> Any:
            return (make if cls is stand_in else super().__call__)(*args, **kwargs)

        def __instancecheck__(cls, instance: Any) -> bool:
            return type.__instancecheck__(real if cls is stand_in else cls, instance)

    stand_in: type = Shifting(real.__name__, (real,), {"__module__": "numpy.random"})
    return stand_in
