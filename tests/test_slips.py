"""Each rule for slips, on a lesson where it fires and on its nearest right neighbours."""

import inspect
import subprocess
import sys
from importlib import import_module
from importlib.metadata import version

import pytest

from lessoncheck.source import libraries

TREE = "tree = DecisionTreeRegressor().fit(X, y)\n"
MATRIX = "cm = confusion_matrix(y, model.predict(X))\n"
SPLIT = "X_train, X_test = load()\n"
STEP = "def step():\n    return state, done, info\n"
MANY = "a = b = c = d = e = f = g = h = i = total_mass = 1"


def slips(project, *arguments):
    findings = project.check(*(arguments or (".", "--no-run")))[1]
    assert not [it for it in findings if it["rule"] == "unreadable"]
    return [it for it in findings if it["kind"] == "source" and it["verdict"] == "suspect"]


def in_code(project, code):
    project.page((code,))
    return [(it["rule"], it["stated"]) for it in slips(project)]


@pytest.mark.parametrize(
    ("code", "rule", "stated"),
    [
        ("e = mean_absolute_error(y, p)\nprint(f'MSE: {round(e, 2)}')", "label", "MSE:"),
        ("print('RMSE: %.2f' % mean_squared_error(y, p))", "label", "RMSE:"),
        ("print('MSE:', np.sqrt(mean_squared_error(y, p)))", "label", "MSE:"),
        (TREE + "plt.title('Accuracy = {}'.format(tree.score(X, y)))", "label", "Accuracy ="),
        (TREE + "print('Lasso:', cross_val_score(tree, X, y).mean())", "label", "Lasso:"),
        ("{'F1': results['test_recall']}", "label", "F1"),
        ("mae = mean_squared_error(y, p)", "label", "mae"),
        ("mse = np.sum(np.square(y - p))", "label", "mse"),
        ("plt.plot(t, y_pred, 'r', label='Actual')", "label", "Actual"),
        ("print(f'x[0] = {x[1]}')", "label", "x[0] ="),
        ("print('Days with < 3 mm:', (rain < 5).sum())", "label", "Days with < 3 mm:"),
        (MATRIX + "sns.heatmap(cm)\nplt.xlabel('True')", "label", "True"),
        (MATRIX + "ax.imshow(cm.T)\nax.set(xlabel='Predicted')", "label", "Predicted"),
        ("p = model.predict_proba(X)\np[:, 1] > 50", "threshold", "50"),
        (TREE + "svr = SVR()\ncross_validate(tree, X, y)", "unused-model", "tree"),
        (TREE + "svr = SVR()\nsvr.fit(X, y)\ntree.score(X, y)", "unused-model", "tree"),
        (SPLIT + "def f(m, X):\n    return m(X_test)", "ignored-argument", "X_test"),
        ("cm = 1\ndef f(ax, matrix):\n    ax.plot(cm)\nf(ax, cm)", "ignored-argument", "cm"),
        ("(X, y_test), (Z, y_test) = load()", "unpacking", "y_test"),
        (STEP + "state, info, done = step()", "unpacking", "info"),
        ("X_train, y_train, X_test, y_test = train_test_split(X, y)", "unpacking", "y_train"),
        (SPLIT + "X_test_scaled = scaler.transform(X_train)", "wrong-split", "X_train"),
    ],
)
def test_a_slip_in_code_is_suspect(project, code, rule, stated):
    assert in_code(project, code) == [(rule, stated)]


@pytest.mark.parametrize(
    "code",
    [
        "print('Root mean squared error:', mean_squared_error(y, p) ** 0.5)",
        "print('RMSE:', mean_squared_error(y, p, squared=False))",
        "print(f'{mean_squared_error(y, p)} MSE, {r2_score(y, p)} R2')",
        "def r2_score(y, p):\n    return (y == p).mean()\nprint('Accuracy:', r2_score(y, p))",
        "s = r2_score(y, p)\nfor s in scores:\n    print('MAE:', s)",
        "if a:\n    s = f1_score(y, p)\nelse:\n    s = r2_score(y, p)\nprint('F1:', s)",
        "s = r2_score(y, p)\ndef show():\n    print('MAE:', s)",
        "rmse = mean_squared_error(y, p)\nrmse = rmse ** 0.5",
        "mse = np.sum(np.square(y - p))\nmse /= len(y)",
        "m = PLSRegression()\nprint('R2:', m.score(X, y))",
        "m = PolynomialRegression()\nprint('R2:', m.score(X, y))",
        "m = Ridge()\nprint('Linear regression:', m.score(X, y))",
        "m = LogisticRegression(l1_ratio=1)\nprint('Lasso:', m.score(X, y))",
        "m = SVC()\nprint('F1:', cross_val_score(m, X, y, scoring=chosen))",
        "print('More than 5%:', (share > 0.05).sum())",
        MATRIX + "sns.heatmap(cm.T)\nplt.xlabel('True')",
        "sns.heatmap(confusion_matrix(y_pred, y))\nplt.xlabel('True')",
        "model.predict_proba(X)[:, 1] * 100 > 50",
        TREE + "svr = SVR()\ntree.score(X, y)\nsvr.fit(X, y).score(X, y)",
        "rate = 1\ndef on_click(event):\n    print(rate)\nbutton.bind(on_click)",
        "limit = 1\ndef f(low):\n    return df.query('a > @low') + limit",
        "_, _, rest = load()",
        "def swap(a, b):\n    return b, a\na, b = swap(a, b)",
        SPLIT + "X_test_scaled = scale(X_train, apply_to=X_test)",
    ],
)
def test_right_code_raises_no_alarm(project, code):
    assert in_code(project, code) == []


def test_a_slip_has_its_line_fails_only_if_strict_and_can_be_ignored(project):
    code = "x = [1, 2]\nprint(f'x[0] = {x[1]}')"
    project.page("Text.", (code,))
    assert project.faults() == [(5, "source", "suspect")]
    assert [project.check(".", *more)[0] for more in ([], ["--strict"])] == [0, 1]
    project.page((f"{code}  # lessoncheck: ignore label",))
    assert project.faults() == []


def test_a_slip_does_not_stop_fix(project):
    project.page(("x = [1, 2]\nprint(f'x[0] = {x[1]}')", "x[0] = 7"))
    project.run("fix", ".")
    assert "x[0] = 2" in project.read("lesson.md")


@pytest.mark.parametrize(
    ("parts", "missing"),
    [
        ([("%matplotlib inline\nprint(mass)",)], [(2, 2, "mass")]),
        ([("print(mass)",), ("mass = 1",)], [(2, 1, "mass")]),
        ([("def f():\n    return mass",), ("mass = 1",)], []),
        ([("from numpy import *\nprint(pi, total_mass2)",)], []),
        ([("from numpy import *\nnba13 = pi\nprint(nba)",)], [(2, 3, "nba")]),
        ([("mass = !ls",), ("display(mass)",)], []),
        (["Set `mass` yourself.", ("print(mass)",)], []),
        ([("# Your code here",), ("print(mass)",)], []),
        ([("try:\n    del mass\nexcept Exception:\n    pass",)], []),
        ([("print(one, two, three, four)",)], []),
    ],
)
def test_names_that_no_cell_defines(project, parts, missing):
    project.notebook((MANY,), *parts)
    assert [(it["cell"], it["line"], it["stated"]) for it in slips(project)] == missing


def test_a_lesson_that_runs_reports_a_missing_name_once(project):
    project.notebook((MANY,), ("print(mass)",))
    assert project.faults() == [(1, "code", "error")]


@pytest.mark.parametrize(
    ("span", "nearest"),
    [
        ("sklearn.utils.cross_val_score", "sklearn.model_selection.cross_val_score"),
        ("sklearn.grid_search.GridSearchCV", "sklearn.model_selection.GridSearchCV"),
        ("pd.Dataframe()", "pandas.DataFrame"),
        ("np.iclose", "numpy.isclose"),
        ("KMeans(n_cluster=3)", "n_clusters"),
        ("n_cluster=3", "n_clusters"),
        ("MiniBatchKMeens", "MiniBatchKMeans"),
    ],
)
def test_a_name_that_the_library_lacks(project, span, nearest):
    project.page(f"Use `{span}`.", ("from sklearn.cluster import KMeans",))
    [found] = slips(project)
    assert found["suggestion"] == f"The nearest name is `{nearest}`."
    library = {"pd": "pandas", "np": "numpy"}.get(span[:2], "scikit-learn")
    assert f"{library} {version(library)}" in found["message"]


@pytest.mark.parametrize(
    "text",
    [
        "Use `np.random.rand`, `plt.cm.viridis`, `scipy.stats.norm.pdf` or `KMeans(n_init=1)`.",
        "See `pd.read_*`, `pd.read_FOO`, `np.some_function`, `numpy.org` and `pd.DataFrames`.",
        "`sklearn.cross_validation` was removed. <!-- `np.iclose` -->",
        "So $1 < 2 \\le 2$, $\\frac{1}{3} = 0.33 < \\frac{2}{4} = \\frac{1}{2}$ and `3 > 5`.",
        "With $x = 2 + 1$, $2^{10} = 4^5$ and $0.33 \\times 3 = 2 - 1$. It costs $5 > 7$8.",
        "If $3 < 2$, we have a contradiction.",
    ],
)
def test_right_prose_raises_no_alarm(project, text):
    project.page(text, ("from sklearn.cluster import KMeans",))
    assert slips(project) == []


@pytest.mark.parametrize(
    "text",
    [
        "So $p = \\frac{2}{6} = \\frac{1}{4}$.",
        "$$\n\\begin{aligned}\nx &= 2 \\cdot 3 + 1 \\\\\n&= 6 + 2\n\\end{aligned}\n$$",
        "Here \\(0.2 < 0.5 \\leq 0.3\\).",
        "The order is `0 > 1 > 2`.",
        "$$\\frac{P(A)}{P(A)} = \\frac{a}{b}$$",
    ],
)
def test_a_false_chain(project, text):
    project.page(text)
    assert [it["rule"] for it in slips(project)] == ["chain"]


def test_a_false_result_is_left_to_arithmetic(project):
    project.page("So $2 + 2 = 5$.")
    assert project.faults(".", "--no-run") == [(1, "number", "wrong")]


def test_looking_up_names_imports_nothing(project):
    project.write("sklearn/__init__.py", "open('ran', 'w')")
    project.page("Try `sklearn.svm.Svx`, `numpy.f2py.__main__` and `pandas.tests.nothing`.")
    code = (
        "import sys\nfrom lessoncheck.cli import main\n"
        "main(['check', 'lesson.md', '--no-run'], standalone_mode=False)"
    )
    done = subprocess.run([sys.executable, "-X", "importtime", "-c", code], capture_output=True)
    assert b"`sklearn.svm` has no `Svx`" in done.stdout
    imported = {line.split()[-1].partition(b".")[0] for line in done.stderr.splitlines()}
    assert not imported & {b"sklearn", b"pandas"}
    assert not (project.folder / "ran").exists()


@pytest.mark.parametrize(
    "name",
    [
        *("numpy", "numpy.random", "numpy.linalg", "pandas", "scipy.stats", "matplotlib.pyplot"),
        *("sklearn.metrics", "sklearn.ensemble", "sklearn.model_selection"),
    ],
)
def test_reading_a_library_misses_nothing_that_importing_finds(name):
    module = import_module(name)
    public = getattr(module, "__all__", None) or [it for it in dir(module) if it[0] != "_"]
    read = libraries.names_of_module(name)
    assert {it for it in public if it[0] != "_"} <= read
    for it in public if name.startswith(("sklearn", "pandas")) else ():
        if (taken := libraries.parameters(f"{name}.{it}")) and it in vars(module):
            if it == "Interval":  # compiled, so it has no signature
                continue
            real = inspect.signature(getattr(module, it)).parameters.values()
            assert {each.name for each in real if "*" not in str(each)} <= taken, it
