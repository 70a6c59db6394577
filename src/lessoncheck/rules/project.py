"""The rules for a project's own files, where they speak of lessons that it does not have."""

from dataclasses import replace
from pathlib import Path

from lessoncheck.model.finding import Finding, Verdict, file_fault
from lessoncheck.model.rule import Rule
from lessoncheck.read.records import current_lock
from lessoncheck.text.system_forms import relative_name


def orphaned_ties(root: Path) -> list[Finding]:
    lock = current_lock(root)
    cause = "The lock has numbers of {}, which is gone, and no other lesson has their sentences."
    remedy = "Restore the lesson or, to forget them, run `lessoncheck lock` on any other."
    return [_fault(lock.path, "orphan", "error", cause.format(it), remedy) for it in lock.gone()]


def dead_glob(file: Path, glob: str, *, forbids_running: bool) -> Finding:
    cause = f'The glob "{glob}" matches nothing.'
    if forbids_running:
        cause += " No lesson was run, as its no-run may be meant for any of them."
    remedy = "Correct or remove it. Globs are written as in .gitignore, which has no {a,b}."
    return _fault(file, "dead-glob", "error" if forbids_running else "suspect", cause, remedy)


def _fault(file: Path, rule: str, verdict: Verdict, cause: str, remedy: str) -> Finding:
    return replace(file_fault(relative_name(file), cause, rule), verdict=verdict, suggestion=remedy)


RULES = (
    Rule(
        name="orphan",
        finds="Locked numbers, or a file of claims, whose lesson is gone from the project.",
        matters="If the lesson lives on under another name, nothing holds it to them any more.",
        example="`claims/knn.py` remains, and `knn.md` was deleted.",
        check=None,
    ),
    Rule(
        name="dead-glob",
        finds="A glob in the configuration that matches nothing.",
        matters="The lessons that it was meant for are checked with other settings, or even run.",
        example='`[tool.lessoncheck.lessons."{a,b}.md"]`: a glob has no braces.',
        check=None,
    ),
)
