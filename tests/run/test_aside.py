"""A run aside goes as far as it can, and leaves the author's files and the cache as they were."""

import http.server
import threading
from dataclasses import replace
from pathlib import Path

import pytest

from lessoncheck.model.run import Request
from lessoncheck.model.settings import Settings
from lessoncheck.pipeline import check_lessons
from lessoncheck.run.schedule import run_aside


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def aside(project, *cells, edit=("", "")):
    """What the last cell prints when the lesson runs aside, or why it cannot."""
    path, made = project.page(*((cell,) for cell in cells)), {}
    (review,) = check_lessons({path: Settings()}, made=made)
    blocks = tuple(replace(it, text=it.text.replace(*edit)) for it in review.lesson.blocks)
    before = files()
    (run,) = run_aside([Request(replace(review.lesson, blocks=blocks), Settings())], made)
    assert files() == before
    if run.stopped:
        return run.stopped.message
    return "".join(it.text for it in run.cells[len(cells) - 1].emissions).strip()


@pytest.mark.parametrize(
    ("code", "printed"),
    [
        ("n = int(p.read_text())\np.write_text(str(2 * n))\nprint(p.read_text())", "6"),
        ("print(p.read_text())\np.unlink()", "3"),
        ("with p.open('a') as f:\n    f.write('4')\nprint(p.read_text())", "34"),
        ("import os\nos.chdir('data')\nopen('new', 'x').close()\nprint(len(os.listdir()))", "2"),
        ("!head -1 data/n.txt | wc -c", "1"),
        ("!pip install nothing\n!mkdir made\nprint(1)", "1"),
        ("import joblib\nprint(joblib.Parallel(2)(joblib.delayed(abs)(n) for n in [-1]))", "[1]"),
        ("import multiprocessing as m\nprint(m.get_context('fork').Pool(1).map(abs, [-1]))", "[1]"),
        ("import zmq\np.write_text(p.read_text() * 2)\nprint(p.read_text())", "33"),
    ],
)
def test_it_sees_what_the_first_run_saw(project, code, printed):
    project.write("data/n.txt", "3")
    assert aside(project, "from pathlib import Path\np = Path('data/n.txt')", code) == printed


@pytest.mark.parametrize(
    "change",
    ["p.write_text('0')", "p.unlink()", "shutil.rmtree('data')", "p.rename('m'); open('m', 'w')"],
)
def test_an_edited_copy_changes_only_copies(project, change):
    project.write("data/n.txt", "3")
    code = "import pathlib, shutil\np = pathlib.Path('data/n.txt')\npass"
    assert aside(project, code, "print('done')", edit=("pass", change)) == "done"


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("!echo 1 >> log", "it runs `echo 1 >> log`"),
        ("import os\nos.system('cat lesson.md; cp lesson.md copy')", "it runs `cat"),
        ("open('FOLDER/log', 'w').write('1')", "it uses /"),
    ],
)
def test_it_says_why_it_cannot_go_on(project, code, reason):
    assert aside(project, code.replace("FOLDER", str(project.folder))).startswith(reason)


def test_only_the_authors_own_code_downloads(project):
    heard = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            heard.append(self.command)
            self.send_response(200)
            self.end_headers()

        do_POST = do_GET

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        code = f"from urllib.request import urlopen\nprint(urlopen('{url}', None).status)"
        assert aside(project, code) == "200"
        assert "uses the network" in aside(project, code, edit=("status", "code"))
        assert "sends data" in aside(project, code.replace("None", "b'1'"))
        server.shutdown()
    assert heard == ["GET", "GET", "GET", "POST"]
