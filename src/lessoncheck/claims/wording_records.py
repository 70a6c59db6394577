"""Write down the wording of an author's claims, so that a later change of it is seen."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from lessoncheck.claims.authors_claims import bindings_in
from lessoncheck.claims.ownership import claims_files
from lessoncheck.claims.wording import (
    load_records,
    recorded_as,
    save_records,
    seal_file,
    wording_of,
)
from lessoncheck.model.errors import UnreadableLessonError, UsageError
from lessoncheck.model.lesson import Lesson
from lessoncheck.model.settings import Settings
from lessoncheck.read import read_lesson


def record_wording(lessons: Mapping[Path, Settings], *, accept: bool = False) -> list[str]:
    """Record new claims and, with `accept`, reworded ones too. Returns what to tell the author."""
    told = []
    for path, settings in lessons.items():
        if settings.claims and (accept or settings.run):
            with suppress(UnreadableLessonError):  # the check says why
                lesson = read_lesson(path)
                told += [
                    _record(lesson, it, accept) for it in claims_files(lesson, settings.claims)
                ]
    return list(filter(None, told))


def _record(lesson: Lesson, file: Path, accept: bool) -> str | None:
    try:
        records = load_records(file)
    except UsageError:
        return None  # a finding says so, and the file stays as it is
    key = recorded_as(lesson, records, named=True)
    old = records.pop(key) if key else {}
    bindings = bindings_in(file, lesson)
    now = {
        it.claim.id: wording_of(it)
        for it in bindings
        if it.sightings and (accept or not it.problem)
    }
    new = dict(now.items() - old.items())
    if not new and key in (None, lesson.path.resolve()):
        return None
    try:
        save_records(file, records | {lesson.path.resolve(): {**old, **new}})
    except OSError as error:
        failure = f"{seal_file(file)} cannot be written: {error.strerror}."
        if accept:
            raise UsageError(failure) from error
        return f"{failure} A reworded sentence will go unnoticed."
    accepted = [it.claim.id for it in bindings if it.problem and it.claim.id in new]
    told = f"Recorded the claimed sentences of {lesson.name} in {seal_file(file).name}; commit it."
    return told + f" Accepted as now worded: {', '.join(accepted)}." * bool(accepted)
