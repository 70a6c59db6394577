"""When a boundary that fits the training points also fits new ones, and when it does not."""

from functools import cache

import numpy as np
from scipy import stats

from lessoncheck import Evidence, conditional, expect, on_average
from lessoncheck_reference import Dataset, Floats, fit_svm, midpoints

from .scoring import hits, score
from .svm import LARGE_C, demo, more_blobs

FEW_POINTS, MANY_FEATURES = 20, 500
OFF_CENTRE = 0.1  # how far across the gap the rival of the widest-margin cut lies


def blobs_carry_over(rng: np.random.Generator, spread: float) -> Evidence:
    """The lesson's SVM, on new points around the same centres."""
    right = hits(demo().svm, more_blobs(rng, 2000, spread=spread))
    return on_average(right, "accuracy on new points from the lesson's blobs", above=0.9)


@cache
def too_few_points(seed: int) -> tuple[Floats, Floats]:
    """Training and true accuracy, run by run, when the first of many features is the label."""
    rng = np.random.default_rng(abs(seed))
    signs = np.resize([-1, 1], FEW_POINTS)
    trained, true = [], []
    for X in rng.normal(size=(30, FEW_POINTS, MANY_FEATURES)):
        X[:, 0] = signs * np.abs(X[:, 0])
        svm = fit_svm(X, signs, C=LARGE_C)
        X_new = rng.normal(size=(200, MANY_FEATURES))
        trained.append(score(svm, Dataset(X, signs)))
        true.append(score(svm, Dataset(X_new, np.sign(X_new[:, 0]))))
    return np.array(trained), np.array(true)


def carries_over_from_few_points(seed: int) -> Evidence:
    trained, true = too_few_points(seed)
    what = (
        f"accuracy on new points, after separating {FEW_POINTS} points in "
        f"{MANY_FEATURES} dimensions"
    )
    separated = expect(trained == 1, f"training accuracy {trained.mean():.3g}")
    # A model that works is nearer to a perfect score than to a coin.
    return separated and on_average(true, what, above=0.75)


def widest_margin_errs_less(rng: np.random.Generator, rival: float) -> Evidence:
    """On one feature, the SVM cuts the gap in half. Its rival cuts it at the fraction `rival`."""

    def beats_its_rival(spreads: tuple[float, float], case: str) -> Evidence:
        low, high = stats.norm(-2, spreads[0]), stats.norm(2, spreads[1])
        left = low.rvs((5000, 5), random_state=rng).max(axis=1)
        right = high.rvs((5000, 5), random_state=rng).min(axis=1)
        left, right = left[left < right], right[left < right]  # Without a gap there is no margin.
        widest, narrow = (
            (low.sf(cut) + high.cdf(cut)) / 2
            for cut in (midpoints(left, right), left + rival * (right - left))
        )
        what = f"with {case}, points of accuracy by which the widest margin beats a narrow one"
        return on_average(100 * (narrow - widest), what, above=0.001)

    return conditional(
        "the two classes are about equally spread out, and then only on average",
        inside=beats_its_rival((1, 1), "equal spreads"),
        outside=beats_its_rival((0.01, 1), "one class far tighter"),
    )


def sample_nears_its_source(rng: np.random.Generator, small: int, large: int) -> Evidence:
    """By Kolmogorov's distance: the widest gap between the two cumulative distributions."""

    def distances(n: int) -> Floats:
        true = stats.norm.cdf(np.sort(rng.normal(size=(200, n))))
        widest: Floats = np.abs(true - (np.arange(n) + 0.5) / n).max(axis=1) + 0.5 / n
        return widest

    what = f"fall in the distance to the true distribution, from {small} points to {large}"
    return on_average(distances(small) - distances(large), what, above=0.05)
