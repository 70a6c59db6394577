from dataclasses import replace

import pytest

from lessoncheck.model.lesson import Code, Emission, Lesson, Output, Place
from lessoncheck.run.pool import run_lessons
from lessoncheck.run.stored import stored_run
from running import request_for, run_all, run_cells, text_of, texts


def prompt(text):
    return Code(text=text, line=1, session=True)


def test_stored_outputs_become_a_run(tmp_path):
    parts = (Emission("result", "2"),)
    blocks = (
        Code(text="print(1)", line=1),
        Output(text="1", line=3, code=0),
        Code(text="2", line=5),
        Output(text="2", line=7, code=2, stored=parts),
    )
    run = stored_run(Lesson(tmp_path / "a.md", "markdown", blocks))
    assert not run.executed
    assert {index: cell.emissions for index, cell in run.cells.items()} == {
        0: (Emission("stdout", "1\n"),),
        2: parts,
    }


def test_sessions_behave_as_the_prompt_does(tmp_path):
    sources = [
        "for n in range(2):\n    n",
        "_ + 10",
        "{'b': list(range(30)), 'a': int}",
        "1; 2",
        "_ = 'mine'",
        "5",
        "_",
    ]
    run = run_cells(tmp_path, *map(prompt, sources))
    plain_repr = repr({"b": list(range(30)), "a": int})
    assert texts(run) == ["01", "11", plain_repr, "12", "", "5", "'mine'"]


def test_a_figure_is_built_up_over_a_session(tmp_path):
    sources = ["import matplotlib.pyplot as plt", "_ = plt.plot([1])", "_ = plt.title('One')"]
    run = run_cells(tmp_path, *map(prompt, sources))
    assert [part.drawn for cell in run.cells.values() for part in cell.emissions] == [("One",)]


def test_skipped_cells_and_fresh_namespaces(tmp_path):
    (tmp_path / "host.py").write_text("given = 7\nprint('from the prelude')")
    run = run_cells(
        tmp_path,
        "x = given",
        Code(text="x = 0", line=1, skip="marked"),
        "x",
        Code(text="given, 'x' in dir()", line=1, fresh_namespace=True),
        prelude=tmp_path / "host.py",
    )
    assert {index: text_of(cell) for index, cell in run.cells.items()} == {
        0: "",
        2: "7",
        3: "(7, False)",
    }


def test_a_failing_prelude_is_named(tmp_path):
    (tmp_path / "host.py").write_text("\n1 / 0")
    run = run_cells(tmp_path, "1", prelude=tmp_path / "host.py")
    assert (run.cells, run.stopped.name, run.stopped.place) == ({}, "PreludeError", None)
    assert "host.py failed at line 2 with ZeroDivisionError" in run.stopped.message


def test_the_working_folder(tmp_path):
    (tmp_path / "data").mkdir()
    where = "import os\nprint(os.path.basename(os.getcwd()), end='')"
    own, given, missing = run_lessons(
        [
            request_for(tmp_path, where, cwd=cwd)
            for cwd in (None, tmp_path / "data", tmp_path / "nowhere")
        ]
    )
    assert (texts(own), texts(given)) == ([tmp_path.name], ["data"])
    assert "nowhere" in missing.stopped.message


def test_pages_and_scripts_run_as_scripts_do(tmp_path):
    request = request_for(
        tmp_path,
        "import asyncio\nasyncio.run(asyncio.sleep(0, 1))",
        "await asyncio.sleep(0, 2)",
        "__file__.endswith('lesson.md')",
        "import ctypes, os\nprint('a')\nos.system('echo b')\nctypes.CDLL(None).printf(b'c');",
        "left_open = open('notes.txt', 'w')\nleft_open.write('kept');",
    )
    (run,) = run_lessons([replace(request, lesson=replace(request.lesson, format="percent"))])
    assert texts(run) == ["1", "2", "True", "a\nb\nc", ""]
    assert (tmp_path / "notes.txt").read_text() == "kept"


def test_figures_carry_their_words_and_fail_when_they_cannot_be_drawn(tmp_path):
    run = run_cells(
        tmp_path,
        "import matplotlib.pyplot as plt\nplt.plot([1], label='loss 0.25')\nplt.legend()\n"
        "plt.title('R² = 0.91')\nplt.annotate('best', (0, 1))\nplt.suptitle('All');",
        r"plt.title(r'$\nosuchcommand$');",
        "print('on')",
    )
    (figure,) = run.cells[0].emissions
    assert set(figure.drawn) == {"R² = 0.91", "loss 0.25", "best", "All"}
    assert figure.rich["image/png"].startswith("iVBOR")
    assert (run.cells[1].failure.name, run.cells[1].failure.place.line) == ("ValueError", 200)
    assert text_of(run.cells[2]) == "on\n"


FAILURES = {
    "in an earlier cell's function": ("\nhalf(None)", "TypeError", 102),
    "after blank lines": ("\n\nx = 1\nmissing", "NameError", 3),
    "in a library": ("import json\njson.loads('{')", "JSONDecodeError", 1),
    "syntax": ("x = 1\ny = (2 +* 3)", "SyntaxError", 1),
    "indentation": ("if x:\n    a = 1\n  b = 2", "IndentationError", 2),
    "found by the compiler": ("x = 1\nreturn x", "SyntaxError", 1),
    "in a timed cell": ("%%time\nx = 1\n1 / 0", "ZeroDivisionError", 2),
    "after a continued magic": ("%env A=\\\n1\nx = 2\n1 / 0", "ZeroDivisionError", 3),
    "unknown magic": ("x = 1\n%nosuchmagic", "UsageError", 1),
    "recursion": ("def down():\n    down()\ndown()", "RecursionError", 1),
    "coloured": ("raise ValueError('\\x1b[31mred\\x1b[0m')", "ValueError", 0),
    "at the prompt": (prompt("for n in [0]:\n    1 / n"), "ZeroDivisionError", 1),
    "syntax at the prompt": (prompt("1 +"), "SyntaxError", 0),
    "input": ("x = 1\ninput()", "StdinNotImplementedError", 1),
    "exit": ("raise SystemExit(1)", "SystemExit", 0),
}


@pytest.fixture(scope="module")
def failures(tmp_path_factory):
    cells = ["# halves\ndef half(x):\n    return x / 2", *(case[0] for case in FAILURES.values())]
    run = run_cells(tmp_path_factory.mktemp("failures"), *cells)
    return {name: (index, run.cells[index].failure) for index, name in enumerate(FAILURES, start=1)}


@pytest.mark.parametrize("case", FAILURES)
def test_a_failure_points_into_the_lesson(case, failures):
    index, failure = failures[case]
    _, name, line = FAILURES[case]
    line = line if line > 100 else 100 * (index + 1) + line
    assert (failure.name, failure.place) == (name, Place(None, line))
    assert f'lesson.md", line {line}' in failure.traceback
    assert not any(word in failure.traceback for word in ("IPython", "lessoncheck/", "\x1b"))
    assert failure.traceback.count("\n") < 60


def test_a_notebook_failure_names_cell_and_line(tmp_path):
    failure = run_cells(tmp_path, "1", "x = 1\n1 / 0", name="a.ipynb").cells[1].failure
    assert failure.place == Place(2, 2)
    assert 'a.ipynb", cell 2, line 2, in <module>\n    1 / 0\n' in failure.traceback


NUMPY = "import numpy as np\n"
DRAWS = {
    "global": (["import random\nx = 1\nrandom.random()"], 102),
    "seeded": (["import random\nrandom.seed(1)\nrandom.random()"], None),
    "seeded too late": (["from random import *\nrandom()\nseed(1)"], 101),
    "numpy": ([NUMPY, "for n in range(2):\n    x = 1\n    np.random.rand()"], 202),
    "numpy seeded": ([NUMPY + "np.random.seed(0)", "np.random.rand()"], None),
    "by an import": (["import rich.style"], None),
    "numpy unused": ([NUMPY + "import numpy.random"], None),
    "generator": ([NUMPY + "rng = np.random.default_rng()"], 101),
    "generator seeded": ([NUMPY + "np.random.default_rng(0).random()"], None),
    "legacy seeded": ([NUMPY + "np.random.RandomState(0).rand()"], None),
    "never called": ([NUMPY + "def f():\n    np.random.default_rng()"], None),
    "called": ([NUMPY + "def f():\n    np.random.default_rng()", "f()"], 102),
    "at the prompt": ([prompt("import random"), prompt("random.random()")], 200),
}


@pytest.fixture(scope="module")
def draws(tmp_path_factory):
    folder = tmp_path_factory.mktemp("draws")
    return run_all({name: request_for(folder, *cells) for name, (cells, _) in DRAWS.items()})


@pytest.mark.parametrize("case", DRAWS)
def test_the_first_unseeded_draw_is_found(case, draws):
    found = [draw.call.line for cell in draws[case].cells.values() for draw in cell.draws]
    assert found == ([DRAWS[case][1]] if DRAWS[case][1] else [])


def test_a_wide_frame_at_the_prompt_fits_80_columns_in_any_terminal(tmp_path, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    sources = ["import pandas as pd", "pd.DataFrame([[10**9] * 12])"]
    header, row, *_ = texts(run_cells(tmp_path, *map(prompt, sources)))[1].split("\n")
    assert "..." in row
    assert len(header) <= 80
