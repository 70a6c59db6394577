"""Turn what a caller passes into checked arrays."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Labels = NDArray[Any]

# Every algorithm here sums squares. This leaves room to add some more before they overflow.
LARGEST_SUM_OF_SQUARES = 1e300
NARROW = 7  # features

_Scalar = TypeVar("_Scalar", bound=np.generic)


def frozen(array: NDArray[_Scalar]) -> NDArray[_Scalar]:
    """Make an array read-only, so that a record holding it is immutable."""
    array.flags.writeable = False
    return array


def stored(array: NDArray[_Scalar]) -> NDArray[_Scalar]:
    """A read-only copy, which later changes to the caller's array cannot reach."""
    return frozen(array.copy("K"))


def as_rows(X: ArrayLike, name: str = "X", *, features: int | None = None) -> Floats:
    """A table of numbers, with one row for each example."""
    rows = _numeric(_array(X, name, dimensions=2), name)
    if features is not None and rows.shape[1] != features:
        raise ValueError(f"{name} has {rows.shape[1]} features, but the model has {features}")
    return rows


def as_numbers(y: ArrayLike, name: str = "y", *, length: int | None = None) -> Floats:
    """A flat list of numbers."""
    return _numeric(_flat(y, name, length), name)


def as_labels(y: ArrayLike, name: str = "y", *, length: int | None = None) -> Labels:
    """A flat list of class labels: all text, or all numbers."""
    labels = _flat(y, name, length)
    if labels.dtype.kind in "OU" and not (isinstance(y, np.ndarray) and y.dtype.kind == "U"):
        # NumPy would quietly turn the 1 of [1, "a"] into "1", and a missing label into "nan".
        given = np.asarray(y, dtype=object).tolist()
        if len({isinstance(label, str) for label in given}) > 1 or None in given:
            raise ValueError(f"{name} has missing labels, or mixes text with numbers")
        labels = np.array(given)
    if labels.dtype.kind == "f":
        _numeric(labels, name)
    return labels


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
        # A narrow table is worked through feature by feature. A wide one is not worth copying.
        numbers = array.astype(
            np.float64,
            "F" if array.shape[-1] <= NARROW else "K",
            casting="unsafe" if array.dtype == object else "same_kind",
            copy=False,
        )
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} must hold real numbers only") from error
    flat = numbers.ravel("K")
    if not np.vdot(flat, flat) <= LARGEST_SUM_OF_SQUARES:
        if np.isfinite(flat).all():
            raise ValueError(f"{name} has values too large to square: scale them down")
        raise ValueError(f"{name} has non-finite values: remove or fill each NaN and infinity")
    return numbers
