import json
import shutil
from pathlib import Path

import pytest

from lessoncheck.model.errors import UsageError
from lessoncheck.read import read_lesson
from lessoncheck.rules.numbers.number_findings import prose_findings, relock
from lessoncheck.stores.lock import LOCK_NAME, Lock, load_lock, save_lock
from prose.harness import cell, execute, said, write

VERSION_1 = Path(__file__).parent / "lock_version_1"
PARTS = cell("print(f'accuracy: {acc:.3f}')"), "The accuracy is 0.834."


def lock_all(folder, *lessons):
    lock = load_lock(folder)
    for lesson in lessons:
        lock = relock(lesson, execute(lesson, acc=0.834), lock)
    save_lock(lock)
    return (folder / LOCK_NAME).read_text(encoding="utf-8")


def test_a_lock_of_version_1_still_works(tmp_path):
    """Never regenerate this fixture: it stands for the locks that users have committed."""
    folder = shutil.copytree(VERSION_1, tmp_path / "course")
    lesson = read_lesson(folder / "lesson.md")
    findings = prose_findings(lesson, execute(lesson), load_lock(folder))
    assert [(f.stated, f.verdict, f.observed) for f in findings] == [("83.4%", "wrong", "0.412")]


def test_the_file_is_the_same_in_whatever_order_lessons_are_locked(tmp_path):
    (tmp_path / "docs").mkdir()
    first, second = write(tmp_path / "docs", *PARTS), write(tmp_path, *PARTS, name="a.md")
    lock_all(tmp_path, first)
    one_by_one = lock_all(tmp_path, second)
    assert list(json.loads(one_by_one)["lessons"]) == ["a.md", "docs/lesson.md"]
    (tmp_path / LOCK_NAME).unlink()
    assert lock_all(tmp_path, second, first) == one_by_one == lock_all(tmp_path, first)
    assert {path.name for path in tmp_path.iterdir()} == {"a.md", "docs", LOCK_NAME}


def test_a_link_to_nothing_is_not_followed(tmp_path):
    (tmp_path / LOCK_NAME).symlink_to(tmp_path / "elsewhere")
    with pytest.raises(UsageError, match="cannot be read"):
        save_lock(Lock(tmp_path / LOCK_NAME))
    assert not (tmp_path / "elsewhere").exists()


def test_a_lesson_is_known_from_any_working_directory(tmp_path, monkeypatch):
    (tmp_path / "docs").mkdir()
    lock_all(tmp_path, write(tmp_path / "docs", *PARTS))
    monkeypatch.chdir(tmp_path / "docs")
    lesson = read_lesson(Path("lesson.md"))
    findings = prose_findings(lesson, execute(lesson, acc=0.1), load_lock(tmp_path))
    assert said(findings, "wrong") == ["0.834"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "damaged"),
        ("<<<<<<< HEAD", "damaged"),
        ("[]", "damaged"),
        ('{"version": 1, "lessons": {"a.md": [{"nth": 0}]}}', "damaged"),
        ((VERSION_1 / LOCK_NAME).read_text().replace('"item": 0', '"item": "0"'), "damaged"),
        ('{"version": 2}', "Upgrade"),
    ],
)
def test_a_file_that_cannot_be_read_is_named_and_kept(tmp_path, text, cause):
    path = tmp_path / LOCK_NAME
    path.write_text(text)
    with pytest.raises(UsageError, match=cause):
        load_lock(tmp_path)
    with pytest.raises(UsageError, match=cause):
        save_lock(Lock(path))
    assert path.read_text() == text
