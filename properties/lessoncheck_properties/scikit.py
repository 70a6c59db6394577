"""scikit-learn behind the reference's signatures, so that one law can judge both."""

import math
import warnings
from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn import metrics
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, train_test_split
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor, NearestNeighbors
from sklearn.neural_network import MLPRegressor
from sklearn.svm import SVC

from lessoncheck_reference import Floats, Indices, Labels, Stump


def mse(predicted: ArrayLike, actual: ArrayLike) -> float:
    return float(metrics.mean_squared_error(actual, predicted))


def rmse(predicted: ArrayLike, actual: ArrayLike) -> float:
    return float(metrics.root_mean_squared_error(actual, predicted))


def mae(predicted: ArrayLike, actual: ArrayLike) -> float:
    return float(metrics.mean_absolute_error(actual, predicted))


def accuracy(predicted: ArrayLike, actual: ArrayLike) -> float:
    return float(metrics.accuracy_score(actual, predicted))


def error_rate(predicted: ArrayLike, actual: ArrayLike) -> float:
    return float(metrics.zero_one_loss(actual, predicted))


def fit_mean(X: Floats, y: Floats) -> Any:
    return DummyRegressor(strategy="mean").fit(X, y)


def fit_median(X: Floats, y: Floats) -> Any:
    return DummyRegressor(strategy="median").fit(X, y)


def fit_majority(X: Floats, y: Labels) -> Any:
    return DummyClassifier(strategy="most_frequent").fit(X, y)


def apartments_split(n: int, test_fraction: float, *, seed: int) -> Any:
    return train_test_split(np.arange(n), test_size=test_fraction, random_state=seed)


def k_fold(n: int, folds: int, *, seed: int | None = None) -> list[tuple[Indices, Indices]]:
    return list(KFold(folds, shuffle=seed is not None, random_state=seed).split(np.arange(n)))


def bag_of_words(text: str, vocabulary: Sequence[str]) -> Any:
    encoder = CountVectorizer(vocabulary=vocabulary, binary=True, analyzer=str.split)
    return encoder.transform([text]).toarray()[0]


def fit_knn_classifier(X: Floats, y: Labels, *, k: int = 1) -> Any:
    return KNeighborsClassifier(k).fit(X, y)


def fit_knn_regressor(X: Floats, y: Floats, *, k: int = 1) -> Any:
    return KNeighborsRegressor(k).fit(X, y)


def fit_outlier_score(X: Floats, *, k: int = 5) -> Any:
    index = NearestNeighbors(n_neighbors=k).fit(X)
    return SimpleNamespace(predict=lambda rows: index.kneighbors(rows)[0].mean(axis=1))


def fit_threshold(X: Floats, y: Labels, *, feature: int, above: Any, below: Any) -> Stump:
    """The best point of the ROC curve, which lists every cut with its hits and false alarms."""
    positive = y == above
    if positive.all() or not positive.any():  # One class has no ROC curve.
        return Stump(feature, -math.inf if positive.all() else math.inf, above, below)
    false_alarms, hits, lowest = metrics.roc_curve(positive, X[:, feature], drop_intermediate=False)
    gain = np.rint(hits * positive.sum() - false_alarms * (~positive).sum())
    # A point of the curve says `above` from its own value upwards: that is, beyond the next.
    return Stump(feature, np.append(lowest[1:], -math.inf)[gain.argmax()], above, below)


def fit_stump(X: Floats, y: Labels) -> Stump:
    """For two classes. A tree of depth 1 will not do: it minimises impurity, not mistakes."""
    first, last = np.unique(y)[[0, -1]]
    stumps = [
        fit_threshold(X, y, feature=feature, above=above, below=below)
        for feature in range(X.shape[1])
        for above, below in ((first, last), (last, first))
    ]
    return max(stumps, key=lambda stump: np.sum(stump.predict(X) == y))


def fit_least_squares(X: Floats, y: Floats) -> Any:
    return LinearRegression().fit(X, y)


def fit_descent(
    X: Floats, y: Floats, *, rate: float, max_steps: int, start: tuple[Floats, float]
) -> Any:
    """A network with no hidden layer is a line. Its loss is half the MSE, hence twice the rate."""
    network = plain_network(rate, batch_size=len(X))
    network.partial_fit(X, y)  # Creates the weights, which the start then replaces.
    network.coefs_[0][:, 0], network.intercepts_[0][0] = start
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return network.set_params(warm_start=True, max_iter=max_steps).fit(X, y)


def plain_network(rate: float, *, batch_size: int) -> Any:
    """Descent on a line with nothing added: no momentum, no penalty, no early stop."""
    return MLPRegressor(
        hidden_layer_sizes=(),
        solver="sgd",
        learning_rate_init=2 * rate,
        batch_size=batch_size,
        shuffle=False,
        momentum=0,
        alpha=0,
        n_iter_no_change=np.inf,
        random_state=0,
    )


def mse_gradient(X: Floats, y: Floats, w: Floats, b: float) -> tuple[Floats, float]:
    """scikit-learn has no public gradient, but one step at rate 1 moves by exactly that."""
    network = fit_descent(X, y, rate=1, max_steps=1, start=(w, b))
    return w - network.coefs_[0][:, 0], b - network.intercepts_[0][0]


def fit_svm(X: Floats, y: Labels, *, C: float = 1.0) -> Any:
    # The default tolerance of 1e-3 stops too early to certify an optimum.
    svc = SVC(kernel="linear", C=C, tol=1e-5).fit(X, y)
    alpha = np.zeros(len(X))
    alpha[svc.support_] = np.abs(svc.dual_coef_[0])
    length = math.hypot(*svc.coef_[0])
    return SimpleNamespace(
        w=svc.coef_[0],
        b=svc.intercept_[0],
        alpha=alpha,
        support=np.sort(svc.support_),
        margin=2 / length if length else math.inf,
        predict=svc.predict,
    )


def fit_kmeans(
    X: Floats, k: int, *, restarts: int = 3, max_steps: int = 300, start: Floats | None = None
) -> Any:
    init, runs = ("k-means++", restarts) if start is None else (start, 1)
    model = KMeans(k, init=init, n_init=runs, max_iter=max_steps, tol=0, random_state=0)
    # It warns when there are fewer different rows than clusters.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model.fit(X)
    return SimpleNamespace(
        centres=model.cluster_centers_, loss=model.inertia_, predict=model.predict
    )


def fit_cluster_then_label(X: Floats, y: Labels, unlabelled: Floats, *, k: int) -> Any:
    """Each cluster takes the label nearest to its centre."""
    clusters = fit_kmeans(np.vstack([X, unlabelled]), k)
    names = fit_knn_classifier(X, y).predict(clusters.centres)
    return SimpleNamespace(predict=lambda rows: names[clusters.predict(rows)])


def fit_pca(X: Floats, k: int) -> Any:
    with np.errstate(invalid="ignore"):  # Its share of the variance is 0/0 on equal rows.
        model = PCA(k).fit(X)
    return SimpleNamespace(
        components=model.components_, variances=model.explained_variance_, predict=model.transform
    )
