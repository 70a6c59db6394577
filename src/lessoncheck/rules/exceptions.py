"""The rule for code that raises, or ends the run. Each cause is named once."""

from collections.abc import Iterator
from dataclasses import replace

from lessoncheck.model.finding import Finding
from lessoncheck.model.lesson import Code, Lesson, Place
from lessoncheck.model.rule import Case, Rule
from lessoncheck.model.run import Failure
from lessoncheck.rules.diagnosis import Diagnosis, diagnose, follows, why_not_run
from lessoncheck.rules.knock_on import failure_place

_REMEDIES = {
    "NameError": "Define it first or, if the page that hosts the lesson does, use --prelude.",
    "ModuleNotFoundError": "Install it beside lessoncheck or, if it has moved, update the import.",
    "FileNotFoundError": "If the lesson expects another folder, set `cwd` in pyproject.toml.",
}


def _check(case: Case) -> Iterator[Finding]:
    lesson, stopped, known = case.lesson, case.run.stopped, case.shared(diagnose)
    if stopped:
        yield _failed(lesson, stopped, stopped.place)
    for index, code in lesson.codes.items():
        has_own_news = index not in known.allowances or index in known.failures
        if index == known.cut_short or (index in known.shown and not has_own_news):
            continue
        if reason := _why_no_fault(known, index, code):
            yield _about_code(lesson, code.place(), reason)
        else:
            yield _raised(lesson, code, known.failures[index])


def _why_no_fault(known: Diagnosis, index: int, code: Code) -> str | None:
    if index not in known.allowances:
        return why_not_run(code, known.run)
    failure = known.failures.get(index)
    if not failure:
        expected = known.run.cells[index].failure
        ended = f"It raised {expected.name}, as it may" if expected else "It ran without error"
        return f"{ended}, and shows no output to compare."
    if causes := known.after_failures.cells.get(index):
        return f"{failure.name}: {follows(causes[0])}"
    if known.variation.random.get(index):
        cause = known.variation.naming(known.variation.calls_behind(index))
        return f"{failure.name}, in some runs: see {cause}."
    return None


def _raised(lesson: Lesson, code: Code, failure: Failure) -> Finding:
    summary = f"{failure.name}: {failure.message.strip()}".partition("\n")[0].removesuffix(": ")
    finding = _failed(lesson, failure, failure_place(code, failure))
    return replace(
        finding, observed=summary, message=summary, suggestion=_REMEDIES.get(failure.name)
    )


def _failed(lesson: Lesson, failure: Failure, place: Place | None) -> Finding:
    finding = _about_code(lesson, place, f"{failure.name}: {failure.message}")
    detail = failure.traceback or None
    return replace(finding, verdict="error", basis="run", observed=failure.name, detail=detail)


def _about_code(lesson: Lesson, place: Place | None, message: str) -> Finding:
    return Finding(
        lesson=lesson.name,
        cell=place.cell if place else None,
        line=place.line if place else None,
        on_cell=place is not None,
        rule="exception",
        kind="code" if place else "file",
        verdict="unchecked",
        message=message,
    )


RULE = Rule(
    name="exception",
    finds="Code that raises an exception, crashes or passes a limit.",
    matters="A reader who runs the lesson from the top stops here.",
    example="`pd.read_csv('clean.csv')` stands above the cell that writes that file.",
    check=_check,
    stops_fix=True,
    knows_causes=True,
)
