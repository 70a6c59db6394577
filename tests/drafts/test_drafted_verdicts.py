"""What a reply's checks come to."""

import json
import os

from replying import review, verdicts

DATA = ("import numpy as np\nX = np.zeros((150, 4))\nscore, base = np.float64(0.9737), 0.8312",)


def test_the_table_of_verdicts(project):
    project.page(
        DATA,
        "There are 150 flowers, and each flower has 5 measurements.",
        "The baseline is the better model. A tree cannot overfit. Then 3 and 4 make 8.",
    )
    five = "each flower has {n} measurements"
    found, said = review(
        project,
        {
            "true": ("There are {n} flowers", "n == len(X)"),
            "mended": (five, "n == X.shape[1]", "each flower has 4 measurements"),
            "reworded": (five, "n == len(X[0])", "every flower has 4 features"),
            "sum": ("{a} and {b} make {c}", "a + b == c", "3 and 4 make 7"),
            "not mended": (five, "X.shape[1] == n", "each flower has 3 measurements"),
            "no correction": ("baseline is the better", "base > score"),
            "no test": ("A tree cannot overfit", None, "A tree can overfit"),
            "typed in": (five, "n == 4", "each flower has 4 measurements"),
            "absent": ("There are {n} roses", "n == len(X)"),
            "constant": ("A tree cannot overfit", "False", "A tree can overfit"),
            "tautology": ("There are {n} flowers", "n == len(X) or True"),
            "repeats": ("There are {n} flowers", "n == 150 and X is not None"),
            "ignores": ("There are {n} flowers", "len(X) > 3"),
            "one side": (five, "n >= X.shape[1]"),
            "raises": ("There are {n} flowers", "n == len(flowers)"),
            "no truth": ("There are {n} flowers", "n - len(X) + 1"),
            "no python": ("There are {n} flowers", "n =="),
            "too deep": ("There are {n} flowers", "n == len(X)" + "+0" * 2000),
            "no text": ("There are {n} flowers", 7),
        },
    )
    assert verdicts(found) == {
        "true": "holds",
        **dict.fromkeys(["mended", "reworded", "sum"], "wrong"),
        **dict.fromkeys(["not mended", "no correction", "no test", "typed in"], "suspect"),
    }
    wrong, opinion = found["mended"], found["no test"]
    assert (wrong["kind"], wrong["basis"], wrong["line"]) == ("claim", "test", 7)
    assert wrong["observed"] == "n = 5, X.shape[1] = 4"
    assert (wrong["suggestion"], wrong["fixable"]) == ("each flower has 4 measurements", False)
    assert (opinion["basis"], opinion["suggestion"]) == ("opinion", "A tree can overfit")
    assert "11 with no verdict" in said
    for reason in ("quoted words", "constant", "other values of {n}", "NameError", "not Python"):
        assert reason in said


def test_a_tautology_gives_no_verdict(project):
    project.page(DATA, "The model is good. It reaches 0.5 here.")
    idle = [
        "score > 1 or score <= 1",
        "score == base or base != score",
        "not (score > base and base >= score)",
        "len(X) == len(X) and True",
        "len(X) >= 0 or score > base",
        "abs(score - score) < 1e-9",
        "score * 0 == 0",
        "np.allclose(X, X)",
        "isinstance(score, object)",
    ]
    sound = ["score > 1 or score < 1", "len(X) > 0", "np.allclose(X.copy(), X.copy())"]
    typed_in = ["np.isclose(a, 0.9)", "a + 0 * score == 0.9"]
    checks = {test: ("is good", test) for test in idle + sound}
    checks |= {test: ("reaches {a}", test, "reaches 0.9") for test in typed_in}
    spy = "seen = []\nnote = lambda it: seen.append(it)\nnote(score)"
    checks["spy"] = ("is good", "seen[0] > 0.9", {"setup": spy})
    found, said = review(project, checks)
    holding = dict.fromkeys([*sound, "spy"], "holds")
    assert verdicts(found) == holding | dict.fromkeys(typed_in, "suspect")
    assert said.count("The test is constant") == len(idle)


def test_a_library_cannot_vouch_for_the_lesson(project):
    project.page((f"{DATA[0]}\nfrom math import sqrt",), "The model is good.")
    idle = [
        "np.pi > 3 or score",
        "score > base or sqrt(4) == 2",
        "X.size > 0 or statistics.mean([1, 3]) == 2",
        "not (np.pi < 3 and score < base)",
        "any([score < base, math.e > 2])",
        "(score < base) | (np.pi > 3)",
        "True if np.pi > 3 else score < base",
        "np.pi > 3 + 0 * score",
        "max(np.pi, score) > 3",
        "score**2 >= 0",
    ]
    sound = ["np.pi > 3", "np.pi < 3 or score > base", "np.pi > 3 and score > base"]
    checks = {test: ("is good", test) for test in idle + sound}
    checks["named"] = ("is good", "ok", {"setup": "ok = np.pi > 3 or score"})
    checks["set up"] = ("is good", "two == 2 or score", {"setup": "two = sqrt(4)"})
    checks["own"] = ("is good", "gap > 0 or score < 0", {"setup": "gap = sqrt(score) - base"})
    found, said = review(project, checks)
    assert verdicts(found) == dict.fromkeys([*sound, "own"], "holds")
    assert said.count("The test is constant") == len(idle) + 2


def test_all_of_nothing_bears_nothing_out(project):
    project.page(DATA, "The table is blank.")
    forms = ["all(it == 0 for it in {}.flat)", "({} == 0).all()", "len(X) > 0 and np.all({} == 0)"]
    tests = [form.format(rows) for form in forms for rows in ("X", "X[:0]")]
    found, said = review(project, {test: ("is blank", test) for test in tests})
    assert verdicts(found) == dict.fromkeys(tests[::2], "holds")
    assert said.count("nothing to test") == len(forms)


def test_what_has_no_verdict_is_counted_and_nothing_passes_or_fails(project):
    project.page(("k = 2",), "There are 3 groups.")
    checks = {
        "wrong": ("are {n} groups", "n == k", "are 2 groups"),
        "breaks": ("are {n} groups", "n == missing"),
        "absent": ("are {n} roses", "n == k"),
        "malformed": ("are {n} groups", 7),
    }
    _, said = review(project, checks, "--html", "report")
    findings = [it for it in json.loads(project.read("out.json"))["findings"] if it["drafted"]]
    left = {it["statement"]: it for it in findings if it["verdict"] == "unchecked"}
    assert left.keys() == {"breaks", "absent", "malformed"}
    assert "NameError" in left["breaks"]["message"]
    pages = "".join(it.read_text() for it in (project.folder / "report").rglob("*.html"))
    assert "No verdict: Its test is not text." in pages
    assert "Reviewed 1 of 1 lesson: 1 wrong, " in said

    project.write("other.md", "Words.\n")
    unasked = project.run("review", "other.md", "--replies", "replies").output
    assert unasked.splitlines()[-1] == "Reviewed 0 of 1 lesson: 1 unchecked."
    assert not any(word in said + unasked for word in ("Passed", "Failed"))


def test_a_hole_is_the_number_that_it_reads(project):
    project.page(
        DATA,
        "It reaches 0.97, or 97.4%, which is 14 points up. That is above 90% and below 50%.",
        "We have about 200 values in a 150 by 4 table, with **four** columns. The best is `Tree`.",
        "It is not 0.96 and not 0.97% either. The shapes 150 and 4 sum to 155, a first-rate fact.",
    )
    true = [
        ("reaches {a}", "a == score"),
        ("reaches {a}", "score == a"),
        ("reaches {a}", "round(score, 2) == a"),
        ("reaches {a}", "abs(a - score) < 1e-6"),
        ("reaches {a}", "np.isclose(float(a), score)"),
        ("reaches {a}", "1 - a == 1 - score"),
        ("reaches {a}", "any(a == it for it in map(lambda v: v, [base, score]))"),
        ("reaches {a}", "(np.array([score, score]) == a).all()"),
        ("reaches {a}", "a in [base, score]"),
        ("or {p}%", "p == score"),
        ("or {p}, which", "p / 100 == score"),
        ("or {p}%", "100 * p == 100 * score"),
        ("{gain} points up", "gain == 100 * (score - base)"),
        ("above {p}%", "score > p"),
        ("about {n} values", "n == X.size / 3 + 8"),
        ("{rows} by {columns} table", "X.shape == (rows, columns)"),
        ("with {n} columns", "len(range(n)) == X.shape[1]"),
        ("The best is {name:word}", "name == ('tree' if score > base else 'base')"),
        ("with {n:word} columns", "n == ['three', 'four'][X.shape[1] - 3]"),
        ("a {w:word}-rate", "w == ('first' if score > base else 'second')"),
        ("shapes {sizes:numbers} sum", "sizes == list(X.shape)"),
    ]
    false = [
        ("is not {a}", "a == score"),
        ("is not {a}", "abs(a - score) < 1e-6"),
        ("and not {p}%", "p == score"),
        ("below {p}%", "score < p"),
        ("below {p}%", "100 * score < p"),
        ("sum to {n}", "n - 4 == len(X)"),
    ]
    found, _ = review(project, {str(n): it for n, it in enumerate(true + false)})
    expected = {str(n): "holds" if it in true else "suspect" for n, it in enumerate(true + false)}
    assert verdicts(found) == expected


def test_quotes_as_models_write_them(project):
    project.page(
        ('n = 3\nsizes = {"a": 1}\nprint(f"{n} rows")  # prints 3 rows',),
        "The mean is $\\frac{1}{n} \\sum_{i=1}^{3} x_i$. It isn’t\n**very** _robust_. So be it.",
        "## A heading",
        "We keep 3 folds.",
        ("n = 5",),
        "We keep 5 folds.",
    )
    found, said = review(
        project,
        {
            "formula": ("\\frac{1}{n} \\sum_{i=1}^{k} x_i", "k == n"),
            "doubled": ("\\frac{{1}}{{n}} \\sum", None),
            "code": ('print(f"{n} rows")  # prints {k} rows', "k == n"),
            "dict": ('sizes = {"a": 1}', None),
            "sentences": ("it isn't very robust. So be it", None),
            "blocks": ("So be it.\n\n## A heading", None),
            "skips": ("The mean ... robust", None),
            "first": ("We keep {k} folds", "k == n", {"after": 1}),
            "second": ("keep {k} folds", "k == n", {"after": 2}),
            "either": ("We keep {m} folds", "m == n"),
        },
    )
    assert {name: it["line"] for name, it in found.items()} == {
        **dict.fromkeys(["formula", "doubled", "sentences", "skips"], 7),
        "code": 4,
        "dict": 3,
        "blocks": 8,
        "first": 12,
        "second": 18,
    }
    assert {found[it]["verdict"] for it in ("formula", "code", "first", "second")} == {"holds"}
    assert "fits at line 12, line 18" in said


def test_a_test_waits_for_the_cell_that_its_sentence_introduces(project):
    project.page(
        ("rows = [1, 2, 3]",),
        "There are 3 rows. A helper doubles them to 6. Now we drop one, which leaves 2 rows:",
        ("rows = rows[1:]\ndef doubled(n): return 2 * n",),
    )
    found, _ = review(
        project,
        {
            "before": ("There are {n} rows", "n == len(rows)"),
            "undefined": ("doubles them to {n}", "n == doubled(3)"),
            "introduces": ("leaves {n} rows", "n == len(rows)"),
        },
    )
    assert verdicts(found) == dict.fromkeys(["before", "undefined", "introduces"], "holds")


def test_each_correction_of_code_is_tried_alone(project):
    page = project.page(
        ("ages = [1, 2, 6]\nopen('log', 'a').write('x')",),
        ("mean = sum(ages) / 2\ntop = min(ages)\nopen('log', 'a').write('y')",),
        ("gap = top - mean",),
    )
    before = page.read_bytes()
    found, _ = review(
        project,
        {
            "mean": ("sum(ages) / 2", "mean * len(ages) == sum(ages)", "sum(ages) / len(ages)"),
            "credit": ("top = min(ages)", "mean == sum(ages) / 3", "top = max(ages)"),
            "later": (
                "min(ages)",
                "gap + mean == max(ages)",
                {"correction": "max(ages)", "after": 3},
            ),
            "hole": ("sum(ages) / {n}", "n == len(ages)", "sum(ages) / 3"),
            "writes": ("min(ages)", "top == max(ages)", "max(ages); open('made', 'w')"),
        },
    )
    assert verdicts(found) == {
        "mean": "wrong",
        "hole": "wrong",
        "credit": "suspect",
        "later": "wrong",
        "writes": "suspect",
    }
    assert (page.read_bytes(), project.read("log")) == (before, "xy")
    assert not (project.folder / "made").exists()


def test_libraries_laws_and_labels_need_no_import(project):
    project.page(
        (
            "import matplotlib.pyplot as plt\nfrom sklearn.cluster import KMeans\n"
            "X = [[0], [1], [9], [10]]\nmodel = KMeans(2, random_state=0).fit(X)\n"
            "def mse(a, b): return sum((x - y) ** 2 for x, y in zip(a, b)) / len(a)",
        ),
        ('column = "age"\nplt.plot([1, 2])\nplt.xlabel("price")\nplt.show()',),
        "The inertia is 1. By default there are 8 clusters. This is the mean squared error.",
    )
    found, said = review(
        project,
        {
            "score": ("inertia is {n}", "n == -model.score(X)"),
            "default": ("there are {k} clusters", "k == sklearn.cluster.KMeans().n_clusters"),
            "reference": ("mean squared", "mse([1, 2], [3, 5]) == reference.mse([1, 2], [3, 5])"),
            "law": ("squared error", "obeys(laws.mse_averages_squared_errors, mse)"),
            "pool": (
                "By default",
                "sklearn.ensemble.RandomForestRegressor(n_jobs=2).fit(X, [1] * 4).predict(X) > 0",
            ),
            "label": ('xlabel("price")', "plots[0].xlabel == column", 'xlabel("age")'),
        },
    )
    holding = dict.fromkeys(["score", "default", "reference", "law", "pool"], "holds")
    assert verdicts(found) == {**holding, "label": "wrong"}, said


def test_a_failed_cell_leaves_a_doubt_as_an_opinion(project):
    project.page(("k = 2",), ("rows = missing()",), "There are 3 rows in 2 groups, of 9 words.")
    found, said = review(
        project,
        {
            "doubt": ("are {n} rows", "n == len(rows)", "are 4 rows"),
            "believed": ("of {n} words", "n == len(rows[0])"),
            "apart": ("in {n} groups", "n == k"),
            "reported": ("rows = missing()", None, "rows = []"),
        },
    )
    assert verdicts(found) == {"doubt": "suspect", "apart": "holds"}
    assert found["doubt"]["basis"] == "opinion"
    assert "knock-on" in said
    assert "1 reported already" in said


def test_chance_decides_nothing(project):
    project.page(("import random\ndrawn = random.random()\nk = 1",), "It is 7.5. We drew 8.5.")
    found, _ = review(
        project,
        {
            "lesson's": ("It is {x}", "x == drawn", "It is 0.5"),
            "test's": ("We drew {x}", "x == k * random.random()", "We drew 0.5"),
        },
    )
    assert ["not reproducible" in it["message"] for it in found.values()] == [True, True]


def test_with_no_run_nothing_is_executed_and_a_doubt_is_an_opinion(project, monkeypatch):
    project.page(("open('ran', 'w')\nk = 2",), "There are 3 groups and 2 rows.")
    checks = {
        "doubt": ("are {n} groups", "n == k", "are 2 groups"),
        "believed": ("and {n} rows", "n == k and open('ran', 'w')"),
    }
    found, _ = review(project, checks, "--no-run")
    assert [(it["verdict"], it["basis"]) for it in found.values()] == [("suspect", "opinion")]
    assert not (project.folder / "ran").exists()

    monkeypatch.delattr(os, "fork")
    found, _ = review(project, checks)
    assert [(it["verdict"], it["basis"]) for it in found.values()] == [("suspect", "opinion")]


def test_a_comparison_that_is_luck_is_suspect_under_other_seeds(project):
    code = "import random\nrandom.seed(0)\na, b = random.random(), random.random()"
    project.page((code,), "The first is 0.84, and beats the second.")
    checks = {"number": ("first is {x}", "x == a"), "order": ("beats the second", "a > b")}
    assert verdicts(review(project, checks)[0]) == {"number": "holds", "order": "holds"}
    found, _ = review(project, checks, "--reseed", 4)
    assert verdicts(found) == {"number": "holds", "order": "suspect"}


def test_a_quoted_output_of_a_notebook_is_not_taken_for_its_source(project):
    cell = {"cell_type": "code", "metadata": {}, "execution_count": 1}
    cell["source"] = "print('3', 'groups')"
    cell["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "3 groups\n"}]
    notebook = {"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    project.write("a.ipynb", json.dumps(notebook))
    _, said = review(project, {"it": ("3 groups", None, "2 groups")}, lesson="a.ipynb")
    assert "3 groups" in said
    assert "print(" not in said


def test_ignore_silences_a_drafted_finding(project):
    project.page(("k = 2",), "There are 3 groups. <!-- lessoncheck: ignore claim -->")
    found, _ = review(project, {"it": ("are {n} groups", "n == k", "are 2 groups")})
    assert verdicts(found) == {"it": "unchecked"}
