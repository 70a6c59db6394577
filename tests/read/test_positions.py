"""Whatever the markup, however broken, reading ends and every block knows exactly where it is."""

from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from lessoncheck.read import lesson_from
from read.support import assert_located, code_cell, notebook, text_cell

PREFIXES = ["", "", "", "  ", "    ", "\t", " \t", "> ", ">\t", "- ", "1. ", "# ", "% ", "\xa0"]
LINES = [
    *("", "", "", "Text 0.5 é 树.", "a\x0cb", "Title", "=====", "---", "...", "Output:", "4"),
    *("```", "```python", "~~~ py", "```{code-cell}", "````{note}", "````", "```output", "{: .a}"),
    *(":::{note}", ":::{code-cell}", ":::", ":tags: [a]", '!!! note "T"', '=== "A"', "+++"),
    *("x = 1", "print(x)", "print(x)  # => 1", "#> 1", "if x:", "f(", ")", '"""', "@f", "else:"),
    *("!pip install a", ">>> x", ">>>", "... y", "In [1]: x", "Out[1]: 1", "@doctest"),
    *("<!--", "-->", "<!-- skip: next -->", "<!-- invisible-code-block: python", "<pre>"),
    *("| a | b |", "|---|---|", "a\tb", "===  ===", "+---+", "<table>", "<td>1", "</table>"),
    *("So::", "::", "..", ".. note:: A", ".. code:: python", ".. testcode::", ".. testoutput::"),
    *(".. list-table::", ".. csv-table::", ":header: a", "* - a", ".. = x", "%%", "%% [markdown]"),
]
pages = st.lists(
    st.tuples(
        st.sampled_from(PREFIXES),
        st.sampled_from(LINES),
        st.sampled_from(["\n", "\n", "\n", "\r\n", " \n", "\r"]),
    ).map("".join),
    max_size=30,
).map("".join)


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(pages)
def test_every_line_of_a_block_is_the_rest_of_its_source_line(page):
    lessons = dict.fromkeys(("a.md", "a.qmd", "a.rst", "a.py", "a.txt"), page)
    lessons["a.ipynb"] = notebook(text_cell(page), code_cell(page))
    for name, text in lessons.items():
        assert_located(lesson_from(Path(name), text.encode()), text)
