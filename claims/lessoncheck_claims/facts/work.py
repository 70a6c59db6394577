"""How much work the learners do, counted in operations, and how that grows with the data."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from lessoncheck import Evidence
from lessoncheck.audit.benchmark_history import (
    HISTORY,
    UnreadableHistoryError,
    growth_exponent,
    load_history,
)
from lessoncheck_reference import Dataset, Tally, fit_knn_classifier, fit_stump

_BENCHMARKS = "reference_growth.Growth"
_ORDERS: dict[str, Callable[[int], float]] = {
    "1": lambda n: 1,
    "log n": math.log,
    "n": lambda n: n,
    "n log n": lambda n: n * math.log(n),
    "n²": lambda n: n**2,
    "n³": lambda n: n**3,
}


class Work(NamedTuple):
    """Rows handled, comparisons made and distances measured."""

    to_fit: int
    to_predict: int  # one row


def neighbour_work(data: Dataset) -> Work:
    # The fit takes no tally, as it compares and measures nothing: its work is the rows it copies.
    model = fit_knn_classifier(*data)
    return Work(len(model.X), _work_to_predict(model, data))


def stump_work(data: Dataset) -> Work:
    tally = Tally()
    stump = fit_stump(*data, tally=tally)
    return Work(tally.total, _work_to_predict(stump, data))


def order_of_growth(sizes: Sequence[int], counts: Sequence[int]) -> str:
    """The order, such as "n log n", to which the counts are most nearly proportional."""

    def drift(name: str) -> float:
        return float(np.ptp(np.log(counts) - np.log([_ORDERS[name](n) for n in sizes])))

    return min(_ORDERS, key=drift)


def beside_timings(evidence: Evidence, benchmark: str) -> Evidence:
    """Add how the recorded times grow, where there are any. They never decide a verdict."""
    try:
        exponent = growth_exponent(load_history(HISTORY), f"{_BENCHMARKS}.time_{benchmark}")
    except UnreadableHistoryError:  # The report names the damaged file.
        return evidence
    if exponent is None:
        return evidence
    timings = f"The recorded times of the benchmark {benchmark} grow like n^{exponent:z.2f}."
    return replace(evidence, method=f"{evidence.method} {timings}".strip())


def _work_to_predict(model: Any, data: Dataset) -> int:
    tally = Tally()
    model.predict(data.X[:1], tally=tally)
    return tally.total
