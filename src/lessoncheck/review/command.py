"""Carry out `lessoncheck review`."""

import textwrap
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from lessoncheck.config import Plan
from lessoncheck.model.check import Check
from lessoncheck.model.errors import UsageError
from lessoncheck.model.finding import Finding, Review
from lessoncheck.pipeline import check_lessons
from lessoncheck.report.console import in_actions, one_line, progress_bar, say
from lessoncheck.report.destinations import write_reports
from lessoncheck.report.github import annotate
from lessoncheck.report.outcome import show_report
from lessoncheck.report.terminal import count, describe_all, verdict_counts
from lessoncheck.review.deciding import Decided, decide_replies
from lessoncheck.review.drafter import Drafter
from lessoncheck.review.exchange import REPLY, file_for, read_replies, read_reply, write_prompts
from lessoncheck.review.model_call import NoReplyError, find_model
from lessoncheck.review.prompts import Prompt, parts_of, prompts_for
from lessoncheck.review.reply import BadReplyError, Reply
from lessoncheck.review.saving import save_checks
from lessoncheck.review.variables import variable_probes
from lessoncheck.run.recording import Recording
from lessoncheck.text.secrets import masker

# For each lesson and each of its parts: the reply, or why there is none.
Replies = dict[Path, dict[int, Reply | str]]
_SILENCE = 300  # seconds; a reasoning model may think for minutes before it writes


@dataclass(frozen=True)
class Outcome:
    decided: Mapping[Path, Decided]
    replies: Replies
    remarks: tuple[str, ...] = ()


def export_prompts(plan: Plan, folder: Path, size: int) -> None:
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
    write_reports(list(reviews.values()), json=plan.json, html=plan.html)


def from_folder(plan: Plan, folder: Path, size: int) -> Outcome:
    replies = {path: read_replies(folder, path) for path in plan.lessons}
    decided = _decide(plan, replies, {})
    for path, parts in replies.items():
        for part in range(1, len(parts_of(decided[path].review, size)) + 1):
            if part not in parts:
                parts[part] = read_reply(file_for(folder, path, part, REPLY))
    return Outcome(decided, replies)


def from_model(plan: Plan, name: str, size: int, seconds: float | None) -> Outcome:
    drafter = Drafter(find_model(name), seconds or _SILENCE)
    made: dict[Path, Recording] = {}
    replies: Replies = {path: {} for path in plan.lessons}
    asked: list[tuple[Path, int, Prompt, str]] = []
    for path, review in _first_check(plan, made).items():
        prompts = prompts_for(review, size)
        for part, prompt in enumerate(prompts, 1):
            label = review.name + f", part {part} of {len(prompts)}" * (len(prompts) > 1)
            asked.append((path, part, prompt, label))
            try:
                replies[path][part] = drafter.draft(prompt, label, plan.lessons[path])
            except (NoReplyError, BadReplyError) as error:
                replies[path][part] = _masked(str(error), review)
    decided, remarks, is_mended = _decide(plan, replies, made), [], False
    for path, part, prompt, label in asked:
        reply = replies[path][part]
        if isinstance(reply, str) or not (faults := _repairable(reply, decided[path])):
            continue
        try:
            mended = drafter.repair(prompt, faults, label, plan.lessons[path])
        except (NoReplyError, BadReplyError) as error:
            remarks.append(f"{label}: not repaired: {_masked(str(error), decided[path].review)}")
        else:
            replies[path][part] = _with_mended(reply, faults, mended)
            is_mended |= bool(mended)
    if is_mended:
        decided = _decide(plan, replies, made)
    return Outcome(decided, replies, (*remarks, drafter.usage()))


def conclude(
    plan: Plan, outcome: Outcome, project: list[Review], save: Path | None, *, verbose: bool
) -> None:
    """Report and save. A report that cannot be written loses nothing else."""
    reviews, lines, reviewed = [], [], 0
    unreviewed: dict[str, list[str]] = {}  # by cause
    for path, decided in outcome.decided.items():
        review, parts = decided.review, outcome.replies[path]
        gaps = {n: it.removesuffix(".") for n, it in parts.items() if isinstance(it, str)}
        notes = []
        for part, cause in gaps.items():
            name = review.name + f", part {part}" * (len(parts) > 1)
            unreviewed.setdefault(cause, []).append(name)
            notes.append(_unreviewed(review, f"Not reviewed: {name}: {cause}."))
        reviews.append(
            replace(review, findings=(*notes, *review.findings, *decided.without_verdict))
        )
        lines += decided.summary() if len(gaps) < len(parts) else []
        reviewed += bool(review.lesson and parts and not gaps)
    lines += [f"Not reviewed: {'; '.join(names)}: {cause}." for cause, names in unreviewed.items()]
    try:
        if save:
            lines += filter(None, (save_checks(it, save) for it in outcome.decided.values()))
    finally:
        try:
            write_reports([*reviews, *project], json=plan.json, html=plan.html)
        finally:
            for review in (*(it.review for it in outcome.decided.values()), *project):
                for text in describe_all(review, strict=any(plan.strictness), verbose=verbose):
                    say(text)
            for line in (*lines, *outcome.remarks):
                say(one_line(line))
            findings = [it for review in (*reviews, *project) for it in review.findings]
            if in_actions():
                annotate((), [it for it in findings if it.fails(strict=True)])
            lessons = count(len(reviews), "lesson")
            say(f"Reviewed {reviewed} of {lessons}: {verdict_counts(findings)}.")
    show_report(plan.html)


def _unreviewed(review: Review, message: str) -> Finding:
    """So that a report does not pass for a review that found nothing."""
    return Finding(
        lesson=review.name, rule="unreadable", kind="file", verdict="unchecked", message=message
    )


def _masked(cause: str, review: Review) -> str:
    """A provider's error may quote the key, or be a whole web page."""
    cause = masker(review.lesson)(cause) if review.lesson else cause
    return textwrap.shorten(cause, 500)


def _repairable(reply: Reply, decided: Decided) -> dict[Check, str]:
    """With the reasons."""
    broken = ((check, it.message) for check, it in decided.undecided if it.verdict == "error")
    return {check: reason for check, reason in broken if check in reply}


def _with_mended(reply: Reply, faults: Collection[Check], mended: Reply) -> Reply:
    """A faulty check stays, and is counted, unless one with its quote or statement replaces it."""
    mended = tuple(it for it in mended if not it.fault)
    words = {text for it in mended for text in (it.quote, it.statement) if text}
    gone = {it.id for it in faults if words & {it.quote, it.statement}}
    return tuple(
        {it.id: it for it in (*mended, *(it for it in reply if it.id not in gone))}.values()
    )


def _decide(plan: Plan, replies: Replies, made: dict[Path, Recording]) -> dict[Path, Decided]:
    whole = {
        path: sum((it for it in parts.values() if not isinstance(it, str)), ())
        for path, parts in replies.items()
    }
    with progress_bar("Deciding") as progress:
        return decide_replies(plan.lessons, whole, jobs=plan.jobs, progress=progress, made=made)


def _first_check(plan: Plan, made: dict[Path, Recording]) -> dict[Path, Review]:
    with progress_bar("Lessons") as progress:
        reviews = check_lessons(
            plan.lessons, jobs=plan.jobs, progress=progress, made=made, probes=variable_probes
        )
    return dict(zip(plan.lessons, reviews, strict=True))
