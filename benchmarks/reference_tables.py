"""The same comparisons on ordinary tables: scikit-learn's digits, and 3,000 rows of 40 columns."""

from typing import Any

import numpy as np
from sklearn import datasets
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA

import lessoncheck_reference as reference
from lessoncheck_reference import Floats, Labels

from . import reference_algorithms as narrow

DIGITS, WIDE = "digits", "3,000 by 40"


class _Classes:
    """The ten digits, or three overlapping classes."""

    params: tuple[Any, ...] = (narrow.LIBRARIES, [DIGITS, WIDE])
    param_names = ("library", "table")
    classes = 3

    def data(self, table: Any) -> tuple[Any, Any]:
        if table == DIGITS:
            X, y = datasets.load_digits(return_X_y=True)
            return X / 16, y
        X, y = datasets.make_classification(
            3000, 40, n_informative=10, n_redundant=0, n_classes=self.classes, random_state=0
        )
        return X, y


class _Targets(_Classes):
    """The digit as a number, or a noisy plane. The rows are scaled so that descent converges."""

    def data(self, table: Any) -> tuple[Any, Any]:
        if table == DIGITS:
            X, y = super().data(table)
            return X / 2, y.astype(float)
        X, y = datasets.make_regression(3000, 40, noise=10, random_state=0)
        return X, y / 100


class MeanBaseline(_Targets, narrow.MeanBaseline):
    pass


class LeastSquares(_Targets, narrow.LeastSquares):
    pass


class NormalEquation(_Targets, narrow.NormalEquation):
    """The digits have constant pixels, for which it has no solution."""

    params: tuple[Any, ...] = (narrow.LIBRARIES, [WIDE])


class CrossValidation(_Targets, narrow.CrossValidation):
    pass


class BatchDescent(_Targets, narrow.BatchDescent):
    pass


class MiniBatchDescent(_Targets, narrow.MiniBatchDescent):
    pass


class NeighbourRegressor(_Targets, narrow.NeighbourRegressor):
    pass


class NeighbourClassifier(_Classes, narrow.NeighbourClassifier):
    pass


class Stump(_Classes, narrow.Stump):
    pass


class SoftMarginSVM(_Classes, narrow.SoftMarginSVM):
    """Odd against even digits, or two overlapping classes."""

    classes = 2

    def data(self, table: Any) -> tuple[Any, Any]:
        X, y = super().data(table)
        return X, np.where(y % 2, 1, -1)


class KMeansClustering(_Classes, narrow.KMeansClustering):
    """Ten clusters."""

    def ours(self, X: Floats, y: Labels) -> Any:
        return reference.fit_kmeans(X, 10).loss

    def theirs(self, X: Floats, y: Labels) -> Any:
        return KMeans(10, n_init=10, tol=0, random_state=0).fit(X).inertia_


class PrincipalComponents(_Classes, narrow.PrincipalComponents):
    """Fit five components and project onto them."""

    def ours(self, X: Floats, y: Labels) -> Any:
        return reference.fit_pca(X, 5).predict(X)

    def theirs(self, X: Floats, y: Labels) -> Any:
        return PCA(5).fit_transform(X)

    def loss(self, coordinates: Any, X: Floats, y: Labels) -> Any:
        return X.var(axis=0).sum() - coordinates.var(axis=0).sum()


class OutlierScore(_Classes, narrow.OutlierScore):
    pass
