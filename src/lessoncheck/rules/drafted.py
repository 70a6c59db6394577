"""Decide the checks that a language model drafted, for one review or saved among the claims."""

import ast
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from lessoncheck.claims.binding import Problem
from lessoncheck.claims.drafts import evaluating
from lessoncheck.claims.drafts.placing import Placed, UnplacedError, place
from lessoncheck.claims.drafts.quotes import Text, filled
from lessoncheck.claims.drafts.saved import DraftedClaim
from lessoncheck.claims.drafts.vetting import out_of_bounds
from lessoncheck.claims.ownership import claims_files
from lessoncheck.claims.restating import without_restated
from lessoncheck.claims.rewording import bindings_in
from lessoncheck.claims.stated import Stated, holes_with_numbers
from lessoncheck.model.check import Check
from lessoncheck.model.finding import Finding, Reads, Verdict
from lessoncheck.model.lesson import Lesson, Output
from lessoncheck.model.rule import Case
from lessoncheck.model.run import Failure, Probe
from lessoncheck.model.settings import Settings
from lessoncheck.rules.diagnosis import diagnose, follows
from lessoncheck.source.names import parse_cell
from lessoncheck.text.numbers import find_numbers
from lessoncheck.text.secrets import masker

_LONGEST = 600  # characters of what a test put out
_CONSTANT = "The test is constant: nothing in the lesson could change its outcome."
_NO_SANDBOX = "this system cannot keep drafted code apart"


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
        for binding in bindings_in(file, lesson, drafted=True)
        if isinstance(claim := binding.claim, DraftedClaim)
    }
    text = Text(lesson)
    for check in settings.checks:
        drafts.setdefault(check.id, _placed(check, lesson, text))
    vetted = [_vetted(draft) for draft in drafts.values()]
    return list(filter(None, map(_for_another_seed, vetted))) if settings.shift else vetted


def _placed(check: Check, lesson: Lesson, text: Text) -> Draft:
    if check.fault:
        return Draft(check, None, Problem("error", check.fault))
    try:
        return Draft(check, place(check, lesson, text), None)
    except UnplacedError as error:
        return Draft(check, None, Problem("error", str(error)))


def _for_another_seed(draft: Draft) -> Draft | None:
    """What is left of its test without the numbers of one run, which another seed must change."""
    if draft.problem or not (draft.placed and draft.check.test):
        return None
    numbers = find_numbers(draft.placed.passage, words=True)
    rest = without_restated(draft.check.test, numbers, holes_with_numbers(draft.placed.values))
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
        form, is_constant = placed.form, placed.form.is_constant
    except (SyntaxError, RecursionError) as error:
        return f"The test or its set-up is not Python: {error.args[0]}."
    if name := next(out_of_bounds(form.setup, form.test), None):
        return f"The test oversteps: it uses `{name}`, which a drafted test may not do."
    if is_constant:
        return _CONSTANT
    return None


def drafted_probes(lesson: Lesson, settings: Settings) -> Iterator[Probe]:
    function = f"{evaluating.__name__}:answer_in_sandbox"
    mib = min(evaluating.MIB, settings.memory // 4) if settings.memory else evaluating.MIB
    for draft in drafts_for(lesson, settings) if hasattr(os, "fork") else ():
        check, placed = draft.check, draft.placed
        if placed is None or draft.problem or check.test is None:
            continue
        question = evaluating.Question(
            test=draft.rest or check.test,
            setup=check.setup,
            values=placed.values,
            bounds=placed.bounds,
            about_rounding=placed.is_about_rounding,
            must_bite=not draft.rest,
            corrected=None if placed.corrected_cell else placed.corrected_values,
            replays=[],
            mib=mib,
        )
        # The search of a law has a seed of its own, so its draws call for no repeats.
        watched = None if "obeys" in placed.form.names else check.test
        yield Probe(check.id, placed.after, function, question, watched)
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


class _Ruling(NamedTuple):
    verdict: Verdict
    why: str
    is_opinion: bool = False
    suggests: bool = False  # the correction is still worth showing
    observed: str = ""
    reads: Reads | None = None


def drafted_findings(case: Case) -> list[tuple[Draft, Finding]]:
    drafts = drafts_for(case.lesson, case.settings)
    mask = masker(case.lesson) if drafts else str
    return [(it, _finding(it, _ruling(it, case), case.lesson, mask)) for it in drafts]


def _finding(draft: Draft, ruling: _Ruling, lesson: Lesson, mask: Callable[[str], str]) -> Finding:
    check, placed = draft.check, draft.placed
    where = placed.place(placed.found.start) if placed else None
    statement = filled(check.statement, placed.written if placed else {})
    told = [statement] * (ruling.verdict not in ("error", "unchecked"))
    told += [check.doubt or ""] * ruling.suggests
    sentences = [it if it[-1] in ".!?" else f"{it}." for it in told if it]
    return Finding(
        lesson=lesson.name,
        cell=where and where.cell,
        line=where and where.line,
        column=where and where.column,
        in_output=bool(placed and isinstance(placed.block, Output)),
        rule="claim",
        kind="claim",
        claim=check.id,
        verdict=ruling.verdict,
        stated=placed.passage if placed else check.quote,
        observed=mask(ruling.observed)[:_LONGEST] or None,
        message=" ".join([*sentences, mask(ruling.why)[:_LONGEST]]),
        basis="opinion" if ruling.is_opinion else "test",
        statement=statement or None,
        test=check.test,
        drafted=True,
        suggestion=placed.correction if placed and ruling.suggests else None,
        detail=f"Set-up:\n{check.setup}" if check.setup else None,
        reads=ruling.reads,
    )


def _ruling(draft: Draft, case: Case) -> _Ruling:
    placed, problem = draft.placed, draft.problem
    if placed and not case.run.executed and not (draft.saved and problem):
        ruling = _opinion(placed, "No test was run (--no-run).")
    elif problem:
        ruling = _Ruling(problem.verdict, problem.why)
    else:
        assert placed
        ruling = _by_its_test(placed, case, proven=draft.check.proven or bool(draft.rest))
    # A saved doubt has done its work once its passage is another.
    has_changed = problem or ruling.verdict == "error" or (placed and placed.corrected)
    if draft.saved and not draft.check.proven and has_changed and ruling.verdict != "holds":
        return _Ruling("unchecked", "The lesson has changed since a model doubted this passage.")
    return ruling


def _opinion(placed: Placed, why: str) -> _Ruling:
    if placed.corrected or not placed.check.is_doubt:
        return _Ruling("unchecked", why)
    return _Ruling("suspect", f"{why} This is a model's opinion.", is_opinion=True, suggests=True)


def _by_its_test(placed: Placed, case: Case, *, proven: bool) -> _Ruling:
    if placed.check.test is None:
        return _opinion(placed, "No test can settle it.")
    form, answer = placed.form.essence, case.run.answers.get(placed.check.id)
    reads = placed.reads
    if causes := case.shared(diagnose).after_failures.behind(reads.names, after=reads.after):
        return _opinion(placed, f"Its test was not decided: it may be {follows(causes[0])}")
    if answer is None:
        why = "the lesson stopped before it" if hasattr(os, "fork") else _NO_SANDBOX
        return _opinion(placed, f"Its test was not run: {why}.")
    if isinstance(answer, Failure):
        answer = {"broken": f"{answer.name}: {answer.message}"}
    if "broken" in answer:
        return _Ruling("error", f"The test gave no result: {answer['broken']}")
    if answer["constant"]:
        return _Ruling("error", _CONSTANT)
    if not proven and not (form.has_evidence and (form.reads or not answer["truth"])):
        if placed.check.is_doubt and not answer["truth"]:
            return _opinion(placed, "Its test only compares the text with the model's own value.")
        return _Ruling(
            "error", "The test compares the text with no value of the lesson or a library."
        )
    if hole := answer.get("ignored"):
        why = f"The test is true for other values of {{{hole}}} too."
        return _Ruling("suspect" if proven else "error", why)
    replay = case.run.answers.get(f"{placed.check.id}:corrected")
    is_mended = answer.get("mended") or (isinstance(replay, dict) and replay.get("mended"))
    if answer["truth"]:
        ruling = _Ruling("holds", "Its test is true.")
    elif is_mended:
        why = "Its test is false, and true once the correction is made."
        ruling = _Ruling("wrong", why, suggests=True)
    elif proven:
        ruling = _Ruling("wrong", "Its test is false.", suggests=bool(placed.corrected_cell))
    else:
        why = (
            "its correction does not make it true" if placed.correction else "it has no correction"
        )
        ruling = _Ruling("suspect", f"Its test is false, but {why}.", suggests=True)
    return ruling._replace(observed=answer["values"], reads=reads)
