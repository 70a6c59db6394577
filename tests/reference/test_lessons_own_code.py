"""The lessons' own functions, loaded from their text, against the laws and the reference."""

import math
import random
import re

import numpy as np
import pytest

import lessoncheck_properties as laws
import lessoncheck_reference as reference
from lessoncheck_properties.strategies import dataset


def functions_of(lesson):
    """Each `def` of a lesson, with the indented lines under it."""
    namespace = {"math": math, "random": random, "np": np}
    for source in re.findall(r"^def .*(?:\n .*)+", lesson.read_text("utf-8"), re.MULTILINE):
        exec(source, namespace)
    return namespace


@pytest.fixture(scope="module")
def produce(five_lessons):
    return functions_of(five_lessons / "produce.txt")


@pytest.fixture(scope="module")
def houses_line(five_lessons):
    return laws.plain_line(functions_of(five_lessons / "houses.txt")["linear_regression_fit"])


def test_rounded_midpoints_fail_to_separate_close_values(produce):
    with pytest.raises(laws.LawBroken, match=r"\[\[0.02\], \[0.03\]\]"):
        laws.stump_separates_close_values(laws.plain_stump(produce["fit_stump"]))


def test_a_constant_feature_gives_a_stump_with_no_threshold(produce):
    with pytest.raises(laws.LawBroken, match="NoneType"):
        laws.stump_survives_a_constant_feature(laws.plain_stump(produce["fit_stump"]))


def test_the_stump_misses_cuts_outside_the_data(produce):
    fit = laws.plain_stump(produce["fit_stump"])
    laws.stump_is_optimal.replay(fit, data=reference.produce())
    with pytest.raises(laws.LawBroken, match="got 3, expected 4"):
        laws.stump_is_optimal(fit)


def test_the_inverted_normal_matrix_fails_far_from_zero_and_on_a_constant(houses_line):
    laws.line_is_optimal.replay(houses_line, data=dataset([[1], [2], [4]], [3.0, 1.0, 2.0]))
    with pytest.raises(laws.LawBroken, match="100000001"):
        laws.line_survives_ill_conditioning(houses_line)
    with pytest.raises(laws.LawBroken, match="Singular matrix"):
        laws.line_is_optimal(houses_line)


def test_their_sound_functions_pass(produce):
    neighbour = laws.plain_neighbour(produce["nearest_neighbour"])
    assert laws.nearest_neighbour_is_perfect_on_training(neighbour).examples
    assert laws.nearest_neighbour_copies_a_nearest_label(neighbour).examples
    assert laws.mse_averages_squared_errors(produce["mse"]).examples
    assert laws.accuracy_counts_matches(produce["accuracy"]).examples


@pytest.mark.parametrize(("n", "seed"), [(80, 4), (2000, 99), (7, 0)])
def test_the_reference_has_the_same_produce_and_split(produce, n, seed):
    X, y = produce["make_produce"](n, seed)
    ours = reference.produce_split(n, seed=seed).apply(*reference.produce(n, seed=seed))
    theirs = produce["train_test_split"](X, y, 0.25, seed)
    assert [array.tolist() for part in ours for array in part] == list(theirs)
