import json
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from html_report.building import parsed, record_history, text_of, with_class
from lessoncheck.audit.benchmark_history import (
    UnreadableHistoryError,
    growth_exponent,
    load_history,
)
from lessoncheck.audit.benchmark_tables import changes_in
from lessoncheck.model.picture import Picture, Series
from lessoncheck.report.html import ReportRefusedError, write_report
from lessoncheck.report.html.chart import BOTTOM, LEFT, RIGHT, TOP, chart_of

GROWTH, FIT = "reference_growth.Growth.time_sweep", "reference_stump.Stump.time_fit"
ROWS = {"rows": [10, 100, 1000]}
BOTH = {"library": ["reference", "scikit-learn"], "rows": [10, 1000]}


@pytest.fixture
def folder(tmp_path):
    # The newer commit has the earlier file name.
    older = {GROWTH: (ROWS, [1e-6, 1e-4, 1e-2]), FIT: (BOTH, [1.0, 1.0, 1.0, 1.0])}
    newer = {
        GROWTH: (ROWS, [1e-5, 1e-4, 1e-3]),
        FIT: (BOTH, [0.001, 0.5, 0.004, None]),
        "reference_stump.Stump.track_loss": (BOTH, [0.0, 0.25, 0.0, math.nan]),
        "interfaces.time_audit": ({}, [12.0]),
        "interfaces.time_failed": ({}, None),
    }
    return record_history(tmp_path / "history", {"f" * 40: older, "a" * 40: newer})


def test_each_value_is_read_with_its_parameters_and_failures_are_left_out(folder):
    history = load_history(folder)
    fits = history[(history.benchmark == FIT) & (history.commit == "a" * 40)]
    assert [(*row.parameters.values(), row.value) for row in fits.itertuples()] == [
        ("reference", "10", 0.001),
        ("reference", "1000", 0.5),
        ("scikit-learn", "10", 0.004),
    ]


def test_the_exponent_is_that_of_the_newest_commit(folder):
    history = load_history(folder)
    assert growth_exponent(history, GROWTH) == pytest.approx(1)
    assert growth_exponent(history[history.commit == "f" * 40], GROWTH) == pytest.approx(2)


@pytest.mark.parametrize("benchmark", [FIT, "interfaces.time_audit", "no.such"])
def test_there_is_no_exponent_without_a_curve(folder, benchmark):
    assert growth_exponent(load_history(folder), benchmark) is None
    assert growth_exponent(load_history(folder / "missing"), benchmark) is None


def test_results_of_an_earlier_version_of_a_benchmark_are_left_out(folder):
    benchmarks = json.loads((folder / "benchmarks.json").read_text())
    benchmarks[FIT]["version"] = "rewritten"
    (folder / "benchmarks.json").write_text(json.dumps(benchmarks))
    assert FIT not in set(load_history(folder).benchmark)


@pytest.mark.parametrize("content", ['{"version": 3}', '{"version": 2}', "[]", "{"])
def test_a_file_in_another_format_is_named(tmp_path, folder, content):
    (folder / "bench/odd.json").write_text(content)
    with pytest.raises(UnreadableHistoryError, match=r"odd\.json"):
        load_history(folder)
    with pytest.raises(ReportRefusedError, match=r"odd\.json"):
        write_report([], tmp_path / "report", history=folder)


def rows_of(root, section):
    rows = root.findall(f".//section[@id='{section}']//tbody/tr")
    return [[text_of(cell) for cell in row] for row in rows]


def page_of(tmp_path, history):
    write_report([], tmp_path / "report", history=history)
    return parsed(tmp_path / "report" / "performance.html")


def test_the_page_shows_ratios_growth_and_every_benchmark(tmp_path, folder):
    root = page_of(tmp_path, folder)
    assert rows_of(root, "ratios") == [
        ["Decision stump", "10 rows", "1 ms", "4 ms", "4×", "–", "–"]
    ]
    assert [text_of(chart[0]) for chart in with_class(root, "chart")] == [
        "sweep exponent 1.00",
        "audit",
        "sweep",
        "Decision stump",
        "Decision stump",
    ]


def two_commits(tmp_path, theirs):
    time, memory = (f"suite.NeighbourClassifier.{it}" for it in ("time_run", "track_memory"))
    older = {time: (BOTH, [1.0, 1.0, 1.0, 1.0]), memory: (BOTH, [100, 100, 100, 100])}
    newer = {time: (BOTH, [1.25, 1.07, theirs, theirs]), memory: (BOTH, [153, 50, 900, 100])}
    return record_history(tmp_path / "history", {"a" * 40: older, "b" * 40: newer})


def test_the_page_opens_with_what_got_worse(tmp_path):
    root = page_of(tmp_path, two_commits(tmp_path, theirs=1.0))
    assert "2 of 4 measurements rose beyond noise since aaaaaaa" in text_of(root.find(".//section"))
    assert [row[:3] for row in rows_of(root, "changes")] == [
        ["k-NN classifier", "10 rows", "53% more memory"],
        ["k-NN classifier", "10 rows", "25% more time"],
        ["k-NN classifier", "1,000 rows", "7% more time"],  # under the fold for noise
        ["k-NN classifier", "1,000 rows", "50% less memory"],
    ]


def test_a_slower_machine_is_noise(tmp_path):
    changes = changes_in(load_history(two_commits(tmp_path, theirs=1.3))).changes
    assert [it.unit for it in changes if it.beyond_noise] == ["bytes", "bytes"]


def test_samples_that_overlap_are_noise(tmp_path):
    history = load_history(two_commits(tmp_path, theirs=1.0))
    spread = history.assign(lower_quartile=history.value * 0.8, upper_quartile=history.value * 1.2)
    assert not any(it.beyond_noise for it in changes_in(spread).changes if it.unit == "seconds")


def test_one_commit_has_nothing_to_compare_with(tmp_path):
    history = record_history(tmp_path / "history", {"a" * 40: {FIT: (BOTH, [1.0] * 4)}})
    assert "nothing to compare with" in text_of(page_of(tmp_path, history))


def test_points_and_cuts_fall_where_the_axes_say():
    series = Series("a", (1.0, 100.0), (0.0, 10.0)), Series("b", (10.0,), style="cut")
    chart = chart_of(Picture("t", series, log_x=True))
    x, y = ({name: at for at, name in ticks} for ticks in (chart.x_ticks, chart.y_ticks))
    assert x["10"] == pytest.approx((x["1"] + x["100"]) / 2)
    assert y["10"] < y["0"]
    assert f"M{x['100']} {y['10']}m" in chart.traces[0].markers
    assert chart.traces[1].line.startswith(f"M{x['10']} ")


def test_equal_points_of_two_series_differ_in_shape():
    chart = chart_of(Picture("t", (Series("a", (1.0,), (1.0,)), Series("b", (1.0,), (1.0,)))))
    assert chart.traces[0].markers != chart.traces[1].markers


@settings(max_examples=400, derandomize=True, database=None, deadline=None)
@given(st.lists(st.floats(), max_size=4).map(tuple), st.booleans())
def test_any_values_give_distinct_ticks_inside_the_drawing(values, log):
    chart = chart_of(Picture("t", (Series("a", values, values, "line"),), log_x=log, log_y=log))
    assert all(LEFT <= x <= RIGHT for x, _ in chart.x_ticks)
    assert all(TOP <= y <= BOTTOM for y, _ in chart.y_ticks)
    assert 2 <= len({name for _, name in chart.x_ticks}) == len(chart.x_ticks) <= 9
    assert "n" not in chart.traces[0].line  # as in nan and inf
