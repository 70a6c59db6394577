"""Build lessons for the runner without going through a file format."""

from dataclasses import replace

from lessoncheck.model.lesson import Code, Lesson
from lessoncheck.model.run import Request
from lessoncheck.model.settings import Settings
from lessoncheck.run.pool import run_lessons

LINES_APART = 100


def request_for(folder, *cells, name="lesson.md", probes=(), **settings):
    """In a notebook the cells count from 1. In a page they start on lines 100, 200, and so on."""
    notebook = name.endswith(".ipynb")
    blocks = []
    for number, cell in enumerate(cells, start=1):
        block = Code(text=cell, line=1) if isinstance(cell, str) else cell
        place = {"cell": number} if notebook else {"line": number * LINES_APART}
        blocks.append(replace(block, **place))
    lesson = Lesson(folder / name, "notebook" if notebook else "markdown", tuple(blocks))
    return Request(lesson, Settings(**{"root": folder, "timeout": 60} | settings), tuple(probes))


def run_cells(folder, *cells, plain=False, **options):
    return run_lessons([request_for(folder, *cells, **options)], plain=plain)[0]


def run_all(requests, **options):
    """Run a dictionary of requests as one course."""
    return dict(zip(requests, run_lessons(list(requests.values()), **options), strict=True))


def text_of(cell):
    return "".join(part.text for part in cell.emissions if part.kind != "stderr")


def texts(run):
    return [text_of(cell) for cell in run.cells.values()]
