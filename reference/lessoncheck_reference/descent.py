"""Gradient descent on the mean squared error of a line."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, as_numbers, as_rows, frozen, require_count, require_positive
from .least_squares import Line, design_matrix

# With fewer rows, the time of a step is all overhead anyway.
ROWS_WORTH_CONDENSING = 500

Stop = Literal["small change", "max steps", "diverged"]


@dataclass(frozen=True, eq=False)
class Descent(Line):
    """Where descent ended. `losses` has the MSE at the start and after each pass over the data.

    "diverged" means that the next pass overflowed; the line is the last one before it.
    """

    losses: Floats
    steps: int
    stopped: Stop


def mse_gradient(X: ArrayLike, y: ArrayLike, w: ArrayLike, b: float) -> tuple[Floats, float]:
    """∂MSE/∂w and ∂MSE/∂b at the line (w, b)."""
    A = design_matrix(as_rows(X))
    errors = A @ _parameters(A, (w, b)) - as_numbers(y, length=len(A))
    gradient = _gradient(A, errors, len(A))
    return gradient[:-1], float(gradient[-1])


def critical_rate(X: ArrayLike) -> float:
    """Batch descent converges below this rate and diverges above it.

    It is 2 over the largest eigenvalue of the Hessian 2AᵀA/n.
    """
    A = design_matrix(as_rows(X))
    return float(len(A) / np.linalg.eigvalsh(A.T @ A)[-1])


def fit_descent(
    X: ArrayLike,
    y: ArrayLike,
    *,
    rate: float,
    max_steps: int = 1000,
    tolerance: float = 0.0,
    start: tuple[ArrayLike, float] | None = None,
    batch_size: int | None = None,
    decay: float = 0.0,
    seed: int = 0,
) -> Descent:
    """Repeat θ ← θ − rate / (1 + decay·t) · ∇MSE for t = 0, 1, ..., from `start` = (w, b) or zero.

    A step uses all rows, or with `batch_size` the next rows of a pass that is shuffled anew each
    time. Descent stops after `max_steps`, or once a pass changes the loss by less than `tolerance`.
    """
    A = design_matrix(as_rows(X))
    n = len(A)
    targets = as_numbers(y, length=n)
    size = n if batch_size is None else batch_size
    require_positive(rate, "rate")
    require_positive(tolerance, "tolerance", or_zero=True)
    require_positive(decay, "decay", or_zero=True)
    require_count(max_steps, "max_steps", least=0)
    require_count(size, "batch_size")
    theta = np.zeros(A.shape[1]) if start is None else _parameters(A, start)
    draw = np.random.default_rng(seed)
    steps_in_a_pass = math.ceil(n / size)

    R, z = _condensed(A, targets)
    errors = R @ theta - z
    losses, steps = [errors @ errors / n], 0
    stopped: Stop = "max steps"
    with np.errstate(over="ignore", invalid="ignore"):  # Divergence is a result, not a fault.
        while steps < max_steps:
            end = min(steps + steps_in_a_pass, max_steps)
            rates = [rate / (1 + decay * t) for t in range(steps, end)]
            if size >= n:
                moved = theta - rates[0] * _gradient(R, errors, n)
            else:
                order = draw.permutation(n)
                moved = _pass(A[order], targets[order], theta, rates, size)
            errors = R @ moved - z
            loss = errors @ errors / n
            if not loss < np.inf:
                stopped = "diverged"
                break
            theta, steps = moved, end
            losses.append(loss)
            if abs(loss - losses[-2]) < tolerance:
                stopped = "small change"
                break
    return Descent(frozen(theta[:-1]), float(theta[-1]), frozen(np.array(losses)), steps, stopped)


def _pass(A: Floats, y: Floats, theta: Floats, rates: list[float], size: int) -> Floats:
    """One step for each rate, on successive batches of rows."""
    for i, rate in enumerate(rates):
        rows, targets = A[i * size : (i + 1) * size], y[i * size : (i + 1) * size]
        theta = theta - rate * _gradient(rows, rows @ theta - targets, len(rows))
    return theta


def _gradient(A: Floats, errors: Floats, n: int) -> Floats:
    return (errors @ A) * (2 / n)


def _condensed(A: Floats, y: Floats) -> tuple[Floats, Floats]:
    """A few rows R and targets z with ‖Rθ − z‖ = ‖Aθ − y‖ for every θ.

    They come from the QR decomposition of [A y], and make a step cost the same whatever n is.
    """
    if len(A) < ROWS_WORTH_CONDENSING:
        return A, y
    triangle = np.asarray(np.linalg.qr(np.vstack([A.T, y]).T, mode="r"))
    return triangle[:, :-1], triangle[:, -1]


def _parameters(A: Floats, line: tuple[ArrayLike, float]) -> Floats:
    w, b = line
    return np.append(as_numbers(w, "w", length=A.shape[1] - 1), as_numbers([b], "b"))
