"""The two questions put to the history: what got worse, and how the reference compares."""

import re
from collections import defaultdict
from statistics import geometric_mean
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lessoncheck.audit.benchmark_history import newest

OURS, THEIRS = "reference", "scikit-learn"
MEASURES = {"seconds": "time", "bytes": "memory"}  # anything else is a loss
# The least rise that counts, as a share. Memory and loss repeat almost exactly.
LEAST_RISE = {"time": 0.1, "memory": 0.05, "loss": 0.01}
# Where a benchmark's class or function, cut into words, is not what people call it.
_NAMES = {
    "NeighbourClassifier": "k-NN classifier",
    "NeighbourRegressor": "k-NN regressor",
    "KMeansClustering": "k-means",
    "PrincipalComponents": "PCA",
    "LeastSquares": "Linear regression (least squares)",
    "BatchDescent": "Gradient descent",
    "MiniBatchDescent": "Mini-batch gradient descent",
    "SoftMarginSVM": "SVM, soft margin",
    "HardMarginSVM": "SVM, hard margin",
    "Stump": "Decision stump",
    "QLearning": "Q-learning",
    "Check": "check",
    "CheckFormat": "check, by format",
    "CheckUnchanged": "check, unchanged",
    "CheckNoRun": "check --no-run",
    "Report": "check --no-run --html",
    "MethodSlipAndFunctionRules": "check, with method, slip and function findings",
    "Reseed": "check --reseed",
    "ReviewReplies": "review --replies",
    "Fix": "fix",
    "Audit": "audit",
    "PytestLessons": "pytest --lessons",
    "PytestClaims": "pytest claims",
}


class Changes(NamedTuple):
    commit: str
    since: str  # the previous commit on the same machine
    time_noise: float  # as a share
    # Rows of `labelled`, with `value_before`, `rise` and `beyond_noise`. The greatest rise first.
    changes: list[Any]

    @property
    def worse(self) -> list[Any]:
        return [it for it in self.changes if it.beyond_noise and it.rise > 0]


class Rivalry(NamedTuple):
    """One case of the reference beside scikit-learn. Each pair is ours, then theirs."""

    name: str
    case: str
    wide: bool
    pairs: dict[str, tuple[float, float]]  # by measure

    def advantage(self, measure: str) -> float | None:
        """Theirs over ours, so that above 1 the reference is ahead."""
        ours, theirs = self.pairs.get(measure, (0, 0))
        return theirs / ours if min(ours, theirs) > 0 else None


def labelled(history: pd.DataFrame) -> pd.DataFrame:
    """With columns for what people call each measurement: its name, measure, library and case."""
    return history.assign(
        name=history["benchmark"].map(_name_of),
        measure=[MEASURES.get(unit, "loss") for unit in history["unit"]],
        library=[parameters.get("library", "") for parameters in history["parameters"]],
        case=history["parameters"].map(_case_of),
    )


def _name_of(benchmark: str) -> str:
    suite, function = benchmark.split(".")[-2:]
    if suite == "Growth" or suite.islower():
        return function.partition("_")[2].replace("_", " ").replace("knn", "k-NN")
    return _NAMES.get(suite) or re.sub(r"(?<=[a-z])(?=[A-Z])", " ", suite).capitalize()


def _case_of(parameters: dict[str, str]) -> str:
    return ", ".join(
        f"{int(value):,} {name}" if value.isdecimal() else value
        for name, value in parameters.items()
        if name != "library"
    )


def changes_in(history: pd.DataFrame) -> Changes | None:
    """The newest commit against the one before, if that machine has measured one."""
    after = labelled(newest(history))
    alike = history.merge(after[["machine", "environment"]].head(1))
    before = labelled(newest(alike[~alike["commit"].isin(after["commit"])]))
    if before.empty:
        return None
    both = after.merge(before, on=["benchmark", "library", "case"], suffixes=("", "_before"))
    both = both[(both.value > 0) & (both.value_before > 0)]
    rise = both.value / both.value_before - 1
    moved = np.maximum(rise, both.value_before / both.value - 1)
    # scikit-learn's code is the same at both commits, so its times show what the machine adds.
    drift = moved[(both.library == THEIRS) & (both.measure == "time")].quantile(0.9)
    least = LEAST_RISE | {"time": np.fmax(LEAST_RISE["time"], drift)}
    overlap = (both.lower_quartile <= both.upper_quartile_before) & (
        both.lower_quartile_before <= both.upper_quartile
    )  # false where asv kept none
    both = both.assign(rise=rise, beyond_noise=(moved > both.measure.map(least)) & ~overlap)
    changes = sorted(both[both.library != THEIRS].itertuples(), key=lambda it: -it.rise)
    return Changes(after["commit"].iloc[0], before["commit"].iloc[0], least["time"], changes)


def rivalries_in(history: pd.DataFrame) -> list[Rivalry]:
    """Each at the newest commit that measured it."""
    found: dict[tuple[str, str, bool], dict[str, tuple[float, float]]] = defaultdict(dict)
    for _, rows in labelled(history).groupby("benchmark"):
        latest = {(it.case, it.library): it for it in newest(rows).itertuples()}
        for (case, library), ours in latest.items():
            if library == OURS and (theirs := latest.get((case, THEIRS))):
                key = ours.name, case, "table" in ours.parameters
                found[key][ours.measure] = ours.value, theirs.value
    rivalries = [Rivalry(*key, pairs) for key, pairs in found.items() if "time" in pairs]
    return sorted(rivalries, key=lambda it: it.name.casefold())


def speeds_of(rivalries: list[Rivalry]) -> dict[str, tuple[float, float]]:
    """For each kind of table, the geometric mean of the advantages in time, and the least."""
    speeds = defaultdict(list)
    for it in rivalries:
        if speed := it.advantage("time"):
            speeds["ordinary tables" if it.wide else "one or two features"].append(speed)
    return {kind: (geometric_mean(found), min(found)) for kind, found in speeds.items()}
