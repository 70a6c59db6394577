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


def r2(predicted: ArrayLike, actual: ArrayLike) -> float:
    """The share of the variance explained: 1 − Σ(ŷ − y)² / Σ(y − ȳ)²."""
    y = as_numbers(actual, "actual")
    if not np.ptp(y):
        raise ValueError("actual is constant, so it has no variance to explain")
    return 1 - mse(predicted, y) / float(y.var())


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


def precision(predicted: ArrayLike, actual: ArrayLike, *, positive: object = 1) -> float:
    """Of the rows called positive, the share that are: TP / (TP + FP)."""
    hits, called, _ = _positives(predicted, actual, positive)
    return _ratio(hits, called, positive)


def recall(predicted: ArrayLike, actual: ArrayLike, *, positive: object = 1) -> float:
    """Of the positive rows, the share called so: TP / (TP + FN)."""
    hits, _, real = _positives(predicted, actual, positive)
    return _ratio(hits, real, positive)


def f1(predicted: ArrayLike, actual: ArrayLike, *, positive: object = 1) -> float:
    """The harmonic mean of precision and recall: 2 TP / (2 TP + FP + FN)."""
    hits, called, real = _positives(predicted, actual, positive)
    return _ratio(2 * hits, called + real, positive)


def _positives(predicted: ArrayLike, actual: ArrayLike, positive: object) -> tuple[int, int, int]:
    real = as_labels(actual, "actual") == positive
    called = as_labels(predicted, "predicted", length=len(real)) == positive
    return int(np.sum(called & real)), int(np.sum(called)), int(np.sum(real))


def _ratio(part: int, whole: int, positive: object) -> float:
    if not whole:
        raise ValueError(f"the score is 0 / 0: the positive label {positive!r} does not occur")
    return part / whole


def _errors(predicted: ArrayLike, actual: ArrayLike) -> Floats:
    y = as_numbers(actual, "actual")
    return as_numbers(predicted, "predicted", length=len(y)) - y
