"""The verdict is that of a reader's first run, and a command has one run's effects at most."""

import pytest

from lessoncheck.rules import repeating
from lessoncheck.run import pool
from projects import COUNTS

DRAWS = (
    "import random\nprint('sample:', random.random())\nprint('rows:', 150)",
    "sample: 0.1\nrows: 999",
)


def verdicts(project, *arguments):
    return [(kind, verdict) for _, kind, verdict in project.faults(*arguments)]


def test_a_file_that_only_a_later_cell_writes_is_missing(project):
    project.page(("print(open('clean.txt').read())", "3"), ("open('clean.txt', 'w').write('3')",))
    assert verdicts(project) == [("code", "error")]


def test_a_file_that_only_a_later_lesson_writes_is_missing(project):
    project.page(("import time\ntime.sleep(0.3)\nprint(open('a.txt').read())", "3"), name="1.md")
    project.page(("path = 'a.txt'\nprint(3, file=open(path, 'w'), flush=True)",), name="2.md")
    assert verdicts(project, ".", "--jobs", 2) == [("code", "error")]


READS = "name = 'a' + '.' + 'txt'\n"


@pytest.mark.parametrize(
    ("looks", "there", "expected"),
    [
        ("print(open(name).read())", None, [("code", "error")]),
        ("print(open(name).read())", "2", [("output", "wrong")]),
        ("import glob\nprint(3 * len(glob.glob('*.txt')))", None, [("output", "wrong")]),
        ("print(open(FOLDER + '/' + name).read())", "2", [("code", "error")]),
    ],
)
def test_a_later_lesson_cannot_overtake_in_a_computed_name(project, looks, there, expected):
    if there:
        project.write("a.txt", there)
    project.page((READS + looks.replace("FOLDER", repr(str(project.folder))), "3"), name="1.md")
    # It seems the slower, and so starts first.
    project.page(("print(3, file=open('a' + '.txt', 'w'), flush=True)  # plt.",), name="2.md")
    assert verdicts(project, ".", "--jobs", 1) == expected
    assert project.read("a.txt") == "3\n"


def test_each_lesson_sees_the_file_as_the_last_before_it_left_it(project):
    writes = "print({}, file=open('a' + '.txt', 'w'), flush=True)"
    project.page((writes.format(1) + "  # plt. plt.",), name="1.md")
    project.page(("print(open('a' + '.txt').read())", "1"), name="2.md")
    project.page((writes.format(3) + "  # plt.",), name="3.md")
    assert verdicts(project, ".", "--jobs", 1) == []


@pytest.fixture
def new_home(tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("HOME", str(home))
    for name in ("XDG_CACHE_HOME", "XDG_CONFIG_HOME", "MPLCONFIGDIR", "IPYTHONDIR"):
        monkeypatch.delenv(name, raising=False)
    return home


@pytest.mark.parametrize("code", ["", "import matplotlib.pyplot", "exec('import pylab')"])
def test_lessons_do_not_meet_in_what_libraries_set_up_on_a_new_machine(project, new_home, code):
    for n in range(3):
        project.page((f"{code}\nprint({n})", str(n)), name=f"{n}.md")
    project.page((code,), DRAWS, name="3.md")
    assert sorted(verdicts(project, ".", "--jobs", 4)) == [("code", "suspect"), ("output", "wrong")]


def test_lessons_do_not_meet_in_a_data_set_that_a_library_keeps(project, new_home):
    loads = (
        "from pathlib import Path\nkept = Path.home() / 'scikit_learn_data' / ('a' + '.txt')\n"
        "if not kept.exists():\n    kept.parent.mkdir()\n    kept.write_text('3')\n"
        "print(kept.read_text())"
    )
    project.page((loads, "3"), name="1.md")
    project.page((loads + "  # plt.", "3"), name="2.md")
    assert verdicts(project, ".", "--jobs", 1) == []


def test_a_course_inside_a_cache_folder_is_still_watched(project, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(project.folder))
    project.page((READS + "print(open(name).read())", "3"), name="1.md")
    project.page(("print(3, file=open('a' + '.txt', 'w'), flush=True)  # plt.",), name="2.md")
    assert verdicts(project, ".", "--jobs", 1) == [("code", "error")]


@pytest.mark.parametrize("folder", ["'images'", "os.path.abspath('images')", "FOLDER + '/images'"])
def test_lessons_that_all_make_sure_of_one_folder_pass(project, folder):
    folder = folder.replace("FOLDER", repr(str(project.folder)))
    for n in range(4):
        # Each has looked before any makes it.
        code = f"import os, time\nos.path.exists({folder})\ntime.sleep({1 - n / 10})\n"
        code += f"os.makedirs({folder}, exist_ok=True)\nprint(3)"
        project.page((code, "3"), name=f"{n}.md")
    assert verdicts(project, ".", "--jobs", 4) == []


@pytest.mark.parametrize("folder", ["'images'", "FOLDER + '/images'"])
def test_a_folder_that_a_later_lesson_made_first_is_no_fault(project, folder):
    folder = folder.replace("FOLDER", repr(str(project.folder)))
    code = f"import os\nos.makedirs({folder}, exist_ok=True)\n"
    code += f"print(3, file=open({folder} + '/' + str(N), 'w'), flush=True)\nprint(3)"
    project.page((code.replace("N)", "1)"), "3"), name="1.md")
    project.page((code.replace("N)", "2)") + "  # plt.", "3"), name="2.md")
    assert verdicts(project, ".", "--jobs", 1) == []


def test_a_chain_of_lessons_runs_in_order_and_once_each(project):
    project.page(("print(1, file=open('1.txt', 'w'), flush=True)",), name="1.md")
    for n in (2, 3):
        code = f"{COUNTS}\nn = int(open('{n - 1}.txt').read()) + 1\n"
        code += f"print(n, file=open('{n}.txt', 'w'), flush=True)\nn"
        project.page((code, str(n)), name=f"{n}.md")
    assert verdicts(project, ".", "--jobs", 2) == []
    assert project.read("runs.log") == "xx"


@pytest.mark.parametrize("command", ["check", "lock", "fix"])
def test_a_lesson_that_rewrites_its_data_does_so_once(command, project):
    project.write("price.txt", "100")
    code = "price = 2 * int(open('price.txt').read())\n"
    code += "print(price, file=open('price.txt', 'w'), flush=True)\nprint(price)"
    project.page((code, "201" if command == "fix" else "200"))
    assert project.run(command, "lesson.md", "--no-cache").exit_code == 0
    assert project.read("price.txt") == "200\n"


def test_fix_stores_nothing_computed_from_the_last_runs_leftovers(project):
    project.write("price.txt", "100")
    code = "price = 2 * int(open('price.txt').read())\n"
    project.page((code + "print(price, file=open('price.txt', 'w'), flush=True)\nprice", "200"))
    page = project.read("lesson.md")
    assert project.run("check", "lesson.md").exit_code == 0
    for _ in range(2):
        result = project.run("fix", "lesson.md")
        assert result.exit_code == 1
        assert "Restore price.txt" in result.output
        assert project.read("lesson.md") == page


@pytest.mark.parametrize(
    "effect",
    [
        COUNTS,
        "import os\nos.mkdir('out')\nopen('out/a', 'x').close()\n" + COUNTS,
        "print(end='x', file=open({log!r}, 'a'), flush=True)",
        "!printf x >> runs.log",
        "import os\nassert not os.path.exists('runs.log')\n" + COUNTS,
    ],
)
def test_a_repeat_has_no_effect_and_meets_none(effect, project):
    project.page((effect.format(log=str(project.folder / "runs.log")),), DRAWS)
    assert verdicts(project) == [("code", "suspect"), ("output", "wrong")]
    assert project.read("runs.log") == "x"


def test_a_repeat_cannot_write_where_the_first_run_did_not(project):
    code = "import random\nn = random.random()\nopen(f'{n}.txt', 'w').close()\nprint(n)"
    project.page((code, "0.5"))
    assert verdicts(project) == [("code", "suspect")]
    assert len(list(project.folder.glob("*.txt"))) == 1


def test_an_unchanged_course_starts_no_process(project, monkeypatch):
    project.page(DRAWS, name="unseeded.md")
    project.page(("1 / 0",), ("print(1)", "2"), name="failing.md")
    project.page(("print(1)",), name="silent.md")
    project.page(("raise SystemExit",), "It is 1<!-- = 1 -->.", name="exits.md")
    first = project.check(*sorted(project.folder.glob("*.md")))
    monkeypatch.delattr(pool, "_start")
    assert project.check(*sorted(project.folder.glob("*.md"))) == first


@pytest.mark.parametrize(("status", "faults"), [(0, []), (1, [("code", "error")] * 2)])
def test_a_lesson_may_end_itself(status, faults, project):
    project.page((f"import sys\nsys.exit({status})",), ("import absent_library",))
    assert verdicts(project) == faults


def test_a_reader_between_two_writers_sees_the_earlier_one(project):
    project.page(("print(1, file=open('n.txt', 'w'), flush=True)",), name="1.md")
    project.page(("int(open('n.txt').read())", "1"), name="2.md")
    project.page(("print(3, file=open('n.txt', 'w'), flush=True)",), name="3.md")
    assert verdicts(project) == verdicts(project) == []


def test_the_folder_of_a_repeat_is_no_sign_of_chance(project):
    code = f"import os, random\n{COUNTS}\nprint(os.path.abspath('a'), random.random() < 2)"
    project.page((code, f"{project.folder.resolve() / 'a'} True"))
    assert verdicts(project) == []


def test_a_fault_in_deciding_on_repeats_stays_with_its_lesson(project, monkeypatch):
    monkeypatch.setattr(
        repeating, "_exposed", lambda known, _: [] * (1 // (not known.variation.exposed))
    )
    project.page(DRAWS, name="1.md")
    project.page(("print(1)", "1"), name="2.md")
    found = {(it["lesson"], it["verdict"]) for it in project.check()[1]}
    assert {("1.md", "error"), ("2.md", "holds")} <= found


def test_a_failed_cell_blocks_only_what_depends_on_it(project):
    project.page(
        ("class Scaler:\n    def fit_transform(self, rows): self.mean = rows\nscaler = Scaler()",),
        ("text = 'abc'\nrows = open('absent.csv')",),
        ("scaled = scaler.fit_transform(rows)\ntext.count('a')",),
        ("print(scaler.mean)",),
        ("size = 2",),
        "The mean is 3<!-- = scaler.mean -->, and the size 5<!-- = size -->.",
    )
    assert verdicts(project) == [("code", "error"), ("number", "wrong")]
