"""The rules of method, on small lessons. A line that ends in `#! RULE` must get that finding."""

import re
import subprocess
import sys

import pandas
import pytest

START = """\
import numpy as np, pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.datasets import make_classification
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.feature_selection import SelectKBest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, RidgeClassifier
from sklearn.metrics import *
from sklearn.model_selection import GridSearchCV, KFold, train_test_split
from sklearn.model_selection import cross_val_score, cross_validate
from sklearn.neighbors import KNeighborsClassifier as KNN
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import *"""
DATA = """\
X, y = make_classification(120, 4, flip_y=0.2, shift=3, scale=[1, 2, 5, 9], random_state={seed})
df = pd.DataFrame(X, columns=list("abcd"))
gappy = df.assign(a=df.a.where(df.index % 7 > 0))
model, scaler = RidgeClassifier(), StandardScaler()"""
SPLIT = "X_train, X_test, y_train, y_test = train_test_split({}, y, random_state=0)\n"
FIT = "model.fit(X_train, y_train)\n"
SCORE = "model.score(X_test, y_test)\n"
PLAIN = SPLIT.format("X")


def scored(table):
    return SPLIT.format(table) + FIT + SCORE


LOOP = """\
scores = []
for k in range(1, 9):
    knn = KNN(k).fit(X_train, y_train)
    scores.append(knn.score(X_test, y_test))
"""
LEAK = "  #! leak\n"
FAULTY = {
    "scaled first": "Z = scaler.fit_transform(X)" + LEAK + scored("Z") + SCORE,
    "model in a pipeline": f"Z = scaler.fit_transform(X){LEAK}model = make_pipeline(KNN())\n"
    + scored("Z"),
    "scale function": "Z = scale(X)" + LEAK + scored("Z"),
    "columns put back": "df[['a', 'b']] = scaler.fit_transform(df[['a', 'b']])"
    + LEAK
    + scored("df"),
    "imputed": "Z = SimpleImputer().fit_transform(gappy)" + LEAK + scored("Z.astype('float32')"),
    "fitted on all after the split": PLAIN
    + f"scaler.fit(X){LEAK}X_train, X_test = map(scaler.transform, (X_train, X_test))\n"
    + FIT
    + SCORE,
    "two steps": f"Z = scaler.fit_transform(X){LEAK}Z = PCA(2).fit_transform(Z){LEAK}"
    + "cross_val_score(model, Z, y)",
    "text": "texts = [f'w{at % 17} v{at % 11} u{label}' for at, label in enumerate(y)]\n"
    + f"Z = TfidfVectorizer().fit_transform(texts){LEAK}{scored('Z.toarray()')}",
    "sliced": f"Z = scaler.fit_transform(X){LEAK}model.fit(Z[:90], y[:90]).score(Z[90:], y[90:])",
    "standardised by hand": "Z = (X - X.mean(axis=0)) / X.std(axis=0)" + LEAK + scored("Z"),
    "ranged by hand": "low, high = df.min(), df.max()\nZ = (df - low) / (high - low)"
    + LEAK
    + scored("Z"),
    "mean filled": "gappy['a'] = gappy['a'].fillna(gappy['a'].mean())" + LEAK + scored("gappy"),
}
UNSIZED = {
    "median filled": "middle = gappy.a.median()\ngappy['a'] = gappy.a.fillna(middle)"
    + LEAK
    + scored("gappy"),
    "filled and saved": f"gappy = gappy.fillna(gappy.median()){LEAK}gappy.to_csv('./t.csv')\n"
    + f"saved = pd.read_csv('t.csv')\n{scored('saved')}",
    "search scores shown": f"{PLAIN}Z = scaler.fit_transform(X_train){LEAK}"
    + "GridSearchCV(model, {'alpha': [2, 3]}).fit(Z, y_train).best_score_",
    "stacked on test": f"{PLAIN}Z = np.c_[KNN().fit(X_train, y_train).predict(X_test)]\n"
    + "model.fit(Z, y_test)  #! fit-on-test\np = model.predict(Z)\naccuracy_score(y_test, p)",
    "sliced frame": f"df['a'] = scaler.fit_transform(df[['a']]){LEAK}"
    + "accuracy_score(y[90:], model.fit(df[:90], y[:90]).predict(df[90:]))",
    "selected by name": f"selector = SelectKBest(k=2).fit(df, y){LEAK}"
    + scored("df.loc[:, selector.get_support()]"),
    "own model": f"Z = scaler.fit_transform(X){LEAK}{SPLIT.format('Z')}"
    + "accuracy_score(y_test, X_test[:, 0] > 0)",
    "search on all": f"{PLAIN}search = GridSearchCV(KNN(), {{'n_neighbors': [3, 7]}})\n"
    + f"search.fit(X, y){LEAK}search.best_estimator_.score(X_test, y_test)",
    "search then folds": f"search = GridSearchCV(KNN(), {{'n_neighbors': [3, 7]}}).fit(X, y){LEAK}"
    + "cross_val_score(KNN(**search.best_params_), X, y)",
    "refit": f"{PLAIN}X_train = scaler.fit_transform(X_train)\n"
    + f"X_test = StandardScaler().fit_transform(X_test)  #! refit-on-test\n{FIT}{SCORE}",
    "refit, own model": f"{scored('X')}scaler.fit(X_train)\n"
    + "Z = scaler.fit_transform(X_test)  #! refit-on-test\nnp.mean((Z[:, 0] > 0) == y_test)",
    "refit, used later": f"{PLAIN}Z = scaler.fit_transform(X_train)\n"
    + f"scaler.fit(X_test)  #! refit-on-test\n{FIT}{SCORE}"
    + "model.fit(Z, y_train).score(scaler.transform(X_test), y_test)",
    "test unscaled": f"{PLAIN}X_train = scaler.fit_transform(X_train)\n{FIT}"
    + f"model.predict(X_test)  #! skipped-transform\n{SCORE}",
    "training unscaled": f"{PLAIN}X_test = scaler.fit(X_train).transform(X_test)\n"
    + f"model.fit(X_train, y_train)  #! skipped-transform\n{SCORE}",
    "fitted on all": f"{PLAIN}model.fit(X, y)  #! fit-on-test\n{SCORE}",
    "fitted on test": f"{PLAIN}model.fit(X_test, y_test)  #! fit-on-test\n{SCORE}",
    "split again": f"{PLAIN}model.fit(X_train, y_train)  #! fit-on-test\n"
    + f"_, X_test, _, y_test = train_test_split(X, y, random_state=1)\n{SCORE}",
    "best of a list": f"{PLAIN}{LOOP}best = np.argmax(scores)  #! chosen-on-test",
    "best so far": f"{PLAIN}best = 0\n{LOOP}    score = knn.score(X_test, y_test)\n"
    + "    if score > best:  #! chosen-on-test\n        best = score",
    "read off a curve": f"{PLAIN}{LOOP}k = sorted(range(8), key=scores.__getitem__)[-1] + 1\n"
    + "knn = KNN(k).fit(X_train, y_train)  #! chosen-on-test\nknn.score(X_test, y_test)",
    "swapped": f"{PLAIN}{FIT}p = model.predict(X_test)\n"
    + "recall_score(p, y_test)  #! swapped-metric\naccuracy_score(p, y_test), f1_score(p, y_test)\n"
    + "classification_report(y_pred=y_test, y_true=p)  #! swapped-metric",
    "swapped, own model": "y_hat = X[:, 0] / 6\nr2_score(y_hat, y)  #! swapped-metric",
    "swapped averages": f"{PLAIN}{FIT}p = model.predict(X_test)\n"
    + "precision_score(p, y_test, average='weighted')  #! swapped-metric\n"
    + "recall_score(p, y_test, average='macro')  #! swapped-metric\n"
    + "recall_score(p, y_test, average='weighted', labels=[1])  #! swapped-metric\n"
    + "fbeta_score(p, y_test, beta=2)  #! swapped-metric",
    "swapped, many labels": "y_true, y_hat = X > 9, X > 6\n"
    + "recall_score(y_hat, y_true, average='micro')  #! swapped-metric",
    "nan": "cross_val_score(LinearRegression(), X, X[:, 0], scoring='accuracy')  #! nan-scores",
}
SOUND = {
    "pipeline": "pipe = make_pipeline(scaler, SelectKBest(k=2), model).fit(X, y)\n"
    + "cross_validate(pipe, X, y)",
    "scaled after": f"scaler.fit_transform(X)\n{PLAIN}X_train = scaler.fit_transform(X_train)\n"
    + f"X_test = scaler.transform(X_test)\n{FIT}{SCORE}"
    + "GridSearchCV(model, {'alpha': [2, 3]}).fit(X_train, y_train).score(X_test, y_test)",
    "test scaled by hand": f"{PLAIN}X_train = scaler.fit_transform(X_train)\n"
    + f"X_test = (X_test - scaler.mean_) / scaler.scale_ + 1e-3\n{FIT}{SCORE}",
    "stateless": "Z = make_column_transformer((OneHotEncoder(), [0]), remainder=Normalizer())"
    + f".fit_transform(np.c_[X[:, 0] > 3, X])\n{scored('PolynomialFeatures().fit_transform(Z)')}",
    "nothing to impute": scored("SimpleImputer().fit_transform(X)"),
    "only plotted": f"df['pc'] = PCA(1).fit_transform(X)\n{scored('df[list(`abcd`)]')}",
    "by hand, after": SPLIT.format("gappy")
    + "mean = X_train.mean()\nX_train = X_train.fillna(mean) - mean\n"
    + f"X_test = X_test.fillna(mean) - mean\n{FIT}{SCORE}",
    "by hand, by row": scored("X / X.max(axis=1, keepdims=True)"),
    "filled and dropped": "gappy['a'] = gappy.a.fillna(gappy.a.mean())\n"
    + scored("gappy.drop(columns='a')"),
    "filled with a constant": scored("gappy.fillna(0)"),
    "chained fill": "df['a'].fillna(df['a'].median(), inplace=True)\n" + scored("df"),
    "one coarse column first": "df['a'] = df.a.round()\nA, X_test = df[:90], df[90:]\n"
    + "for names in ['a'], ['a', 'b']:\n"
    + "    model.fit(A[names], y[:90]).score(X_test[names], y[90:])",
    "final refit": f"{scored('X')}model.fit(X, y).score(X, y)\nmodel.predict(X[:5])",
    "training score": f"{PLAIN}{FIT}model.score(X_train, y_train)\nmodel.score(X, y)",
    "two halves": "A, B, a, b = train_test_split(X, y, train_size=0.5, random_state=0)\n"
    + "model.fit(A, a).score(B, b), model.fit(B, b).score(A, a), model.score(B, b)",
    "twins": f"X = (X > X.mean(axis=0)) * 1\n{scored('X')}"
    + f"X_train, X_test, y_train, y_test = X[:90], X[90:], y[:90], y[90:]\n{FIT}{SCORE}",
    "illustration": f"{PLAIN}{LOOP}print(len(scores))",
    "validation rows": f"X, X_end, y, y_end = train_test_split(X, y, random_state=0)\n{PLAIN}{LOOP}"
    + "KNN(np.argmax(scores) + 1).fit(X, y).score(X_end, y_end)",
    "folds by hand": "scores = []\nfor k in 1, 3, 5:\n    for a, b in KFold(3).split(X):\n"
    + "        scores.append(KNN(k).fit(X[a], y[a]).score(X[b], y[b]))\nbest = max(scores)",
    "chosen by folds": f"{PLAIN}best = 0\n{LOOP}"
    + "    mean = cross_val_score(KNN(k), X_train, y_train, cv=2).mean()\n"
    + "    if mean > best:\n        best = mean",
    "nested": "search = GridSearchCV(model, {'alpha': [2, 3]}, cv=2).fit(X, y)\n"
    + "cross_val_score(search, X, y, cv=2)",
    "right order": f"{PLAIN}p = KNN(1).fit(X_train, y_train).predict(X_train)\n"
    + "recall_score(y_train, p), recall_score(y_train, X_train[:, 0] > 3)",
    "symmetric averages": f"{PLAIN}{FIT}p = model.predict(X_test)\n"
    + "recall_score(p, y_test, average='weighted'), precision_score(p, y_test, average='micro')\n"
    + "fbeta_score(p, y_test, beta=1)",
    "refit, never applied": f"{PLAIN}scaler.fit_transform(X_train)\nscaler.fit(X_test)",
    "refit, raw rows scored": f"{PLAIN}scaler.fit_transform(X_train)\n"
    + f"scaler.fit_transform(X_test)\n{FIT}{SCORE}",
    "transposed on purpose": f"{PLAIN}{FIT}confusion_matrix(model.predict(X_test), y_test).T",
}


def method(project, *arguments):
    return [it for it in project.check(*arguments)[1] if it["kind"] == "method"]


@pytest.mark.parametrize("cases", [FAULTY, UNSIZED, SOUND], ids=["sized", "unsized", "sound"])
def test_each_fault_is_found_at_its_line_and_nothing_else(project, cases):
    cells = [
        f"{DATA.format(seed=seed)}\n{code}".replace("`", "'")
        for seed, code in enumerate(cases.values())
    ]
    if int(pandas.__version__.partition(".")[0]) < 3:  # there it does fill
        cells = [cell.replace("inplace=True", "") for cell in cells]
    project.notebook((START,), *((cell,) for cell in cells))
    names = ["", "", *cases]
    expected = [
        (names[number], row, rule)
        for number, cell in enumerate(cells, 2)
        for row, line in enumerate(cell.split("\n"), 1)
        for rule in re.findall(r"#! (\S+)", line)
    ]
    findings = project.check()[1]
    assert [it["message"] for it in findings if it["verdict"] == "error"] == []
    found = [it for it in findings if it["kind"] == "method"]
    assert [(names[it["cell"]], it["line"], it["rule"]) for it in found] == expected
    assert {it["verdict"] for it in found} <= {"suspect"}
    if cases is FAULTY:
        assert [names[it["cell"]] for it in found if "with the leak" not in it["message"]] == []


NOISE = """\
X, y = np.random.rand(60, 20_000), np.arange(60) % 2
Z = SelectKBest(k=20).fit_transform(X, y){}
X_train, X_test, y_train, y_test = train_test_split(Z, y, test_size=0.5)
score = RidgeClassifier().fit(X_train, y_train).score(X_test, y_test)"""


def test_a_leak_is_sized_the_same_on_every_check_though_nothing_is_seeded(project):
    project.page((START,), (NOISE.format(""),))
    [finding] = method(project)
    leaked, clean = map(float, re.findall(r"\d\.\d{3}", finding["message"]))
    assert leaked > 0.85
    assert clean < 0.7
    assert method(project) == method(project, ".", "--no-cache") == [finding]


def test_a_comment_silences_a_fault_and_none_stops_fix(project):
    ignored = NOISE.format("  # lessoncheck: ignore leak")
    project.page((START,), (ignored,), (NOISE.format(""),), ("print(1 + 1)", "3"))
    assert [it["verdict"] for it in method(project)] == ["unchecked", "suspect"]
    project.run("fix", ".")
    assert "```output\n2\n```" in project.read("lesson.md")


def test_a_lesson_that_is_cut_short_keeps_the_faults_of_its_finished_cells(project):
    sweep = f"{DATA.format(seed=0)}\n{PLAIN}{LOOP}best = np.argmax(scores)"
    project.notebook((START,), (NOISE.format(""),), (sweep,), ("import os\nos._exit(1)",))
    assert [(it["cell"], it["line"], it["rule"]) for it in method(project)] == [(2, 2, "leak")]


def test_a_timed_cell_has_its_faults_at_their_own_lines(project):
    project.notebook((START,), ("%%time\n" + NOISE.format(""),), ("print(1)",))
    assert [(it["cell"], it["line"], it["rule"]) for it in method(project)] == [(2, 3, "leak")]


# A scikit-learn that is built otherwise, with no decorator and another kind of optional method.
OTHER_RELEASE = {
    "__init__": "__version__ = '9.0'\nfrom sklearn import base, metrics",
    "metrics": "def r2_score(truth, predicted):\n    return 1",
    "base": "class Optional:\n    def __call__(self): return 2\n"
    "class BaseEstimator: pass\nclass Model(BaseEstimator):\n    fit = Optional()",
}


def test_what_cannot_be_watched_is_said_and_the_lesson_runs(project):
    for name, text in OTHER_RELEASE.items():
        project.write(f"sklearn/{name}.py", text)
    code = "import sklearn\nprint(sklearn.metrics.r2_score(0, 0), sklearn.base.Model().fit())"
    project.page((code, "1 2"))
    unwatched, output = project.check("lesson.md")[1]
    assert (unwatched["verdict"], output["verdict"]) == ("unchecked", "holds")
    assert "cannot watch Model.fit, r2_score in scikit-learn 9.0" in unwatched["message"]


def test_a_split_whose_rows_cannot_be_followed_is_said(project):
    hidden = "import sklearn.model_selection._split as it\nit._safe_indexing = lambda X, at: X[at]"
    project.page((START,), (hidden,), (NOISE.format(""),))
    [finding] = (it for it in method(project) if it["verdict"] == "unchecked")
    assert "cannot watch train_test_split" in finding["message"]


WATCHED = """\
import inspect, pickle, traceback, warnings
from sklearn.ensemble import RandomForestClassifier
np.random.seed(0)
X, y = np.random.rand(40, 3), np.arange(40) % 2
X_train, X_test, y_train, y_test = train_test_split(scale(X), y)
search = GridSearchCV(KNN(), {"p": [1, 2]}, scoring="f1").fit(X_train, y_train)
print(pickle.loads(pickle.dumps(search)).score(X_test, y_test), search.score(X_test, y_test))
print(sorted(vars(search)))
print(inspect.signature(KNN.fit), inspect.signature(r2_score), hasattr(search, "transform"))
with warnings.catch_warnings(record=True) as caught:
    RandomForestClassifier(2).fit(X, y[:, None])
    precision_score(y, y * 0)
print([(it.filename.rpartition("/")[2], it.lineno) for it in caught])
for broken in lambda: KNN().fit(X, y[1:]), lambda: train_test_split(X, y[1:]):
    try:
        broken()
    except ValueError as error:
        print(error, [it.name for it in traceback.extract_tb(error.__traceback__)])
print(TfidfVectorizer().fit_transform(iter(["one two", "two"])).shape, np.random.rand())"""


def test_watching_changes_no_output_warning_traceback_or_draw(project):
    command = [sys.executable, "-c", f"{START}\n{WATCHED}"]
    unwatched = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    project.page((START,), (WATCHED, unwatched.strip()))
    verdicts = [(it["rule"], it["verdict"]) for it in project.check()[1][1:]]
    assert verdicts == [("leak", "suspect"), ("output", "holds")]


def test_a_lesson_without_scikit_learn_does_not_load_it(project):
    code = "import sys\n# no sklearn here\nprint('sklearn' in sys.modules)"
    project.page((code, "False"))
    assert [it["verdict"] for it in project.check()[1]] == ["holds"]
