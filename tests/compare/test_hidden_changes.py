"""A failure, an install or a residual in a cell must neither hide a change nor invent one."""

import json

import pytest

from compare.test_allowed_differences import output_verdicts, verdicts_of_pages

FAILS = "import nosuch"
PIP = """\
Collecting tqdm
  Downloading tqdm-4.66.1-py3-none-any.whl (78 kB)
     ━━━━━━━━━━━━━━━━━━━━ 78.3/78.3 kB 2.1 MB/s eta 0:00:00
  Created wheel for tqdm: size=1234
Successfully installed tqdm-4.66.1
"""
APT = "Reading package lists... Done\nUnpacking dot (2.42) ...\nProcessing triggers for man-db\n"
QUIET = "Note: you may need to restart the kernel to use updated packages.\n"


def test_what_a_failed_cell_did_print_can_be_wrong(project):
    drawn = "import random\nprint('x', random.random())"
    pages = {
        "number": [(f"print('acc', 0.412)\n{FAILS}", "acc 0.931")],
        "word": [(f"print('iris')\n{FAILS}\nprint(2)", "rose\n2")],
        "loop": [("for n in (2, 1, 0):\n    print(4 / n)", "2.0\n5.0\n7.0")],
        "ahead_of_dots": [(f"print(7)\n{FAILS}", "0\n...\n9")],
        "drawn": [(f"{drawn}\nprint('rows', 3)\n{FAILS}", "x 0.5\nrows 4\ndone")],
        "knock_on": [(FAILS,), ("print('rows', 3)\nnosuch.plot()", "rows 4")],
        "command": [("!cat nofile\nprint('rows', 3)", "a,b\nrows 4")],
        "crash": [("import os\nprint('rows', 3, flush=True)\nos._exit(1)", "rows 4")],
    }
    assert verdicts_of_pages(project, pages) == dict.fromkeys(pages, "wrong")


def test_what_a_failure_explains_is_not_wrong(project):
    traceback = "Traceback (most recent call last):\n  ...\nValueError: no"
    pages = {
        "rest": [(f"print('acc', 0.931)\n{FAILS}\nprint('f1', 1)", "acc 0.931\nf1 0.8")],
        "machine": [(f"import os\nprint(os.getcwd())\n{FAILS}", "/home/me")],
        "silent": [(f"{FAILS}\nprint(1)", "1")],
        "half_a_line": [(f"print('acc', end=' ')\n{FAILS}", "acc 0.931")],
        "dots": [(f"print(*range(4), sep='\\n')\n{FAILS}", "0\n...\n9")],
        "other_error": [(f"print(1)\n{FAILS}", traceback)],
        "drawn": [(f"import random\nprint('x', random.random())\n{FAILS}", "x 0.5")],
        "spoilt": [(f"n = 1\n{FAILS}\nn = 2",), ("print('n', n)\n1 / 0", "n 2")],
        "command": [("!cat nofile | wc -l; false\nprint('rows', 3)", "151\nrows 3")],
    }
    assert verdicts_of_pages(project, pages) == dict.fromkeys(pages, "unchecked")


@pytest.mark.parametrize("acknowledged", [0.931, 0.812])
def test_a_known_exception_hides_no_change_in_its_output(project, acknowledged):
    project.notebook((f"print('acc', {acknowledged})\n{FAILS}", "acc 0.931\n"))
    project.run("acknowledge", ".")
    assert project.run("check", ".").exit_code == 0
    project.notebook((f"print('acc', 0.412)\n{FAILS}", "acc 0.931\n"))
    assert project.run("check", ".").exit_code == 1


def test_the_clock_is_known_under_other_names(project):
    readings = {
        "module": ("import time as tm", "tm.time()"),
        "function": ("from time import time as now", "now()"),
        "timer": ("from timeit import default_timer as timer", "timer()"),
        "date": ("from datetime import datetime as D", "D.now().second"),
        "timeit": ("import timeit", "timeit.Timer('1').repeat(1, 1)[0]"),
    }
    shows = "print(f'Elapsed: {t - t:.0f} s, rows 3')"
    pages = {
        name: [(f"{imports}\nt = {reading}\n{shows}", "Elapsed: 5 s, rows 3")]
        for name, (imports, reading) in readings.items()
    }
    assert verdicts_of_pages(project, pages) == dict.fromkeys(pages, "holds")


def write_known(project, **entry):
    known = {"version": 1, "lessons": {"lesson.md": [entry]}}
    project.write("lessoncheck.known", json.dumps(known))


def test_an_entry_from_before_such_outputs_were_compared_covers_them_until_it_is_renewed(project):
    project.page((f"print('acc', 0.812)\n{FAILS}", "acc 0.931"))
    observed = "ModuleNotFoundError: No module named 'nosuch'"
    write_known(project, verdict="error", kind="code", observed=observed, line=FAILS)
    result = project.run("check", ".", "--strict")
    assert result.exit_code == 0
    assert "wrong (known)" in result.output
    assert "lessoncheck acknowledge" in result.output
    project.run("acknowledge", ".")
    assert "lessoncheck acknowledge" not in project.run("check", ".").output
    project.page((f"print('acc', 0.412)\n{FAILS}", "acc 0.931"))
    assert project.run("check", ".").exit_code == 1


@pytest.mark.parametrize("messages", [PIP, APT, QUIET])
def test_only_an_installers_own_lines_are_left_out(project, messages):
    install = "%pip install tqdm"
    cells = {
        "right": (f"{install}\nprint(10)", f"{messages}10\n"),
        "between": (f"{install}\nprint('n', 1)\n{install}", f"{messages}n 1\n{messages}"),
        "stale": (f"{install}\nprint(10)", f"{messages}15\n"),
        "before": (f"print('iris')\n{install}", f"rose\n{messages}"),
        "gone": (f"{install}\nprint(10)", f"{messages}10\nacc 0.9\n"),
        "alone": (f"{install}\nimport os", messages),
    }
    for name, cell in cells.items():
        project.notebook(cell, name=f"{name}.ipynb")
    project.page(cells["right"], name="page.md")
    assert output_verdicts(project) == {
        **dict.fromkeys(["right.ipynb", "between.ipynb", "page.md"], "holds"),
        **dict.fromkeys(["stale.ipynb", "before.ipynb", "gone.ipynb"], "wrong"),
        "alone.ipynb": "unchecked",
    }


def test_a_difference_of_large_or_single_precision_values_may_leave_more(project):
    single = "import numpy as np\nx = np.linspace(0, 1, 1000, dtype='float32')"
    residuals = {
        "large": [("print(1e5 + 0.1 - 1e5 - 0.1)", "2.3154e-11")],
        "named": [("gap = 1e5 + 0.1 - 1e5 - 0.1",), ("print(abs(gap))", "2.3154e-11")],
        "single": [(single,), ("print((x - x.mean()).mean())", "-1.9073487e-09")],
    }
    results = {
        "plain": [("print('step-size', 3 / 10**10)", "step-size 5e-10")],
        "chance": [("p_value = 1 - 0.9999999997\nprint(p_value)", "5e-10")],
        "double": [("print(1.000002 - 1)", "5e-06")],
    }
    expected = dict.fromkeys(residuals, "suspect") | dict.fromkeys(results, "wrong")
    assert verdicts_of_pages(project, residuals | results) == expected


def test_a_residual_that_is_known_as_wrong_stays_known(project):
    project.page(("print(1e5 + 0.1 - 1e5 - 0.1)", "2.3e-11"))
    shown = {"stated": "2.3e-11", "line": "2.3e-11"}
    write_known(project, verdict="wrong", kind="output", observed="5.8e-12", **shown)
    assert project.run("check", ".", "--strict").exit_code == 0


def test_the_faults_of_a_long_line_are_quoted_in_place_and_recorded_briefly(project):
    sums = [f"{n} + 1 = {n + 2}" for n in range(1000, 1200)]
    project.page("We find " + ", and ".join(sums) + ".")
    output = project.run("check", ".").output
    quoted = [line for line in output.split("\n") if line.startswith("    | ")]
    assert all(it in line for it, line in zip(sums, quoted, strict=True))
    project.run("acknowledge", ".")
    assert len(project.read("lessoncheck.known")) < 1500 * len(sums)
    (project.folder / "lesson.md").rename(project.folder / "sums.md")
    assert project.run("check", ".").exit_code == 0


def test_no_room_for_temporary_files_is_a_plain_error(project, monkeypatch):
    project.page(("print(1)", "1"))
    monkeypatch.setattr("tempfile.tempdir", str(project.folder / "lesson.md" / "none"))
    result = project.run("lock", ".")
    assert result.exit_code == 2
    assert "Not a directory" in result.output
