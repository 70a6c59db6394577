"""The processes behind `n_jobs` are watched as the lesson's own is."""

import pytest

from projects import COUNTS

POOL = (
    "import os, random, numpy as np\nfrom joblib import Parallel, delayed\n"
    "def each(task):\n    return Parallel(2)(delayed(task)() for _ in range(4))\n"
)
WINE = (
    "from sklearn.datasets import load_wine\nfrom sklearn.model_selection import GridSearchCV\n"
    "from sklearn.tree import DecisionTreeClassifier as Tree\nX, y = load_wine(return_X_y=True)\n"
)
SEARCH = (
    "print(GridSearchCV(Tree(random_state=0), {'max_depth': [1]}, n_jobs=2).fit(X, y).best_params_)"
)


@pytest.mark.parametrize(
    ("code", "shown"),
    [
        (WINE + SEARCH, "{'max_depth': 1}"),
        (POOL + "big = np.ones(500_000)\nprint(sum(each(lambda: big.sum())))", "2000000.0"),
    ],
)
def test_workers_that_only_compute_leave_a_lesson_cached(project, code, shown):
    project.page((f"{COUNTS}\n{code}", shown))
    assert [project.faults("lesson.md") for _ in range(2)] == [[], []]
    assert project.read("runs.log") == "x"


@pytest.mark.parametrize(
    "task",
    [
        "open('d').read()",
        "os.path.getsize('d')",
        "len(os.listdir('sub'))",
        "os.popen('cat d').read()",
        "__import__('local').n",
        "os.environ['SEEN']",
    ],
)
def test_a_change_that_only_a_worker_sees_is_noticed(project, monkeypatch, task):
    def set_all(n):
        project.write("d", str(n))
        project.write(f"sub/{n}", "")
        project.write("local.py", f"n = {n}")

    monkeypatch.setenv("SEEN", "1")
    set_all(1)
    project.page((POOL + f"print(each(lambda: {task})[0])", "1"))
    assert project.check("lesson.md")[0] == 0
    if "SEEN" in task:
        monkeypatch.setenv("SEEN", "22")
    else:
        set_all(22)
    assert project.check("lesson.md")[0] == 1


@pytest.mark.parametrize(
    "draw", ["np.random.rand()", "random.random()", "np.random.default_rng().random()"]
)
def test_a_draw_in_a_worker_is_heard_though_the_output_matches(project, draw):
    project.page((POOL,), (f"print(each(lambda: {draw} > 0.15)[0])", "True"))
    (finding,) = (it for it in project.check("lesson.md")[1] if it["verdict"] == "suspect")
    assert finding["rule"] == "reproducibility"


def test_workers_draw_apart_and_keep_their_own_seeds(project):
    project.page(
        (POOL + "print(len({*each(lambda: np.random.rand())}))", "4"),
        ("print(each(lambda: np.random.seed(0) or np.random.rand())[0])", "0.1"),
    )
    assert [verdict for _, _, verdict in project.faults("lesson.md")] == ["wrong"]
