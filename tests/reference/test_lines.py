"""Least squares and descent, beyond the laws."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import SGDRegressor

import lessoncheck_reference as reference
from lessoncheck_properties import scikit

DELIVERIES = reference.deliveries()


def loss(line, data):
    return reference.mse(line.predict(data.X), data.y)


def test_of_equally_good_lines_the_shortest():
    assert_allclose(reference.fit_least_squares([[0, 0], [1, 2], [2, 4]], [0, 5, 10]).w, [1, 2])
    constant = reference.fit_least_squares([[0.1]] * 3, [0, 1, 5])
    assert (constant.w.tolist(), constant.b) == ([0], 2)


@pytest.mark.parametrize("fit", [reference.fit_least_squares, reference.fit_normal_equation])
@pytest.mark.parametrize("unit", [1e6, 1e16])
def test_features_in_very_different_units(fit, unit):
    X = np.random.default_rng(0).normal(size=(20, 2))
    assert_allclose(fit(X * [unit, 1], X @ [2, 3]).w, [2 / unit, 3])


@pytest.mark.parametrize("unit", [1, 1e-4])
def test_a_polynomial_passes_through_as_many_points_as_it_has_terms(unit):
    areas, rents = reference.apartments()
    powers = (areas * unit) ** np.arange(1, 10)
    assert_allclose(reference.fit_least_squares(powers, rents).predict(powers), rents, rtol=1e-5)


def test_nearly_dependent_features():
    X = np.random.default_rng(0).normal(size=(20, 2)) @ [[1, 1], [0, 1e-7]]
    assert_allclose(reference.fit_least_squares(X, X @ [2, 3]).w, [2, 3], rtol=1e-6)


@pytest.mark.parametrize("x", [[1234.5] * 3, [0, 0, 0], [1e8, 1e8 + 1, 1e8 + 2]])
def test_the_normal_equation_refuses_what_it_would_get_wrong(x):
    with pytest.raises(ValueError, match=r"^the normal equation is singular .* fit_least_squares$"):
        reference.fit_normal_equation(np.c_[x], [0, 1, 2])


@pytest.mark.parametrize("rows", [50, 600])
def test_descent_takes_the_steps_of_scikit_learn(rows):
    X, y = (part / 1000 for part in reference.houses(rows))
    options = {"rate": 0.05, "max_steps": 20, "start": (np.array([1.0]), 2.0)}
    ours, theirs = reference.fit_descent(X, y, **options), scikit.fit_descent(X, y, **options)
    assert_allclose(ours.predict(X), theirs.predict(X))
    assert_allclose(ours.losses[:-1], 2 * np.array(theirs.loss_curve_[-20:]))
    assert_allclose(ours.losses[-1], reference.mse(ours.predict(X), y))


def test_the_two_stopping_rules():
    timed_out = reference.fit_descent(*DELIVERIES, rate=0.06)
    assert (timed_out.stopped, timed_out.steps, len(timed_out.losses)) == ("max steps", 1000, 1001)
    assert timed_out.losses[0] == np.mean(DELIVERIES.y**2)
    settled = reference.fit_descent(*DELIVERIES, rate=0.01, tolerance=1e-4)
    changes = np.abs(np.diff(settled.losses))
    assert settled.stopped == "small change"
    assert changes[-1] < 1e-4 <= changes[:-1].min()


def test_no_tolerance_means_no_early_stop():
    assert reference.fit_descent([[1]], [1], rate=0.5, max_steps=7).losses.tolist() == [1] * 8
    assert reference.fit_descent([[1]], [1], rate=0.5, max_steps=0).steps == 0


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("batch_size", [None, 2])
def test_divergence_is_reported_with_finite_numbers(batch_size):
    run = reference.fit_descent(*DELIVERIES, rate=10, batch_size=batch_size)
    assert run.stopped == "diverged"
    assert np.isfinite([*run.losses, *run.w, run.b]).all()


def test_the_rate_decays_with_each_step():
    run = reference.fit_descent([[0]], [1], rate=0.25, decay=2, max_steps=3)
    assert run.b == pytest.approx(1 - (1 - 1 / 2) * (1 - 1 / 6) * (1 - 1 / 10))


@pytest.mark.parametrize(("steps", "passes"), [(1, 1), (3, 1), (4, 2)])
def test_batches_cover_each_row_once_a_pass(steps, passes):
    # A feature for each row, so that a weight moves only when its row is in a batch.
    run = reference.fit_descent(np.eye(5), np.ones(5), rate=1e-9, batch_size=2, max_steps=steps)
    moves = {1: [0, 0, 0, 1, 1], 3: [1, 1, 1, 1, 2]}
    assert (run.steps, len(run.losses)) == (steps, passes + 1)
    assert run.w.sum() == pytest.approx(2e-9 * steps, rel=1e-6, abs=0)
    if steps in moves:
        assert_allclose(np.sort(run.w) * 1e9, moves[steps], atol=1e-6)


def test_the_seed_decides_the_batches():
    first, again, other = (
        reference.fit_descent(*DELIVERIES, rate=0.01, batch_size=2, max_steps=9, **seed).losses
        for seed in ({}, {"seed": 0}, {"seed": 1})
    )
    assert_array_equal(first, again)
    assert first[-1] != other[-1]


def test_single_rows_at_a_decaying_rate_end_where_scikit_learn_does():
    ours = reference.fit_descent(*DELIVERIES, rate=0.02, batch_size=1, decay=0.002, max_steps=6000)
    theirs = SGDRegressor(penalty=None, eta0=0.04, max_iter=3000, tol=None, random_state=0)
    assert loss(ours, DELIVERIES) == pytest.approx(loss(theirs.fit(*DELIVERIES), DELIVERIES), 0.02)
