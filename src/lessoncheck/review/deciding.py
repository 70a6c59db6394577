"""Decide the checks of replies, and tell those with a verdict from those without."""

import textwrap
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from lessoncheck.claims.drafts.placing import Placed
from lessoncheck.model.check import Check
from lessoncheck.model.finding import Finding, Review
from lessoncheck.model.lesson import Output
from lessoncheck.model.rule import Case
from lessoncheck.model.settings import Settings
from lessoncheck.pipeline import check_lessons
from lessoncheck.report.console import one_line
from lessoncheck.report.terminal import count
from lessoncheck.review.reply import Reply
from lessoncheck.rules.drafted import drafted_findings


@dataclass(frozen=True)
class Decided:
    review: Review  # with the findings of the built-in rules
    verdicts: tuple[tuple[Placed, Finding], ...] = ()
    undecided: tuple[tuple[Check, Finding], ...] = ()  # an `error` if the fault is the check's own
    repeated: int = 0  # dropped, since a rule or a saved claim reports them

    @property
    def without_verdict(self) -> tuple[Finding, ...]:
        """For the reports, which count them. They say nothing about the lesson."""
        return tuple(
            replace(it, verdict="unchecked", basis=None, message=f"No verdict: {it.message}")
            for _, it in self.undecided
        )

    def summary(self) -> list[str]:
        total = len(self.verdicts) + len(self.undecided) + self.repeated
        counts = f"{len(self.verdicts)} decided, {len(self.undecided)} with no verdict"
        counts += f", {self.repeated} reported already" * bool(self.repeated)
        lines = [f"{self.review.name}: {count(total, 'drafted check')}: {counts}."]
        for check, finding in self.undecided:
            quote = textwrap.shorten(check.quote, 60, placeholder="...")
            lines.append(f'  no verdict on "{quote}": {" ".join(finding.message.split())}')
            if check.doubt:
                lines.append(f"    The model's doubt: {check.doubt}")
        return list(map(one_line, lines))


def decide_replies(
    lessons: Mapping[Path, Settings], replies: Mapping[Path, Reply], **how: Any
) -> dict[Path, Decided]:
    """Check every lesson, with the checks of its reply. `how` is for `check_lessons`."""
    lessons = {path: replace(it, checks=replies[path]) for path, it in lessons.items()}
    return dict(
        zip(lessons, map(_sorted_out, check_lessons(lessons, **how), lessons.values()), strict=True)
    )


def _sorted_out(review: Review, settings: Settings) -> Decided:
    reported = {it.claim: it for it in review.findings if it.drafted}
    if not (review.lesson and review.run and reported):
        return Decided(review)
    faults = [it for it in review.findings if not it.drafted and it.is_problem]
    verdicts, undecided, dropped = [], [], set()
    # As the rule gave them: before `ignore` or chance had a say.
    for draft, own in drafted_findings(Case(review.lesson, review.run, settings)):
        check, placed = draft.check, draft.placed
        if draft.saved:
            continue
        if placed is None or own.verdict in ("error", "unchecked"):
            undecided.append((check, own))
            dropped.add(check.id)
        elif own.verdict != "holds" and any(_reports(fault, placed) for fault in faults):
            dropped.add(check.id)
        elif check.id in reported:
            verdicts.append((placed, reported[check.id]))
    findings = tuple(it for it in review.findings if not (it.drafted and it.claim in dropped))
    repeated = len(settings.checks) - len(verdicts) - len(undecided)
    return Decided(replace(review, findings=findings), tuple(verdicts), tuple(undecided), repeated)


def _reports(fault: Finding, placed: Placed) -> bool:
    """Whether a finding is about the quoted passage, and about the part of it that is doubted."""
    start, end = placed.place(placed.found.start), placed.place(placed.found.end)
    in_output = start.cell is not None and isinstance(placed.block, Output)
    if (fault.cell, fault.in_notebook_output) != (start.cell, in_output) or fault.line is None:
        return False
    if fault.column is None or not fault.stated:
        return start.line <= fault.line <= end.line
    first, last = (fault.line, fault.column), (fault.line, fault.column + len(fault.stated))
    if not (first < end[1:] and last > start[1:]):
        return False
    stays = fault.stated in placed.passage and fault.stated in (placed.correction or "")
    return not stays
