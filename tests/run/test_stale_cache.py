"""After any change that a lesson can see, the cache gives the verdict that a new run would."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from lessoncheck.run.worker.observe.untraceable import untraceable_code


def rewrite(name):
    return lambda: Path(name).write_text("2")


def relink():
    Path("link").unlink()
    Path("link").symlink_to("twin")


# Each prints 1 until its change is made.
CASES = {
    "chmod": ("os.chmod('d', 0o644)\nprint(open('d').read())", rewrite("d")),
    "rename": ("os.rename('d', 'e')\nprint(open('e').read())\nos.rename('e', 'd')", rewrite("d")),
    "remove": ("os.remove('d')\nprint(1)", lambda: None),
    "mkdir": ("os.mkdir('new')\nprint(1)", lambda: None),
    "readlink": ("print(len(os.readlink('link')))", relink),
    "realpath": ("print(len(os.path.basename(os.path.realpath('link'))))", relink),
    "dir_fd": (
        "print(open(os.open('f', os.O_RDONLY, dir_fd=os.open('sub', os.O_RDONLY))).read())",
        rewrite("sub/f"),
    ),
    "times": ("print(int(os.stat('d')[8] > 5))", lambda: os.utime("d", (1, 1))),
    "times in a module": ("import ages\nprint(ages.is_new())", lambda: os.utime("d", (1, 1))),
    "folder to write in": ("open('out/x', 'w').close()\nprint(1)", lambda: os.renames("out", "x")),
    "bytes variable": (
        "print(int(b'SEEN' not in os.environb))",
        lambda: os.environ.update(SEEN=""),
    ),
    "matrix market": (
        "from scipy.io import mmread\nprint(int(mmread('m.mtx')[0, 0]))",
        lambda: Path("m.mtx").write_text(Path("m.mtx").read_text()[:-2] + "2\n"),
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_a_change_is_noticed(case, project, monkeypatch):
    code, change = CASES[case]
    monkeypatch.setenv("SEEN", "")
    monkeypatch.delenv("SEEN")
    for name in ("d", "twin", "sub/f", "out/keep"):
        project.write(name, "1")
    project.write("m.mtx", "%%MatrixMarket matrix array real general\n1 1\n1\n")
    project.write("ages.py", "import os\ndef is_new():\n    return int(os.path.getmtime('d') > 5)")
    Path("link").symlink_to("d")
    project.page((f"import os\n{code}", "1"))
    assert project.check("lesson.md")[0] == 0
    change()
    assert project.check("lesson.md")[0] == 1


def test_a_lesson_that_works_in_a_temporary_folder_is_cached(project):
    project.page(
        (
            "import pathlib, tempfile\nwith tempfile.TemporaryDirectory() as folder:\n"
            "    print(pathlib.Path(folder, 'a').write_text('x'))\n"
            "open('runs', 'a').write('.');",
            "1",
        )
    )
    assert [project.check("lesson.md")[0] for _ in range(2)] == [0, 0]
    assert project.read("runs") == "."


def test_rows_in_a_write_ahead_log_are_noticed(project):
    count = "print(*sqlite3.connect('d.db').execute('select count(*) from t').fetchone())"
    project.page((f"import sqlite3\n{count}", "0"))
    with closing(sqlite3.connect("d.db", isolation_level=None)) as database:
        database.executescript("pragma journal_mode=wal; create table t(x)")
        assert project.check("lesson.md")[0] == 0
        database.execute("insert into t values (1)")
        assert project.check("lesson.md")[0] == 1


@pytest.mark.parametrize(
    ("cells", "cached"),
    [
        (["start = time.time()", "print(time.time() - start)"], True),
        (["a = datetime.now()\nb = datetime.now()\nb - a"], True),
        (["datetime.time(1, 2)", "day.strftime('%Y')", "df.time.mean()"], True),
        (["print(time.time() < 2e9)"], False),
        (["now = datetime.now()", "now.hour"], False),
        (["age = date.today() - born"], False),
        (["pd.Timestamp('now')"], False),
        (["time.strftime('%H')"], False),
        (["db.execute(\"ATTACH 'other.db' AS other\")"], False),
    ],
)
def test_a_stopwatch_is_cached_and_a_calendar_is_not(cells, cached):
    assert (untraceable_code(cells) is None) == cached
