"""k-means, cluster-then-label, PCA and reinforcement learning, beyond the laws."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.cluster import kmeans_plusplus

import lessoncheck_reference as reference
from lessoncheck_properties import scikit

BLOBS = reference.blobs(300, centres=3, spread=1.1, seed=7).X
# Left or right along five states. The last step right pays 10, and each step left costs 1.
CORRIDOR = [[0, 1], [0, 2], [1, 3], [2, 4], [4, 4]], [[-1, 0], [-1, 0], [-1, 0], [-1, 10], [0, 0]]


def test_kmeans_reaches_the_loss_of_scikit_learn():
    model = reference.fit_kmeans(BLOBS, 3)
    assert model.loss == pytest.approx(scikit.fit_kmeans(BLOBS, 3).loss)
    assert_array_equal(model.labels, model.predict(BLOBS))


def test_the_loss_history_is_that_of_scikit_learn_step_by_step():
    start = BLOBS[np.argsort(BLOBS[:, 0])[:3]]
    losses = reference.fit_kmeans(BLOBS, 3, start=start).losses
    theirs = [scikit.fit_kmeans(BLOBS, 3, start=start, max_steps=n).loss for n in (1, 2, 3)]
    assert_allclose(losses[1:4], theirs)
    assert (np.diff(losses) < 0).all()
    assert_array_equal(reference.fit_kmeans(BLOBS, 3, start=start, max_steps=2).losses, losses[:3])


def test_a_centre_without_rows_stays():
    model = reference.fit_kmeans([[0], [2], [10]], 3, start=[[0], [9], [100]])
    assert model.centres.tolist() == [[1], [10], [100]]
    assert reference.fit_kmeans([[1], [1]], 2).loss == 0


def test_restarts_keep_the_best_and_the_seed_decides_them():
    X = np.random.default_rng(0).random((100, 2))
    once = [reference.fit_kmeans(X, 8, restarts=1, seed=seed).loss for seed in (0, 0, 1)]
    assert reference.fit_kmeans(X, 8).loss < once[0] == once[1] != once[2]


def test_a_single_start_spreads_over_many_clusters():
    X = np.repeat(100.0 * np.arange(12), 5)[:, None] + np.random.default_rng(0).random((60, 1))
    for seed in range(5):
        assert reference.fit_kmeans(X, 12, restarts=1, max_steps=0, seed=seed).loss < 60


def test_a_cluster_takes_its_commonest_label_or_else_the_nearest():
    X, y = [[0], [2], [4], [50]], ["a", "odd", "a", "b"]
    model = reference.fit_cluster_then_label(X, y, [[1], [3], [51], [99], [100]], k=3)
    assert model.predict([[2], [50], [100]]).tolist() == ["a", "b", "b"]


@pytest.mark.parametrize("seed", [{}, {"seed": 1}])
def test_the_clusters_to_label_are_those_of_kmeans(seed):
    X = np.random.default_rng(0).random((60, 2))
    model = reference.fit_cluster_then_label(X[:2], ["a", "b"], X[2:], k=6, **seed)
    assert_array_equal(model.clusters.centres, reference.fit_kmeans(X, 6, **seed).centres)


def test_a_start_is_as_good_as_that_of_scikit_learn():
    X, seeds = reference.blobs(120, centres=6, seed=1).X, range(60)
    ours = [reference.fit_kmeans(X, 6, restarts=1, max_steps=0, seed=seed).loss for seed in seeds]
    starts = [kmeans_plusplus(X, 6, random_state=seed, n_local_trials=3)[0] for seed in seeds]
    theirs = [np.sum(reference.nearest(start, X).distances ** 2) for start in starts]
    assert np.mean(ours) == pytest.approx(np.mean(theirs), rel=0.1)


def test_pca_agrees_with_scikit_learn():
    draw = np.random.default_rng(0)
    X = draw.normal(size=(30, 4)) @ draw.normal(size=(4, 4)) + 5
    ours, theirs = reference.fit_pca(X, 3), scikit.fit_pca(X, 3)
    assert_allclose(ours.components, theirs.components)
    assert_allclose(ours.variances, theirs.variances)
    assert_allclose(ours.predict(X), theirs.predict(X))
    lost = np.sum((ours.reconstruct(X) - X) ** 2) / 29
    assert lost == pytest.approx(ours.total_variance - ours.variances.sum())
    assert reference.fit_pca([[0, 0], [2, 0]], 2).variances.tolist() == [2, 0]


def test_q_learning_learns_what_value_iteration_computes():
    planned = reference.value_iteration(*CORRIDOR)
    assert_allclose(planned.values, [7.29, 8.1, 9, 10, 0], atol=1e-12)
    assert_allclose(reference.fit_q_learning(*CORRIDOR).q, planned.q, atol=1e-6)
    assert planned.predict([0, 3, 4]).tolist() == [1, 1, 0]


def test_each_step_moves_q_by_the_rate():
    policy = reference.fit_q_learning([[0]], [[8]], discount=0, episodes=1, episode_length=3)
    assert policy.q.tolist() == [[7]]


def test_without_exploring_the_agent_keeps_its_first_success():
    world = [[0, 0]], [[1, 5]]
    for exploration, q in ((0, [1, 0]), (1, [1, 5])):
        options = {"discount": 0, "rate": 1, "exploration": exploration, "episodes": 2}
        assert reference.fit_q_learning(*world, **options).q.tolist() == [q]


def test_the_seed_decides_the_episodes():
    first, again, other = (
        reference.fit_q_learning(*CORRIDOR, episodes=5, **seed).q.tolist()
        for seed in ({}, {"seed": 0}, {"seed": 1})
    )
    assert first == again != other
