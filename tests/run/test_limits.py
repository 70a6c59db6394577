"""Lessons that misbehave, run as one course with one that does not."""

import multiprocessing
import signal
import subprocess
import sys
import time

import psutil
import pytest

from lessoncheck.model.lesson import Place
from running import request_for, run_all, run_cells, texts

STOPPED = {
    "hang": (
        "import signal\nsignal.signal(signal.SIGTERM, signal.SIG_IGN)\nwhile True: pass",
        {"timeout": 2},
        "Timeout: the lesson timed out: it was still running after 2 s",
    ),
    "exit": ("import os\nos._exit(0)", {}, "Crash: the process exited with status 0"),
    "segfault": (
        "import ctypes\nctypes.string_at(0)",
        {},
        "Crash: the process was killed by SIGSEGV",
    ),
    "endless print": ("while True: print('x' * 999)", {}, "OutputLimit"),
    "endless write": ("import os\nwhile True: os.write(1, b'x' * 9999)", {}, "OutputLimit"),
    "one huge print": ("print('x' * 17 * 2**20)", {}, "OutputLimit"),
    "memory": ("heap = []\nwhile True: heap.append(b'x' * 2**22)", {"memory": 150}, "MemoryLimit"),
    "brief peak": ("len(b'x' * 150 * 2**20)", {"memory": 150}, "MemoryLimit"),
}
SURVIVED = {
    "well behaved": "pass",
    "closes descriptors": "import os\nos.closerange(0, 256)",
    "closes streams": "import sys\nsys.stdout.close()",
    "writes to descriptors": (
        "import os, contextlib\nfor n in range(3, 256):\n"
        "    with contextlib.suppress(OSError): os.write(n, b'exited 1 0\\n{')"
    ),
    "changes folder": "import os\nos.chdir('/')",
    "forks": "import os\nchild = os.fork()\nif child: os.waitpid(child, 0)",
    "replaces json": "import json\njson.dumps = json.loads = None",
}
SLEEPER = (
    "import os, subprocess\n"
    "subprocess.run('sleep 600 & echo $! > {name}.new', shell=True, start_new_session=True)\n"
    "with open('{name}.new', 'a') as pids: print(os.getpid(), os.getppid(), file=pids)\n"
    "os.rename('{name}.new', '{name}.pids')\n"
)


@pytest.fixture(scope="module", params=["warm", "plain"])
def course(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    cases = {name: (source, options) for name, (source, options, _) in STOPPED.items()}
    cases |= {name: (source, {}) for name, source in SURVIVED.items()}
    cases["leaves a daemon"] = SLEEPER.format(name="daemon"), {}
    requests = {
        name: request_for(folder, "print('before')", source, "print('after')", **options)
        for name, (source, options) in cases.items()
    }
    return folder, run_all(requests, plain=request.param == "plain")


def alive(listed):
    pids = [int(pid) for pid in listed.read_text().split()]
    running = {p.pid for p in psutil.process_iter(["status"]) if p.info["status"] != "zombie"}
    return [pid for pid in pids if pid in running]


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize("case", STOPPED)
def test_a_stopped_lesson_names_the_cause_and_the_cell(case, course):
    run = course[1][case]
    assert f"{run.stopped.name}: {run.stopped.message}".startswith(STOPPED[case][2])
    assert run.stopped.place == Place(None, 200)
    assert list(run.cells) == [0, 1]
    assert texts(run)[0] == "before\n"


@pytest.mark.parametrize("case", SURVIVED)
def test_a_lesson_cannot_damage_its_own_report(case, course):
    run = course[1][case]
    assert run.stopped is None
    assert texts(run) == ["before\n", "", "after\n"]


def test_no_process_outlives_its_lesson(course):
    assert alive(course[0] / "daemon.pids") == []


@pytest.mark.parametrize("plain", [False, True])
def test_a_lesson_that_kills_its_parent_harms_no_other(plain, tmp_path):
    killer = (
        SLEEPER.format(name="killer") + "os.kill(os.getppid(), 9)\nimport time\ntime.sleep(0.3)"
    )
    sources = {"killer": killer, "a": "print(1)", "b": "print(2)"}
    requests = {name: request_for(tmp_path, source) for name, source in sources.items()}
    runs = run_all(requests, jobs=1, plain=plain)
    assert (texts(runs["a"]), texts(runs["b"])) == (["1\n"], ["2\n"])
    wait_until(lambda: not alive(tmp_path / "killer.pids"))


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_nothing_is_left_when_the_caller_is_ended(ending, tmp_path, monkeypatch):
    source = SLEEPER.format(name="hung") + "import time\ntime.sleep(600)"
    (tmp_path / "lesson.md").write_text(f"```python\n{source}\n```\n")
    (tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "scratch"))
    command = [sys.executable, "-m", "lessoncheck", "check", "lesson.md"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL) as caller:
        wait_until((tmp_path / "hung.pids").exists)
        caller.send_signal(ending)
    wait_until(lambda: not alive(tmp_path / "hung.pids"))
    wait_until(lambda: not any((tmp_path / "scratch").iterdir()))


def test_a_daemonic_worker_can_run_lessons(tmp_path):
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert texts(pool.apply(run_cells, (tmp_path, "6 * 7"))) == ["42"]


def test_clearing_up_finds_a_process_that_its_first_search_missed(tmp_path):
    script = (
        "import psutil, subprocess\nfrom lessoncheck.run.supervisor.supervise import Supervisor\n"
        "print(subprocess.Popen(['sleep', '60']).pid, flush=True)\n"
        "search, results = psutil.Process.children, [[]]\n"
        "psutil.Process.children = lambda self: results.pop() if results else search(self)\n"
        "Supervisor(None).clear_up()"
    )
    with (tmp_path / "pids").open("w") as pids:
        subprocess.check_call([sys.executable, "-c", script], stdin=subprocess.DEVNULL, stdout=pids)
    assert len((tmp_path / "pids").read_text().split()) == 1
    assert not alive(tmp_path / "pids")
