"""Each format is read as its own tool reads it."""

import json

import pytest

from read.format_cases import CASES, cell, code, fence, version_3


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case.tool}-{case.name}")
def test_the_verdict_is_the_tools_own_and_fix_changes_nothing(project, case):
    case.write(project.folder)
    _, findings = project.check()
    faults = [it for it in findings if it["verdict"] not in ("holds", "unchecked")]
    assert tuple((it["line"], it["verdict"]) for it in faults) == case.faults
    assert {it["lesson"] for it in findings} == {next(iter(case.files))}
    if case.unchecked:
        assert any(case.unchecked in it["message"] for it in findings)
    if any(it["verdict"] == "wrong" for it in faults):
        project.run("fix", ".")
        assert {name: project.read(name) for name in case.files} == case.files


def test_fix_corrects_the_output_of_one_group_with_its_own_value(project):
    [case] = (it for it in CASES if it.name == "groups-interleave")
    page = case.files["index.rst"]
    project.write("index.rst", page.replace("   72", "   73"))
    assert project.run("fix", ".").exit_code == 0
    assert project.read("index.rst") == page


def test_a_stale_version_3_notebook_is_reported_and_left_alone(project):
    project.write("old.ipynb", version_3("41"))
    assert project.faults() == [(1, "output", "wrong")]
    assert "old format" in project.run("fix", ".").output
    assert project.read("old.ipynb") == version_3("41")


def test_fix_leaves_a_stale_snippet_and_a_partial_alone(project):
    texts = {
        "page.md": fence("python", "print(1)") + fence("output", '--8<-- "one.txt"'),
        "one.txt": "2\n",
        "_part.md": fence("python", "print(1 / 4)") + fence("output", "0.3"),
    }
    for name, text in texts.items():
        project.write(name, text)
    assert project.faults() == [(6, "output", "wrong")] * 2
    project.run("fix", ".")
    assert {name: project.read(name) for name in texts} == texts


def test_fix_keeps_the_saved_state_of_a_widget(project):
    view = {"application/vnd.jupyter.widget-view+json": {"model_id": "saved"}}
    widget = {"output_type": "display_data", "data": view | {"text/plain": "Output()"}}
    stale = code("import ipywidgets\nprint(2)\ndisplay(ipywidgets.Output())", "1\n", widget)
    page = json.dumps({"cells": [stale], "metadata": {}, "nbformat": 4})
    project.write("page.ipynb", page)
    project.run("fix", ".")
    assert project.read("page.ipynb") == page.replace('"1\\n"', '"2\\n"')


@pytest.mark.parametrize("target", ["../outside.py", "/../outside.py", "link.py"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.qmd", cell("{{< include TARGET >}}")),
        ("a.md", fence("python", '--8<-- "TARGET"')),
        ("a.md", fence("{code-cell}", ":load: TARGET")),
        ("a.rst", ".. include:: TARGET\n"),
    ],
)
def test_without_running_no_include_leaves_the_project(project, name, text, target):
    outside = project.write("outside.py", ">>> from math import *\n")
    project.write("course/pyproject.toml", "")
    project.write(f"course/{name}", text.replace("TARGET", target))
    (project.folder / "course/link.py").symlink_to(outside)
    [finding] = project.check(f"course/{name}", "--no-run")[1]
    assert "outside the project" in finding["message"]


def test_a_lesson_that_runs_may_include_from_above(project):
    project.write("_k.qmd", cell("k = 1"))
    project.write("unit/a.qmd", "{{< include ../_k.qmd >}}\n\n" + cell("k"))
    assert project.faults("unit/a.qmd") == []


def test_includes_that_multiply_are_refused(project):
    for depth in range(30):
        project.write(f"_{depth}.qmd", f"{{{{< include _{depth + 1}.qmd >}}}}\n" * 2)
    project.write("_30.qmd", "")
    [finding] = project.check("_0.qmd")[1]
    assert "includes too much" in finding["message"]


def test_a_prompt_for_review_is_no_lesson(project):
    project.page(("1",))
    project.page(("1 / 0",), name="lesson.md.prompt.md")
    assert project.faults() == []
