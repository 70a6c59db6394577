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


def test_fix_leaves_a_stale_snippet_alone(project):
    page = fence("python", "print(1)") + fence("output", '--8<-- "one.txt"')
    project.write("page.md", page)
    project.write("one.txt", "2\n")
    assert project.faults() == [(6, "output", "wrong")]
    project.run("fix", ".")
    assert (project.read("page.md"), project.read("one.txt")) == (page, "2\n")


@pytest.mark.parametrize(
    ("before", "shown"),
    [(">>> import decimal; decimal.getcontext().prec = 1\n", "0.2"), ("", "0.25")],
)
def test_fix_leaves_an_output_that_the_including_page_may_make_right(project, before, shown):
    part = ">>> import decimal\n>>> print(decimal.Decimal(1) / 4)\n{}\n"
    project.write("page.rst", f"{before}\n.. include:: part.rst\n")
    project.write("part.rst", part.format("0.2"))
    project.run("fix", ".")
    assert project.read("part.rst") == part.format(shown)


def test_an_included_page_is_a_lesson_only_if_it_can_stand_alone(project):
    project.page(("k = 1",), '--8<-- "part.md"\n--8<-- "whole.md"')
    project.page(("print(k)", "1"), name="part.md")
    project.page(("print(2)", "2"), name="whole.md")
    status, findings = project.check()
    assert (status, {it["lesson"] for it in findings}) == (0, {"lesson.md", "whole.md"})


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


@pytest.mark.parametrize(
    ("source", "old", "stale"),
    [
        ("np.arange(2) > 0", "array([False,  True], dtype=bool)", ("False", "True")),
        ("np.array(['ab', 'c'])", "array(['ab', 'c'],\n      dtype='|S2')", ("S2", "S3")),
        (
            "np.ma.array([1, 2], mask=[0, 1])",
            "masked_array(data = [1 --],\n  mask = [False  True],\n  fill_value = 999999)",
            ("[1", "[3"),
        ),
    ],
)
def test_an_old_numpy_repr_is_wrong_only_if_its_values_are(project, source, old, stale):
    tests = (f">>> {source}\n{shown}\n" for shown in (old, old.replace(*stale)))
    project.write("a.rst", ">>> import numpy as np\n" + "".join(tests))
    verdicts = [it["verdict"] for it in project.check()[1] if it["kind"] == "output"]
    assert verdicts == ["holds", "wrong"]


def test_a_prompt_for_review_is_no_lesson(project):
    project.page(("1",))
    project.page(("1 / 0",), name="lesson.md.prompt.md")
    assert project.faults() == []
