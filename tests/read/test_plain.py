import re

import pytest

from lessoncheck.model.lesson import Code, Output, Prose, Table
from lessoncheck.read import read_lesson
from read.support import of, prose, read, rows, running, shown

RANGES = {
    "apartments": "T26-36 C153-180 C194-227 T235-237 T243-246",
    "gradient-descent": "",
    "houses": "C61-69 C81-101 C113-126 C130-142 C158-180 C184-196",
    "produce": "C15-20 O22-29 C33-38 C42-45 O47-47 C61-77 O79-80 C84-93 O95-95 C107-115 O117-119 "
    "C125-127 O129-130 C144-149 O151-152 C156-160 O162-162 C176-180 O182-182 C186-197 O199-200 "
    "C204-214 O216-216 C234-244 O246-247 C253-255 C261-264 C276-282 O284-285 C289-291 O293-294",
    "spam-svm": "C34-52 T58-62 C90-106 O108-109 C145-179 C204-230 O232-240 C277-285 C287-301 "
    "C303-319 C321-334 C336-356",
}


def ranges(lesson):
    blocks = of(Code | Output | Table, lesson)
    return " ".join(f"{type(block).__name__[0]}{block.line}-{block.last_line}" for block in blocks)


@pytest.mark.parametrize("name", RANGES)
@pytest.mark.parametrize("suffix", [".txt", ".md", ""])
def test_the_five_lessons(five_lessons, name, suffix):
    text = (five_lessons / f"{name}.txt").read_text(encoding="utf-8")
    lesson = read(name + suffix, text)
    assert ranges(lesson) == RANGES[name]
    assert not any(code.skip for code in of(Code, lesson))
    covered = {line for block in lesson.blocks for line in range(block.line, block.last_line + 1)}
    assert covered >= {n for n, line in enumerate(text.split("\n"), 1) if line.strip()}


@pytest.mark.parametrize("name", RANGES)
def test_trailing_spaces_change_nothing(five_lessons, name):
    text = (five_lessons / f"{name}.txt").read_text(encoding="utf-8")
    assert ranges(read("a.txt", text.replace("\n", "  \n"))) == RANGES[name]


@pytest.mark.parametrize("name", ["produce", "spam-svm"])
@pytest.mark.parametrize(("old", "new"), [(r"\d", "7"), ("fruit|spam|stump|simply", "Pear")])
def test_an_altered_output_is_still_an_output(five_lessons, name, old, new):
    path = five_lessons / f"{name}.txt"
    lines = path.read_text(encoding="utf-8").split("\n")
    for output in of(Output, read_lesson(path)):
        for index in range(output.line - 1, output.last_line):
            lines[index] = re.sub(old, new, lines[index])
    assert ranges(read("a.txt", "\n".join(lines))) == RANGES[name]


@pytest.mark.parametrize(
    "text",
    [
        "Results",
        "2.1 Next steps",
        "Evaluation (optional)",
        "Regression and classification",
        "The score is 0.75.",
        "Score: the share of right answers",
        "A paragraph was added here, with 3 numbers: 1, 2.5 and 7.",
        "Inserted paragraph.",
        "(The noise is drawn from N(0, 1) for each row.)",
        "Ridge(alpha=1) shrinks all of the weights.",
        "RunEdit code",
        "• 3 items",
        "$$y = 2x + 1$$",
        "结果很好。",
    ],
)
@pytest.mark.parametrize("cell", ["print(1, 2)", 'print("Score:", 2)', "print(1)\n\n1"])
def test_text_after_a_cell_is_not_its_output(cell, text):
    assert prose(read("a.txt", f"{cell}\n\n{text}\n")) == [text]


@pytest.mark.parametrize(
    ("cell", "output"),
    [
        ("print(labels)", "[1 0 0 1]"),
        ("print(label)", "cat"),
        ('print(f"w = {w}")', "w = 0.5"),
        ('print(f"Step {n}: loss {loss}")', "Step 1: loss 0.5"),
        ('print(f"Accuracy: {a}")', "Precision: 0.93"),
        ('print(f"The model has {n} leaves.")', "The model has 12 leaves."),
        ('print("# of rows:", n)', "# of rows: 3"),
        ('def report():\n    print("All done here.")\n\nreport()', "All done here."),
        ("model.fit(X, y)", "LinearRegression()"),
        ("print(1 / 0)", "Traceback (most recent call last):\n----> 1 x = 1\n\nValueError: no"),
        ('print("cos(pi) is", c)', "cos(pi) is -1.0"),
        ("np.arange(2)", "array([0, 1])"),
        ("np.arange(2) > 0", "array([False,  True], dtype=bool)"),
        ("print(a.shape, b.shape)", "(90, 4) (60, 4)"),
        ("len(a), a.mean()", "(3, np.float64(0.5))"),
        ("print(batch.size())", "torch.Size([32, 10])"),
        ("data.keys()", f"dict_keys({['column'] * 12})"),
        ("net.eval()", "Net(\n  (fc): Linear(in_features=4, out_features=2)\n)"),
        ("print(frame)", "   a  b\n0  1  2\n\n[1 rows x 2 columns]"),
        ("print(report)", "       recall\n\n   0     0.90\n\n mean    0.80"),
        ("print(1 / 0)", 'Traceback (most recent call last):\n  File "a"\nZeroDivisionError: no'),
    ],
)
@pytest.mark.parametrize("gap", ["\n\n", "\n", "\n\nOutput:\n\n", "\nOut[3]:\n"])
def test_outputs(cell, output, gap):
    lesson = read("a.txt", f"Intro\n\n{cell}{gap}{output}\n\nThe text then goes on.")
    assert shown(lesson) == {cell: output}


@pytest.mark.parametrize(
    "typo",
    [
        "imprt numpy as np",
        "frm math import pi",
        "df mean(xs):\n    return 1",
        "def mean(xs)\n    return 1",
        "for x in range(3)\n    print(x)",
        "print(total",
        'print("total is here now)',
        "low high = find_range(xs)",
        "model.fit(X y)",
        "X y = make_data(size=3)",
        "depth = 3\nleaves = 2 ** dpeth",
        "total = 1\n    print(total)",
    ],
)
@pytest.mark.parametrize("page", ["Some text.\n\n{}\n\nMore text.", "import os\n{}\nos.getcwd()"])
def test_code_with_a_typo_is_still_code(page, typo):
    assert typo in "\n".join(running(read("a.txt", page.format(typo))))


@pytest.mark.parametrize(
    "text",
    [
        "y = w * x + b",
        "accuracy = correct / total",
        "price = slope * os + noise",
        "loss = (7 - 4)² = 9",
        "k = number of neighbours",
        'if "prize" in mail: junk',
        'if "prize" in mail:\n    print("junk")',
        "for each row in the data:\n    update the weights",
        "while not converged:\n    take a small step",
        "graph LR\n    A[Data] --> B[Model]",
        "model.fit(X, y) trains the model on the data.",
        "import the data and look at it",
        "sorted()",
        "% of rows",
        "%timeit runs a line many times.",
    ],
)
def test_formulas_and_pseudocode_never_run(text):
    assert running(read("a.txt", f"import os\nx = 1\n\nSome text.\n\n{text}")) == [
        "import os\nx = 1"
    ]


def test_a_page_without_blank_lines():
    lesson = read(
        "a.txt",
        """
        Let's count the rows.
        In [1]:
        rows = [1, 2]
        print(len(rows))
        2
        Next steps
        Now we add them all up.
        sum(rows)
        3
        """,
    )
    assert shown(lesson) == {"rows = [1, 2]\nprint(len(rows))": "2", "sum(rows)": "3"}


@pytest.mark.parametrize("space", [" ", "\xa0"])
def test_a_page_that_indents_its_code(space):
    page = "Text:\n\n____for n in (1, 2):\n________print(n)\n\n____1\n____2\n\nMore text here."
    lesson = read("a.txt", page.replace("_", space))
    assert running(lesson) == ["for n in (1, 2):\n    print(n)"]
    assert list(shown(lesson).values()) == ["1\n2"]


def test_headings_items_and_tables():
    lesson = read("a.txt", "Trees\n\nThey split.\n• one\n• two\n\n\tk\tscore\na\t1\t0.5")
    assert [(block.text, block.heading) for block in of(Prose, lesson)] == [
        ("Trees", True),
        ("They split.", False),
        ("• one", False),
        ("• two", False),
    ]
    assert rows(lesson) == [["", "k", "score"], ["a", "1", "0.5"]]


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize("table", ["   k  score\n   1   0.50", "    1 0.5\n   10 0.7", "  1\n 10"])
def test_an_output_padded_on_the_left_is_not_more_of_the_loop(table, gap):
    code = "for row in [[1, 0.5]]:\n    print(*row)"
    assert shown(read("a.txt", f"Scores\n\n{code}{gap}{table}\n")) == {code: table}


@pytest.mark.parametrize(
    "last", ["assert 1", "x  = 2", "[a, b] = x", "(x\n     .sum())", "...", '"a  b"']
)
def test_a_body_goes_on_past_lines_that_look_like_values(last):
    code = f"for x in [1]:\n    print(x)\n\n    {last}"
    lesson = read("a.txt", f"Scores\n\n{code}\n")
    assert [block.text for block in of(Code, lesson)] == [code]


@pytest.mark.parametrize("output", ["0    7\nName: price, dtype: int64", "<Axes at 0x10>"])
def test_an_echo_stays_whole_and_is_no_typo_where_no_line_is_blank(output):
    page = f"import data\ndata.price()\n{output}\n{{}}\nprint(1)\n1"
    for following in ("rows = 3", "Now we count all of the rows."):
        assert shown(read("a.txt", page.format(following)))["import data\ndata.price()"] == output


def test_a_remark_may_stand_between_a_cell_and_its_own_wording():
    page = 'print("Score:", 2)\n\nThis takes a moment to run.\n\nScore: 2\n'
    assert shown(read("a.txt", page)) == {'print("Score:", 2)': "Score: 2"}
