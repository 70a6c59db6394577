"""Write down the wording of an author's claims, so that a later change of it is seen."""

from collections.abc import Iterable
from pathlib import Path

from lessoncheck.claims.authors_claims import bindings_in
from lessoncheck.claims.ownership import claims_files
from lessoncheck.claims.wording import load_records, recorded_as, save_records, seal_file
from lessoncheck.model.errors import UsageError
from lessoncheck.model.finding import Review
from lessoncheck.model.lesson import Lesson
from lessoncheck.model.settings import Settings


def record_wording(
    reviews: Iterable[Review], settings: Iterable[Settings], *, accept: bool = False
) -> list[str]:
    """Record new claims and, with `accept`, reworded ones too. Returns what to tell the author."""
    return [
        told
        for review, options in zip(reviews, settings, strict=False)
        if review.lesson and options.claims and (accept or options.run)
        for file in claims_files(review.lesson, options.claims)
        if (told := _record(review.lesson, file, accept))
    ]


def _record(lesson: Lesson, file: Path, accept: bool) -> str | None:
    try:
        records = load_records(file)
    except UsageError:
        return None  # a finding says so, and the file stays as it is
    key = recorded_as(lesson, records, named=True)
    old = records.pop(key) if key else {}
    bindings = bindings_in(file, lesson)
    new = {
        it.claim.id: it.wording
        for it in bindings
        if it.wording and it.wording != old.get(it.claim.id) and (accept or not it.problem)
    }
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
    told = f"Recorded the claimed sentences of {lesson.name} in {seal_file(file).name}."
    return told + f" Accepted as now worded: {', '.join(accepted)}." * bool(accepted)
