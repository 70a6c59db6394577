"""The two questions put to the history: what got worse, and how the reference compares."""

import re
from collections import defaultdict
from dataclasses import dataclass
from statistics import geometric_mean
from typing import Any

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


@dataclass(frozen=True)
class Change:
    name: str
    case: str
    unit: str
    before: float
    after: float
    beyond_noise: bool

    @property
    def rise(self) -> float:
        return self.after / self.before - 1


@dataclass(frozen=True)
class Changes:
    commit: str
    since: str  # the previous commit on the same machine
    time_noise: float  # as a share
    changes: list[Change]  # the greatest rise first

    @property
    def worse(self) -> list[Change]:
        return [it for it in self.changes if it.beyond_noise and it.rise > 0]


@dataclass(frozen=True)
class Rivalry:
    """One case of the reference beside scikit-learn. Each pair is ours, then theirs."""

    name: str
    case: str
    wide: bool
    pairs: dict[str, tuple[float, float]]  # by measure

    def advantage(self, measure: str) -> float | None:
        """Theirs over ours, so that above 1 the reference is ahead."""
        ours, theirs = self.pairs.get(measure, (0, 0))
        return theirs / ours if min(ours, theirs) > 0 else None


def name_of(benchmark: str) -> str:
    suite, function = benchmark.split(".")[-2:]
    if suite == "Growth" or suite.islower():
        return function.partition("_")[2].replace("_", " ").replace("knn", "k-NN")
    return _NAMES.get(suite) or re.sub(r"(?<=[a-z])(?=[A-Z])", " ", suite).capitalize()


def measure_of(unit: str) -> str:
    return MEASURES.get(unit, "loss")


def case_of(parameters: dict[str, str]) -> str:
    return ", ".join(
        f"{int(value):,} {name}" if value.isdecimal() else value
        for name, value in parameters.items()
    )


def changes_in(history: pd.DataFrame) -> Changes | None:
    """The newest commit against the one before, if that machine has measured one."""
    after = newest(history)
    setting = ["machine", "environment"]
    alike = (history[setting] == after[setting].iloc[0]).all(axis=1)
    before = newest(history[alike & (history["commit"] != after["commit"].iloc[0])])
    if before.empty:
        return None
    earlier = {(it.benchmark, case_of(it.parameters)): it for it in before.itertuples()}
    pairs = [
        (old, new)
        for new in after.itertuples()
        if (old := earlier.get((new.benchmark, case_of(new.parameters))))
        and min(old.value, new.value) > 0
    ]
    # scikit-learn's code is the same at both commits, so its times show what the machine adds.
    drift = [
        max(new.value / old.value, old.value / new.value) - 1
        for old, new in pairs
        if new.parameters.get("library") == THEIRS and new.unit == "seconds"
    ]
    least = LEAST_RISE | {"time": max(LEAST_RISE["time"], float(np.quantile(drift or [0], 0.9)))}
    changes = [
        Change(
            name_of(new.benchmark),
            _case_without_library(new),
            new.unit,
            old.value,
            new.value,
            _differ(old, new, least[measure_of(new.unit)]),
        )
        for old, new in pairs
        if new.parameters.get("library") != THEIRS
    ]
    changes.sort(key=lambda change: -change.rise)
    return Changes(after["commit"].iloc[0], before["commit"].iloc[0], least["time"], changes)


def _differ(old: Any, new: Any, least: float) -> bool:
    low, high = sorted((old, new), key=lambda row: row.value)
    overlap = low.upper_quartile >= high.lower_quartile  # false where asv kept none
    return bool(high.value > low.value * (1 + least) and not overlap)


def rivalries_in(history: pd.DataFrame) -> list[Rivalry]:
    """Each at the newest commit that measured it."""
    found: dict[tuple[str, str, bool], dict[str, tuple[float, float]]] = defaultdict(dict)
    for benchmark, rows in history.groupby("benchmark"):
        values = {
            (_case_without_library(row), row.parameters.get("library")): row
            for row in newest(rows).itertuples()
        }
        for (case, library), ours in values.items():
            if library == OURS and (theirs := values.get((case, THEIRS))):
                key = name_of(benchmark), case, "table" in ours.parameters
                found[key][measure_of(ours.unit)] = ours.value, theirs.value
    rivalries = [Rivalry(*key, pairs) for key, pairs in found.items() if "time" in pairs]
    return sorted(rivalries, key=lambda it: it.name.casefold())


def speeds_of(rivalries: list[Rivalry]) -> dict[str, tuple[float, float]]:
    """For each kind of table, the geometric mean of the advantages in time, and the least."""
    speeds = defaultdict(list)
    for it in rivalries:
        if speed := it.advantage("time"):
            speeds["ordinary tables" if it.wide else "one or two features"].append(speed)
    return {kind: (geometric_mean(found), min(found)) for kind, found in speeds.items()}


def _case_without_library(row: Any) -> str:
    return case_of({name: text for name, text in row.parameters.items() if name != "library"})
