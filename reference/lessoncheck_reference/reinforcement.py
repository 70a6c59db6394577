"""Reinforcement learning in a finite world where each action has one outcome.

A world is two tables, indexed by state and action: `moves` gives the next state, and `rewards`
what the action earns. To end an episode, lead to a state that only returns to itself, for nothing.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, Indices, as_numbers, as_rows, frozen, require_count


@dataclass(frozen=True, eq=False)
class Policy:
    """`q[state, action]` is the discounted reward of that action and the best ones after it."""

    q: Floats

    @property
    def values(self) -> Floats:
        best: Floats = self.q.max(axis=1)
        return best

    def predict(self, states: ArrayLike) -> Indices:
        """The best action in each state; the lowest in a tie."""
        actions: Indices = self.q[_states(as_numbers(states, "states"), len(self.q))].argmax(axis=1)
        return actions


def value_iteration(moves: ArrayLike, rewards: ArrayLike, *, discount: float = 0.9) -> Policy:
    """Plan with the whole world in view: repeat Q ← r + γ max Q(s′) until it stands still."""
    following, r = _world(moves, rewards, discount)
    # From below every value can only rise, in floating point too, so the loop ends.
    q = np.full(r.shape, min(r.min(), 0) / (1 - discount))
    while ((better := r + discount * q.max(axis=1)[following]) > q).any():
        q = np.maximum(q, better)
    return Policy(frozen(q))


def fit_q_learning(
    moves: ArrayLike,
    rewards: ArrayLike,
    *,
    discount: float = 0.9,
    rate: float = 0.5,
    exploration: float = 0.5,
    episodes: int = 500,
    episode_length: int = 20,
    seed: int = 0,
) -> Policy:
    """Learn from experience alone: Q(s, a) ← Q(s, a) + rate · (r + γ max Q(s′) − Q(s, a)).

    Each episode starts in a random state. The agent acts at random with probability
    `exploration`, and otherwise does what looks best so far.
    """
    following, r = _world(moves, rewards, discount)
    if not 0 < rate <= 1:
        raise ValueError(f"rate must be in (0, 1], not {rate}")
    if not 0 <= exploration <= 1:
        raise ValueError(f"exploration must be in [0, 1], not {exploration}")
    require_count(episodes, "episodes")
    require_count(episode_length, "episode_length")
    draw = np.random.default_rng(seed)
    states, actions = r.shape
    q = np.zeros(r.shape)
    for state in draw.integers(states, size=episodes):
        explores = draw.random(episode_length) < exploration
        for explore, whim in zip(
            explores, draw.integers(actions, size=episode_length), strict=True
        ):
            action = whim if explore else q[state].argmax()
            after = following[state, action]
            q[state, action] += rate * (
                r[state, action] + discount * max(q[after]) - q[state, action]
            )
            state = after
    return Policy(frozen(q))


def _world(moves: ArrayLike, rewards: ArrayLike, discount: float) -> tuple[Indices, Floats]:
    following, r = as_rows(moves, "moves"), as_rows(rewards, "rewards")
    if following.shape != r.shape:
        raise ValueError(f"mismatched shapes: moves is {following.shape}, rewards {r.shape}")
    if not 0 <= discount < 1:
        raise ValueError(f"discount must be in [0, 1), not {discount}")
    return _states(following, len(r)), r


def _states(numbers: Floats, count: int) -> Indices:
    if not np.isin(numbers, np.arange(count)).all():
        raise ValueError(f"a state must be a whole number from 0 to {count - 1}")
    return numbers.astype(np.intp)
