"""What the cache gives back, and how lessons of one course meet in files."""

import os
import socket
from dataclasses import replace

import psutil
import pytest

from lessoncheck.model.lesson import Output, Prose
from lessoncheck.model.run import Probe
from lessoncheck.model.settings import Settings
from lessoncheck.run import pool
from lessoncheck.run.cache import entries
from lessoncheck.run.cache.fingerprints import CACHE_FOLDER
from lessoncheck.run.schedule import Course, head_start
from running import request_for, texts


def runs_of(requests, jobs=None):
    course = Course({request.lesson.path: request for request in requests}, jobs)
    list(course.first_runs())
    return [course.run_of(request.lesson.path) for request in requests]


def verdicts(request, run):
    shown = [block.text for block in request.lesson.blocks if isinstance(block, Output)]
    return ["holds" if texts(run)[-1].strip() == text else "wrong" for text in shown]


def page(folder, source, shown=None, *, prose=(), **options):
    request = request_for(folder, source, **options)
    code = replace(request.lesson.blocks[0], line=100 + len(prose))
    blocks = [*(Prose(text=text, line=n) for n, text in enumerate(prose, start=1)), code]
    if shown is not None:
        blocks.append(Output(text=shown, line=200, code=len(prose)))
    return replace(request, lesson=replace(request.lesson, blocks=tuple(blocks)))


@pytest.fixture
def made(monkeypatch):
    """The jobs that are run."""
    started = []
    execute = pool.execute

    def counting(jobs, **how):
        started.extend(jobs)
        return execute(jobs, **how)

    monkeypatch.setattr(pool, "execute", counting)
    return started


@pytest.fixture
def check(made):
    def check(*requests, **options):
        """The verdicts, and how many runs they took."""
        made.clear()
        runs = zip(requests, runs_of(requests, **options), strict=True)
        return [verdict for pair in runs for verdict in verdicts(*pair)], len(made)

    return check


def test_edits_to_prose_and_outputs_run_nothing(tmp_path, check):
    assert check(page(tmp_path, "6 * 7", "43")) == (["wrong"], 1)
    assert check(page(tmp_path, "6 * 7", "42", prose=["new", "words"])) == (["holds"], 0)
    assert (tmp_path / CACHE_FOLDER / ".gitignore").read_text() == "*\n"


def test_a_page_of_html_is_not_kept_as_the_name_of_a_file(tmp_path):
    request = page(tmp_path, "from IPython.display import HTML\nHTML('<p>a</p>' * 5000);")
    course = Course({request.lesson.path: request})
    list(course.first_runs())
    assert not any("<p>" in name for name in course.made[request.lesson.path].names("files"))


def test_a_cached_traceback_moves_with_the_code(tmp_path, made):
    runs_of([page(tmp_path, "1 / 0")])
    (run,) = runs_of([page(tmp_path, "1 / 0", prose=["a", "b"])])
    assert (run.cells[2].failure.place.line, len(made)) == (102, 1)


def test_no_run_and_no_cache_leave_the_cache_alone(tmp_path, check):
    assert check(page(tmp_path, "1", "1", cache=False)) == (["holds"], 1)
    assert not (tmp_path / CACHE_FOLDER).exists()
    check(page(tmp_path, "1", "1"))
    assert check(page(tmp_path, "1", "1", cache=False))[1] == 1
    (run,) = runs_of([page(tmp_path, "1", "2", run=False)])
    assert (run.executed, texts(run)) == (False, ["2\n"])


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
    before = runs_of(requests)
    for name in DEPENDENCIES.keys() - {"listed"}:
        (tmp_path / name / "unrelated.py").touch()
    made.clear()
    runs_of(requests)
    assert made == []

    for name, (_, file, content) in DEPENDENCIES.items():
        path = tmp_path / name / file
        path.unlink() if content is None else path.write_text(content)
    after = runs_of(requests)
    assert len(made) == len(DEPENDENCIES)
    same = [n for n, b, a in zip(DEPENDENCIES, before, after, strict=True) if texts(b) == texts(a)]
    assert same == ["database"]


def test_only_the_variables_that_were_read_count(tmp_path, check, monkeypatch):
    request = page(tmp_path, "import os\nos.getenv('LESSON_MODE', 1)", "1")
    check(request)
    monkeypatch.setenv("UNRELATED", "2")
    assert check(request) == (["holds"], 0)
    monkeypatch.setenv("LESSON_MODE", "2")
    assert check(request)[0] == ["wrong"]


def test_a_package_on_the_python_path_counts(tmp_path, check, monkeypatch):
    (tmp_path / "site").mkdir()
    (tmp_path / "site/library.py").write_text("X = 1")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"), prepend=os.pathsep)
    request = page(tmp_path, "import library\nlibrary.X", "1")
    assert [check(request)[1] for _ in range(2)] == [1, 0]
    (tmp_path / "site/plugin-2.0.dist-info").mkdir()
    assert check(request)[1] == 1
    (tmp_path / "site/library.py").write_text("X = 2")
    assert check(request)[0] == ["wrong"]


def test_what_a_probe_reads_counts_and_a_removed_probe_does_not(tmp_path, check):
    (tmp_path / "data.txt").write_text("1")
    (tmp_path / "probing.py").write_text("def read(namespace, name):\n    return open(name).read()")
    probes = [Probe("a", 1, "probing:read", "data.txt")]
    check(page(tmp_path, "1", "1", probes=probes))
    assert check(page(tmp_path, "1", "1"))[1] == 0
    (tmp_path / "data.txt").write_text("2")
    assert runs_of([page(tmp_path, "1", "1", probes=probes)])[0].answers == {"a": "2"}


def test_a_reader_follows_the_lesson_that_writes_its_data(tmp_path, check):
    def writer(value):
        return page(tmp_path, f"open('data.txt', 'w').write('{value}')", "1", name="writer.md")

    reader = page(tmp_path, "int(open('data.txt').read())", "5", name="reader.md")
    assert check(writer(5), reader) == (["holds", "holds"], 2)
    assert check(writer(6), reader) == (["holds", "wrong"], 2)


def test_processes_the_network_and_unknown_compiled_code_are_never_cached(tmp_path, check):
    with socket.create_server(("127.0.0.1", 0)) as server:
        sources = [
            f"import socket\nsocket.create_connection({server.getsockname()}).close()",
            "import subprocess\nsubprocess.run('true')",
            "import os\nos.system('true')",
            "!true",
            "import ctypes, ctypes.util\nctypes.CDLL(ctypes.util.find_library('m'))",
            "import joblib\njoblib.Parallel(2, 'multiprocessing')([joblib.delayed(abs)(1)])",
            "from joblib.externals import loky\nloky.get_reusable_executor(2).submit(abs, 1)",
        ]
        requests = [page(tmp_path, f"{s}\n1", "1", name=f"{n}.md") for n, s in enumerate(sources)]
        assert check(*requests)[0] == ["holds"] * len(sources)
    assert not (tmp_path / CACHE_FOLDER).exists()


def test_libraries_may_probe_the_hardware(tmp_path, check):
    source = "import joblib\njoblib.cpu_count(only_physical_cores=True) > 0"
    assert [check(page(tmp_path, source, "True"))[1] for _ in range(2)] == [1, 0]


def test_a_damaged_entry_is_a_miss(tmp_path, check):
    request = page(tmp_path, "1", "1")
    check(request)
    (entry,) = (tmp_path / CACHE_FOLDER).glob("*.gz")
    whole = entry.read_bytes()
    for damaged in (whole[:-9], whole[:50] + b"?" + whole[51:], entries.gzip.compress(b"[1]")):
        entry.write_bytes(damaged)
        assert check(request) == (["holds"], 1)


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
            assert check(request) == (["wrong"], 1)
    assert started
    assert set(psutil.Process().children(recursive=True)) <= before


def test_no_head_start_without_running_or_with_a_cache(tmp_path, monkeypatch):
    monkeypatch.delattr(pool, "_start")
    (tmp_path / CACHE_FOLDER).mkdir()
    with head_start([Settings(run=False), Settings(root=tmp_path)]) as started:
        assert started is None


def test_an_optional_probe_is_never_worth_a_run(tmp_path, check):
    check(page(tmp_path, "1", "1"))
    probes = [Probe("a", 1, "operator:contains", "x", optional=True)]
    assert check(page(tmp_path, "1", "1", probes=probes))[1] == 0
    assert check(page(tmp_path, "1", "1", probes=[replace(probes[0], optional=False)]))[1] == 1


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
    read = (
        f"import os\nvalue = {reading}\nprint(end='x', file=open('read', 'a'), flush=True)\nvalue"
    )
    course = page(tmp_path, write, "1"), page(tmp_path / "later", read, "5")
    assert check(*course, jobs=2)[0] == ["holds", "wrong"]
    assert (tmp_path / "later/read").read_text() == "x"


def test_a_lost_file_is_written_again_only_for_a_lesson_that_needs_it(tmp_path, check):
    writer = page(tmp_path, "open('data.txt', 'w').write('5')", "1", name="writer.md")
    reader = page(tmp_path, "int(open('data.txt').read())", "5", name="reader.md")
    check(writer)
    (tmp_path / "data.txt").unlink()
    assert check(writer) == (["holds"], 0)
    assert check(writer, reader)[0] == ["holds", "holds"]


def test_writing_a_file_does_not_cost_a_rerun(tmp_path, check):
    sources = [
        "open('same.txt', 'w').write('a')",
        "open('same.txt', 'w').write('b')",
        "from pathlib import Path\nPath('runs.log').resolve().open('a').write('x')",
        "from PIL import Image\nImage.new('L', (1, 1)).save('figure.png')\n1",
    ]
    course = [page(tmp_path, source, "1", name=f"{n}.md") for n, source in enumerate(sources)]
    assert [check(*course)[1] for _ in range(2)] == [len(sources), 0]


def test_the_cache_is_not_among_the_files_of_a_lesson_that_lists_its_folder(tmp_path, check):
    request = page(tmp_path, "from pathlib import Path\nlist(Path().rglob('*.csv'))", "[]")
    assert [check(request)[1] for _ in range(2)] == [1, 0]


def test_a_lesson_that_reads_what_it_appends_to_is_not_reused(tmp_path, check):
    request = page(tmp_path, "open('log', 'a').write('x')\nlen(open('log').read())", "1")
    assert [check(request)[0] for _ in range(2)] == [["holds"], ["wrong"]]


def test_a_fault_of_the_machine_is_not_cached(tmp_path, check):
    request = page(tmp_path, "bytearray(2**60)", "")
    assert [check(request)[1] for _ in range(2)] == [1, 1]
