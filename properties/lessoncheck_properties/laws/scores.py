"""Laws of scores, `score(predicted, actual)`, and of baselines, `fit(X, y)`."""

import math
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import Any

import numpy as np
from hypothesis import strategies as st

from ..adapters import Fit
from ..assertions import assert_at_most, assert_close, predictions
from ..search import law
from ..strategies import number_lists, numbers

Score = Callable[..., float]

_NUMBER_PAIRS = st.lists(st.tuples(numbers(), numbers()), min_size=1, max_size=6)
_LABELS = st.sampled_from(["a", "b", "c"])
_LABEL_PAIRS = st.lists(st.tuples(_LABELS, _LABELS), min_size=1, max_size=6)
_UNEVEN_ERRORS = {"pairs": [(0.0, 1.0), (3.0, 0.0), (0.0, 0.0)]}
_ONE_IN_THREE = {"pairs": [("a", "a"), ("a", "b"), ("b", "a")]}
_SKEWED = {"values": [0.0, 0.0, 1.0]}


@law(pairs=_NUMBER_PAIRS, examples=[_UNEVEN_ERRORS])
def mse_averages_squared_errors(score: Score, pairs: list[tuple[float, float]]) -> None:
    assert_close("MSE", score(*_columns(pairs)), fmean((p - a) ** 2 for p, a in pairs))


@law(pairs=_NUMBER_PAIRS, examples=[_UNEVEN_ERRORS])
def rmse_is_a_scaled_distance(score: Score, pairs: list[tuple[float, float]]) -> None:
    """RMSE is the distance between predictions and targets, over √n."""
    distance = math.dist(*_columns(pairs))
    assert_close("RMSE", score(*_columns(pairs)), distance / math.sqrt(len(pairs)))


@law(pairs=_NUMBER_PAIRS, examples=[_UNEVEN_ERRORS])
def mae_averages_absolute_errors(score: Score, pairs: list[tuple[float, float]]) -> None:
    assert_close("MAE", score(*_columns(pairs)), fmean(abs(p - a) for p, a in pairs))


@law(pairs=_LABEL_PAIRS, examples=[_ONE_IN_THREE])
def accuracy_counts_matches(score: Score, pairs: list[tuple[str, str]]) -> None:
    assert_close("accuracy", score(*_columns(pairs)), fmean(p == a for p, a in pairs))


@law(pairs=_LABEL_PAIRS, examples=[_ONE_IN_THREE])
def error_rate_counts_mistakes(score: Score, pairs: list[tuple[str, str]]) -> None:
    assert_close("error rate", score(*_columns(pairs)), fmean(p != a for p, a in pairs))


@law(values=number_lists(), examples=[_SKEWED])
def mean_minimises_mse(fit: Fit, values: list[float]) -> None:
    """No constant has a lower MSE than the fitted one."""
    constant = _constant(fit, values)
    # The MSE is convex, so if any constant is better, one of these near ones is.
    for rival in [constant + sign * 10.0**size for sign in (-1, 1) for size in range(-3, 2)]:
        assert_at_most(
            f"MSE of {constant:g} beside that of {rival:g}",
            fmean((constant - value) ** 2 for value in values),
            fmean((rival - value) ** 2 for value in values),
        )


@law(values=number_lists(), examples=[_SKEWED])
def median_minimises_mae(fit: Fit, values: list[float]) -> None:
    """No constant has a lower MAE than the fitted one."""
    constant = _constant(fit, values)
    # The MAE is straight between the values, so its minimum is at one of them.
    for rival in values:
        assert_at_most(
            f"MAE of {constant:g} beside that of {rival:g}",
            fmean(abs(constant - value) for value in values),
            fmean(abs(rival - value) for value in values),
        )


@law(labels=st.lists(_LABELS, min_size=1, max_size=9), examples=[{"labels": list("abbc")}])
def majority_maximises_accuracy(fit: Fit, labels: list[str]) -> None:
    """No label is commoner than the fitted one."""
    chosen, rival = _constant(fit, labels), max(labels, key=labels.count)
    assert labels.count(chosen) == labels.count(rival), f"chose {chosen!r}, not {rival!r}"


def _columns(pairs: Sequence[tuple[Any, Any]]) -> list[list[Any]]:
    return [list(column) for column in zip(*pairs, strict=True)]


def _constant(fit: Fit, y: Sequence[Any]) -> Any:
    X = np.arange(len(y), dtype=float)[:, None]
    answers = set(predictions(fit, X, np.array(y), X).tolist())
    assert len(answers) == 1, f"a baseline gives one answer, not {sorted(answers)}"
    return answers.pop()
