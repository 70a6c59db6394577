from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from foils import altered
from lessoncheck import (
    Picture,
    Stated,
    claim,
    conditional,
    equals,
    expect,
    obeys,
    on_average,
    unchecked,
)
from lessoncheck.claims.decide import decide

TRUE, FALSE = expect(True, "fine"), expect(False, "broken")


def decided(function, **options):
    return decide(claim("it", "It.", at="words")(function), {}, **options)


def yields_and_returns():
    yield TRUE
    return FALSE


@pytest.mark.parametrize(
    ("written", "computed", "verdict"),
    [
        ("0.83", 0.834, "holds"),
        ("0.84", 0.834, "wrong"),
        ("0.830", 0.834, "wrong"),
        ("83.4%", np.float64(0.834), "holds"),
        ("83.4%", 83.4, "wrong"),
        ("~200", 208, "holds"),
        ("200", 208, "wrong"),
        ("0", 0.2, "wrong"),
        ("zero", 1e-20, "holds"),
        ("three", np.int64(3), "holds"),
        ("None", None, "holds"),
        ("1", "2", "wrong"),
        ("Cat", np.str_("cat"), "holds"),
        ("cat", 1, "wrong"),
        (["1", "2"], pd.Series([1, 2]), "holds"),
        (["1", "2"], [2, 1], "wrong"),
        (["1", "2"], [1, 2, 3], "wrong"),
        (["1", "a", "2"], [(1, "a"), [2]], "holds"),
        ([], [], "wrong"),
    ],
)
def test_the_digits_written_set_the_tolerance(written, computed, verdict):
    assert equals(Stated("x", written), computed).verdict == verdict


@pytest.mark.parametrize(("written", "verdict"), [("0.9", "wrong"), ("0.934", "holds")])
def test_a_short_printed_number_is_no_rounding(written, verdict):
    assert equals(Stated("x", written, printed=True), 0.9341).verdict == verdict


def test_a_correction_needs_all_witnesses_to_agree():
    assert equals(Stated("x", "84%"), 0.834, 0.834).corrections == (("x", None, "83%"),)
    disputed = equals(Stated("x", "84%"), 0.84, 0.7)
    assert (disputed.verdict, disputed.observed, disputed.corrections) == ("wrong", "70%", ())


@pytest.mark.parametrize(
    ("inside", "outside", "verdict"),
    [
        (TRUE, FALSE, "conditional"),
        (TRUE, TRUE, "holds"),
        (FALSE, FALSE, "wrong"),
        (TRUE, unchecked("undecided"), "unchecked"),
        (unchecked("undecided"), FALSE, "unchecked"),
    ],
)
def test_a_conditional_verdict_needs_both_halves(inside, outside, verdict):
    assert conditional("it is dry", inside=inside, outside=outside).verdict == verdict


@pytest.mark.parametrize(
    ("function", "verdict"),
    [
        (lambda: True, "holds"),
        (lambda: np.array([1, 2]) > 1, "wrong"),
        (lambda: iter([TRUE, FALSE, TRUE]), "wrong"),
        (lambda: [TRUE, unchecked("no answer is given")], "unchecked"),
        (lambda: FALSE and TRUE, "wrong"),
        (lambda: None, "error"),
        (lambda: iter([]), "error"),
        (lambda: 0.83, "error"),
        (lambda: "yes", "error"),
        (lambda: np.array([]) > 1, "error"),
        (lambda: expect(0.83, "a score is no comparison"), "error"),
        (lambda: 1 / 0, "error"),
        (lambda: int(Stated("x", "2.5")) == 2, "wrong"),
        (lambda lesson: True, "unchecked"),
        (lambda: iter([True, np.True_]), "holds"),
        (lambda: [TRUE, False], "wrong"),
        (lambda: [TRUE, None], "error"),
        (yields_and_returns, "wrong"),
        (lambda: np.array([1, 2]) == Stated("x", ["1", "2"]), "holds"),
        (lambda: pd.Series([1, 2]) == Stated("x", ["1", "2"]), "holds"),
        (lambda: equals(Stated("x", ["1", "2"]), {"a": 1, "b": 2}.values()), "holds"),
        (lambda: equals(Stated("x", ["1", "2"]), {1, 2}), "error"),
    ],
)
def test_only_a_comparison_can_hold(function, verdict):
    assert decided(function).verdict == verdict


def test_a_claim_on_cells_is_unchecked_without_them():
    on_cells = claim("it", "It.", at="words", cells="print")(lambda cells: True)
    assert decide(on_cells, {}).verdict == "unchecked"


def test_computing_with_a_stated_value_says_how():
    assert "Call float()" in decided(lambda: Stated("x", "2") > 1).method


def test_a_generator_of_values_is_read_once():
    evidence = equals(Stated("x", ["1", "2"]), (n for n in (1, 3)))
    assert (evidence.observed, evidence.corrections) == ("1, 3", (("x", 1, "3"),))


@pytest.mark.parametrize(("written", "computed"), [("83.4%", 83.4), ("2.5", 2_500_000)])
def test_a_value_in_another_unit_is_not_written_into_the_lesson(written, computed):
    evidence = equals(Stated("x", written), computed)
    assert (evidence.corrections, "Check the unit" in evidence.method) == ((), True)


def test_a_bare_comparison_that_fails_gives_both_values():
    bare = claim("it", "It.", at="is {x}")(lambda x: x == 44)
    assert decide(bare, {"x": "41"}).observed == "False; 41 was compared with 44"
    assert decide(bare, {"x": "41"}, foil={"x": 44}).verdict == "holds"


def test_a_plain_function_is_no_law():
    assert "takes a law" in decided(lambda: obeys(lambda implementation: True, max)).method


def test_each_value_is_named_by_its_words_or_else_by_its_code():
    rows = [1, 2]
    pieces = [
        equals(Stated("a", "3"), 3, what="the count"),
        TRUE,
        equals(Stated("b", "3"), sum(rows)),
    ]
    assert decided(lambda: pieces).observed == "the count: 3; fine; `sum(rows)`: 3"


def test_a_failed_assert_is_wrong():
    def asserting():
        assert 1 > 2, "one is small"

    evidence = decided(asserting)
    assert evidence.verdict == "wrong"
    assert "one is small" in evidence.observed


def test_the_seed_reaches_generators_and_laws():
    def draw(rng):
        return expect(True, str(rng.random()))

    assert decided(draw, seed=1) == decided(draw, seed=1) != decided(draw, seed=2)

    def law(implementation, *, seed):
        return SimpleNamespace(examples=seed)

    assert "in 7 generated cases" in decided(lambda: obeys(law, min), seed=7).observed


def test_a_broken_law_gives_its_counterexample():
    def law(implementation, *, seed):
        broken = AssertionError("fails on 3")
        broken.example, broken.snippet = {"n": 3}, "f(3)"
        raise broken

    evidence = obeys(law, [], draw=lambda example: Picture(str(example["n"]), ()))
    assert (evidence.verdict, evidence.snippet, evidence.picture.title) == ("wrong", "f(3)", "3")


@pytest.mark.parametrize(
    ("bounds", "verdict"),
    [
        ({"above": 0.5}, "holds"),
        ({"above": 0.5, "below": 1.5}, "holds"),
        ({"below": 0.5}, "wrong"),
        ({"above": 1.5}, "wrong"),
        ({"above": 1}, "unchecked"),
    ],
)
def test_a_simulation_decides_only_what_its_interval_does(bounds, verdict):
    runs = np.random.default_rng(0).normal(1, 1, 1000)
    assert on_average(runs, "mean", **bounds).verdict == verdict


def test_a_few_unanimous_runs_do_not_prove_near_certainty():
    assert on_average([True] * 20, "share", above=0.99).verdict == "unchecked"
    assert on_average([True] * 2000, "share", above=0.99).verdict == "holds"


@pytest.mark.parametrize(("runs", "bounds"), [([1] * 3, {"above": 0}), ([1] * 30, {})])
def test_a_simulation_that_cannot_fail_is_refused(runs, bounds):
    with pytest.raises(ValueError, match="on_average"):
        on_average(runs, "mean", **bounds)


def test_a_foil_is_the_nearest_other_value():
    written = ["0.830", "~200", "75%", "three", "cat"]
    assert [altered(it) for it in written] == ["0.831", "~300", "76%", "four", "uncat"]
