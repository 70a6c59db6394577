"""Run a format's own tool beside lessoncheck, and list the pages on which they disagree.

    python tools/compare_formats.py                       the projects of the tests
    python tools/compare_formats.py TOOL FOLDER PAGE...   some pages of a course

Each side gets a fresh copy of the folder. The pages are run, so read them first. Use an
environment of its own, which has lessoncheck and the tools, with `quarto` on the PATH:

    pip install . 'jupyter-book<2' nbconvert nbval nbmake mkdocs pymdown-extensions ipywidgets
"""

import html
import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import click

CASES = Path(__file__).parent.parent / "tests" / "read" / "format_cases.py"
# MkDocs runs no code. It is asked to name each listing's language, and Python then runs its own.
MKDOCS_HOOK = """
def on_config(config):
    config.markdown_extensions.append("pymdownx.highlight")
    config.mdx_configs["pymdownx.highlight"] = {"pygments_lang_class": True}
"""

Fault = str | None  # the first thing that a side objects to


def run(folder: Path, *command: str, fails_on: str = "(?!)") -> Fault:
    settings = {"QUARTO_PYTHON": sys.executable, "MPLBACKEND": "agg", "NO_COLOR": "1"}
    done = subprocess.run(
        command, cwd=folder, env=os.environ | settings, capture_output=True, text=True, check=False
    )
    said = re.sub(r"\x1b\[[\d;]*m", "", done.stdout + done.stderr)
    if not (done.returncode or re.search(fails_on, said)):
        return None
    causes = (rf".*(?:{fails_on}).*", r"\b\w+Error: .*", r'File ".*", line \d+, in .*', r".+\s*\Z")
    found = filter(None, (re.search(cause, said) for cause in causes))
    return next((it[0].strip()[-120:] for it in found), "failed")


def module(folder: Path, *command: str, fails_on: str = "(?!)") -> Fault:
    return run(folder, sys.executable, "-m", *command, fails_on=fails_on)


def sphinx(folder: Path, page: str) -> Fault:
    bare = ["-C", "-Dextensions=sphinx.ext.doctest"] * (not (folder / "conf.py").exists())
    return module(folder, "sphinx", "-q", "-bdoctest", *bare, ".", "_build", page)


def book(folder: Path, page: str) -> Fault:
    """Only this page is built. A cell or an expression that fails is a mere warning to the tool."""
    (folder / "_toc.yml").write_text(f"format: jb-book\nroot: {page}\n")
    with (folder / "_config.yml").open("a") as config:
        config.write("\nonly_build_toc_files: true\n")
    command = str(Path(sys.executable).with_name("jupyter-book"))
    return run(folder, command, "build", ".", fails_on=r"WARNING.*\[mystnb\.(?:exec|eval)\]")


def mkdocs(folder: Path, page: str) -> Fault:
    (folder / "hook.py").write_text(MKDOCS_HOOK)
    (folder / "plain.yml").write_text(
        "INHERIT: mkdocs.yml\nhooks: [hook.py]\nuse_directory_urls: false\n"
    )
    if fault := module(folder, "mkdocs", "build", "-q", "-f", "plain.yml"):
        return fault
    built = (folder / "site" / Path(page).relative_to("docs").with_suffix(".html")).read_text()
    listings = re.findall(r'<div class="language-py(?:thon)?\b.*?<code>(.*?)</code>', built, re.S)
    source = html.unescape(re.sub(r"<[^<>]*>", "", "\n".join(listings)))
    return run((folder / page).parent, sys.executable, "-c", source)


TOOLS: dict[str, Callable[[Path, str], Fault]] = {
    "sphinx": sphinx,
    "book": book,
    "mkdocs": mkdocs,
    "quarto": lambda folder, page: run(folder, "quarto", "render", page, "--to", "gfm"),
    "jupytext": lambda folder, page: module(
        folder, "jupytext", "--to=ipynb", "--set-kernel=python3", "--execute", page
    ),
    "nbval": lambda folder, page: module(folder, "pytest", "--nbval", "--nbval-current-env", page),
    "nbmake": lambda folder, page: module(
        folder, "pytest", "--nbmake", "--nbmake-kernel=python3", page
    ),
}


def ours(folder: Path, page: str) -> Fault:
    """Only faults of code, outputs and files count: the other tools read no prose."""
    module(folder, "lessoncheck", "check", page, "--no-cache", "--json", "found.json")
    for it in json.loads((folder / "found.json").read_text())["findings"]:
        if it["verdict"] in ("wrong", "error") and it["kind"] in ("code", "output", "file"):
            where = [f"{key} {it[key]}" for key in ("cell", "line") if it[key]]
            return ": ".join([*where, it["message"]])
    return None


@contextmanager
def copy_of(folder: Path) -> Iterator[Path]:
    with TemporaryDirectory() as scratch:
        yield shutil.copytree(folder, Path(scratch, "project"))


def compare(tool: str, folder: Path, page: str, explanation: str = "") -> bool:
    """Whether the two agree on the page, or are known not to."""
    with copy_of(folder) as one, copy_of(folder) as other:
        theirs, own = TOOLS[tool](one, page), ours(other, page)
    agree = bool(theirs) == bool(own)
    verdict = "agree" if agree else f"differ, as {explanation}" if explanation else "DISAGREE"
    click.echo(f"{tool} {folder.name}/{page}: {verdict}")
    if theirs or own:
        click.echo(f"    {tool}: {theirs or 'passes'}\n    lessoncheck: {own or 'passes'}")
    return agree or bool(explanation)


@click.command(help=__doc__)
@click.argument("tool", type=click.Choice(list(TOOLS)), required=False)
@click.argument("folder", type=click.Path(exists=True, path_type=Path), required=False)
@click.argument("pages", nargs=-1)
def main(tool: str | None, folder: Path | None, pages: tuple[str, ...]) -> None:
    if tool and folder:
        if not pages:
            raise click.UsageError("Name the pages to run, from the folder.")
        results = [compare(tool, folder, page) for page in pages]
    else:
        with TemporaryDirectory() as scratch:
            subprocess.run([sys.executable, CASES, scratch], check=True)
            results = [
                compare(case.parent.parent.name, case.parent, *case.read_text().split("\n"))
                for case in sorted(Path(scratch).glob(f"{tool or '*'}/*/CASE"))
            ]
    click.echo(f"{len(results)} pages, {results.count(False)} unexplained")
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
