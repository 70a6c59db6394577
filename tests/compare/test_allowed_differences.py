"""Each reason for which an output may differ, next to a wrong output that it must not cover."""

import pytest


def output_verdicts(project):
    findings = project.check()[1]
    return {f["lesson"]: f["verdict"] for f in findings if f["kind"] == "output"}


def test_a_run_time_is_noise_unless_the_lesson_computes_it(project):
    shows = 'print(f"training time: {seconds} s")'
    codes = {
        "computed.md": f"seconds = 5 * 2.5\n{shows}",
        "timed.md": f"import time\nseconds = round(time.time() - time.time())\n{shows}",
        "library.md": "from helper import fit\nfit(verbose=True)",
    }
    project.write("helper.py", "def fit(verbose):\n    print('training time: 0.1 s')")
    for name, code in codes.items():
        project.page((code, "training time: 13.5 s"), name=name)
    assert output_verdicts(project) == {
        "computed.md": "wrong",
        "timed.md": "unchecked",
        "library.md": "unchecked",
    }


def test_an_approximate_output_can_hold_and_a_stray_phrase_excuses_nothing(project):
    pages = {
        "same.md": ("You should see something like this:", 3),
        "other.md": ("Your numbers may vary, but we get:", 4),
        "similar.md": ("The output is similar to that of the tree:", 4),
        "varies.md": ("A forest may vary, but this prints:", 4),
    }
    for name, (said, shown) in pages.items():
        project.page(("print(3)",), said, f"```\n{shown}\n```", name=name)
    assert output_verdicts(project) == {
        "same.md": "holds",
        "other.md": "unchecked",
        "similar.md": "wrong",
        "varies.md": "wrong",
    }


def test_a_remark_under_a_pasted_cell_is_not_a_wrong_output(project):
    page = "Sums\n\nThe next cell shows what we have so far.\n\nx = {}\nprint(x)\n\n{}\n"
    project.write("remark.txt", page.format("1 + 2", "not bad"))
    project.write("label.txt", page.format('"spam"', "not spam"))
    assert output_verdicts(project) == {"remark.txt": "unchecked", "label.txt": "wrong"}


def test_a_number_with_separators_is_quoted_whole_and_fixed_in_place(project):
    project.page(('print(f"rent {1250:,}")', "rent 1,350"), ("print([1, 250])", "[1,350]"))
    found = [(f["column"], f["stated"], f["observed"]) for f in project.check()[1]]
    assert found == [(5, "1,350", "1,250"), (3, "350", "250")]
    project.run("fix", ".")
    assert "rent 1,250" in project.read("lesson.md")


@pytest.mark.parametrize("command", ["check", "outline"])
def test_an_unreadable_file_is_reported_in_a_sentence(project, command):
    project.write("a.ipynb", "")
    first = project.run(command, "a.ipynb").output.split("\n")[0]
    assert first.startswith("a.ipynb: error: The notebook is empty;")
    assert first.endswith(". [unreadable]")


def test_a_broken_function_is_one_error_however_often_it_is_called(project):
    project.page(("def f(x):\n    return x / 0",), ("f(1)",), ("f(2)",), ("3 / 0",))
    assert project.faults() == [(3, "code", "error"), (15, "code", "error")]


def test_blanks_that_are_left_to_the_reader_are_no_faults(project):
    project.write("a.md", "```pycon\n>>> 1 + 1\n?\n>>> k = ?\n>>> k\n3\n>>> 2 + 2\n5\n```\n")
    project.write("b.md", "```pycon\n>>> print(7)\n# Look at what it prints\n```\n")
    assert project.faults() == [(8, "output", "wrong")]


def verdicts_of_pages(project, pages):
    for name, cells in pages.items():
        project.page(*cells, name=f"{name}.md")
    return {name.removesuffix(".md"): it for name, it in output_verdicts(project).items()}


def test_only_what_comes_from_the_clock_is_noise(project):
    start = ("import time\nstart = time.time()",)
    pages = {
        "data": [("print(2, 'films, mean runtime:', 60, 's')", "2 films, mean runtime: 99 s")],
        "label": [start, ("label = 'elapsed'\nprint(label, 60, 's')", "elapsed 99 s")],
        "parameter": [start, ("def show(start):\n    print('row', start)\nshow(3)", "row 8")],
        "global": [start, ("def show():\n    print('row', start)\nstart = 3\nshow()", "row 8")],
        "beside": [start, ("length = 60\nprint(f'runtime: {length} s')", "runtime: 99 s")],
        "loop": [start, ("[print('row', start) for start in [3]];", "row 8")],
        "unpacked": [start, ("start, end = 3, 4\nprint('row', start)", "row 8")],
        "same_word": [
            (f"{start[0]}\nprint('took', time.time() - start)",),
            ("print('the fall took', 2.5)", "the fall took 3.5"),
        ],
        "tool": [("print('Wall time:', 3, 's')", "Wall time: 8 s")],
        "column": [("print({'fit_time': 3})", "{'fit_time': 8}")],
        "library": [("import sklearn\nd = {'fit_time': 3}\nprint(d)", "{'fit_time': 8}")],
        "name": [("fit_time = 12\nprint('Elapsed:', fit_time, 's')", "Elapsed: 15 s")],
        "reused": [start, ("start = 12\nprint('Elapsed:', start, 's')", "Elapsed: 15 s")],
        "own": [("def time():\n    return 3\nprint('time', time())", "time 8")],
        "method": [
            ("from datetime import datetime\nleaves = datetime(2020, 1, 1, 9)",),
            ("print('Departure time', leaves.time())", "Departure time 10:00:00"),
        ],
    }
    assert verdicts_of_pages(project, pages) == dict.fromkeys(pages, "wrong")


def test_a_run_time_that_passes_through_a_function_or_a_list_is_noise(project):
    timer = "import time\ndef timed():\n    start = time.time()\n    return time.time() - start"
    code = "laps = []\nlaps.append(timed())\nprint(f'rows 3, training time: {laps[0]:.0f} s')"
    pages = {f"rows{n}": [(timer,), (code, f"rows {n}, training time: 7 s")] for n in (3, 4)}
    assert verdicts_of_pages(project, pages) == {"rows3": "holds", "rows4": "wrong"}


def test_a_run_time_that_two_runs_round_alike_raises_no_alarm(project):
    project.write("helper.py", "def fit():\n    print('Elapsed: 0.0 s')")
    project.write("film.log", "Elapsed: 0.0 s")
    report = "import time\ndef report(t):\n    print(f'Elapsed: {t:.0f} s')\nstart = time.time()"
    pages = {
        "module": [("import helper\nhelper.fit()", "Elapsed: 7.0 s")],
        "parameter": [(f"{report}\nreport(time.time() - start)", "Elapsed: 7 s")],
        "file": [("import os\nprint(open('film.log').read())", "Elapsed: 7.0 s")],
    }
    assert verdicts_of_pages(project, pages) == dict.fromkeys(pages, "unchecked") | {
        "file": "wrong"
    }


def test_a_shown_warning_hides_no_result(project):
    shown = {
        "bare": "FutureWarning: old\ntest accuracy 0.97\n  f1 (macro) = 0.95",
        "placed": "a.py:1: FutureWarning: old\ntest accuracy 0.97\n  fit(rows)",
        "indented": "a.py:1: FutureWarning: old\n  f1(macro) = 0.95",
        "advice": "a.py:1: UserWarning: old\nIn version 2.0 this call will fail for good.\n  f(1)",
    }
    pages = {name: [("print('rows', 150)", f"{text}\nrows 150")] for name, text in shown.items()}
    assert verdicts_of_pages(project, pages) == dict.fromkeys(pages, "wrong") | {"advice": "holds"}


def test_a_residual_may_differ_and_a_small_result_may_not(project):
    pages = {
        "sum": [("print(0.1 + 0.2 - 0.3)", "2.220446049250313e-16")],
        "zero": [("import math\nprint(math.sin(math.pi))", "0.0")],
        "square": [("print((0.1 + 0.2 - 0.3) ** 2)", "4.9e-32")],
        "power": [("print(0.5 ** 52)", "1.1102230246251565e-16")],
        "charge": [("charge = 1.6e-19",), ("print(2 * charge)", "4.8e-19")],
        "p": [("p_value = 1 / 10**7 / 10**7\nprint(p_value)", "3e-15")],
    }
    expected = dict.fromkeys(pages, "wrong") | dict.fromkeys(["sum", "zero", "square"], "suspect")
    assert verdicts_of_pages(project, pages) == expected


def test_a_notebook_cell_that_stored_nothing_and_now_prints_is_suspect(project):
    figure = {"output_type": "display_data", "metadata": {}, "data": {"text/plain": "<Figure (1)>"}}
    project.notebook(("print(2)", "2\n"), ("print('failed')",), name="silent.ipynb")
    project.notebook(("print('failed')", figure), name="figure.ipynb")
    project.notebook(("print(2)", "2\n"), ("%time x = 1",), name="noise.ipynb")
    project.notebook(("print(2)",), ("print(3)",), name="cleared.ipynb")
    assert output_verdicts(project) == {
        "silent.ipynb": "suspect",
        "figure.ipynb": "suspect",
        "noise.ipynb": "unchecked",
        "cleared.ipynb": "unchecked",
    }


@pytest.mark.parametrize("shown", ["loss 1.35\nacc 0.931", "cost 1.25\nacc 0.931", "acc 0.931"])
def test_a_known_difference_hides_no_other(project, shown):
    page = project.page(("print('loss', 1.25)\nprint('acc', 931 / 1000)", shown))
    project.run("acknowledge", ".")
    assert project.check()[0] == 0
    page.write_text(page.read_text().replace("931 /", "412 /"))
    assert project.check()[0] == 1
