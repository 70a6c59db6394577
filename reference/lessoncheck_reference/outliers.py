"""How unusual a row is."""

from dataclasses import dataclass

from numpy.typing import ArrayLike

from .arrays import Floats, as_rows, require_count, stored
from .neighbours import nearest


@dataclass(frozen=True, eq=False)
class OutlierScore:
    X: Floats
    k: int

    def predict(self, X: ArrayLike) -> Floats:
        """The mean distance to the k nearest stored rows. Higher is more unusual."""
        scores: Floats = nearest(self.X, X, self.k).distances.mean(axis=1)
        return scores


def fit_outlier_score(X: ArrayLike, *, k: int = 5) -> OutlierScore:
    """Store the rows that count as typical."""
    rows = as_rows(X)
    require_count(k, "k", most=len(rows))
    return OutlierScore(stored(rows), k)
