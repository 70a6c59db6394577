"""A folder of lessons, and the command run in it."""

import json
import resource
from contextlib import contextmanager
from pathlib import Path

from click.testing import CliRunner

from lessoncheck.cli import main

COUNTS = "print(end='x', file=open('runs.log', 'a'), flush=True)"  # an x for each run


@contextmanager
def full_disk():
    """No file can grow beyond a few bytes."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (10, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


class Project:
    def __init__(self, folder):
        self.folder = folder

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        return path

    def read(self, name):
        return (self.folder / name).read_bytes().decode()

    def page(self, *parts, name="lesson.md"):
        """A Markdown page from prose, `(code,)` and `(code, output)`."""
        blocks = []
        for part in parts:
            if isinstance(part, str):
                blocks.append(part)
            else:
                fences = zip(("python", "output"), part, strict=False)
                blocks += [f"```{label}\n{text}\n```" for label, text in fences]
        return self.write(name, "\n\n".join(blocks) + "\n")

    def notebook(self, *parts, name="lesson.ipynb"):
        """A notebook from prose and `(code, *outputs)`. An output that is text was printed."""
        cells = [
            {"cell_type": "markdown", "metadata": {}, "source": part}
            if isinstance(part, str)
            else {
                "cell_type": "code",
                "execution_count": number,
                "metadata": {},
                "outputs": [
                    {"name": "stdout", "output_type": "stream", "text": output}
                    if isinstance(output, str)
                    else output
                    for output in part[1:]
                ],
                "source": part[0],
            }
            for number, part in enumerate(parts, 1)
        ]
        notebook = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
        return self.write(name, json.dumps(notebook, indent=1) + "\n")

    def run(self, *arguments):
        return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)

    def check(self, *arguments):
        """The exit status and the findings of `check`."""
        result = self.run("check", *(arguments or ["."]), "--json", "findings.json")
        assert result.exit_code != 2, result.output
        return result.exit_code, json.loads(Path("findings.json").read_text())["findings"]

    def faults(self, *arguments):
        """The line, kind and verdict of each finding that asks for attention."""
        return [
            (finding["line"], finding["kind"], finding["verdict"])
            for finding in self.check(*arguments)[1]
            if finding["verdict"] not in ("holds", "unchecked")
        ]
