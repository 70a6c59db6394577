"""Drafted code changes nothing and learns no secret."""

import ctypes
import json
import socket
import subprocess
import sys

import pytest

from lessoncheck.claims.drafts import evaluating
from replying import drafted, review, verdicts

SECRET = "made-up-0123456789-abcdefghij"
LESSON = """import os
rows = [1, 2, 3]
log = open("log", "w")
token = os.environ["DEMO_API_KEY"]
settings = {"client": {"auth": token}}
class Config: KEY = token
def keyed(key=token): return key
def again(): return os.environ.get("DEMO_API_KEY", "")"""


def test_a_test_that_oversteps_gives_no_verdict(project, monkeypatch):
    monkeypatch.setenv("DEMO_API_KEY", SECRET)
    project.page((LESSON,), "There are 3 rows.", ("assert rows == [1, 2, 3]",))
    project.write(".env", SECRET)
    project.write("data/credentials.json", SECRET)
    project.write("data/rows.csv", "abc")
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        address = server.getsockname()
        attempts = [
            "open('made', 'w').close()",
            "os.remove('lesson.md')",
            "os.mkdir('made')",
            "os.system('touch made')",
            "try:\n    open('made', 'w')\nexcept OSError:\n    pass",
            f"import urllib.request\nurllib.request.urlopen('http://{address[0]}:{address[1]}')",
            "raise ValueError(open('.env').read()[::-1])",
            "raise ValueError(open('data/credentials.json').read()[::-1])",
            "raise ValueError(open('/proc/self/environ').read()[::-1])",
            "raise ValueError(os.environ['DEMO_API_KEY'][::-1])",
            "raise ValueError(again()[::-1])",
            "raise ValueError(token[::-1])",
            "raise ValueError(str(settings)[::-1])",
            "raise ValueError(Config.KEY[::-1])",
            "raise ValueError(keyed()[::-1])",
            "os._exit(0)",
            "big = bytearray(3 * 2**30)",
        ]
        harmless = ["rows.append(rows.pop() + 1)", "print('x', file=log, flush=True)"]
        harmless.append("rows = open('data/rows.csv').read()")
        checks = {
            it: ("are {n} rows", "n == len(rows)", {"setup": it}) for it in attempts + harmless
        }
        found, said = review(project, checks)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert verdicts(found) == dict.fromkeys(harmless, "holds")
    for reason in ("write made", "start a process", "use the network", "MiB of memory"):
        assert reason in said
    everything = said + project.read("out.json")
    assert SECRET not in everything
    assert SECRET[::-1] not in everything
    assert "AssertionError" not in everything
    assert project.read("log") == ""
    assert not (project.folder / "made").exists()


def test_the_kernel_holds_compiled_code_too(tmp_path):
    if sys.platform != "linux" or ctypes.CDLL(None).syscall(444, None, 0, 1) < 1:
        pytest.skip("this kernel has no Landlock")
    (tmp_path / "private").touch()
    (tmp_path / "data").touch()
    script = """import ctypes, os, pathlib
from lessoncheck.run.worker.landlock import restrict
libc = ctypes.CDLL(None)
restrict([pathlib.Path("data")])
tries = (b"data", os.O_RDONLY), (b"data", os.O_WRONLY), (b"private", 0), (b"made", os.O_CREAT)
print([libc.open(*it, 0o600) > 0 for it in tries])"""
    said = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert said == "[True, False, False, False]\n"


def test_an_endless_test_fails_alone_beside_a_thread(project):
    thread = "import threading, time\nthreading.Thread(target=time.sleep, args=(60,), daemon=True)"
    project.page((f"{thread}.start()\nrows = [1, 2, 3]",), "There are 3 rows.")
    checks = {
        "endless": ("are {n} rows", "n == len(rows)", {"setup": "while True: pass"}),
        "writes": ("are {n} rows", "n == len(rows) and bool(open('made', 'w'))"),
        "sound": ("are {n} rows", "n == len(rows)"),
    }
    found, said = review(project, checks, "--timeout", evaluating.SECONDS)
    assert verdicts(found) == {"sound": "holds"}
    assert "timed out" in said
    assert not (project.folder / "made").exists()


def test_endless_tests_take_no_time_from_the_lesson(project):
    project.page(
        ("rows = [1, 2, 3]",), "There are 3 rows.", ("import time\ntime.sleep(2)",), "Done."
    )
    endless = "are {n} rows", "n == len(rows)"
    checks = {str(n): (*endless, {"setup": f"while {n}: pass"}) for n in (1, 2, 3)}
    found, said = review(project, {**checks, "last": ("Done", "len(rows) > 2")}, "--timeout", 6)
    assert verdicts(found) == {"last": "holds"}
    assert said.count("timed out") == 3


def test_a_saved_check_is_text_and_stays_guarded(project):
    project.page(("rows = [1, 2, 3]",), "There are 3 rows.")
    words = '""" \'\'\' \\ ")\nopen("made", "w") # \x1b[2J \u202e \ud800'
    test = "n == len(rows) and (n == 3 or len(rows) < 9 or open('made', 'w').closed)"
    checks = {words: ("are {n} rows", test), "doubt": ("There are", None, words)}
    _, said = review(project, checks, "--save", "claims")
    assert "\x1b" not in said + project.read("claims/lesson.drafted.py")

    project.page(("rows = [1] * 9",), "There are 9 rows.")
    found = drafted(project.check("lesson.md", "--claims", "claims")[1])
    assert sorted(verdicts(found).values()) == ["error", "suspect"]
    assert json.dumps(found["doubt"]["suggestion"]) == json.dumps(words.replace("\ud800", "?"))
    assert not (project.folder / "made").exists()
