"""Markup that must not hide code, or come between code and its output."""

import pytest

STALE = "```python\nprint(1)\n```\n\n```output\n2\n```\n"


@pytest.mark.parametrize("opening", ["```bash\nls", "```\nsome words", "```python\nx = ..."])
def test_an_unclosed_fence_does_not_swallow_the_next_cell(opening, project):
    project.write("lesson.md", f"{opening}\n\nSome text.\n\n{STALE}")
    assert (11, "output", "wrong") in project.faults()


def test_an_example_in_a_longer_fence_is_not_run(project):
    project.write("lesson.md", f"````text\nWrite:\n{STALE}````\n")
    assert project.faults() == []


@pytest.mark.parametrize("form", ["<!-- {} -->", "<!--\n{}\n-->", "% {}", "{{/* {} */}}"])
def test_a_comment_of_its_own_silences_a_rule(form, project):
    project.write("lesson.md", f"{form.format('lessoncheck: ignore output')}\n\n{STALE}")
    assert [it["message"].partition(":")[0] for it in project.check()[1]] == ["Ignored"]


def test_a_rest_comment_silences_a_rule(project):
    project.write("lesson.rst", ".. lessoncheck: ignore output\n\n>>> 1\n2\n")
    assert [it["message"].partition(":")[0] for it in project.check()[1]] == ["Ignored"]
