"""The reference algorithms that scikit-learn has no counterpart for."""

from typing import Any

import numpy as np

import lessoncheck_reference as reference
from lessoncheck_reference import Floats, Indices, Labels

from .reference_algorithms import LARGE, _Clusters, _Comparison


class ClusterThenLabel(_Clusters):
    """Six labelled rows."""

    params = (["reference"], [300, *LARGE])

    def ours(self, X: Floats, y: Labels) -> Any:
        return reference.fit_cluster_then_label(X[:6], y[:6], X[6:], k=3)

    def loss(self, model: Any, X: Floats, y: Labels) -> Any:
        return reference.error_rate(model.predict(X), y)


class ValueIteration(_Comparison):
    """A row is a state. The loss is the reward given up by the policy, in the mean state."""

    params = (["reference"], [10, 10_000])

    def data(self, rows: int) -> tuple[Any, Any]:
        draw = np.random.default_rng(0)
        return draw.integers(rows, size=(rows, 2)), draw.random((rows, 2))

    def ours(self, moves: Indices, rewards: Floats) -> Any:
        return reference.value_iteration(moves, rewards)

    def loss(self, policy: Any, moves: Indices, rewards: Floats) -> Any:
        best, states = reference.value_iteration(moves, rewards), np.arange(len(moves))
        return np.mean(best.values - best.q[states, policy.predict(states)])


class QLearning(ValueIteration):
    params = (["reference"], [10, 100])

    def ours(self, moves: Indices, rewards: Floats) -> Any:
        return reference.fit_q_learning(moves, rewards)
