"""What a command prints once it has its findings."""

import shlex
from collections.abc import Sequence
from pathlib import Path

from lessoncheck.config import Options, Plan
from lessoncheck.model.finding import Review
from lessoncheck.report.console import in_actions, one_line, say
from lessoncheck.report.github import annotation
from lessoncheck.report.terminal import count, describe_all, summary
from lessoncheck.stores.known import load_known, stale_entries

# A follow-up command needs these in order to see the same findings.
_CARRIED_OVER = ("prelude", "claims", "no_run", "timeout", "memory")


def show_findings(
    reviews: Sequence[Review], strictness: Sequence[bool], *, verbose: bool = False
) -> bool:
    """Print the findings and their summary, and return whether any of them fails."""
    for review, strict in zip(reviews, strictness, strict=True):
        for text in describe_all(review, strict=strict, verbose=verbose):
            say(text)
    faults = [
        (finding, finding.fails(strict=strict))
        for review, strict in zip(reviews, strictness, strict=True)
        for finding in review.findings
        if finding.fails(strict=True)
    ]
    if in_actions():
        for finding, fails in faults:
            say(annotation(finding, fails=fails))
    failed = any(fails for _, fails in faults)
    say(summary(reviews, failing=failed))
    return failed


def show_next_steps(
    plan: Plan, reviews: Sequence[Review], paths: Sequence[Path], given: Options
) -> None:
    options = [
        f"--{name.replace('_', '-')}" + ("" if given[name] is True else f"={given[name]}")
        for name in _CARRIED_OVER
        if given[name]
    ]
    arguments = one_line(shlex.join([*map(str, paths), *options]))
    stale = [
        entry
        for root, group in plan.by_root(reviews).items()
        for entry in stale_entries(group, load_known(root))
    ]
    for name, fault in stale:
        what = fault.line or fault.claim or fault.observed
        say(one_line(f"{name}: stale known entry ({fault.verdict} {fault.kind}): {what}"))
    if stale:
        say(f"To bring the known faults up to date: lessoncheck acknowledge {arguments}")
    if fixable := sum(bool(finding.edits) for review in reviews for finding in review.findings):
        say(f"To correct {count(fixable, 'finding')}: lessoncheck fix {arguments}")


def show_report(folder: Path | None) -> None:
    if folder:
        say(f"Report: {one_line(str(folder / 'index.html'))}")
