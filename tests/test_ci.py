"""GitHub's annotations and job summary, and the pre-commit hook."""

import re
from pathlib import Path

import pytest
import yaml
from markdown_it import MarkdownIt

from lessoncheck.read.formats import FORMATS

(HOOK,) = yaml.safe_load((Path(__file__).parent.parent / ".pre-commit-hooks.yaml").read_bytes())
FAILS = "```python\n1 / 0\n```\n"


@pytest.fixture
def annotations(project, monkeypatch):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(project.write("summary", "Earlier.\n")))

    def printed():
        result = project.run("check", ".")
        assert result.exit_code == 1
        return re.findall("^::.*", result.output, re.MULTILINE)

    return printed


def wrong_outputs(number, shown="0"):
    return [(f"print({it + 1})", shown) for it in range(number)]


def test_ten_findings_are_all_annotated(project, annotations):
    project.page(*wrong_outputs(10))
    assert [it.startswith("::error file=") for it in annotations()] == [True] * 10
    assert project.read("summary") == "Earlier.\n"


def test_the_most_urgent_come_first_and_the_rest_are_text_in_the_summary(project, annotations):
    project.page(*wrong_outputs(11, "<img src=x>\n# [a](b)"), ("1 / 0",), name="`<b>.md")
    first, *others, last = annotations()
    assert "ZeroDivisionError" in first
    assert len(others) == 8
    assert last == "::error title=lessoncheck::3 more errors: see the job summary."
    page = MarkdownIt().render(project.read("summary"))
    assert re.findall(r"<(\w+)", page) == ["p", "h3", "pre", "code"]
    assert page.count(": wrong: ") == 3
    assert "&lt;img src=x&gt;" in page


def test_a_summary_that_is_full_or_cannot_be_written(project, annotations, monkeypatch):
    project.page(*wrong_outputs(14))
    summary = project.write("summary", "x" * (2**20 - 300))
    annotations()
    assert summary.stat().st_size <= 2**20
    assert project.read("summary").endswith("\n\nThe rest is in the log.\n")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(project.folder))
    assert annotations()[-1].endswith("5 more errors: see the log.")


def commit(project, *names):
    """What pre-commit does with the hook."""
    files = [name for name in names if re.search(HOOK["files"], name)]
    return project.run(*HOOK["entry"].split()[1:], *files)


def test_the_hook_takes_every_format():
    for suffix in (*FORMATS, ".txt", ".Rmd"):
        assert re.search(HOOK["files"], f"lesson{suffix}")


def test_the_hook_checks_the_changed_lessons_and_nothing_else(project):
    project.write("pyproject.toml", '[tool.lessoncheck]\nexclude = ["drafts/"]\n')
    files = {
        "drafts/d.md": FAILS,
        "setup.py": "1 / 0\n",
        "requirements.txt": "numpy\n",
        "b.Rmd": FAILS.replace("python", "{python}"),
        "c.py": "# %%\n1 / 0\n",
        "_part.qmd": FAILS.replace("python", "{python}"),
    }
    for name, text in {**files, "same.md": FAILS, "e.qmd": "{{< include _part.qmd >}}\n"}.items():
        project.write(name, text)
    result = commit(project, *files)
    assert result.exit_code == 1
    assert re.findall(r"^(\S+):\d+: error", result.output, re.M) == ["b.Rmd", "c.py", "e.qmd"]
    result = commit(project, "drafts/d.md", "setup.py", "requirements.txt")
    assert (result.exit_code, result.output) == (0, "No lesson has changed.\n")
