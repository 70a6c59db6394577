"""Learning from part of the data at each step."""

import warnings
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LinearRegression, SGDRegressor
from sklearn.neural_network import MLPRegressor

from lessoncheck import Evidence, Picture, claim, conditional, expect, obeys, on_average
from lessoncheck_properties import mini_batch_gradients_average_to_the_full_one
from lessoncheck_properties.laws.descent import Gradient
from lessoncheck_reference import (
    Floats,
    deliveries,
    fit_least_squares,
    mse,
    mse_gradient,
)
from lessoncheck_reference.least_squares import design_matrix

from ..facts.charts import marks

DELIVERIES = deliveries()
RATE, STEPS = 0.02, 3000


def _learns_in_chunks(model: Any, rng: np.random.Generator) -> Evidence:
    """Only a fit that goes chunk by chunk can depend on the order of the rows."""
    X = rng.normal(size=(1000, 1))
    y = 3 * X[:, 0] + rng.normal(size=len(X))
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        forward, backward = (model.fit(X[::way], y[::way]).predict(X) for way in (1, -1))
    chunked = not np.allclose(forward, backward, rtol=0, atol=1e-10)  # far above rounding
    how = "in chunks, so their order matters" if chunked else "all at once, in any order"
    return expect(chunked, f"{type(model).__name__} takes 1000 rows {how}")


@claim(
    "gradient-descent.practice-avoids-full-batch",
    "In practice, training does not take all the rows at once.",
    at=["the whole dataset at once", "in practice:", "Not quite", "Formula on Full Data"],
    foil={"solver": "lbfgs"},
    why="Classical models, such as linear regression, are normally fitted to all their rows at "
    "once.",
    correction="Say this of neural networks and very large datasets. A line is usually fitted to "
    "all its rows at once.",
)
def practice_avoids_full_batch(rng: np.random.Generator, solver: str = "adam") -> Evidence:
    network = MLPRegressor(hidden_layer_sizes=(4,), solver=solver, max_iter=3, random_state=0)
    return conditional(
        "the model is a neural network, or another that is built for very large data",
        inside=_learns_in_chunks(network, rng),
        outside=_learns_in_chunks(LinearRegression(), rng),
    )


def _gradient_of_the_sum(X: Floats, y: Floats, w: Floats, b: float) -> tuple[Floats, float]:
    dw, db = mse_gradient(X, y, w, b)
    return len(y) * dw, len(y) * db


def _steps_on_several_rows() -> Evidence:
    sgd = SGDRegressor(random_state=0).partial_fit(*DELIVERIES)
    steps, rows = round(sgd.t_) - 1, len(DELIVERIES.y)  # its count starts at 1
    return expect(steps < rows, f"scikit-learn's SGDRegressor takes {steps} steps on {rows} rows")


@claim(
    "gradient-descent.mini-batch-is-sgd",
    "Descent on mini-batches is what is called stochastic gradient descent.",
    at="Stochastic Gradient Descent",
    foil={"gradient": _gradient_of_the_sum},
    why="The name is used both ways: in scikit-learn's SGDRegressor it means one row a step.",
    correction="Call it mini-batch descent, and note that SGD strictly takes one row a step.",
)
def mini_batch_is_sgd(gradient: Gradient = mse_gradient) -> Evidence:
    return conditional(
        "SGD means any descent on a random, unbiased estimate of the gradient",
        inside=obeys(
            mini_batch_gradients_average_to_the_full_one,
            gradient,
            what="the batches' gradients average to the full one",
        ),
        outside=_steps_on_several_rows(),
        fine_print=True,
    )


def _excess_losses(rng: np.random.Generator, decay: float) -> Floats:
    """Of 400 descents on random pairs of deliveries: the MSE above the least, every 100 steps."""
    A, y = design_matrix(DELIVERIES.X), DELIVERIES.y
    theta, losses = np.zeros((400, 2, 1)), []
    for step in range(1, STEPS + 1):
        batch = rng.integers(len(y), size=(len(theta), 2))
        errors = A[batch] @ theta - y[batch, None]
        theta -= RATE / (1 + decay * step) * A[batch].swapaxes(1, 2) @ errors
        if step % 100 == 0:
            losses.append(np.mean((A @ theta - y[:, None]) ** 2, axis=(1, 2)))
    least = mse(fit_least_squares(*DELIVERIES).predict(DELIVERIES.X), y)
    return np.array([loss - least for loss in losses])


@claim(
    "gradient-descent.sgd-converges",
    "Steps on small chunks of data converge in the end.",
    at=["Eventually", "Each step:", "small chunk of data"],
    foil={"decay": 0.0},
    why="At a constant learning rate, the steps go on jittering around the minimum.",
    correction="Add that the rate must shrink as training goes on; at a fixed rate the line keeps "
    "jittering around the best one.",
)
def sgd_converges(rng: np.random.Generator, decay: float = 0.005) -> Evidence:
    shrinking, fixed = (_excess_losses(rng, each) for each in (decay, 0))
    steps = range(100, STEPS + 1, 100)
    series = (
        marks("fixed rate", np.c_[steps, fixed.mean(axis=1)], "line"),
        marks("shrinking rate", np.c_[steps, shrinking.mean(axis=1)], "line"),
    )
    picture = Picture(
        "At a fixed rate the loss levels off", series, "step", "excess MSE", log_y=True
    )
    what = f"MSE above the least after {STEPS} steps"
    return conditional(
        "the learning rate shrinks over time",
        inside=on_average(shrinking[-1], what, below=0.03),
        outside=on_average(fixed[-1], what, below=0.03, picture=picture),
    )
