"""A fault in a claim is that claim's `error`: never the file's, and never the lesson's `wrong`."""

import pytest

HEADER = """\
from __future__ import annotations
import numpy as np
import lessoncheck_properties as laws
from lessoncheck import claim, equals, expect, nth, obeys, untestable

@claim("before", "The count.", at="are {n} rows")
def before(n: Undefined):
    return equals(n, 3)
"""
FOOTER = """
@claim("after", "The width.", at="and {n} columns")
def after(n):
    return equals(n, 5)
"""
CODE = """\
def centre(values):
    assert values, "no values"
    return sum(values) / len(values)

def midrange(values):
    return min(values) + (max(values) - min(values)) ** 2 / (max(values) - min(values)) / 2"""
LAW = """
from lessoncheck_properties.strategies import number_lists

@laws.law(values=number_lists(), examples=[{"values": [1.0, 1.0]}])
def in_range(centre, values):
    assert min(values) - 1e-9 <= centre(values) <= max(values) + 1e-9
"""


def bad(body, *, takes="", at='"There are"', name="bad"):
    return f'\n@claim("bad", "Bad.", at={at})\ndef {name}({takes}):\n    {body}\n'


@pytest.fixture
def checked(project):
    def checked(claims, *options):
        project.page((CODE,), "There are 3 rows and 4 columns.")
        project.write("claims/lesson.py", HEADER + claims + FOOTER)
        findings = project.check("lesson.md", "--claims", "claims", *options)[1]
        found = [it for it in findings if it["kind"] == "claim"]
        sound = [it for it in found if it["verdict"] != "error" and it["claim"] != "bad"]
        assert [it["verdict"] for it in sound] == ["holds", "wrong"]
        return {it["claim"]: it for it in found if it not in sound}

    return checked


@pytest.mark.parametrize(
    ("claims", "cause"),
    [
        (bad("return True", takes="rows"), "neither a hole"),
        (bad("return True", at='"are {n:float}"'), "bad hole"),
        (bad("return True", at="3"), "Bad declaration"),
        (bad("return True", at='nth("are", 3, of=2)'), "no number 3"),
        (bad("return True", at='"are", fool={}'), "fool"),
        (bad("1 == 2\n    return True"), "drops a comparison"),
        (bad("expect(False, '')\n    return True"), "drops the result of expect()"),
        (bad("return True", name="before"), "two claims are called before"),
        (bad("return True").replace("@claim", "claim"), "drops the result of claim()"),
        (bad("import pytest; pytest.fail('halt')"), "halt"),
        (bad("return expect(True, '', picture='a.png')"), "must be a Picture"),
        ('ALL = [untestable("bad", "Bad.", at="{x}", reason="")]', "at least one word"),
        (bad("return obeys(laws.kmeans_never_raises_its_loss, lambda *a, **k: typo)"), "typo"),
        (bad("laws.mean_minimises_mse(lambda *a: typo)\n    return True"), "typo"),
    ],
)
def test_the_other_claims_are_decided(checked, claims, cause):
    (finding,) = checked(claims, "--no-run").values()
    assert (finding["claim"], finding["verdict"]) == ("bad", "error")
    assert cause in finding["message"]


def test_an_observation_need_not_be_text(checked):
    assert (
        checked(bad("return expect(False, np.ones(2))"), "--no-run")["bad"]["observed"] == "[1. 1.]"
    )


def test_a_repeated_id_is_an_error_for_the_second(checked):
    twin = bad("return False").replace('"bad"', '"before"')
    assert "have the id before" in checked(twin, "--no-run")["before"]["message"]


@pytest.mark.parametrize(
    "setup", ["ROWS = [1]\nROWS.append(typo)", "from missing import ROWS", "def ROWS(): 1 == 2"]
)
def test_a_failed_line_spoils_only_the_claims_that_use_it(checked, setup):
    findings = checked(setup + bad("return ROWS == [1, 2]"), "--no-run")
    assert {key: it["verdict"] for key, it in findings.items()} == {None: "error", "bad": "error"}


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        ("return obeys(in_range, lesson.centre)", "holds"),
        ("return obeys(in_range, lambda it: lesson.centre(it) + 1)", "wrong"),
        ("return obeys(in_range, lesson.midrange)", "wrong"),  # it divides by zero on equal values
        ("return obeys(in_range, lambda it: lesson.midrange(len(it)))", "error"),
        ("return obeys(in_range, lambda it: lesson.centre(it) + 0 / (it[0] - 1))", "error"),
        ("return lesson.centre([]) == 0", "error"),
        ("np.testing.assert_allclose(lesson.centre([1, 3]), 1)", "wrong"),
    ],
)
def test_an_exception_refutes_only_where_the_lesson_is_at_fault(checked, body, verdict):
    assert checked(LAW + bad(body, takes="lesson"))["bad"]["verdict"] == verdict


@pytest.mark.parametrize("form", ["return equals(n, {})", "return n == {}"])
@pytest.mark.parametrize(
    "computed", ["None", "np.array([3, 4])", "[]", "np.nan", "np.inf", "True", "'rows'"]
)
def test_what_is_no_single_number_cannot_refute_one(checked, form, computed):
    finding = checked(bad(form.format(computed), takes="n", at='"are {n} rows"'))["bad"]
    assert (finding["verdict"], finding["suggestion"]) == ("error", None)


@pytest.mark.parametrize(
    "arguments",
    [
        "laws.mse_averages_squared_errors, lambda *_: None",
        "laws.nearest_neighbour_is_perfect_on_training, laws.plain_neighbour(lambda *_: None)",
    ],
)
def test_an_adapter_that_returns_nothing_is_no_counterexample(checked, arguments):
    finding = checked(bad(f"return obeys({arguments})"))["bad"]
    assert (finding["verdict"], "got None" in finding["message"]) == ("error", True)
