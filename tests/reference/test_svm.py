"""The SVM on inputs that are too large or too harsh for the laws."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import lessoncheck_reference as reference
from lessoncheck_properties import scikit
from lessoncheck_reference.svm_start import facing_pair, guess_dual

pytestmark = pytest.mark.filterwarnings("error")

HARSH = {
    "overlapping": lambda X: X[:, :2],
    "on a grid": lambda X: X[:, :2].round(),
    "duplicates": lambda X: X[np.arange(len(X)) // 3, :3],
    "all rows equal": lambda X: np.ones((len(X), 2)),
    "on a line": lambda X: X[:, :1] * [1, 2, 3],
    "more features than rows": lambda X: X,
    "tiny": lambda X: X[:, :2] * 1e-6,
    "huge": lambda X: X[:, :2] * 1e6,
    "mixed units": lambda X: X[:, :3] * [1e4, 1, 1e-4],
    "far from zero": lambda X: X[:, :2] + 1e6,
}


@pytest.mark.parametrize("C", [1e-12, 1e-2, 1, 1e12])
@pytest.mark.parametrize("rows", [12, 60])
@pytest.mark.parametrize("kind", HARSH)
def test_the_optimum_is_certified(kind, rows, C):
    draw = np.random.default_rng(rows)
    y = draw.choice([-1, 1], rows)
    X = HARSH[kind](draw.normal(size=(rows, 100)) + y[:, None] / 2)
    model = reference.fit_svm(X, y, C=C)
    alpha, margins, centred = model.alpha, y * model.decision_function(X), X - X.mean(axis=0)
    assert 0 <= alpha.min() <= alpha.max() <= C
    assert abs(alpha @ y) <= 1e-10 * alpha.sum()
    assert (np.abs((alpha * y) @ centred - model.w) <= 1e-9 * (alpha @ np.abs(centred))).all()
    assert margins[alpha > 0].max() < 1 + 1e-7
    assert margins[alpha < C].min(initial=1) > 1 - 1e-7


@pytest.mark.parametrize(("spread", "C"), [(1, 1000), (3, 0.1), (3, 1), (3, 1e-4)])
def test_the_blobs_agree_with_scikit_learn(spread, C):
    X, y = reference.spam_blobs(spread=spread)
    ours, theirs = reference.fit_svm(X, y, C=C), scikit.fit_svm(X, y, C=C)
    assert_allclose([*ours.w, ours.b, ours.margin], [*theirs.w, theirs.b, theirs.margin], rtol=1e-3)
    assert_array_equal(ours.support, theirs.support)
    assert_array_equal(ours.support_vectors, X[theirs.support])


def test_rows_on_the_margin_that_bear_no_weight_have_exact_zeros():
    for degrees in range(0, 90, 7):
        turn = np.exp(1j * math.radians(degrees))
        points = np.array([3j, 0.7j, 0, 1, 1 - 2j]) * turn
        model = reference.fit_svm(np.c_[points.real, points.imag], [0, 0, 0, 1, 1], C=100)
        assert model.support.tolist() == [2, 3]


def test_without_a_free_support_vector_b_is_the_middle_of_its_range():
    model = reference.fit_svm([[0], [2], [3]], ["no", "yes", "yes"], C=0.25)
    assert model.alpha.tolist() == [0.25, 0.25, 0]
    assert_allclose([*model.w, model.b], [0.5, -0.25])


def test_the_boundary_belongs_to_the_positive_class():
    model = reference.fit_svm([[1], [-1]], ["yes", "no"])
    assert model.predict([[-0.1], [0], [0.1]]).tolist() == ["no", "yes", "yes"]


def test_xor_has_no_direction():
    model = reference.fit_svm([[0, 0], [1, 1], [0, 1], [1, 0]], [0, 0, 1, 1])
    assert model.margin == math.inf
    assert model.alpha.tolist() == [1] * 4


@pytest.mark.parametrize(("C", "scale"), [(1e-3, 1), (1, 1), (1e3, 1), (10, 0.01), (1e-5, 10)])
def test_the_head_start_finds_nearly_all_rows_inside_the_margin(C, scale, monkeypatch):
    # Wrong Newton steps often get there too, but take longer.
    monkeypatch.setattr("lessoncheck_reference.svm_start.MOST_STEPS", 35)
    X, y = reference.spam_blobs(1000, spread=4)
    X, y = X[(y > 0) | (np.arange(1000) < 500)], y[(y > 0) | (np.arange(1000) < 500)]
    beta = guess_dual((X - X.mean(axis=0)) * scale, y.astype(float), C)
    inside = reference.fit_svm(X * scale, y, C=C).alpha == C
    assert inside.sum() > 100
    assert np.sum(beta != C * y * inside) <= 6


def test_the_first_pair_faces_each_other():
    X, y = np.array([[-3.0], [-1], [5], [2], [-3]]), np.array([-1.0, -1, 1, 1, -1])
    assert facing_pair(X, y).tolist() == [3, 1]
