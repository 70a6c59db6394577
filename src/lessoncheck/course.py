"""Carry out a plan: check its lessons and their project, and record what was found."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from lessoncheck.config import Plan
from lessoncheck.model.finding import Review
from lessoncheck.read.records import current_known, current_lock
from lessoncheck.report.terminal import count
from lessoncheck.rules.project import orphaned_ties
from lessoncheck.stores.known import acknowledged, save_known
from lessoncheck.stores.lock import Lock, save_lock


def check_plan(plan: Plan, **how: Any) -> list[Review]:
    """One review for each lesson, in order. `how` is for `check_lessons`."""
    from lessoncheck.run.schedule import head_start

    with head_start(() if how.get("made") else plan.lessons.values()):
        from lessoncheck.pipeline import check_lessons  # while IPython starts elsewhere

        return check_lessons(plan.lessons, jobs=plan.jobs, **how)


def project_reviews(plan: Plan) -> list[Review]:
    """One review for each of the project's own files that is at fault."""
    roots = dict.fromkeys(settings.root for settings in plan.lessons.values())
    findings = [*plan.faults, *(it for root in roots for it in orphaned_ties(root))]
    if plan.has_claims:
        from lessoncheck.claims.ownership import orphaned_claims

        findings += [it for review in orphaned_claims(plan.lessons) for it in review.findings]
    ignored = frozenset.intersection(*(settings.ignore for settings in plan.lessons.values()))
    findings = [replace(it, verdict="unchecked") if it.rule in ignored else it for it in findings]
    by_file = groupby(findings, lambda it: it.lesson)
    return [Review(name, tuple(group)) for name, group in by_file]


def record_claims(plan: Plan, *, accept: bool) -> list[str]:
    """Record the wording of claimed sentences, and say what was done."""
    if not plan.has_claims:
        return []
    from lessoncheck.claims.rewording import record_wording

    return record_wording(plan.lessons, accept=accept)


def lock_plan(plan: Plan, reviews: Sequence[Review]) -> Iterator[str]:
    """Bring the locks up to date, and say what was done."""
    from lessoncheck.fixing import lock_lessons

    for root, group in plan.by_root(reviews).items():
        path, ties = lock_lessons(group, root)
        lock = current_lock(root)
        if gone := lock.gone():
            save_lock(Lock(lock.path, {**lock.lessons, **dict.fromkeys(gone, ())}))
        yield from (f"Forgot the numbers of {name}, which is gone." for name in gone)
        yield f"Locked {count(ties, 'number')} in {path}"


def acknowledge_plan(plan: Plan, reviews: Sequence[Review]) -> Iterator[str]:
    for root, group in plan.by_root(reviews).items():
        known = acknowledged(group, current_known(root))
        save_known(known)
        yield f"{count(sum(map(len, known.lessons.values())), 'known fault')} in {known.path}"
