"""How time grows with the rows: evidence shown beside the counts of operations.

The sizes are large enough for the work to outweigh the fixed cost of a call.
"""

from collections.abc import Callable

import numpy as np

import lessoncheck_reference as reference

Benchmark = Callable[..., None]


def _over(*sizes: int) -> Callable[[Benchmark], Benchmark]:
    def decorate(benchmark: Benchmark) -> Benchmark:
        benchmark.params = [list(sizes)]  # type: ignore[attr-defined]
        return benchmark

    return decorate


_LINEAR = _over(25_000, 50_000, 100_000, 200_000)


class Growth:
    param_names = ("rows",)
    rounds = 1
    warmup_time = 0.02
    repeat = (2, 20, 0.5)
    rows: int | None = None

    def setup(self, rows: int) -> None:
        # asv calls this before every sample. Doing it again would time a cold processor cache.
        if self.rows == rows:
            return
        self.rows = rows
        draw = np.random.default_rng(0)
        self.y = draw.integers(2, size=rows)
        self.X = draw.normal(size=(rows, 1)) + self.y[:, None]
        self.neighbours = reference.fit_knn_classifier(self.X, self.y)
        self.stump = reference.fit_stump(self.X, self.y)
        self.queries = draw.normal(size=(10, 1))

    @_over(4_000, 8_000, 16_000, 32_000)
    def time_exhaustive_search(self, rows: int) -> None:
        reference.fit_stump_exhaustive(self.X, self.y)

    @_LINEAR
    def time_sweep(self, rows: int) -> None:
        reference.fit_stump(self.X, self.y)

    @_LINEAR
    def time_knn_fit(self, rows: int) -> None:
        reference.fit_knn_classifier(self.X, self.y)

    @_LINEAR
    def time_knn_predict(self, rows: int) -> None:
        """Ten queries, against this many training rows."""
        self.neighbours.predict(self.queries)

    @_LINEAR
    def time_stump_predict(self, rows: int) -> None:
        """Ten queries, after fitting to this many rows."""
        self.stump.predict(self.queries)
