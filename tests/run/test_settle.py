"""Which runs are made, and which come from the cache."""

import os
import socket
from dataclasses import replace

import psutil
import pytest

from lessoncheck.model.finding import Finding
from lessoncheck.model.lesson import Output, Prose
from lessoncheck.model.run import Probe
from lessoncheck.model.settings import Settings
from lessoncheck.run import pool
from lessoncheck.run.cache import entries
from lessoncheck.run.cache.fingerprints import CACHE_FOLDER
from lessoncheck.run.schedule import head_start, settle
from running import request_for, texts


def judge(request, run):
    """A shown output holds if it is what the cell printed, and is suspect if two runs differ."""
    lesson = request.lesson
    findings = []
    for output in (block for block in lesson.blocks if isinstance(block, Output)):
        verdict = "holds" if texts(run)[-1].strip() == output.text else "wrong"
        if run.repeat and texts(run.repeat) != texts(run):
            verdict = "suspect"
        findings.append(
            Finding(lesson=lesson.name, rule="output", kind="output", verdict=verdict, message="")
        )
    if any(isinstance(block, Prose) and block.text == "false" for block in lesson.blocks):
        findings.append(
            Finding(lesson=lesson.name, rule="number", kind="number", verdict="wrong", message="")
        )
    return findings


def page(folder, source, shown=None, *, prose=(), **options):
    request = request_for(folder, source, **options)
    code = replace(request.lesson.blocks[0], line=100 + len(prose))
    blocks = [*(Prose(text=text, line=n) for n, text in enumerate(prose, start=1)), code]
    if shown is not None:
        blocks.append(Output(text=shown, line=200, code=len(prose)))
    return replace(request, lesson=replace(request.lesson, blocks=tuple(blocks)))


@pytest.fixture
def made(monkeypatch):
    """The kind of each run that is made."""
    kinds = []
    execute = pool.execute

    def counting(jobs, *, slots, plain):
        kinds.extend("plain" if plain else "fast" for _ in jobs)
        return execute(jobs, slots=slots, plain=plain)

    monkeypatch.setattr(pool, "execute", counting)
    return kinds


@pytest.fixture
def check(made):
    def check(*requests, **options):
        made.clear()
        settled = settle(requests, judge, **options)
        return [finding.verdict for _, findings in settled for finding in findings], list(made)

    return check


def test_a_lesson_that_holds_runs_once_and_prose_edits_run_nothing(tmp_path, check):
    assert check(page(tmp_path, "6 * 7", "42")) == (["holds"], ["fast"])
    assert check(page(tmp_path, "6 * 7", "42", prose=["new", "words"])) == (["holds"], [])
    assert check(page(tmp_path, "6 * 7", "42", prose=["false"])) == (["holds", "wrong"], [])
    assert (tmp_path / CACHE_FOLDER / ".gitignore").read_text() == "*\n"


def test_a_failure_is_confirmed_in_a_plain_run_and_then_cached(tmp_path, check):
    check(page(tmp_path, "6 * 7", "42"))
    assert check(page(tmp_path, "6 * 7", "43")) == (["wrong"], ["plain"])
    assert check(page(tmp_path, "6 * 7", "43")) == (["wrong"], [])


def test_a_cached_traceback_moves_with_the_code(tmp_path, made):
    settle([page(tmp_path, "1 / 0")], judge, twice=True)
    ((run, _),) = settle([page(tmp_path, "1 / 0", prose=["a", "b"])], judge)
    assert (run.cells[2].failure.place.line, made) == (102, ["fast", "plain"])


def test_without_shown_outputs_two_runs_must_agree(tmp_path, check):
    steady = page(tmp_path, "print(1)", name="steady.md")
    varying = page(tmp_path, "import os\nos.urandom(9)", name="varying.md")
    assert [len(check(steady, varying)[1]) for _ in range(3)] == [2, 2, 1]


def test_the_second_run_has_another_hash_seed(tmp_path, check, monkeypatch):
    monkeypatch.setenv("PYTHONHASHSEED", "0")
    assert check(page(tmp_path, "hash('a')", "1")) == (["suspect"], ["fast", "plain", "plain"])
    assert check(page(tmp_path, "hash('a')", "1")) == (["suspect"], ["plain"])


@pytest.mark.parametrize(("shown", "verdict"), [("True", "holds"), ("neither", "wrong")])
def test_what_only_the_fast_path_causes_does_not_look_random(shown, verdict, tmp_path, check):
    is_plain = "import gc\ngc.get_freeze_count() == 0"
    assert check(page(tmp_path, is_plain, shown)) == ([verdict], ["fast", "plain", "plain"])


def test_a_tie_between_unseeded_runs_is_tried_again(tmp_path, check):
    lucky = "import random\nrandom.random() < 2"
    assert check(page(tmp_path, lucky, "False")) == (["wrong"], ["fast"] + 3 * ["plain"])


def test_a_draw_that_seems_idle_is_tried_again_in_forks(tmp_path, check):
    (tmp_path / "model.py").write_text("from random import random as fit")
    runs = ["fast", "plain", "fast", "fast"]
    assert check(page(tmp_path, "from model import fit\nfit() < 2", "False")) == (["wrong"], runs)


def test_forks_that_differ_show_chance(tmp_path):
    (tmp_path / "model.py").write_text("from random import random as fit")
    source = "from model import fit\nimport os\nvalue = fit()\nvalue if os.path.exists('go') else 0"
    request = page(tmp_path, source, "1")

    def judge_then_go(request, run):
        if run.repeat:
            (tmp_path / "go").touch()
        return judge(request, run)

    ((run, findings),) = settle([request], judge_then_go)
    assert (texts(run), findings[0].verdict) == (["0"], "suspect")


def test_twice_gives_every_run_a_repeat(tmp_path, made):
    ((run, _),) = settle([page(tmp_path, "1", "1")], judge, twice=True)
    assert (texts(run.repeat), made) == (["1"], ["fast", "plain"])


def test_leftovers_of_the_first_run_are_no_error(tmp_path):
    ((run, _),) = settle([page(tmp_path, "import os\nos.mkdir('out')\n1", "2")], judge)
    assert texts(run) == ["1"]


def test_no_run_and_no_cache_leave_the_cache_alone(tmp_path, check):
    assert check(page(tmp_path, "1", "1", cache=False)) == (["holds"], ["fast"])
    assert not (tmp_path / CACHE_FOLDER).exists()
    check(page(tmp_path, "1", "1"))
    assert check(page(tmp_path, "1", "1", cache=False))[1] == ["fast"]
    ((run, _),) = settle([page(tmp_path, "1", "2", run=False)], judge)
    assert (run.executed, texts(run)) == (False, ["2\n"])


def test_progress_names_each_lesson_once(tmp_path):
    requests = [page(tmp_path, "1", shown, name=f"{shown}.md") for shown in "12"]
    names = []
    settle(requests, judge, progress=names.append)
    assert sorted(names) == [request.lesson.name for request in requests]


DEPENDENCIES = {  # a source, the file that then changes, and its new content (None deletes it)
    "read": ("open('data.txt').read()", "data.txt", "2"),
    "read by NumPy": ("import numpy as np\nnp.loadtxt('data.txt')", "data.txt", "2"),
    "size": ("import os\nos.path.getsize('data.txt')", "data.txt", "22"),
    "probed": ("from pathlib import Path\nPath('extra.txt').exists()", "extra.txt", ""),
    "listed": ("import glob\nglob.glob('*.csv')", "new.csv", ""),
    "module": ("import helper\nhelper.X", "helper.py", "X = 2"),
    "package": ("from kit.part import X\nX", "kit/part.py", "X = 2"),
    "missing module": ("try:\n    import later\nexcept ImportError:\n    print(0)", "later.py", ""),
    "shadowed": ("import numpy\nnumpy.__name__", "numpy.py", "__name__ = 'mine'"),
    "on the path": (
        "import sys\nsys.path.append('kit')\nfrom part import X\nX",
        "kit/part.py",
        "X = 2",
    ),
    "run by path": ("import runpy\nrunpy.run_path('helper.py')['X']", "helper.py", "X = 2"),
    "prelude": ("X", "helper.py", "X = 2"),
    "scanned": ("import os\n[e.stat().st_size for e in os.scandir('kit')]", "kit/part.py", ""),
    "resolved": ("import os\nos.path.realpath('data.txt', strict=True)[-1]", "data.txt", None),
    "database": ("import sqlite3\nsqlite3.connect('data.txt').close()", "data.txt", ""),
}


def test_a_run_is_reused_only_while_all_its_files_are_unchanged(tmp_path, made):
    requests = []
    for name, (source, _, _) in DEPENDENCIES.items():
        folder = tmp_path / name
        (folder / "kit").mkdir(parents=True)
        for file, content in {
            "data.txt": "1",
            "helper.py": "X = 1",
            "kit/part.py": "X = 1",
        }.items():
            (folder / file).write_text(content)
        prelude = folder / "helper.py" if name == "prelude" else None
        requests.append(page(folder, source, root=tmp_path, prelude=prelude))
    before = settle(requests, judge)
    settle(requests, judge)
    for name in DEPENDENCIES.keys() - {"listed"}:
        (tmp_path / name / "unrelated.py").touch()
    made.clear()
    settle(requests, judge)
    assert made == []

    for name, (_, file, content) in DEPENDENCIES.items():
        path = tmp_path / name / file
        path.unlink() if content is None else path.write_text(content)
    after = settle(requests, judge)
    assert len(made) == len(DEPENDENCIES)
    same = [
        n for n, b, a in zip(DEPENDENCIES, before, after, strict=True) if texts(b[0]) == texts(a[0])
    ]
    assert same == ["database"]


def test_only_the_variables_that_were_read_count(tmp_path, check, monkeypatch):
    request = page(tmp_path, "import os\nos.getenv('LESSON_MODE', 1)", "1")
    check(request)
    monkeypatch.setenv("UNRELATED", "2")
    assert check(request) == (["holds"], [])
    monkeypatch.setenv("LESSON_MODE", "2")
    assert check(request)[0] == ["wrong"]


def test_a_package_on_the_python_path_counts(tmp_path, check, monkeypatch):
    (tmp_path / "site").mkdir()
    (tmp_path / "site/library.py").write_text("X = 1")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"), prepend=os.pathsep)
    request = page(tmp_path, "import library\nlibrary.X", "1")
    assert [check(request)[1] for _ in range(2)] == [["fast"], []]
    (tmp_path / "site/plugin-2.0.dist-info").mkdir()
    assert check(request)[1] == ["fast"]
    (tmp_path / "site/library.py").write_text("X = 2")
    assert check(request)[0] == ["wrong"]


def test_what_a_probe_reads_counts_and_a_removed_probe_does_not(tmp_path, check):
    (tmp_path / "data.txt").write_text("1")
    (tmp_path / "probing.py").write_text("def read(namespace, name):\n    return open(name).read()")
    probes = [Probe("a", 1, "probing:read", "data.txt")]
    check(page(tmp_path, "1", "1", probes=probes))
    assert check(page(tmp_path, "1", "1", probes=probes), page(tmp_path, "1", "1"))[1] == []
    (tmp_path / "data.txt").write_text("2")
    assert settle([page(tmp_path, "1", "1", probes=probes)], judge)[0][0].answers == {"a": "2"}


def test_a_reader_follows_the_lesson_that_writes_its_data(tmp_path, check):
    def writer(value):
        return page(tmp_path, f"open('data.txt', 'w').write('{value}')", "1", name="writer.md")

    reader = page(tmp_path, "int(open('data.txt').read())", "5", name="reader.md")
    assert check(reader, writer(5))[0] == ["holds", "holds"]
    assert check(reader, writer(6))[0] == ["wrong", "holds"]


def test_processes_the_network_and_unknown_compiled_code_are_never_cached(tmp_path, check):
    with socket.create_server(("127.0.0.1", 0)) as server:
        sources = [
            f"import socket\nsocket.create_connection({server.getsockname()}).close()",
            "import subprocess\nsubprocess.run('true')",
            "import os\nos.system('true')",
            "!true",
            "import ctypes, ctypes.util\nctypes.CDLL(ctypes.util.find_library('m'))",
            "import joblib\njoblib.Parallel(2)([joblib.delayed(abs)(1)])",
        ]
        requests = [page(tmp_path, f"{s}\n1", "1", name=f"{n}.md") for n, s in enumerate(sources)]
        assert check(*requests)[0] == ["holds"] * len(sources)
    assert not (tmp_path / CACHE_FOLDER).exists()


def test_libraries_may_probe_the_hardware(tmp_path, check):
    source = "import joblib\njoblib.cpu_count(only_physical_cores=True) > 0"
    assert [check(page(tmp_path, source, "True"))[1] for _ in range(2)] == [["fast"], []]


def test_a_damaged_entry_is_a_miss(tmp_path, check):
    request = page(tmp_path, "1", "1")
    check(request)
    (entry,) = (tmp_path / CACHE_FOLDER).glob("*.gz")
    whole = entry.read_bytes()
    for damaged in (whole[:-9], whole[:50] + b"?" + whole[51:], entries.gzip.compress(b"[1]")):
        entry.write_bytes(damaged)
        assert check(request) == (["holds"], ["fast"])


def test_old_and_surplus_entries_are_dropped(tmp_path, monkeypatch):
    folder = tmp_path / CACHE_FOLDER
    folder.mkdir()
    monkeypatch.setattr(entries, "MOST_BYTES", 25)
    for letter, size, days in [("a", 10, 0), ("b", 0, 31), ("c", 10, 1), ("d", 10, 2)]:
        path = folder / (letter * 32)
        path.write_bytes(b"x" * size)
        os.utime(path, (0, path.stat().st_mtime - days * 24 * 3600))
    entries.prune(tmp_path)
    assert sorted(path.name[0] for path in folder.iterdir()) == ["a", "c"]


@pytest.mark.parametrize("used", [True, False])
def test_a_head_start_is_used_once_and_leaves_no_process(used, tmp_path, check):
    request = page(tmp_path, "1", "2")
    before = set(psutil.Process().children(recursive=True))
    with head_start([request.settings]):
        started = set(psutil.Process().children(recursive=True)) - before
        if used:
            assert check(request) == (["wrong"], ["fast", "plain"])
    assert started
    assert set(psutil.Process().children(recursive=True)) <= before


def test_no_head_start_without_running_or_with_a_cache(tmp_path, monkeypatch):
    monkeypatch.delattr(pool, "standing_by")
    (tmp_path / CACHE_FOLDER).mkdir()
    with head_start([Settings(run=False), Settings(root=tmp_path)]) as started:
        assert started is None


def test_an_optional_probe_is_never_worth_a_run(tmp_path, check):
    check(page(tmp_path, "1", "1"))
    probes = [Probe("a", 1, "operator:contains", "x", optional=True)]
    assert check(page(tmp_path, "1", "1", probes=probes))[1] == []
    assert check(page(tmp_path, "1", "1", probes=[replace(probes[0], optional=False)]))[1] == [
        "fast"
    ]


@pytest.mark.parametrize(
    ("written", "reading"),
    [("data/a", "int(open('../data/a').read())"), ("data/b", "4 + len(os.listdir('../data'))")],
)
def test_a_reader_that_ran_ahead_of_an_earlier_writer_runs_again(written, reading, tmp_path, check):
    for folder in ("data", "later"):
        (tmp_path / folder).mkdir()
    (tmp_path / "data/a").write_text("5")
    write = "import os, time\nwhile not os.path.exists('later/read'): time.sleep(0.01)\n"
    write += f"open('{written}', 'w').write('6')"
    read = f"import os\nvalue = {reading}\nopen('read', 'w').close()\nvalue"
    course = page(tmp_path, write, "1"), page(tmp_path / "later", read, "5")
    assert check(*course, jobs=2)[0] == ["holds", "wrong"]


def test_a_lost_file_is_written_again_only_for_a_lesson_that_needs_it(tmp_path, check):
    writer = page(tmp_path, "open('data.txt', 'w').write('5')", "1", name="writer.md")
    reader = page(tmp_path, "int(open('data.txt').read())", "5", name="reader.md")
    check(writer)
    (tmp_path / "data.txt").unlink()
    assert check(writer) == (["holds"], [])
    assert check(writer, reader)[0] == ["holds", "holds"]


def test_writing_a_file_does_not_cost_a_rerun(tmp_path, check):
    sources = [
        "open('same.txt', 'w').write('a')",
        "open('same.txt', 'w').write('b')",
        "from pathlib import Path\nPath('runs.log').resolve().open('a').write('x')",
        "from PIL import Image\nImage.new('L', (1, 1)).save('figure.png')\n1",
    ]
    course = [page(tmp_path, source, "1", name=f"{n}.md") for n, source in enumerate(sources)]
    assert [check(*course)[1] for _ in range(2)] == [["fast"] * len(sources), []]


def test_the_cache_is_not_among_the_files_of_a_lesson_that_lists_its_folder(tmp_path, check):
    request = page(tmp_path, "from pathlib import Path\nlist(Path().rglob('*.csv'))", "[]")
    assert [check(request)[1] for _ in range(2)] == [["fast"], []]


def test_a_lesson_that_reads_what_it_appends_to_is_not_reused(tmp_path, check):
    request = page(tmp_path, "open('log', 'a').write('x')\nlen(open('log').read())", "1")
    assert [check(request)[0] for _ in range(2)] == [["holds"], ["suspect"]]


def test_a_fault_of_the_machine_is_not_cached(tmp_path, check):
    request = page(tmp_path, "bytearray(2**60)", "")
    assert [check(request)[1] for _ in range(2)] == [["fast", "plain"]] * 2
