"""Small projects in each tool's dialect, with the faults that they have.

Run as a script, it writes them into a folder, for tools/compare_formats.py.
"""

import json
import sys
from pathlib import Path
from typing import NamedTuple


class Case(NamedTuple):
    tool: str
    name: str
    files: dict[str, str]  # the first is the page
    faults: tuple = ()  # each a line and a verdict
    unchecked: str = ""  # words that some unchecked finding has
    differs: str = ""  # why the tool's own verdict is another

    def write(self, folder):
        for name, text in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)


CASES = []


def case(tool, name, page, text, *faults, files=None, **notes):
    CASES.append(Case(tool, name, {page: text, **(files or {})}, faults, **notes))


def directive(opening, *lines):
    options = [f"   {line}\n" for line in lines if line.startswith((":", " "))]
    body = [f"   {line}\n" for line in lines[len(options) :]]
    return f".. {opening}\n{''.join(options)}\n{''.join(body)}\n"


def fence(info, *lines):
    return "\n".join([f"```{info}", *lines, "```", "", ""])


def sphinx(name, *parts, faults=(), **notes):
    case("sphinx", name, "index.rst", "".join(parts), *faults, **notes)


sphinx(
    "groups-interleave",
    directive("testsetup:: low", "import random; random.seed(1); k = 3"),
    directive("testsetup:: high", "import random; random.seed(2); k = 9"),
    directive("doctest:: low", ">>> k, random.randrange(100)", "(3, 17)"),
    directive("doctest:: high", ">>> k, random.randrange(100)", "(9, 7)"),
    directive("doctest:: low", ">>> random.randrange(100)", "72"),
)
sphinx(
    "groups-share-no-names",
    directive("doctest:: one", ">>> k = 3"),
    directive("doctest:: two", ">>> k", "3"),
    faults=[(7, "error")],
)
sphinx(
    "setup-late-cleanup-early",
    directive("testcleanup:: *", "seen.clear()"),
    directive("doctest:: one", ">>> seen.append(1); seen", "[0, 1]"),
    ">>> seen\n[0]\n\n",
    directive("testsetup:: *", "seen = [0]"),
)
sphinx(
    "output-of-two-groups",
    directive("testsetup:: one", "k = 1"),
    directive("testsetup:: two", "k = 2"),
    directive("doctest:: one, two", ">>> k", "1"),
    faults=[(12, "wrong")],
)
sphinx(
    "testoutput-follows-its-group",
    directive("testcode:: one", "print(1)"),
    directive("testcode:: two", "print(2)"),
    directive("testoutput:: one", "1"),
    directive("testoutput:: two", "2"),
)
sphinx(
    "global-setup",
    ">>> math.floor(2.5)\n2\n",
    files={
        "conf.py": 'extensions = ["sphinx.ext.doctest"]\ndoctest_global_setup = "import math"\n'
    },
)
sphinx(
    "annotated-options",
    ">>> k\n2\n",
    files={"conf.py": 'extensions = ["sphinx.ext.doctest"]\ndoctest_global_setup: str = "k = 2"\n'},
)
sphinx(
    "listing-disturbs-no-test",
    directive("testsetup::", "depth = 3"),
    directive("code-block:: python", "depth = 30"),
    directive("doctest::", ">>> depth", "3"),
    unchecked="their own `depth`",
)
sphinx(
    "options-wrap",
    directive("doctest::", ":options: +ELLIPSIS,", "   +SKIP", ">>> 1 / 0"),
    directive("code-block:: python", ":caption: One", "   two", ":linenos:", "k = 1"),
    unchecked="+SKIP",
)
sphinx(
    "pyversion",
    directive("doctest::", ":pyversion: < 3.2", ">>> 7 / 2", "3"),
    directive("doctest::", ":pyversion: >= 3.2, < 4", ">>> 7 / 2", "3.5", ">>> 1 / 0"),
    faults=[(12, "error")],
)
sphinx(
    "skip-lifted",
    directive("doctest::", ":options: +SKIP", ">>> 1 / 0", ">>> {}[1]  # doctest: -SKIP"),
    faults=[(5, "error")],
)
sphinx(
    "skip-on-output",
    directive("testcode::", "print(1 / 0)"),
    directive("testoutput::", ":options: +SKIP", "1"),
)
sphinx(
    "stale-exception-message",
    ">>> {}['k']\nTraceback (most recent call last):\nKeyError: 'j'\n",
    faults=[(3, "wrong")],
    differs="the message of an exception is compared too",
)
sphinx("prints-unshown", ">>> print('k')\n>>> k = 3\n>>> k\n", faults=[(1, "wrong"), (3, "wrong")])
sphinx("testcode-prints-unshown", directive("testcode::", "print(3)"), faults=[(3, "wrong")])
sphinx("testcode-has-no-echo", directive("testcode::", "1 + 2"))
sphinx(
    "fit-unshown",
    ">>> class Mean:\n...     def fit(self, rows): return 'Mean()'\n>>> Mean().fit([1])\n",
    differs="what `fit` returns need not be shown",
)
sphinx(
    "includes",
    ".. include:: parts/a.inc\n\n.. include:: parts/b.txt\n   :start-after: GO\n\n>>> k\n6\n",
    files={
        "parts/a.inc": ">>> k = 1\n\n.. include:: /parts/b.txt\n   :start-line: 3\n",
        "parts/b.txt": ">>> k = 0\n\nGO\n\n>>> k = 2 * k + k // 2 * 2\n",
    },
)
sphinx(
    "include-stale",
    "Text.\n\n.. include:: part.inc\n",
    files={"part.inc": ">>> 2 + 2\n5\n"},
    faults=[(3, "wrong")],
)
sphinx("include-generated-later", ".. include:: gallery/index.rst\n", unchecked="no such file")
sphinx(
    "excluded-page",
    ">>> k = 1\n\n.. include:: parts/a.rst\n",
    files={
        "conf.py": 'extensions = ["sphinx.ext.doctest"]\nexclude_patterns = ["parts"]\n',
        "parts/a.rst": ">>> k\n1\n",
    },
)
sphinx(
    "old-numpy",
    ">>> import numpy as np\n>>> np.arange(2) > 0\narray([False,  True], dtype=bool)\n"
    ">>> np.ones(2)\narray([ 1.,  1.])\n>>> np.ones(2).sum(), np.ones(2).shape\n(2.0, (2L,))\n",
    differs="an old NumPy's spelling of the same values is no fault",
)


def quarto(name, *parts, faults=(), head="", page="page.qmd", **notes):
    case("quarto", name, page, f"---\ntitle: T\n{head}---\n\n" + "".join(parts), *faults, **notes)


def cell(*lines):
    return fence("{python}", *lines)


PROJECT = "project:\n  type: default\n"
quarto("top-eval", cell("1 / 0"), head="eval: false\n", unchecked="eval: false")
quarto("top-error", cell("1 / 0"), head="error: true\n")
quarto("format-eval", cell("1 / 0"), head="format:\n  gfm:\n    execute:\n      eval: false\n")
quarto("disabled", cell("#| eval: true", "1 / 0"), head="execute:\n  enabled: false\n")
quarto(
    "project-eval",
    cell("1 / 0"),
    cell("#| eval: true", "{}[1]"),
    files={"_quarto.yml": PROJECT + "execute:\n  eval: false\n"},
    faults=[(11, "error")],
)
quarto(
    "folder-metadata-and-execute-dir",
    cell("open('rows.csv').close()"),
    cell("#| error: true", "1 / 0"),
    page="unit/page.qmd",
    files={
        "_quarto.yml": PROJECT + "  execute-dir: project\nexecute:\n  enabled: false\n",
        "unit/_metadata.yml": "execute:\n  enabled: true\n",
        "rows.csv": "1\n",
    },
    unchecked="as it may",
)
quarto("option-too-late", cell("# note", "#| eval: false", "1 / 0"), faults=[(8, "error")])
quarto("magic-under-options", cell("#| echo: false", "", "%%capture", "k = 1"), cell("k"))
quarto("cell-in-a-listing", "````markdown\n", cell("1 / 0"), "````\n", faults=[(7, "error")])
quarto("cell-shown", "````markdown\n", fence("{{python}}", "1 / 0"), "````\n")
quarto("cell-in-a-list", "- One\n\n  ```{python}\n  k = 1\n  ```\n\n", cell("k"))
quarto("commented-cell", "<!-- old\n", cell("k = 1"), "-->\n\n", cell("k"))
quarto(
    "includes",
    cell("k = 1"),
    "{{< include parts/_a.qmd >}}\n\n{{< include /parts/_b.qmd >}}\n\n",
    cell("{{< include parts/_end.py >}}"),
    files={
        "_quarto.yml": PROJECT,
        "parts/_a.qmd": "{{< include parts/_b.qmd >}}\n",
        "parts/_b.qmd": cell("k *= 2"),
        "parts/_end.py": "assert k == 4\n",
    },
)
quarto(
    "include-fails",
    "{{< include _a.qmd >}}\n",
    files={"_a.qmd": "Text.\n\n" + cell("1 / 0")},
    faults=[(5, "error")],
)
quarto(
    "include-has-text",
    "{{< include _a.qmd >}}\n",
    files={"_a.qmd": cell("k = 1") + "It is 1<!-- = k -->.\n"},
    unchecked="the text of _a.qmd is checked only when",
)
quarto("include-missing", "{{< include _a.qmd >}}\n", faults=[(None, "error")])
quarto(
    "include-circular",
    "{{< include _a.qmd >}}\n",
    files={"_a.qmd": "{{< include page.qmd >}}\n"},
    faults=[(None, "error")],
)
quarto("inline", cell("k = 1"), "It is `{python} k + 1`, by `{{python}} j`.\n\n", cell("del k"))
quarto("inline-fails", cell("k = 1"), "It is\n`{python} j`.\n", faults=[(10, "error")])

KERNEL = "kernelspec:\n  name: python3\n  display_name: Python 3\n  language: python\n"


def indented(text, prefix):
    return "".join(prefix + line for line in text.splitlines(keepends=True))


def jupytext(name, page, form, text, *faults, options="", **notes):
    said = f"text_representation:\n  extension: {Path(page).suffix}\n  format_name: {form}\n"
    own = KERNEL + "jupytext:\n" + indented(said + options, "  ")
    header = indented(f"---\njupyter:\n{indented(own, '  ')}---\n", "# " * page.endswith(".py"))
    case("jupytext", name, page, f"{header}\n{text}", *faults, **notes)


jupytext(
    "magics",
    "page.py",
    "percent",
    "# %%\nif True:\n    # %time k = 1\n# said = !echo hi\n# # %nothing\n"
    "text = '''\n# %left\n'''\nassert (k, said, text[1]) == (1, ['hi'], '#')\n",
)
case(
    "jupytext",
    "no-header",
    "page.py",
    "# %%\nif True:\n    # %time j = 1\n# k = %time j\nk\n",
    differs="jupytext takes an indented magic with no header for one not commented out",
)
jupytext("magics-as-written", "page.py", "hydrogen", "# %%\n# %nothing\n%time k = 1\n")
jupytext(
    "active",
    "page.py",
    "percent",
    '# %% active="ipynb"\n# k = 1\n\n# %% tags=["active-py"]\n1 / 0\n\n# %% active=""\n# 1 / 0\n\n'
    '# %% Title {"tags": ["a b", "raises-exception"]}\n1 / 0\n\n# %%\nk\n',
    unchecked="not active",
)
jupytext(
    "language",
    "page.py",
    "percent",
    '# %% magic_args="--out said" language="bash"\n# echo hi\n\n# %%\nassert said == "hi\\n"\n',
)
jupytext(
    "light",
    "page.py",
    "light",
    "share = 0.6172\nprint('share:', share)\n\n# The share is 0.6712.\n\n# # More\n\n"
    '# + tags=["raises-exception"]\nk = 1\n\n1 / 0\n# -\n\n'
    "# %time k\n\nj = (\n    # why?\n    k\n)\n",
    (16, "suspect"),
)
jupytext(
    "light-regions",
    "page.py",
    "light",
    '# region tags=["raises-exception"]\nk = 1\n\n1 / 0\n# endregion\n\n{}[k]\n',
    (20, "error"),
    options="cell_markers: region,endregion\n",
)
jupytext(
    "markdown",
    "page.md",
    "markdown",
    "<!-- #region -->\n"
    + fence("python", "1 / 0")
    + "<!-- #endregion -->\n\n"
    + fence('python tags=["a", "raises-exception"]', "1 / 0")
    + fence('python active="md"', "1 / 0")
    + fence("python .noeval", "1 / 0")
    + fence("bash", "echo 1 > k.txt")
    + fence("python", "# %nothing", "open('k.txt').close()"),
)
jupytext(
    "markdown-has-no-fragments", "page.md", "markdown", fence("python", "else:"), (14, "error")
)
jupytext(
    "r-markdown",
    "page.Rmd",
    "rmarkdown",
    fence('{python tags=c("a", "raises-exception")}', "1 / 0")
    + fence('{python active="ipynb", eval=FALSE}', "j = 1")
    + cell("# %time k = j")
    + cell("k"),
)


def myst(name, *parts, faults=(), head="", kernel=KERNEL, **notes):
    text = f"---\nfile_format: mystnb\n{kernel}{head}---\n# T\n\n" + "".join(parts)
    case("book", name, "index.md", text, *faults, **notes)


BROKEN = fence("{code-cell}", "1 / 0")
myst("fails", BROKEN, faults=[(11, "error")])
myst("allow-errors", BROKEN, files={"_config.yml": "execute:\n  allow_errors: true\n"})
myst(
    "page-beats-book",
    BROKEN,
    head="mystnb:\n  execution_allow_errors: false\n",
    files={"_config.yml": "execute:\n  allow_errors: true\n"},
    faults=[(13, "error")],
)
myst("off", BROKEN, head="mystnb:\n  execution_mode: 'off'\n", unchecked="turned off")
myst(
    "off-in-book",
    BROKEN,
    files={"_config.yml": "execute:\n  execute_notebooks: off\n"},
    unchecked="off in _config.yml",
)
myst(
    "excluded",
    BROKEN,
    files={
        "_config.yml": "exclude_patterns: [old/*]\nexecute:\n  exclude_patterns: ['ind*']\n",
        "old/page.md": fence("python", "1 / 0"),
    },
)
INLINE = "mystnb:\n  execution_mode: inline\n"
myst("eval", fence("{code-cell}", "k = 1"), "It is {eval}`k`, by ``{eval}`j` ``.\n", head=INLINE)
myst(
    "eval-fails", fence("{code-cell}", "k = 1"), "{eval}`j`\n", head=INLINE, faults=[(16, "error")]
)
myst(
    "load",
    fence("{code-cell}", ":load: k.py", ":tags: [raises-exception]", "", "del k"),
    fence("{code-cell}", "k"),
    files={"k.py": "k = 1\n1 / 0\n"},
)
myst("load-missing", fence("{code-cell}", ":load: k.py"), faults=[(None, "error")])
myst(
    "r-kernel",
    fence("{code-cell}", "k <- c(1, 2)"),
    kernel="kernelspec:\n  name: ir\n  display_name: R\n",
    unchecked="not Python (r)",
    differs="the tool needs an R kernel",
)
case(
    "",
    "myst-project",
    "index.md",
    f"---\n{KERNEL}skip_execution: true\n---\n{BROKEN}",
    files={"myst.yml": "project:\n  exclude:\n    - old/**\n", "old/page.md": BROKEN},
    unchecked="turned off",
)


def snippets(name, text, *faults, files, **notes):
    site = "site_name: T\nmarkdown_extensions:\n  - pymdownx.superfences\n  - pymdownx.snippets:\n"
    site += "      base_path: code\n      check_paths: true\n"
    files = {"mkdocs.yml": site} | {f"code/{key}": value for key, value in files.items()}
    case("mkdocs", name, "docs/index.md", text, *faults, files=files, **notes)


snippets(
    "snippets",
    fence("python", '--8<-- "a.py:start"', "if k:", '    --8<-- "a.py:5:5"')
    + fence("python", "--8<--", "; gone.py", "a.py:5:", "--8<--")
    + '--8<-- "end.txt"\n',
    files={
        "a.py": "1 / 0\n# --8<-- [start:start]\nk = 1\n# --8<-- [end:start]\nk *= 2\n",
        "end.txt": fence("python", "assert k == 4"),
    },
)
snippets(
    "snippet-as-output",
    fence("python", "print(1)") + fence("output", '--8<-- "one.txt"'),
    files={"one.txt": "1\n"},
)
snippets(
    "snippet-fails",
    fence("python", '--8<-- "a.py"'),
    (2, "error"),
    files={"a.py": "k = 1\nk / 0\n"},
)
snippets("snippet-missing", fence("python", '--8<-- "b.py"'), (None, "error"), files={"a.py": ""})

CARPENTRIES = "~~~\nk = 2\nprint(k)\n~~~\n{: .language-python}\n\n~~~\n2\n~~~\n{: .output}\n\n"
SOLUTION = indented(CARPENTRIES.replace("k = 2", "k = j"), "> > ")
case("", "carpentries", "page.md", f"{CARPENTRIES}> ## Task\n>\n{SOLUTION}", (15, "error"))


def code(source, *outputs, **metadata):
    stream = {"output_type": "stream", "name": "stdout"}
    outputs = [it if isinstance(it, dict) else stream | {"text": it} for it in outputs]
    own = {"source": source, "outputs": outputs, "metadata": metadata}
    return {"cell_type": "code", "execution_count": 1, **own}


def notebook(tool, name, *cells, faults=(), metadata=None, **notes):
    metadata = {"kernelspec": {"name": "python3", "display_name": "P"}} | (metadata or {})
    whole = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 4}
    case(tool, name, "page.ipynb", json.dumps(whole, indent=1), *faults, **notes)


def version_3(shown):
    result = {"output_type": "pyout", "prompt_number": 1, "metadata": {}, "text": [shown]}
    run = {"cell_type": "code", "input": ["6 * 7"], "language": "python", "outputs": [result]}
    heading = {"cell_type": "heading", "level": 1, "metadata": {}, "source": ["T"]}
    sheet = {"cells": [heading, run | {"metadata": {}, "prompt_number": 1}], "metadata": {}}
    return json.dumps({"metadata": {}, "nbformat": 3, "nbformat_minor": 0, "worksheets": [sheet]})


case("nbval", "version-3", "page.ipynb", version_3("42"))
for number, tag in enumerate(("skip", "NBVAL_SKIP", "raises")):
    notebook("nbval", f"unknown-tag-{number}", code("1 / 0", tags=[tag]), faults=[(1, "error")])
notebook("nbval", "comment", code("## NBVAL_SKIP \n1 / 0"), unchecked="NBVAL_SKIP")
notebook(
    "nbval",
    "unknown-comments",
    code("# nbval_skip\n1 / 0  # doctest: +SKIP"),
    faults=[(2, "error")],
)
notebook(
    "nbval",
    "r-kernel",
    code("k <- 1"),
    metadata={"kernelspec": {"name": "ir", "display_name": "R"}},
    unchecked="not Python (r)",
    differs="the tool needs an R kernel",
)
NAP = code("import time; time.sleep(0.6)")
notebook("nbmake", "timeout-for-each-cell", *[NAP] * 4, metadata={"execution": {"timeout": 2}})
notebook(
    "nbmake",
    "timeout",
    code("import time; time.sleep(20)"),
    metadata={"execution": {"timeout": 1}},
    faults=[(1, "error")],
)
notebook(
    "nbmake",
    "widget-captures",
    code(
        "import ipywidgets\nbox = ipywidgets.Output()\nprint('before')\nwith box:\n"
        "    print('inside')\n    display(1)\nbox.clear_output()\nprint('after')",
        "before\nafter\n",
    ),
    code("_ = ipywidgets.interactive_output(lambda k: print(k), {'k': ipywidgets.IntSlider(3)})"),
)
notebook(
    "nbmake",
    "widget-fails",
    code("import ipywidgets\nwith ipywidgets.Output():\n    1 / 0"),
    faults=[(3, "error")],
    differs="a reader sees the exception inside the widget",
)

if __name__ == "__main__":
    for each in CASES:
        if each.tool:
            each.write(folder := Path(sys.argv[1], each.tool, each.name))
            (folder / "CASE").write_text(f"{next(iter(each.files))}\n{each.differs}")
