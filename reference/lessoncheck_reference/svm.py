"""The linear support vector machine: minimise ½‖w‖² + C Σ max(0, 1 − y(w·x + b))."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, Indices, Labels, as_labels, as_rows, frozen, require_positive
from .least_squares import centre_rows
from .svm_dual import solve_dual


@dataclass(frozen=True, eq=False)
class SVM:
    """`classes` holds the two labels in sorted order; they play the parts of −1 and +1.

    `alpha` has a dual coefficient in [0, C] for every training row, and w = Σ αyx. It is exactly
    0 for a row that is no support vector, and exactly C for one inside the margin.
    """

    w: Floats
    b: float
    alpha: Floats
    support: Indices
    support_vectors: Floats
    classes: Labels

    @property
    def margin(self) -> float:
        """The distance between the planes w·x + b = −1 and w·x + b = +1."""
        length = math.hypot(*self.w)
        return 2 / length if length else math.inf

    def decision_function(self, X: ArrayLike) -> Floats:
        """w·x + b."""
        return as_rows(X, features=len(self.w)) @ self.w + self.b

    def predict(self, X: ArrayLike) -> Labels:
        """The class on each row's side of the boundary; the positive class on the boundary."""
        return self.classes[(self.decision_function(X) >= 0).astype(np.intp)]


def fit_svm(X: ArrayLike, y: ArrayLike, *, C: float = 1.0) -> SVM:
    """The optimum, to rounding error. Where a range of b is optimal, its middle."""
    rows = as_rows(X)
    labels = as_labels(y, length=len(rows))
    require_positive(C, "C")
    classes = np.unique(labels)
    if len(classes) != 2:
        raise ValueError(f"an SVM needs exactly two classes, but y has {len(classes)}")
    signs = np.where(labels == classes[1], 1.0, -1.0)

    # Moving the origin changes only b, and keeps data that lies far from it accurate.
    centred, centre = centre_rows(rows)
    alpha, w, b = solve_dual(centred, signs, C)
    support = np.flatnonzero(alpha)
    return SVM(
        w=frozen(w),
        b=float(b - centre @ w),
        alpha=frozen(alpha),
        support=frozen(support),
        support_vectors=frozen(rows[support]),
        classes=frozen(classes),
    )
