"""A lesson's own functions, held to the reference with no wiring."""

import socket
import subprocess
import sys

import pytest

NUMPY = "import numpy as np\n"
SPLIT = """def train_test_split(X, y, test_size, seed):
    order = np.random.RandomState(seed).permutation(len(X))
    cut = int(len(X) * test_size)
    test, train = order[:cut], order[cut:]
    return X[train], X[test], y[train], y[test]"""
SCALER = """class StandardScaler:
    def fit(self, X):
        self.mean, self.std = X.mean(axis=0), X.std(axis=0)
    def transform(self, X):
        return (X - self.mean) / self.std"""
GRADIENT = """def loss(X, y, w, b):
    return np.mean((X @ w + b - y) ** 2)
def gradient(X, y, w, b):
    gap = X @ w + b - y
    return 2 * X.T @ gap / len(y), 2 * gap.mean()"""
# A right function, the convention that it follows, and a change that makes it wrong.
CASES = [
    ("def mse(y, p): return np.mean((y - p) ** 2)", "", "mean", "sum"),
    ("def mse_loss(y, p): return np.mean((y - p) ** 2) / 2", "half MSE", "** 2", "* 2"),
    ("def mse(X, y, w): return np.mean((X @ w - y) ** 2)", "linear", "- y", "+ y"),
    ("rmse = lambda a, b: np.sqrt(np.mean((a - b) ** 2))", "", "np.sqrt", ""),
    ("def mae(a, b): return sum(abs(p - q) for p, q in zip(a, b)) / len(a)", "", "abs", ""),
    ("def r2(y, y_hat): return 1 - np.mean((y - y_hat) ** 2) / np.var(y)", "", "r(y)", "r(y_hat)"),
    ("def r2(y, p): return 100 - 100 * np.mean((y - p) ** 2) / np.var(y)", "percent", "0 -", "0 +"),
    ("def accuracy(y, p): return round(100 * np.mean(y == p), 1)", "percent", "==", "!="),
    ("def accuracy(out, y): return np.mean(out.argmax(1) == y)", "scores", "argmax", "argmin"),
    ("def precision(y, pred): return (y * pred).sum() / pred.sum()", "", "/ pred", "/ y"),
    ("def recall(tp, fp, fn): return tp / (tp + fn)", "", "+ fn", "+ fp"),
    ("def tpr(tp, fn): return tp / (tp + fn)", "", "+ fn", "+ 2 * fn"),
    ("def f1(precision, recall): return 2 / (1 / precision + 1 / recall)", "", "2 /", "1 /"),
    ("class Net:\n    def _sigmoid(self, z): return 1 / (1 + np.exp(-z))", "", "-z", "z"),
    (
        "def sigmoid(x, deriv=False): return x * (1 - x) if deriv else 1 / (1 + np.exp(-x))",
        "output",
        "1 - x",
        "1 + x",
    ),
    ("def tanh_prime(x): return 1 - np.tanh(x) ** 2", "", "** 2", ""),
    ("def softmax(z): return np.exp(z) / np.exp(z).sum(1, keepdims=True)", "", "True", "False"),
    ("def entropy(p): return -np.sum(p * np.log(p))", "nats", "-np", "np"),
    ("def gini(y): return 1 - sum((y.count(c) / len(y)) ** 2 for c in set(y))", "", "1 - ", ""),
    ("def distance(a, b): return np.sqrt(np.sum((a - b) ** 2))", "Euclidean", "a - b", "a + b"),
    ("def normalize(x): return (x - x.min()) / (x.max() - x.min())", "0 to 1", "() - x.min", ""),
    ("def f(x, y): return x * x * y\ndef df(x, y): return 2 * x * y, x * x", "", ", x * x", ", x"),
    ("def mae(y, p): return abs(y - p).sum() / len(y)", "", "sum", "mean"),
    (
        "def normalize(X): return np.c_[X[:, 0], (X / X.std(0) - X.mean(0) / X.std(0))[:, 1:]]",
        "first column",
        " - ",
        " + ",
    ),
    (GRADIENT.replace("X @ w", "w * X").replace("X.T @", "X @"), "one feature", "2 * X", "-2 * X"),
    (SCALER, "z-scores", "X - self.mean", "X - X.mean(axis=0)"),
    (GRADIENT, "slope of `loss`", "2 * gap.mean()", "gap.sum()"),
    (SPLIT, "", "cut:", "cut + 1:"),
    (SPLIT, "", "y[train], y[test]", "y[cut:], y[:cut]"),
    (SPLIT, "", "test, train =", "train, test ="),
]


def functions(project, *arguments):
    return [it for it in project.check(*arguments)[1] if it["kind"] == "function"]


def test_right_functions_hold_and_name_their_convention(project):
    project.page((NUMPY,), *((code,) for code, *_ in CASES))
    found = functions(project)
    assert [it["message"] for it in found if it["verdict"] != "holds"] == []
    for finding, (_, convention, *_) in zip(found, CASES, strict=True):
        assert convention in finding["message"]


def test_wrong_functions_are_doubted_with_a_snippet_that_fails_until_they_are_mended(project):
    project.page((NUMPY,), *((code.replace(old, new),) for code, _, old, new in CASES))
    found = functions(project)
    assert [it["message"] for it in found if it["verdict"] != "suspect"] == []
    for finding, (code, convention, *_) in zip(found, CASES, strict=True):
        with pytest.raises(AssertionError):
            exec(finding["snippet"], {})
        call = finding["snippet"].rpartition("\n\n")[2]
        if not convention:  # a wrong function does not show which one it meant
            exec(f"{NUMPY}{code}\n{call}", {})


def test_the_counterexample_is_small_steady_cached_and_on_the_def(project):
    code = "open('runs', 'a').write('x')\n\ndef mse(a, b):\n    return ((a - b) ** 2).sum()"
    project.page((code,))
    (first,) = functions(project)
    assert first["line"] == 4
    assert first["detail"].startswith("mse(np.array([0.0, 0.0]), np.array([0.0, 1.0]))")
    assert functions(project) == functions(project, ".", "--no-cache") == [first]
    assert project.read("runs") == "xx"


def test_a_doubt_does_not_stop_fix(project):
    project.page(("def mae(a, b): return sum(a - b)\nprint(1 + 1)", "3"))
    project.run("fix", ".")
    assert [kind for _, kind, _ in project.faults()] == ["function"]


@pytest.mark.parametrize(
    ("code", "right", "wrong"),
    [
        (
            "def softmax(z): return np.exp(z) / np.exp(z).sum()",
            "z = np.ones(3)\nsoftmax(z)",
            "z = np.ones((2, 3))\nsoftmax(z)",
        ),
        (
            "def accuracy(a, b): return np.mean(a == b)",
            "a = b = np.array([1, 0])\naccuracy = accuracy(a, b)",
            "a = b = [1, 0]\naccuracy = accuracy(a, b)",
        ),
        (
            "def recall(a, b): return (a * b).sum() / a.sum()\ny_test = y_pred = np.ones(2)",
            "recall(y_test, y_pred)",
            "recall(y_pred, y_test)",
        ),
    ],
)
def test_the_lessons_calls_say_what_a_function_must_handle(project, code, right, wrong):
    project.page((NUMPY + code,), (right,), name="a.md")
    project.page((NUMPY + code,), (wrong,), name="b.md")
    assert [it["verdict"] for it in functions(project)] == ["holds", "suspect"]


def test_another_meaning_of_a_name_is_not_doubted(project):
    others = """def mse(left, right): return np.var(left) + np.var(right)
def mse(x, y, w, b): return np.mean((w * x + b - y) ** 2)
def accuracy(correct, total): return correct / total
def recall(actual, predicted): return len(set(actual) & set(predicted)) / len(actual)
def f1(x, y): return x**2 + y
def f_score(y, y_pred): return np.var(y_pred) / np.var(y - y_pred)
def logistic(x): return 3.7 * x * (1 - x)
def entropy(sigma): return np.log(2 * np.pi * np.e * sigma**2) / 2
def distance(w, x): return abs(w @ x) / np.linalg.norm(w)
def normalize(x): return 255 * (x - x.min()) / (x.max() - x.min())
def split_data(data): return data[:, :1], data[:, 1:]
def split(X, p): random.shuffle(X); k = int(p * len(X)); return X[:k], X[k:]"""
    project.page((f"{NUMPY}import random\n{others}",))
    assert [it["verdict"] != "suspect" for it in functions(project)] == [True] * 11


def test_a_method_that_applies_its_weights_is_a_model_and_no_faulty_activation(project):
    template = "class Model:\n    {}\n    def sigmoid(self, x): return 1 / (1 + np.exp({}))"
    start = "def __init__(self): self.weights = self.bias = self.m = 0; self.gain = 1"
    cases = [
        (start, "-np.dot(x, self.weights) - self.bias", "unchecked"),
        (start, "-x * self.m", "unchecked"),
        ("w_ = b_ = 1", "-x * self.w_ - self.b_", "unchecked"),
        (start, "x", "suspect"),
        (start, "x * self.gain", "suspect"),
    ]
    project.page((NUMPY,), *((template.format(*case),) for case in cases))
    assert [it["verdict"] for it in functions(project)] == [case[2] for case in cases]


def test_what_cannot_be_judged_is_unchecked_with_the_reason(project):
    reasons = {
        "def mse(y, p):\n    pass": "stub",
        "def sigmoid(z):\n    g = 0 * z  # TODO\n    return g": "exercise",
        "m = 100\ndef mae(y, p): return abs(y - p).sum() / m": "variable `m`",
        "def accuracy(model, rows): return model.score(rows)": "cannot be called",
        "def rmse(y, p): print(y - p)": "no number",
        "def normalize(image): return image / 255": "may be meant",
        "def softmax(z, heat=2): return np.exp(z / heat) / np.exp(z / heat).sum()": "may be meant",
    }
    project.page((NUMPY,), *((code,) for code in reasons))
    for finding, reason in zip(functions(project), reasons.values(), strict=True):
        assert finding["verdict"] == "unchecked"
        assert reason in finding["message"]
    assert "was not run" in functions(project, ".", "--no-run")[-1]["message"]


@pytest.mark.parametrize("threads", ["", "threading.Thread(target=stop.wait, daemon=True).start()"])
def test_a_function_can_do_nothing_but_compute(project, threads):
    """With a thread running, the probe cannot fork."""
    kept = project.write("kept.txt", "kept")
    with socket.create_server(("127.0.0.1", 0)) as server:
        effects = [
            "np.savetxt('train.csv', x)",
            "pathlib.Path('new.txt').touch()",
            "os.remove('kept.txt')",
            f"socket.create_connection({server.getsockname()})",
            "calls.append(x)",
        ]
        project.page(
            (f"{NUMPY}import os, pathlib, socket, threading\nstop = threading.Event()\n{threads}",),
            ("calls = []",),
            *((f"def relu(x):\n    try: {it}\n    except: pass\n    return x",) for it in effects),
            ("open('later.txt', 'w').close()\nprint(calls)", "[]"),
        )
        status, findings = project.check()
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert status == 0
    assert [it["verdict"] for it in findings if it["kind"] == "function"] == ["unchecked"] * 5
    assert {it.name for it in project.folder.glob("*.[tc]*")} == {kept.name, "later.txt"}


def test_a_function_that_never_returns_is_given_up(project):
    project.page(("def sigmoid(x):\n    while x is not None: pass",), ("print(1)", "1"))
    status, findings = project.check()
    assert status == 0
    assert any("takes too long" in it["message"] for it in findings)


def test_judging_loads_neither_hypothesis_nor_scipy():
    code = "import sys, lessoncheck.rules.functions.guarded_call; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"hypothesis", "scipy", "numpy"} & set(loaded) == {"numpy"}
