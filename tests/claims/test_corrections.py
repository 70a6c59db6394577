"""`fix` takes a claim's value only where the sentence is then true."""

import pytest

CLAIMS = """\
from lessoncheck import claim, equals, expect

@claim("ridge", "Ridge's score.", at="with {score}")
def ridge(score):
    yield equals(score, RIDGE)
    yield expect(RIDGE != 0.7, "it overfits")

@claim("lasso", "Lasso's score.", at="against {score}")
def lasso(score):
    return equals(score, LASSO)
"""
WINS = "Ridge wins, with 0.90 against 0.80."


@pytest.mark.parametrize(
    ("before", "scores", "after"),
    [
        (WINS, (0.95, 0.8), "Ridge wins, with 0.95 against 0.80."),
        (WINS, (0.75, 0.8), WINS),
        (WINS, (0.84, 0.86), WINS),  # either correction would be harmless alone
        ("Go with 0.90. Guard against 0.80.", (0.7, 0.8), "Go with 0.90. Guard against 0.80."),
        ("Go with 0.9. Guard against 5%.", (0.003, 0.002), "Go with 0.003. Guard against 0.2%."),
    ],
)
def test_a_correction_turns_no_comparison_and_loses_no_result(project, before, scores, after):
    project.page(before)
    project.write("claims/lesson.py", f"RIDGE, LASSO = {scores}\n{CLAIMS}")
    project.run("fix", "lesson.md", "--claims", "claims", "--no-run")
    assert project.read("lesson.md") == after + "\n"
