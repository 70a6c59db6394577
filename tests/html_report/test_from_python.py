"""The documented way from lessons to a report, without the command."""

import pytest

import lessoncheck
from lessoncheck.report.html import write_report


def test_check_gives_the_reviews_that_write_report_takes(project):
    project.page(("print(6 * 7)", "41"))
    (review,) = lessoncheck.check("lesson.md", no_cache=True)
    assert [it.observed for it in review.findings if it.fails()] == ["42"]
    assert "1 fault to fix" in write_report([review], "site").read_text("utf-8")
    (unrun,) = lessoncheck.check([project.folder], no_run=True)
    assert not any(it.fails() for it in unrun.findings)


@pytest.mark.parametrize(
    ("option", "cause"), [("sede", "Unknown key"), ("html", "no report"), ("lessons", "by glob")]
)
def test_an_option_that_would_do_nothing_is_refused(project, option, cause):
    project.page("Text.")
    with pytest.raises(Exception, match=cause):
        lessoncheck.check(".", **{option: "x"})


def test_a_path_may_be_given_as_text(project):
    project.page("The die has 5 faces.")
    project.write(
        "claims/lesson.py",
        "from lessoncheck import claim, equals\n\n"
        "@claim('faces', 'Its faces.', at='has {n} faces')\n"
        "def faces(n):\n    return equals(n, 6)\n",
    )
    (review,) = lessoncheck.check(["lesson.md"], claims="claims")
    assert [it.claim for it in review.findings if it.fails()] == ["faces"]


def test_exclude_adds_to_that_of_the_configuration(project):
    for name in ("a.md", "drafts/b.md", "old/c.md"):
        project.page("Text.", name=name)
    project.write("pyproject.toml", "[tool.lessoncheck]\nexclude = ['old/']\n")
    assert [it.name for it in lessoncheck.check(".", exclude=["drafts/"])] == ["a.md"]


def test_no_run_is_obeyed_under_its_name_in_the_configuration(project):
    project.page(("open('touched', 'w').close()",))
    lessoncheck.check(".", **{"no-run": True})
    assert not (project.folder / "touched").exists()
