"""The line, or plane, with the least squared error."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, as_numbers, as_rows, frozen

# The normal equation loses as many digits as its condition number has. Of 16, these leave 4 and 13.
WORST_CONDITION = 1e12
HARMLESS_CONDITION = 1e3


@dataclass(frozen=True, eq=False)
class Line:
    """ŷ = w·x + b."""

    w: Floats
    b: float

    def predict(self, X: ArrayLike) -> Floats:
        products: Floats = as_rows(X, features=len(self.w)).dot(self.w)
        return products + self.b


def design_matrix(rows: Floats) -> Floats:
    """A = [X 1], so that the predictions are Aθ with θ = (w, b)."""
    return np.vstack([rows.T, np.ones(len(rows))]).T


def fit_normal_equation(X: ArrayLike, y: ArrayLike) -> Line:
    """Solve AᵀAθ = Aᵀy. Refuses data on which that would give a wrong line."""
    A = design_matrix(as_rows(X))
    targets = as_numbers(y, length=len(A))
    gram, lengths = _unit_gram(A)
    if not _condition_below(WORST_CONDITION, gram):
        raise ValueError(
            "the normal equation is singular or nearly so: a feature is almost constant or "
            "follows from the others; use fit_least_squares"
        )
    theta = np.linalg.solve(gram, A.T @ targets / lengths) / lengths
    return Line(frozen(theta[:-1]), float(theta[-1]))


def fit_least_squares(X: ArrayLike, y: ArrayLike) -> Line:
    """The stable way: centre the data, and if it is still ill conditioned, solve by SVD.

    Where several lines fit equally well, this is the one with the shortest w.
    """
    rows = as_rows(X)
    targets = as_numbers(y, length=len(rows))
    centred, centre = centre_rows(rows)
    level = targets.mean()
    w = _solve(centred, targets - level)
    return Line(frozen(w), float(level - centre @ w))


def _solve(X: Floats, y: Floats) -> Floats:
    if len(X) > X.shape[1]:
        gram, lengths = _unit_gram(X)
        np.fill_diagonal(gram, 1)  # So that a constant feature gets the weight 0.
        if _condition_below(HARMLESS_CONDITION, gram):
            return np.linalg.solve(gram, y @ X / lengths) / lengths
    # Unscaled, the SVD finds the shortest w, but takes a feature in tiny units for rounding error.
    lengths = _or_one(np.linalg.norm(X, axis=0))
    shortest, _, rank, _ = np.linalg.lstsq(X, y, rcond=None)
    scaled, _, true_rank, _ = np.linalg.lstsq(X / lengths, y, rcond=None)
    return np.asarray(shortest if true_rank == rank < X.shape[1] else scaled / lengths, np.float64)


def centre_rows(rows: Floats) -> tuple[Floats, Floats]:
    """The rows less their mean, and that mean.

    Measuring from the first row makes a constant feature exactly zero. Subtracting its rounded
    mean would leave a residue, which a solver would take for a signal.
    """
    offsets = rows - rows[0]
    mean_offset = offsets.mean(axis=0)
    offsets -= mean_offset
    return offsets, rows[0] + mean_offset


def _unit_gram(A: Floats) -> tuple[Floats, Floats]:
    """AᵀA with the columns scaled to unit length, as units alone do no harm; and their lengths."""
    gram = A.T @ A
    lengths = _or_one(np.sqrt(gram.diagonal()))
    return gram / lengths / lengths[:, None], lengths


def _condition_below(limit: float, gram: Floats) -> bool:
    eigenvalues = np.linalg.eigvalsh(gram)
    return bool(eigenvalues[0] > eigenvalues[-1] / limit)


def _or_one(lengths: Floats) -> Floats:
    return np.where(lengths > 0, lengths, 1.0)
