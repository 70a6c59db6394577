import shutil
import subprocess
from pathlib import Path

import pytest

from lessoncheck.edit import EditRefusedError, diff, edited, write
from lessoncheck.model.finding import Replacement
from lessoncheck.model.lesson import Place
from lessoncheck.read import read_lesson

EDITS = [Replacement(Place(None, 1, 6), "0.84", "0.83")]


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.md").write_text("It is 0.84.")
    return Path("a.md")


def test_a_write_goes_through_a_link_and_keeps_permissions(path):
    path.chmod(0o750)
    Path("link.md").symlink_to(path)
    write(read_lesson("link.md"), EDITS)
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("It is 0.83.", 0o750)
    assert Path("link.md").is_symlink()
    assert len(list(Path().iterdir())) == 2


@pytest.mark.parametrize("apply", [edited, diff, write])
def test_a_file_that_changed_is_refused(path, apply):
    lesson = read_lesson(path)
    path.write_text("It is 0.84!")
    with pytest.raises(EditRefusedError, match="changed since it was read"):
        apply(lesson, EDITS)
    assert path.read_text() == "It is 0.84!"


def test_a_read_only_file_is_refused_but_can_be_diffed(path):
    path.chmod(0o444)
    with pytest.raises(EditRefusedError, match="read-only"):
        write(read_lesson(path), EDITS)
    assert "+It is 0.83." in diff(read_lesson(path), EDITS)


def test_a_failed_write_leaves_the_file_and_nothing_else(path, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "replace", full)
    with pytest.raises(EditRefusedError, match="No space left"):
        write(read_lesson(path), EDITS)
    assert (list(Path().iterdir()), path.read_text()) == ([path], "It is 0.84.")


@pytest.mark.parametrize("tool", [["git", "apply"], ["patch", "-p1", "--binary"]], ids=" ".join)
@pytest.mark.parametrize("name", ["a.md", "a lesson é.md", 'say "a".md'])
@pytest.mark.parametrize("page", ["It is 0.84.", "\ufeffIt is 0.84.\r\n\x0c\r\nEnd\n"])
def test_the_patch_does_what_a_write_does(path, tool, name, page):
    if not shutil.which(tool[0]):
        pytest.skip(f"{tool[0]} is not installed")
    Path(name).write_bytes(page.encode())
    lesson = read_lesson(Path(name).absolute())
    expected = edited(lesson, EDITS)
    subprocess.run(tool, input=diff(lesson, EDITS).encode(), check=True, capture_output=True)
    assert Path(name).read_bytes() == expected


def test_no_edits_make_no_patch(path):
    assert diff(read_lesson(path), []) == ""
