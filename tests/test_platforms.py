"""The command in a Python that imitates Windows, and Windows' forms of paths and commands."""

import ast
import json
import ntpath
import os
import subprocess
import sys
from pathlib import Path

import pytest

import lessoncheck
from lessoncheck.text.system_forms import command_line, relative_name

LIKE_WINDOWS = Path(__file__).parent / "like_windows"
UNIX_ONLY = {"fcntl", "grp", "pty", "pwd", "resource", "termios", "tty"}
CLAIMS = """from lessoncheck import claim, equals

@claim("count", "How many there are.", at="There are {n} items")
def count(n, lesson):
    return equals(n, len(lesson.xs))
"""


@pytest.fixture
def run(project):
    """The findings of a command, each as its rule and verdict."""

    def findings(*arguments):
        command = [sys.executable, "-m", "lessoncheck", *arguments, "--json", "found.json"]
        environment = os.environ | {"PYTHONPATH": str(LIKE_WINDOWS)}
        result = subprocess.run(command, env=environment, capture_output=True, check=False)
        assert result.stderr == b""
        return json.loads(project.read("found.json"))["findings"]

    return findings


def verdicts(findings, *kinds):
    ordered = sorted(findings, key=lambda it: (it["cell"] or 0, it["line"] or 0))
    return [it["verdict"] for it in ordered if it["kind"] in kinds]


def test_outputs_pins_sentence_tests_claims_and_a_failure(project, run):
    project.write("claims/lesson.py", CLAIMS)
    project.page(
        ("import os\nxs = [1, 2, 3]\nprint('é ≈', hasattr(os, 'fork'))", "é ≈ False"),
        "The last is 3<!-- = xs.pop() -->, and not 7<!-- = xs.pop() -->.",
        "They rise.<!-- ? xs.pop() > xs.pop() -->",
        "They fall.<!-- ? xs[0] > xs[1] -->",
        "There are 4 items.",
        ("print(xs)", "[1, 2, 3]"),
        ("print(sum(xs))", "5"),
        ("1 / 0",),
    )
    found = run("check", "lesson.md", "--claims", "claims")
    assert verdicts(found, "output") == ["holds", "holds", "wrong"]
    pins = {it["stated"]: it["verdict"] for it in found if it["basis"] == "pin"}
    assert pins == {"3": "holds", "7": "wrong"}
    assert verdicts(found, "claim") == ["holds", "wrong", "wrong"]
    assert verdicts(found, "code") == ["error"]


def test_what_child_processes_print_is_whole_and_in_order(project, run):
    echo = r"_ = subprocess.run(['printf', '{}\r\n'])".format
    project.page(
        ("import subprocess\nprint('start')", "start"),
        (echo(1), "1"),
        (echo(2), "2"),
        (f"print('before')\n{echo(3)}\nprint('after')", "before\n3\nafter"),
    )
    assert verdicts(run("check", "."), "output", "code") == ["holds"] * 4


def test_an_event_loop_is_no_network_so_a_notebook_is_repeated_and_cached(project, run):
    draw = "import random\nprint(random.random())"
    project.notebook((draw, "0.5\n"), ("print(int(random.random() < 2))", "7\n"), name="a.ipynb")
    project.notebook(("open('runs', 'a').write('x')\nprint(1)", "1\n"), name="b.ipynb")
    first = run("check", "a.ipynb", "b.ipynb")
    like_linux = project.check("a.ipynb", "--no-cache")[1]
    assert [it for it in first if it["lesson"] == "a.ipynb"] == like_linux
    assert verdicts(like_linux, "output")[0] != "wrong"
    run("check", "b.ipynb")
    assert project.read("runs") == "x"


def test_without_links_a_repeat_changes_no_file_and_raises_no_alarm(project, run):
    project.page(("import random\nopen('runs', 'a').write('x')\nprint(random.random())", "0.5"))
    found = run("check", ".")
    assert verdicts(found, "output")
    assert not {"wrong", "error"} & {it["verdict"] for it in found}
    assert project.read("runs") == "x"


def test_the_rules_of_method_and_of_functions(project, run):
    code = """import numpy as np
from sklearn.datasets import load_iris
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier
X, X_test, y, y_test = train_test_split(*load_iris(return_X_y=True), random_state=0)
KNeighborsClassifier().fit(X_test, y_test).score(X_test, y_test)
def mse(y, p): return np.mean((y - p) ** 2)
def mae(y, p): return np.mean(y - p)"""
    project.page((code,))
    found = run("check", ".")
    assert verdicts(found, "function") == ["holds", "suspect"]
    assert "fit-on-test" in {it["rule"] for it in found if it["verdict"] != "holds"}


def test_a_review_runs_no_drafted_code_and_gives_a_doubt_as_an_opinion(project, run):
    project.page(("xs = [1, 2, 3]",), "There are 4 items.")
    check = {
        "statement": "The count.",
        "quote": "There are {n} items",
        "test": "n == len(xs)",
        "correction": "There are 3 items",
    }
    project.write("replies/lesson.md.reply.json", json.dumps({"checks": [check]}))
    found = run("review", "lesson.md", "--replies", "replies")
    drafted = [(it["verdict"], it["basis"]) for it in found if it["drafted"]]
    assert drafted == [("suspect", "opinion")]


def test_only_the_sandbox_needs_unix_to_be_imported():
    needs = {}
    for file in Path(lessoncheck.__file__).parent.rglob("*.py"):
        imports = [it for it in ast.parse(file.read_bytes()).body if hasattr(it, "names")]
        names = {getattr(it, "module", alias.name) for it in imports for alias in it.names}
        needs[file.name] = names & {*UNIX_ONLY, "lessoncheck.run.worker.sandbox"}
    assert {name for name, modules in needs.items() if modules} == {"sandbox.py"}


def test_a_lesson_on_another_drive_is_checked_and_acknowledged(project, monkeypatch):
    lesson = project.page(("print(1)", "2"))
    project.write("pyproject.toml", "[tool.lessoncheck]\n")
    relpath = os.path.relpath

    def across_drives(path, start=None):
        return ntpath.relpath("Z:/a", "C:/") if Path(path) == lesson else relpath(path, start)

    monkeypatch.setattr(os.path, "relpath", across_drives)
    assert relative_name(lesson) == lesson.as_posix()
    assert project.check("lesson.md")[0] == 1
    project.run("acknowledge", "lesson.md")
    assert project.check("lesson.md")[0] == 0


def test_a_hint_is_quoted_for_the_systems_shell():
    words = [r"sub\bad.md", "my course/it's.md", "a&b.md", "--timeout=15.0"]
    expected = r"""sub\bad.md "my course/it's.md" "a&b.md" --timeout=15.0"""
    assert command_line(words, windows=True) == expected
    assert command_line(["a b.md"], windows=False) == "'a b.md'"
