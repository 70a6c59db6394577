"""What the performance page shows of asv's history."""

import math
from collections import defaultdict
from dataclasses import dataclass
from functools import partial
from importlib import resources
from pathlib import Path

import pandas as pd

from lessoncheck.audit.benchmark_history import growth_curve, growth_exponent, load_history
from lessoncheck.audit.benchmark_tables import (
    THEIRS,
    Changes,
    Rivalry,
    case_of,
    changes_in,
    measure_of,
    name_of,
    rivalries_in,
    speeds_of,
)
from lessoncheck.model.picture import Picture, Series
from lessoncheck.report.html.chart import Chart, chart_of, short_number
from lessoncheck.report.html.pages import Appendix

MAX_COMMIT_NAMES = 4  # as many as fit under a chart
_SCALES = {
    "seconds": ((1.0, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns")),
    "bytes": ((1e9, "GB"), (1e6, "MB"), (1e3, "kB"), (1.0, "B")),
}


def _quantity(value: float, unit: str) -> str:
    rounded = float(f"{value:.3g}")
    for size, name in _SCALES.get(unit, ()):
        if abs(rounded) >= size:
            return f"{short_number(rounded / size)} {name}"
    return short_number(value if unit not in _SCALES else rounded)


@dataclass(frozen=True)
class Trend:
    chart: Chart
    latest: dict[str, str]  # by case


@dataclass(frozen=True)
class Performance:
    commits: dict[str, str]  # short hash to date, oldest first
    machines: list[str]
    changes: Changes | None
    earlier: list[Changes]  # the newest first
    rivalries: list[Rivalry]
    speeds: dict[str, tuple[float, float]]  # their mean and the least of them, by the kind of table
    growth: list[tuple[Chart, float]]  # each with its exponent
    trends: dict[str, list[Trend]]  # by what is measured
    quantity = staticmethod(_quantity)
    measure_of = staticmethod(measure_of)


def performance_page(folder: Path) -> Appendix | None:
    """The page on the asv results in `folder`, if it has any."""
    history = load_history(folder)
    template = (resources.files(__package__) / "templates/performance.html").read_text("utf-8")
    return None if history.empty else Appendix("performance", template, performance_of(history))


def performance_of(history: pd.DataFrame) -> Performance:
    history = history.assign(commit=history["commit"].str[:7])
    commits = dict(zip(history["commit"], history["date"].dt.strftime("%Y-%m-%d"), strict=True))
    trends: dict[str, list[Trend]] = defaultdict(list)
    growth = []
    for benchmark, rows in history.groupby("benchmark"):
        trends[measure_of(rows["unit"].iloc[0])].append(_trend(benchmark, rows, list(commits)))
        exponent = growth_exponent(rows, benchmark)
        if ".Growth." in benchmark and exponent is not None:
            growth.append((_growth(benchmark, rows), exponent))
    earlier = (history[history["commit"].isin(list(commits)[:-n])] for n in range(1, len(commits)))
    rivalries = rivalries_in(history)
    return Performance(
        commits,
        list(history["machine"].unique()),
        changes_in(history),
        [changes for part in earlier if (changes := changes_in(part))],
        rivalries,
        speeds_of(rivalries),
        growth,
        dict(sorted(trends.items(), reverse=True)),
    )


def _growth(benchmark: str, rows: pd.DataFrame) -> Chart:
    sizes, values = zip(*growth_curve(rows, benchmark), strict=True)
    ends = sizes[0], sizes[-1]
    linear = tuple(values[0] * size / sizes[0] for size in ends)
    series = Series("measured", sizes, values, "line"), Series("linear", ends, linear, "dashed")
    picture = Picture(name_of(benchmark), series, "rows", log_x=True, log_y=True)
    return chart_of(picture, y_name=partial(_quantity, unit=rows["unit"].iloc[0]))


def _trend(benchmark: str, rows: pd.DataFrame, commits: list[str]) -> Trend:
    position = {commit: float(number) for number, commit in enumerate(commits)}
    several_machines = rows["machine"].nunique() > 1
    cases: dict[str, dict[float, float]] = defaultdict(dict)
    for row in rows.itertuples():
        machine = {"machine": f"on {row.machine}"} if several_machines else {}
        cases[case_of(row.parameters | machine) or "value"][position[row.commit]] = row.value
    series = tuple(
        Series(case, tuple(values), tuple(values.values()), "dashed" if THEIRS in case else "line")
        for case, values in cases.items()
    )
    measured = list(rows["commit"].unique())
    named = measured[:: -math.ceil(len(measured) / MAX_COMMIT_NAMES)]
    name = partial(_quantity, unit=rows["unit"].iloc[0])
    picture = Picture(name_of(benchmark), series, "commit", log_y=bool(rows["value"].min() > 0))
    chart = chart_of(picture, x_names={position[commit]: commit for commit in named}, y_name=name)
    return Trend(chart, {line.label: name(line.y[-1]) for line in series})
