"""Learning without labels, with a few of them, and from rewards."""

import itertools
from collections.abc import Iterator, Sequence
from functools import cache, partial
from types import SimpleNamespace
from typing import Any

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

from lessoncheck import (
    Evidence,
    Stated,
    claim,
    conditional,
    equals,
    expect,
    obeys,
    on_average,
)
from lessoncheck_properties import kmeans_ends_at_a_fixed_point
from lessoncheck_properties.adapters import Fit
from lessoncheck_reference import (
    Dataset,
    Floats,
    Indices,
    blobs,
    fit_cluster_then_label,
    fit_kmeans,
    fit_knn_classifier,
    fit_outlier_score,
    fit_pca,
    fit_q_learning,
    spam_blobs,
    value_iteration,
)

from ..facts.carry_over import sample_nears_its_source
from ..facts.digits import digits
from ..facts.scoring import score
from . import cells

# The settings of the lesson's k-means cell.
_POINTS, _GROUPS, _SPREAD, _SEED, _RESTARTS = 300, 3, 1.1, 7, 10

# A corridor of five rooms. Going left pays 1 in the first room; going right pays 10 in the last.
_MOVES = np.array([[0, 1], [0, 2], [1, 3], [2, 4], [3, 4]])
_REWARDS = np.array([[1, 0], [0, 0], [0, 0], [0, 0], [0, 10]])


def _groups() -> Dataset:
    return blobs(_POINTS, centres=_GROUPS, spread=_SPREAD, seed=_SEED)


@cache
def _library_kmeans() -> tuple[Any, Indices]:
    model = KMeans(_GROUPS, n_init=_RESTARTS, random_state=_SEED)
    return model, model.fit_predict(_groups().X)


def _recovers_the_groups(*clusterings: Indices) -> Evidence:
    worst = min(adjusted_rand_score(_groups().y, labels) for labels in clusterings)
    return expect(worst == 1, f"agreement with the true groups (adjusted Rand index) {worst:.3g}")


@claim(
    "spam-svm.clustering-returns-ids",
    "A clustering gives every input the number of a group of inputs like it.",
    at="a cluster id",
    cells=cells.KMEANS,
    foil={"fit": partial(fit_kmeans, restarts=1, max_steps=0)},
)
def clustering_returns_ids(fit: Fit = fit_kmeans) -> Iterator[Evidence]:
    yield obeys(
        kmeans_ends_at_a_fixed_point, fit, what="each row gets the number of its nearest centre"
    )
    ids = _library_kmeans()[1]
    yield expect(
        ids.shape == (_POINTS,) and set(ids) == set(range(_GROUPS)),
        f"the lesson's {_POINTS} points get {len(ids)} ids, from {ids.min()} to {ids.max()}",
    )


@claim(
    "spam-svm.reduction-keeps-information",
    "A much shorter vector can keep most of what a long one says.",
    at="compress a feature vector",
    foil={"kept": 1},
)
def reduction_keeps_information(kept: int = 20) -> Iterator[Evidence]:
    train, unseen = digits()
    pca = fit_pca(train.X, kept)
    share = pca.variances.sum() / pca.total_variance
    yield expect(share > 0.8, f"{kept} of 64 features keep {share:.0%} of the digits' variance")
    full = score(fit_knn_classifier(*train), unseen)
    compact = fit_knn_classifier(pca.predict(train.X), train.y)
    reduced = score(compact, Dataset(pca.predict(unseen.X), unseen.y))
    yield expect(reduced > full - 0.05, f"1-NN scores {reduced:.2f} on them, {full:.2f} on all")


def _distance_from_the_origin(X: Floats) -> Any:
    """A broken detector, which takes no notice of where the typical rows are."""
    return SimpleNamespace(predict=lambda rows: np.linalg.norm(rows, axis=1))


@claim(
    "spam-svm.outlier-score",
    "An outlier detector gives a higher number to a point that is less typical.",
    at="Outlier detection",
    cells=cells.BLOBS,
    foil={"fit": _distance_from_the_origin},
)
def outlier_score(fit: Fit = fit_outlier_score) -> Evidence:
    known, typical = np.split(spam_blobs().X, 2)
    detector = fit(known)
    # The middle of the two blobs is far from both, but no extreme of either feature.
    planted, usual = detector.predict([known.mean(axis=0)])[0], detector.predict(typical).max()
    return expect(
        planted > usual,
        f"a point between the blobs scores {planted:.2f}, and their members at most {usual:.2f}",
    )


@claim(
    "spam-svm.kmeans-finds-three",
    "Given no labels, k-means recovers the groups from which the points were drawn.",
    at=["{groups} natural groups", "find {asked} clusters", "Unsupervised: KMeans"],
    cells=cells.KMEANS,
    foil={"k": 2},
)
def kmeans_finds_three(groups: Stated, asked: Stated, k: int = _GROUPS) -> Iterator[Evidence]:
    X, y = _groups()
    labels = _library_kmeans()[1]
    yield equals(groups, len(set(y)), what="the number of groups in the data")
    yield equals(asked, len(set(labels)), what="the number of clusters found")
    yield _recovers_the_groups(labels, fit_kmeans(X, k).labels)


@claim(
    "spam-svm.exercise-12-kmeans",
    "The exercise repeats the k-means demo, and its hint yields the clusters and their centres.",
    at=[
        "make {groups} blobs ({points} samples, random_state={data_seed}",
        "KMeans(n_clusters={clusters}, n_init={restarts}, random_state={start_seed}) ... colored",
        "Hint: fit_predict",
    ],
    cells=(cells.KMEANS, cells.EXERCISE_12),
)
def exercise_12_kmeans(
    groups: Stated,
    points: Stated,
    data_seed: Stated,
    clusters: Stated,
    restarts: Stated,
    start_seed: Stated,
) -> Iterator[Evidence]:
    X, y = _groups()
    model, labels = _library_kmeans()
    yield equals(groups, len(set(y)), what="the number of groups in the data")
    yield equals(points, len(X), what="the number of points")
    yield equals(data_seed, _SEED, what="the seed of the data")
    yield equals(clusters, model.n_clusters, what="the number of clusters")
    yield equals(restarts, model.n_init, what="the number of starts")
    yield equals(start_seed, model.random_state, what="the seed of the starts")
    yield _recovers_the_groups(labels)
    means = [X[labels == cluster].mean(axis=0) for cluster in range(model.n_clusters)]
    off = np.abs(model.cluster_centers_ - means).max()
    yield expect(np.allclose(model.cluster_centers_, means), f"centres {off:.3f} from the means")


def _gains_from_unlabelled(rng: np.random.Generator, telling: int) -> Iterator[float]:
    """Two clusters differ in feature 0. The label is the sign of the feature `telling`."""
    for _ in range(60):
        X = rng.normal(size=(400, 30))
        X[:, 0] += rng.choice([-2.5, 2.5], len(X))
        X[:, 1] *= 1.5
        y = X[:, telling] > 0
        # One labelled example of each class, 200 without labels, and 200 to score the models.
        labelled = [y[:200].argmax(), y[:200].argmin()]
        known, new = Dataset(X[labelled], y[labelled]), Dataset(X[200:], y[200:])
        helped = fit_cluster_then_label(*known, X[:200], k=2)
        yield score(helped, new) - score(fit_knn_classifier(*known), new)


@claim(
    "spam-svm.unlabelled-data-helps",
    "Examples without labels help to build a better classifier.",
    at=["the hope is", "feel counter-intuitive that", "a good algorithm", "The chapter says more"],
    foil={"telling": 1},
    why="Where the clusters cut across the classes, unlabelled points make the classifier worse.",
    correction="Add that this works when the shape of the data is related to the labels, as when "
    "each cluster is one class. Otherwise unlabelled examples can mislead the model.",
)
def unlabelled_data_helps(rng: np.random.Generator, telling: int = 0) -> Evidence:
    def helps(feature: int) -> Evidence:
        gains = list(_gains_from_unlabelled(rng, feature))
        return on_average(gains, "accuracy gained from 200 unlabelled points", above=0.01)

    return conditional(
        "the clusters in the inputs follow the classes", inside=helps(telling), outside=helps(1)
    )


@claim(
    "spam-svm.bigger-sample-closer",
    "The larger a sample, the more it resembles the distribution that it came from.",
    at="a bigger sample",
    foil={"large": 10},
)
def bigger_sample_closer(rng: np.random.Generator, large: int = 1000) -> Evidence:
    return sample_nears_its_source(rng, 10, large)


@claim(
    "spam-svm.exercise-7-density",
    "Examples without labels show how the inputs are distributed.",
    at=["the shape and density", "concrete reason", "The chapter says more"],
    foil={"large": 10},
)
def exercise_7_density(rng: np.random.Generator, large: int = 1000) -> Evidence:
    return sample_nears_its_source(rng, 10, large)


def _average_reward(actions: Sequence[int]) -> float:
    """For each step of a long walk from the first room."""
    room, rewards = 0, []
    for _ in range(200):
        room, reward = _MOVES[room, actions[room]], _REWARDS[room, actions[room]]
        rewards.append(reward)
    return float(np.mean(rewards))


@claim(
    "spam-svm.reinforcement-learning",
    "From rewards alone, an agent learns the actions that earn the most in the long run.",
    at=["the expected average reward", "perceives the environment"],
    foil={"discount": 0.0},
)
def reinforcement_learning(seed: int, discount: float = 0.9) -> Iterator[Evidence]:
    rooms = np.arange(len(_MOVES))
    agent = fit_q_learning(_MOVES, _REWARDS, discount=discount, exploration=0.8, seed=abs(seed))
    learned, planned = agent.predict(rooms), value_iteration(_MOVES, _REWARDS).predict(rooms)
    agreeing = learned == planned
    yield expect(
        agreeing, f"Q-learning acts as value iteration does in {agreeing.sum()} of 5 states"
    )
    every_policy = itertools.product(range(2), repeat=len(rooms))
    earned, best = _average_reward(learned.tolist()), max(map(_average_reward, every_policy))
    yield expect(earned == best, f"it earns {earned:g} a step, and the best policy {best:g}")
