"""The contract of `@law`, which the engine and authors rely on."""

import math
import pickle
import subprocess
import sys
from fractions import Fraction
from itertools import count

import numpy as np
import pytest
from hypothesis import assume
from hypothesis import strategies as st
from hypothesis.configuration import storage_directory

import lessoncheck_reference as reference
from lessoncheck_properties import (
    LawBroken,
    LawUndecided,
    law,
    least_squares_solves_the_normal_equations,
    plain_line,
    stump_is_optimal,
)


@law(values=st.lists(st.integers(0, 1000)))
def sum_is_small(total, values):
    assert total(values) < 100, "too much\nand a second line"


@law(n=st.integers(), examples=[{"n": 123_456_789}])
def accepts(check, n):
    assert check(n)


@pytest.fixture(autouse=True)
def default_profile(monkeypatch):
    monkeypatch.delenv("LESSONCHECK_PROFILE", raising=False)


def failure(some_law, implementation):
    with pytest.raises(LawBroken) as caught:
        some_law(implementation)
    return caught.value


def tried(seed=0):
    seen = []
    held = accepts(lambda n: seen.append(n) or True, seed=seed)
    assert held.examples == len(seen)
    return seen


def python(folder, code, *options):
    command = [sys.executable, *options, "-c", code]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


def test_a_failure_is_shrunk_and_reads_as_one_line():
    broken = failure(sum_is_small, sum)
    assert broken.example == {"values": [100]}
    assert str(broken) == "sum_is_small is broken by values=[100]: too much"
    assert pickle.loads(pickle.dumps(broken)).example == broken.example


def test_the_example_is_as_it_was_before_the_implementation_changed_it():
    def emptying_sum(values):
        return sum(values.pop() for _ in list(values))

    assert failure(sum_is_small, emptying_sum).example == {"values": [100]}


def test_a_law_can_be_a_key_and_be_sent_to_another_process():
    assert pickle.loads(pickle.dumps(stump_is_optimal)) in {stump_is_optimal}


def test_a_crash_breaks_the_law():
    assert "values=[]: raised ValueError: max()" in str(failure(sum_is_small, max))


def test_a_failure_that_does_not_repeat_still_counts():
    calls = count()
    assert "n" in failure(accepts, lambda n: next(calls) != 5).example


def test_shrinking_has_a_limit():
    @law(values=st.lists(st.integers(), min_size=8, unique=True), max_examples=2)
    def never(calls, values):
        calls.append(values)
        raise AssertionError

    calls = []
    assert failure(never, calls).example["values"] in calls
    assert len(calls) < 15


def test_pinned_examples_come_first_and_the_seed_decides_the_rest():
    assert tried(1)[0] == tried(2)[0] == 123_456_789
    assert tried(1) == tried(1) != tried(2)


def test_the_count_is_of_examples_that_ran():
    @law(flag=st.booleans())
    def either(_, flag):
        assert flag in (True, False)

    assert either(None).examples == 2


def test_the_deep_profile_runs_twenty_times_more(monkeypatch):
    usual = len(tried())
    monkeypatch.setenv("LESSONCHECK_PROFILE", "deep")
    assert len(tried()) >= 20 * usual
    monkeypatch.setenv("LESSONCHECK_PROFILE", "depe")
    with pytest.raises(LawUndecided, match="use default or deep"):
        tried()


@pytest.mark.parametrize(
    "keep", [lambda n: False, lambda n: str(n) == "0", lambda n: hash((n, 1)) % 200 == 0]
)
@pytest.mark.parametrize("by_strategy", [True, False])
def test_filtering_nearly_everything_is_no_pass_and_no_failure(keep, by_strategy):
    numbers = st.integers(0, 2**64)

    @law(n=numbers.filter(keep) if by_strategy else numbers, examples=[{"n": 0}], max_examples=10)
    def picky(_, n):
        assume(keep(n))

    with pytest.raises(LawUndecided, match="filtered"):
        picky(None)
    assert not issubclass(LawUndecided, AssertionError)


def test_filtering_half_is_fine():
    @law(n=st.integers())
    def even(_, n):
        assume(n % 2 == 0)

    assert even(None).examples == 50


def test_a_typing_mistake_in_the_law_is_not_blamed_on_the_implementation():
    @law(n=st.integers())
    def mistyped(_, n):
        assert m  # noqa: F821

    with pytest.raises(LawUndecided, match="itself has a fault"):
        mistyped(None)


def test_a_missing_adapter_is_not_blamed_on_the_implementation():
    with pytest.raises(LawUndecided, match="plain_stump"):
        stump_is_optimal(lambda X, y: (0, 0.5, "fruit", "veg"))
    with pytest.raises(LawUndecided, match=r"missing 1 required .* plain_neighbour"):
        stump_is_optimal(lambda query, X, y: y[0])
    with pytest.raises(LawUndecided, match="`line_` laws"):
        least_squares_solves_the_normal_equations(plain_line(lambda x, y: np.polyfit(x, y, 1)))


def test_an_implementation_cannot_pass_by_changing_the_data():
    def relabels(X, y):
        y[:] = y[0]
        return reference.fit_majority(X, y)

    assert "training rows right" in str(failure(stump_is_optimal, relabels))


@pytest.mark.parametrize(
    "arguments", [{}, {"m": st.none()}, {"n": st.none(), "examples": [{"m": 1}]}]
)
def test_a_law_that_does_not_fit_its_strategies_is_refused(arguments):
    with pytest.raises(TypeError, match="lambda"):
        law(**arguments)(lambda implementation, n: None)


@pytest.mark.parametrize(
    "value",
    [
        [(1,), (), {"a": {2}}, None, -math.inf, Fraction(1, 3)],
        np.array([[0.1, math.nan]], dtype=np.float32),
        np.float64(0.1),
        reference.Stump(0, math.inf, "it's", np.str_("b")),
    ],
)
def test_a_snippet_rebuilds_its_example(value):
    @law(given=st.just(value))
    def local_law(_, given):
        raise AssertionError

    snippet = failure(local_law, None).snippet
    assert "# Define `local_law` first" in snippet
    with pytest.raises(LawBroken) as again:
        exec(snippet, {"local_law": local_law})
    assert repr(again.value.example["given"]) == repr(value)


def test_three_lines_give_a_snippet_that_runs_in_a_new_process_and_leave_no_files(tmp_path):
    (tmp_path / "mine.py").write_text(
        "def nearest_neighbour(query, rows, labels):\n"
        "    gaps = [abs(row[0] - query[0]) for row in rows]\n"
        "    return labels[gaps.index(min(gaps))]\n"
    )
    found = python(
        tmp_path,
        "import lessoncheck_properties as laws, lessoncheck_reference as reference, mine\n"
        "laws.nearest_neighbour_is_perfect_on_training(reference.fit_knn_classifier)\n"
        "try: laws.nearest_neighbour_is_perfect_on_training("
        "laws.plain_neighbour(mine.nearest_neighbour))\n"
        "except laws.LawBroken as broken: print(broken.snippet)",
        "-B",
    )
    assert "LawBroken: nearest_neighbour_is" in python(tmp_path, found.stdout, "-B").stderr
    assert [path.name for path in tmp_path.iterdir()] == ["mine.py"]


def test_hypothesis_keeps_its_usual_folder_afterwards():
    before = storage_directory().path
    tried()
    assert storage_directory().path == before


def test_without_asserts_nothing_passes(tmp_path):
    code = "import lessoncheck_properties as laws; laws.mse_averages_squared_errors(max)"
    assert "LawUndecided: laws are made of asserts" in python(tmp_path, code, "-O").stderr
