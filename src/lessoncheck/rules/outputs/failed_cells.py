"""Compare what a cell put out although it failed, so that the failure hides no other change."""

from dataclasses import replace

from lessoncheck.model.lesson import Output
from lessoncheck.rules.diagnosis import Diagnosis
from lessoncheck.rules.outputs.allowances import Allowances
from lessoncheck.rules.outputs.compare_cell import shown_results, text_of
from lessoncheck.rules.outputs.compare_text import Comparison, compare_text
from lessoncheck.rules.outputs.steady_lines import printed_by, with_lines_reprinted
from lessoncheck.source.flow import stands_at, statements


def compare_failed(case: Diagnosis, output: Output, allowed: Allowances) -> Comparison:
    """All up to the exception or, where some of that may differ anyway, the labelled lines."""
    at, code, cell = output.code, case.lesson.codes[output.code], case.run.cells[output.code]
    printed = text_of(part for part in cell.emissions if part.kind != "error")
    shown = shown_results(code, output, cell)
    parts = list(statements(code))
    raised = cell.failure if at != case.cut_short else None
    if raised:
        ends = (n for n, it in enumerate(parts, 1) if stands_at(it, code, raised.place))
        parts = parts[: next(ends, len(parts))]
    spreads = (case.after_failures, case.variation.draws, case.variation.unsteady)
    doubtful = [part for part in parts if any((at, part.lines) in it.reached for it in spreads)]
    if raised and not doubtful and not cell.failed_command:
        return compare_text(shown, printed, replace(allowed, cut_short=True))
    is_steady = printed_by((it for it in parts if it not in doubtful), doubtful)
    return compare_text(shown, with_lines_reprinted(shown, printed, is_steady), allowed)
