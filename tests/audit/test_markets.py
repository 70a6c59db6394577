"""The simulations fit thousands of models at once; each must be the reference's own model."""

import numpy as np
import pytest

from lessoncheck_claims.facts import markets
from lessoncheck_reference import fit_knn_regressor, fit_least_squares, houses


@pytest.mark.parametrize(
    ("learner", "fit"),
    [(markets.fit_lines, fit_least_squares), (markets.fit_memorisers, fit_knn_regressor)],
)
def test_each_run_is_fitted_as_the_reference_would(learner, fit):
    sample = markets.RENTS.draw(np.random.default_rng(0), (5, 7))
    sizes = np.linspace(0, 100, 11)
    expected = [fit(X[:, None], y).predict(sizes[:, None]) for X, y in zip(*sample, strict=True)]
    assert learner(sample)(sizes) == pytest.approx(np.array(expected))


def test_true_error_is_the_error_on_the_lessons_own_generator():
    X, y = houses(400_000)

    def too_flat(sizes):
        return 100 * sizes + 200_000

    sampled = markets.Sample(X[:, 0], y).error(too_flat)
    # Five standard errors of the sampled mean.
    assert markets.HOUSES.error(too_flat) == pytest.approx(sampled, rel=0.01)


def test_bargains_all_lie_below_the_trend():
    sizes, prices = markets.RENTS.draw_bargains(np.random.default_rng(0), (100,))
    assert (prices < markets.RENTS.trend(sizes)).all()
