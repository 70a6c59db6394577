"""Write down what a check found: the ties of the lock, and corrections to the lessons."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from difflib import unified_diff
from pathlib import Path

from lessoncheck import edit
from lessoncheck.config import Plan
from lessoncheck.model.finding import Finding, Replacement, Review, file_error
from lessoncheck.model.lesson import Lesson
from lessoncheck.read.records import current_lock
from lessoncheck.report.console import one_line, printable_patch, say
from lessoncheck.report.terminal import location
from lessoncheck.rules.numbers.number_findings import relock
from lessoncheck.stores.lock import save_lock


def lock_lessons(reviews: Sequence[Review], root: Path) -> tuple[Path, int]:
    """Update the lock, and count these lessons' ties. An unreadable lesson keeps its old ones."""
    lock = current_lock(root)
    for review in reviews:
        if review.lesson and review.run:
            lock = relock(review.lesson, review.run, lock)
    save_lock(lock)
    return lock.path, sum(len(lock.ties_of(review.lesson)) for review in reviews if review.lesson)


def fix_plan(plan: Plan, check: Callable[[Plan], list[Review]], *, diff: bool) -> list[Review]:
    """Make and show each correction, or with `diff` print the patch. Review the result."""
    reviews = dict(zip(plan.lessons, check(plan), strict=True))
    fixed = {}
    for path, review in reviews.items():
        lesson, edits = review.lesson, [it for found in review.findings for it in found.edits]
        if not (lesson and edits):
            continue
        try:
            patch = edit.diff(lesson, edits)  # refuses bad edits before the lock is touched
            if diff:
                say(printable_patch(patch), end=False)
                continue
            if _needs_its_history(review):
                lock_lessons([review], plan.lessons[path].root)
            edit.write(lesson, edits)
        except edit.EditRefusedError as error:
            reviews[path] = replace(
                review, findings=(file_error(review.name, error), *review.findings)
            )
            continue
        fixed[path] = plan.lessons[path]
        say("\n".join(line for found in review.findings for line in _changes(lesson, found)))
    if fixed:
        again = replace(plan, lessons=fixed)
        reviews.update(zip(fixed, rechecked := check(again), strict=True))
        for root, group in again.by_root(rechecked).items():
            lock = current_lock(root)
            if locked := [it for it in group if it.lesson and lock.ties_of(it.lesson)]:
                lock_lessons(locked, root)
    elif not diff:
        say("Nothing was changed.")
    return list(reviews.values())


def _changes(lesson: Lesson, finding: Finding) -> Iterator[str]:
    for change in finding.edits:
        if isinstance(change, Replacement):
            where = location(replace(finding, line=change.place.line))
            yield f"{where}: fixed {finding.kind}: {one_line(f'{change.old} -> {change.new}')}"
            continue
        texts = lesson.blocks[change.block].text, change.text
        old, new = ([line.rstrip() for line in text.split("\n")] for text in texts)
        lines = [it for it in unified_diff(old, new, lineterm="", n=0) if it[0] != "@"][2:]
        redrawn = any(part.rich for part in change.emissions) and lesson.format == "notebook"
        yield f"{location(finding)}: fixed output{', with its figures and HTML' * redrawn}:"
        # Where the text is the same, it is the HTML that changed, and the finding shows how.
        yield from (f"    {one_line(it)}" for it in lines or (finding.detail or "").split("\n"))


def _needs_its_history(review: Review) -> bool:
    """A stale number that stays behind may be known only from an output that is about to go."""
    return any(finding.rule == "output" and finding.edits for finding in review.findings) and any(
        finding.rule == "stale-number"
        and finding.verdict in ("wrong", "suspect")
        and not finding.edits
        for finding in review.findings
    )
