"""The same cells, run by us and by a real Jupyter kernel."""

import re
from itertools import groupby

import pytest

from running import run_cells

nbclient = pytest.importorskip("nbclient")
nbformat = pytest.importorskip("nbformat")

CELLS = {
    "imports": "import numpy as np\nimport pandas as pd\nimport matplotlib.pyplot as plt",
    "print and result": "print('a', end='')\nprint(' é😀')\n6 * 7",
    "last result": "_ + 1",
    "semicolon": "6 * 7;",
    "pretty printing": "{f'key{n}': list(range(n, n + 12)) for n in range(4)}",
    "chunked output": "import time\nfor n in "
    "range(3):\n    print(n, flush=True)\n    time.sleep(0.02)",
    "carriage return": "print('10%', end='\\r', flush=True)\nprint('99%')",
    "tqdm": "import tqdm\nprint('one', 'two')",
    "stderr": "import sys\nprint('careful', file=sys.stderr)",
    "line magic": "%precision 3\nshort = 2 / 3\nshort",
    "magic undone": "%precision %r",
    "cell magic": "%%capture caught\nprint('hidden')",
    "captured": "caught.stdout",
    "written file": "%%writefile helper_module.py\nANSWER = 42",
    "local import": "import helper_module\nhelper_module.ANSWER",
    "shell command": "word = 'hello'\n!echo {word}",
    "shell assignment": "lines = !echo one\nlines",
    "extension magic": "%store -r no_such_variable_in_any_store",
    "help": "len?",
    "display": (
        "from IPython.display import *\nprint('before')\ndisplay(Markdown('*x*'))\nprint('after')"
    ),
    "handle": "handle = display('first', display_id=True)",
    "update": "handle.update(HTML('<b>second</b>'))",
    "clear": "print('gone')\nclear_output()\nprint('kept')",
    "clear later": (
        "for n in range(3):\n    clear_output(wait=True)\n    print(n)\nclear_output(wait=True)"
    ),
    "wide frame": "pd.DataFrame(np.arange(60).reshape(2, 30) * 1000)",
    "long frame": "pd.DataFrame({'x': range(100)})",
    "inline": "%matplotlib inline",
    "figure": "fig, ax = plt.subplots(figsize=(2, 2))\nax.plot([1, 3])\nax.set_xlabel('x');",
    "shown figure": "plt.figure(figsize=(2, 2))\nplt.plot([2, 1])\nplt.show()\nprint('next')",
    "await": "import asyncio\nawait asyncio.sleep(0, 'awake')",
    "running loop": "asyncio.get_running_loop().is_running()",
    "second loop": "nap = asyncio.sleep(0)\ntry:\n    asyncio.run(nap)\nfinally:\n    nap.close()",
    "main": "if __name__ == '__main__':\n    print('guarded')",
    "class": "class Point:\n    x = 1\nsys.modules[Point.__module__].Point is Point",
    "pickle": "import pickle\npickle.loads(pickle.dumps(Point())).x",
    "source": "import inspect\ndef square(x):\n    return x * x\nprint(inspect.getsource(square))",
    "processes": (
        "import multiprocessing\nwith multiprocessing.get_context('fork').Pool(2) as pool:\n"
        "    squares = pool.map(square, range(4))\nsquares"
    ),
    "exception": "print('so far')\n[][0]",
    "syntax": "def (",
    "exit": "sys.exit(3)",
    "input": "input('Name? ')",
    "shell class": "type(get_ipython()).__name__",
    "broken repr": "class Odd:\n    def __repr__(self):\n        raise KeyError('x')\nOdd()",
}


def comparable(parts):
    """Streams merged, errors by name, and no warnings: those name a temporary file."""
    merged = []
    for kind, group in groupby(parts, key=lambda part: part[0]):
        if kind in ("stdout", "stderr"):
            text = "".join(part[1] for part in group)
            merged += [] if re.search(r"\w+Warning", text) else [(kind, text, {})]
        else:
            merged += group
    return merged


def from_kernel(output):
    if output.output_type == "stream":
        return output.name, output.text, {}
    if output.output_type == "error":
        return "error", output.ename, {}
    rich = {mime: value for mime, value in output.data.items() if mime != "text/plain"}
    kind = "result" if output.output_type == "execute_result" else "display"
    return kind, output.data["text/plain"], rich


def from_us(part):
    text = part.text.partition(":")[0] if part.kind == "error" else part.text
    return part.kind, text, dict(part.rich)


@pytest.fixture(scope="module")
def in_kernel(tmp_path_factory):
    cells = [nbformat.v4.new_code_cell(source) for source in CELLS.values()]
    folder = {"metadata": {"path": str(tmp_path_factory.mktemp("kernel"))}}
    notebook = nbformat.v4.new_notebook(cells=cells)
    nbclient.NotebookClient(notebook, allow_errors=True, resources=folder).execute()
    outputs = [comparable(map(from_kernel, cell.outputs)) for cell in notebook.cells]
    return dict(zip(CELLS, outputs, strict=True))


@pytest.fixture(scope="module", params=["warm", "plain"])
def ours(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("ours")
    run = run_cells(folder, *CELLS.values(), name="lesson.ipynb", plain=request.param == "plain")
    outputs = [comparable(map(from_us, cell.emissions)) for cell in run.cells.values()]
    return dict(zip(CELLS, outputs, strict=True))


@pytest.mark.parametrize("cell", CELLS)
def test_a_cell_puts_out_what_it_does_in_a_kernel(cell, ours, in_kernel):
    assert ours[cell] == in_kernel[cell]
