from textwrap import indent

import pytest

from lessoncheck.model.lesson import Code
from read.support import notebook, of, prose, read, running, shown, text_cell

SESSION = ">>> for n in (1, 2):\n...     print(n)\n...\n1\n<BLANKLINE>\n2\n>>> x = 3\n>>> x\n3\n"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", f"```python\n{SESSION}```\nAfter."),  # the closing fence is not output
        ("a.md", f"```pycon\n{SESSION}```"),
        ("a.md", f"```\n{SESSION}```"),
        ("a.md", f"```console\n$ python\n{SESSION}```"),
        ("a.md", indent(f"```python\n{SESSION}```", "> ")),
        ("a.md", "Text:\n\n" + indent(SESSION, "    ")),
        ("a.md", f"Text:\n\n{SESSION}\nAfter."),
        ("a.rst", f"Text:\n{SESSION}\nAfter."),
        ("a.rst", "Text::\n\n" + indent(SESSION, "\t") + "\nAfter."),
        ("a.rst", ".. doctest::\n\n" + indent(SESSION, "   ")),
        ("a.rst", ".. for doctests\n" + indent(SESSION, "   ")),
        ("a.txt", f"Text:\n\n{SESSION}\nAfter."),
        ("a.txt", "Text:\n\n" + indent(SESSION, "    ") + "\nAfter."),
        ("a.py", "# %% [markdown]\n" + indent(SESSION, "# ")),
        ("a.py", f'"""A module.\n\n{SESSION}"""\n'),
        ("a.ipynb", notebook(text_cell(f"```python\n{SESSION}```"))),
    ],
)
def test_a_session_reads_the_same_in_every_format(name, text):
    lesson = read(name, text)
    loop = "for n in (1, 2):\n    print(n)"
    assert [code.text for code in of(Code, lesson) if code.session] == [loop, "x = 3", "x"]
    assert not any(code.skip for code in of(Code, lesson))
    assert shown(lesson) == {loop: "1\n<BLANKLINE>\n2", "x": "3"}


def test_dots_under_a_whole_statement_are_output():
    assert shown(read("a.rst", ">>> table()\n...\nend")) == {"table()": "...\nend"}


def test_a_listing_keeps_the_blank_lines_of_an_output_but_not_remarks():
    text = "```pycon\n>>> a\n[[1],\n\n [2]]\n\n# next\n>>> b\n2\n\nThat is all there is.\n```"
    assert shown(read("a.md", text)) == {"a": "[[1],\n\n [2]]", "b": "2"}


def test_a_deliberate_syntax_error_runs():
    lesson = read("a.rst", ">>> else: 1\nTraceback (most recent call last):\nSyntaxError: invalid")
    assert running(lesson) == ["else: 1"]


def test_ipython_prompts():
    text = (
        "```ipython\nIn [1]: def f():\n   ...:     return 2\n   ...:\n\nIn [2]: f()\nOut[2]: 2\n```"
    )
    lesson = read("a.md", text)
    assert running(lesson) == ["def f():\n    return 2", "f()"]
    assert shown(lesson) == {"f()": "2"}


def test_nested_quotes_are_not_a_session():
    lesson = read("a.md", "> > > quoted 3 times")
    assert (running(lesson), prose(lesson)) == ([], ["quoted 3 times"])


def test_a_pasted_notebook_has_one_prompt_for_a_whole_cell():
    page = "In [1]: total = 0\nfor n in (1, 2):\n    total += n\nprint(total)\n3\n\nSome more text."
    assert shown(read("a.txt", page)) == {page[8 : page.index("\n3")]: "3"}


@pytest.mark.parametrize(
    ("session", "code"),
    [
        (">>> print([\n    1,\n])\n", "print([\n    1,\n])"),
        (">>> for n in x:\n        print(n)\n\n", "for n in x:\n    print(n)"),
        (">>> for n in x:\n    print(n)\n", "for n in x:\n    print(n)"),
        (
            ">>> try:\n        f()\n    finally:\n        g()\n",
            "try:\n    f()\nfinally:\n    g()",
        ),
    ],
)
def test_further_lines_need_no_prompt(session, code):
    lesson = read("a.md", f"```pycon\n{session}[1]\n>>> 2\n2\n```\n")
    assert shown(lesson) == {code: "[1]", "2": "2"}


def test_a_shown_syntax_error_is_not_more_of_the_statement():
    error = '  File "<stdin>", line 1\nSyntaxError: invalid syntax'
    assert shown(read("a.md", f"```pycon\n>>> f(1 2\n{error}\n```\n")) == {"f(1 2": error}
