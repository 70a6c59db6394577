"""The rule for a shown output that is not what its code puts out."""

import re
from collections.abc import Iterator
from dataclasses import replace

from lessoncheck.model.finding import Finding
from lessoncheck.model.lesson import Code, Output
from lessoncheck.model.rule import Case, Rule
from lessoncheck.rules.diagnosis import (
    Diagnosis,
    describes_the_machine,
    diagnose,
    follows,
    spoken,
    why_not_run,
)
from lessoncheck.rules.outputs.compare_cell import compare_cell
from lessoncheck.rules.outputs.compare_text import Comparison
from lessoncheck.rules.outputs.wording import about_output, output_finding
from lessoncheck.text.closeness import is_integer

_FEW_WORDS = re.compile(r"[^\W\d]++(?:[ '-][^\W\d]++)++")


def _check(case: Case) -> Iterator[Finding]:
    for index, block in enumerate(case.lesson.blocks):
        if isinstance(block, Output):
            yield _on_output(case.shared(diagnose), case.lesson.codes[block.code], index, block)


def _on_output(case: Diagnosis, code: Code, index: int, output: Output) -> Finding:
    lesson, run, at = case.lesson, case.run, output.code
    if reason := _why_not_compared(case, code, output):
        return about_output(lesson, output, reason)
    unsteady = run.repeat.cells[at] if run.repeat and at in case.variation.timed else None
    before, after = (
        any(isinstance(block, Output) and block.code == at for block in lesson.blocks[n : n + 1])
        for n in (index - 1, index + 1)
    )
    manner = replace(case.manners[at], more_before=before, more_after=after)
    comparison = compare_cell(code, output, run.cells[at], manner, unsteady)
    if comparison.differences and (reason := _why_it_may_differ(case, code, output, comparison)):
        return about_output(lesson, output, reason)
    finding = output_finding(lesson, index, output, run.cells[at], comparison)
    return replace(finding, edits=()) if unsteady and not comparison.numbers_only else finding


def _why_not_compared(case: Diagnosis, code: Code, output: Output) -> str | None:
    index = output.code
    if index not in case.manners:
        return why_not_run(code, case.run)
    if index == case.cut_short:
        return "The run ended in this cell."
    if index in case.failures:
        return "Its code raised an exception."
    if code.ignore_output and not output.approximate:
        return f"Not compared: {code.ignore_output}."
    return "It differs from one run to the next." if index in case.variation.random else None


def _why_it_may_differ(
    case: Diagnosis, code: Code, output: Output, comparison: Comparison
) -> str | None:
    index = output.code
    if output.approximate:
        return f"It differs, but {code.ignore_output}."
    if case.lesson.format == "plain" and _is_a_remark(comparison):
        return "These words are probably a remark on the output, which the page does not show."
    if index in case.spoiled:
        return f"It differs: {follows(case.spoiled[index])}"
    if describes_the_machine(code):
        return "It describes the author's machine."
    if index in case.variation.draws and _could_be_chance(comparison):
        return f"It depends on the unseeded call at {spoken(case.variation.draws[index])}."
    return None


def _is_a_remark(comparison: Comparison) -> bool:
    """Nothing sets "not bad" apart from an output, except that the code prints only numbers."""
    words = _FEW_WORDS.fullmatch(comparison.shown.strip())
    return bool(words and comparison.observed) and not any(map(str.isalpha, comparison.observed))


def _could_be_chance(comparison: Comparison) -> bool:
    """Two random splits often give the same score, but a size or a shape does not vary at all."""
    return all(
        d.kind != "shape" and d.observed and not is_integer(d.observed.text)
        for d in comparison.differences
    )


RULE = Rule(
    name="output",
    finds="A shown output that differs from what its code puts out.",
    matters="A reader who runs the code sees something else, and cannot tell who is mistaken.",
    example="The lesson shows `mean error: 0.839`, and the code prints `mean error: 0.834`.",
    check=_check,
)
