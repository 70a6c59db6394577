import pytest

from lessoncheck.model.run import Probe
from lessoncheck.run.worker.read_only import only_reads
from running import run_cells, texts

MODULE = "probing.py"
PROBING = "def value(namespace, expression):\n    return eval(expression, namespace)\n"


def probed(folder, cells, expressions, **options):
    (folder / MODULE).write_text(PROBING)
    probes = [
        Probe(str(number), after, "probing:value", expression, expression)
        for number, (after, expression) in enumerate(expressions)
    ]
    run = run_cells(folder, *cells, probes=probes, **options)
    return run, [run.answers.get(probe.key) for probe in probes]


def test_a_probe_sees_the_namespace_at_its_place(tmp_path):
    _, answers = probed(tmp_path, ["x = 1", "x = 2"], [(2, "x"), (0, "x"), (1, "x"), (1, "{x}")])
    assert (answers[0], answers[2]) == (2, 1)
    assert (answers[1].name, answers[3].name) == ("NameError", "TypeError")


THREAD = "\nimport threading\nthreading.Thread(target=threading.Event().wait, daemon=True).start()"


@pytest.mark.parametrize("extra", ["", THREAD], ids=["in a fork", "on copies"])
def test_a_probe_changes_nothing(extra, tmp_path):
    setup = (
        "import random, numpy as np\nrandom.seed(0)\nnp.random.seed(0)\n"
        "xs, rng = [1, 2], np.random.default_rng(0)\n"
        "def draw():\n    return [xs.pop(), rng.random(), random.random(), np.random.rand()]"
    )
    run, answers = probed(
        tmp_path,
        [setup + extra, "print(draw(), 'y' in dir())"],
        [(1, "draw()"), (1, "print('noise') or display(1) or (y := draw())")],
    )
    assert answers[0] == answers[1]
    assert texts(run) == ["", f"{answers[0]} False\n"]


def test_a_probe_that_crashes_hangs_or_reads_leaves_the_lesson_whole(tmp_path):
    run, answers = probed(
        tmp_path,
        [f"import os, time\nsource = open('{MODULE}')", "source.read(3)"],
        [(1, "source.read(9)"), (1, "os._exit(4)"), (1, "time.sleep(600)")],
        timeout=4,
    )
    assert [answers[0], answers[1].name, answers[2].name] == ["def value", "Crash", "Timeout"]
    assert (texts(run), run.stopped) == (["", "'def'"], None)


def test_a_probe_can_refit_a_model_that_uses_openmp(tmp_path, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    fit = (
        "import numpy as np\nfrom sklearn.cluster import KMeans\n"
        "X = np.random.default_rng(0).random((2000, 2))\nmodel = KMeans(2).fit(X)"
    )
    refit = "len(model.set_params(n_clusters=3).fit(X).cluster_centers_)"
    run, answers = probed(tmp_path, [fit, "model.n_clusters"], [(1, refit)], plain=True)
    assert (answers, texts(run)) == ([3], ["", "2"])


@pytest.mark.parametrize(
    ("expression", "spared"),
    [
        ("round(100 * scores[0] / total, 1)", True),
        ("array.mean() - array[1:].max(0) ** 2", True),
        ("len(table['a'])", True),
        ("scores.pop()", False),
        ("array.sum(0, None, array)", False),
        ("array.sum(out=array)", False),
        ("sum(stream)", False),
        ("counts['new']", False),
        ("(total := 0)", False),
        ("9 ** 9 ** 9", False),
        ("exit()", False),
    ],
)
def test_only_plain_reading_is_spared_a_fork(expression, spared):
    import collections

    import numpy as np

    namespace = {
        "scores": [np.float64(1)],
        "total": 2,
        "array": np.ones(3),
        "table": {"a": (1, 2)},
        "stream": iter([1]),
        "counts": collections.defaultdict(int),
    }
    assert only_reads(expression, namespace) == spared


def test_a_probe_can_use_a_model_that_remembers_its_thread_count(tmp_path, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    fit = (
        "import numpy as np\nfrom sklearn.cluster import KMeans\n"
        "X = np.arange(2000.0).reshape(-1, 1)\nmodel = KMeans(1).fit(X)"
    )
    score = "round(model.score(X))"
    run, answers = probed(tmp_path, [fit, score], [(1, score), (2, score)], timeout=40)
    assert answers == [int(texts(run)[1])] * 2


@pytest.mark.parametrize("hang", ["while True: pass", "time.sleep(99)"])
def test_a_probe_that_hangs_without_a_fork_is_its_own_error(hang, tmp_path):
    stubborn = "    except BaseException:\n        time.sleep(99)"
    slow = f"import time\ndef slow():\n    try:\n        {hang}\n{stubborn}"
    run, answers = probed(tmp_path, [slow + THREAD, "1"], [(1, "slow()"), (2, "[2]")], timeout=3)
    assert (answers[0].name, answers[1]) == ("Timeout", [2])
    assert (texts(run)[1], run.stopped) == ("1", None)


def test_a_probe_is_not_forked_away_from_the_threads_of_an_unknown_library(tmp_path):
    start = (
        "import ctypes, os\nlibc, thread = ctypes.CDLL('libc.so.6'), ctypes.c_ulong()\n"
        "libc.pthread_create(ctypes.byref(thread), None, libc.pause, None)\nown = os.getpid()"
    )
    _, answers = probed(tmp_path, [start], [(1, "os.getpid() == own")])
    assert answers == [True]
