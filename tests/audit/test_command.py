"""`lessoncheck audit`, as a new user runs it: outside the checkout, without the lessons' text."""

import json
import subprocess
import sys
from collections import Counter

from lessoncheck.audit.bundle import lesson_names, load_bundle


def test_the_audit_passes_on_another_seed_and_writes_its_report(tmp_path):
    command = [sys.executable, "-m", "lessoncheck", "audit", "--seed", "7", "--json", "found.json"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.count(": wrong (known): ") == 7
    assert "spam-svm: 2 wrong (2 known), " in done.stdout
    assert "text was not given" in done.stdout
    assert len(done.stdout) < 3000
    assert sorted(path.name for path in tmp_path.iterdir()) == ["found.json", "reports"]
    assert "exercise-13-hint-labels" in (tmp_path / "reports/index.html").read_text("utf-8")

    findings = json.loads((tmp_path / "found.json").read_text("utf-8"))["findings"]
    claims = [claim for name in lesson_names() for claim in load_bundle(name).claims]
    assert [finding["claim"] for finding in findings] == [claim.id for claim in claims]
    verdicts = Counter(finding["verdict"] for finding in findings)
    assert set(verdicts) == {"holds", "conditional", "wrong", "unchecked"}
    assert verdicts.total() - verdicts["unchecked"] >= 220
    assert verdicts["wrong"] == 7
    for claim, finding in zip(claims, findings, strict=True):
        if not claim.takes("cells"):
            assert (finding["verdict"] in ("wrong", "conditional")) == bool(claim.correction)
        assert bool(claim.why) == bool(claim.correction)


def test_the_reproducing_command_prints_the_evidence(project):
    only = ["audit", "--only", "apartments.only-y-changes"]
    result = project.run(*only, "--json", "found.json")
    (finding,) = json.loads(project.read("found.json"))["findings"]
    assert finding["snippet"].split() == ["lessoncheck", *only]
    assert "LinearRegression answers" in result.output
    assert not (project.folder / "reports").exists()


def test_an_unknown_claim_is_refused(project):
    result = project.run("audit", "--only", "no.such")
    assert (result.exit_code, "No bundled claim has the id no.such" in result.output) == (2, True)


def test_an_option_that_the_audit_would_not_obey_is_refused(project):
    assert project.run("audit", "--reseed", "3").exit_code == 2
