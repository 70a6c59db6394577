"""What the performance page shows of asv's history."""

import math
from collections import defaultdict
from functools import partial
from importlib import resources
from pathlib import Path

import pandas as pd

from lessoncheck.audit.benchmark_history import growth_curve, growth_exponent, load_history
from lessoncheck.audit.benchmark_tables import THEIRS, changes_in, labelled, rivalries_in, speeds_of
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


def performance_page(folder: Path) -> Appendix | None:
    """The page on the asv results in `folder`, if it has any."""
    history = load_history(folder)
    if history.empty:
        return None
    history = labelled(history.assign(commit=history["commit"].str[:7]))
    dates = dict(zip(history["commit"], history["date"].dt.strftime("%Y-%m-%d"), strict=True))
    commits = list(dates)  # the oldest first
    trends, growth = defaultdict(list), []
    for benchmark, rows in history.groupby("benchmark"):
        trends[rows["measure"].iloc[0]].append(_trend(rows, commits))
        if ".Growth." in benchmark and (exponent := growth_exponent(rows, benchmark)) is not None:
            growth.append((_growth(benchmark, rows), exponent))
    earlier = (history[history["commit"].isin(commits[:-n])] for n in range(1, len(commits)))
    rivalries = rivalries_in(history)
    context = {
        "dates": dates,
        "machines": history["machine"].unique(),
        "latest": changes_in(history),
        "earlier": list(filter(None, map(changes_in, earlier))),
        "rivalries": rivalries,
        "speeds": speeds_of(rivalries),
        "growth": growth,
        "trends": sorted(trends.items(), reverse=True),
        "quantity": _quantity,
    }
    template = (resources.files(__package__) / "templates/performance.html").read_text("utf-8")
    return Appendix("performance", template, context)


def _growth(benchmark: str, rows: pd.DataFrame) -> Chart:
    sizes, values = zip(*growth_curve(rows, benchmark), strict=True)
    ends = sizes[0], sizes[-1]
    linear = tuple(values[0] * size / sizes[0] for size in ends)
    series = Series("measured", sizes, values, "line"), Series("linear", ends, linear, "dashed")
    picture = Picture(rows["name"].iloc[0], series, "rows", log_x=True, log_y=True)
    return chart_of(picture, y_name=partial(_quantity, unit=rows["unit"].iloc[0]))


def _trend(rows: pd.DataFrame, commits: list[str]) -> tuple[Chart, dict[str, str]]:
    """One benchmark across the commits, and the newest value of each of its lines."""
    position = {commit: float(number) for number, commit in enumerate(commits)}
    several_machines = rows["machine"].nunique() > 1
    lines: dict[str, dict[float, float]] = defaultdict(dict)
    for row in rows.itertuples():
        label = filter(None, (row.library, row.case, several_machines and f"on {row.machine}"))
        lines[", ".join(label) or "value"][position[row.commit]] = row.value
    series = tuple(
        Series(name, tuple(values), tuple(values.values()), "dashed" if THEIRS in name else "line")
        for name, values in lines.items()
    )
    measured = list(rows["commit"].unique())
    named = measured[:: -math.ceil(len(measured) / MAX_COMMIT_NAMES)]
    in_units = partial(_quantity, unit=rows["unit"].iloc[0])
    picture = Picture(rows["name"].iloc[0], series, "commit", log_y=bool(rows["value"].min() > 0))
    chart = chart_of(picture, x_names={position[it]: it for it in named}, y_name=in_units)
    return chart, {line.label: in_units(line.y[-1]) for line in series}
