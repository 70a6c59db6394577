"""Laws of reinforcement learning. They take `fit(moves, rewards, discount=)`."""

from itertools import product

import numpy as np
from hypothesis import strategies as st

from lessoncheck_reference import Floats, Indices

from ..adapters import Fit
from ..assertions import assert_close, fitted
from ..search import law
from ..strategies import World, worlds

# Staying in state 0 pays 1 at once; leaving pays nothing now, and 4 a step from then on.
_PATIENCE = {
    "world": World(np.array([[0, 1], [1, 1]]), np.array([[1.0, 0], [4, 4]])),
    "discount": 0.5,
}


@law(world=worlds(), discount=st.sampled_from([0.0, 0.5, 0.75]), examples=[_PATIENCE])
def values_satisfy_bellman(fit: Fit, world: World, discount: float) -> None:
    """The table `q` is the reward now, plus the discounted best that can follow."""
    q = np.asarray(fitted(fit, *world, discount=discount).q)
    assert_close("Q", q, world.rewards + discount * q.max(axis=1)[world.moves])


@law(world=worlds(), discount=st.sampled_from([0.0, 0.5]), examples=[_PATIENCE], max_examples=15)
def policy_earns_the_most(fit: Fit, world: World, discount: float) -> None:
    """From every state, no policy earns more than the one that `predict(states)` gives."""
    states, actions = world.rewards.shape
    learned = fitted(fit, *world, discount=discount).predict(np.arange(states))
    policies = product(range(actions), repeat=states)
    best = np.max([_earnings(world, np.array(each), discount) for each in policies], axis=0)
    assert_close("discounted reward from each state", _earnings(world, learned, discount), best)


def _earnings(world: World, policy: Indices, discount: float) -> Floats:
    """Solve v = r + γPv."""
    each, identity = np.arange(len(policy)), np.eye(len(policy))
    transitions = identity[world.moves[each, policy]]
    return np.linalg.solve(identity - discount * transitions, world.rewards[each, policy]).astype(
        float
    )
