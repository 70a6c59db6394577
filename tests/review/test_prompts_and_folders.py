"""`review --prompts` and `review --replies`."""

import json
import re
from pathlib import Path

import pytest

import lessoncheck_properties
import lessoncheck_reference


def prompt(project, *options, name="lesson.md"):
    result = project.run("review", name, "--prompts", "out", *options)
    assert result.exit_code == 0, result.output
    return project.read(f"out/{name}.prompt.md")


def doubt(quote):
    return json.dumps({"checks": [{"quote": quote, "statement": "It is so.", "test": None}]})


def drafted(project, *arguments):
    result = project.run("review", *arguments, "--replies", "out", "--no-run", "--json", "f.json")
    assert result.exit_code == 0, result.output
    findings = json.loads(project.read("f.json"))["findings"]
    return result.output, [(it["lesson"], it["line"]) for it in findings if it["drafted"]]


def test_the_prompt_has_what_a_run_shows(project):
    project.page(
        "Some prose.",
        ("import numpy as np\nX = np.zeros((6, 2))\nprint(X.size * 101)", "1313"),
        ("noise = np.random.rand()\nprint(noise)",),
        ("import pandas as pd\ntable = pd.DataFrame({'age': [1]})\ntable['height']",),
    )
    text = prompt(project)
    for expected in (
        "@@ text, line 1\nSome prose.",
        "@@ code 1, line 4\nimport numpy",
        "@@ fresh output\n1212",
        "1313\n@@ already reported",
        "X: ndarray (6, 2) float64",
        "table: DataFrame (1, 1) with columns ['age']",
        "@@ FAILED with KeyError",
    ):
        assert expected in text
    assert re.search(r"@@ UNSEEDED: .* line 14", text)
    assert re.search(r"Python 3\.\d+.*, numpy \d.*, pandas \d", text)


def test_the_prompt_names_only_what_exists(project):
    project.page("Some prose.")
    text = prompt(project)
    laws, fits = re.findall(r"`laws\.(\w+)", text), re.findall(r"`(fit_\w+)", text)
    assert laws
    assert fits
    assert all(hasattr(lessoncheck_properties, name) for name in laws)
    assert all(hasattr(lessoncheck_reference, name) for name in fits)


def test_under_no_run_nothing_runs_and_only_doubts_are_asked_for(project):
    project.notebook(("open('ran', 'w')", "stored text"))
    text = prompt(project, "--no-run", name="lesson.ipynb")
    assert not Path("ran").exists()
    assert "stored text" in text
    assert "Write the tests" not in text


def test_no_secret_enters_a_prompt(project, monkeypatch):
    secret = "swordfish-" + "0123456789" * 4
    monkeypatch.setenv("COURSE_TOKEN", secret)
    project.write("password", "kept in a file")
    project.page(
        f"Mine is {secret}.",
        ("import os\nkey = os.environ['COURSE_TOKEN']\nby_key = {key: 1}\nprint(key)", "old"),
        ("word = open('password').read()",),
        ("print('.' * 1193 + key + '.' * 5000)",),  # across the place where an output is cut
        ("raise ValueError(key)",),
    )
    text = prompt(project)
    assert "Mine is <secret>." in text
    assert "swordf" not in text
    assert "kept in a file" not in text


def test_describing_variables_runs_none_of_the_lessons_code(project):
    spy = "class Spy:\n    def __getattribute__(self, name):\n        seen.append(name)"
    project.page((f"seen = []\n{spy}\nspy = Spy()\nspies = [spy]",), ("print('seen', seen)",))
    assert "seen []" in prompt(project)


def test_a_long_output_says_how_much_is_left_out(project):
    project.notebook(("train()", "first\n" + "epoch\n" * 9000 + "last"))
    text = prompt(project, "--no-run", name="lesson.ipynb")
    assert re.search(r"(?s)first.*\d+ characters left out.*last", text)


def test_a_long_lesson_goes_whole_in_parts(project):
    sentences = [f"Sentence number {number} is here." for number in range(300)]
    project.page(*sentences[:100], "\n".join(sentences[100:200]), " ".join(sentences[200:]))
    prompt(project, "--no-run", "--part-size", 2000)
    count = len(list(Path("out").iterdir()))
    names = ["lesson.md", *(f"lesson.md.part{part}" for part in range(2, count + 1))]
    texts = [project.read(f"out/{name}.prompt.md") for name in names]
    parts = [re.search(r"(?s)<lesson-\w+>\n(.*)\n</lesson-", text)[1] for text in texts]
    assert max(map(len, parts)) <= 2000
    assert re.findall(r"Sentence number \d+ is here\.", "".join(parts)) == sentences

    project.write("out/lesson.md.reply.json", doubt("number 0 is"))
    project.write("out/lesson.md.part3.reply.json", doubt("number 99 is"))
    output, places = drafted(project, "lesson.md", "--part-size", 2000)
    assert places == [("lesson.md", 1), ("lesson.md", 199)]
    assert "Not reviewed: lesson.md, part 2: there is no reply" in output

    prompt(project, "--no-run")
    assert [it.name for it in Path("out").glob("*.md")] == ["lesson.md.prompt.md"]


@pytest.mark.parametrize("absolute", [False, True])
def test_a_lesson_outside_the_working_folder_stays_inside(project, monkeypatch, absolute):
    lesson = project.page("It is far away.", name="far/lesson.md")
    monkeypatch.chdir(project.write("a/b/keep", "").parent)
    named = lesson if absolute else "../../far/lesson.md"
    assert project.run("review", named, "--prompts", "out", "--no-run").exit_code == 0
    (file,) = project.folder.rglob("*.prompt.md")
    assert file.is_relative_to(project.folder / "a/b/out")
    file.with_name("lesson.md.reply.json").write_text(doubt("far away"))
    assert "suspect" in project.run("review", named, "--replies", "out", "--no-run").output


def test_only_prompts_are_overwritten(project):
    project.page("One.", name="a.md")
    project.page("Two.", name="b.md")
    project.write("out/a.md.prompt.md", "My own notes.")
    result = project.run("review", "a.md", "b.md", "--prompts", "out", "--no-run")
    assert (result.exit_code, "is not a prompt" in result.output) == (2, True)
    assert project.read("out/a.md.prompt.md") == "My own notes."
    assert "Two." in project.read("out/b.md.prompt.md")


def test_prompts_are_not_taken_for_lessons(project):
    project.page("One.")
    for _ in range(2):
        project.run("review", ".", "--prompts", "out", "--no-run")
    assert [it.name for it in Path("out").rglob("*")] == ["lesson.md.prompt.md"]


def test_a_missing_or_bad_reply_loses_no_other(project):
    for name in "abc":
        project.page("The sky is green.", name=f"{name}.md")
    project.write("d.ipynb", "{")
    project.write("out/b.md.reply.json", "No.")
    project.write("out/c.md.reply.json", doubt("sky is green"))
    output, places = drafted(project, ".", "--strict")
    assert places == [("c.md", 1)]
    assert "Not reviewed: a.md: there is no reply at out/a.md.reply.json." in output
    assert "Not reviewed: b.md: out/b.md.reply.json: " in output
