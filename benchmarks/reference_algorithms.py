"""Each reference algorithm beside its scikit-learn counterpart: time, peak memory and loss.

Both get the same arrays and one thread, and the loss shows that they did equally well.
"""

import tracemalloc
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from sklearn import metrics
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.dummy import DummyRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor, NearestNeighbors
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

import lessoncheck_reference as reference
from lessoncheck_properties.scikit import plain_network
from lessoncheck_reference import Floats, Labels, Model

LIBRARIES = ["reference", "scikit-learn"]
LARGE = [10_000, 200_000]


class _Comparison:
    """A suite gives `data(rows)`, `ours(X, y)`, `theirs(X, y)` and `loss(result, X, y)`."""

    param_names = ("library", "rows")
    rounds = 1
    warmup_time = 0.02
    repeat = (2, 30, 0.3)  # at least, at most, and the seconds after which to stop
    case: tuple[str, int] | None = None
    data: Callable[..., tuple[Any, Any]]
    ours: Callable[..., Any]
    theirs: Callable[..., Any]
    loss: Callable[..., Any]

    def setup(self, library: str, rows: int) -> None:
        # asv calls this before every sample. Doing it again would time a cold processor cache.
        if self.case == (library, rows):
            return
        self.case = library, rows
        threadpool_limits(1)
        warnings.simplefilter("ignore", ConvergenceWarning)  # Descent is given a fixed length.
        self.arrays = self.data(rows)
        self.run = self.ours if library == "reference" else self.theirs

    def time_run(self, library: str, rows: int) -> None:
        self.run(*self.arrays)

    def track_memory(self, library: str, rows: int) -> int:
        tracemalloc.start()
        self.run(*self.arrays)
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return peak

    track_memory.unit = "bytes"  # type: ignore[attr-defined]

    def track_loss(self, library: str, rows: int) -> float:
        return float(self.loss(self.run(*self.arrays), *self.arrays))

    track_loss.unit = "loss"  # type: ignore[attr-defined]


class _Regression(_Comparison):
    params = (LIBRARIES, [50, *LARGE])

    def data(self, rows: int) -> tuple[Any, Any]:
        X, y = reference.houses(rows)
        return X / 1000, y / 1000  # in thousands, so that descent can take steps of a useful size

    def loss(self, model: Any, X: Floats, y: Labels) -> Any:
        return reference.mse(model.predict(X), y)


class _Classification(_Comparison):
    params = (LIBRARIES, [80, *LARGE])

    def data(self, rows: int) -> tuple[Any, Any]:
        return reference.spam_blobs(rows, spread=3.0)


class _Clusters(_Comparison):
    params = (LIBRARIES, [300, *LARGE])

    def data(self, rows: int) -> tuple[Any, Any]:
        return reference.blobs(rows, centres=3, spread=1.1, seed=7)


class MeanBaseline(_Regression):
    """Fit, predict and score."""

    def ours(self, X: Floats, y: Labels) -> Any:
        return reference.mse(reference.fit_mean(X, y).predict(X), y)

    def theirs(self, X: Floats, y: Labels) -> Any:
        return metrics.mean_squared_error(y, DummyRegressor().fit(X, y).predict(X))

    def loss(self, score: Any, X: Floats, y: Labels) -> Any:
        return score


class LeastSquares(_Regression):
    def ours(self, X: Floats, y: Labels) -> Any:
        return reference.fit_least_squares(X, y)

    def theirs(self, X: Floats, y: Labels) -> Any:
        return LinearRegression().fit(X, y)


class NormalEquation(_Regression):
    def ours(self, X: Floats, y: Labels) -> Any:
        return reference.fit_normal_equation(X, y)

    def theirs(self, X: Floats, y: Labels) -> Any:
        return Ridge(alpha=0, solver="cholesky").fit(X, y)


class CrossValidation(_Regression):
    """Five folds of least squares."""

    def ours(self, X: Floats, y: Labels) -> Any:
        return reference.cross_validate(reference.fit_least_squares, X, y, score=reference.mse)

    def theirs(self, X: Floats, y: Labels) -> Any:
        return -cross_val_score(LinearRegression(), X, y, scoring="neg_mean_squared_error")

    def loss(self, scores: Any, X: Floats, y: Labels) -> Any:
        return scores.mean()


class BatchDescent(_Regression):
    """100 steps."""

    def ours(self, X: Floats, y: Labels) -> Any:
        return reference.fit_descent(X, y, rate=0.1, max_steps=100)

    def theirs(self, X: Floats, y: Labels) -> Any:
        return plain_network(0.1, batch_size=len(X)).set_params(max_iter=100).fit(X, y)


class MiniBatchDescent(_Regression):
    """Three shuffled passes, in batches of 50."""

    def ours(self, X: Floats, y: Labels) -> Any:
        return reference.fit_descent(X, y, rate=0.02, max_steps=3 * len(X) // 50, batch_size=50)

    def theirs(self, X: Floats, y: Labels) -> Any:
        return plain_network(0.02, batch_size=50).set_params(max_iter=3, shuffle=True).fit(X, y)


class NeighbourRegressor(_Regression):
    """Fit to three quarters of the rows and predict the rest, with k = 1."""

    def ours(self, X: Floats, y: Labels) -> Any:
        return _held_out(reference.fit_knn_regressor, X, y)

    def theirs(self, X: Floats, y: Labels) -> Any:
        return _held_out(KNeighborsRegressor(1).fit, X, y)

    def loss(self, predicted: Any, X: Floats, y: Labels) -> Any:
        return reference.mse(predicted, y[: len(predicted)])


class NeighbourClassifier(_Classification):
    """Fit to three quarters of the rows and predict the rest, with k = 3."""

    def ours(self, X: Floats, y: Labels) -> Any:
        return _held_out(reference.fit_knn_classifier, X, y, k=3)

    def theirs(self, X: Floats, y: Labels) -> Any:
        return _held_out(KNeighborsClassifier(3).fit, X, y)

    def loss(self, predicted: Any, X: Floats, y: Labels) -> Any:
        return reference.error_rate(predicted, y[: len(predicted)])


class Stump(_Classification):
    def ours(self, X: Floats, y: Labels) -> Any:
        return reference.fit_stump(X, y)

    def theirs(self, X: Floats, y: Labels) -> Any:
        return DecisionTreeClassifier(max_depth=1, random_state=0).fit(X, y)

    def loss(self, model: Any, X: Floats, y: Labels) -> Any:
        return reference.error_rate(model.predict(X), y)


class SoftMarginSVM(_Classification):
    """Overlapping classes. libsvm needs minutes for 200,000 of these rows."""

    params = (LIBRARIES, [200, 10_000])
    C = 1.0

    def ours(self, X: Floats, y: Labels) -> Any:
        model = reference.fit_svm(X, y, C=self.C)
        return model.w, model.b

    def theirs(self, X: Floats, y: Labels) -> Any:
        model = SVC(kernel="linear", C=self.C).fit(X, y)
        return model.coef_[0], model.intercept_[0]

    def loss(self, plane: Any, X: Floats, y: Labels) -> Any:
        w, b = plane
        return w @ w / 2 + self.C * np.maximum(0, 1 - y * (X @ w + b)).sum()


class HardMarginSVM(SoftMarginSVM):
    params = (LIBRARIES, [200, *LARGE])
    C = 1000.0

    def data(self, rows: int) -> tuple[Any, Any]:
        return reference.spam_blobs(rows, spread=1.0)


class KMeansClustering(_Clusters):
    """Ten starts, each run until no row changes cluster."""

    def ours(self, X: Floats, y: Labels) -> Any:
        return reference.fit_kmeans(X, 3).loss

    def theirs(self, X: Floats, y: Labels) -> Any:
        return KMeans(3, n_init=10, tol=0, random_state=0).fit(X).inertia_

    def loss(self, total: Any, X: Floats, y: Labels) -> Any:
        return total / len(X)


class PrincipalComponents(_Clusters):
    """Fit one component and project onto it."""

    def ours(self, X: Floats, y: Labels) -> Any:
        return reference.fit_pca(X, 1).predict(X)

    def theirs(self, X: Floats, y: Labels) -> Any:
        return PCA(1).fit_transform(X)

    def loss(self, coordinates: Any, X: Floats, y: Labels) -> Any:
        return X.var(axis=0).sum() - coordinates.var()


class OutlierScore(_Clusters):
    """Store three quarters of the rows and score the rest. The loss is their mean score."""

    def ours(self, X: Floats, y: Labels) -> Any:
        cut = len(X) // 4
        return reference.fit_outlier_score(X[cut:]).predict(X[:cut])

    def theirs(self, X: Floats, y: Labels) -> Any:
        cut = len(X) // 4
        return NearestNeighbors().fit(X[cut:]).kneighbors(X[:cut])[0].mean(axis=1)

    def loss(self, scores: Any, X: Floats, y: Labels) -> Any:
        return scores.mean()


class BagOfWords(_Comparison):
    """The loss is the share of words that the vectors leave out."""

    params = (LIBRARIES, [4, *LARGE])

    def data(self, rows: int) -> tuple[Any, Any]:
        return list(reference.EMAILS) * (rows // 4), reference.VOCABULARY

    def ours(self, texts: Sequence[str], vocabulary: Sequence[str]) -> Any:
        return reference.bags_of_words(texts, vocabulary)

    def theirs(self, texts: Sequence[str], vocabulary: Sequence[str]) -> Any:
        encoder = CountVectorizer(vocabulary=vocabulary, binary=True, analyzer=str.split)
        return encoder.transform(texts).toarray()

    def loss(self, vectors: Any, texts: Sequence[str], vocabulary: Sequence[str]) -> Any:
        return 1 - vectors.sum() / sum(len(text.split()) for text in texts)


def _held_out(fit: Callable[..., Model], X: Floats, y: Labels, **options: int) -> Labels:
    cut = len(X) // 4
    return fit(X[cut:], y[cut:], **options).predict(X[:cut])
