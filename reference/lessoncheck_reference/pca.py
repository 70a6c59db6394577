"""Principal component analysis: fewer features, with the least squared error."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, as_rows, frozen, require_count
from .least_squares import centre_rows


@dataclass(frozen=True, eq=False)
class PCA:
    """`components` has one unit vector in each row, and `variances` the sample variance on each."""

    mean: Floats
    components: Floats
    variances: Floats
    total_variance: float

    def predict(self, X: ArrayLike) -> Floats:
        """Each row's coordinates along the components."""
        return (as_rows(X, features=len(self.mean)) - self.mean) @ self.components.T

    def reconstruct(self, X: ArrayLike) -> Floats:
        """What is left of each row after compressing and restoring it."""
        return self.predict(X) @ self.components + self.mean


def fit_pca(X: ArrayLike, k: int) -> PCA:
    """The k leading eigenvectors of the covariance, each with its largest entry positive."""
    centred, mean = centre_rows(as_rows(X))
    require_count(len(centred), "the number of rows", least=2)
    require_count(k, "k", most=min(centred.shape))
    covariance = centred.T @ centred / (len(centred) - 1)
    values, vectors = np.linalg.eigh(covariance)
    components = vectors.T[::-1][:k]
    largest = components[np.arange(k), np.abs(components).argmax(axis=1)]
    return PCA(
        mean=frozen(mean),
        components=frozen(components * np.sign(largest)[:, None]),
        variances=frozen(np.maximum(values[::-1][:k], 0)),  # Rounding can take a zero below 0.
        total_variance=float(np.trace(covariance)),
    )
