"""Bad input is refused by name, by every function."""

import math
from fractions import Fraction
from functools import partial

import numpy as np
import pandas as pd
import pytest

import lessoncheck_reference as ref

X, Y = [[0, 1], [1, 0], [2, 2], [3, 5]], [0, 1, 0, 1]
WORLD = [[0, 1], [1, 1]], [[0, 1], [0, 0]]
descend = partial(ref.fit_descent, rate=0.01)
cut = partial(ref.fit_threshold, feature=0, above=1, below=0)
SUPERVISED = [
    ref.fit_mean,
    ref.fit_median,
    ref.fit_majority,
    ref.fit_knn_classifier,
    ref.fit_knn_regressor,
    ref.fit_stump,
    ref.fit_stump_exhaustive,
    cut,
    ref.fit_least_squares,
    ref.fit_normal_equation,
    descend,
    ref.fit_svm,
    partial(ref.fit_cluster_then_label, unlabelled=X, k=2),
]
UNSUPERVISED = [
    lambda X, y: ref.fit_kmeans(X, 2),
    lambda X, y: ref.fit_pca(X, 1),
    lambda X, y: ref.fit_outlier_score(X, k=1),
]
OTHERS = [
    partial(ref.mse_gradient, w=[0, 0], b=0),
    ref.produce_split(4).apply,
    partial(ref.cross_validate, ref.fit_mean, score=ref.mse, folds=2),
]
BAD_TABLES = [
    ([], "is empty: give it at least one value"),
    ([[], []], "is empty: give it at least one value"),
    ([[1, 2], [3]], "is ragged: give every row the same length"),
    ([1, 2], "has shape (2,), but must be a list of rows, such as [[1], [2]]"),
    ([[1, math.nan]], "has non-finite values: remove or fill each NaN and infinity"),
    ([[1, -math.inf]], "has non-finite values: remove or fill each NaN and infinity"),
    ([[1, None]], "has non-finite values: remove or fill each NaN and infinity"),
    ([[1, 1e200]], "has values too large to square: scale them down"),
    ([["1", "2"]], "must hold real numbers only"),
    ([[1, 2j]], "must hold real numbers only"),
]

pytestmark = pytest.mark.filterwarnings("error")


def refusal(call, *arguments):
    with pytest.raises(ValueError, match=r"\w") as caught:
        call(*arguments)
    return str(caught.value)


@pytest.mark.parametrize("fit", SUPERVISED + UNSUPERVISED + OTHERS)
def test_bad_tables(fit):
    for table, cause in BAD_TABLES:
        assert refusal(fit, table, Y) == f"X {cause}"


@pytest.mark.parametrize("fit", SUPERVISED + UNSUPERVISED)
def test_bad_queries(fit):
    model = fit(X, Y)
    for table, cause in BAD_TABLES:
        assert refusal(model.predict, table) in (f"X {cause}", f"the query {cause}")
    if not isinstance(model, ref.Constant | ref.Stump):
        assert refusal(model.predict, [[1]]).endswith(" has 1 features, but the model has 2")


@pytest.mark.parametrize("fit", SUPERVISED + OTHERS)
def test_bad_labels(fit):
    assert refusal(fit, X, Y[:3]) == "mismatched lengths: y has 3 values, not 4"
    assert refusal(fit, X, X) == "y has shape (4, 2), but must be a flat list"
    assert refusal(fit, X, [0, 1, 0, math.nan]).startswith("y has non-finite values")


@pytest.mark.parametrize("score", [ref.mse, ref.rmse, ref.mae, ref.accuracy, ref.error_rate])
def test_bad_scores(score):
    assert refusal(score, [1], [1, 2]) == "mismatched lengths: predicted has 1 values, not 2"
    assert refusal(score, [1], []).startswith("actual is empty")
    assert refusal(score, [math.inf], [1]).startswith("predicted has non-finite")


@pytest.mark.parametrize("y", [["a", 1], ["a", math.nan], [1, None], pd.Series(["a", None])])
def test_missing_and_mixed_labels(y):
    assert refusal(ref.fit_majority, X[:2], y) == "y has missing labels, or mixes text with numbers"


def test_tables_as_people_have_them():
    frame = pd.DataFrame({"x": [1, 2], "flag": [True, False], "kind": ["a", "b"]})
    stump = ref.fit_stump(frame[["x", "flag"]], frame["kind"])
    assert ref.accuracy(stump.predict(frame[["x", "flag"]]), frame["kind"]) == 1
    assert ref.mse([Fraction(1, 2)], np.array([1], dtype=np.uint8)) == 0.25


def whole(name, bounds, value):
    return f"{name} must be a whole number {bounds}, not {value}"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ref.fit_knn_classifier(X, Y, k=5), whole("k", "from 1 to 4", 5)),
        (lambda: ref.fit_knn_regressor(X, Y, k=1.5), whole("k", "from 1 to 4", 1.5)),
        (lambda: ref.nearest(X, X, 0), whole("k", "from 1 to 4", 0)),
        (lambda: ref.nearest(X, [[1]]), "the query has 1 features, but the model has 2"),
        (lambda: ref.fit_outlier_score(X), whole("k", "from 1 to 4", 5)),
        (lambda: ref.fit_kmeans(X, 5), whole("k", "from 1 to 4", 5)),
        (lambda: ref.fit_kmeans(X, 2, restarts=0), whole("restarts", "of at least 1", 0)),
        (lambda: ref.fit_kmeans(X, 2, max_steps=-1), whole("max_steps", "of at least 0", -1)),
        (lambda: ref.fit_kmeans(X, 2, start=X), "mismatched lengths: start has 4 centres, not 2"),
        (lambda: ref.fit_kmeans(X, 1, start=[[1]]), "start has 1 features, but the model has 2"),
        (
            lambda: ref.fit_cluster_then_label(X, Y, [[1]], k=2),
            "unlabelled has 1 features, but the model has 2",
        ),
        (lambda: ref.fit_pca(X, 3), whole("k", "from 1 to 2", 3)),
        (lambda: ref.fit_pca(X[:1], 1), whole("the number of rows", "of at least 2", 1)),
        (lambda: cut(X, Y, feature=2), whole("feature", "from 0 to 1", 2)),
        (lambda: cut(X, list("abab")), "mismatched labels: neither 1 nor 0 occurs in y"),
        (lambda: ref.Stump(2, 0, 1, 0).predict(X), whole("the stump's feature", "from 0 to 1", 2)),
        (lambda: ref.fit_svm(X, Y, C=math.inf), "C must be finite and above 0, not inf"),
        (lambda: ref.fit_svm(X, [1] * 4), "an SVM needs exactly two classes, but y has 1"),
        (lambda: descend(X, Y, rate=0), "rate must be finite and above 0, not 0"),
        (lambda: descend(X, Y, decay=-1), "decay must be finite and at least 0, not -1"),
        (lambda: descend(X, Y, tolerance=-1), "tolerance must be finite and at least 0, not -1"),
        (lambda: descend(X, Y, batch_size=0), whole("batch_size", "of at least 1", 0)),
        (lambda: descend(X, Y, max_steps=-1), whole("max_steps", "of at least 0", -1)),
        (lambda: descend(X, Y, start=([1], 0)), "mismatched lengths: w has 1 values, not 2"),
        (lambda: descend(X, Y, start=([1, 1], "0")), "b must hold real numbers only"),
        (
            lambda: ref.accuracy(["1"], [1]),
            "mismatched labels: one list holds text and the other numbers",
        ),
        (lambda: ref.produce_split(3), "a fraction of 0.25 leaves one part of 3 rows empty"),
        (lambda: ref.apartments_split(3, 0.9), "a fraction of 0.9 leaves one part of 3 rows empty"),
        (lambda: ref.houses_split(1), whole("n", "of at least 2", 1)),
        (lambda: ref.houses_split(5).apply(X, Y), "mismatched lengths: X has 4 rows, the split 5"),
        (lambda: ref.k_fold(4), whole("folds", "from 2 to 4", 5)),
        (lambda: ref.k_fold(1), whole("n", "of at least 2", 1)),
        (lambda: ref.houses(0), whole("n", "of at least 1", 0)),
        (lambda: ref.produce(0), whole("n", "of at least 1", 0)),
        (lambda: ref.spam_blobs(0), whole("n", "of at least 1", 0)),
        (lambda: ref.spam_blobs(spread=-1), "spread must be finite and at least 0, not -1"),
        (lambda: ref.blobs(5, centres=0, seed=0), whole("centres", "of at least 1", 0)),
        (lambda: ref.bag_of_words("a", "a b"), "vocabulary must be a list of strings"),
        (lambda: ref.bags_of_words([None], ["a"]), "texts must be a list of strings"),
        (lambda: ref.bag_of_words("a", []), "vocabulary is empty: give it at least one string"),
        (lambda: ref.bag_of_words("a", ["a"] * 2), "the vocabulary repeats a word: list each once"),
        (lambda: ref.value_iteration(*WORLD, discount=1), "discount must be in [0, 1), not 1"),
        (lambda: ref.value_iteration([[1]], [[0]]), "a state must be a whole number from 0 to 0"),
        (lambda: ref.value_iteration([], [[0]]), "moves is empty: give it at least one value"),
        (lambda: ref.value_iteration([[0]], []), "rewards is empty: give it at least one value"),
        (
            lambda: ref.value_iteration([[0]], [[0, 1]]),
            "mismatched shapes: moves is (1, 1), rewards (1, 2)",
        ),
        (
            lambda: ref.value_iteration(*WORLD).predict([]),
            "states is empty: give it at least one value",
        ),
        (lambda: ref.fit_q_learning(*WORLD, rate=0), "rate must be in (0, 1], not 0"),
        (lambda: ref.fit_q_learning(*WORLD, rate=2), "rate must be in (0, 1], not 2"),
        (lambda: ref.fit_q_learning(*WORLD, exploration=2), "exploration must be in [0, 1], not 2"),
        (lambda: ref.fit_q_learning(*WORLD, episodes=0), whole("episodes", "of at least 1", 0)),
        (
            lambda: ref.fit_q_learning(*WORLD, episode_length=0),
            whole("episode_length", "of at least 1", 0),
        ),
    ],
)
def test_bad_options(call, message):
    assert refusal(call) == message
