"""Saved checks are decided with no model, and follow the lesson."""

import json
import shutil
import subprocess
import sys

import pytest

from conftest import CHECKOUT
from replying import drafted, review, verdicts

CODE = ("rows = [1, 2, 6]\nmean = sum(rows) / 2",)
PROSE = "We have 3 rows here. The largest is 7. A mean ignores outliers. It has 12 uses."
CHECKS = {
    "size": ("We have {n} rows", "n == len(rows)"),
    "largest": ("The largest is {n}", "n == max(rows)", "The largest is 6"),
    "code": ("sum(rows) / 2", "mean * len(rows) == sum(rows)", "sum(rows) / len(rows)"),
    "opinion": ("A mean ignores outliers", None, "A mean ignores outliers only if trimmed"),
    "number": ("It has {n} uses", None),
}
AS_SAVED = {"size": "holds", "largest": "wrong", "code": "wrong"}
AS_SAVED |= {"opinion": "suspect", "number": "suspect"}


@pytest.fixture
def saved(project):
    project.page(CODE, PROSE)
    assert verdicts(review(project, CHECKS, "--save", "claims")[0]) == AS_SAVED
    return project


def checked(project, lesson="lesson.md"):
    status, findings = project.check(lesson, "--claims", "claims")
    return status, verdicts(drafted(findings))


def edit(project, *pairs, name="lesson.md"):
    text = project.read(name)
    for old, new in pairs:
        assert old in text
        text = text.replace(old, new)
    project.write(name, text)


def test_check_and_pytest_decide_them_and_fix_leaves_them(saved):
    assert checked(saved) == (1, AS_SAVED)
    before = saved.read("lesson.md")
    saved.run("fix", "lesson.md", "--claims", "claims")
    assert saved.read("lesson.md") == before

    saved.write("pyproject.toml", '[tool.lessoncheck]\nclaims = "claims"\n')
    command = [sys.executable, "-m", "pytest", "--lessons", "lesson.md"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 1
    assert "n == max(rows)" in result.stdout


def test_corrected_errors_stop_failing_and_stay_checked(saved):
    edit(saved, ("is 7", "is 6"), ("/ 2", "/ len(rows)"), ("12", "9"))
    edit(saved, ("outliers", "outliers only if trimmed"))
    quiet = dict.fromkeys(["opinion", "number"], "unchecked")
    assert checked(saved) == (0, dict.fromkeys(CHECKS, "holds") | quiet)

    edit(saved, ("[1, 2, 6]", "[1, 2, 6, 8]"), ("have 3", "have 4"))
    assert checked(saved) == (1, {"size": "holds", "largest": "wrong", "code": "holds", **quiet})


def test_a_further_digit_is_decided_by_the_value_and_not_by_the_tests_rounding(project):
    code = ("import numpy as np\nx, y = np.float64(0.9737), np.array([0.4, 0.7, 0.9])",)
    tests = [
        "g == round(x, 2)",
        "np.isclose(np.round(x, 2), g)",
        "(g, 3) == (x.round(2).item(), len(y))",
        "g == float(f'{x:.2f}') and round(y[2]) == 1",
        "g == round(100 * x) / 100",
    ]
    checks = {test: ("scores {g}", test) for test in tests}
    checks["set up"] = ("scores {g}", "g == r", {"setup": "r = round(x, 2)"})
    checks["percent"] = ("or {p}", "p == int(100 * x)")
    checks["within"] = ("mean of {m}", "m == (y + 0.2).round().mean()")
    checks["its point"] = ("it is {r}", "r == round(x, 2)")
    prose = "It scores {}, or {}. The votes have a mean of 1.0. Once rounded, it is {}."
    project.page(code, prose.format("0.97", "97%", "0.97"))
    review(project, checks, "--save", "claims")

    project.page(code, prose.format("0.974", "97.4%", "0.974"))
    assert checked(project)[1] == dict.fromkeys(checks, "holds") | {"its point": "wrong"}
    project.page(code, prose.format("0.971", "97.1%", "0.97"))
    holding = dict.fromkeys(["within", "its point"], "holds")
    assert checked(project)[1] == dict.fromkeys(checks, "wrong") | holding


def test_a_reworded_sentence_is_suspect_until_it_is_locked(saved):
    edit(saved, ("3 rows here", "3 rows too few"), ("The largest is 7", "Six is the most"))
    now = AS_SAVED | {"size": "suspect", "largest": "suspect"}
    assert checked(saved)[1] == now
    saved.run("lock", "lesson.md", "--claims", "claims")
    assert checked(saved)[1] == now | {"size": "holds"}


def test_they_follow_a_renamed_lesson_and_a_new_cell(project):
    project.page(("k = 2",), ("k = 3  # more",), "At first there were 2 groups.")
    review(project, {"it": ("were {n} groups", "n == k", {"after": 1})}, "--save", "claims")
    (project.folder / "lesson.md").unlink()
    project.page(("k = 1",), ("k = 2",), ("k = 3",), "At first there were 2 groups.", name="new.md")
    assert checked(project, "new.md") == (0, {"it": "holds"})


def test_corrected_code_is_not_taken_for_its_twin(project):
    project.page(("old = [1, 2]\ntop = max(old)",), ("new = [3, 4]\nold = new\ntop = min(old)",))
    check = "top = min(old)", "top == max(new)", "top = max(old)"
    review(project, {"it": check}, "--save", "claims")
    edit(project, ("min(", "max("))
    status, findings = project.check("lesson.md", "--claims", "claims")
    assert (status, drafted(findings)["it"]["line"]) == (0, 9)


def test_saving_overwrites_nothing(project):
    own = "from lessoncheck import untestable\nit = untestable('a', 'b', at='here', reason='c')\n"
    project.write("claims/lesson.py", own)
    project.page(CODE, PROSE)
    review(project, {"size": CHECKS["size"]}, "--save", "claims")
    edit(project, ("n == len(rows)", "len(rows) == n"), name="claims/lesson.drafted.py")
    edited = project.read("claims/lesson.drafted.py")
    review(project, CHECKS, "--save", "claims")
    assert "already" in review(project, CHECKS, "--save", "claims")[1]

    project.page(("k = 1",), "Another has 1 part.", name="more/lesson.md")
    other = {"other": ("has {n} part", "n == k")}
    review(project, other, "--save", "claims", lesson="more/lesson.md")
    assert project.read("claims/lesson.py") == own
    assert project.read("claims/lesson.drafted.py") == edited
    assert len(list(project.folder.glob("claims/*.py"))) == 4
    assert checked(project)[1] == AS_SAVED
    assert checked(project, "more/lesson.md")[1] == {"other": "holds"}


def test_the_example_reply_needs_no_key(project):
    shutil.copytree(CHECKOUT / "examples", "examples")
    options = "--replies", "examples/replies", "--json", "out.json"
    result = project.run("review", "examples", *options)
    found = verdicts(drafted(json.loads(project.read("out.json"))["findings"]))
    assert result.exit_code == 0
    assert "0 with no verdict, 1 reported already" in result.output
    assert sorted(found.values()) == ["holds"] * 8 + ["suspect"] * 2
