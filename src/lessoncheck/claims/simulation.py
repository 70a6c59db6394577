"""Decide a statistical statement from the runs of a simulation."""

import math
from typing import Any

from lessoncheck.model.evidence import Evidence
from lessoncheck.model.picture import Picture

# With a few hundred tests in an audit, chance alone changes about one verdict in 10,000 audits.
ERROR_RATE = 1e-6
_FEWEST_RUNS = 20  # below this, the mean of skewed runs is too far from a t distribution


def on_average(
    runs: Any,
    what: str,
    *,
    above: float = -math.inf,
    below: float = math.inf,
    picture: Picture | None = None,
) -> Evidence:
    """The expectation of independent `runs`, numbers or booleans, lies between the bounds.

    It holds if the whole confidence interval does, and is wrong if none of it does.
    """
    import numpy as np

    values = np.asarray(runs)
    if values.ndim != 1 or len(values) < _FEWEST_RUNS or not np.isfinite(values).all():
        raise ValueError(f"on_average() needs a flat list of at least {_FEWEST_RUNS} finite runs")
    if math.isinf(above) and math.isinf(below):
        raise ValueError("on_average() needs a bound: above=, below= or both")
    test, low, high = _interval(values)
    observed = f"{what}: {values.mean():.3g}"
    bounds = [
        f"{side} {x:.3g}" for side, x in (("above", above), ("below", below)) if math.isfinite(x)
    ]
    method = (
        f"{test} of a mean {' and '.join(bounds)}: {len(values)} runs, error rate {ERROR_RATE:g}."
    )
    if above < low and high < below:
        return Evidence("holds", observed, method, picture=picture)
    if high <= above or below <= low:
        return Evidence("wrong", observed, method, picture=picture)
    undecided = f"{method} The interval {low:.3g} to {high:.3g} cannot decide: simulate more runs."
    return Evidence("unchecked", observed, undecided, picture=picture)


def _interval(values: Any) -> tuple[str, float, float]:
    from scipy import special

    count, tail = len(values), ERROR_RATE / 2
    if values.dtype == bool:
        hits = int(values.sum())
        low = special.betaincinv(hits, count - hits + 1, tail) if hits else 0.0
        high = special.betaincinv(hits + 1, count - hits, 1 - tail) if hits < count else 1.0
        return "Exact binomial test", low, high
    reach = special.stdtrit(count - 1, 1 - tail) * values.std(ddof=1) / math.sqrt(count)
    return "t-test", values.mean() - reach, values.mean() + reach
