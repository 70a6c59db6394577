"""What the performance page shows of asv's history."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from importlib import resources
from pathlib import Path
from statistics import geometric_mean

import pandas as pd

from lessoncheck.audit.benchmark_history import growth_curve, growth_exponent, load_history, newest
from lessoncheck.model.picture import Picture, Series
from lessoncheck.report.html.chart import Chart, chart_of, short_number
from lessoncheck.report.html.pages import Appendix

OURS, THEIRS = "reference", "scikit-learn"
MAX_COMMIT_NAMES = 4  # as many as fit under a chart
_SCALES = {
    "seconds": ((1.0, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns")),
    "bytes": ((1e9, "GB"), (1e6, "MB"), (1e3, "kB"), (1.0, "B")),
}


@dataclass(frozen=True)
class Ratio:
    """One measurement of the reference beside the same one of scikit-learn."""

    benchmark: str
    case: str
    ours: str
    theirs: str
    value: float | None  # ours over theirs; None unless both are above zero

    @property
    def bar(self) -> float:
        """From -1, a hundredth or less, to 1, a hundred times or more."""
        return max(-1.0, min(1.0, math.log10(self.value or 1) / 2))


@dataclass(frozen=True)
class Trend:
    chart: Chart
    latest: dict[str, str]  # by case


@dataclass(frozen=True)
class Performance:
    commits: dict[str, str]  # short hash to date, oldest first
    machines: list[str]
    ratios: dict[str, list[Ratio]]  # by what is measured
    time_ratio: float | None  # geometric mean
    growth: list[tuple[Chart, float]]  # each with its exponent
    trends: dict[str, list[Trend]]  # by module of benchmarks


def performance_page(folder: Path) -> Appendix | None:
    """The page on the asv results in `folder`, if it has any."""
    history = load_history(folder)
    template = (resources.files(__package__) / "templates/performance.html").read_text("utf-8")
    return None if history.empty else Appendix("performance", template, performance_of(history))


def performance_of(history: pd.DataFrame) -> Performance:
    history = history.assign(commit=history["commit"].str[:7])
    commits = dict(zip(history["commit"], history["date"].dt.strftime("%Y-%m-%d"), strict=True))
    ratios: dict[str, list[Ratio]] = {"Time": [], "Memory": [], "Loss": []}
    trends: dict[str, list[Trend]] = defaultdict(list)
    growth = []
    for benchmark, rows in history.groupby("benchmark"):
        measure = {"seconds": "Time", "bytes": "Memory"}.get(rows["unit"].iloc[0], "Loss")
        ratios[measure].extend(_ratios(benchmark, newest(rows)))
        trends[benchmark.partition(".")[0]].append(_trend(benchmark, rows, list(commits)))
        exponent = growth_exponent(rows, benchmark)
        if ".Growth." in benchmark and exponent is not None:
            growth.append((_growth(benchmark, rows), exponent))
    times = [ratio.value for ratio in ratios["Time"] if ratio.value]
    return Performance(
        commits,
        list(history["machine"].unique()),
        {measure: found for measure, found in ratios.items() if found},
        geometric_mean(times) if times else None,
        growth,
        trends,
    )


def _quantity(value: float, unit: str) -> str:
    rounded = float(f"{value:.3g}")
    for size, name in _SCALES.get(unit, ()):
        if abs(rounded) >= size:
            return f"{short_number(rounded / size)} {name}"
    return short_number(value if unit not in _SCALES else rounded)


def _title(benchmark: str) -> str:
    return benchmark.partition(".")[2] or benchmark


def _case(parameters: dict[str, str]) -> str:
    return ", ".join(
        f"{int(value):,} {name}" if value.isdecimal() else value
        for name, value in parameters.items()
    )


def _ratios(benchmark: str, rows: pd.DataFrame) -> Iterator[Ratio]:
    cases: dict[str, dict[str, float]] = defaultdict(dict)
    for parameters, value in zip(rows["parameters"], rows["value"], strict=True):
        others = {name: text for name, text in parameters.items() if name != "library"}
        cases[_case(others)][parameters.get("library")] = value
    unit = rows["unit"].iloc[0]
    for case, values in cases.items():
        if OURS in values and THEIRS in values:
            ours, theirs = values[OURS], values[THEIRS]
            ratio = ours / theirs if min(ours, theirs) > 0 else None
            yield Ratio(
                _title(benchmark), case, _quantity(ours, unit), _quantity(theirs, unit), ratio
            )


def _growth(benchmark: str, rows: pd.DataFrame) -> Chart:
    sizes, values = zip(*growth_curve(rows, benchmark), strict=True)
    ends = sizes[0], sizes[-1]
    linear = tuple(values[0] * size / sizes[0] for size in ends)
    series = Series("measured", sizes, values, "line"), Series("linear", ends, linear, "dashed")
    picture = Picture(benchmark.rpartition(".")[2], series, "rows", log_x=True, log_y=True)
    return chart_of(picture, y_name=partial(_quantity, unit=rows["unit"].iloc[0]))


def _trend(benchmark: str, rows: pd.DataFrame, commits: list[str]) -> Trend:
    position = {commit: float(number) for number, commit in enumerate(commits)}
    several_machines = rows["machine"].nunique() > 1
    cases: dict[str, dict[float, float]] = defaultdict(dict)
    for row in rows.itertuples():
        machine = {"machine": f"on {row.machine}"} if several_machines else {}
        cases[_case(row.parameters | machine) or "value"][position[row.commit]] = row.value
    series = tuple(
        Series(case, tuple(values), tuple(values.values()), "dashed" if THEIRS in case else "line")
        for case, values in cases.items()
    )
    measured = list(rows["commit"].unique())
    named = measured[:: -math.ceil(len(measured) / MAX_COMMIT_NAMES)]
    name = partial(_quantity, unit=rows["unit"].iloc[0])
    picture = Picture(_title(benchmark), series, "commit", log_y=bool(rows["value"].min() > 0))
    chart = chart_of(picture, x_names={position[commit]: commit for commit in named}, y_name=name)
    return Trend(chart, {line.label: name(line.y[-1]) for line in series})
