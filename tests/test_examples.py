"""The example course is wrong on purpose. The product must find just those faults."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

EXAMPLES = Path(__file__).parent.parent / "examples"


def faults(folder):
    command = [sys.executable, "-m", "lessoncheck", "check", ".", "--claims", "claims"]
    subprocess.run([*command, "--json", "../found.json"], cwd=folder, check=False)
    findings = json.loads((folder.parent / "found.json").read_text(encoding="utf-8"))["findings"]
    return {
        (it["verdict"], it["claim"] or it["stated"])
        for it in findings
        if it["verdict"] not in ("holds", "unchecked")
    }


def test_the_planted_faults_are_found_and_the_certain_ones_fixed(tmp_path):
    course = shutil.copytree(EXAMPLES, tmp_path / "course")
    for_the_author = {
        ("suspect", "0.697"),
        ("suspect", "0.924"),
        ("conditional", "wine.row-order"),
        ("conditional", "wine.perfect-on-training"),
    }
    certain = {("wrong", stated) for stated in ("20", "10.96", "0.158", "27.6")}
    assert faults(course) == for_the_author | certain

    fix = [sys.executable, "-m", "lessoncheck", "fix", ".", "--claims", "claims"]
    subprocess.run(fix, cwd=course, check=False)
    # Any number of a sum may be the mistaken one, so that is left to the author.
    assert faults(course) == for_the_author | {("wrong", "20")}
    assert "(151 - 146)² = 20 to" in (course / "line.ipynb").read_text("utf-8")
