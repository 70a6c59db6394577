"""The `lessoncheck` command. Each command imports what it needs, so that starting is quick."""

import errno
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import click

from lessoncheck import course
from lessoncheck.config import Plan, changed_lessons, plan_check, validated_given
from lessoncheck.model.errors import UnreadableLessonError, UsageError
from lessoncheck.model.finding import Review, file_error
from lessoncheck.options import FILE, FLAG, FOLDER, ON_COMMAND_LINE, spelled
from lessoncheck.read import read_lesson
from lessoncheck.report import terminal
from lessoncheck.report.console import one_line, printable, progress_bar, say
from lessoncheck.report.destinations import write_reports
from lessoncheck.report.outcome import show_findings, show_next_steps, show_report

_Command = TypeVar("_Command", bound=Callable[..., None])
_ANY_PATH = click.Path(readable=False, path_type=Path)
_EXISTING_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
_PLACES = {
    FILE: click.Path(dir_okay=False, path_type=Path),
    FOLDER: click.Path(file_okay=False, path_type=Path),
}
_paths = click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=_ANY_PATH)
_verbose = click.option(
    "-v", "--verbose", is_flag=True, help="Show what is unchecked, and pins to add."
)


def _options(*uses: str) -> Callable[[_Command], _Command]:
    def decorate(command: _Command) -> _Command:
        for name, (value, text, use, *_) in reversed(ON_COMMAND_LINE.items()):
            if use in uses:
                typed = {"type": _PLACES.get(value, value.parse), "metavar": value.metavar}
                shape: Any = {"is_flag": True} if value is FLAG else typed
                command = click.option(f"--{spelled(name)}", help=text, **shape)(command)
        return command

    return decorate


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except UsageError as error:
            raise click.UsageError(printable(str(error))) from error
        except click.BadParameter as error:
            raise click.UsageError(printable(error.format_message()), error.ctx) from error
        except OSError as error:  # a full disk, say, leaves no folder for temporary files
            if error.errno == errno.EPIPE:
                raise
            cause = ": ".join(str(it) for it in (error.filename, error.strerror or error) if it)
            raise click.UsageError(printable(f"{cause}.")) from error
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
@_paths
@_options("running", "reporting", "checking")
@click.option("--changed", is_flag=True, help="Check only the lessons that these files touch.")
@_verbose
def check(paths: Sequence[Path], changed: bool, verbose: bool, **given: Any) -> None:
    """Run lessons and check their outputs, numbers and tables."""
    if changed and not (paths := changed_lessons(paths)):
        say("No lesson has changed.")
        return
    plan = plan_check(paths, given)
    reviews, project = _check(plan), course.project_reviews(plan)
    try:
        write_reports([*reviews, *project], json=plan.json, html=plan.html)
    finally:
        failed = show_findings(reviews, plan.strictness, project, verbose=verbose)
    _tell(course.record_claims(plan, accept=False))
    show_next_steps(plan, reviews, paths, given)
    show_report(plan.html)
    sys.exit(int(failed))


@main.command()
@_paths
@click.option("--model", metavar="NAME", help="Send the lessons to this model of the llm library.")
@click.option(
    "--prompts", type=_PLACES[FOLDER], metavar="DIR", help="Only write DIR/PATH.prompt.md."
)
@click.option(
    "--replies",
    type=_EXISTING_FOLDER,
    metavar="DIR",
    help="Decide the checks in DIR/PATH.reply.json.",
)
@click.option("--save", type=_PLACES[FOLDER], metavar="DIR", help="Keep the checks as claims.")
@click.option(
    "--part-size",
    type=click.IntRange(min=1000, max=10**8),
    default=300_000,  # about 90,000 tokens, which leaves a large model room for its reply
    metavar="CHARACTERS",
    help="Split a lesson that is longer than this.",
)
@_options("running", "reporting", "checking")
@_verbose
def review(
    paths: Sequence[Path],
    model: str | None,
    prompts: Path | None,
    replies: Path | None,
    save: Path | None,
    part_size: int,
    verbose: bool,
    **given: Any,
) -> None:
    """Have a language model draft checks, and decide them by running.

    Nothing is sent anywhere without --model. The exit status is 0 whatever is found.
    """
    if sum(map(bool, (model, prompts, replies))) != 1:
        raise UsageError("Give exactly one of --model NAME, --prompts DIR and --replies DIR.")
    if prompts and save:
        raise UsageError("--prompts decides nothing to save. Use --save with --replies or --model.")
    plan = plan_check(paths, given)
    from lessoncheck.review import command

    if model:
        outcome = command.from_model(plan, model, part_size, given["timeout"])
    elif replies:
        outcome = command.from_folder(plan, replies, part_size)
    elif prompts:
        command.export_prompts(plan, prompts, part_size)
        return
    command.conclude(plan, outcome, course.project_reviews(plan), save, verbose=verbose)


@main.command()
@click.option(
    "--lessons",
    type=_EXISTING_FOLDER,
    metavar="DIR",
    help="Read the stated values from the text of DIR/NAME.*",
)
@click.option("--errata", type=_PLACES[FILE], help="Write the faults to this file, as Markdown.")
@click.option("--only", metavar="ID", help="Decide this one claim, and print its evidence.")
@_options("reporting")
@_verbose
def audit(
    lessons: Path | None, errata: Path | None, only: str | None, verbose: bool, **given: Any
) -> None:
    """Decide the bundled claims about five introductory lessons."""
    from lessoncheck.audit.audit_command import run_audit

    sys.exit(int(run_audit(lessons, errata, only, validated_given(given), verbose=verbose)))


@main.command()
@click.argument("path", type=_ANY_PATH)
def outline(path: Path) -> None:
    """Show how a lesson was read: each block's kind and lines."""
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
@_paths
@_options("running")
def lock(paths: Sequence[Path], **given: Any) -> None:
    """Remember which result each prose number restates, in lessoncheck.lock."""
    plan = plan_check(paths, given, recording=True)
    done = course.record_claims(plan, accept=True)
    reviews = _check(plan)
    done += course.lock_plan(plan, reviews)
    failed = show_findings(reviews, plan.strictness, course.project_reviews(plan))
    _tell(done)
    sys.exit(int(failed))


@main.command()
@_paths
@_options("running")
@click.option("--diff", is_flag=True, help="Show the patch and change nothing.")
def fix(paths: Sequence[Path], diff: bool, **given: Any) -> None:
    """Correct the outputs and numbers that have one certain right value."""
    from lessoncheck.fixing import fix_plan

    plan = plan_check(paths, given, recording=True)
    reviews = fix_plan(plan, partial(_check, made={}), diff=diff)
    # Under --diff the patch has the standard output to itself, so that it can be applied.
    with redirect_stdout(sys.stderr if diff else sys.stdout):
        sys.exit(int(show_findings(reviews, plan.strictness, course.project_reviews(plan))))


@main.command()
@_paths
@_options("running")
def acknowledge(paths: Sequence[Path], **given: Any) -> None:
    """Record today's faults as known, so that only new ones fail."""
    plan = plan_check(paths, given, recording=True)
    _tell(course.acknowledge_plan(plan, _check(plan)))


def _tell(lines: Iterable[str]) -> None:
    for line in lines:
        say(one_line(line))


def _check(plan: Plan, **how: Any) -> list[Review]:
    with progress_bar("Lessons") as progress:
        return course.check_plan(plan, progress=progress, **how)
