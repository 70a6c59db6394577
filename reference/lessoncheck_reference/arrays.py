"""Turn what a caller passes into checked, read-only arrays."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Labels = NDArray[Any]

# Every algorithm here sums squares, which overflow near 1e308.
LARGEST = 1e150

_Scalar = TypeVar("_Scalar", bound=np.generic)


def frozen(array: NDArray[_Scalar]) -> NDArray[_Scalar]:
    """Make an array read-only, so that a record holding it is immutable."""
    array.flags.writeable = False
    return array


def as_rows(X: ArrayLike, name: str = "X", *, features: int | None = None) -> Floats:
    """A copy of a table of numbers, with one row for each example."""
    rows = _numeric(_array(X, name, dimensions=2), name)
    if features is not None and rows.shape[1] != features:
        raise ValueError(f"{name} has {rows.shape[1]} features, but the model has {features}")
    return rows


def as_numbers(y: ArrayLike, name: str = "y", *, length: int | None = None) -> Floats:
    """A copy of a flat list of numbers."""
    return _numeric(_flat(y, name, length), name)


def as_labels(y: ArrayLike, name: str = "y", *, length: int | None = None) -> Labels:
    """A copy of a flat list of class labels: all text, or all numbers."""
    labels = _flat(y, name, length)
    if labels.dtype.kind in "OU" and not (isinstance(y, np.ndarray) and y.dtype.kind == "U"):
        # NumPy would quietly turn the 1 of [1, "a"] into "1", and a missing label into "nan".
        given = np.asarray(y, dtype=object).tolist()
        if len({isinstance(label, str) for label in given}) > 1 or None in given:
            raise ValueError(f"{name} has missing labels, or mixes text with numbers")
        labels = np.array(given)
    if labels.dtype.kind == "f":
        _numeric(labels, name)
    return frozen(labels.copy())


def require_count(value: int, name: str, *, least: int = 1, most: int | None = None) -> None:
    """Refuse anything but a whole number in the given range."""
    whole = isinstance(value, int | np.integer)
    if not whole or value < least or (most is not None and value > most):
        bounds = f"of at least {least}" if most is None else f"from {least} to {most}"
        raise ValueError(f"{name} must be a whole number {bounds}, not {value!r}")


def require_positive(value: float, name: str, *, or_zero: bool = False) -> None:
    """Refuse anything but a finite number above zero."""
    if not (0 < value < np.inf or (or_zero and value == 0)):
        bound = "at least 0" if or_zero else "above 0"
        raise ValueError(f"{name} must be finite and {bound}, not {value!r}")


def _flat(values: ArrayLike, name: str, length: int | None) -> Labels:
    array = _array(values, name, dimensions=1)
    if length is not None and len(array) != length:
        raise ValueError(f"mismatched lengths: {name} has {len(array)} values, not {length}")
    return array


def _array(values: ArrayLike, name: str, *, dimensions: int) -> Labels:
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise ValueError(f"{name} is ragged: give every row the same length") from error
    if array.size == 0:
        raise ValueError(f"{name} is empty: give it at least one value")
    if array.ndim != dimensions:
        wanted = "a list of rows, such as [[1], [2]]" if dimensions == 2 else "a flat list"
        raise ValueError(f"{name} has shape {array.shape}, but must be {wanted}")
    return array


def _numeric(array: Labels, name: str) -> Floats:
    try:
        # Text and complex numbers are refused; objects (fractions, huge integers) get a try.
        # Column order, because the algorithms work through a tall table feature by feature.
        numbers = array.astype(
            np.float64, order="F", casting="unsafe" if array.dtype == object else "same_kind"
        )
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} must hold real numbers only") from error
    if not (numbers.min() >= -LARGEST and numbers.max() <= LARGEST):
        if np.isfinite(numbers).all():
            raise ValueError(f"{name} has values too large to square: scale them below {LARGEST}")
        raise ValueError(f"{name} has non-finite values: remove or fill each NaN and infinity")
    return frozen(numbers)
