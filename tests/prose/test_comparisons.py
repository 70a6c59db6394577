import pytest

from lessoncheck.text.comparisons import comparison_may_turn


@pytest.mark.parametrize(
    ("text", "old", "new", "turns"),
    [
        ("Ridge wins, with {} against {}.", "0.871 0.842", "0.801 0.842", True),
        ("Ridge wins, with {} against {}.", "0.871 0.842", "0.861 0.842", False),
        ("Ridge wins, with {} against {}.", "0.871 0.842", "0.842 0.842", True),
        ("Ridge wins, with {} against {}.", "0.871 0.842", "0.851 0.861", True),
        ("Ridge wins, with {} against {}.", "0.871 0.842", "0.801 0.790", False),
        ("Ridge wins in all 5 folds, with {}.", "0.871", "0.801", True),
        ("The forest does better, at {}<!-- = forest -->.", "0.871", "0.801", True),
        ("The loss falls from {} to {}.", "0.9 0.4", "0.9 1.4", True),
        ("The score of {} is above 90%.", "0.93", "0.88", True),
        ("The score of {} is above 90%.", "0.93", "0.92", False),
        ("The tree is {} times worse than the line.", "2.6", "1.4", False),
        ("The tree is {} times worse than the line.", "2.6", "0.8", True),
        ("The forest is {} points higher.", "3.1", "-0.4", True),
        ("The forest wins by {}.", "0.03", "0.05", False),
        ("The forest wins by {}.", "0.03", "-0.05", True),
        ("Precision is {} and recall is {}.", "0.9 0.8", "0.7 0.8", False),
        ("The best score is {}.", "0.9", "0.7", False),
        ("Ridge wins. The table has {} rows.", "150", "120", False),
    ],
)
def test_a_correction_that_turns_a_comparison(text, old, new, turns):
    assert comparison_may_turn(text.format(*old.split()), text.format(*new.split())) == turns
