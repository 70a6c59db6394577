"""The audit, on a lesson and a package of claims of our own."""

import sys

import pytest

from lessoncheck.audit.bundle import load_bundle, read_named, seal_bundle
from lessoncheck.audit.bundled_claims import audit, with_figures
from lessoncheck.audit.errata import errata

LESSON = """\
# Dice

```python
sides = 6
```

```python
from math import fsum; import matplotlib.pyplot as plt
unrelated = 1; plt.grid()
```
```python
faces = range(1, sides + 1)  # every face
print("mean", fsum(faces) / sides); plt.bar(faces, 1)
print("top", max(faces))
```

```output
mean 3.5
top 6
```

A die shows 3.5 on average and 6 at most, in 1 throw. Its faces sum to 20.

Doubling a number makes it larger.

Dice are ancient. Doubling a number makes it larger.

1. Two dice reach 12.
1. Three dice reach 18.
"""

CLAIMS = """\
from lessoncheck import claim, conditional, equals, expect, nth, output, untestable

FACES = range(1, 7)

@claim("dice.output", "What is printed.", at=output("max(faces)"))
def printed(shown):
    return equals(shown, [sum(FACES) / 6, max(FACES)])

@claim("dice.mean", "The mean.", at="shows {mean} on average", cells="max(faces)")
def mean(mean):
    return equals(mean, sum(FACES) / 6)

@claim("dice.top", "The top face.", at="{top} at most")
def top(top):
    return equals(top, max(FACES))

@claim("dice.sum", "The <sum>.", at="sum to {total}", known=True, correction="Say 21.")
def total(total):
    return equals(total, sum(FACES))

@claim("dice.doubling", "Twice is more.", at="doubling a number", correction="Say positive.")
def doubling():
    return conditional("it is positive", inside=expect(4 > 2, "4"), outside=expect(-4 > -2, "-4"))

def reach(dice, most):
    return equals(most, int(dice) * max(FACES))

SEVERAL = [
    claim(f"dice.{name}", "{dice} give {most}.", at=nth("{dice} dice reach {most}", n, of=2))(reach)
    for n, name in enumerate(["two", "three"], 1)
]

AGE = untestable("dice.age", "Their age.", at="are ancient", reason="History.")
"""

AS_WRITTEN = {
    "dice.output": "holds",
    "dice.mean": "holds",
    "dice.top": "holds",
    "dice.sum": "wrong",
    "dice.doubling": "conditional",
    "dice.age": "unchecked",
    "dice.two": "holds",
    "dice.three": "holds",
}


@pytest.fixture
def audited(tmp_path, monkeypatch):
    folder = tmp_path / "dice_claims" / "dice"
    folder.mkdir(parents=True)
    (folder / "throws.py").write_text(CLAIMS)
    (folder / "seal.json").write_text("{}")
    (tmp_path / "dice.md").write_text(LESSON)
    monkeypatch.syspath_prepend(tmp_path)
    assert seal_bundle(load_bundle("dice", "dice_claims"), read_named(tmp_path, "dice")) == []

    def audited(old="", new="", *, lessons=tmp_path):
        assert old in LESSON
        (tmp_path / "dice.md").write_text(LESSON.replace(old, new, 1), encoding="utf-8")
        return audit(lessons, jobs=1, package="dice_claims")

    yield audited
    for name in [name for name in sys.modules if name.startswith("dice_claims")]:
        del sys.modules[name]


def by_claim(reviews):
    return {finding.claim: finding for review in reviews for finding in review.findings}


def changed(reviews):
    return {
        key: f.verdict for key, f in by_claim(reviews).items() if f.verdict != AS_WRITTEN.get(key)
    }


def test_recorded_values_stand_in_for_the_text(audited):
    findings = by_claim(audited(lessons=None))
    assert {key: finding.verdict for key, finding in findings.items()} == AS_WRITTEN
    total = findings["dice.sum"]
    assert (total.line, total.stated, total.observed, total.known) == (22, "20", "21", True)
    assert not any(finding.fails() for finding in findings.values())


@pytest.mark.parametrize(
    ("old", "new", "verdicts"),
    [
        ("", "", {}),
        ("# Dice", "# Dice\n\nA coin shows 0.5 on average. Doubling a number is easy.", {}),
        ("on average and", "on\n*average*  AND", {}),
        ("# every face", "# all of them", {}),
        ("unrelated = 1", "unrelated = 2", {}),
        ("Dice are ancient", "Cards and dice are ancient", {}),
        ("shows 3.5", "shows 3.6", {"dice.mean": "wrong"}),
        ("top 6", "top 5", {"dice.output": "wrong"}),
        ("sum to 20", "sum to 21", {"dice.sum": "holds"}),
        ("A die shows", "No die shows", {"dice.mean": "suspect", "dice.top": "suspect"}),
        ("in 1 throw", "in 2 throw", {"dice.mean": "suspect", "dice.top": "suspect"}),
        ("makes it larger", "never makes it larger", {"dice.doubling": "suspect"}),
        ("mean 3.5", "median 3.5", {"dice.output": "wrong"}),
        ("A die shows 3.5 on", "\xa0A\xa0die\xa0shows\xa03.5\xa0on", {}),
        ("1. Two dice", "\xa0\xa01.\xa0Two dice", {}),
        ("Two dice reach 12.", "Two dice reach 13.", {"dice.two": "wrong"}),
        ("1. Two dice reach 12.\n", "", {"dice.two": "error"}),
        ("Two dice reach 12.", "Two dice reach 12 seldom.", {"dice.two": "suspect"}),
        ("# Dice", "# Dice\n\nSome say that nine dice reach 50.", {}),
        ("from math", "from mpmath", {"dice.mean": "suspect", "dice.output": "suspect"}),
        ("sides = 6", "sides = 8", {"dice.mean": "suspect", "dice.output": "suspect"}),
        ("unrelated = 1", "sides += 1", {"dice.mean": "suspect", "dice.output": "suspect"}),
        (" Its faces sum to 20.", "", {"dice.sum": "error"}),
        ("Dice are ancient. ", "", {"dice.age": "error"}),
    ],
)
def test_an_edit_changes_just_the_verdicts_that_it_should(audited, old, new, verdicts):
    assert changed(audited(old, new)) == verdicts


def test_a_wrong_value_is_reported_on_its_own_line(audited):
    finding = by_claim(audited("top 6", "top 5"))["dice.output"]
    assert (finding.line, finding.column, finding.stated, finding.observed) == (19, 4, "5", "6")
    assert finding.snippet.endswith("--only dice.output")


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ("mean 3.5", "median 3.5", 18),
        ("top 6", "top six", 19),
        ("top 6", "top 6\nlow", 20),
        ("mean 3.5\ntop 6", "mean 3.6\ntip 6", 18),
        ("mean 3.5\ntop 6", "top 6\nmean 3.5", 18),
        ("\ntop 6", "", 18),
    ],
)
def test_an_output_with_other_words_is_wrong_where_it_first_differs(audited, old, new, line):
    finding = by_claim(audited(old, new))["dice.output"]
    assert (finding.verdict, finding.line, finding.fails()) == ("wrong", line, True)


def test_a_paraphrase_gives_the_values_that_are_stated(audited):
    assert by_claim(audited(lessons=None))["dice.two"].statement == "Two give 12."
    assert by_claim(audited("reach 12", "reach 13"))["dice.two"].statement == "Two give 13."


def test_a_claim_that_has_outgrown_its_seal_is_an_error(audited, tmp_path):
    module = tmp_path / "dice_claims" / "dice" / "throws.py"
    module.write_text(CLAIMS.replace('at="sum to {total}"', 'at=["sum to {total}", "ancient"]'))
    del sys.modules["dice_claims.dice.throws"]
    assert changed(audited()) == {"dice.sum": "error"}


@pytest.mark.parametrize("new", ["sum to 19", "total 20"])
def test_only_the_recorded_fault_is_known(audited, new):
    assert by_claim(audited("sum to 20", new))["dice.sum"].fails()


def test_a_lesson_that_draws_is_run_for_its_figures(audited):
    (review,) = with_figures(audited())
    figure, *_ = (it for cell in review.run.cells.values() for it in cell.emissions if it.rich)
    assert "image/png" in figure.rich
    assert with_figures(audited(lessons=None))[0].run is None


def test_a_missing_lesson_is_an_error_that_names_it(audited, tmp_path):
    findings = by_claim(audited(lessons=tmp_path / "dice_claims"))
    assert findings.pop(None).message.startswith("The lesson dice is missing")
    assert {finding.verdict for finding in findings.values()} == {"unchecked"}


def test_two_files_for_one_lesson_are_an_error(audited, tmp_path):
    (tmp_path / "Dice.txt").write_text(LESSON)
    assert "Dice.txt and dice.md" in by_claim(audited())[None].message


def test_errata_list_wrong_statements_first_and_quote_no_sentence(audited):
    assert errata(audited()).split("\n\n", 2)[2] == (
        "## Wrong (1)\n\n### `dice.sum`\n\n"
        "- **Where:** dice, line 22\n- **Statement:** The \\<sum>.\n- **Stated:** 20\n"
        "- **Why:** Compared with \\`sum(FACES)\\`: 21.\n"
        "- **Evidence:** 21\n- **Correction:** Say 21.\n\n"
        "## True only under a condition that a learner will meet (1)\n\n### `dice.doubling`\n\n"
        "- **Where:** dice, line 24\n- **Statement:** Twice is more.\n"
        "- **Why:** True only if it is positive.\n"
        "- **Evidence:** Where that is so: 4. Where it is not: -4\n"
        "- **Correction:** Say positive.\n"
    )
