from textwrap import indent

import pytest

from lessoncheck.model.lesson import Code, Prose
from read.support import of, prose, read, rows, running, shown, skipped

FENCE = "```python\nif True:\n    x = 1\n```\n"
BODY = "if True:\n    x = 1"


@pytest.mark.parametrize(
    "info",
    [
        "python",
        "Python",
        " PY ",
        "python3",
        "ipython3",
        'python title="a b.py" hl_lines="1 2"',
        "{.python .numberLines}",
        "{ .py #name }",
        "language-python",
        "python continuation retry:3",
        "{python}",
        "{Python}",
        "{python skip, fig.width=3}",
        "{code-cell}",
        "{code-cell} ipython3",
        "{code-block} python",
        "{testcode}",
        "{pyodide-python}",
    ],
)
@pytest.mark.parametrize("fence", ["```", "~~~", "`````"])
def test_python_runs_under_any_info_string(info, fence):
    assert running(read("a.md", f"{fence}{info}\nx = 1\n{fence}\n")) == ["x = 1"]


@pytest.mark.parametrize(
    "page",
    [
        indent(FENCE, "> "),
        indent(FENCE, "> > "),
        "- item\n\n" + indent(FENCE, "  "),
        "1. item\n" + indent(FENCE, "    "),
        "- item\n\n" + indent(FENCE, "\t"),
        "- " + indent(FENCE, "  ")[2:],
        "!!! note\n" + indent(FENCE, "    "),
        "!!! note\n\n" + indent(FENCE, "\t"),
        '???+ tip "Title"\n\n    Text.\n\n' + indent(FENCE, "    "),
        '=== "Tab"\n\n    !!! note\n\n' + indent(FENCE, "        "),
        f"````{{note}}\nText.\n{FENCE}````\n",
        f"`````{{tab-set}}\n````{{tab-item}} One\n:sync: a\n{FENCE}````\n`````\n",
        f":::{{note}}\n:class: dropdown\n{FENCE}:::\n",
        f":::::::: challenge\n\n{FENCE}\n::::::::\n",
        f"<details>\n<summary>Answer</summary>\n{FENCE}</details>\n",
        f"<table>\n<tr><td>\n{FENCE}</td></tr>\n</table>\n",
        f"<table>\n\n{FENCE}",
        f"::: result\n{FENCE}:::\n",
        "<div markdown>\n" + indent(FENCE, "    ") + "</div>\n",
        "Term\n:   Meaning.\n\n" + indent(FENCE, "    "),
        f":::{{code-cell}} python\n:tags: [x]\n\n{BODY}\n:::\n",
        f"```{{code-cell}}\n---\nmystnb:\n  number: 1\n---\n{BODY}\n```\n",
        "```{eval-rst}\n.. code-block:: python\n\n" + indent(BODY, "   ") + "\n```\n",
        f"> ~~~\n{indent(BODY, '> ')}\n> ~~~\n> {{: .language-python}}\n{{: .solution}}\n",
        f"Run this:\n\n{indent(BODY, '    ')}\n",
        f"```\n{BODY}\n```",
        f"```python\n{BODY}",
    ],
)
def test_code_is_found_wherever_it_is_nested(page):
    assert running(read("a.md", "Start.\n\n" + page)) == [BODY]


def test_a_fence_on_the_first_line_survives_a_bom_and_an_upper_case_suffix():
    assert running(read("A.MD", FENCE)) == [BODY]


def test_commented_out_code_and_examples_of_markup_do_not_run():
    lesson = read(
        "a.md",
        f"<!-- {FENCE}\nmore -->\n\n````markdown\n```{{python}}\ny = 2\n```\n````\n\n{FENCE}",
    )
    assert running(lesson) == [BODY]
    assert list(skipped(lesson).values()) == ["not Python (markdown)"]


def test_a_comment_that_is_never_closed_is_reported():
    assert list(skipped(read("a.md", f"<!-- oops\n\n{FENCE}")).values()) == [
        "its <!-- is never closed"
    ]


def test_a_formula_stays_in_one_piece():
    formula = "$$\ny = 3\n- 2x\n$$"
    assert prose(read("a.md", f"{formula}\n- item")) == [formula, "- item"]


def test_other_languages_are_kept_with_a_reason():
    lesson = read("a.Rmd", "```{r setup}\nx <- 1\n```\n\n```bash\nls\n```\n\n```{r}\n2\n```\n")
    assert skipped(lesson) == {
        "x <- 1": "not Python (r)",
        "ls": "not Python (bash)",
        "2": "not Python (r)",
    }


@pytest.mark.parametrize(("name", "cell"), [("a.qmd", "{python}"), ("a.md", "{code-cell}")])
def test_beside_real_cells_a_plain_fence_only_illustrates(name, cell):
    lesson = read(name, f"```python\ny = 2\n```\n\n```{cell}\nx = 1\n```\n")
    assert running(lesson) == ["x = 1"]
    assert "illustration" in skipped(lesson)["y = 2"]


def test_prose_keeps_its_markup_and_pins_but_not_front_matter():
    lesson = read(
        "a.md",
        """
        ---
        title: 3 trees
        ---
        # Größe **2**
        It is *2.6*<!-- = a / b --> times worse, or 3
        <!-- = c --> and 4
        % of it in
        2024. So:
        - one 1
          more
        - two 2

        > quoted 5
        > again

        Title
        =====
        (target)=
        % a MyST comment with 7
        """,
    )
    assert prose(lesson) == [
        "# Größe **2**",
        "It is *2.6*<!-- = a / b --> times worse, or 3\n<!-- = c --> and 4\n% of it in\n2024. So:",
        "- one 1\nmore",
        "- two 2",
        "quoted 5\nagain",
        "Title",
    ]
    assert [block.line for block in of(Prose, lesson) if block.heading] == [4, 16]


def test_only_line_feeds_and_carriage_returns_end_lines():
    lesson = read("a.md", "a\x0cb\u2028c\x85d\n\n" + FENCE)
    assert of(Code, lesson)[0].line == 4


@pytest.mark.parametrize(
    "output",
    [
        "```\n4\n```",
        "```text\n4\n```",
        "```Output\n4\n```",
        "```expected-output\n4\n```",
        '```title=">>> Output"\n4\n```',
        "```console\n4\n```",
        "~~~\n4\n~~~\n{: .output}",
        "    4",
        "**Output:**\n\n```bash\n4\n```",
        "Output:\n```python\n4\n```",
        "### Output\n\n```\n4\n```",
        "Ausgabe:\n\n```\n4\n```",
        "This prints:\n\n```\n4\n```",
        "The answer is:\n\n```\n4\n```",
        "which shows\n\n```\n4\n```",
        "Résultat :\n\n```\n4\n```",
        "If you run this, it prints:\n\n```\n4\n```",
        "You will see this in your terminal:\n\n```\n4\n```",
        "```python\n4\n```",
        "1. A note on the code.\n\n```output\n4\n```",
        '!!! success "Output"\n\n    ```\n    4\n    ```',
        "::: {.cell-output .cell-output-stdout}\n```\n4\n```\n:::",
        "<!--pytest-codeblocks:expected-output-->\n```\n4\n```",
        "<details><summary>Output</summary>\n\n```\n4\n```\n</details>",
        "```{code-block} none\n:caption: Output\n4\n```",
    ],
)
def test_outputs_as_people_mark_them(output):
    lesson = read("a.md", f"```python\nprint(2 + 2)\n```\n\n{output}\n")
    assert shown(lesson) == {"print(2 + 2)": "4"}


@pytest.mark.parametrize(
    "other",
    [
        "```bash\nmake all\n```",
        "```\n$ python train.py\n```",
        "```\npip install numpy\n```",
        "```console\n$ ls\na.csv\n```",
        "```\nproject/\n├── a.py\n└── b.py\n```",
        "```yaml\ndepth: 4\n```",
        "```\nimport os\n```",
        "The output file looks like this:\n\n```\n1,2\n```",
        "Here is some data:\n\n```\n1,2\n```",
        "If we divided instead, it would print:\n\n```\n1\n```",
        "Type the following to see the result:\n\n```\nshow all\n```",
        "A number is a value too:\n\n```python\n4\n```",
        "```python\n1+3\n```",
        "## Next\n\n```\n4\n```",
        "```bash\nls\n```\n\n```output\na.csv\n```",
    ],
)
def test_unrelated_blocks_are_not_outputs_and_are_not_dropped(other):
    lesson = read("a.md", f"```python\nprint(2 + 2)\n```\n\n{other}\n")
    assert shown(lesson) == {}
    assert len(of(Code, lesson)) >= 2


def test_a_bare_block_under_silent_code_is_not_its_output():
    assert shown(read("a.md", "```python\nx = 1\n```\n\n```\na,b\n1,2\n```\n")) == {}


def test_an_output_that_the_author_calls_approximate_is_not_compared():
    lesson = read("a.md", "```python\nprint(1)\n```\nYou should see something like:\n```\n2\n```")
    assert "something like" in of(Code, lesson)[0].ignore_output


def test_outputs_in_comments_cut_the_cell():
    lesson = read(
        "a.md",
        """
        ```python
        x = 1
        print("unshown")
        print(x)
        #> 1
        for i in (1, 2):
            print(i)
            #> 1
            #> 2
        print("é", x)  # => [1, 2]
        print(x)  # Output: the value of x
        print(x + 1)
        # Output:
        # two
        ```
        """,
    )
    assert shown(lesson) == {
        "print(x)": "1",
        "for i in (1, 2):\n    print(i)": "1\n2",
        'print("é", x)  # => [1, 2]': "[1, 2]",
        "print(x + 1)": "two",
    }
    assert len(running(lesson)) == 6


@pytest.mark.parametrize(
    "table",
    [
        "| k | score |\n|---|--:|\n| 1 | 0.5<!-- = a | b --> |",
        "Text\nk | score\n:-- | --\n1 | 0.5<!-- = a | b -->",
        "> | k | score |\n> |-|-|\n> | 1 | 0.5<!-- = a | b --> |",
        "k\tscore\n1\t0.5<!-- = a | b -->",
        "<table>\n  <tr><TH>k</TH><th>score</th></tr>\n\n    <tr><td> 1\n"
        "<td>0.5<!-- = a | b --></td></tr>\n</table>",
        "k    score\n---  -----\n1    0.5<!-- = a | b -->",
        "+---+-------+\n| k | score |\n+===+=======+\n| 1 | 0.5<!-- = a | b --> |\n+---+-------+",
        "```{list-table}\n:header-rows: 1\n* - k\n  - score\n* - 1\n  - 0.5<!-- = a | b -->\n```",
    ],
)
def test_tables(table):
    assert rows(read("a.md", table)) == [["k", "score"], ["1", "0.5<!-- = a | b -->"]]


def test_empty_escaped_and_spanning_entries_keep_their_columns():
    assert rows(read("a.md", "|  | a \\| b |\n|-|-|\n| 1 |  |")) == [["", "a \\| b"], ["1", ""]]
    html = '<table><tr><th rowspan="2">m<th colspan=2>e<tr><td>1<td>2</table>'
    assert rows(read("a.md", html)) == [["m", "e", ""], ["", "1", "2"]]
