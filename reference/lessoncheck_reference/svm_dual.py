"""The SVM's dual problem, solved by an active-set method.

With β = αy: minimise ½‖w‖² − β·y, where w = Σ βx, subject to Σ β = 0 and 0 ≤ α ≤ C.
A row is *free* if 0 < α < C, and at the optimum every free row lies on its margin. So: free the
row that most wants to move, put the free rows on their margins, and repeat. Rows that are not
free sit exactly on a bound, so the support vectors need no threshold.
"""

import numpy as np

from .arrays import Floats, Indices
from .svm_start import facing_pair, guess_dual

# Relative to the scores w·x. Well above their rounding error, so that noise is never chased.
TOLERANCE = 1e-10
# A quantity this much smaller than the terms it came from is rounding error: some 500 ulps.
NOISE = 1e-13


def solve_dual(X: Floats, y: Floats, C: float) -> tuple[Floats, Floats, float]:
    """α, w and b, for centred rows X and labels y of ±1."""
    low, high = np.minimum(0, C * y), np.maximum(0, C * y)
    beta, w = np.zeros(len(y)), np.zeros(X.shape[1])
    # Under a tiny C no score comes near 1, and the tolerance has to shrink with them.
    reach = float(np.abs(X).max()) ** 2
    usual_score = min(1.0, C * reach)
    # A guess costs about as much as ten rounds, and more when there are many features.
    worth_guessing = len(y) > 30 + 2 * X.shape[1]

    _move_to_margins(X, y, beta, w, facing_pair(X, y), low, high)
    # Each round lowers the objective, so it ends; a few rounds for each support vector is usual.
    for _ in range(100 * len(y)):
        if worth_guessing and np.abs(beta).max() == C:  # So the margin is a soft one.
            beta, worth_guessing = guess_dual(X, y, C), False
            w = beta @ X
        scores = X @ w
        on_margin = y - scores  # the b that would put each row on its margin
        can_rise, can_fall = beta < high, beta > low
        i = np.where(can_rise, on_margin, -np.inf).argmax()  # b must be at least this row's
        j = np.where(can_fall, on_margin, np.inf).argmin()  # and at most this one's
        conflict = (y[i] - y[j]) - (scores[i] - scores[j])
        if conflict <= TOLERANCE * max(usual_score, abs(scores[i]), abs(scores[j])):
            # A row that is on its margin but bears no weight can keep a trace of rounding error.
            beta[np.abs(beta) * reach < TOLERANCE * usual_score] = 0
            return np.abs(beta), w, float(on_margin[i] + on_margin[j]) / 2

        free = can_rise & can_fall
        if free.any():
            b = on_margin[free.argmax()]
            free[i if on_margin[i] - b > b - on_margin[j] else j] = True
        else:
            free[i] = free[j] = True
        _move_to_margins(X, y, beta, w, np.flatnonzero(free), low, high)
    raise ArithmeticError("the SVM did not converge: bring the features to similar scales")


def _move_to_margins(
    X: Floats, y: Floats, beta: Floats, w: Floats, moving: Indices, low: Floats, high: Floats
) -> None:
    """Update β and w in place, dropping each row that meets a bound on the way."""
    while len(moving) > 1:
        d_beta, d_w, full_step = _direction(X[moving], y[moving], w)
        bound = np.where(d_beta > 0, high[moving], low[moving])
        room = np.full(len(moving), np.inf)
        np.divide(bound - beta[moving], d_beta, out=room, where=d_beta != 0)
        step = min(full_step, room.min())
        w += step * d_w
        moved = beta[moving] + step * d_beta
        noise = NOISE * (step * np.abs(d_beta).max() + np.abs(bound))
        blocked = (np.abs(bound - moved) <= noise) & (d_beta != 0)
        beta[moving] = np.where(blocked, bound, moved)
        if step == full_step:
            return
        moving = moving[~blocked]


def _direction(X: Floats, y: Floats, w: Floats) -> tuple[Floats, Floats, float]:
    """Changes to β and w that lower the objective, and the best length of that step.

    Measuring from the first row removes b: the rows are all on their margins when Aw = t.
    """
    A, t = X[1:] - X[0], y[1:] - y[0]
    U, s, Vt = np.linalg.svd(A, full_matrices=False)
    rank = np.count_nonzero(s > NOISE * s[0])
    U, s, Vt = U[:, :rank], s[:rank], Vt[:rank]

    unreachable = t - U @ (U.T @ t)
    if np.abs(unreachable).max() > TOLERANCE:
        # No w will do. Along this ray w stays as it is and the objective falls without end.
        # Leaving w alone, rather than summing βx again, keeps it accurate under a huge C.
        d_beta, d_w, step = unreachable, np.zeros_like(w), np.inf
    else:
        shortfall = U.T @ (t - A @ w) / s
        d_beta, d_w, step = U @ (shortfall / s), shortfall @ Vt, 1.0
    return np.concatenate([[-d_beta.sum()], d_beta]), d_w, step
