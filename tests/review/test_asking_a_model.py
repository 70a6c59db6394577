"""`review --model`, through the real llm library, against a stub server."""

import json
import sys

import pytest

from stub_server import HANG, register, serving

WRONG = {
    "quote": "There are {n} sizes",
    "statement": "The count of sizes.",
    "test": "n == len(sizes)",
    "correction": "There are 3 sizes",
}
RIGHT = {"quote": "The largest is {top}", "statement": "The top size.", "test": "top == max(sizes)"}
BROKEN = RIGHT | {"test": "top == max(sises)"}


def reply(*checks):
    return json.dumps({"checks": checks})


@pytest.fixture
def server(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("llm")
    monkeypatch.setenv("LLM_USER_PATH", str(folder))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with serving() as server:
        register(folder, server.server_port)
        yield server


def lesson(project, name="lesson.md"):
    prose = f"This is {name}. There are 5 sizes. The largest is 8."
    project.page(("sizes = [2, 4, 2 * 4]",), prose, name=name)


def review(project, *options, model="stub"):
    result = project.run("review", ".", "--model", model, "--json", "out.json", *options)
    assert result.exit_code == 0, result.output
    findings = json.loads(project.read("out.json"))["findings"]
    return result.output, [(it["lesson"], it["verdict"]) for it in findings if it["drafted"]]


BOTH = [("lesson.md", "wrong"), ("lesson.md", "holds")]


@pytest.mark.parametrize(("model", "has_schema"), [("stub", True), ("stub-plain", False)])
def test_a_models_checks_are_decided(project, server, model, has_schema):
    lesson(project)
    server.answers(f"Here you are:\n```json\n{reply(WRONG, RIGHT)}\n```")
    output, verdicts = review(project, model=model)
    assert verdicts == BOTH
    assert "4000 in, 50 out" in output
    assert "may have cut" not in output
    assert ["response_format" in it for it in server.requests] == [has_schema]


def test_only_a_changed_lesson_or_another_model_costs_anything(project, server):
    lesson(project)
    server.answers(reply(WRONG, BROKEN), reply(RIGHT))
    assert review(project)[1] == BOTH
    assert "sises" in server.prompts[1]
    assert "NameError" in server.prompts[1] or "not defined" in server.prompts[1]
    output, verdicts = review(project)
    assert (verdicts, len(server.requests)) == (BOTH, 2)
    assert "0 in, 0 out" in output
    review(project, model="stub-plain")
    project.write("lesson.md", project.read("lesson.md") + "\nThat is all.\n")
    review(project)
    review(project, "--no-cache")
    assert len(server.requests) == 5


@pytest.mark.parametrize("second", [reply(BROKEN), reply(), "Sorry.", (500, "down")])
def test_a_failed_repair_keeps_the_rest_and_counts_the_check(project, server, second):
    lesson(project)
    server.answers(reply(WRONG, BROKEN), second)
    output, verdicts = review(project)
    assert verdicts == [("lesson.md", "wrong"), ("lesson.md", "unchecked")]
    assert "sises" in output
    assert len(server.requests) == 2


def test_a_malformed_reply_uses_up_the_one_repair(project, server):
    lesson(project)
    server.answers("Let me think.", reply(WRONG, BROKEN))
    expected = [("lesson.md", "wrong"), ("lesson.md", "unchecked")]
    assert review(project)[1] == review(project)[1] == expected
    assert len(server.requests) == 2


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ("", "empty"),
        ("I cannot help with that.", "JSON"),
        ('{"checks": [{"quo', "JSON"),
        ("x" * 600_000, "too large"),
        ((429, "slow down"), "rate limit"),
        ((500, "bad key hunter2-hunter2"), "bad key <secret>"),
        ((400, "maximum context length exceeded"), "--part-size"),
        (HANG, "sent nothing for 3 s"),
    ],
    ids=["empty", "refusal", "cut", "huge", "rate", "failure", "long", "hang"],
)
def test_one_lessons_failure_is_one_message(project, server, monkeypatch, answer, cause):
    monkeypatch.setenv("SOME_API_KEY", "hunter2-hunter2")
    for name in ("a.md", "b.md"):
        project.page(f"This is {name}. There are 5 sizes.", name=name)
    server.answer = lambda request: answer if "is a.md" in str(request) else reply(WRONG)
    output, verdicts = review(project, "--no-run", "--timeout", 3)
    assert verdicts == [("b.md", "suspect")]
    (message,) = [line for line in output.splitlines() if "Not reviewed" in line]
    assert "a.md" in message
    assert cause in message
    assert "Not reviewed: a.md" in project.read("out.json")
    server.answers(reply(WRONG))
    assert review(project, "--no-run")[1] == [("a.md", "suspect"), ("b.md", "suspect")]


def test_a_dead_server_is_one_message(project, server):
    lesson(project)
    server.shutdown()
    server.server_close()
    output, verdicts = review(project, "--no-run")
    assert verdicts == []
    assert output.count("cannot be reached") == 1


def test_a_failing_server_is_not_asked_for_ever(project, server):
    for number in range(6):
        lesson(project, f"{number}.md")
    server.answers((503, "down"))
    output, _ = review(project, "--no-run")
    assert len(server.requests) == 3
    assert "Not reviewed: 0.md; 1.md; 2.md; 3.md; 4.md; 5.md: " in output


def test_a_schema_that_the_provider_rejects_is_dropped(project, server):
    lesson(project)
    server.answer = lambda it: (400, "bad schema") if "response_format" in it else reply(WRONG)
    assert review(project, "--no-run")[1] == [("lesson.md", "suspect")]


def test_a_server_that_cuts_the_prompt_is_noticed(project, server):
    lesson(project)
    server.tokens = 100
    server.answers(reply())
    assert "may have cut the prompt" in review(project, "--no-run")[0]


def test_every_part_is_asked_about(project, server):
    project.page("There are 5 sizes.", *["Some more words. " * 20] * 4, "The largest is 8.")
    server.answers(reply(WRONG), reply(RIGHT | {"test": None}))
    _, verdicts = review(project, "--no-run", "--part-size", 1000)
    assert (len(server.requests), len(verdicts)) == (2, 2)


def test_only_the_command_line_can_send_a_lesson(project, server, monkeypatch):
    lesson(project)
    monkeypatch.setenv("LLM_MODEL", "stub")
    assert project.run("review", ".").exit_code == 2
    assert project.run("review", ".", "--prompts", "out", "--model", "stub").exit_code == 2
    assert project.run("review", ".", "--prompts", "out", "--no-run").exit_code == 0
    project.write("pyproject.toml", '[tool.lessoncheck]\nmodel = "stub"\n')
    assert project.run("review", ".", "--replies", "out").exit_code == 2
    assert server.requests == []


def test_an_unknown_model_or_a_missing_extra_is_explained(project, server, monkeypatch):
    lesson(project)
    result = project.run("review", ".", "--model", "no-such-model")
    assert (result.exit_code, "`llm models`" in result.output) == (2, True)
    monkeypatch.setitem(sys.modules, "llm", None)
    result = project.run("review", ".", "--model", "stub")
    assert (result.exit_code, "pip install llm" in result.output) == (2, True)
    assert project.run("review", ".", "--prompts", "out", "--no-run").exit_code == 0
