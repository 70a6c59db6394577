"""`fix` stores no trace of a failure, a mock, or this machine and its user."""

import base64
import json
from contextlib import chdir

import pytest

from projects import Project

SECRET = "marmalade-42"
READS = "import base64, os\nword = os.environ['SHOP_PASS']\n"
FALLS_BACK = "try:\n    rows = len(open('gone.csv').read())\nexcept OSError:\n    rows = 0"

# The reason that the finding gives, and then the cells.
LEFT = [
    ("fail unseen", ("!cat gone.csv | wc -l", "151\n")),
    ("fail unseen", ("!cat gone.csv 2>/dev/null | wc -l", "151\n")),
    ("fail unseen", ("!cat gone.csv 2>/dev/null; echo done", "a,b\ndone\n")),
    ("fail unseen", ("%%bash\ncat gone.csv\necho done", "a,b\ndone\n")),
    ("fail unseen", ("%%sh\nfalse\necho 3", "4\n")),
    ("fail unseen", ("import os\nprint(os.popen('cat gone.csv').read() or 'empty')", "a,b\n")),
    ("fail unseen", ("import os\nos.system('cat gone.csv | wc -l');", "151\n")),
    ("fail unseen", ("n = !cat gone.csv 2>/dev/null | wc -l",), ("print(n[0])", "151\n")),
    (
        "fail unseen",
        ("import subprocess as sp\nprint(sp.getoutput('ls gone 2>&- | wc -l'))", "151\n"),
    ),
    ("fail unseen", ("from os import system\nsystem('cat gone 2>&- | wc -l');", "151\n")),
    ("fail unseen", ("import os\nline = 'false; echo 3'",), ("os.system(line);", "151\n")),
    ("command that failed", ("!false > n.txt",), ("print(1 + len(open('n.txt').read()))", "9")),
    ("zero or empty", ("import glob\nprint(glob.glob('data/*.csv'))", "['data/a.csv']\n")),
    ("zero or empty", ("import glob\nprint('files:', len(glob.glob('*.csv')))", "files: 12\n")),
    ("command that failed", ("rows = !cat gone.csv",), ("print(len(rows))", "151\n")),
    (
        "after an exception",
        ("try:\n    import gone\nexcept ImportError as e:\n    print(e)", "score 0.93\n"),
    ),
    ("after an exception", (FALLS_BACK,), ("print('rows:', rows)", "rows: 151\n")),
    (
        "after an exception",
        ("import contextlib\nn = 0\nwith contextlib.suppress(OSError):\n    n = len(open('x'))",),
        ("print(n)", "151\n"),
    ),
    ("may have failed", ("print('Could not reach the server')", "200 rows\n")),
    ("may have failed", ("print('gone.csv not found, using toy data')", "loaded\n")),
    ("may have failed", ("print({'error': 'quota'})", "{'label': 'cat'}\n")),
    ("may have failed", ("import logging\nlogging.error('no data')\nprint(0)", "151\n")),
    ("a mock", ("from unittest.mock import MagicMock\nprint(MagicMock().predict())", "[1 0]\n")),
    ("or its user", ("import getpass\nprint('by', getpass.getuser())", "by ann\n")),
    ("or its user", ("import socket\nprint('on', socket.gethostname())", "on mars\n")),
    ("or its user", ("!whoami", "ann\n")),
    ("or its user", ("!id -un", "ann\n")),
    ("or its user", ("import pathlib\nprint(pathlib.Path('a').resolve().parts)", "('/', 'a')\n")),
    ("or its user", (READS,), ("print(word[::-1])", "fig\n")),
    ("or its user", (READS,), ("print(list(word.encode()))", "[1, 2]\n")),
    ("a secret", (READS + "print(base64.b64encode(f'me:{word}'.encode()))", "b'eA=='\n")),
    ("a secret", (READS + "print(word.encode().hex())", "ab\n")),
]
STORED = [
    ("try:\n    1 / 0\nexcept ZeroDivisionError:\n    print('caught', 3)", "caught 4\n"),
    ("print(0)\nprint(3)", "5\n3\n"),
    ("!echo 3", "4\n"),
    ("%%bash\necho 3", "4\n"),
    ("print('mean error:', 3)", "mean error: 4\n"),
    ("text = 'a; b!'\nprint(3) # os.popen | wc", "4\n"),
    ("try:\n    n = 3\nexcept OSError:\n    raise\nprint(n)", "4\n"),
    ("import os\nos.environ['MODE'] = 'a'\nprint('fig', 3)", "plum 4\n"),
    ("import pathlib\nhere = pathlib.Path.cwd()\nprint(2 + here.exists())", "4\n"),
]


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("course"))
    files = [project.notebook(*it[1:], name=f"left{at}.ipynb") for at, it in enumerate(LEFT)]
    before = [file.read_text() for file in files]
    for at, cell in enumerate(STORED):
        project.notebook(cell, name=f"stored{at}.ipynb")
    project.page((FALLS_BACK,), "There are 151<!-- = rows --> rows.")
    with chdir(project.folder), pytest.MonkeyPatch.context() as patch:
        patch.setenv("SHOP_PASS", SECRET)
        project.run("fix", ".")
        return project, before, project.check()[1]


@pytest.mark.parametrize("at", range(len(LEFT)))
def test_a_doubtful_output_stays_and_is_told_why(course, at):
    (project, before, findings), name = course, f"left{at}.ipynb"
    assert project.read(name) == before[at]
    advice = (it["suggestion"] or "" for it in findings if it["lesson"] == name)
    assert LEFT[at][0] in " ".join(advice)


@pytest.mark.parametrize("at", range(len(STORED)))
def test_an_output_that_only_looks_like_one_is_stored(course, at):
    [cell] = json.loads(course[0].read(f"stored{at}.ipynb"))["cells"]
    assert "".join(cell["outputs"][0]["text"]).strip().endswith("3")


def test_a_mock_of_a_hidden_cell_is_not_written(project):
    hidden = "<!-- invisible-code-block: python\nfrom unittest.mock import Mock\n"
    hidden += "ask = Mock(return_value=3)\n-->"
    before = project.page(hidden, ("print(ask())", "4")).read_text()
    assert "depends on a mock" in project.run("fix", ".").output
    assert project.read("lesson.md") == before


def test_a_fallback_is_not_written_into_prose(course):
    assert "There are 151<" in course[0].read("lesson.md")


def test_an_encoded_secret_is_not_quoted(course):
    told = json.dumps(course[2])
    assert SECRET.encode().hex() not in told
    assert base64.b64encode(f"me:{SECRET}".encode()).decode() not in told
