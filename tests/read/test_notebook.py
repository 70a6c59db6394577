import subprocess
import sys

from lessoncheck.model.lesson import Code, Emission, Output, Prose
from read.support import code_cell, notebook, of, read, stream, text_cell


def test_cells_count_from_one_and_lines_within_them():
    lesson = read(
        "a.IPYNB", notebook(text_cell("raw", "raw"), text_cell("# A\n\nText 1"), code_cell("\nx"))
    )
    assert [(type(block), block.cell, block.line) for block in lesson.blocks] == [
        (Prose, 2, 1),
        (Prose, 2, 3),
        (Code, 3, 2),
        (Output, 3, 1),
    ]


def test_only_an_executed_cell_has_an_output():
    cells = code_cell("a"), code_cell("b", count=None), code_cell("c", stream("1\n"), count=None)
    outputs = of(Output, read("a.ipynb", notebook(*cells, code_cell(""))))
    assert [(output.cell, output.stored) for output in outputs] == [
        (1, ()),
        (3, (Emission("stdout", "1\n"),)),
    ]


def test_stored_parts_keep_their_kinds_and_chunks_are_joined():
    result = {"output_type": "execute_result", "data": {"text/plain": ["2"], "text/html": ["<b>"]}}
    figure = {"output_type": "display_data", "data": {"image/png": "AA==", "application/json": {}}}
    error = {"output_type": "error", "ename": "KeyError", "evalue": "'k'", "traceback": []}
    parts = stream("0."), stream("83\n"), stream("careful\n", "stderr"), result, figure, error
    [output] = of(Output, read("a.ipynb", notebook(code_cell("x", *parts))))
    assert output.stored == (
        Emission("stdout", "0.83\n"),
        Emission("stderr", "careful\n"),
        Emission("result", "2", {"text/html": "<b>"}),
        Emission("display", "", {"image/png": "AA==", "application/json": "{}"}),
        Emission("error", "KeyError: 'k'"),
    )
    assert output.text == "0.83\ncareful\n2\nKeyError: 'k'"


def test_a_listing_in_a_text_cell_is_not_the_output_of_the_cell_above():
    lesson = read("a.ipynb", notebook(code_cell("print(1)", count=None), text_cell("```\n2\n```")))
    assert of(Output, lesson) == []


def test_a_plain_notebook_loads_no_parser(tmp_path):
    path = tmp_path / "a.ipynb"
    path.write_text(notebook(text_cell("# A\n\n- b\n    - c\n\n|a|\n|-|\n|1|"), code_cell("1")))
    script = (
        "import sys; from lessoncheck.read import read_lesson; read_lesson(sys.argv[1]); "
        "print(sorted({'markdown_it', 'yaml', 'pathspec', 'IPython'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script, path], text=True) == "[]\n"
