"""A comment decides its sentence, and `--reseed` shows whether that was luck."""

from pathlib import Path

import pytest

SCORES = "forest, tree = 0.91, 0.95"
TEST = "<!-- ? forest > tree + 0.125 -->"
CLAIM = "The forest wins."
FORMS = {
    "a.md": f"```python\n{SCORES}\n```\n\nWe fit two. {CLAIM}{TEST} Good.\n",
    "b.md": f"```python\n{SCORES}\n```\n\nWe fit two. {CLAIM}\n\n{TEST}\n",
    "c.qmd": f"```{{python}}\n{SCORES}\n```\n\nWe fit two. {CLAIM}\n{TEST}\n",
    "d.py": f"# %%\n{SCORES}\n\n# %% [markdown]\n# Fit them. {CLAIM} {TEST}\n",
    "e.rst": f">>> {SCORES}\n\nA\n\nWe fit two. {CLAIM}\n\n.. ? forest >\n   tree + 0.125\n",
}


def decided(project, *arguments):
    return [it for it in project.check(".", *arguments)[1] if it["kind"] == "claim"]


def test_a_false_test_is_wrong_at_its_sentence_in_every_format(project):
    for name, text in FORMS.items():
        project.write(name, text)
    project.notebook((SCORES,), f"\n\n\n\nWe fit two. {CLAIM}{TEST}", name="f.ipynb")
    status, findings = project.check()
    assert status == 1
    assert [
        (it["lesson"], it["line"], it["column"], it["verdict"], it["stated"], it["observed"])
        for it in findings
        if it["kind"] not in ("code", "output")
    ] == [
        (name, 5, 12, "wrong", CLAIM, "forest = 0.91, tree + 0.125 = 1.075")
        for name in [*FORMS, "f.ipynb"]
    ]
    assert {it["verdict"] for it in decided(project, "--no-run")} == {"unchecked"}


def test_each_test_gets_its_own_verdict(project):
    tests = {
        "xs.pop() == 2": "holds",
        "len(xs) == 2": "holds",
        "later > 0": "error",
        "len(xs)": "error",
        "2 > 1": "error",
        "xs >": "error",
        "broken > 0": "unchecked",
        "xs[0] > 1": "wrong",
    }
    project.page(
        ("xs = [1, 2]",),
        ("broken = 1 / 0",),
        "It is so." + "".join(f"<!-- ? {test} -->" for test in tests),
        "Write `<!-- ? a > b -->`.<!-- ? is that clear? -->",
        ("later = 1",),
    )
    assert {it["test"]: it["verdict"] for it in decided(project)} == tests


def test_pins_and_tests_share_a_paragraph_in_rest(project):
    project.write("a.rst", ">>> a = 0.5\n\nIt is 0.5, and small.\n\n.. ? a < 0.75\n.. = a\n")
    found = [(it["rule"], it["verdict"]) for it in project.check()[1] if it["line"] >= 3]
    assert found == [("sentence-test", "holds"), ("pin", "holds")]


DRAWS = {
    "python": "random.seed(SEED)\nx = random.random()",
    "own": "x = random.Random(SEED).random()",
    "global": "np.random.seed(SEED)\nx = np.random.rand()",
    "legacy": "x = np.random.RandomState(seed=SEED).rand()",
    "modern": "x = np.random.default_rng(SEED).random()",
    "bits": "x = np.random.Generator(np.random.PCG64(SEED)).random()",
}


@pytest.mark.parametrize("name", DRAWS)
def test_reseeding_gives_what_the_next_seeds_would(project, name):
    code = f"import random, numpy as np\n{DRAWS[name]}"
    values = []
    for seed in range(42, 48):
        exec(code, names := {"SEED": seed})
        values.append(names["x"])
    bound = round(values[0] - 0.001, 4)
    project.page((f"SEED = 42\n{code}",), f"It is large.<!-- ? x > {bound} -->")
    (found,) = decided(project, "--reseed", 5)
    true = sum(value > bound for value in values[1:])
    assert f"true for {true} of 5 seeds" in found["message"]
    assert found["verdict"] == ("holds" if true == 5 else "suspect")


MODELS = """from sklearn.datasets import load_wine
from sklearn.model_selection import cross_val_score, train_test_split
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier
X, y = load_wine(return_X_y=True)
A, B, a, b = train_test_split(X, y, random_state=42)
score = make_pipeline(DecisionTreeClassifier(random_state=42)).fit(A, a).score(B, b)
steady = cross_val_score(GaussianNB(), X, y).mean()
open("score.txt", "a").write(str(score))"""


def test_only_luck_is_suspect_and_nothing_is_touched(project):
    sentences = {
        "It is very good.<!-- ? score > 0.95 -->": "suspect",
        "It is 96%, very good.<!-- ? round(score, 2) == 0.96 and score > 0.95 -->": "suspect",
        "It is 96%.<!-- ? round(100 * score) == 96 -->": "holds",
        "It makes two errors.<!-- ? round(45 * (1 - score)) == 2 -->": "holds",
        "It is as shown.<!-- ? abs(score - 0.956) < 0.001 -->": "holds",
        "It beats chance.<!-- ? score > 0.5 -->": "holds",
        "It is poor.<!-- ? score < 0.95 -->": "wrong",
        "Bayes does well.<!-- ? steady > 0.9 -->": "holds",
    }
    project.page((MODELS,), *sentences)
    decided(project)
    kept = [Path("score.txt"), *Path(".lessoncheck_cache").iterdir()]
    before = [path.read_bytes() for path in kept]
    project.write("pyproject.toml", "[tool.lessoncheck]\nreseed = 6")
    found = decided(project)
    assert [it["verdict"] for it in found] == list(sentences.values())
    assert "train_test_split at line 8; Pipeline.fit at line 9" in found[0]["message"]
    assert "No seed reaches it" in found[-1]["message"]
    assert [path.read_bytes() for path in kept] == before


def test_a_test_that_no_rerun_reaches_says_so(project):
    code = "import random\nrandom.seed(0)\nx = random.random()\n!touch made"
    project.page((code,), "It is large.<!-- ? x > 0.5 -->")
    (found,) = decided(project, "--reseed", 2)
    assert found["verdict"] == "suspect"
    assert "it runs `touch made`" in found["message"]


def test_an_offered_pin_binds_outside_maths_and_code(project):
    text = "The cut is $t = 0.37$, or `0.37` in code."
    project.page(("t = 0.37",), text)
    for it in project.check()[1]:
        if it["kind"] == "number":
            offer = it["suggestion"].removeprefix("Pin it: ").strip("`").strip()
            text = text.replace(offer.partition("<!--")[0], offer)
    project.page(("t = 0.37",), text)
    assert "$<!--" in text
    assert [it["verdict"] for it in project.check()[1] if it["rule"] == "pin"] == ["holds"] * 2


CLAIMS = """from lessoncheck import claim, equals

@claim("quotes", "It is so.", at="It is {value}")
def quotes(value, lesson):
    return equals(value, lesson.x)

@claim("rounds", "It is so.", at="It is {value}")
def rounds(value, lesson):
    return abs(lesson.x - float(value)) < 0.005 and round(lesson.x, 3) == 0.844

@claim("compares", "It is large.", at="Its {value} is large")
def compares(value, lesson):
    return value == lesson.x and lesson.x > 0.5
"""


def test_a_claim_is_luck_only_by_more_than_its_number(project):
    project.write("claims/lesson.py", CLAIMS)
    project.page(
        ("import random\nx = random.Random(0).random()",), "It is 0.84. Its 0.84 is large."
    )
    found = {it["claim"]: it for it in decided(project, "--claims", "claims", "--reseed", 5)}
    assert {name for name, it in found.items() if it["verdict"] == "holds"} == {"quotes", "rounds"}
    assert found["compares"]["verdict"] == "suspect"
    assert "true for 2 of 5 seeds" in found["compares"]["message"]
