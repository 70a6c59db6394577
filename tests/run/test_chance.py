"""What depends on an unseeded draw is one steady suspect, and hides nothing beside it."""

from running import run_cells, texts

NUMPY = "import numpy as np\n"
WINE = (
    "from sklearn.datasets import load_wine\n"
    "from sklearn.model_selection import cross_val_score, train_test_split\n"
    "from sklearn.svm import SVC\nfrom sklearn.tree import DecisionTreeClassifier as Tree\n"
    "X, y = load_wine(return_X_y=True)\n"
    "A, B, a, b = train_test_split(X, y, random_state=42)"
)
SUSPECT, WRONG = ["suspect"], ["wrong"]
LESSONS = {  # the parts of a page, and the verdicts that ask for attention
    "tree": ([(WINE,), ("print(round(Tree().fit(A, a).score(B, b), 3))", "0.933")], SUSPECT),
    "tree that matches by luck": (
        [(WINE,), ("print(round(Tree().fit(A, a).score(B, b), 3))", "0.956")],
        SUSPECT,
    ),
    "tree that cannot vary": ([(WINE,), ("print(Tree().fit(X, y).score(X, y))", "1.0")], []),
    "wrong whatever the tree": ([(WINE,), ("print(Tree().fit(X, y).score(X, y))", "0.9")], WRONG),
    "unused seed": ([(WINE,), ("!true",), ("print(SVC().fit(A, a).score(B, b))", "0.1")], WRONG),
    "workers": ([(WINE,), ("cross_val_score(Tree(), X, y, n_jobs=2).mean()", "0.5")], SUSPECT),
    "coin": ([("import random\nprint(random.choice(['heads', 'tails']))", "heads")], SUSPECT),
    "bits": ([(NUMPY + "np.random.randint(2, size=(40, 1))[:, :1].tolist()", "[[0]]")], SUSPECT),
    "own generator": ([("import random\nrandom.Random().random()", "0.5")], SUSPECT),
    "legacy generator": ([(NUMPY + "np.random.RandomState().rand()", "0.5")], SUSPECT),
    "seeded copies": (
        [
            ("!true",),
            (NUMPY + "import copy\ncopy.deepcopy(np.random.RandomState(0)).rand()", "0.5488"),
        ],
        [],
    ),
    "second draw": (
        [("import random\nrandom.random();",), (NUMPY + "np.random.default_rng().random()", "0.5")],
        SUSPECT,
    ),
    "through an alias": (
        [("import random\na = b = [0]\na[0] = random.random()",), ("print(b)", "[0.5]")],
        SUSPECT,
    ),
    "system": ([("import uuid\nprint(uuid.uuid4().int)", "1")], SUSPECT),
    "set": ([("print(list(set('abcdefghij')))", "['a']")], SUSPECT),
    "shape beside it": (
        [(NUMPY + "x = np.random.rand(3)\nprint(x[0])\nprint(len(x))", "0.5\n4")],
        SUSPECT + WRONG,
    ),
    "set, and a thread that outlasts the lesson": (
        [
            ("import threading, time\nthreading.Thread(target=time.sleep, args=[60]).start()",),
            ("print(list(set('abcdefghij')))", "['a']"),
        ],
        SUSPECT,
    ),
    "clock": ([("import time\nxs = [time.time()]\nprint(xs[0] % 1)", "0.123456")], []),
    "pins": (
        [
            ("import random\nx, n = random.random(), 2",),
            "It is 0.123<!-- = x --> of 3<!-- = n -->.",
        ],
        SUSPECT + WRONG,
    ),
    "pin that draws": ([("import random",), "It is 0.123<!-- = random.random() -->."], SUSPECT),
    "value beside it": (
        [("import random\nprint('n:', 2, 'x:', random.random())", "n: 3 x: 0.5")],
        SUSPECT + WRONG,
    ),
    "assertions": ([("import random",), *[("assert random.random() < 0.9",)] * 9], SUSPECT),
    "forked workers": (
        [
            (NUMPY + "def draw(_):\n    return np.random.default_rng().random()",),
            ("import multiprocessing\nmultiprocessing.Pool(1).map(draw, [0])", "[0.5]"),
        ],
        SUSPECT,
    ),
    "draw that a failure skipped": (
        [
            ("import random\nrandom.seed(0)",),
            ("absent + random.random()",),
            ("print(round(random.random(), 3))", "0.758"),
            ("random.seed(0)\nprint(round(random.random(), 3))", "0.758"),
        ],
        ["error", "wrong"],
    ),
    "test that five seeds pass": (
        [("import random\nx = random.random()",), "It is large.<!-- ? x > 0.1 -->"],
        SUSPECT,
    ),
    "shown result that five seeds give": (
        [("import random\nprint(random.random() > 0.1)", "True")],
        SUSPECT,
    ),
    "shown result that five seeds miss": (
        [("import random\nprint(random.random() > 0.1)", "False")],
        SUSPECT,
    ),
    "tie past a slow cell": (
        [
            ("import random, time\n%timeit -q -n1 -r1 time.sleep(4)",),
            ("print(random.random() > 0.01)", "False"),
        ],
        SUSPECT,
    ),
    "log of a slow search": (
        [
            ("import random, time\n%timeit -q -n1 -r1 time.sleep(4)",),
            ("print('tried', random.sample(range(99), 3))", "[CV] tried two"),
        ],
        SUSPECT,
    ),
    "size past a cell that only looks slow": (
        [
            ("import random\n%timeit -q -n1 -r1 pass",),
            ("xs = random.sample(range(99), 9)\nprint(len(xs))", "8"),
            "There are 7<!-- = len(xs) -->.",
        ],
        WRONG + WRONG,
    ),
    "loose tie past such a cell": (
        [("import random\n%timeit -q -n1 -r1 pass",), ("print(random.random() > 0.3)", "False")],
        SUSPECT,
    ),
    "never shown": ([("import random\nx = random.random()",), ("print(1)", "1")], []),
}


def attention(findings):
    return [it["verdict"] for it in findings if it["verdict"] not in ("holds", "unchecked")]


def test_each_lesson_gets_its_verdict_on_every_check(project):
    for name, (parts, _) in LESSONS.items():
        project.page(*parts, name=f"{name}.md")
    _, findings = project.check(".", "--no-cache")
    found = {
        name: attention(it for it in findings if it["lesson"] == f"{name}.md") for name in LESSONS
    }
    assert found == {name: verdicts for name, (_, verdicts) in LESSONS.items()}

    _, again = project.check("tree.md", "coin.md", "pins.md", "--no-cache")
    assert all(finding in findings for finding in again)
    named = [it["message"] for it in again if it["rule"] == "reproducibility"]
    assert any("DecisionTreeClassifier.fit at line 11" in message for message in named)


def test_a_draw_in_the_prelude_counts(project):
    project.write("setup.py", "import random\nx = random.random()")
    project.page(("print(x)", "0.5"))
    assert attention(project.check("lesson.md", "--prelude", "setup.py")[1]) == SUSPECT


def test_fix_stores_nothing_that_chance_decided(project):
    page = project.page(("import random\nprint(random.random())", "0.5"))
    before = page.read_text()
    project.run("fix", "lesson.md")
    assert page.read_text() == before


def test_a_warm_start_draws_what_a_fresh_one_does(tmp_path):
    cells = (
        "import random, numpy as np, scipy.stats, sklearn.tree",
        "random.random(), random.Random().random(), "
        "np.random.rand(), np.random.default_rng().random()",
    )
    warm, fresh = (texts(run_cells(tmp_path, *cells, plain=plain)) for plain in (False, True))
    assert warm == fresh
    assert len(set(warm[1].split())) == 4
