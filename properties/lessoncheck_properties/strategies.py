"""Small, bounded datasets for laws.

Most lie on a coarse grid, where ties, duplicates and constant columns are common and sums are
exact. A row costs Hypothesis one draw, which keeps a search cheap.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike

from lessoncheck_reference import Dataset, Floats, Labels

# The produce lesson's own functions have these names built in.
TWO_CLASSES = ("fruit", "veg")
SIGNS = (-1, 1)


class Separable(NamedTuple):
    """Classes −1 and +1 whose convex hulls are exactly `gap` apart."""

    X: Floats
    y: Labels
    gap: float


class World(NamedTuple):
    """For each state and action, the next state and the reward."""

    moves: Labels
    rewards: Floats


def dataset(X: ArrayLike, y: ArrayLike) -> Dataset:
    """A dataset from plain lists, for pinning an example."""
    return Dataset(np.array(X, dtype=float), np.array(y))


def numbers(bound: float = 100) -> st.SearchStrategy[float]:
    """Multiples of 0.01 between −bound and bound."""
    return st.integers(-round(100 * bound), round(100 * bound)).map(lambda n: n / 100)


def number_lists(*, min_size: int = 1, max_size: int = 10) -> st.SearchStrategy[list[float]]:
    return st.lists(numbers(), min_size=min_size, max_size=max_size)


def powers_of_ten(low: int, high: int) -> st.SearchStrategy[float]:
    """10^low to 10^high."""
    return st.integers(low, high).map(lambda exponent: 10.0**exponent)


def generators() -> st.SearchStrategy[np.random.Generator]:
    """Seeded noise, to build other strategies from."""
    return st.integers(0, 2**32 - 1).map(np.random.default_rng)


@st.composite
def tables(
    draw: st.DrawFn,
    *,
    min_rows: int = 1,
    max_rows: int = 10,
    min_features: int = 1,
    max_features: int = 3,
    levels: int = 8,
) -> Floats:
    """Tables of whole numbers from 0 to `levels` − 1."""
    features = draw(st.integers(min_features, max_features))
    row = st.binary(min_size=features, max_size=features)
    rows = draw(st.lists(row, min_size=min_rows, max_size=max_rows))
    return np.array([[byte * levels // 256 for byte in row] for row in rows], dtype=float)


@st.composite
def datasets(
    draw: st.DrawFn,
    *,
    classes: Sequence[Any] | None = None,
    every_class: bool = False,
    min_rows: int = 1,
    max_rows: int = 10,
    max_features: int = 3,
) -> Dataset:
    """Grid rows, labelled from `classes`, or without them by numbers.

    With `every_class`, each class occurs at least once.
    """
    needed = len(classes) if classes and every_class else 0
    table = draw(
        tables(
            min_rows=max(min_rows, needed),
            max_rows=max_rows,
            min_features=2,
            max_features=max_features + 1,
            levels=256,
        )
    )
    X, last = table[:, :-1] // 32, table[:, -1].astype(int)
    if classes is None:
        return Dataset(X, last // 8 / 2)
    index = last * len(classes) // 256
    if len(set(index)) < needed:
        index[:needed] = range(needed)
    return Dataset(X, np.array(classes)[index])


def with_ties(source: st.SearchStrategy[Dataset]) -> st.SearchStrategy[Dataset]:
    """Only three values in each feature, so many distances and cuts are equally good."""
    return source.map(lambda data: Dataset(data.X // 3, data.y))


def with_duplicates(source: st.SearchStrategy[Dataset]) -> st.SearchStrategy[Dataset]:
    """The first row occurs again, with the last row's label, which may contradict its own."""
    return source.map(
        lambda data: Dataset(np.vstack([data.X, data.X[0]]), np.append(data.y, data.y[-1]))
    )


def with_constant_column(source: st.SearchStrategy[Dataset]) -> st.SearchStrategy[Dataset]:
    """The first feature has one value throughout."""
    return st.builds(
        lambda data, value: Dataset(np.insert(data.X[:, 1:], 0, value, axis=1), data.y),
        source,
        numbers(10),
    )


def with_one_class(source: st.SearchStrategy[Dataset]) -> st.SearchStrategy[Dataset]:
    return source.map(lambda data: Dataset(data.X, np.full_like(data.y, data.y[0])))


def with_consistent_labels(source: st.SearchStrategy[Dataset]) -> st.SearchStrategy[Dataset]:
    """Equal rows carry equal labels."""

    def relabel(data: Dataset) -> Dataset:
        first_equal = (data.X[:, None] == data.X).all(axis=2).argmax(axis=1)
        return Dataset(data.X, data.y[first_equal])

    return source.map(relabel)


def awkward(source: st.SearchStrategy[Dataset]) -> st.SearchStrategy[Dataset]:
    """`source` as it is, or with ties, duplicates or a constant column."""
    return source | with_ties(source) | with_duplicates(source) | with_constant_column(source)


@st.composite
def generic_datasets(draw: st.DrawFn, *, classes: Sequence[Any] | None = None) -> Dataset:
    """Gaussian rows, so that no two distances tie and every fit is well conditioned.

    The number of rows is odd, so that two classes are never equally common. Every class occurs.
    """
    rows, features = 2 * draw(st.integers(2, 7)) + 1, draw(st.integers(1, 3))
    noise = draw(generators())
    X = noise.normal(size=(rows, features))
    if classes is None:
        return Dataset(X, X @ noise.normal(size=features) + noise.normal(size=rows))
    index = np.append(range(len(classes)), noise.integers(len(classes), size=rows - len(classes)))
    return Dataset(X + index[:, None], np.array(classes)[index])


@st.composite
def separable_datasets(draw: st.DrawFn) -> Separable:
    """Two classes on either side of an empty slab, which a facing pair of rows touches."""
    X, y = draw(datasets(classes=SIGNS, every_class=True))
    gap = draw(st.integers(1, 16)) / 4
    X[:, 0] = y * (X[:, 0] + gap / 2)
    for sign in SIGNS:
        X[(y == sign).argmax()] = np.eye(X.shape[1])[0] * sign * gap / 2
    return Separable(rotated(X, draw(angles())) + draw(numbers(5)), y, gap)


@st.composite
def ill_conditioned_datasets(draw: st.DrawFn) -> Dataset:
    """One feature far from zero, like a timestamp, with targets exactly on a line."""
    steps = np.array(draw(st.lists(st.integers(0, 9), min_size=2, max_size=6, unique=True)), float)
    return Dataset(steps[:, None] + draw(powers_of_ten(3, 8)), steps * draw(st.integers(1, 5)))


@st.composite
def clustered_datasets(draw: st.DrawFn) -> Dataset:
    """Two to four tight clusters, far apart, labelled from 0. The first rows are one of each."""
    k, each = draw(st.integers(2, 4)), draw(st.integers(2, 6))
    y = np.arange(k * each) % k
    corners = np.array([[0, 0], [100, 0], [0, 100], [100, 100]])
    return Dataset(corners[y] + draw(generators()).uniform(-1, 1, (len(y), 2)), y)


@st.composite
def worlds(draw: st.DrawFn) -> World:
    """Up to four states and three actions, with rewards from −3 to 4."""
    table = draw(tables(max_rows=4, levels=256)).astype(int)
    return World(table % len(table), table // 32 - 3.0)


def angles() -> st.SearchStrategy[float]:
    """Whole degrees."""
    return st.integers(0, 359).map(float)


def rotated(X: Floats, degrees: float) -> Floats:
    """The rows turned about the origin, in the plane of each two neighbouring features in turn."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    turned = X.copy()
    for i in range(X.shape[1] - 1):
        turned[:, i : i + 2] = turned[:, i : i + 2] @ np.array([[cos, sin], [-sin, cos]])
    return turned
