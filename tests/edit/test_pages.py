import pytest

from lessoncheck.edit import EditRefusedError, edited
from lessoncheck.model.finding import NewOutput, Replacement
from lessoncheck.model.lesson import Output, Place
from lessoncheck.read import read_lesson
from read.support import of


@pytest.fixture
def lesson_of(tmp_path):
    def make(name, text):
        (tmp_path / name).write_bytes(text.encode())
        return read_lesson(tmp_path / name)

    return make


def new_output(lesson, text):
    return NewOutput(lesson.blocks.index(of(Output, lesson)[0]), text, ())


def test_a_replacement_changes_no_other_byte(lesson_of):
    page = "\ufeffé 🎉 0.84 and 0.84  \r\n\n\x0c\r> 1,5\t%"
    edits = [
        Replacement(Place(None, 4, 2), "1,5", "12,25"),
        Replacement(Place(None, 1, 4), "0.84", "0.8"),
        Replacement(Place(None, 1, 4), "0.84", "0.8"),
    ]
    expected = "\ufeffé 🎉 0.8 and 0.84  \r\n\n\x0c\r> 12,25\t%"
    assert edited(lesson_of("a.md", page), edits) == expected.encode()


@pytest.mark.parametrize(
    ("name", "before", "old", "new", "after"),
    [
        ("a.md", "```python\nprint(x)\n```\n```\n", "9", "1\n\n 2", "\n```"),
        ("a.md", "> ```python\n> print(x)\n> ```\n> ```\n", "> 9", "> 1\n>\n>  2", "\n> ```\n"),
        ("a.md", "!!! note\n\t```pycon\n\t>>> x\n", "\t9", "\t1\n\t<BLANKLINE>\n\t 2", "\n\t```"),
        ("a.md", "```python\nprint(x)\n", "#> 9\n#> 8\n#> 7\n#> 6", "#> 1\n#>\n#>  2", "\n```"),
        ("a.md", "```\nIn [1]: 1\n", "Out[1]: 9", "Out[1]: 1\n<BLANKLINE>\n 2", "\n```"),
        ("a.py", "# %% [markdown]\n# >>> 1\n", "# 9", "# 1\n# <BLANKLINE>\n#  2", ""),
        ("a.rst", ".. testcode::\n\n  x\n\n.. testoutput::\n\n", "  9", "  1\n\n   2", "\n\nEnd."),
        ("a.txt", "print(1)\nprint()\nprint(2)\n\n", "9", "1\n\n 2", "\n\nThe text goes on."),
    ],
)
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_new_output_takes_the_margin_of_the_old(lesson_of, name, before, old, new, after, ending):
    lesson = lesson_of(name, (before + old + after).replace("\n", ending))
    result = edited(lesson, [new_output(lesson, "1\n\n 2\n")])
    assert result.decode() == (before + new + after).replace("\n", ending)


def test_lines_that_stay_keep_their_own_endings_and_spaces(lesson_of):
    lesson = lesson_of("a.rst", ">>> x\n1  \r\n2\n3\r\n")
    assert edited(lesson, [new_output(lesson, "1\n5\n3")]) == b">>> x\n1  \r\n5\n3\r\n"


@pytest.mark.parametrize(
    ("name", "page", "text"),
    [
        ("a.md", "```python\nprint(x)\n```\n```\n9\n```\n", "```\n```python\nimport os"),
        ("a.md", "```python\nprint(x)\n```\n```\n9\n```\n", ">>> import os"),
        ("a.md", "```python\nprint(x)\n```\n```\n9\n```\n", "a\0b"),
        ("a.md", "```python\nprint(x)\n```\n```\n9\n```\n", ""),
        ("a.md", "```python\nprint(x)  # => 9\n```\n", "1\n2"),
        ("a.md", "```python\nprint(x)\n#> 9\n```\n", "1\rimport os"),
        ("a.rst", ">>> x\n9\n", "1\n>>> import os"),
        ("a.rst", ">>> x\n9\n", "... ; import os"),
        ("a.txt", "print(1)\n\n9\n", "import os"),
        ("a.py", '# %% [md]\n"""\n>>> 1\n9\n"""\n', '"""; import os; """'),
    ],
)
def test_an_output_cannot_become_markup_or_code(lesson_of, name, page, text):
    lesson = lesson_of(name, page)
    with pytest.raises(EditRefusedError):
        edited(lesson, [new_output(lesson, text)])


@pytest.mark.parametrize(
    ("edits", "cause"),
    [
        ([Replacement(Place(None, 2, 0), "0.85", "1")], "does not match"),
        ([Replacement(Place(None, 9, 0), "0.84", "1")], "does not match"),
        ([Replacement(Place(None, 2, 0), "0.84", "1\n2")], "within that line"),
        ([Replacement(Place(None, 2, 0), "0.84", "1"), NewOutput(1, "2", ())], "overlap"),
        ([Replacement(Place(None, 2, 0), "0.84", new) for new in "12"], "overlap"),
        ([NewOutput(0, "2", ())], "not an output"),
    ],
)
def test_edits_that_do_not_fit_are_refused(lesson_of, edits, cause):
    with pytest.raises(EditRefusedError, match=cause):
        edited(lesson_of("a.rst", ">>> x\n0.84\n"), edits)
