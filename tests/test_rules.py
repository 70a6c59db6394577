"""The registry, `explain`, the manual's list of rules, and silencing."""

import os
from pathlib import Path
from textwrap import fill

import pytest

from lessoncheck.model.finding import Finding
from lessoncheck.model.rule import Rule
from lessoncheck.rules.registry import RULES

MANUAL = Path(__file__).parent.parent / "docs" / "rules.md"
STALE = ("print(1 + 1)", "3")


def test_the_manual_lists_the_registry():
    introduction, heading, listed = MANUAL.read_text("utf-8").partition("## The rules\n\n")
    current = "\n".join(
        f"### `{rule.name}`\n\n"
        + fill(f"{rule.finds} {rule.matters}{' It stops `fix`.' * rule.stops_fix}", 100)
        + f"\n\n```none\n{rule.example}\n```\n"
        for rule in RULES.values()
    )
    if os.environ.get("LESSONCHECK_WRITE_RULES"):
        MANUAL.write_text(introduction + heading + current, "utf-8")
    else:
        assert listed == current, "run this test with LESSONCHECK_WRITE_RULES=1"


def test_explain_lists_every_rule_and_describes_each(project):
    listed = project.run("explain").output
    for name, rule in RULES.items():
        assert f"\n{name} " in f"\n{listed}"
        assert rule.example.splitlines()[0] in project.run("explain", name).output


def test_explain_refuses_a_name_that_is_no_rule(project):
    result = project.run("explain", "outptu")
    assert result.exit_code == 2
    assert "There is no rule 'outptu'" in result.output


def verdicts(project, rule, *arguments):
    return [it["verdict"] for it in project.check(*arguments)[1] if it["rule"] == rule]


@pytest.mark.parametrize("kind", ["page", "notebook"])
def test_a_comment_in_a_cell_silences_that_cell_alone(project, kind):
    getattr(project, kind)(("# lessoncheck: ignore output - on purpose\nprint(1 + 1)", "3"), STALE)
    assert verdicts(project, "output") == ["unchecked", "wrong"]


def test_fix_leaves_an_ignored_output(project):
    page = project.page(("print(1 + 1)  # lessoncheck: ignore number, output", "3"))
    before = page.read_text()
    assert project.run("fix", ".").exit_code == 0
    assert page.read_text() == before


@pytest.mark.parametrize(
    "code", ["print(len('# lessoncheck: ignore output'))", "print(2)  # lessoncheck: ignore pin"]
)
def test_a_string_or_another_rule_silences_nothing(project, code):
    project.page((code, "3"))
    assert verdicts(project, "output") == ["wrong"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "So 2 + 2 = 5. <!-- lessoncheck: ignore arithmetic -->"),
        ("a.md", "So 2 + 2 = 5.\n<!-- lessoncheck: ignore arithmetic -->"),
        ("a.md", "<!--lessoncheck: ignore arithmetic-->\nSo 2 + 2 = 5."),
        ("a.md", "% lessoncheck: ignore arithmetic\n\nSo 2 + 2 = 5."),
        ("a.rst", ".. lessoncheck: ignore arithmetic\n\nSo 2 + 2 = 5."),
    ],
)
def test_a_comment_silences_its_paragraph_alone(project, name, text):
    project.write(name, f"First, 4 + 4 = 9.\n\n{text}\n\nAnd 3 + 3 = 7.\n")
    assert verdicts(project, "arithmetic", ".", "--no-run") == ["wrong", "unchecked", "wrong"]


def test_a_comment_above_a_cell_silences_it(project):
    project.page("<!-- lessoncheck: ignore output -->", STALE, STALE)
    assert verdicts(project, "output") == ["unchecked", "wrong"]


def test_a_marker_in_a_code_span_is_only_an_example(project):
    project.page("Write `<!-- lessoncheck: ignore arithmetic -->` where 2 + 2 = 5.")
    assert verdicts(project, "arithmetic") == ["wrong"]


def test_a_misspelt_rule_is_an_error(project):
    project.page(("print(2)  # lessoncheck: ignore outputs", "2"))
    status, findings = project.check()
    assert status == 1
    assert [it["stated"] for it in findings if it["verdict"] == "error"] == ["outputs"]


@pytest.mark.parametrize(("stops_fix", "fixable"), [(False, True), (True, False)])
def test_a_new_rule_stops_fix_only_if_it_says_so(project, monkeypatch, stops_fix, fixable):
    def check(case):
        fields = {"rule": "trial", "kind": "code", "verdict": "suspect", "message": "Hm."}
        return [Finding(lesson=case.lesson.name, line=2, **fields)]

    rule = Rule(name="trial", finds="", matters="", example="", check=check, stops_fix=stops_fix)
    monkeypatch.setitem(RULES, "trial", rule)
    project.page(STALE)
    findings = {it["rule"]: it for it in project.check()[1]}
    assert findings["trial"]["verdict"] == "suspect"
    assert findings["output"]["fixable"] is fixable


def test_the_manuals_example_of_a_new_rule_works(project, monkeypatch):
    page = (MANUAL.parent / "architecture.md").read_text("utf-8")
    names = {}
    exec(page.partition("```python\n")[2].partition("```")[0], names)
    monkeypatch.setitem(RULES, "star-import", names["RULE"])
    project.page(("import math\nfrom math import *",))
    assert project.faults(".", "--no-run") == [(3, "source", "suspect")]
