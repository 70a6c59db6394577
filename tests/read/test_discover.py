import subprocess
from pathlib import Path

import pytest

from lessoncheck.read.discover import find_lessons

PAGE = "Trees\n\nWe count the rows first.\n\nprint(len([1]))\n\n1\n"


@pytest.fixture(autouse=True)
def _in_a_course(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def make(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def found(*paths):
    return [path.as_posix() for path in find_lessons(paths)]


def test_a_walk_keeps_lessons_in_order():
    lessons = {
        "a.MD": "",
        "b.ipynb": "broken, which reading will report",
        "book/c.qmd": "",
        "d.py": "# %%\nx = 1",
        "page.txt": PAGE,
        "plot_e.py": '"""\nTitle\n=====\n"""',
        "words.txt": "One\n\nIt has no code.\n\nTwo\n\nIt is a page.\n\nIt goes on a bit.",
    }
    others = {
        "helper.py": '"""\nTitle\n=====\n"""\n# %%time\nmarker = "# %%"',
        "requirements.txt": "numpy",
        "LICENSE.txt": lessons["words.txt"],
        "data.txt": "1\t2\n3\t4",
        "data.csv": "1,2",
        "binary.txt": "\0",
        ".hidden.md": "",
        ".ipynb_checkpoints/a.md": "",
        "_build/a.md": "",
        "node_modules/a.md": "",
        "site/index.html": "",
        "site/a.md": "",
        "anything/pyvenv.cfg": "",
        "anything/a.md": "",
    }
    make(others | lessons)
    assert found(".") == list(lessons)


def test_git_ignore_rules_apply_from_above_and_below():
    make(
        {
            ".git/info/exclude": "mine.md",
            ".gitignore": "\ufeffdrafts/\r\n*.tmp.md\r\n!\r\n/top.md\r\n",
            "docs/.gitignore": "!keep.tmp.md\nlocal.md",
        }
    )
    names = ["drafts/a.md", "a.tmp.md", "keep.tmp.md", "local.md", "mine.md", "top.md"]
    make({f"docs/{name}": "" for name in names})
    assert found("docs") == found(".") == ["docs/keep.tmp.md", "docs/top.md"]


def test_what_is_named_is_returned_once_whatever_it_is():
    make(
        {".git/HEAD": "", ".gitignore": "out/\nb.py", "out/a.md": "", "b.py": "", "_build/c.md": ""}
    )
    named = ["b.py", "out", "out/../out/a.md", "_build", "missing.md"]
    assert found(*named) == ["b.py", "out/a.md", "_build/c.md", "missing.md"]


def test_links_neither_loop_nor_repeat():
    make({"docs/z.md": "", "elsewhere/b.md": ""})
    Path("docs/loop").symlink_to(Path("docs").resolve())
    Path("docs/self").symlink_to("self")
    Path("docs/a.md").symlink_to("z.md")
    Path("docs/more").symlink_to("../elsewhere")
    assert found("docs") == ["docs/z.md", "docs/more/b.md"]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_lesson_in_a_wrong_encoding_is_found_so_that_it_is_reported(encoding):
    Path("a.py").write_text("x = 1\n# %%\nx = 'é'", encoding=encoding)
    Path("b.txt").write_text("Café\n\n" + PAGE, encoding=encoding)
    assert found(".") == ["a.py", "b.txt"]


def test_all_five_lessons_are_found(five_lessons):
    assert len(find_lessons([five_lessons])) == 5


def test_no_rule_ignores_a_file_that_git_tracks():
    make(
        {
            ".gitignore": "*.ipynb\nold/",
            "a.ipynb": "",
            "b.ipynb": "",
            "old/c.md": "",
            "old/d.md": "",
        }
    )
    subprocess.run(["git", "init", "-q"], check=True)
    subprocess.run(["git", "add", "-f", "a.ipynb", "old/c.md"], check=True)
    subprocess.run(["git", "config", "core.fsmonitor", "touch monitored"], check=True)
    assert found(".") == ["a.ipynb", "old/c.md"]
    assert not Path("monitored").exists()
