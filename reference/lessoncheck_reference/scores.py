"""Losses and scores. Each takes the predictions first, then the true values."""

import math

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, as_labels, as_numbers


def mse(predicted: ArrayLike, actual: ArrayLike) -> float:
    """Mean squared error: Σ(ŷ − y)² / n."""
    errors = _errors(predicted, actual)
    return float(errors @ errors) / len(errors)


def rmse(predicted: ArrayLike, actual: ArrayLike) -> float:
    """The root of the mean squared error, which is in the units of y."""
    return math.sqrt(mse(predicted, actual))


def mae(predicted: ArrayLike, actual: ArrayLike) -> float:
    """Mean absolute error: Σ|ŷ − y| / n."""
    return float(np.mean(np.abs(_errors(predicted, actual))))


def accuracy(predicted: ArrayLike, actual: ArrayLike) -> float:
    """The share of predictions that equal their label."""
    labels = as_labels(actual, "actual")
    guesses = as_labels(predicted, "predicted", length=len(labels))
    if (guesses.dtype.kind == "U") != (labels.dtype.kind == "U"):
        raise ValueError("mismatched labels: one list holds text and the other numbers")
    return int(np.count_nonzero(guesses == labels)) / len(labels)


def error_rate(predicted: ArrayLike, actual: ArrayLike) -> float:
    """The share of predictions that differ from their label."""
    return 1 - accuracy(predicted, actual)


def _errors(predicted: ArrayLike, actual: ArrayLike) -> Floats:
    y = as_numbers(actual, "actual")
    return as_numbers(predicted, "predicted", length=len(y)) - y
