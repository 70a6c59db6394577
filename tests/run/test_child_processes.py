import pytest


def test_a_spawned_pool_finds_the_functions_of_a_page(project):
    pool = (
        "if __name__ == '__main__':\n"
        "    with mp.get_context('spawn').Pool(1) as pool:\n"
        "        print(pool.map(scaled, [1, 2]))"
    )
    project.page(
        ("import multiprocessing as mp\nfactor = 3\nprint('first')", "first"),
        (f"def scaled(x):\n    return factor * x\n{pool}", "[3, 6]"),
    )
    _, findings = project.check("lesson.md", "--timeout", "30")
    assert [finding["verdict"] for finding in findings] == ["holds", "holds"]


def test_exit_takes_a_status(project):
    project.page(("exit(0)",), name="quiet.md")
    project.page(("quit(3)",), name="loud.md")
    assert project.faults("quiet.md") == []
    assert [finding["observed"] for finding in project.check("loud.md")[1]] == ["SystemExit: 3"]


@pytest.mark.parametrize(
    "code",
    [
        "!echo broken; exit 2",
        "log = !echo broken; exit 2\nprint(*log)",
        "import os\nos.system('echo broken; exit 2');",
        "import subprocess\nsubprocess.run(['sh', '-c', 'echo broken; exit 2']);",
    ],
)
def test_a_failed_command_is_an_error_unless_the_lesson_shows_the_same(code, project):
    project.notebook((code, "broken\n"), name="same.ipynb")
    before = project.notebook((code, "loss 0.5\n")).read_text()
    assert project.faults("same.ipynb") == []
    assert [verdict for *_, verdict in project.faults("lesson.ipynb")] == ["error"]
    project.run("fix", "lesson.ipynb")
    assert project.read("lesson.ipynb") == before
