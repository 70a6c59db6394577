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


@pytest.mark.parametrize(("option", "cause"), [("sede", "Unknown key"), ("html", "no report")])
def test_an_option_that_would_do_nothing_is_refused(project, option, cause):
    project.page("Text.")
    with pytest.raises(Exception, match=cause):
        lessoncheck.check(".", **{option: "x"})
