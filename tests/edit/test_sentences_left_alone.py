"""`fix` writes no number that would make the words around it false, and still writes the rest."""

from contextlib import chdir

import pytest

from projects import Project

# What a cell printed, and what it prints now.
DROP = "accuracy: 0.953", "accuracy: 0.812"
DIP = "accuracy: 0.953", "accuracy: 0.941"
SLIGHT = "accuracy: 0.953", "accuracy: 0.951"
SWAP = "Ridge R2: 0.851\nLasso R2: 0.842", "Ridge R2: 0.838\nLasso R2: 0.842"
KEEP = "Ridge R2: 0.851\nLasso R2: 0.842", "Ridge R2: 0.859\nLasso R2: 0.842"
OVERTAKEN = "Ridge R2: 0.851\nLasso R2: 0.842", "Ridge R2: 0.853\nLasso R2: 0.861"
TIED = "Ridge R2: 0.851\nLasso R2: 0.849", "Ridge R2: 0.849\nLasso R2: 0.849"
ROWS = "training rows: 120", "training rows: 105"
SCORES = "| Model | R2 |\n|---|---|\n| {} |\n| Lasso | 0.842 |"

# The output, the text, and a part of the reason that the finding gives.
LEFT = [
    (SWAP, "The Ridge R2 is 0.851. That settles it, so we keep Ridge.", "passes 0.842"),
    (SWAP, "Ridge edges out Lasso with an R2 of 0.851.", "passes 0.842"),
    (SWAP, "Ridge (R2 0.851) tops Lasso (R2 0.842).", "passes 0.842"),
    (SWAP, "## Ridge takes the crown\n\nThe Ridge R2 is 0.851.", "passes 0.842"),
    (SWAP, "- Ridge R2: 0.851\n- Lasso R2: 0.842\n\nWe go on with Ridge.", "passes 0.842"),
    (SWAP, "Ridge R2: 0.851 🏆", "passes 0.842"),
    (SWAP, "Mit einem R2 von 0.851 liegt Ridge vorn.", "passes 0.842"),
    (SWAP, SCORES.format("Ridge (best) | 0.851"), "passes 0.842"),
    (SWAP, SCORES.format("Ridge | **0.851**"), "passes 0.842"),
    (SWAP, SCORES.format("Ridge | 0.851") + "\n\nThe first is our pick.", "passes 0.842"),
    (SWAP, "We use Ridge, with an R2 of 0.851.", "passes 0.842"),
    (SWAP, "- **Ridge R2: 0.851**\n- Lasso R2: 0.842", "passes 0.842"),
    (DIP, "The accuracy is 0.953, which meets the goal that we set.", "so much"),
    (DIP, "The accuracy is 0.953. That meets our goal.", "so much"),
    (DROP, "The accuracy is 0.953. The model fits the data.", "so much"),
    (DROP, "The accuracy is 0.953 :)", "so much"),
    (TIED, "With an R2 of 0.851, Ridge is the model to pick.", "passes 0.849"),
    (OVERTAKEN, "With an R2 of 0.851, Ridge is the model to pick.", "passes 0.861"),
    (DROP, "The accuracy is 0.953, which is excellent.", "so much"),
    (DROP, "The accuracy is 0.953. Not bad!", "so much"),
    (DROP, "Our model hardly ever errs. Its accuracy is 0.953.", "so much"),
    (DROP, "The accuracy is 0.953.\n\nFew models do so well.", "so much"),
    (DIP, "The accuracy is 0.953, which clears our target of 0.95.", "0.95 is not checked"),
    (DIP, "The accuracy is 95.3%, so the error rate is 4.7%.", "4.7% is not checked"),
    (DIP, "The accuracy is 0.953 (143 of 150 flowers).", "143 is not checked"),
    (DIP, "The accuracy is 0.953. Only seven flowers get the wrong label.", "seven is not"),
    (DIP, "The accuracy is 0.953. There are 7 errors.", "7 is not checked"),
    (DIP, "We get 143 of 150. The accuracy is 0.953.", "143 is not checked"),
    (DIP, "The accuracy is 0.953. Good. Look.\n\nThe other 4.7% are hard.", "4.7% is not"),
    (DIP, "The accuracy is 0.953, a gain of 3 points.", "3 is not checked"),
    (DIP, "The accuracy rose to 0.953.", "has no number"),
    (DIP, "The accuracy is still 0.953.", "has no number"),
    (
        ("accuracy: 0.993", "accuracy: 0.951"),
        "An accuracy of 0.993 is all but flawless.",
        "so much",
    ),
    (("accuracy: 1.000", "accuracy: 0.987"), "The accuracy is 1.000: no mistakes.", "so much"),
    (("AUC: 0.512", "AUC: 0.488"), "The AUC of 0.512 just tops a coin.", "so much"),
    (("p-value: 0.0487", "p-value: 0.0512"), "The p-value is 0.0487, so we reject.", "so much"),
    (("slope: 2.345", "slope: -1.234"), "The slope is 2.345.", "changes its sign"),
    (ROWS, "There are 120 training rows, which leaves 30 for the test.", "30 is not checked"),
    (ROWS, "There are 120 training rows. The test set has 30 rows.", "30 is not checked"),
    (
        ("Best kernel: rbf\naccuracy: 0.953", "Best kernel: poly\naccuracy: 0.955"),
        "The accuracy is 0.953<!-- = 0.955 -->, thanks to the RBF kernel.",
        'no longer prints "rbf"',
    ),
    (
        ("Of 5, 7 we take 5\naccuracy: 0.953", "Of 5, 7 we take 7\naccuracy: 0.955"),
        "The accuracy is 0.953 when the tree has five levels.",
        "no longer prints five",
    ),
]
# The output, the text, and the number in it before and after.
CORRECTED = [
    (DROP, "The accuracy is 0.953.", "0.953", "0.812"),
    (DROP, "Our model reaches an accuracy of **95.3%** on the test set.", "95.3", "81.2"),
    (DROP, "The accuracy is 0.953.\n\n## Why it is so good\n\nRead on.", "0.953", "0.812"),
    (DROP, "The accuracy is 0.953. Next we look at the errors.", "0.953", "0.812"),
    (DROP, "So the tree's accuracy is 0.953, as printed above.", "0.953", "0.812"),
    (DROP, "The accuracy is 0.953, measured on 38 flowers.", "0.953", "0.812"),
    (DROP, "1. Accuracy: 0.953", "0.953", "0.812"),
    (SLIGHT, "The accuracy is 0.953, which is good. Now we draw it.", "0.953", "0.951"),
    (SLIGHT, "On the 2019 survey the accuracy is 0.953 (Figure 2).", "0.953", "0.951"),
    (DIP, "The accuracy is 0.953.\n\nThat is good.", "0.953", "0.941"),
    (DIP, "With 5-fold cross-validation, the accuracy is 0.953.", "0.953", "0.941"),
    (DROP, "This gives us an accuracy of 0.953 on the held-out data.", "0.953", "0.812"),
    (SWAP, "Here are the scores.\n\n" + SCORES.format("Ridge | 0.851"), "0.851", "0.838"),
    (SWAP, SCORES.format("Ridge | 0.851"), "0.851", "0.838"),
    (KEEP, SCORES.format("Ridge | **0.851**") + "\n\nWe keep Ridge.", "0.851", "0.859"),
    (KEEP, "Ridge (R2 0.851) beats Lasso (R2 0.842).", "0.851", "0.859"),
    (ROWS, "There are 120 training rows.", "120", "105"),
    (("R2: 0.158", "R2: 0.273"), "The $R^2$ is 0.158.", "0.158", "0.273"),
]
# The values, the text with `{a}` for a pinned number, the numbers, and those that `fix` leaves.
PINNED = [
    ("0.801, 0.842", "Ridge scores {a} and Lasso {b}. So Ridge wins.", "0.871 0.842", None),
    ("0.801, 0.842", "Ridge ist mit {a} besser als Lasso mit {b}.", "0,871 0,842", None),
    ("0.85, 0.86", "Ridge wins, with {a} against {b}.", "0.87 0.84", None),
    ("0.842, 0.842", "Ridge wins, with {a} against {b}.", "0.871 0.842", None),
    ("0.86, 0.87", "They are level, at {a} and {b}.", "0.87 0.87", None),
    ("0.85, 0.82", "Ridge wins, with {a} against {b}.", "0.87 0.84", "0.85 0.82"),
    ("0.85, 0", "The forest does better, at {a}.", "0.87", None),
    ("0.917, 0", "The accuracy is over {a}.", "0.93", None),
    ("-0.041, 0", "Ridge gains {a} on Lasso.", "0.029", None),
    ("0.98, 0", "The tree is {a} times worse than the line.", "1.04", None),
    ("2.5, 0", "The tree is {a} times worse than the line.", "2.6", "2.5"),
    ("30, 0", "The answer is {a}. Keep this sentence.", "41", "30"),
    ("30, 0", "We keep {a} flowers and 4 features for testing.", "20", "30"),
    ("0.953, 0", "Die Genauigkeit beträgt {a}.", "0,871", "0,953"),
    ("0.953, 0", "The forest labels {a} correctly after 10 epochs.", "87.1%", "95.3%"),
    ("0.61, 0", "The score is {a}.", "0.93", "0.61"),
    ("120, 0", "We have {a} flowers.\n\nNow we draw them.", "150", "120"),
    ("12, 0", "We take an odd k, {a}, to avoid ties.", "11", None),
    ("4, 0", "There are {a} classes:\n\n- cats\n- dogs\n- owls", "3", None),
    ("0, 0", "There are {a} rows.", "151", None),
    ("0.949, 0\nTARGET = 0.95\nb = 0", "The accuracy is {a}, so we may ship.", "0.952", None),
    ("0.839, 0.842", "Lasso gets {b}.\n\n## Ridge\n\nIt gets {a}, so: go.", "0.845 0.842", None),
    ("390, 4", "It has {a} rows, four times the rest.", "400", None),
    ("0.861, 0", "Ridge wins in all folds, with {a}.", "0.871", None),
    ("1.4, 0.9", "The loss falls from {b} to {a}.", "0.4 0.9", None),
    ("-0.4, 0", "The forest is {a} points higher.", "3.1", None),
    ("0.032, 0", "The forest wins by {a}.", "0.030", "0.032"),
    ("90, 0", "With {a} flowers, the classes are balanced.", "150", None),
]


def pinned(text, numbers):
    pins = zip("ab", numbers.split(), strict=False)
    return text.format(**{name: f"{number}<!-- = {name} -->" for name, number in pins})


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """Every case after `fix` has run twice, since the first run replaces the old outputs."""
    project = Project(tmp_path_factory.mktemp("course"))
    for group, cases in (("left", LEFT), ("corrected", CORRECTED)):
        for at, ((old, new), text, *_) in enumerate(cases):
            project.page((f"print({new!r})", old), text, name=f"{group}{at}.md")
    for at, (values, text, numbers, _) in enumerate(PINNED):
        project.page((f"a, b = {values}",), pinned(text, numbers), name=f"pinned{at}.md")
    with chdir(project.folder):
        project.write("lessoncheck.toml", "")
        project.run("fix", ".")
        project.run("fix", ".")
        return project, project.check()[1]


@pytest.mark.parametrize("at", range(len(LEFT)))
def test_a_sentence_that_could_turn_false_stays_and_is_told_why(course, at):
    (project, findings), (_, text, reason) = course, LEFT[at]
    assert project.read(f"left{at}.md").endswith(f"{text}\n")
    wrong = [it for it in findings if (it["lesson"], it["verdict"]) == (f"left{at}.md", "wrong")]
    assert reason in " ".join(it["suggestion"] or "" for it in wrong)
    assert not any(it["fixable"] for it in wrong)


@pytest.mark.parametrize("at", range(len(CORRECTED)))
def test_a_number_that_nothing_rests_on_is_corrected(course, at):
    _, text, old, new = CORRECTED[at]
    assert course[0].read(f"corrected{at}.md").endswith(f"{text.replace(old, new)}\n")


@pytest.mark.parametrize("at", range(len(PINNED)))
def test_a_pin_vouches_for_its_number_and_not_for_the_words(course, at):
    _, text, old, new = PINNED[at]
    assert course[0].read(f"pinned{at}.md").endswith(f"{pinned(text, new or old)}\n")
