"""What a command prints once it has its findings."""

from collections.abc import Sequence
from pathlib import Path

from lessoncheck.config import Plan
from lessoncheck.model.finding import Finding, Review
from lessoncheck.options import ON_COMMAND_LINE, Options, spelled
from lessoncheck.read.records import current_known
from lessoncheck.report.console import in_actions, one_line, say
from lessoncheck.report.github import annotate
from lessoncheck.report.terminal import compared_nothing, count, describe_all, summary
from lessoncheck.stores.known import covers_too_much, stale_entries
from lessoncheck.text.system_forms import command_line


def show_findings(
    reviews: Sequence[Review],
    strictness: Sequence[bool],
    project: Sequence[Review] = (),
    *,
    verbose: bool = False,
) -> bool:
    """Print the findings on lessons and on their project, and return whether the check fails."""
    judged = [*zip(reviews, strictness, strict=True), *((it, any(strictness)) for it in project)]
    failing: list[Finding] = []
    doubtful: list[Finding] = []
    for review, strict in judged:
        for text in describe_all(review, strict=strict, verbose=verbose):
            say(text)
        for finding in review.findings:
            if finding.fails(strict=True):
                (failing if finding.fails(strict=strict) else doubtful).append(finding)
    if in_actions():
        annotate(failing, doubtful)
    failed = bool(failing) or (any(strictness) and compared_nothing(reviews))
    say(summary(reviews, project, failing=failed))
    return failed


def show_next_steps(
    plan: Plan, reviews: Sequence[Review], paths: Sequence[Path], given: Options
) -> None:
    options = [  # a follow-up command needs these in order to see the same findings
        f"--{spelled(name)}" + ("" if given[name] is True else f"={given[name]}")
        for name, option in ON_COMMAND_LINE.items()
        if option.use == "running" and given[name]
    ]
    arguments = one_line(command_line([*map(str, paths), *options]))
    stale = [
        entry
        for root, group in plan.by_root(reviews).items()
        for entry in stale_entries(group, current_known(root))
    ]
    for name, fault in stale:
        what = fault.line or fault.claim or fault.observed
        say(one_line(f"{name}: stale known entry ({fault.verdict} {fault.kind}): {what}"))
    loose = [
        review.name
        for root, group in plan.by_root(reviews).items()
        for review in group
        if covers_too_much(review, current_known(root))
    ]
    for name in loose:
        say(one_line(f"{name}: an old known entry covers whatever a failed cell puts out."))
    if stale or loose:
        say(f"To bring the known faults up to date: lessoncheck acknowledge {arguments}")
    if fixable := sum(bool(finding.edits) for review in reviews for finding in review.findings):
        say(f"To correct {count(fixable, 'finding')}: lessoncheck fix {arguments}")


def show_report(folder: Path | None) -> None:
    if folder:
        say(f"Report: {one_line(str(folder / 'index.html'))}")
