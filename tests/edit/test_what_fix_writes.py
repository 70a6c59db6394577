"""`fix` corrects what is certain, shows it, and neither loses nor leaks anything."""

import json

import pytest

SECRET = "marmalade-42"
WARNING = {"name": "stderr", "output_type": "stream", "text": "old.py:1: UserWarning: mine\n"}
FIGURE = {"output_type": "display_data", "metadata": {}, "data": {"image/png": "AA=="}}


def fixed(project, name="lesson.md"):
    project.run("fix", ".")
    return project.read(name)


@pytest.mark.parametrize(
    ("printed", "shown"),
    [
        ("Hello", "Exercise: change the greeting.\nHint: strings go in quotes."),
        ("Hello there", "Try it"),
        ("test: 0.712", "test: 0.712   much lower"),
        ("test: 0.712", "test: 0.712 (89/125)"),
        ("test: 0.712\nn: 3", "test: 0.9  # test"),
        ("test: 0.712", "test: 0.712\n注意"),
        ("test: 0.712", "test: 0.712\n\nWhy?"),
        ("mean: nan", "mean: 0.5"),
        ("[nan, nan]", "[nan, 0.5]"),
    ],
)
def test_an_output_with_remarks_or_a_broken_result_is_left_to_the_author(project, printed, shown):
    before = project.page((f"print({printed!r})", shown)).read_text("utf-8")
    result = project.run("fix", ".")
    assert (result.exit_code, project.read("lesson.md")) == (1, before)
    assert "Correct it by hand" in result.output


@pytest.mark.parametrize(
    ("shown", "printed"),
    [
        ("best: setosa", "best: virginica"),
        ("a 1", "a 1\nb 2"),
        ("a 1\na 2\na 3", "a 1\na 2"),
        ("['red fig', 'pear']", "['plum', 'pear', 'lime']"),
    ],
)
def test_a_plainly_printed_output_is_rewritten_and_the_change_is_shown(project, shown, printed):
    project.page((f"print({printed!r})", shown))
    result = project.run("fix", ".")
    assert result.exit_code == 0
    assert project.read("lesson.md").endswith(f"```output\n{printed}\n```\n")
    old, new = set(shown.split("\n")), set(printed.split("\n"))
    changes = {f"    -{line}" for line in old - new} | {f"    +{line}" for line in new - old}
    assert changes <= set(result.output.split("\n"))


@pytest.mark.parametrize(
    "code",
    [
        "print('key', key)",
        "print('key', os.getcwd())",
        "print('key', os.__file__)",
        "print('key old new')\ndisplay({'text/html': f'<a href={key}>docs</a>'}, raw=True)",
    ],
)
def test_no_secret_or_path_is_stored_or_reported(project, monkeypatch, code):
    monkeypatch.setenv("SHOP_KEY", SECRET)
    cell = (f"import os\nkey = os.environ['SHOP_KEY']\n{code}", "key old")
    files = [project.notebook(cell), *([] if "html" in code else [project.page(cell)])]
    before = [file.read_bytes() for file in files]
    result = project.run("fix", ".")
    assert (result.exit_code, [file.read_bytes() for file in files]) == (1, before)
    assert result.output.count("a secret or a path") == len(files)
    assert SECRET not in result.output + json.dumps(project.check())


@pytest.mark.parametrize(
    ("file", "content", "code"),
    [
        (
            ".env",
            f"export SHOP_KEY='{SECRET}' # mine",
            "print(open('../.env').read().split(\"'\")[1])",
        ),
        ("a/shop.env", f"SHOP_KEY={SECRET}\r\n", "print(open('shop.env').read()[9:])"),
        ("a/shop", SECRET, "print('x' * 200, 'token:', open('shop').read())"),
        ("a/shop", "4242424", "print('password:', open('shop').read())"),
    ],
)
def test_a_secret_from_a_file_is_neither_stored_nor_reported(project, file, content, code):
    project.write(file, content)
    shown = "password: 1" if "password" in code else "x" * 200 * ("token" in code) + " token: old"
    page = project.page((code, shown), name="a/lesson.md")
    before = page.read_text()
    result = project.run("fix", ".")
    assert page.read_text() == before
    assert "a secret or a path" in result.output
    told = result.output + json.dumps(project.check())
    assert SECRET not in told
    assert "4242424" not in told


def test_what_comes_from_a_keyring_is_not_stored(project):
    project.write("keyring.py", "def get_password(service, user):\n    return 'plum'")
    reads = "import keyring\nword = keyring.get_password('shop', 'ann')"
    before = project.page((reads,), ("print(word)", "fig"), ("print(2)", "1")).read_text()
    assert fixed(project) == before.replace("output\n1", "output\n2")


def test_a_notebook_keeps_its_own_warnings_and_gains_none(project):
    code = "import sys\nprint(sys.prefix, file=sys.stderr)\nprint(2)"
    before = project.notebook((code, WARNING, "1\n")).read_text()
    assert fixed(project, "lesson.ipynb") == before.replace('"1\\n"', '"2\\n"')


@pytest.mark.parametrize("cell", [("print(2)", "1\n", FIGURE), ("x = 2", "1\n")])
def test_a_notebook_loses_no_figure_and_no_whole_output(project, cell):
    before = project.notebook(cell).read_text()
    assert fixed(project, "lesson.ipynb") == before


def test_a_remark_with_an_arrow_stays_while_its_number_is_corrected(project):
    before = project.page(("print('test:', 0.712)", "test: 0.812  <-- overfit!")).read_text()
    assert fixed(project) == before.replace("test: 0.812", "test: 0.712")
    assert project.faults() == []
