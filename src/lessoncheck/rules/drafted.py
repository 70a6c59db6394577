"""Decide the checks that a language model drafted, for one review or saved among the claims."""

import ast
import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from lessoncheck.claims.authors_claims import bindings_in
from lessoncheck.claims.binding import Problem
from lessoncheck.claims.drafts import trial
from lessoncheck.claims.drafts.placing import Placed, UnplacedError, place
from lessoncheck.claims.drafts.quotes import Text, filled
from lessoncheck.claims.drafts.saved import DraftedClaim
from lessoncheck.claims.drafts.vetting import out_of_bounds
from lessoncheck.claims.ownership import claims_files
from lessoncheck.claims.restating import without_restated
from lessoncheck.claims.stated import Stated
from lessoncheck.model.check import Check
from lessoncheck.model.finding import Finding, Reads, Verdict
from lessoncheck.model.lesson import Lesson
from lessoncheck.model.rule import Case
from lessoncheck.model.run import Failure, Probe
from lessoncheck.model.settings import Settings
from lessoncheck.rules.diagnosis import diagnose, follows
from lessoncheck.source.names import parse_cell
from lessoncheck.text.numbers import find_numbers
from lessoncheck.text.secrets import masker

_LONGEST = 600  # characters of what a test put out


@dataclass(frozen=True)
class Draft:
    check: Check
    placed: Placed | None
    problem: Problem | None  # `error` for a check that can give no verdict
    saved: bool = False
    rest: str | None = None  # under `--reseed`, the part of its test that is tried


def drafts_for(lesson: Lesson, settings: Settings) -> list[Draft]:
    """The saved checks, then those of this review that are not among them."""
    files = claims_files(lesson, settings.claims) if settings.claims else []
    drafts = {
        claim.id: Draft(claim.check, claim.placed, binding.problem, saved=True)
        for file in files
        for binding in bindings_in(file, lesson)
        if isinstance(claim := binding.claim, DraftedClaim)
    }
    text = Text.of(lesson)
    for check in settings.checks:
        try:
            drafts.setdefault(check.id, Draft(check, place(check, lesson, text), None))
        except UnplacedError as error:
            drafts.setdefault(check.id, Draft(check, None, Problem("error", str(error))))
    vetted = [_vetted(draft) for draft in drafts.values()]
    return list(filter(None, map(_for_another_seed, vetted))) if settings.shift else vetted


def _for_another_seed(draft: Draft) -> Draft | None:
    """What is left of its test without the numbers of one run, which another seed must change."""
    if draft.problem or not (draft.placed and draft.check.test):
        return None
    values = draft.placed.values.items()
    holes = {name for name, it in values if all(item.number for item in Stated("", it))}
    numbers = find_numbers(draft.placed.passage, words=True)
    rest = without_restated(draft.check.test, numbers, holes)
    return replace(draft, rest=rest) if rest else None


def _vetted(draft: Draft) -> Draft:
    why = draft.placed and not draft.problem and _objection(draft.placed)
    return replace(draft, problem=Problem("error", why)) if why else draft


def _objection(placed: Placed) -> str | None:
    if Stated("", placed.passage).number:
        return "The quote needs some words beside its number."
    if placed.check.test is None:
        return None
    try:
        form = placed.form
    except SyntaxError as error:
        return f"The test or its set-up is not Python: {error.msg}."
    if name := next(out_of_bounds(form.setup, form.test), None):
        return f"The test oversteps: it uses `{name}`, which a drafted test may not do."
    if form.is_constant:
        return "The test is constant: nothing in the lesson could change its outcome."
    return None


def drafted_probes(lesson: Lesson, settings: Settings) -> Iterator[Probe]:
    function = f"{trial.__name__}:answer_in_sandbox"
    mib = min(trial.MIB, settings.memory // 4) if settings.memory else trial.MIB
    for draft in drafts_for(lesson, settings) if hasattr(os, "fork") else ():
        check, placed = draft.check, draft.placed
        if placed is None or draft.problem or check.test is None:
            continue
        question = trial.Question(
            test=draft.rest or check.test,
            setup=check.setup,
            values=placed.values,
            bounds=placed.bounds,
            alters_holes=not draft.rest,
            corrected=None if placed.corrected_cell else placed.corrected_values,
            replays=[],
            mib=mib,
        )
        yield Probe(check.id, placed.after, function, question, check.test)
        cell = None if check.proven or draft.rest else placed.corrected_cell
        if cell and _stays_in_bounds(placed, cell):
            codes = list(lesson.codes.values())[: placed.after]
            before = sum(at < placed.index for at in lesson.codes)
            own, *later = (code.source for code in codes[before:] if not code.skip)
            replay = question.copy()
            replay["replays"] = [[own, *later], [cell, *later]]
            replay["corrected"] = placed.corrected_values
            yield Probe(f"{check.id}:corrected", before, function, replay)


def _stays_in_bounds(placed: Placed, corrected: str) -> bool:
    was, now = (
        list(out_of_bounds(parse_cell(it) or ast.Pass())) for it in (placed.block.text, corrected)
    )
    return len(now) <= len(was)


def drafted_findings(case: Case) -> list[tuple[Draft, Finding]]:
    drafts = drafts_for(case.lesson, case.settings)
    mask = masker(case.lesson) if drafts else str
    findings = (_finding(draft, case) for draft in drafts)
    return [
        (draft, replace(it, observed=it.observed and mask(it.observed), message=mask(it.message)))
        for draft, it in zip(drafts, findings, strict=True)
    ]


def _finding(draft: Draft, case: Case) -> Finding:
    check, placed = draft.check, draft.placed
    where = placed.place(placed.found.start) if placed else None
    statement = filled(check.statement, placed.written if placed else {})
    base = Finding(
        lesson=case.lesson.name,
        cell=where and where.cell,
        line=where and where.line,
        column=where and where.column,
        rule="claim",
        kind="claim",
        claim=check.id,
        verdict="unchecked",
        stated=placed.passage if placed else check.quote,
        message="",
        basis="test",
        statement=statement or None,
        test=check.test,
        drafted=True,
        detail=(check.setup and f"Set-up:\n{check.setup}") or None,
    )

    def judged(verdict: Verdict, why: str, **more: Any) -> Finding:
        doubt = check.doubt if verdict in ("wrong", "suspect") and not is_mended else None
        told = why if verdict in ("error", "unchecked") else _sentences(statement, doubt, why)
        return replace(base, verdict=verdict, message=told, **more)

    def opinion(why: str, **more: Any) -> Finding:
        if is_mended or not check.is_doubt:
            return judged("unchecked", why)
        why = f"This is a model's opinion. {why}"
        return judged("suspect", why, basis="opinion", suggestion=correction, **more)

    correction = placed and placed.correction
    is_mended = bool(placed and placed.corrected)
    if draft.saved and not check.proven and draft.problem and draft.problem.verdict == "suspect":
        return judged("unchecked", "The passage has changed since a model doubted it.")
    if placed and not case.run.executed and not (draft.saved and draft.problem):
        return opinion("No test was run (--no-run).")
    if draft.problem or placed is None:
        assert draft.problem
        return judged(draft.problem.verdict, draft.problem.why)
    if check.test is None:
        return opinion("The passage has been corrected." if is_mended else "It has no test.")
    answer = case.run.answers.get(check.id)
    names = placed.form.reads
    reads = Reads(placed.after, None if "plots" in names else names)
    if why := _why_not_tested(replace(base, reads=reads), answer, case):
        return opinion(why)
    if isinstance(answer, Failure):
        answer = {"broken": f"it ended with {answer.name}: {answer.message}"}
    assert answer
    if "broken" in answer:
        return judged("error", f"The test gave no result: {answer['broken'][:_LONGEST]}")
    base = replace(base, observed=answer["values"][:_LONGEST] or None)
    if not answer["truth"] and not placed.form.has_evidence:
        return opinion("Its test only compares the text with the model's own value.")
    if answer["truth"] and not (placed.form.has_evidence and names):
        return judged(
            "error", "The test compares the text with nothing of the lesson or a library."
        )
    if answer["truth"] and answer["ignored"]:
        return judged("error", f"The test is true for other values of {{{answer['ignored']}}} too.")
    base = replace(base, reads=reads)
    if answer["truth"]:
        return judged("holds", "Its test is true.")
    replay = case.run.answers.get(f"{check.id}:corrected")
    if answer.get("mended") or (isinstance(replay, dict) and replay.get("mended")):
        why = "Its test is false, and true once the correction is made."
        return judged("wrong", why, suggestion=correction)
    if check.proven or draft.rest:
        return judged(
            "wrong", "Its test is false.", suggestion=placed.corrected_cell and correction
        )
    if is_mended:
        return judged("unchecked", "The passage has been corrected.")
    why = "the correction does not make it true" if correction else "there is no correction to try"
    return judged("suspect", f"Its test is false, but {why}.", suggestion=correction)


def _why_not_tested(finding: Finding, answer: object, case: Case) -> str | None:
    known = case.shared(diagnose)
    if causes := known.behind(finding, known.after_failures):
        return f"Its test was not decided: it may be {follows(causes[0])}"
    if answer is not None:
        return None
    if not hasattr(os, "fork"):
        return "Its test was not run: this system cannot keep drafted code apart."
    return "Its test was not run: the lesson stopped before it."


def _sentences(*parts: str | None) -> str:
    return " ".join(it if it[-1] in ".!?" else f"{it}." for it in parts if it)
