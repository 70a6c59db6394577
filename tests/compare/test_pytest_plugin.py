import json

import pytest

from html_report.building import record_history

WRONG = "So (7 - 4)² = 8 here.\n"
COUNTED = "```python\nopen('{0}.log', 'a').write('x')\nprint(1)\n```\n\n```output\n1\n```\n"
RECORDING = """
import pytest
from lessoncheck.model.finding import Finding, Review
from lessoncheck.pytest_lessons import conclude

@pytest.mark.parametrize("line", range(1, 5))
def test_claim(record_review, line):
    verdict, known = ["holds", "unchecked", "wrong", "wrong"][line - 1], line == 3
    finding = Finding(
        rule="claim",
        lesson="a.md", line=line, kind="claim", verdict=verdict, known=known, message="said so"
    )
    record_review(Review("a.md", (finding,)))
    conclude([finding])
"""


def findings(path):
    return json.loads(path.read_text())["findings"]


def test_the_verdicts_are_those_of_the_command(pytester, project):
    project.write("docs/wrong.md", WRONG)
    project.write("docs/right.md", WRONG.replace("8", "9"))
    project.write("docs/empty.md", "No numbers.\n")
    project.write("test_other.py", "def test_other(): assert False")
    result = pytester.runpytest("--lessons", "docs", "--lessons-json", "pytest.json")
    result.assert_outcomes(passed=1, failed=1, skipped=1)
    result.stdout.fnmatch_lines(["docs/wrong.md:1: wrong: *", "    | So (7 - 4)² = 8 here."])
    assert findings(project.folder / "pytest.json") == project.check("docs")[1]

    pytester.runpytest("--lessons", "docs", "-k", "right").assert_outcomes(passed=1, deselected=2)
    pytester.runpytest("test_other.py", "--lessons", "docs/right.md").assert_outcomes(
        passed=1, failed=1
    )
    project.run("acknowledge", "docs")
    pytester.runpytest("--lessons", "docs/wrong.md").assert_outcomes(xfailed=1)


def test_a_missing_path_is_a_usage_error(pytester):
    assert pytester.runpytest("--lessons", "gone").ret == pytest.ExitCode.USAGE_ERROR


def test_under_xdist_each_lesson_runs_once_and_one_report_is_written(pytester):
    pytester.makefile(".md", a=COUNTED.format("a"), b=COUNTED.format("b"))
    pytester.makepyfile(test_claims=RECORDING.replace("a.md", "c.md"))
    result = pytester.runpytest_subprocess(
        "test_claims.py", "-n2", "--lessons=.", "--lessons-json=out.json", "--lessons-html=site"
    )
    result.assert_outcomes(passed=3, skipped=1, xfailed=1, failed=1)
    assert [(pytester.path / f"{name}.log").read_text() for name in "ab"] == ["x", "x"]
    assert [(f["lesson"], f["line"]) for f in findings(pytester.path / "out.json")] == [
        ("a.md", 7), ("b.md", 7), ("c.md", 1), ("c.md", 2), ("c.md", 3), ("c.md", 4),
    ]  # fmt: skip
    assert (pytester.path / "site/index.html").exists()


def test_recorded_reviews_alone_are_reported_with_the_benchmarks(pytester):
    record_history(pytester.path / "reports/history", {"a" * 40: {"suite.time_it": ({}, [1.0])}})
    pytester.makepyfile(test_claims=RECORDING)
    pytester.runpytest_subprocess("--lessons-html=site")
    assert (pytester.path / "site/performance.html").exists()


def test_without_the_option_the_engine_is_not_loaded(pytester):
    pytester.makefile(".md", lesson=WRONG)
    pytester.makepyfile("""
        import sys

        def test_modules():
            ours = {name for name in sys.modules if name.startswith("lessoncheck")}
            assert ours == {"lessoncheck", "lessoncheck.options", "lessoncheck.pytest_plugin"}
    """)
    pytester.runpytest_subprocess().assert_outcomes(passed=1)


@pytest.mark.parametrize("workers", ["-n0", "-n1"])
def test_a_session_that_compared_nothing_says_so_and_fails_when_strict(pytester, workers):
    pytester.makefile(".md", a="No numbers.")
    result = pytester.runpytest_subprocess("--lessons=.", "--lessons-strict", workers)
    assert result.ret == pytest.ExitCode.TESTS_FAILED
    result.stdout.fnmatch_lines(["Failed. Nothing was compared. 1 lesson: *"])


def test_one_comparison_is_enough_and_a_dead_glob_is_a_test_of_its_own(pytester):
    pytester.makefile(".md", a="No numbers.", b=WRONG.replace("8", "9"))
    assert pytester.runpytest("--lessons=a.md").ret == pytest.ExitCode.OK
    assert pytester.runpytest("--lessons=.", "--lessons-strict").ret == pytest.ExitCode.OK
    pytester.makepyprojecttoml("[tool.lessoncheck]\nexclude = ['gone']")
    result = pytester.runpytest("--lessons=.", "--lessons-strict")
    result.assert_outcomes(passed=1, skipped=1, failed=1)
    result.stdout.fnmatch_lines(["FAILED pyproject.toml*"])


@pytest.mark.parametrize("workers", ["0", "1"])
def test_a_reworded_claim_is_noticed_with_pytest_alone(pytester, project, workers):
    claim = "@claim('n', 'Rows.', at='are {n} rows')\ndef rows(n):\n    return equals(n, 3)\n"
    project.write("claims/lesson.py", f"from lessoncheck import claim, equals\n{claim}")
    options = ["--lessons", "lesson.md", "--lessons-claims", "claims", "--lessons-strict"]
    project.page("There are 3 rows.")
    pytester.runpytest_subprocess(*options, "-n", workers).assert_outcomes(passed=1)
    project.page("Once the gaps are dropped, there are 3 rows.")
    pytester.runpytest(*options).assert_outcomes(failed=1)
