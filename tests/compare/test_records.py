"""The lock and the known faults stay with their lessons."""

import json
import shutil
from pathlib import Path

import pytest

from lessoncheck.stores import lock
from lessoncheck.stores.known import load_known, save_known

# Written by commit e85887c. Never regenerate it: it stands for the files that users have committed.
FIRST_RELEASE = Path(__file__).parent / "first_release"
FAULT = "So (7 - 4)² = 8 here."


def scored(project, name, *, subject="accuracy", stated="0.8752", printed=None):
    """Its output is stored, so it can be locked and checked without a run."""
    code = (f'print("{subject}:", score)', f"{subject}: {printed or stated}")
    project.page(code, f"The {subject} on the held-out rows is {stated}.", name=name)


def stale(project, *paths):
    findings = project.check(*paths, "--no-run")[1]
    return sorted(
        Path(f["lesson"]).name
        for f in findings
        if f["rule"] == "stale-number" and f["verdict"] == "wrong"
    )


@pytest.fixture(params=[False, True], ids=["bare", "configured"])
def course(project, request):
    """A locked lesson whose result has changed since, and a known fault."""
    if request.param:
        project.write("pyproject.toml", "[tool.lessoncheck]\n")
    scored(project, "lessons/a.md")
    project.page(FAULT, name="lessons/b.md")
    project.run("lock", "lessons", "--no-run")
    project.run("acknowledge", "lessons", "--no-run")
    scored(project, "lessons/a.md", printed="0.3758")
    return project


@pytest.mark.parametrize("folder", [".", "lessons", "other/deep"])
def test_they_are_found_from_any_folder(course, monkeypatch, folder):
    (course.folder / folder).mkdir(parents=True, exist_ok=True)
    monkeypatch.chdir(folder)
    assert stale(course, course.folder / "lessons") == ["a.md"]
    assert course.check(course.folder / "lessons/b.md")[0] == 0


@pytest.mark.parametrize(("folder", "path"), [("lessons", "."), ("tools", "../lessons")])
def test_a_lock_made_in_another_folder_is_found(project, monkeypatch, folder, path):
    scored(project, "lessons/a.md")
    project.write("tools/empty", "")
    monkeypatch.chdir(folder)
    project.run("lock", path, "--no-run")
    monkeypatch.chdir(project.folder)
    scored(project, "lessons/a.md", printed="0.3758")
    assert stale(project, "lessons") == ["a.md"]


def test_a_nearer_project_does_not_hide_the_lock(course):
    course.write("lessons/pyproject.toml", "[tool.lessoncheck]\n")
    assert stale(course, "lessons") == ["a.md"]


def test_they_follow_a_rename_and_are_then_saved_under_the_new_name(course):
    Path("lessons").rename("part-1")
    Path("part-1/a.md").rename("part-1/01-scores.md")
    assert stale(course, ".") == ["01-scores.md"]
    assert course.check("part-1/b.md")[0] == 0
    for command in ("lock", "acknowledge"):
        course.run(command, "part-1/b.md", "--no-run")
    assert list(json.loads(course.read("lessoncheck.lock"))["lessons"]) == ["part-1/01-scores.md"]
    assert list(json.loads(course.read("lessoncheck.known"))["lessons"]) == ["part-1/b.md"]


@pytest.mark.parametrize("names", [("2.md", "3.md"), ("2.md", "1.md")], ids=["shifted", "swapped"])
def test_they_follow_lessons_that_take_each_others_names(project, names):
    scored(project, "1.md")
    scored(project, "2.md", subject="recall", stated="0.6113")
    project.run("lock", ".", "--no-run")
    project.page("A new opening.", name="1.md")
    scored(project, names[0], printed="0.3758")
    scored(project, names[1], subject="recall", stated="0.6113", printed="0.2004")
    assert stale(project, ".") == sorted(names)


def test_digits_and_words_scattered_over_a_lesson_do_not_make_it_the_same(project):
    project.page(FAULT, name="1.md")
    project.run("acknowledge", ".")
    Path("1.md").rename("2.md")
    project.page("So we start here.", "Words. " * 30, "Take 7, 4 and 8, or x².", name="1.md")
    assert project.check("2.md")[0] == 0


def test_a_copy_of_a_lesson_does_not_share_its_known_faults(course):
    shutil.copy("lessons/b.md", "lessons/c.md")
    assert [course.check(f"lessons/{name}.md")[0] for name in "bc"] == [0, 1]


def test_ties_whose_lesson_is_gone_are_an_error_until_the_next_lock(course):
    Path("lessons/a.md").unlink()
    scored(course, "lessons/other.md", stated="0.5150")
    course.run("acknowledge", "lessons", "--no-run")
    status, findings = course.check("lessons/b.md")
    (orphan,) = [f for f in findings if f["rule"] == "orphan"]
    assert (status, orphan["verdict"], orphan["lesson"]) == (1, "error", "lessoncheck.lock")
    assert "lessons/a.md" in orphan["message"]
    assert "Forgot the numbers of lessons/a.md" in course.run("lock", "lessons/b.md").output
    assert course.check("lessons/b.md")[0] == 0


def test_the_lock_is_read_once_however_many_lessons_there_are(project, monkeypatch):
    for number in range(5):
        scored(project, f"{number}.md")
    project.run("lock", ".", "--no-run")
    parsed, real = [], lock._tie
    monkeypatch.setattr(lock, "_tie", lambda entry: parsed.append(entry) or real(entry))
    project.check(".", "--no-run")
    assert len(parsed) == 5


@pytest.fixture
def inherited(project):
    shutil.copytree(FIRST_RELEASE, project.folder, dirs_exist_ok=True)
    return project


def test_the_files_of_the_first_release_open_whole(inherited):
    ties, known = lock.load_lock(inherited.folder), load_known(inherited.folder)
    assert [len(it) for it in (*ties.lessons.values(), *known.lessons.values())] == [3, 5]
    lock.save_lock(ties)
    save_known(known)
    for name in ("lessoncheck.lock", "lessoncheck.known"):
        assert inherited.read(name) == (FIRST_RELEASE / name).read_text("utf-8")


def test_they_keep_their_force_but_cover_no_difference_that_they_do_not_list(inherited):
    Path("lessons/scores.md").rename("lessons/2.md")
    inherited.write("lessons/2.md", inherited.read("lessons/2.md").replace("701", "301"))
    faults = [f for f in inherited.check()[1] if f["verdict"] not in ("holds", "unchecked")]
    assert [f["line"] for f in faults if f["known"]] == [3, 11, 20, 34]
    assert [f["stated"] for f in faults if not f["known"]] == ["0.8752", "0.779", "0.738", "13"]
