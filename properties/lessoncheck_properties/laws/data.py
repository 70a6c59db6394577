"""Laws of splits and of the bag of words."""

from collections.abc import Callable
from typing import Any

from hypothesis import strategies as st

from ..assertions import assert_at_most, assert_equal
from ..search import law

_SEEDS = st.integers(0, 1000)
_WORDS = st.sampled_from(["free", "freedom", "money", "now", "team"])


@law(n=st.integers(5, 60), percent=st.integers(25, 75), seed=_SEEDS)
def split_partitions_the_rows(split: Callable[..., Any], n: int, percent: int, seed: int) -> None:
    """`split(n, fraction, seed=)` gives two lists of row numbers, one of about that fraction."""
    train, test = split(n, percent / 100, seed=seed)
    assert_equal("rows in the two parts", sorted([*train, *test]), range(n))
    off = min(abs(len(part) - n * percent / 100) for part in (train, test))
    assert_at_most("rows by which the fraction is missed", off, 1)


@law(n=st.integers(40, 60), seed=_SEEDS)
def split_depends_on_its_seed_alone(split: Callable[..., Any], n: int, seed: int) -> None:
    """The same seed holds out the same rows, and the next seed others."""
    first, again, other = (sorted(split(n, 0.5, seed=each)[1]) for each in (seed, seed, seed + 1))
    assert_equal("test rows on a second call", again, first)
    # Two fair shuffles of 40 rows hold out the same half once in 10^11 times.
    assert other != first, f"seeds {seed} and {seed + 1} hold out the same rows"


@law(
    n=st.integers(6, 30),
    folds=st.integers(2, 6),
    seed=st.none() | _SEEDS,
    examples=[{"n": 8, "folds": 3, "seed": None}],
)
def folds_test_every_row_once(
    k_fold: Callable[..., Any], n: int, folds: int, seed: int | None
) -> None:
    """`k_fold(n, folds, seed=)` gives that many (train, test) pairs, as even as can be."""
    splits = list(k_fold(n, folds, seed=seed))
    assert_equal("number of folds", len(splits), folds)
    assert_equal("rows tested", sorted(row for _, test in splits for row in test), range(n))
    for train, test in splits:
        assert_equal("rows in the two parts", sorted([*train, *test]), range(n))
    sizes = [len(test) for _, test in splits]
    assert_at_most("difference in size between folds", max(sizes) - min(sizes), 1)


@law(
    words=st.lists(_WORDS, max_size=6),
    vocabulary=st.lists(_WORDS, min_size=1, max_size=4, unique=True),
    examples=[{"words": ["now", "freedom", "now"], "vocabulary": ["now", "free"]}],
)
def bag_of_words_marks_presence(
    encode: Callable[..., Any], words: list[str], vocabulary: list[str]
) -> None:
    """`encode(text, vocabulary)` ignores order, repetition, unknown words and parts of words."""
    present = [int(word in words) for word in vocabulary]
    assert_equal("vector", encode(" ".join(words), vocabulary), present)
