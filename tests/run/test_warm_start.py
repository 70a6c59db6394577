"""Lessons share imports, and none of them can tell."""

import pytest

from lessoncheck.run.supervisor.preload import branches, preloadable
from running import request_for, run_all, run_cells, texts

GENEROUS = (
    "import urllib.request, builtins\nimport numpy as np\nimport pandas as pd\n"
    "import matplotlib.pyplot as plt\nfrom sklearn.experimental import enable_iterative_imputer\n"
    "from sklearn import datasets, impute\n"
    "np.leaked = builtins.leaked = 1\npd.options.display.precision = 2\nnp.random.rand()"
)
MUST_FAIL = {
    "unimported module": "import matplotlib\nmatplotlib.pyplot",
    "imported only later": "import matplotlib\nmatplotlib.pyplot\nimport matplotlib.pyplot",
    "experimental": "from sklearn.impute import IterativeImputer",
    "attribute": "import numpy as np\nnp.leaked",
    "builtin": "leaked",
    "loaded by another's import": (
        "import urllib\nfrom sklearn.impute import SimpleImputer\nurllib.request"
    ),
}
PRINTS = {
    "option": ("import pandas as pd\npd.options.display.precision", "6"),
    "modules": ("import sys, numpy\n'sklearn' in sys.modules", "False"),
    "variable set first": (
        "import os\nos.environ['MPLBACKEND'] = 'svg'\nimport matplotlib\nmatplotlib.get_backend()",
        "'svg'",
    ),
}
LOCAL = {
    "pandas.py": ("MINE = 1", "import pandas\npandas.MINE", "1"),
    "random.py": ("raise SystemExit", "import random\nrandom.Random(0).randrange(1)", "0"),
    "matplotlibrc": (
        "lines.linewidth: 9",
        "import matplotlib.pyplot as plt\nplt.rcParams['lines.linewidth']",
        "9.0",
    ),
}


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    sources = {"generous": GENEROUS, **MUST_FAIL}
    sources |= {name: source for name, (source, _) in PRINTS.items()}
    requests = {name: request_for(folder, source) for name, source in sources.items()}
    for name, (content, source, _) in LOCAL.items():
        own = tmp_path_factory.mktemp("local")
        (own / name).write_text(content)
        requests[name] = request_for(own, source)
    with pytest.MonkeyPatch.context() as patch:
        for library in ("OMP", "OPENBLAS", "MKL", "NUMEXPR"):
            patch.delenv(f"{library}_NUM_THREADS", raising=False)
        return run_all(requests)


@pytest.mark.parametrize("case", MUST_FAIL)
def test_one_lesson_cannot_make_another_pass(case, runs):
    assert runs[case].cells[0].failure.name in ("AttributeError", "ImportError", "NameError")


@pytest.mark.parametrize("case", PRINTS | LOCAL)
def test_a_lesson_sees_what_a_fresh_process_would(case, runs):
    assert texts(runs[case]) == [(PRINTS | LOCAL)[case][-1]]


@pytest.mark.parametrize(("chosen", "seen"), [(None, "passive None"), ("active", "active active")])
def test_idle_threads_sleep_unless_told_otherwise(chosen, seen, tmp_path, monkeypatch):
    name = "OMP_WAIT_POLICY"
    monkeypatch.setenv(name, chosen) if chosen else monkeypatch.delenv(name, raising=False)
    source = f"import os\nprint(os.popen('echo ${name}').read().strip(), os.getenv('{name}'))"
    assert texts(run_cells(tmp_path, source, plain=True)) == [f"{seen}\n"]


def test_an_import_that_warns_does_so_in_each_lesson(tmp_path):
    source = "import scipy.misc"  # deprecated, or gone
    runs = run_all({name: request_for(tmp_path, source) for name in "ab"})
    assert all(run.cells[0].emissions for run in runs.values())


@pytest.mark.parametrize(
    ("cells", "loaded"),
    [
        (["import os, pandas as pd"], {"numpy", "pandas"}),
        (["%matplotlib inline"], {"numpy", "matplotlib", "matplotlib.pyplot"}),
        (["x = 1", "from sklearn.svm import SVC"], {"numpy", "sklearn", "sklearn.svm"}),
        (["import numpy as np", "x = 1", "import seaborn as sns"], {"numpy"}),
        (["import sys\nsys.path.insert(0, 'mine')\nimport numpy"], set()),
        (["import random\nrandom.seed(0)", "import numpy"], set()),
        (["%env A=1", "import numpy"], set()),
        (["from helpers import setup\nimport numpy"], set()),
        (["import torch"], set()),
        (["from IPython.display import HTML\nimport numpy"], {"numpy"}),
        (["import sys\nassert sys.version_info >= (3, 7)\nimport numpy"], {"numpy"}),
    ],
)
def test_what_is_loaded_ahead(cells, loaded):
    assert preloadable(cells).modules == loaded


def test_lessons_are_grouped_by_their_dearest_common_import():
    wanted = [{"pandas", "sklearn"}, {"pandas"}, {"sklearn"}, set()]
    groups = branches(dict(enumerate(map(frozenset, wanted))))
    assert [list(group) for group in groups] == [[0, 2], [1], [3]]
