"""Small lessons for the prose tests, run in this process because they are our own."""

import base64
import contextlib
import importlib
import io

from lessoncheck.model.lesson import Code, Emission
from lessoncheck.model.run import CellRun, Failure, Run
from lessoncheck.read import read_lesson
from lessoncheck.rules.numbers.number_findings import prose_findings
from lessoncheck.rules.numbers.pin_suggestions import pin_probes


def cell(code, shown=None):
    output = "" if shown is None else f"\n\n```output\n{shown}\n```"
    return f"```python\n{code}\n```{output}"


def printing(*lines):
    """A cell that prints these lines, and has none of their numbers as a literal."""
    encoded = base64.b64encode("\n".join(lines).encode())
    return cell(f"import base64\n_ = base64.b64decode({encoded}).decode()\nprint(_)")


def table(*rows):
    header, *body = (f"| {row} |" for row in rows)
    return "\n".join([header, "|" + "---|" * (header.count("|") - 1), *body])


def write(folder, *parts, name="lesson.md"):
    path = folder / name
    path.write_text("\n\n".join(parts) + "\n", encoding="utf-8")
    return read_lesson(path)


def execute(lesson, **names):
    cells, answers, probes = {}, {}, pin_probes(lesson)
    codes = [index for index, block in enumerate(lesson.blocks) if isinstance(block, Code)]
    for after, index in enumerate([*codes, None]):
        for probe in (probe for probe in probes if probe.after == after):
            module, function = probe.function.split(":")
            try:
                call = getattr(importlib.import_module(module), function)
                answers[probe.key] = call(names, probe.argument)
            except Exception as error:
                answers[probe.key] = Failure(type(error).__name__, str(error))
        if index is not None and not lesson.blocks[index].skip:
            printed, failure = io.StringIO(), None
            try:
                with contextlib.redirect_stdout(printed):
                    exec(lesson.blocks[index].text, names)
            except Exception as error:
                failure = Failure(type(error).__name__, str(error))
            cells[index] = CellRun((Emission("stdout", printed.getvalue()),), failure)
    return Run(cells, answers=answers)


def check(folder, *parts, lock=None, name="lesson.md", **names):
    lesson = write(folder, *parts, name=name)
    return prose_findings(lesson, execute(lesson, **names), lock)


def said(findings, *verdicts):
    return [finding.stated for finding in findings if finding.verdict in verdicts]


def alarms(findings):
    return said(findings, "wrong", "suspect", "error")
