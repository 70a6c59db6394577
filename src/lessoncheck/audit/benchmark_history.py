"""Benchmark results, read from the JSON files that asv keeps for each commit."""

import itertools
import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lessoncheck.report.html.folder import ReportRefusedError

HISTORY = Path("reports/history")
ASV_FORMAT = 2
COLUMNS = ["benchmark", "parameters", "value", "unit", "commit", "date", "machine", "environment"]
QUARTILES = {"lower_quartile": "stats_q_25", "upper_quartile": "stats_q_75"}  # of timed samples


class UnreadableHistoryError(ReportRefusedError):
    """A file of the history is not in asv's format. The message names the file."""


def load_history(folder: Path) -> pd.DataFrame:
    """One row for each measurement, oldest commit first; no rows where nothing was recorded.

    `parameters` is a dict of texts, such as {"library": "reference", "rows": "1000"}.
    Failed and skipped measurements are left out.
    """
    rows: list[tuple[Any, ...]] = []
    path = folder / "benchmarks.json"
    if path.is_file():
        try:
            benchmarks = _read(path)
            for path in sorted(folder.glob("*/*.json")):
                if path.name != "machine.json":
                    rows.extend(_measurements(_read(path), benchmarks, path.parent.name))
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise UnreadableHistoryError(
                f"{path} is not a result file of asv ({error}). Record it again, or remove it."
            ) from error
    frame = pd.DataFrame(rows, columns=[*COLUMNS, *QUARTILES])
    frame = frame.astype(dict.fromkeys(["value", *QUARTILES], float)).dropna(subset="value")
    frame["date"] = pd.to_datetime(frame["date"], unit="ms", utc=True)
    return frame.sort_values(["date", "commit"], kind="stable", ignore_index=True)


def newest(history: pd.DataFrame) -> pd.DataFrame:
    """The rows of the last commit, all from one machine and environment so that they compare."""
    run = history[["commit", "machine", "environment"]]
    return history if history.empty else history[(run == run.iloc[-1]).all(axis=1)]


def growth_curve(history: pd.DataFrame, benchmark: str) -> list[tuple[float, float]]:
    """A benchmark's value at each number of rows, at the newest commit that measured it."""
    measured = newest(history[history["benchmark"] == benchmark])
    return sorted(
        (float(parameters["rows"]), value)
        for parameters, value in zip(measured["parameters"], measured["value"], strict=True)
        if parameters.keys() == {"rows"} and parameters["rows"].isdecimal()
    )


def growth_exponent(history: pd.DataFrame, benchmark: str) -> float | None:
    """The p for which a benchmark grows like rows**p, or None with fewer than two sizes.

    `benchmark` is asv's full name, such as "reference_growth.Growth.time_stump".
    """
    curve = [point for point in growth_curve(history, benchmark) if min(point) > 0]
    if len(curve) < 2:
        return None
    log_rows, log_values = np.log(curve).T
    return float(np.polyfit(log_rows, log_values, 1)[0])


def _read(path: Path) -> Any:
    content = json.loads(path.read_bytes())
    if content.get("version") != ASV_FORMAT:
        raise ValueError(f"its version is {content.get('version')}, not {ASV_FORMAT}")
    return content


def _measurements(
    results: Mapping[str, Any], benchmarks: Mapping[str, Any], machine: str
) -> Iterator[tuple[Any, ...]]:
    run = results["commit_hash"], results["date"], machine, results["env_name"]
    for name, columns in results["results"].items():
        row = dict(zip(results["result_columns"], columns, strict=False))  # asv drops empty ends
        benchmark = benchmarks.get(name)
        # As in asv, a result says nothing about a benchmark whose code has since changed.
        if benchmark is None or row.get("version") not in (None, benchmark.get("version")):
            continue
        cases = itertools.product(*row.get("params") or ())
        spreads = (row.get(column) or itertools.repeat(None) for column in QUARTILES.values())
        for case, value, *spread in zip(cases, row["result"] or (), *spreads, strict=False):
            texts = (text.strip("'\"") for text in case)  # asv stores each parameter's repr
            parameters = dict(zip(benchmark["param_names"], texts, strict=False))
            yield name, parameters, value, benchmark["unit"], *run, *spread
