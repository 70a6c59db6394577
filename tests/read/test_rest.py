import pytest

from lessoncheck.model.lesson import Code, Prose
from lessoncheck.read import read_lesson
from read.support import of, prose, read, rows, running, shown, skipped


def test_code_blocks_and_literal_blocks():
    lesson = read(
        "a.rst",
        """
        Title
        =====

        .. Code-Block:: Python
           :linenos:

           x = 1

        - An item::

            print(x)

          which prints::

            1

        .. note:: Inside 2
           a note::

              y = x

        .. code-block:: bash

           ls

        ::

           w = slope * x
        """,
    )
    assert running(lesson) == ["x = 1", "print(x)", "y = x"]
    assert shown(lesson) == {"print(x)": "1"}
    assert list(skipped(lesson)) == ["ls", "w = slope * x"]
    assert prose(lesson) == ["Title", "- An item::", "which prints::", "Inside 2\na note::"]
    assert of(Prose, lesson)[0].underline == "="


def test_highlight_sets_the_language_of_literal_blocks():
    assert running(read("a.rst", ".. highlight:: r\n\nSo::\n\n   print(1)\n")) == []


def test_testoutput_belongs_to_its_testcode_across_anything():
    lesson = read(
        "a.rst",
        """
        .. testcode::

           print(1)

        Heading
        -------

        .. testoutput::
           :hide:
           :options: +ELLIPSIS

           1
        """,
    )
    assert shown(lesson) == {"print(1)": "1"}
    assert (lesson.blocks[0].options, lesson.blocks[0].hidden) == ({"ELLIPSIS"}, False)


def test_the_ipython_directive():
    lesson = read(
        "a.rst",
        """
        .. ipython::
           :okexcept:

           In [1]: a
           Out[1]: 1

           @doctest
           In [2]: b
           Out[2]: 2

           @verbatim
           In [3]: c

        .. ipython:: python

           @savefig plot.png
           d
        """,
    )
    a, b, c, d = of(Code, lesson)
    assert a.may_raise
    assert (bool(a.ignore_output), bool(b.ignore_output)) == (True, False)
    assert c.skip
    assert d.source == "#savefig plot.png\nd"


def test_pins_are_kept_and_other_comments_dropped():
    text = (
        "It is 2.6 times worse.\n\n.. = a / b\n\n.. a comment on 7\n   and 8\n\nIt is 3.\n.. = c\n"
    )
    assert prose(read("a.rst", text)) == [
        "It is 2.6 times worse.",
        ".. = a / b",
        "It is 3.",
        ".. = c",
    ]


@pytest.mark.parametrize(
    "table",
    [
        "=======  =====\n模型     k\n=======  =====\n树 a     0.125\n=======  =====",
        "=======  =====\n模型     k\n=======  =====\n\n树 a     0.125\n=======  =====",
        "+------+-------+\n| 模型 | k     |\n+======+=======+\n| 树 a | 0.125 |\n+------+-------+",
        ".. list-table:: T\n   :header-rows: 1\n\n   * - 模型\n     - k\n   * - 树 a\n     - 0.125",
        ".. csv-table:: T\n\n   模型, k\n   树 a, 0.125",
        ".. table:: T\n\n   ====  ===\n   模型  k\n   ====  ===\n   树 a  0.125\n   ====  ===",
    ],
)
def test_tables(table):
    lesson = read("a.rst", f"{table}\n\n.. = x\n")
    assert rows(lesson) == [["模型", "k"], ["树 a", "0.125"]]
    assert lesson.blocks[-1].text == ".. = x"


def test_the_header_of_a_csv_table_comes_first():
    lesson = read("a.rst", '.. csv-table::\n   :header: "k", "a, b"\n   :widths: 1, 2\n\n   1, 2\n')
    assert rows(lesson) == [["k", "a, b"], ["1", "2"]]


def test_a_sentence_test_is_kept_as_a_pin_is(tmp_path):
    path = tmp_path / "lesson.rst"
    path.write_text("The forest wins.\n\n.. ? forest > tree\n")
    assert [block.text for block in read_lesson(path).blocks][1:] == [".. ? forest > tree"]
