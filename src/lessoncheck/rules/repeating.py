"""Decide whether a lesson's first run leaves a cause open, and how far a repeat must go."""

from collections.abc import Sequence
from math import inf

from lessoncheck.model.finding import Finding
from lessoncheck.model.rule import Case
from lessoncheck.rules.diagnosis import Diagnosis, diagnose
from lessoncheck.rules.outputs.compare_cell import compare_cell
from lessoncheck.rules.registry import RULES
from lessoncheck.rules.variation import SEEDS
from lessoncheck.text.closeness import is_integer
from lessoncheck.text.noise import without_durations


def for_first_repeat(case: Case, findings: Sequence[Finding]) -> int | None:
    """How many code blocks must run again to show what depends on chance. None for no repeat."""
    known = case.shared(diagnose)
    decided = _decided(findings, known)
    if not (decided or known.variation.exposed):
        return None
    first_slow = known.variation.first_slow
    first_draw = next((known.variation.positions[at] for at in known.variation.draws.cells), inf)
    positions = _exposed(known)
    for finding, position in decided:
        may_vary = finding.verdict in ("wrong", "suspect") and (
            first_draw <= position < first_slow  # data can flow in ways that the code does not show
            or _may_be_a_timing(finding)
            or known.behind(finding, known.variation.unsteady)
        )
        if may_vary or (known.is_drawn(finding) and not RULES[finding.rule].knows_causes):
            positions.append(position)
    return max(positions, default=None)


def for_further_repeats(case: Case, findings: Sequence[Finding]) -> int | None:
    """Seeds often give one result by luck, which must neither fail a lesson nor pass it."""
    known = case.shared(diagnose)
    variation = known.variation
    drawn = [(it, position) for it, position in _decided(findings, known) if known.is_drawn(it)]
    tied = [at for it, at in drawn if it.verdict == "wrong" or (it.reads and not it.unsteady)]
    if not (variation.varying or any(it.unsteady for it, _ in drawn)):
        tied += [*(variation.positions[at] for at in variation.exposed), *(at for _, at in drawn)]
    tied = [at for at in tied if at < variation.first_slow]
    tied += _late_mismatches(known, [at for it, at in drawn if it.tied])
    return max(filter(variation.is_repeated_to, tied), default=None)


def _late_mismatches(known: Diagnosis, of_findings: list[int]) -> list[int]:
    """Only for these does the clock have a say, so that a right lesson's verdict never varies."""
    variation = known.variation
    steady = {
        variation.positions[at]: at for at in variation.exposed if at not in variation.varying
    }
    return [
        position
        for position in {*of_findings, *steady}
        if position >= variation.first_slow and variation.was_quick(position)
        if position in of_findings or _fractions(known, steady[position])
    ]


def uses_hashes(case: Case, blocks: int) -> bool:
    """Whether the order of a set could show in so many code blocks."""
    variation = case.shared(diagnose).variation
    return any(variation.positions[at] <= blocks for at in variation.unsteady.cells)


# The hidden seeds of each round of repeats.
ROUNDS = {
    range(1, 2): for_first_repeat,
    range(2, 5): for_further_repeats,
    range(5, SEEDS): for_further_repeats,
}


def _decided(findings: Sequence[Finding], known: Diagnosis) -> list[tuple[Finding, int]]:
    placed = ((it, known.position_of(it)) for it in findings if it.verdict != "unchecked")
    return [(it, position) for it, position in placed if position is not None]


def _exposed(known: Diagnosis) -> list[int]:
    """A slow search that draws, and whose results differ from those shown, needs no more proof."""
    variation = known.variation
    exposed, positions = variation.exposed, variation.positions
    late = {at: _fractions(known, at) for at in exposed if positions[at] >= variation.first_slow}
    proven = {
        at
        for at, fractions in late.items()
        if fractions and (all(fractions) or not variation.was_quick(positions[at]))
    }
    if proven:
        exposed = [at for at in exposed if at not in late or (late[at] and at not in proven)]
    return [positions[at] for at in exposed]


def _fractions(known: Diagnosis, at: int) -> list[bool]:
    """For each difference in a cell, whether it is in a fraction. A size may well be constant."""
    if at not in known.shown or at in known.failures:
        return []
    code, cell = known.lesson.codes[at], known.run.cells[at]
    differences = compare_cell(code, known.shown[at], cell, known.allowances[at]).changes
    return [
        it.kind != "shape" and it.observed is not None and not is_integer(it.observed.text)
        for it in differences
    ]


def _may_be_a_timing(finding: Finding) -> bool:
    return bool(finding.detail and without_durations(finding.detail) != finding.detail)
