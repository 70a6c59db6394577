import pytest

from read.support import code_cell, notebook, read, running, shown, skipped, stream, text_cell


def fenced(source, info="python"):
    return read("a.md", f"```{info}\n{source}\n```\n")


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("model = ...", "placeholder"),
        ("fit(X, y, ...)", "placeholder"),
        ("fit(X, depth=3, ...)", "placeholder"),
        ("...\nplot(x)", "placeholder"),
        ("def score(x):\n    ...", "placeholder"),
        ("class Model:\n    def fit(self):\n        self.w = ...", "placeholder"),
        ("for x in y:\n    f(x)\nreturn x", "function or loop"),
        ("key = <your key>", "placeholder"),
        ("depth = ____", "placeholder"),
        ("def fit(X, y)", "signature"),
        ("sklearn.svm.SVC(*, C=1.0)", "signature"),
        ("range(start, stop[, step])", "signature"),
        ("fit(X: Array) -> Model", "signature"),
        ("for row in rows:", "longer statement"),
        ("def f(x):\n    # your code here", "longer statement"),
        ("else:\n    x = 1", "longer statement"),
        ("@cache", "longer statement"),
        ('"depth": [1, 2],', "longer statement"),
        ("depth=3, seed=0,", "longer statement"),
        ("return x", "function or loop"),
        ("self.w = 0", "function or loop"),
        ("pip install numpy", "installs"),
        ("%pip install -q numpy", "installs"),
        ("!{sys.executable} -m pip install numpy", "installs"),
        ("$ python train.py", "shell"),
        ("jupyter lab", "shell"),
        ('--8<-- "train.py"', "no such file"),
    ],
)
def test_fragments_are_skipped_with_their_reason(source, reason):
    assert reason in skipped(fenced(source))[source]


@pytest.mark.parametrize(
    "source",
    [
        "print(x",
        "x = = 1",
        "def f(x)\n    return x",
        "for x in y:\nprint(x)",
        "x = 1\n    y = 2",
        "print 'old'",
        'print("Training...)',
        "if x = 1:\n    pass",
        "y = x[..., 0] +",
        "print(a<b>c",
        "fit(X, y",
        "cat = 1 2",
        "print(undefined)",
        "y = x[..., 0]",
        "size: tuple[int, ...] = ()",
        "class P(Protocol):\n    def f(self): ...",
        'print("Training...")',
        "await work()",
        "class Model:\n    def fit(self):\n        ...\nprint(1)",
        "try:\n    f()\nexcept KeyError:\n    ...",
        "def f(x: int) -> int\n    return x",
        "fit({'k': 1, x: y)",
        "def f(x):\n    y = x\nreturn y",
        "for x in y:\n    f(x)\nbreak",
        "self = Model()\nself.w = 2",
    ],
)
def test_typos_and_whole_cells_are_run(source):
    assert running(fenced(source)) == [source]


def test_a_declared_cell_runs_whatever_it_holds():
    assert running(fenced("for row in rows:", "{code-cell}")) == ["for row in rows:"]


def test_an_install_does_not_take_the_rest_of_its_cell_with_it():
    cell = code_cell("import os\n!pip install tqdm\nprint(1)", stream("Collecting tqdm\n1\n"))
    lesson = read("a.ipynb", notebook(cell))
    assert running(lesson) == ["import os\npass\nprint(1)"]


def test_a_quiet_install_leaves_the_output_to_be_compared():
    lesson = read("a.ipynb", notebook(code_cell("%pip install -q tqdm\nprint(1)", stream("1\n"))))
    assert lesson.blocks[lesson.blocks[-1].code].ignore_output is None


def test_an_install_line_inside_a_string_is_only_text():
    source = 'help = """\npip install tqdm\n"""'
    assert running(fenced(source)) == [source]


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("z = weight * x", "`weight`"),
        ("import no_such_module", "`no_such_module`"),
        ("x = 5", "change `x`"),
    ],
)
def test_an_unlabelled_block_runs_only_if_it_is_safe(source, reason):
    page = "```python\nx = 1\n```\n\n```\n{}\n```\n\n```python\nprint(x)\n```\n"
    assert reason in skipped(read("a.md", page.format(source)))[source]
    assert "y = x + 1" in running(read("a.md", page.format("y = x + 1")))


def test_a_transcript_between_cells_is_checked_unless_it_would_disturb_them():
    lesson = read(
        "a.ipynb",
        notebook(
            code_cell("import math\nx = 1", count=None),
            text_cell("```python\n>>> x + 1\n2\n>>> math.floor(2.5)\n2\n```"),
            text_cell("```python\n>>> x = 7\n```"),
            code_cell("math.exp(x)", count=None),
        ),
    )
    assert running(lesson) == ["import math\nx = 1", "x + 1", "math.floor(2.5)", "math.exp(x)"]
    assert shown(lesson)["x + 1"] == "2"
