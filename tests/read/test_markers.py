import pytest

from lessoncheck.model.lesson import Code
from read.support import code_cell, notebook, of, read, running, stream

FENCE = "```python\nx = 1\n```\n"


def first(name, text):
    return of(Code, read(name, text))[0]


@pytest.mark.parametrize(
    ("marker", "field"),
    [
        ("NBVAL_SKIP", "skip"),
        ("NBVAL_IGNORE_OUTPUT", "ignore_output"),
        ("PYTEST_VALIDATE_IGNORE_OUTPUT", "ignore_output"),
        ("NBVAL_RAISES_EXCEPTION", "may_raise"),
    ],
)
def test_nbval_comments_and_tags(marker, field):
    tag = marker.lower().replace("_", "-")
    assert getattr(first("a.ipynb", notebook(code_cell(f"x = 1\n  # {marker}"))), field)
    assert getattr(first("a.ipynb", notebook(code_cell("x = 1", tags=[tag]))), field)
    assert not getattr(first("a.ipynb", notebook(code_cell(f"x = 1  # {marker}"))), field)


def test_a_comment_beats_a_tag():
    cell = code_cell("# NBVAL_CHECK_OUTPUT\n1", tags=["nbval-ignore-output"])
    assert first("a.ipynb", notebook(cell)).ignore_output is None


@pytest.mark.parametrize(
    ("tag", "field"),
    [("skip-execution", "skip"), ("raises-exception", "may_raise"), ("remove-cell", "hidden")],
)
def test_tags_mean_the_same_in_every_format(tag, field):
    lessons = {
        "a.ipynb": notebook(code_cell("x = 1", tags=[tag])),
        "a.md": f"```{{code-cell}}\n:tags: [a, {tag}]\nx = 1\n```",
        "b.md": f"```{{code-cell}}\n---\ntags:\n  - {tag}\n---\nx = 1\n```",
        "a.qmd": f"```{{python}}\n#| tags: [{tag}]\nx = 1\n```",
        "a.py": f'# %% A title tags=["{tag}"]\nx = 1',
    }
    assert all(getattr(first(*lesson), field) for lesson in lessons.items())


def test_notebook_metadata():
    lesson = read(
        "a.ipynb", notebook(code_cell("x = 1"), execution={"timeout": 30, "allow_errors": True})
    )
    assert (lesson.timeout, lesson.blocks[0].may_raise) == (30, True)
    assert read("a.ipynb", notebook(execution={"timeout": -1})).timeout is None
    skip = {"skip": True, "skip_reason": "slow"}
    assert "slow" in first("a.ipynb", notebook(code_cell("x"), nbreg=skip)).skip
    assert first("a.ipynb", notebook(code_cell("x"), kernelspec={"language": "R"})).skip


def test_nbreg_paths_ignore_only_the_outputs_that_they_name():
    cells = [code_cell("1", stream("1")) for _ in range(3)]
    cells.append(code_cell("1", nbreg={"diff_replace": [["/outputs/0/text", "a", "b"]]}))
    paths = ["/cells/1/outputs", "/cells/*/outputs/*/data/image/png", "/metadata/language_info"]
    lesson = read("a.ipynb", notebook(*cells, nbreg={"diff_ignore": paths}))
    assert [bool(code.ignore_output) for code in of(Code, lesson)] == [False, True, False, True]


def test_nbmake_code_runs_after_its_cell():
    nbmake = {"mock": {"epochs": 2, "name": "a"}, "post_cell_execute": ["y = epochs"]}
    lesson = read("a.ipynb", notebook(code_cell("epochs = 99", nbmake=nbmake)))
    assert running(lesson) == ["epochs = 99", "epochs = 2\nname = 'a'", "y = epochs"]
    assert [code.mocks for code in of(Code, lesson)] == [False, True, False]


@pytest.mark.parametrize(
    ("option", "field"),
    [
        ("#| eval: false", "skip"),
        ("#|  eval: False  # slow", "skip"),
        ("#| error: true", "may_raise"),
        ("#| echo: false", "hidden"),
        ("#| include: false", "hidden"),
    ],
)
def test_quarto_options(option, field):
    assert getattr(first("a.qmd", f"```{{python}}\n{option}\nx = 1\n```"), field)


def test_front_matter_sets_defaults_that_a_cell_overrides():
    page = (
        "---\nexecute:\n  eval: false\n---\n```{python}\na\n```\n```{python}\n#| eval: true\nb\n```"
    )
    assert running(read("a.qmd", page)) == ["#| eval: true\nb"]
    assert running(read("a.qmd", "---\nexecute:\n  freeze: true\n---\n```{python}\na\n```")) == [
        "a"
    ]
    assert read("a.md", "---\nmystnb:\n  execution_timeout: 9\n---\n").timeout == 9


@pytest.mark.parametrize(
    "info",
    [
        "python notest",
        "{.python notest}",
        "python fixture:db",
        'py test="skip"',
        "{python, eval=F}",
    ],
)
def test_info_strings_that_skip(info):
    assert first("a.md", f"```{info}\nx = 1\n```").skip


@pytest.mark.parametrize(
    "marker",
    [
        "<!-- skip: next -->",
        "<!--- SKIP: next --->",
        '<!-- skip: next if(True, reason="slow") -->',
        "% skip: next",
        "<!--phmutest-skip-->",
        "<!--phmutest-skipif<3.99-->",
        "<!--pytest.mark.skip-->",
        "{/* pmd-metadata: notest */}",
        "<!-- doctest-requires:: no_such_module -->",
    ],
)
def test_comments_that_skip_the_next_block_alone(marker):
    lesson = read("a.md", f"Text.\n{marker}\n{FENCE}\n{FENCE}")
    assert [bool(code.skip) for code in of(Code, lesson)] == [True, False]


@pytest.mark.parametrize("marker", ["phmutest-skipif<3.8", "phmutest-setup", "skip the next part"])
def test_comments_that_do_not_skip(marker):
    assert running(read("a.md", f"<!--{marker}-->\n{FENCE}")) == ["x = 1"]


def test_phmutest_can_skip_an_output():
    lesson = read("a.md", f"```python\nprint(1)\n```\n<!--phmutest-skip-->\n```\n2\n```\n{FENCE}")
    assert lesson.blocks[0].ignore_output
    assert running(lesson) == ["print(1)", "x = 1"]


@pytest.mark.parametrize(
    ("name", "comment", "block"),
    [
        ("a.md", "<!-- {} -->\n", FENCE),
        ("a.md", "% {}\n", FENCE),
        ("a.rst", ".. {}\n\n", ".. code-block:: python\n\n   x = 1\n\n"),
    ],
)
def test_sybil_regions_and_namespaces(name, comment, block):
    start, end, clear = map(comment.format, ("skip: start", "skip: end", "clear-namespace"))
    codes = of(Code, read(name, start + block * 2 + end + block + clear + block * 2))
    assert [bool(code.skip) for code in codes] == [True, True, False, False, False]
    assert [code.fresh_namespace for code in codes] == [False, False, False, True, False]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "<!-- invisible-code-block: python\nif 1:\n\n    x = 1\n-->"),
        ("a.md", "<!--- invisible-code-block: python\n  if 1:\n\n      x = 1--->"),
        ("a.md", "% invisible-code-block: python\n%\n% if 1:\n%\n%     x = 1"),
        ("a.rst", ".. invisible-code-block: python\n\n  if 1:\n\n      x = 1"),
        ("a.rst", ".. testsetup:: *\n\n  if 1:\n\n      x = 1"),
    ],
)
def test_invisible_code_runs(name, text):
    code = first(name, text)
    assert (code.source, code.hidden, code.skip) == ("if 1:\n\n    x = 1", True, None)


def test_doctest_flags_belong_to_their_statement():
    codes = of(
        Code,
        read(
            "a.rst",
            """
            >>> a  # doctest: +SKIP
            >>> b  # doctest: +ELLIPSIS, +FLOAT_CMP, -NUMBER
            >>> c  # doctest: +IGNORE_OUTPUT
            >>> d
            0.1  # may vary
            >>> e  # doctest: +REMOTE_DATA
            >>> f  # doctest: +SKIPBLOCK
            >>> g

            Text.

            >>> h
            """,
        ),
    )
    assert [code.text[0] for code in codes if code.skip] == list("aefg")
    assert [code.text[0] for code in codes if code.ignore_output] == list("cd")
    assert codes[1].options == {"ELLIPSIS", "FLOAT_CMP"}


@pytest.mark.parametrize(
    ("text", "runs"),
    [
        (".. doctest-skip::\n\n   >>> a\n\n>>> b", ["b"]),
        (".. doctest-skip::\n\n>>> a\n\nText.\n\n>>> b", ["b"]),
        (".. doctest-skip-all\n\n>>> a\n\nText.\n\n>>> b", []),
        (".. doctest-requires:: no_such_module>=2\n\n   >>> a\n\n>>> b", ["b"]),
        (".. doctest-requires:: json\n\n   >>> a\n\n>>> b", ["a", "b"]),
        (".. doctest::\n   :options: +SKIP\n\n   >>> a\n\n>>> b", ["b"]),
        (".. doctest::\n   :skipif: pd is None\n\n   >>> a\n\n>>> b", ["b"]),
    ],
)
def test_doctest_directives(text, runs):
    assert running(read("a.rst", text)) == runs
