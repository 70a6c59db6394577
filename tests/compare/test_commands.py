"""The commands, end to end. Lessons of prose alone start no process, which keeps these quick."""

import json
import os
import subprocess
import sys

import pytest

from lessoncheck import pipeline
from lessoncheck.model.finding import Finding, Review
from lessoncheck.rules.numbers import number_findings
from projects import full_disk

RIGHT, WRONG = "So (7 - 4)² = 9 here.", "So (7 - 4)² = 8 here."
MEAN = 'print(f"mean error: {sum([0.5, 0.75, 1.252]) / 3:.3f}")'  # 0.834


def command(*arguments, **options):
    return subprocess.run([sys.executable, "-m", "lessoncheck", *arguments], check=False, **options)


def test_the_whole_report_on_a_stale_output(project):
    project.page("# Errors", (MEAN, "mean error: 0.839"))
    result = project.run("check", "lesson.md", "--json", "out/findings.json")
    assert result.exit_code == 1
    assert result.output == (
        "lesson.md:8: wrong: The output shows 0.839 where the code gives 0.834. [output]\n"
        "    | mean error: 0.839\n"
        "    stated:     0.839\n"
        "    observed:   0.834\n"
        "    reproduce:  run the lesson up to the code at lesson.md:4\n"
        "\n"
        "Failed. 1 lesson: 1 wrong.\n"
        "To correct 1 finding: lessoncheck fix lesson.md\n"
    )
    written = json.loads(project.read("out/findings.json"))
    assert written["schema"] == 1
    assert written["findings"][0].items() >= {
        ("lesson", "lesson.md"), ("cell", None), ("line", 8), ("kind", "output"), ("claim", None),
        ("verdict", "wrong"), ("known", False), ("stated", "0.839"), ("observed", "0.834"),
    }  # fmt: skip


def test_awkward_but_right_outputs_raise_no_alarm(project):
    project.page(
        ("import numpy as np\n[np.float64(0.5), {'n': np.int64(2)}]", "[0.5, {'n': 2}]"),
        ("print(0.1 + 0.2, 2 / 3)", "0.3 0.667"),
        ("print({'fig', 'pear', 'plum', 'lime'})", "{'plum', 'fig', 'lime', 'pear'}"),
        ("class Tree: pass\nprint(Tree(), 1)", "<__main__.Tree object at 0x7f00aa10> 1"),
        ("import time\nt = time.time()\nprint(f'2 took {time.time() - t:.7f} s')", "2 took 0.4 s"),
        ("import warnings\nwarnings.warn('new')\nprint(3)", "3"),
        ("from tqdm import tqdm\nprint(sum(tqdm(range(4))))", "6"),
        ("for n in (1, 50, 100):\n    print(n, end='\\r', flush=True)", "100"),
        ("import asyncio\nawait asyncio.sleep(0, result=7)", "7"),
        ("import pickle\nprint(type(pickle.loads(pickle.dumps(Tree()))).__name__)", "Tree"),
        ("%time total = 8\nprint(total)", "CPU times: user 1min 2s\nWall time: 1min 3s\n8"),
    )
    status, findings = project.check()
    assert (status, [finding["verdict"] for finding in findings]) == (0, ["holds"] * 11)


def test_a_removed_seed_is_one_suspect_and_fails_only_when_strict(project):
    project.page(
        ("import random\nrows = [random.random() for _ in range(3)]",),
        ("print(rows[0])", "0.8444"),
        ("print(rows[1])", "0.7579"),
    )
    status, findings = project.check("lesson.md", "--strict")
    assert status == 1
    assert [(f["line"], f["verdict"]) for f in findings if f["verdict"] != "unchecked"] == [
        (3, "suspect")
    ]


def test_the_five_lessons_have_every_output_confirmed(project, five_lessons):
    project.write("host.py", "def plot(*arguments, **options): pass\n")
    status, findings = project.check(five_lessons, "--prelude", "host.py", "--no-cache")
    outputs = [finding["verdict"] for finding in findings if finding["kind"] == "output"]
    assert status == 0
    assert sorted(outputs) == ["holds"] * 15 + ["unchecked"]  # the last is only a warning


def test_no_run_runs_nothing_that_the_project_names(project):
    touch = "open('touched', 'w').close()"
    project.write("host.py", touch)
    project.write("claims/lesson.py", touch)
    project.write(
        "pyproject.toml",
        "[tool.lessoncheck]\nprelude = 'host.py'\nclaims = 'claims'\nno-run = false\n"
        "html = 'site'\n[tool.lessoncheck.lessons.'*.md']\nno-run = false\n",
    )
    project.page((f"{touch}\nprint(1)", "1"), f"It is 1<!-- = {touch} -->.")
    status, findings = project.check("lesson.md", "--no-run")
    assert (status, {finding["verdict"] for finding in findings}) == (0, {"unchecked"})
    assert not any((project.folder / name).exists() for name in ("touched", "site"))


@pytest.mark.parametrize("name", ["check", "lock", "fix", "acknowledge", "outline"])
@pytest.mark.parametrize(("path", "words"), [("gone.md", "does not exist"), (".", "No lesson")])
def test_nothing_to_check_is_bad_usage(project, name, path, words):
    result = project.run(name, path)
    assert result.exit_code == 2
    assert words in result.output


@pytest.mark.parametrize(
    "options",
    [("--timeout", "0"), ("--timeout", "nan"), ("--memory", "-1"), ("--jobs", "0"),
     ("--prelude", "gone.py"), ("--claims", "gone"), ("--json", "lesson.md/x.json"), ("--what",)],
)  # fmt: skip
def test_a_bad_option_is_bad_usage(project, options):
    project.page(RIGHT)
    assert project.run("check", "lesson.md", *options).exit_code == 2


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.md", RIGHT), ("data.json", '{"my": 1}'), ("table.json", '{"schema": 1, "data": []}')],
)
def test_findings_are_written_over_no_other_file(project, name, text):
    project.page(RIGHT)
    project.write(name, text)
    assert project.run("check", "lesson.md", "--json", name).exit_code == 2
    assert project.read(name) == text


def test_a_full_disk_keeps_the_old_findings(project):
    project.page(RIGHT)
    project.check()
    before = project.read("findings.json")
    with full_disk():
        result = project.run("check", ".", "--json", "findings.json")
    assert (result.exit_code, project.read("findings.json")) == (2, before)
    assert project.check()[0] == 0


@pytest.mark.parametrize("parts", [(), ("Only words.",), (("print(1)", "2"),)])
def test_a_check_that_compared_nothing_says_so_and_fails_when_strict(project, parts):
    project.page(*parts)
    lax, strict = (project.run("check", ".", "--no-run", *flag) for flag in ([], ["--strict"]))
    assert (lax.exit_code, strict.exit_code) == (0, 1)
    assert lax.output.startswith("Nothing was compared. 1 lesson: ")
    assert strict.output.startswith("Failed. Nothing was compared. ")
    project.page(RIGHT, name="other.md")
    assert project.run("check", ".", "--no-run", "--strict").output.startswith("Passed. ")


def test_an_unreadable_file_fails_alone(project):
    project.write("broken.ipynb", "{")
    project.page(RIGHT)
    status, findings = project.check()
    assert status == 1
    assert [(f["lesson"], f["kind"], f["verdict"]) for f in findings] == [
        ("broken.ipynb", "file", "error"),
        ("lesson.md", "number", "holds"),
    ]


@pytest.mark.parametrize(
    ("module", "step"), [(pipeline, "read_lesson"), (number_findings, "prose_findings")]
)
def test_a_crash_of_ours_is_an_error_of_that_lesson_alone(project, monkeypatch, module, step):
    real = getattr(module, step)

    def crashing(subject, *rest, **options):
        if "a.md" in str(getattr(subject, "path", subject)):
            raise RuntimeError("planted")
        return real(subject, *rest, **options)

    monkeypatch.setattr(module, step, crashing)
    project.page(RIGHT, name="a.md")
    project.page(RIGHT, name="b.md")
    status, findings = project.check()
    assert status == 1
    assert [f["lesson"] for f in findings if "planted" in f["message"]] == ["a.md"]
    assert [f["verdict"] for f in findings if f["lesson"] == "b.md"] == ["holds"]


def test_outline_gives_each_blocks_kind_and_lines(project):
    project.page("# Sums", ("a = 1\nprint(a)", "1"))
    rows = [row.split()[:2] for row in project.run("outline", "lesson.md").output.splitlines()[1:]]
    assert rows == [["prose", "1-1"], ["code", "4-5"], ["output", "9-9"]]


def test_unchecked_findings_are_shown_only_when_asked_for(project):
    project.page(("print(1)",))
    assert "lesson.md:2" not in project.run("check", ".", "--no-run").output
    assert "lesson.md:2: unchecked" in project.run("check", ".", "--no-run", "--verbose").output


def test_a_lessons_text_stays_text_in_the_terminal(project):
    project.page(f"\x1b]0;title\x07[bold red]\x9b2J\u202e {WRONG}", name="a\x1b[2J.md")
    for arguments in (("check", "."), ("outline", "."), ("check", "gone\x1b[2J")):
        output = project.run(*arguments).output
        assert "\\x1b" in output
        assert not set(output) & set("\x1b\x07\x9b\u202e")
    assert "[bold red]" in project.run("check", ".").output


def test_annotations_are_escaped_and_a_lesson_cannot_forge_one(project, monkeypatch):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(project.folder.parent))
    project.page(f"::stop-commands::x ##[error] 5% {WRONG}", name="::a,b\n::warning.md")
    output = project.run("check", ".").output
    (annotation,) = [line for line in output.splitlines() if line.lstrip().startswith("::")]
    assert annotation.startswith(f"::error file={project.folder.name}/%3A%3Aa%2Cb%0A%3A")
    assert ",line=1," in annotation
    assert annotation.count("::") == 2
    assert "##[" not in output


def test_an_ascii_terminal_and_a_closed_pipe_keep_the_exit_status(project):
    project.page(f"🎉 {WRONG}")
    project.page(RIGHT, name="right.md")
    narrow = os.environ | {"PYTHONIOENCODING": "cp1252"}
    result = command("check", "lesson.md", env=narrow, capture_output=True)
    assert (result.returncode, result.stderr) == (1, b"")
    assert b"\\U0001f389" in result.stdout

    reader, writer = os.pipe()
    os.close(reader)
    result = command("check", "right.md", stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (result.returncode, result.stderr) == (0, b"")


def test_checking_prose_loads_no_heavy_library(project):
    project.page(RIGHT)
    # An option and not a variable, so that only this process is profiled.
    profiled = [sys.executable, "-X", "importtime", "-m", "lessoncheck", "check", "."]
    log = subprocess.run(profiled, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "click" in loaded
    assert not loaded & {"numpy", "pandas", "IPython", "rich", "jinja2", "pytest", "hypothesis"}


def test_fix_shows_then_makes_one_change(project):
    project.page(
        ("print('start')\nprint('more')\nprint('ratio', 2 / 3)", "start\n...\nratio 0.612")
    )
    project.write("lesson.md", before := project.read("lesson.md").replace("\n", "\r\n"))
    preview = project.run("fix", "lesson.md", "--diff")
    assert preview.stdout_bytes.endswith(b"-ratio 0.612\r\n+ratio 0.667\r\n ```\r\n")
    assert (preview.exit_code, project.read("lesson.md")) == (1, before)
    result = project.run("fix", "lesson.md")
    assert result.exit_code == 0
    assert "lesson.md:10: fixed output: 0.612 -> 0.667" in result.output
    assert project.read("lesson.md") == before.replace("0.612", "0.667")
    assert not (project.folder / "lessoncheck.lock").exists()


@pytest.mark.parametrize("trouble", ["1 / 0", "import random\nprint(random.random())"])
def test_fix_takes_nothing_from_a_failed_or_irreproducible_run(project, trouble):
    before = project.page((MEAN, "mean error: 0.839"), (trouble,)).read_text()
    result = project.run("fix", "lesson.md")
    assert (result.exit_code, project.read("lesson.md")) == (1, before)


def test_fix_runs_a_lesson_once_in_its_folder(project):
    cell = ("print('.', end='', file=open('runs', 'a'), flush=True)\nprint(1 / 4)", "0.25")
    project.page(cell, "It is 0.35<!-- = 1 / 4 -->.")
    assert (project.run("fix", "lesson.md").exit_code, project.read("runs")) == (0, ".")
    assert "It is 0.25<" in project.read("lesson.md")


def test_fix_keeps_the_evidence_on_a_number_that_it_cannot_correct(project):
    project.notebook(('print("accuracy:", 0.52)', "accuracy: 0.87\n"), "The accuracy is 0.87.")
    project.run("fix", "lesson.ipynb")
    assert "accuracy: 0.52\\n" in project.read("lesson.ipynb")
    (number,) = [finding for finding in project.check()[1] if finding["kind"] == "number"]
    assert (number["verdict"], number["basis"], number["observed"]) == (
        "suspect",
        "history",
        "0.52",
    )


def test_lock_catches_a_stale_number_and_fix_brings_both_up_to_date(project):
    project.page((MEAN,), "The mean error is 0.834.")
    assert project.run("lock", ".").exit_code == 0
    project.write("lesson.md", project.read("lesson.md").replace("1.252", "0.25"))
    assert project.run("lock", ".").exit_code == 1
    assert project.faults() == [(5, "number", "wrong")]
    assert project.run("fix", ".").exit_code == 0
    assert "is 0.500." in project.read("lesson.md")
    assert "0.834" not in project.read("lessoncheck.lock")


@pytest.mark.parametrize(("options", "status"), [((), 0), (("--strict",), 1)])
def test_audit_writes_its_reports_and_fails_as_its_findings_do(
    project, monkeypatch, options, status
):
    findings = (
        Finding(
            lesson="a",
            rule="claim",
            kind="claim",
            claim="a.old",
            verdict="wrong",
            known=True,
            message="no",
        ),
        Finding(
            lesson="a",
            rule="claim",
            kind="claim",
            claim="a.ties",
            verdict="conditional",
            message="if so",
        ),
    )
    monkeypatch.setattr(
        "lessoncheck.audit.audit_command.audit", lambda *_, **__: [Review("a", findings)]
    )
    result = project.run("audit", "--json", "out.json", "--errata", "errata.md", *options)
    assert result.exit_code == status
    assert "a.ties" in project.read("out.json")
    assert "a.old" in project.read("errata.md")
    assert (project.folder / "reports/index.html").exists()
    assert project.run("audit", "--errata", "errata.md", *options).exit_code == status
    project.write("errata.md", mine := "# Errata\n\nMy own list.")
    assert (project.run("audit", "--errata", "errata.md").exit_code, project.read("errata.md")) == (
        2,
        mine,
    )


def test_a_report_does_not_replace_a_foreign_page(project):
    project.page(RIGHT)
    project.write("site/index.html", "mine")
    assert project.run("check", "lesson.md", "--html", "site").exit_code == 2
    assert project.read("site/index.html") == "mine"


def test_a_claim_on_a_number_replaces_the_weaker_finding(project):
    project.page(WRONG)
    project.write(
        "claims/lesson.py",
        "from lessoncheck import claim, equals\n\n"
        "@claim('square', 'The square of the miss.', at='= {square} here')\n"
        "def square(square):\n    return equals(square, 9)\n",
    )
    assert project.faults("lesson.md", "--claims", "claims") == [(1, "claim", "wrong")]
