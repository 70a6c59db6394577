"""The tool that scores a review against known errors."""

import json
import runpy
from pathlib import Path

from click.testing import CliRunner

TOOL = Path(__file__).parents[2] / "tools" / "measure_review.py"


def test_only_a_doubt_at_the_errors_place_counts(project):
    lines = [
        "The sky is green.",
        "Snow is black.",
        "Fire is cold.",
        *["Filler."] * 5,
        "Up is down.",
    ]
    project.page(*lines)
    checks = [{"quote": "sky is green", "test": None}, {"quote": "not there", "test": "x > 1"}]
    project.write("out/lesson.md.reply.json", json.dumps({"checks": checks}))
    project.run("review", "lesson.md", "--replies", "out", "--no-run", "--json", "f.json")
    rows = ["lesson\tcell\tline\twrong_fragment"]
    rows += [f"lesson.md\t\t{it}" for it in ("1\tgreen", "3\tblack", "17\tis")]
    project.write("errors.tsv", "\n".join(rows))
    arguments = ["f.json", "--errors", "errors.tsv", "--replies", "out"]
    output = CliRunner().invoke(runpy.run_path(str(TOOL))["main"], arguments).output
    assert "found     lesson.md:1" in output
    assert "near miss lesson.md:3" in output
    assert "Found 1 of 3 errors" in output
    assert output.splitlines()[-1].split() == ["2", "1", "0", "0", "0", "1", "0%", "all"]
