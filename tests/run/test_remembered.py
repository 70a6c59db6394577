"""Findings that were kept are the ones that judging afresh would give."""

from lessoncheck import pipeline
from lessoncheck.model.settings import Settings


def test_kept_findings_are_whole_and_follow_every_change(project, monkeypatch):
    path = project.notebook(("x = 0.25\nprint(x)", "0.5\n"), "It is 0.75<!-- = x -->.")
    (fresh,) = pipeline.check_lessons({path: Settings()})
    assert all(it.edits for it in fresh.findings if it.verdict == "wrong")
    with monkeypatch.context() as patched:
        patched.delattr(pipeline, "apply_rules")
        assert pipeline.check_lessons({path: Settings()}) == [fresh]

    def wrong(**settings):
        (review,) = pipeline.check_lessons({path: Settings(**settings)})
        return [it.rule for it in review.findings if it.verdict == "wrong"]

    assert wrong(ignore=frozenset({"pin"})) == ["output"]
    project.notebook(("x = 0.25\nprint(x)", "0.25\n"), "It is 0.75<!-- = x -->.")
    assert wrong() == ["pin"]
    for kept in project.folder.glob(".lessoncheck_cache/*.findings"):
        kept.write_bytes(kept.read_bytes()[:-9])
    assert wrong() == ["pin"]


def test_kept_findings_follow_the_data(project):
    project.page(("print(open('n.txt').read())", "1"))
    for content, status in ("1", 0), ("2", 1), ("1", 0):
        project.write("n.txt", content)
        assert project.check("lesson.md")[0] == status
