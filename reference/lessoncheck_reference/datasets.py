"""The data of the five lessons, row for row."""

import random
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from .arrays import Floats, Labels, require_count, require_positive
from .words import bags_of_words

VOCABULARY = ("free", "hello", "money", "now", "prize", "team")
EMAILS = MappingProxyType(
    {
        "hello team": "not_spam",
        "free prize money now": "spam",
        "team meeting now": "not_spam",
        "free money now": "spam",
    }
)


class Dataset(NamedTuple):
    """Unpacks as `X, y`, so `fit_stump(*produce(80, seed=4))` works."""

    X: Floats
    y: Labels


def apartments() -> Dataset:
    """Floor area in m², and monthly rent in millions of VND."""
    areas = [25, 30, 36, 42, 48, 55, 60, 68, 75, 85]
    rents = [6.7, 6.5, 8.8, 8.8, 9.4, 12.2, 12.0, 14.1, 13.9, 16.8]
    return Dataset(np.array(areas, dtype=float)[:, None], np.array(rents))


def deliveries() -> Dataset:
    """Distance in km, and time in minutes."""
    return Dataset(np.arange(1.0, 7.0)[:, None], np.array([9.0, 11, 15, 16, 21, 24]))


def houses(n: int = 50, *, seed: int = 42) -> Dataset:
    """Size in square feet, and a price in dollars that is linear in it, plus noise."""
    require_count(n, "n")
    draw = np.random.RandomState(seed)
    size = draw.uniform(800, 3500, n)
    return Dataset(size[:, None], 180 * size + 50_000 + draw.normal(0, 30_000, n))


def tiny_produce() -> Dataset:
    """Sweetness and crunchiness of four fruit and four vegetables."""
    sweetness = [8, 7, 9, 6, 2, 3, 1, 4]
    crunchiness = [3, 5, 2, 4, 8, 6, 9, 7]
    X = np.column_stack([sweetness, crunchiness]).astype(float)
    return Dataset(X, np.repeat(["fruit", "veg"], 4))


def produce(n: int = 80, *, seed: int = 4) -> Dataset:
    """Sweetness and crunchiness, to one decimal, of two overlapping and equally likely classes."""
    require_count(n, "n")
    centres = {"fruit": (6.5, 4.0), "veg": (3.5, 6.0)}
    draw = random.Random(seed)
    rows, labels = [], []
    for _ in range(n):
        labels.append("fruit" if draw.random() < 0.5 else "veg")
        rows.append([round(draw.gauss(mean, 1.5), 1) for mean in centres[labels[-1]]])
    return Dataset(np.array(rows), np.array(labels))


def blobs(n: int, *, centres: int, spread: float = 1.0, seed: int) -> Dataset:
    """Round clusters in the plane, labelled from 0: the rows of scikit-learn's `make_blobs`."""
    require_count(n, "n")
    require_count(centres, "centres")
    require_positive(spread, "spread", or_zero=True)
    draw = np.random.RandomState(seed)
    means = draw.uniform(-10, 10, (centres, 2))
    y = np.sort(np.arange(n) % centres)
    X = draw.normal(means[y], spread)
    order = draw.permutation(n)
    return Dataset(X[order], y[order])


def spam_blobs(n: int = 200, *, spread: float = 1.0, seed: int = 42) -> Dataset:
    """Two blobs, labelled −1 (not spam) and +1 (spam)."""
    X, y = blobs(n, centres=2, spread=spread, seed=seed)
    return Dataset(X, 2 * y - 1)


def emails() -> Dataset:
    """`EMAILS` as bags of words over `VOCABULARY`, labelled −1 (not spam) and +1 (spam)."""
    X = bags_of_words(list(EMAILS), VOCABULARY).astype(float)
    return Dataset(X, np.array([1 if label == "spam" else -1 for label in EMAILS.values()]))
