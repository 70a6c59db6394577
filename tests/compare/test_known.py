import json

import pytest

FAULT = "So (7 - 4)² = 8 here."


@pytest.fixture
def adopted(project):
    project.page(FAULT)
    assert project.run("acknowledge", ".").exit_code == 0
    return project


def test_a_known_fault_keeps_its_verdict_and_survives_moving(adopted):
    adopted.page("A new opening.", FAULT)
    status, (finding,) = adopted.check()
    assert (status, finding["verdict"], finding["known"], finding["line"]) == (0, "wrong", True, 3)


@pytest.mark.parametrize(
    "parts", [(FAULT, "And 2.5 × 4 = 11."), (FAULT, FAULT), (FAULT.replace("8", "7"),)]
)
def test_a_new_copied_or_changed_fault_fails(adopted, parts):
    adopted.page(*parts)
    assert adopted.check()[0] == 1


def test_a_stale_entry_is_pointed_out_and_dropped(adopted):
    adopted.page(FAULT.replace("8", "9"))
    result = adopted.run("check", ".")
    assert result.exit_code == 0
    assert "lesson.md: stale known entry" in result.output
    adopted.run("acknowledge", ".")
    assert json.loads(adopted.read("lessoncheck.known")) == {"version": 1, "lessons": {}}


def test_acknowledging_one_lesson_keeps_the_others_and_sorts_them(adopted):
    adopted.page(FAULT, name="a.md")
    adopted.run("acknowledge", "a.md")
    assert list(json.loads(adopted.read("lessoncheck.known"))["lessons"]) == ["a.md", "lesson.md"]


def test_acknowledging_without_running_forgets_nothing(project):
    project.page(("1 / 0",))
    project.run("acknowledge", ".")
    before = project.read("lessoncheck.known")
    project.run("acknowledge", ".", "--no-run")
    assert "ZeroDivisionError" in before
    assert project.read("lessoncheck.known") == before


@pytest.mark.parametrize(
    "text", ["<<<<<<<", "[]", '{"version": 2}', '{"version": 1, "lessons": 3}']
)
def test_a_damaged_or_newer_file_is_refused(adopted, text):
    adopted.write("lessoncheck.known", text)
    for name in ("check", "acknowledge"):
        result = adopted.run(name, ".")
        assert result.exit_code == 2
        assert "lessoncheck.known" in result.output


@pytest.mark.parametrize(
    ("shown", "first", "later"),
    [
        ("loss: 1.35\nacc: 0.931", "loss: 1.25\nacc: 0.931", "loss: 1.25\nacc: 0.412"),
        ("loss: 1.35\nacc: 0.931", "loss: 1.25\nacc: 0.812", "loss: 1.25\nacc: 0.412"),
        ("fitted\nacc: 0.931", "trained well\nacc: 0.931", "trained well\nacc: 0.412"),
        ("fitted\nacc: 0.931", "trained well\nacc: 0.931", "trained well"),
    ],
)
def test_a_known_output_hides_no_new_difference(project, shown, first, later):
    project.page((f"print({first!r})", shown))
    project.run("acknowledge", ".")
    assert project.check()[0] == 0
    project.page((f"print({later!r})", shown))
    assert project.check()[0] == 1
