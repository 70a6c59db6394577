"""A test's truth, and the values that it is shown to have compared."""

import numpy as np
import pandas as pd
import pytest

from lessoncheck.claims.expressions import NoTruthError, answer_test, evaluate_test

NAMES = {
    "np": np,
    "forest": np.float64(0.91),
    "tree": 0.95,
    "close": 0.950001,
    "xs": [1, 2, 3],
    "a": np.arange(100),
    "df": pd.DataFrame({"x": [1, 2], "y": [3, 4]}),
}
LONG = "[0, 1, 2, 3, 4, 5, ...] of shape (100,)"


@pytest.mark.parametrize(
    ("test", "truth", "values"),
    [
        ("forest > tree", False, "forest = 0.91, tree = 0.95"),
        ("close > tree", True, "close = 0.950001, tree = 0.95"),
        ("0.9 < forest < 1 and not len(xs) == 2", True, "forest = 0.91, len(xs) = 3"),
        ("tree > 0 or missing", True, "tree = 0.95"),
        ("np.isclose(forest, tree)", False, "forest = 0.91, tree = 0.95"),
        ("abs(forest - tree) < 0.1", True, "forest = 0.91, tree = 0.95, abs(forest - tree) = 0.04"),
        ("all(x > tree for x in xs)", True, "xs = [1, 2, 3]"),
        ("(a >= 0).all()", True, f"a = {LONG}"),
        ("a > 0", False, f"a = {LONG}, true for 99 of 100 elements"),
        ("a != 0", True, f"a = {LONG}, true for 99 of 100 elements"),
        ("df.x.max() ==\n 2", True, "df.x.max() = 2"),
        ("isinstance(df, dict)", False, "df = a table of 2 rows with columns ['x', 'y']"),
        ("(tree > 1) | (forest > 1)", False, "tree = 0.95, forest = 0.91"),
        ("df.empty", False, "df.empty = False"),
        ("all(i < x for i, x in enumerate(xs)) and tree > 0", True, "tree = 0.95"),
        ("object() in xs", False, "object() = <object object>, xs = [1, 2, 3]"),
    ],
)
def test_the_values_compared_are_shown(test, truth, values):
    assert evaluate_test(test, NAMES) == (truth, values)


def test_each_part_is_evaluated_once():
    names = {"xs": [1, 2, 3]}
    assert evaluate_test("2 < xs.pop() < 4", names) == (True, "xs.pop() = 3")
    assert names == {"xs": [1, 2]}


@pytest.mark.parametrize("test", ["tree", "xs", "a", "a[:0] > 1", "df.x.all", "None"])
def test_a_value_that_is_no_truth_is_refused(test):
    with pytest.raises(NoTruthError):
        evaluate_test(test, NAMES)


@pytest.mark.parametrize(
    "test",
    [
        *["True", "2 > 1", "2 < 1", "tree == tree", "tree > 1 or True", "len('a') == 1"],
        *["np.pi > 3 or tree", "tree > 1 or tree <= 1", "(a > 1) | (a <= 1)", "len(xs) >= 0"],
    ],
)
def test_a_test_that_cannot_fail_is_constant(test):
    assert answer_test(NAMES, test)["constant"]


@pytest.mark.parametrize(
    "test",
    [
        *["tree > 1", "tree > 0 or missing", "ys.pop() == ys.pop()", "tree < np.inf", "max > 0"],
        *["np.pi < 3 or tree > 0", "np.pi > 3", "abs(100 * tree - 50) > 1", "len(xs) > 0"],
        *["np.pi < 3 and tree > 0", "abs(tree) >= 0"],
        " or ".join(f"tree == {it}" for it in range(12)),
        " and ".join(f"tree > {it}" for it in range(12)),
    ],
)
def test_a_test_that_reads_the_lesson_or_only_a_library_is_not_constant(test):
    assert not answer_test(NAMES | {"ys": [1, 1], "max": 3, "abs": lambda x: x}, test)["constant"]
