"""The run that a lesson itself shows. Nothing is executed."""

from lessoncheck.model.lesson import Emission, Lesson, Output
from lessoncheck.model.run import CellRun, Run


def stored_run(lesson: Lesson) -> Run:
    shown: dict[int, list[Emission]] = {}
    for block in lesson.blocks:
        if isinstance(block, Output):
            parts = block.stored
            if parts is None:
                parts = (Emission("stdout", block.text + "\n"),)
            shown.setdefault(block.code, []).extend(parts)
    return Run({code: CellRun(tuple(parts)) for code, parts in shown.items()}, executed=False)
