"""`lessoncheck check --claims`, as an author runs it."""

import json
import subprocess
import sys

import pytest

LESSON = """\
# Queues

The function below finds the typical wait.

```python
waits = [2, 3, 10]
```

```python
def typical(values):
    return sum(values) / len(values)
```

We saw 3 customers, and they waited 5.2 minutes each.

```python
waits.append(1)
```

Now there are 4 in all.
"""

HEADER = "from lessoncheck import claim, equals, expect\n"
WAIT = """
@claim("wait", "The mean wait.", at="waited {minutes} minutes")
def wait(minutes, lesson):
    return equals(minutes, lesson.typical(lesson.waits))
"""


@pytest.fixture
def run(tmp_path):
    def run(claims, *options, lesson=LESSON, command="check"):
        (tmp_path / "my-queues.md").write_text(lesson)
        (tmp_path / "claims").mkdir(exist_ok=True)
        (tmp_path / "claims" / "my_queues.py").write_text(HEADER + claims)
        report = ["--json", "out.json"] if command == "check" else []
        arguments = [command, "my-queues.md", "--claims", "claims", *report, *options]
        subprocess.run([sys.executable, "-m", "lessoncheck", *arguments], cwd=tmp_path, check=False)
        if not report:
            return (tmp_path / "my-queues.md").read_text()
        findings = json.loads((tmp_path / "out.json").read_text())["findings"]
        return {it["claim"]: it for it in findings if it["kind"] == "claim"}

    return run


def test_a_claim_sees_the_lesson_as_it_stands_at_its_sentence(run):
    findings = run(
        WAIT
        + """
@claim("before", "Customers at first.", at="saw {count} customers")
def before(count, lesson):
    evidence = equals(count, len(lesson.waits))
    lesson.waits.clear()
    return evidence

@claim("after", "Customers later.", at="are {count} in all")
def after(count, lesson):
    return count == len(lesson.waits)

@claim("ahead", "A function that is defined further down.", at="finds the typical wait")
def ahead(lesson):
    return lesson.typical([1, 3]) == 2

@claim("named", "The state after a named cell.", at="We saw", cells="waits.append")
def named(lesson):
    return len(lesson.waits) == 4

@claim("misspelt", "A name that the lesson lacks.", at="We saw")
def misspelt(lesson):
    return lesson.weights == []

@claim("lost", "A sentence that is gone.", at="nobody waited")
def lost():
    return True

@claim("toothless", "Cannot fail.", at="saw {count}", foil={"count": "9"})
def toothless(count):
    return int(count) > 0

@claim("unread", "Ignores a value.", at="saw {count} ... waited {minutes}")
def unread(count, minutes):
    return count == 3
"""
    )
    assert {key: finding["verdict"] for key, finding in findings.items()} == {
        "wait": "wrong",
        "before": "holds",
        "after": "holds",
        "ahead": "holds",
        "named": "holds",
        "misspelt": "error",
        "lost": "error",
        "toothless": "error",
        "unread": "error",
    }
    assert [findings["wait"][key] for key in ("line", "stated", "observed")] == [14, "5.2", "5"]
    assert "'weights'" in findings["misspelt"]["message"]


def test_fix_corrects_a_claimed_number(run):
    assert run(WAIT, command="fix") == LESSON.replace("5.2", "5.0")


@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    [
        ("[2, 3, 10]", "[2, 3, 10]\nwaits += missing", "unchecked"),
        ("[2, 3, 10]", "[__import__('random').random()]", "suspect"),
    ],
)
def test_a_failed_or_unrepeatable_run_proves_nothing(run, old, new, verdict):
    assert run(WAIT, lesson=LESSON.replace(old, new))["wait"]["verdict"] == verdict


def test_without_running_only_claims_that_need_no_variables_are_decided(run):
    alone = '@claim("alone", "A sum.", at="are {n} in")\ndef alone(n):\n    return n == 3 + 1\n'
    findings = run(WAIT + alone, "--no-run")
    assert (findings["wait"]["verdict"], findings["alone"]["verdict"]) == ("unchecked", "holds")


@pytest.mark.parametrize(
    ("claims", "cause"),
    [
        ("def broken(:", "SyntaxError"),
        ("", "declares no claim"),
    ],
)
def test_a_faulty_claims_file_is_an_error(run, claims, cause):
    finding = run(claims, "--no-run")[None]
    assert finding["verdict"] == "error"
    assert cause in finding["message"]
