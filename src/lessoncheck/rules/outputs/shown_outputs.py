"""The rule for a shown output that is not what its code puts out."""

import re
from collections.abc import Iterator
from dataclasses import replace

from lessoncheck.model.finding import Finding
from lessoncheck.model.lesson import Code, Output
from lessoncheck.model.rule import Case, Rule
from lessoncheck.rules.diagnosis import (
    MOCKED,
    Diagnosis,
    describes_the_machine,
    diagnose,
    follows,
    why_not_run,
)
from lessoncheck.rules.outputs.allowances import Allowances
from lessoncheck.rules.outputs.compare_cell import compare_cell, text_of
from lessoncheck.rules.outputs.compare_text import Comparison, compare_text
from lessoncheck.rules.outputs.failed_cells import compare_failed
from lessoncheck.rules.outputs.output_findings import about_output, output_finding, unshown_output
from lessoncheck.rules.outputs.steady_lines import (
    IsSteady,
    printed_by,
    steady_in,
    with_chance_as_shown,
)
from lessoncheck.source.flow import statements
from lessoncheck.text.noise import has_substance, without_noise

_FITS = re.compile(r"\.fit\((?:[^()]|\([^()]*+\))*+\)\s*+(?:#.*)?$")
_FEW_WORDS = re.compile(r"[^\W\d]++(?:[ '-][^\W\d]++)++")


def _check(case: Case) -> Iterator[Finding]:
    for index, block in enumerate(case.lesson.blocks):
        if isinstance(block, Output):
            yield _on_output(case.shared(diagnose), case.lesson.codes[block.code], index, block)
        elif isinstance(block, Code) and block.groups and block.stage == "test":
            yield from _on_silent_test(case.shared(diagnose), index, block)


def _on_silent_test(case: Diagnosis, index: int, code: Code) -> Iterator[Finding]:
    """To Sphinx, a test that shows nothing says that its code puts out nothing."""
    if index in case.shown or index not in case.allowances or index == case.cut_short:
        return
    cell = case.run.cells[index]
    if cell.failure or code.ignore_output or index in case.after_failures.cells:
        return
    # `fit` returns its estimator, which a page need not show.
    echoes = code.session and not _FITS.search(code.source)
    kinds = ("stdout", "result") if echoes else ("stdout",)
    observed = text_of(part for part in cell.emissions if part.kind in kinds)
    if has_substance(without_noise(observed, case.allowances[index].timings)):
        yield unshown_output(case.lesson, code, observed)


def _on_output(case: Diagnosis, code: Code, index: int, output: Output) -> Finding:
    lesson, run, at = case.lesson, case.run, output.code
    if reason := _why_not_compared(case, code, output):
        return about_output(lesson, output, reason)
    if at in case.after_secrets.cells:
        output = replace(output, by_hand="it may hold a secret that the lesson has read")
    unsteady = case.variation.timed.get(at)
    before, after = (
        any(isinstance(block, Output) and block.code == at for block in lesson.blocks[n : n + 1])
        for n in (index - 1, index + 1)
    )
    allowed = replace(case.allowances[at], more_before=before, more_after=after)
    if at in case.failures or at == case.cut_short:
        return _beside_failure(case, index, output, allowed)
    comparison = compare_cell(code, output, run.cells[at], allowed, unsteady)
    if comparison.differences and (reason := _why_it_may_differ(case, code, output, comparison)):
        return about_output(lesson, output, reason)
    if at in case.variation.random and (comparison.differences or case.variation.random[at]):
        return _beside_chance(case, index, output, comparison, allowed)
    finding = output_finding(lesson, index, output, run.cells[at], comparison)
    return replace(finding, edits=()) if unsteady and not comparison.numbers_only else finding


def _beside_failure(case: Diagnosis, index: int, output: Output, allowed: Allowances) -> Finding:
    """It can be wrong in what it did put out, but it cannot hold."""
    at, comparison = output.code, compare_failed(case, output, allowed)
    is_own = not (output.approximate or describes_the_machine(case.lesson.codes[at]))
    if comparison.changes and is_own and not _is_a_remark(case, comparison):
        finding = output_finding(case.lesson, index, output, case.run.cells[at], comparison)
        return replace(finding, beside_failure=True, edits=(), suggestion=None)
    if at == case.cut_short:
        return about_output(case.lesson, output, "The run ended in this cell.")
    return about_output(case.lesson, output, "Its code raised an exception.")


def _beside_chance(
    case: Diagnosis, index: int, output: Output, comparison: Comparison, allowed: Allowances
) -> Finding:
    """Only the lines that chance has no part in can be wrong."""
    at, shown = output.code, comparison.shown
    observed = with_chance_as_shown(shown, comparison.observed, _steady_lines(case, at))
    rest = compare_text(shown, observed, allowed)
    if rest.differences and not any(it.failure for it in case.variation.random[at]):
        finding = output_finding(case.lesson, index, output, case.run.cells[at], rest)
        return replace(finding, edits=())
    cause = case.variation.naming(case.variation.calls_behind(at))
    return about_output(case.lesson, output, f"It depends on {cause}.")


def _steady_lines(case: Diagnosis, at: int) -> IsSteady:
    if others := case.variation.random[at]:
        texts = (text_of(cell.emissions) for cell in others)
        return steady_in(text_of(case.run.cells[at].emissions), texts)
    parts = list(statements(case.lesson.codes[at]))
    reached = [it for it in parts if (at, it.lines) in case.variation.draws.reached]
    return printed_by((it for it in parts if it not in reached), reached)


def _why_not_compared(case: Diagnosis, code: Code, output: Output) -> str | None:
    index = output.code
    if index not in case.allowances:
        return why_not_run(code, case.run)
    if code.ignore_output and not output.approximate:
        return f"Not compared: {code.ignore_output}."
    return MOCKED if index in case.mocked.cells else None


def _why_it_may_differ(
    case: Diagnosis, code: Code, output: Output, comparison: Comparison
) -> str | None:
    index = output.code
    if output.approximate:
        return f"It differs, but {code.ignore_output}."
    if _is_a_remark(case, comparison):
        return "These words are probably a remark on the output, which the page does not show."
    if causes := case.after_failures.cells.get(index):
        return f"It differs: {follows(causes[0])}"
    if describes_the_machine(code):
        return "It describes the author's machine."
    return None


def _is_a_remark(case: Diagnosis, comparison: Comparison) -> bool:
    """Nothing sets "not bad" apart from an output, except that the code prints only numbers."""
    words = case.lesson.format == "plain" and _FEW_WORDS.fullmatch(comparison.shown.strip())
    return bool(words and comparison.observed) and not any(map(str.isalpha, comparison.observed))


RULE = Rule(
    name="output",
    finds="A shown output that differs from what its code puts out.",
    matters="A reader who runs the code sees something else, and cannot tell who is mistaken.",
    example="The lesson shows `mean error: 0.839`, and the code prints `mean error: 0.834`.",
    check=_check,
    knows_causes=True,
    overrules=("exception",),  # its remark that a block shows nothing to compare
)
