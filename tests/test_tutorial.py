"""The tutorial, followed as a reader would."""

import shlex
from doctest import ELLIPSIS, OutputChecker
from pathlib import Path

from markdown_it import MarkdownIt

TUTORIAL = Path(__file__).parent.parent / "docs" / "tutorial.md"


def test_each_command_prints_what_the_tutorial_shows(project):
    steps = [
        lambda text: project.write("trees.md", text),
        lambda text: project.write(
            "trees.md", project.read("trees.md").replace("140", text.strip())
        ),
        lambda text: project.write("claims/trees.py", text),
    ]
    for fence in MarkdownIt().parse(TUTORIAL.read_text("utf-8")):
        if fence.info == "none":
            steps.pop(0)(fence.content)
        elif fence.info == "console":
            command, _, shown = fence.content.partition("\n")
            printed = project.run(*shlex.split(command)[2:]).output
            assert OutputChecker().check_output(f"{shown}...", printed, ELLIPSIS), printed
    assert steps == []
    assert (project.folder / "report" / "index.html").is_file()
