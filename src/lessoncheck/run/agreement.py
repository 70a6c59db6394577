"""Whether a run has a second witness: another run, or the outputs that the lesson shows."""

import re
from collections.abc import Sequence

from lessoncheck.model.finding import Finding
from lessoncheck.model.lesson import Output
from lessoncheck.model.run import CellRun, Failure, Request, Run
from lessoncheck.run.job import runnable

# What no two runs share and no verdict rests on: addresses, and the reports of `%time`.
_INCIDENTAL = re.compile(r"\b0x[0-9a-fA-F]{6,}|^(?:CPU times|Wall time): .*", re.MULTILINE)
_TEXT_FOR_READERS = ("text/markdown", "text/latex")
_OBJECT = re.compile(r"\[?<[^\n]*>\]?\s*")


def is_failure(finding: Finding) -> bool:
    return finding.verdict in ("wrong", "error") or (
        finding.verdict == "suspect" and finding.kind == "output"
    )


def is_about_prose(finding: Finding) -> bool:
    """Whether it rests on nothing but the lesson's text and its outputs."""
    return finding.kind in ("number", "table") and finding.basis != "pin"


def agree(request: Request, one: Run, other: Run) -> bool:
    if one.stopped or other.stopped:
        return False
    return _outputs(one) == _outputs(other) and _answers(request, one) == _answers(request, other)


def drew_unseeded(run: Run) -> bool:
    return any(cell.unseeded for cell in run.cells.values())


def shown_in_lesson(request: Request, run: Run, findings: Sequence[Finding]) -> bool:
    """Whether the lesson's own outputs bear out everything that the run produced."""
    if any(is_failure(finding) and not is_about_prose(finding) for finding in findings):
        return False
    lesson = request.lesson
    shown = {block.code: block.text for block in lesson.blocks if isinstance(block, Output)}
    if not shown or run.stopped:
        return False
    by_chance = drew_unseeded(run)
    for index, code in runnable(lesson):
        cell = run.cells[index]
        says_something = any(not _OBJECT.fullmatch(text) for text in _texts(cell) if text.strip())
        if says_something and (index not in shown or code.ignore_output):
            return False
        drawn = "".join(text for part in cell.emissions for text in part.drawn)
        if by_chance and ("..." in shown.get(index, "") or re.search(r"\d", drawn)):
            return False  # there is room for a random number that nothing was compared with
    return not (by_chance and _answers(request, run))


def _texts(cell: CellRun) -> list[str]:
    return [part.text for part in cell.emissions if part.kind != "stderr"]


def _outputs(run: Run) -> list[list[str]]:
    return [
        [_INCIDENTAL.sub("", text) for text in _texts(cell)]
        + [text for part in cell.emissions for text in part.drawn]
        + [part.rich.get(mime, "") for part in cell.emissions for mime in _TEXT_FOR_READERS]
        for cell in run.cells.values()
    ]


def _answers(request: Request, run: Run) -> list[str]:
    answers = (run.answers.get(probe.key) for probe in request.probes if not probe.optional)
    return [
        answer.name if isinstance(answer, Failure) else _INCIDENTAL.sub("", repr(answer))
        for answer in answers
    ]
