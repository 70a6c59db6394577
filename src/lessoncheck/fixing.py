"""Write down what a check found: the ties of the lock, and corrections to the lessons."""

from collections.abc import Sequence
from pathlib import Path

from lessoncheck import edit
from lessoncheck.model.finding import Edit, Finding, Review, file_error
from lessoncheck.rules.numbers.number_findings import relock
from lessoncheck.stores.lock import load_lock, save_lock


def lock_lessons(reviews: Sequence[Review], root: Path) -> tuple[Path, int]:
    """Update the lock, and count these lessons' ties. An unreadable lesson keeps its old ones."""
    lock = load_lock(root)
    for review in reviews:
        if review.lesson and review.run:
            lock = relock(review.lesson, review.run, lock)
    save_lock(lock)
    return lock.path, sum(len(lock.ties_of(review.lesson)) for review in reviews if review.lesson)


def needs_repeat(review: Review) -> bool:
    """A fresh failure was run twice already; a sentence that contradicts a cached run was not."""
    run = review.run
    return bool(_edits(review) and run and run.executed and not run.repeat)


def fix_lesson(review: Review, root: Path, *, write: bool) -> str | Finding:
    """Correct a lesson. Returns the patch, or a finding that says why it cannot be applied."""
    lesson, run, edits = review.lesson, review.run, _edits(review)
    if not (lesson and run and edits):
        return ""
    try:
        patch = edit.diff(lesson, edits)
        if write:
            if _needs_its_history(review):
                save_lock(relock(lesson, run, load_lock(root)))
            edit.write(lesson, edits)
    except edit.EditRefusedError as error:
        return file_error(review.name, error)
    return patch


def refresh_ties(reviews: Sequence[Review], root: Path) -> None:
    """After a fix, bring up to date the ties of the lessons that have some."""
    lock = load_lock(root)
    if locked := [review for review in reviews if review.lesson and lock.ties_of(review.lesson)]:
        lock_lessons(locked, root)


def _edits(review: Review) -> list[Edit]:
    return [edit for finding in review.findings for edit in finding.edits]


def _needs_its_history(review: Review) -> bool:
    """A stale number that stays behind may be known only from an output that is about to go."""
    return any(finding.rule == "output" and finding.edits for finding in review.findings) and any(
        finding.rule == "stale-number"
        and finding.verdict in ("wrong", "suspect")
        and not finding.edits
        for finding in review.findings
    )
