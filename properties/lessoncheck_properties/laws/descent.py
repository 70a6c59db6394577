"""Laws of gradient descent on the MSE of a line.

They take `gradient(X, y, w, b)`, which returns `(∂w, ∂b)`, or
`descend(X, y, rate=, max_steps=, start=(w, b))`, whose result has `predict`.
"""

from collections.abc import Callable
from itertools import combinations
from typing import Any

import numpy as np
from hypothesis import strategies as st

from lessoncheck_reference import Dataset, Floats, critical_rate

from ..adapters import Fit
from ..assertions import assert_at_most, assert_close, predictions
from ..search import law
from ..strategies import dataset, datasets, generic_datasets, numbers

Gradient = Callable[..., tuple[Any, float]]

STEPS = 8

_THREE_POINTS = dataset([[1], [2], [4]], [1.0, 3.0, 2.0])


@law(
    data=datasets(),
    w=numbers(5),
    b=numbers(5),
    examples=[{"data": _THREE_POINTS, "w": 2.0, "b": 1.0}],
)
def gradient_matches_finite_differences(
    gradient: Gradient, data: Dataset, w: float, b: float
) -> None:
    theta = np.append(w / np.arange(1, data.X.shape[1] + 1), b)
    dw, db = gradient(*data, theta[:-1].copy(), b)
    assert_close("gradient", np.append(dw, db), _numeric_gradient(data, theta))


@law(
    data=datasets(min_rows=2, max_rows=4),
    b=numbers(5),
    examples=[{"data": _THREE_POINTS, "b": 1.0}],
)
def mini_batch_gradients_average_to_the_full_one(
    gradient: Gradient, data: Dataset, b: float
) -> None:
    """Over all batches of two rows, so a random batch's gradient is unbiased."""
    w = np.ones(data.X.shape[1])
    batches = map(list, combinations(range(len(data.y)), 2))
    parts = [np.append(*gradient(data.X[rows], data.y[rows], w, b)) for rows in batches]
    assert_close("mean gradient", np.mean(parts, axis=0), np.append(*gradient(*data, w, b)))


@law(data=datasets(), b=numbers(5), examples=[{"data": _THREE_POINTS, "b": 1.0}])
def descent_steps_against_the_gradient(descend: Fit, data: Dataset, b: float) -> None:
    """Each step moves w and b at once, by the rate times the gradient."""
    rate = critical_rate(data.X) / 3
    start = theta = np.append(np.ones(data.X.shape[1]), b)
    for _ in range(2):
        theta = theta - rate * _numeric_gradient(data, theta)
    reached = _descended(descend, data, start, rate, steps=2)
    assert_close("predictions after two steps", reached, _design(data) @ theta)


@law(
    data=generic_datasets(),
    percent=st.integers(5, 99),
    examples=[{"data": _THREE_POINTS, "percent": 99}],
)
def descent_converges_below_the_critical_rate(descend: Fit, data: Dataset, percent: int) -> None:
    """The distance to the best line shrinks at every step by a factor that is below 1."""
    A = _design(data)
    rate = critical_rate(data.X) * percent / 100
    factor = np.abs(1 - rate * np.linalg.eigvalsh(2 * A.T @ A / len(A))).max()
    assert factor < 1, f"at {percent}% of the critical rate, errors grow {factor:g} times a step"
    best = _best_line(data)
    reached = _descended(descend, data, best + 1, rate, steps=STEPS)
    assert_at_most(
        f"distance to the best predictions after {STEPS} steps",
        float(np.linalg.norm(reached - A @ best)),
        factor**STEPS * float(np.linalg.norm(A.sum(axis=1))),
    )


@law(
    data=generic_datasets(),
    percent=st.integers(101, 300),
    examples=[{"data": _THREE_POINTS, "percent": 101}],
)
def descent_diverges_above_the_critical_rate(descend: Fit, data: Dataset, percent: int) -> None:
    """An error along the steepest direction grows by the same factor, above 1, at every step."""
    A = _design(data)
    steepest = np.linalg.eigh(A.T @ A)[1][:, -1]
    best, rate = _best_line(data), critical_rate(data.X) * percent / 100
    reached = _descended(descend, data, best + steepest, rate, steps=STEPS)
    growth = np.linalg.norm(reached - A @ best) / np.linalg.norm(A @ steepest)
    assert_close(f"growth of the error in {STEPS} steps", growth, (percent / 50 - 1) ** STEPS)


def _descended(descend: Fit, data: Dataset, start: Floats, rate: float, *, steps: int) -> Floats:
    line = (start[:-1].copy(), float(start[-1]))
    return predictions(descend, *data, data.X, rate=rate, max_steps=steps, start=line)


def _design(data: Dataset) -> Floats:
    return np.column_stack([data.X, np.ones(len(data.X))])


def _best_line(data: Dataset) -> Floats:
    return np.linalg.lstsq(_design(data), data.y, rcond=None)[0].astype(float)


def _numeric_gradient(data: Dataset, theta: Floats) -> Floats:
    """Central differences are exact on a parabola, so a step of 1 leaves only rounding."""
    A = _design(data)

    def loss(at: Floats) -> float:
        return float(np.mean((A @ at - data.y) ** 2))

    return np.array([(loss(theta + h) - loss(theta - h)) / 2 for h in np.eye(len(theta))])
