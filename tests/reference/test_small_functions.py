"""The reference for a lesson's own functions, against SciPy and scikit-learn."""

import numpy as np
import pytest
from scipy import special, stats
from scipy.spatial import distance
from sklearn import metrics, preprocessing

import lessoncheck_reference as reference

X, NEW = np.random.default_rng(0).normal(size=(2, 9, 3))
A, B = X.T[:2]
CALLED, REAL = [1, 1, 1, 0, 0, 0, 1, 0], [1, 0, 0, 1, 0, 0, 1, 0]


def test_they_agree_with_the_libraries():
    for ours, theirs in [
        (reference.r2(A, B), metrics.r2_score(B, A)),
        (reference.precision(CALLED, REAL), metrics.precision_score(REAL, CALLED)),
        (reference.recall(CALLED, REAL), metrics.recall_score(REAL, CALLED)),
        (reference.f1(CALLED, REAL, positive=0), metrics.f1_score(REAL, CALLED, pos_label=0)),
        (reference.sigmoid(1000 * X), special.expit(1000 * X)),
        (reference.softmax(X + 1000, axis=0), special.softmax(X, axis=0)),
        (reference.relu([-1, 2]), [0, 2]),
        (reference.entropy([1, 0, 3]), stats.entropy([1, 3], base=2)),
        (reference.gini(reference.shares(list("abbb"))), 0.375),
        (reference.euclidean(A, B), distance.euclidean(A, B)),
        (reference.manhattan(A, B), distance.cityblock(A, B)),
        (reference.cosine_similarity(A, B), 1 - distance.cosine(A, B)),
        (reference.standardise(X, ddof=1), stats.zscore(X, ddof=1)),
        (reference.min_max(NEW, like=X), preprocessing.MinMaxScaler().fit(X).transform(NEW)),
        (reference.unit_length(X), preprocessing.normalize(X)),
        (reference.central_differences(lambda x: np.sin(x).sum(), X), np.cos(X)),
    ]:
        np.testing.assert_allclose(ours, theirs, atol=1e-9)


@pytest.mark.parametrize(
    ("function", "arguments", "cause"),
    [
        (reference.r2, ([1, 2], [3, 3]), "constant"),
        (reference.precision, ([0], [1]), "does not occur"),
        (reference.sigmoid, ([np.nan],), "non-finite"),
        (reference.entropy, ([-1, 2],), "at least 0"),
        (reference.cosine_similarity, ([0], [1]), "no direction"),
        (reference.standardise, ([[1], [1]],), "constant"),
        (reference.unit_length, ([[0, 0]],), "no direction"),
    ],
)
def test_what_is_undefined_is_refused(function, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        function(*arguments)
