"""The lessons' data, by the figures that they print, and by scikit-learn where they use it."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import make_blobs
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, cross_val_score

import lessoncheck_reference as reference
from lessoncheck_properties import scikit


@pytest.mark.parametrize(("n", "centres", "spread", "seed"), [(300, 3, 1.1, 7), (11, 4, 0, 0)])
def test_blobs_are_those_of_scikit_learn(n, centres, spread, seed):
    X, y = reference.blobs(n, centres=centres, spread=spread, seed=seed)
    their_X, their_y = make_blobs(n, centers=centres, cluster_std=spread, random_state=seed)
    assert_array_equal(X, their_X)
    assert_array_equal(y, their_y)


def test_spam_blobs():
    X, y = make_blobs(200, centers=2, random_state=42)
    assert_array_equal(reference.spam_blobs().X, X)
    assert_array_equal(reference.blobs(200, centres=2, seed=42).X, X)
    assert_array_equal(reference.spam_blobs().y, np.where(y, 1, -1))


def test_apartments():
    X, y = reference.apartments()
    train, test = reference.apartments_split(10).apply(X, y)
    line = reference.fit_least_squares(*train)
    assert test.X.tolist() == [[42], [75], [48]]
    assert round(reference.mse(line.predict(train.X), train.y), 4) == 0.2190
    assert round(reference.mse(line.predict(test.X), test.y), 4) == 1.0007


def test_houses():
    train, test = reference.houses_split(50).apply(*reference.houses())
    line = reference.fit_normal_equation(*train)
    assert (len(train.y), len(test.y)) == (40, 10)
    assert round(reference.mse(line.predict(test.X), test.y)) == 637_169_481
    whole = reference.fit_normal_equation(*reference.houses())
    assert (round(whole.w[0], 1), round(whole.b)) == (177.5, 54_887)


def test_produce():
    X, y = reference.produce()
    train, test = reference.produce_split(80).apply(X, y)
    assert X[:3].tolist() == [[7.7, 4.9], [7.9, 4.6], [4.3, 3.6]]
    assert [np.sum(y == label) for label in ("fruit", "veg")] == [41, 39]
    assert reference.fit_stump(*train) == reference.Stump(0, 4.95, "fruit", "veg")
    assert reference.accuracy(reference.fit_majority(*train).predict(test.X), test.y) == 0.55
    new = reference.produce(2000, seed=99)
    assert reference.accuracy(reference.fit_knn_classifier(*train).predict(new.X), new.y) == 0.83


def test_small_tables():
    km, minutes = reference.deliveries()
    assert (6 + 3 * km[:, 0] - minutes).tolist() == [0, 1, 0, 2, 0, 0]
    X, y = reference.tiny_produce()
    assert X[y == "fruit"].tolist() == [[8, 3], [7, 5], [9, 2], [6, 4]]
    assert X[y == "veg"].tolist() == [[2, 8], [3, 6], [1, 9], [4, 7]]
    X, y = reference.emails()
    assert_array_equal(X, [scikit.bag_of_words(e, reference.VOCABULARY) for e in reference.EMAILS])
    assert y.tolist() == [-1, 1, -1, 1]


@pytest.mark.parametrize(("n", "fraction"), [(2, 0.5), (10, 0.3), (13, 0.25), (100, 0.07)])
def test_the_apartments_split_is_that_of_scikit_learn(n, fraction):
    ours = reference.apartments_split(n, fraction, seed=8)
    np.testing.assert_equal(list(ours), scikit.apartments_split(n, fraction, seed=8))


def test_the_other_splits_round_down():
    assert len(reference.houses_split(7, 0.5).train) == 3
    assert len(reference.produce_split(7, 0.5).test) == 3


@pytest.mark.parametrize("seed", [None, 3])
def test_folds_are_those_of_scikit_learn(seed):
    np.testing.assert_equal(list(reference.k_fold(13, seed=seed)), scikit.k_fold(13, 5, seed=seed))


@pytest.mark.parametrize(
    ("options", "folds"),
    [({}, 5), ({"folds": 3, "seed": 1}, KFold(3, shuffle=True, random_state=1))],
)
def test_cross_validation_is_that_of_scikit_learn(options, folds):
    X, y = reference.houses()
    ours = reference.cross_validate(
        reference.fit_least_squares, X, y, score=reference.mse, **options
    )
    theirs = cross_val_score(LinearRegression(), X, y, cv=folds, scoring="neg_mean_squared_error")
    assert_allclose(ours, -theirs)
