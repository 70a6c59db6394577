"""The `lessoncheck` command. Each command imports what it needs, so that starting is quick."""

import sys
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import click

from lessoncheck.config import Plan, plan_check
from lessoncheck.model.errors import UnreadableLessonError, UsageError
from lessoncheck.model.finding import Finding, Review, file_error
from lessoncheck.report import terminal
from lessoncheck.report.console import (
    one_line,
    printable,
    printable_patch,
    progress_bar,
    say,
)
from lessoncheck.report.destinations import AUDIT_HISTORY, write_reports
from lessoncheck.report.outcome import show_findings, show_next_steps, show_report
from lessoncheck.stores.lock import LockError

_Command = TypeVar("_Command", bound=Callable[..., None])
_FILE = click.Path(dir_okay=False, path_type=Path)
_FOLDER = click.Path(file_okay=False, path_type=Path)
_ANY_PATH = click.Path(readable=False, path_type=Path)


def _together(*decorators: Callable[[Any], Any]) -> Callable[[_Command], _Command]:
    def decorate(command: _Command) -> _Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


_running = _together(
    click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=_ANY_PATH),
    click.option("--prelude", type=_FILE, help="Run this file before each lesson."),
    click.option("--claims", type=_FOLDER, metavar="DIR", help="Hold lesson NAME to DIR/NAME.py."),
    click.option("--no-run", is_flag=True, help="Run nothing; check prose against stored outputs."),
    click.option("--no-cache", is_flag=True, help="Run every lesson, changed or not."),
    click.option("--timeout", type=float, metavar="SECONDS", help="Time limit for each lesson."),
    click.option("--memory", type=int, metavar="MIB", help="Memory limit for each lesson."),
)
_reporting = _together(
    click.option("--json", type=_FILE, help="Write the findings to this file."),
    click.option("--html", type=_FOLDER, metavar="DIR", help="Write the report to this folder."),
    click.option("--strict", is_flag=True, help="Fail on suspect and conditional findings too."),
    click.option("--seed", type=click.IntRange(0), metavar="N", help="Seed for claims' searches."),
    click.option("--jobs", type=click.IntRange(1), metavar="N", help="Processes [all cores]."),
    click.option("-v", "--verbose", is_flag=True, help="Show what is unchecked, and pins to add."),
)


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (UsageError, LockError) as error:
            raise click.UsageError(printable(str(error))) from error
        except click.BadParameter as error:
            raise click.UsageError(printable(error.format_message()), error.ctx) from error
        except KeyboardInterrupt:
            click.echo("Interrupted.", err=True)
            ctx.exit(130)  # as shells report Ctrl-C; 1 would mean that a lesson fails


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="lessoncheck")
def main() -> None:
    """Check what a machine-learning lesson says: its outputs, numbers, tables and claims.

    The exit status is 0 when nothing fails, 1 when something fails, and 2 on bad usage.
    """


@main.command()
@_running
@_reporting
def check(paths: Sequence[Path], verbose: bool, **given: Any) -> None:
    """Run lessons and check their outputs, numbers and tables."""
    plan = plan_check(paths, given)
    reviews = _check(plan)
    try:
        write_reports(reviews, json=plan.json, html=plan.html)
    finally:
        failed = show_findings(reviews, plan.strictness, verbose=verbose)
    show_next_steps(plan, reviews, paths, given)
    show_report(plan.html)
    sys.exit(int(failed))


@main.command()
@click.option(
    "--lessons",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="Read the stated values from the text of DIR/NAME.*",
)
@click.option("--errata", type=_FILE, help="Write the faults to this file, as Markdown.")
@_reporting
def audit(
    lessons: Path | None,
    errata: Path | None,
    json: Path | None,
    html: Path | None,
    strict: bool,
    seed: int | None,
    jobs: int | None,
    verbose: bool,
) -> None:
    """Decide the bundled claims about five introductory lessons."""
    from lessoncheck.audit.bundled_claims import audit as audit_lessons
    from lessoncheck.audit.bundled_claims import with_figures

    with progress_bar("Claims") as progress:
        reviews = with_figures(audit_lessons(lessons, seed=seed or 0, jobs=jobs, progress=progress))
    html = html or Path("reports")
    try:
        write_reports(reviews, json=json, errata=errata, html=html, history=AUDIT_HISTORY)
    finally:
        failed = show_findings(reviews, [strict] * len(reviews), verbose=verbose)
    show_report(html)
    sys.exit(int(failed))


@main.command()
@click.argument("path", type=_ANY_PATH)
def outline(path: Path) -> None:
    """Show how a lesson was read: each block's kind and lines."""
    from lessoncheck.read import read_lesson

    failed = False
    for file in plan_check([path], {"no_run": True}).lessons:
        try:
            say(terminal.outline(read_lesson(file)))
        except UnreadableLessonError as error:
            say(terminal.heading(file_error(file.as_posix(), error)))
            failed = True
    sys.exit(int(failed))


@main.command()
@click.argument("rule", required=False)
def explain(rule: str | None) -> None:
    """Say what a rule finds and why it matters; with no name, list the rules."""
    from lessoncheck.explain import explanation

    say(explanation(rule))


@main.command()
@_running
def lock(paths: Sequence[Path], **given: Any) -> None:
    """Remember which result each prose number restates, in lessoncheck.lock."""
    from lessoncheck.fixing import lock_lessons

    plan = plan_check(paths, given)
    reviews = _check(plan, twice=True)
    locks = [lock_lessons(group, root) for root, group in plan.by_root(reviews).items()]
    failed = show_findings(reviews, plan.strictness)
    for path, ties in locks:
        say(f"Locked {terminal.count(ties, 'number')} in {one_line(str(path))}")
    sys.exit(int(failed))


@main.command()
@_running
@click.option("--diff", is_flag=True, help="Show the patch and change nothing.")
def fix(paths: Sequence[Path], diff: bool, **given: Any) -> None:
    """Correct the outputs and numbers that have one certain right value."""
    from lessoncheck.fixing import fix_lesson, needs_repeat, refresh_ties

    plan = plan_check(paths, given)
    reviews = dict(zip(plan.lessons, _check(plan), strict=True))
    if unsure := {path: plan.lessons[path] for path in reviews if needs_repeat(reviews[path])}:
        reviews.update(zip(unsure, _check(Plan(unsure, plan.jobs), twice=True), strict=True))
    fixed = {}
    for path, review in reviews.items():
        outcome = fix_lesson(review, plan.lessons[path].root, write=not diff)
        if isinstance(outcome, Finding):
            reviews[path] = replace(review, findings=(outcome, *review.findings))
        elif diff:
            say(printable_patch(outcome), end=False)
        elif outcome:
            fixed[path] = plan.lessons[path]
            say("\n".join(terminal.correction(f) for f in review.findings if f.edits))
    if fixed:
        # The verdict is that of the files as they now stand.
        again = Plan(fixed, plan.jobs)
        rechecked = _check(again)
        reviews.update(zip(fixed, rechecked, strict=True))
        for root, group in again.by_root(rechecked).items():
            refresh_ties(group, root)
    elif not diff:
        say("Nothing was changed.")
    # Under --diff the patch has the standard output to itself, so that it can be applied.
    with redirect_stdout(sys.stderr if diff else sys.stdout):
        sys.exit(int(show_findings(list(reviews.values()), plan.strictness)))


@main.command()
@_running
def acknowledge(paths: Sequence[Path], **given: Any) -> None:
    """Record today's faults as known, so that only new ones fail."""
    from lessoncheck.stores.known import acknowledged, load_known, save_known

    plan = plan_check(paths, given)
    for root, reviews in plan.by_root(_check(plan)).items():
        known = acknowledged(reviews, load_known(root))
        save_known(known)
        faults = sum(map(len, known.faults.values()))
        say(f"{terminal.count(faults, 'known fault')} in {one_line(str(known.path))}")


def _check(plan: Plan, *, twice: bool = False) -> list[Review]:
    from lessoncheck.run.schedule import head_start

    with head_start(plan.lessons.values()), progress_bar("Lessons") as progress:
        from lessoncheck.pipeline import check_lessons  # while IPython starts elsewhere

        return check_lessons(plan.lessons, jobs=plan.jobs, progress=progress, twice=twice)
