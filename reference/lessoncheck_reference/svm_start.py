"""Head starts for the SVM. A poor guess costs time, never accuracy.

When many rows lie inside the margin, the active-set method would bring them in one at a time. An
interior-point method finds nearly all of them in a few dozen steps, however many there are.
"""

import numpy as np

from .arrays import Floats, Indices
from .least_squares import design_matrix

MOST_STEPS = 100
DAMPING = 1e-14  # Just enough that rounding cannot make a step's equations singular.


def facing_pair(X: Floats, y: Floats) -> Indices:
    """The row of each class that leans furthest towards the other: likely support vectors."""
    lean = X @ (y @ X)
    return np.array(
        [np.where(y > 0, lean, np.inf).argmin(), np.where(y < 0, lean, -np.inf).argmax()]
    )


def guess_dual(X: Floats, y: Floats, C: float) -> Floats:
    """A feasible β = αy, with α = C for the rows that seem to lie inside the margin."""
    radius = np.abs(X).max() or 1.0
    unit = X / radius
    # Past these limits C hardly changes which rows are inside, and the steps lose accuracy.
    scores = unit @ _interior_point(unit, y, float(np.clip(C * radius**2, 1e-8, 1e8)))
    # Σ β = 0 needs as many of one class as of the other, so pair them off, the deepest first.
    order = np.argsort(y * scores)
    pairs = min(np.count_nonzero(y > 0), np.count_nonzero(y < 0))
    positive, negative = order[y[order] > 0][:pairs], order[y[order] < 0][:pairs]
    inside = scores[positive] - scores[negative] < 2
    beta = np.zeros(len(y))
    beta[positive[inside]], beta[negative[inside]] = C, -C
    return beta


def _interior_point(X: Floats, y: Floats, C: float) -> Floats:
    """Roughly w, by Newton steps on the KKT conditions with their zeros relaxed to a falling τ.

    With θ = (w, b) and Z = y[X 1]: (w, 0) = Zᵀα, Zθ + ξ − s = 1, α + μ = C and αs = μξ = τ.
    """
    Z = y[:, None] * design_matrix(X)
    theta = np.zeros(Z.shape[1])
    keep_w = np.diag(np.append(np.ones(X.shape[1]), 0))
    positives = np.outer([C / 10, 9 * C / 10, 2, 1], np.ones(len(y)))
    for _ in range(MOST_STEPS):
        alpha, mu, s, xi = positives
        gap = alpha @ s + mu @ xi
        if gap < 0.1 * C:  # Less than one row on the wrong side would cost.
            break
        tau = 0.1 * gap / (2 * len(y))
        weight = 1 / (s / alpha + xi / mu)
        shortfall = 1 - Z @ theta + tau / alpha - tau / mu
        pull = (alpha + weight * shortfall) @ Z - keep_w @ theta
        weighted = Z * np.sqrt(weight)[:, None]
        curvature = keep_w + weighted.T @ weighted
        d_theta = np.linalg.solve(curvature + DAMPING * np.diag(curvature.diagonal()), pull)
        d_alpha = weight * (shortfall - Z @ d_theta)
        d_s, d_xi = (tau - s * d_alpha) / alpha - s, (tau + xi * d_alpha) / mu - xi
        change = np.array([d_alpha, -d_alpha, d_s, d_xi])
        step = 0.99 / max(1, -(change / positives).min())  # Stop short of zero.
        theta += step * d_theta
        positives += step * change
    return theta[:-1]
