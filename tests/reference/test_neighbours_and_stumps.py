"""What the laws leave open: the rules for ties, the counts of work, and larger inputs."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import lessoncheck_reference as reference
from lessoncheck_properties import scikit
from lessoncheck_reference import Stump, Tally

SEARCHES = [reference.fit_stump, reference.fit_stump_exhaustive]


def test_the_earlier_of_two_equally_near_rows_wins():
    assert reference.fit_knn_classifier([[2], [0]], ["z", "a"]).predict([[1]]).tolist() == ["z"]


def test_a_tied_vote_goes_to_the_nearest():
    model = reference.fit_knn_classifier([[0], [3]], ["a", "z"], k=2)
    assert model.predict([[1], [2]]).tolist() == ["a", "z"]


def test_a_tied_majority_goes_to_the_first():
    assert reference.fit_majority([[0]] * 4, ["z", "a", "a", "z"]).value == "z"


@pytest.mark.parametrize("k", [1, 3, 60])
@pytest.mark.parametrize("decimals", [0, 1, 9])
def test_the_tree_finds_what_the_scan_finds(k, decimals):
    X = np.random.default_rng(0).normal(size=(260, 3)).round(decimals)
    tree = reference.nearest(X[:60], X[60:], k)
    scan = reference.nearest(X[:60], X[60:], k, tally=Tally())
    assert_array_equal(tree.indices, scan.indices)
    assert_allclose(tree.distances, scan.distances, rtol=1e-12)


def test_many_queries_agree_with_scikit_learn():
    X, _ = reference.spam_blobs(400, spread=3)
    ours, theirs = reference.fit_outlier_score(X[:300]), scikit.fit_outlier_score(X[:300])
    assert_allclose(ours.predict(X[300:]), theirs.predict(X[300:]))
    assert reference.nearest(X, X).indices.tolist() == [[i] for i in range(400)]


@pytest.mark.parametrize("fit", [reference.fit_knn_classifier, reference.fit_knn_regressor])
def test_a_prediction_measures_one_distance_for_each_row(fit):
    model, tally = fit(*reference.spam_blobs(70), k=3), Tally()
    model.predict(np.zeros((40, 2)), tally=tally)
    model.predict([[0, 0]], tally=tally)
    assert tally == Tally(distances=41 * 70)


def test_a_model_is_out_of_reach_of_its_input():
    X, y = np.array([[0.0], [1.0]]), np.array([5.0, 7.0])
    model = reference.fit_knn_regressor(X, y)
    X[0], y[0] = 9, 9
    assert model.predict([[0]]).tolist() == [5]
    with pytest.raises(ValueError, match="read-only"):
        model.y[0] = 1


@pytest.mark.parametrize("search", SEARCHES)
@pytest.mark.parametrize(
    ("X", "y", "stump"),
    [
        ([[1], [2], [3]], "zaz", Stump(0, -math.inf, "z", "z")),
        ([[1], [1]], "za", Stump(0, -math.inf, "z", "z")),
        ([[1, 1], [2, 2], [3, 3], [4, 4]], "abab", Stump(0, 1.5, "b", "a")),
        ([[7, 1], [7, 2], [7, 2]], "azb", Stump(1, 1.5, "z", "a")),
        ([[0], [5e-324]], "ab", Stump(0, 0, "b", "a")),
    ],
)
def test_stump_ties(search, X, y, stump):
    assert search(X, list(y)) == stump


@pytest.mark.parametrize(
    ("y", "threshold"),
    [("aaaa", -math.inf), ("bbbb", math.inf), ("baba", 1.5), ("abab", -math.inf)],
)
def test_the_lowest_of_the_best_thresholds(y, threshold):
    rule = reference.fit_threshold([[1], [2], [3], [4]], list(y), feature=0, above="a", below="b")
    assert rule == Stump(0, threshold, "a", "b")


@pytest.mark.parametrize("n", [50, 400])
def test_the_work_of_the_two_searches(n):
    data, sweep, exhaustive = reference.spam_blobs(n, spread=3), Tally(), Tally()
    stump = reference.fit_stump(*data, tally=sweep)
    assert stump == reference.fit_stump_exhaustive(*data, tally=exhaustive)
    assert stump == reference.fit_stump(*data)
    assert (exhaustive.cuts, exhaustive.rows) == (2 * (n - 1), 2 * n * (n - 1))
    assert (sweep.cuts, sweep.rows) == (2 * (n - 1), 2 * n)
    assert 0.7 < sweep.comparisons / (2 * n * math.log2(n)) < 1.1
    assert sweep.comparisons == exhaustive.comparisons


def test_a_stump_makes_one_comparison_for_each_prediction():
    tally = Tally(rows=1, cuts=10, comparisons=100, distances=1000)
    assert Stump(0, 1, "a", "b").predict([[1], [2]], tally=tally).tolist() == ["b", "a"]
    assert tally.total == 1113
