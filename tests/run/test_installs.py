"""No install runs. Each installer here is a stub that only notes that it was called."""

import os
import subprocess

import pytest

from lessoncheck.source.installs import INSTALL, is_install

CELLS = {
    "in a branch": "if True:\n    !pip install a\nprint('rest')",
    "captured": "%%capture out\n!pip install a\nprint('rest')",
    "continued": "!pip install \\\n  a\nprint('rest')",
    "bare": "conda env update --file e.yml\nprint('rest')",
    "between prints": "print('re', end='')\n%pip install a\nprint('st')",
    "bash cell": "%%bash\nset -e\nP=pip\n$P install a\nsudo -E apt-get -y install a\necho rest",
    "by path": "%%bash\n$PWD/bin/apt-get install a && echo rest",
    "chained": "!cd . && ./bin/uv pip install a && echo rest",
    "variable": "command = 'pip install a'\n!{command}\nprint('rest')",
    "assigned": "log = !uv add a\nprint('rest')",
    "magic call": "%%capture\nget_ipython().run_line_magic('pip', 'install a')",
    "script": "open('s.sh', 'w').write('pip install a; echo rest')\n!sh s.sh",
    "os.system": "import os\nassert not os.system('conda install -y a; echo rest')",
    "os.spawn": "assert not os.spawnlp(os.P_WAIT, 'uv', 'uv', 'sync')\nprint('rest')",
    "list": "import subprocess\nsubprocess.check_call(['pip', 'install', 'a'])\nprint('rest')",
    "own variables": (
        "subprocess.check_call('true; pip install a', shell=True, env={'PATH': os.environ['PATH']})"
        "\nprint('rest')"
    ),
    "module": (
        "import sys\nsubprocess.check_call([sys.executable, '-m', 'pip', 'install', 'a'])\n"
        "print('rest')"
    ),
    "module in a script": "!P={sys.executable}; $$P -m pip install a && echo rest",
    "own search path": "%%bash\nexport PYTHONPATH=src\npython3 -m pip install a && echo rest",
    "spawned": (
        "import multiprocessing\nwith multiprocessing.get_context('spawn').Pool(1) as pool:\n"
        "    assert pool.map(os.system, ['pip install a']) == [0]\nprint('rest')"
    ),
    "in process": "import pip\nassert not pip.main(['install', 'a'])\nprint('rest')",
    "not an install": "!pip list",
}
# It reaches its commands as pip does.
PIP_MODULE = """import importlib
def main(arguments):
    module = importlib.import_module("pip._internal.commands.install")
    return module.InstallCommand(name="install").main(arguments)
"""


def test_no_install_runs_and_the_rest_of_its_cell_does(project, monkeypatch):
    for name in ("pip", "conda", "uv", "apt-get", "sudo"):
        stub = f'#!/bin/sh\necho "{name} $*" >> called\necho rest\n'
        project.write(f"bin/{name}", stub).chmod(0o755)
    project.write("pip/__init__.py", PIP_MODULE)
    project.write("pip/__main__.py", "open('called', 'a').write('python -m pip')")
    monkeypatch.setenv("PATH", f"{project.folder / 'bin'}{os.pathsep}{os.environ['PATH']}")
    cells = {
        name: (code,) if "%%capture" in code else (code, "rest\n") for name, code in CELLS.items()
    }
    project.notebook(*cells.values())
    _, findings = project.check("lesson.ipynb")
    verdicts = {list(CELLS)[it["cell"] - 1]: it["verdict"] for it in findings}
    assert verdicts == {name: "holds" if cell[1:] else "unchecked" for name, cell in cells.items()}
    assert project.read("called") == "pip list\n"


@pytest.mark.parametrize(
    ("command", "installs"),
    [
        ("conda env update --file environment.yml", True),
        ("sudo DEBIAN_FRONTEND=x apt-get -qq install graphviz", True),
        ("/opt/env/bin/python3.12 -mpip --proxy p install a", True),
        ("uv run pip uninstall a", True),
        ("python setup.py develop", True),
        ("echo pip install a", False),
        ("conda env list", False),
        ("python train.py install", False),
        ("npm info a", False),
    ],
)
def test_python_and_the_shell_agree_on_what_installs(command, installs):
    status = subprocess.run(["grep", "-Eq", INSTALL], input=command.encode(), check=False)
    assert (is_install(command), status.returncode == 0) == (installs, installs)
