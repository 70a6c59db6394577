"""Review a project's lesson with a reply of our own."""

import json


def review(project, checks, *options, lesson="lesson.md"):
    """The drafted findings by their check's `statement`, and what the command printed.

    `checks` maps a statement to its quote, its test and any correction or further fields.
    """
    entries = [_entry(statement, *rest) for statement, rest in checks.items()]
    project.write(f"replies/{lesson}.reply.json", json.dumps({"checks": entries}))
    result = project.run("review", lesson, "--replies", "replies", "--json", "out.json", *options)
    assert result.exit_code == 0, result.output
    return drafted(json.loads(project.read("out.json"))["findings"]), result.output


def _entry(statement, quote, test, more=None):
    fields = more if isinstance(more, dict) else {"correction": more}
    return {"statement": statement, "quote": quote, "test": test, **fields}


def drafted(findings):
    decided = (it for it in findings if not it["message"].startswith("No verdict"))
    return {it["statement"]: it for it in decided if it["drafted"]}


def verdicts(findings):
    return {statement: it["verdict"] for statement, it in findings.items()}
