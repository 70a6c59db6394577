"""Carry out `lessoncheck review`."""

from pathlib import Path

from lessoncheck.config import Plan
from lessoncheck.model.errors import UsageError
from lessoncheck.model.finding import Review
from lessoncheck.pipeline import check_lessons
from lessoncheck.report.console import one_line, progress_bar, say
from lessoncheck.review.exchange import REPLY, file_for, write_prompts
from lessoncheck.review.prompts import prompts_for
from lessoncheck.review.variables import variable_probes
from lessoncheck.run.recording import Recording


def export_prompts(plan: Plan, folder: Path, size: int) -> list[Review]:
    reviews, unwritten = _first_check(plan, {}), []
    for path, review in reviews.items():
        prompts = prompts_for(review, size)
        if not prompts:
            cause = review.findings[0].message if review.findings else "It is empty."
            say(one_line(f"{review.name}: no prompt. {cause}"))
            continue
        try:
            files = write_prompts(folder, path, prompts)
        except OSError as error:
            unwritten.append(f"{error.filename or folder} cannot be written: {error.strerror}.")
            continue
        for part, (file, prompt) in enumerate(zip(files, prompts, strict=True), 1):
            reply = file_for(folder, path, part, REPLY).name
            say(one_line(f"Wrote {file} ({len(prompt.text):,} characters), for {reply}"))
    if unwritten:
        raise UsageError("\n".join([*unwritten, "Give --prompts a folder of its own."]))
    say(
        one_line(
            f"Nothing was sent. Save each answer beside its prompt, then use --replies {folder}"
        )
    )
    return list(reviews.values())


def _first_check(plan: Plan, made: dict[Path, Recording]) -> dict[Path, Review]:
    with progress_bar("Lessons") as progress:
        reviews = check_lessons(
            plan.lessons, jobs=plan.jobs, progress=progress, made=made, probes=variable_probes
        )
    return dict(zip(plan.lessons, reviews, strict=True))
