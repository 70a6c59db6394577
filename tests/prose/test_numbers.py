import math
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lessoncheck.text.numbers import find_numbers


def one(text):
    [number] = find_numbers(text, words=True)
    return number


@pytest.mark.parametrize(
    ("text", "written", "value", "digits"),
    [
        ("is 0.830.", "0.830", "0.83", 3),
        ("is .5,", ".5", "0.5", 1),
        ("of 75%", "75%", "75", 2),
        ("$83.4\\%$", "83.4\\%", "83.4", 3),
        ("83,4 %", "83,4 %", "83.4", 3),
        ("10 000 rows", "10 000", "10000", 5),
        ("2,000 rows", "2,000", "2000", 4),
        ("$10{,}000$", "10{,}000", "10000", 5),
        ("$10\\,000$", "10\\,000", "10000", 5),
        ("1.234.567,89", "1.234.567,89", "1234567.89", 9),
        ("(0,75)", "0,75", "0.75", 2),
        ("is −0.5", "−0.5", "-0.5", 1),
        ("**-2**", "-2", "-2", 1),
        ("+1 spam", "+1", "1", 1),
        ("1.5e-3", "1.5e-3", "0.0015", 2),
        ("$1.2 \\times 10^{-3}$", "1.2 \\times 10^{-3}", "0.0012", 2),
        ("2×10⁵", "2×10⁵", "200000", 1),
        ("\\$1,250.50", "1,250.50", "1250.5", 6),
        ("16.45mm", "16.45", "16.45", 4),
        ("$\\approx0.83$", "0.83", "0.83", 2),
        ("准确率为0.83。", "0.83", "0.83", 2),
        ("around 200 000", "200 000", "200000", 1),
        ("Twenty examples", "Twenty", "20", 2),
        ("a hundred errors", "a hundred", "100", 3),
        ("two thousand five hundred", "two thousand five hundred", "2500", 4),
    ],
)
def test_forms(text, written, value, digits):
    number = one(text)
    assert (number.text, number.value, number.digits) == (written, Decimal(value), digits)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("42, 75, 48", [42, 75, 48]),
        ("[1,-1,-1,1]", [1, -1, -1, 1]),
        ("1,0,0,1", [1, 0, 0, 1]),
        ("[100,200] [100 200]", [100, 200, 100, 200]),
        ("(2,3)", [2, 3]),
        ("0.1,0.2", [0.1, 0.2]),
        ("0.2-0.6 800–3500 5%-6%", [0.2, 0.6, 800, 3500, 5, 6]),
        ("546 ± 33, 5+/-2", [546, 33, 5, 2]),
        ("8x8", [8, 8]),
        ("Word2Vec, x_1, L2, v1.2, 1.2.3, someone", []),
    ],
)
def test_lists_ranges_and_names(text, values):
    assert [float(number.value) for number in find_numbers(text, words=True)] == values


def test_a_range_shares_its_hedge_and_percent():
    assert [(n.hedged, n.percent) for n in find_numbers("about 70-80%")] == [(True, True)] * 2


def test_an_ambiguous_separator_keeps_both_readings():
    assert (one("1,234").value, one("1,234").continental.value) == (1234, Decimal("1.234"))
    assert one("0,234").continental is None


@pytest.mark.parametrize(
    ("text", "agreeing", "other"),
    [
        ("0.83", [0.825, 0.834, 0.835], [0.8351, 0.8249, 83, -0.83, math.nan, math.inf]),
        ("0.13", [0.125], [0.1249]),
        ("75%", [0.75, 0.754], [75, 0.756]),
        ("75 percent", [0.75], [75]),
        ("200 000", [200000.4], [208397]),
        ("around 200 000", [208397, 151000], [251000]),
        ("~100", [96, 140], [60]),
        ("about 27", [27.33], [28]),
        ("0.0000", [0, -0.00004], [0.0001]),
        ("-1.5e3", [-1540], [1500, -1560]),
    ],
)
def test_the_digits_written_set_the_tolerance(text, agreeing, other):
    assert [value for value in agreeing + other if one(text).agrees(value)] == agreeing


@pytest.mark.parametrize(
    ("text", "computed", "rewritten"),
    [
        ("0.80", 0.8349, "0.83"),
        ("80,0 %", 0.8349, "83,5 %"),
        ("1,000", 1234567.2, "1,234,567"),
        ("−1.0", -2.25, "−2.3"),
        ("−1.0", 2, "2.0"),
        ("0.5", -0.01, "-0.01"),
        (".5", 0.71, ".7"),
        ("1.0e-05", 9.99e-4, "1.0e-03"),
        ("1.2 \\times 10^{-3}", 45678, "4.6 \\times 10^{4}"),
        ("about 200 000", 312345, "300 000"),
        ("Three", 21, "Twenty-one"),
    ],
)
def test_a_value_is_rewritten_in_the_authors_format(text, computed, rewritten):
    assert one(text).rewrite(computed) == rewritten


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.sampled_from(["0.83", "83.4%", "1,234.50", "0,75", "−1.2e-3", "10 000", "2×10⁵"]),
    st.floats(-1e9, 1e9).filter(lambda value: abs(value) > 1e-9),
)
def test_a_rewritten_number_agrees(text, computed):
    assert one(one(text).rewrite(computed)).agrees(computed)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text("0123456789.,-−e%^{}[]() ×x$⁻²", max_size=30))
def test_numbers_are_in_place_in_order_and_apart(text):
    end = 0
    for number in find_numbers(text):
        assert end <= number.start
        assert text[number.start : number.end] == number.text
        end = number.end
