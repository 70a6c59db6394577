"""What a finding says of itself, on its card and in the terminal."""

import pytest
from click import unstyle

from html_report.building import finding, lesson_page, marked, parsed, review, text_of, with_class
from lessoncheck.model.finding import Replacement
from lessoncheck.model.lesson import Code, Place
from lessoncheck.report.terminal import describe

CODE = Code(text="scale(X)\nsplit(X)\nfit(X)", line=1)


def card_of(folder, found):
    return with_class(parsed(lesson_page(folder, review([CODE], [found]))), "finding")[0]


@pytest.fixture(params=["card", "terminal"])
def told(request, tmp_path):
    if request.param == "card":
        return lambda found: text_of(card_of(tmp_path, found))
    return lambda found: unstyle(describe(found))


def test_a_test_comes_with_its_rule_and_the_values_compared(told):
    text = told(finding(rule="sentence-test", test="a > b", observed="a = 1, b = 2")).lower()
    assert "sentence-test" in text
    assert text.index("a > b") < text.index("compared") < text.index("a = 1, b = 2")


def test_a_drafted_correction_is_only_a_suggestion(told):
    edit = Replacement(Place(None, 1), "5", "4")
    text = told(finding(drafted=True, basis="test", suggestion="It has 4.", edits=(edit,)))
    for part in ("language model", "drafted", "It has 4.", "will not apply"):
        assert part in text
    assert "makes this change" not in text


def test_an_opinion_says_that_it_is_one(told):
    assert "s opinion" in told(finding("suspect", drafted=True, basis="opinion"))


def test_the_reason_and_the_condition_come_before_the_figures(told):
    words = {"statement": "Pears float.", "message": "Pears float. Most sink."}
    text = told(finding("conditional", **words, condition="it is dry", observed="7 of 9"))
    assert text.index("Most sink.") < text.index("it is dry") < text.index("7 of 9")


def test_a_claims_statistics_are_folded_and_a_traceback_is_not(tmp_path):
    claim, error = finding(statement="Pears float.", detail="p = 0.01"), finding(detail="Traceback")
    assert "open" not in card_of(tmp_path, claim).find(".//details").attrib
    assert "open" in card_of(tmp_path, error).find(".//details").attrib


def test_a_pin_after_a_backtick_is_copied_whole(tmp_path):
    card = card_of(tmp_path, finding("unchecked", suggestion="Pin it: `` 0.3`<!-- = t --> ``"))
    assert with_class(card, "copy")[0].get("data-copy") == "0.3`<!-- = t -->"


@pytest.mark.parametrize("kind", ["method", "source", "function"])
def test_a_finding_on_code_is_marked_on_its_line(tmp_path, kind):
    root = parsed(lesson_page(tmp_path, review([CODE], [finding(kind=kind, line=2)])))
    assert list(marked(root).values()) == ["split(X)"]
