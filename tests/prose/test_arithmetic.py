import pytest

from prose.harness import alarms, check

EQUATIONS = [
    ("The loss is (7 - 4)² = {}.", "9", "8"),
    ("Loss = (10 − 9.8)² = {}", "0.04", "0.05"),
    ("$(7 - 4)^2 = {}$", "9", "6"),
    ("$$\\text{{MSE}} = \\frac{{1 + 4}}{{6}} \\approx {}$$", "0.83", "0.93"),
    ("so $\\sqrt{{3^2 + 4^2}} = {}$, as drawn", "5", "7"),
    ("That is 45/60 = {} of the rows.", "75%", "70%"),
    ("That is 45/60 × 100 = {}.", "75%", "70%"),
    ("The grid has 3 x 4 = {} combinations.", "12", "16"),
    ("It is small (since 2 + 3 = {}).", "5", "6"),
    ("We get 2(0.5) + 1 = **{}**.", "2", "3"),
    ("- 10 -4 = {}", "6", "14"),
    ("Then -3² = {}.", "-9", "9"),
    ("Es gilt 0,5 · 3 = {}.", "1,5", "2,5"),
    ("In all, 2,000 + 500 = {} rows.", "2,500", "2,400"),
    ("In code, `2 ** 3 = {}`.", "8", "6"),
    ("Of these, 80% × 50 = {} are kept.", "40", "45"),
]


@pytest.mark.parametrize(("text", "right", "wrong"), EQUATIONS)
def test_an_equation_is_worked_out(tmp_path, text, right, wrong):
    for stated, verdict in ((right, "holds"), (wrong, "wrong")):
        [finding] = [f for f in check(tmp_path, text.format(stated)) if f.basis == "arithmetic"]
        assert (finding.stated, finding.verdict, finding.edits) == (stated, verdict, ())


def test_each_step_of_a_chain_is_checked(tmp_path):
    assert alarms(check(tmp_path, "So (7 - 4)² = 3² = 8.")) == ["8"]


def test_a_value_cut_short_is_only_suspect(tmp_path):
    assert check(tmp_path, "So 2/3 = 0.66.")[0].verdict == "suspect"


@pytest.mark.parametrize(
    "text",
    [
        "x + 2 + 3 = 9",
        "With $w_1 \\cdot 2 + 3 = 9$ we stop.",
        "$\\log 2 + 3 = 9$",
        "f(2 + 3) = 9",
        "log(2 + 6) = 3",
        "2 + 3 = 2x",
        "1 + 2 + ... + 9 + 10 = 55",
        "5 + 9 = 2 (mod 12)",
        "Half of 4 + 4 = 6.",
        "That is 2 × 30 = 1 hour.",
        "So 2 × 600,000 = 1.2 million.",
        "Since 0.33 × 3 = 1.00, nothing is lost.",
        "Split 80/20 = 120 training rows and 30 test rows.",
        "Ratings 1-2 = 0, and 3-5 = 1.",
        "With R2 = 0.8 and top-5 = 0.9 we stop.",
        "1/0 = 5 and 9^9^9^9 = 1",
        "__import__('os').getpid() + 1 = 2",
        "Es gilt 1,250 + 1 = 2,25.",
        "In Python, 7 // 2 = 3 and 7 % 2 = 1.",
    ],
)
def test_part_of_a_formula_is_not_an_error(tmp_path, text):
    assert not alarms(check(tmp_path, text))


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("The mean is (5 + 6) / 2 = 5.", "suspect"),
        ("The share is 3 / 4 = 1.", "suspect"),
        ("Half is 25 / 2 = 12.", "suspect"),
        ("A third is 100 / 3 = 33.", "holds"),
        ("Roughly, 22 / 7 ≈ 3.", "holds"),
        ("Integer division gives 7 / 2 = 3.", "unchecked"),
        ("- [ ] 3 + 3 = 7", "unchecked"),
        ("In Python `6 ^ 3 = 5`.", "unchecked"),
        ("In float16, 2048 + 1 = 2048.", "unchecked"),
        ("In Python, 3 + 3 = 7.", "wrong"),
    ],
)
def test_whole_results_and_other_arithmetic(tmp_path, text, verdict):
    assert [finding.verdict for finding in check(tmp_path, text)] == [verdict]
