"""The quicker ways that wide tables take give the answers of the plain ones."""

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.datasets import load_digits
from sklearn.linear_model import LinearRegression

import lessoncheck_reference as reference

DRAW = np.random.default_rng(0)
TABLES = {
    "measurements": DRAW.normal(size=(300, 20)),
    "zeros and ones, full of ties": DRAW.integers(2, size=(300, 9)),
    "tenths, tied but for rounding": DRAW.integers(3, size=(300, 9)) / 10,
    "far from the origin": 1e9 + DRAW.normal(size=(300, 12)),
    "a first row far from the rest": np.vstack([[1e9] * 12, DRAW.normal(size=(299, 12))]),
    "one row repeated": np.ones((300, 10)),
    "many blocks": DRAW.integers(4, size=(5000, 8)),
}


@pytest.mark.parametrize("k", [1, 5, 200])
@pytest.mark.parametrize("table", TABLES)
def test_neighbours_are_those_of_a_scan(table, k):
    rows, queries = TABLES[table][:-100], TABLES[table][-100:]
    quick = reference.nearest(rows, queries, k)
    scanned = reference.nearest(rows, queries, k, tally=reference.Tally())
    assert quick.indices.tolist() == scanned.indices.tolist()
    np.testing.assert_allclose(quick.distances, scanned.distances, rtol=1e-12)


def test_constant_pixels_get_no_weight():
    X, y = load_digits(return_X_y=True)
    line = reference.fit_least_squares(X, y)
    assert line.w[X.std(axis=0) == 0].tolist() == [0, 0, 0]
    np.testing.assert_allclose(line.w, LinearRegression().fit(X, y).coef_, atol=1e-9)


def test_kmeans_takes_the_steps_of_scikit_learn():
    X = TABLES["measurements"]
    ours, theirs = reference.fit_kmeans(X, 4, start=X[:4]), KMeans(4, init=X[:4], tol=0).fit(X)
    assert ours.labels.tolist() == theirs.labels_.tolist()
    assert ours.loss == pytest.approx(theirs.inertia_, rel=1e-12)
