"""Turn the verdicts on a lesson's numbers into findings, and into ties for the lock."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import cast

from lessoncheck.model.finding import Finding, Kind, Reads, Replacement
from lessoncheck.model.lesson import Code, Lesson, Place, Prose, Table
from lessoncheck.model.run import Run
from lessoncheck.rules.numbers.arithmetic import Equation, equations_in
from lessoncheck.rules.numbers.mentions import Mention, mentions_in
from lessoncheck.rules.numbers.number_evidence import NumberEvidence
from lessoncheck.rules.numbers.pin_suggestions import suggested_pin, variables_at
from lessoncheck.rules.numbers.pin_syntax import Pin, pins_in
from lessoncheck.rules.numbers.pin_verdicts import judge_pin
from lessoncheck.rules.numbers.results_in_view import RunResults
from lessoncheck.rules.numbers.roles import REACH
from lessoncheck.rules.numbers.stale import judge, ties_after
from lessoncheck.source.names import names_in
from lessoncheck.stores.lock import Lock, Tie
from lessoncheck.text.markup import is_text, visible
from lessoncheck.text.numbers import Number

Key = tuple[int, int]  # a block, and an offset in its text
_RULES = {"arithmetic": "arithmetic", "history": "stale-number", "pin": "pin"}  # by basis


def prose_findings(lesson: Lesson, run: Run, lock: Lock | None) -> list[Finding]:
    """One finding for each number that could be a result, from the best evidence on it."""
    return findings_against(lesson, RunResults(lesson, run), lock.ties_of(lesson) if lock else ())


def findings_against(
    lesson: Lesson, results: RunResults, ties: Sequence[Tie] = ()
) -> list[Finding]:
    """The same, from results that are already read: several wordings can share them."""
    judged = judge(mentions_in(lesson), results, ties)
    mentions = {_key(mention): mention for mention in judged}
    findings = dict(_unpinned(lesson, results, judged))
    pins = pins_in(lesson)
    for at, (pin, origin) in enumerate(zip(pins, _origins(results, pins), strict=True)):
        key = pin.block, pin.number.start if pin.number else -1 - at
        evidence = judge_pin(pin, mentions.get(key), results)
        finding = _finding(lesson, pin.block, pin.number or pin.place, evidence)
        edits = finding.edits
        if pin.echo and edits:
            edits += (replace(cast(Replacement, edits[0]), place=pin.echo),)
        reads = Reads(pin.after, names_in(pin.expression).read)
        findings[key] = replace(finding, origin=origin, reads=reads, edits=edits)
    return [findings[key] for key in sorted(findings)]


def relock(lesson: Lesson, run: Run, lock: Lock) -> Lock:
    """The lock with this lesson's ties brought up to date. A stale number keeps its old tie."""
    ties = ties_after(mentions_in(lesson), RunResults(lesson, run), lock.ties_of(lesson))
    pinned = {(pin.block, pin.number.start) for pin in pins_in(lesson) if pin.number}
    return lock.with_ties(lesson, (ties[m] for m in ties if _key(m) not in pinned))


def _key(mention: Mention) -> Key:
    return mention.block, mention.number.start


def _unpinned(
    lesson: Lesson, results: RunResults, judged: Mapping[Mention, NumberEvidence]
) -> Iterator[tuple[Key, Finding]]:
    """The findings on equations and on mentions. Of two on one number, the later stands."""
    sums: dict[Key, NumberEvidence | None] = {}  # an operand has no verdict of its own
    for index, equation in _equations(lesson):
        key = index, equation.stated.start
        sums |= {(index, number.start): None for number in equation.operands}
        sums[key] = equation.evidence
        yield key, _finding(lesson, index, equation.stated, equation.evidence)

    for mention, evidence in judged.items():
        key, number = _key(mention), mention.number
        if key in sums:
            if (both := _in_a_sum(sums[key], evidence)) is not None:
                yield key, _finding(lesson, mention.block, number, both)
        elif evidence.verdict != "unchecked":
            yield key, _finding(lesson, mention.block, number, evidence)
        elif mention.role != "setting" and (number.measured or number.digits >= 3):
            finding = _finding(lesson, mention.block, number, evidence)
            variables = variables_at(results.run, results.view(mention.block).passage)
            yield key, replace(finding, suggestion=suggested_pin(lesson, mention, variables))


def _equations(lesson: Lesson) -> Iterator[tuple[int, Equation]]:
    heading = lead_in = ""
    for index, block in enumerate(lesson.blocks):
        text = visible(block.text) if is_text(block) else ""
        yield from ((index, it) for it in equations_in(text, f"{heading} {lead_in}"))
        if isinstance(block, Prose) and block.heading:
            heading, lead_in = text[:REACH], ""
        elif text.rstrip().endswith(":") or isinstance(block, Code):
            lead_in = text[-REACH:]


def _in_a_sum(worked: NumberEvidence | None, printed: NumberEvidence) -> NumberEvidence | None:
    """What a printed result adds to the verdict on a number of an equation, if anything."""
    if worked is not None and worked.verdict == "wrong":
        if printed.verdict != "holds" or not printed.match:
            return None
        remark = f", but the code prints {printed.match.result.quoted}: check the operands"
        return replace(worked, method=worked.method + remark)
    if printed.verdict == "holds":
        return printed if worked is None else None
    # To correct a stale number alone would break the sum.
    return replace(printed, fixable=False) if printed.basis == "history" else None


def _finding(
    lesson: Lesson, index: int, subject: Number | Place, evidence: NumberEvidence
) -> Finding:
    """The finding on a number of a block, or on the place of a pin that binds none."""
    block, right = lesson.blocks[index], evidence.right
    stated = subject.text if isinstance(subject, Number) else None
    place = block.place(subject.start) if isinstance(subject, Number) else subject
    match = evidence.match if evidence.verdict != "unchecked" else None
    kind: Kind = "table" if isinstance(block, Table) else "number"
    return Finding(
        lesson=lesson.name,
        cell=place.cell,
        line=place.line,
        column=place.column,
        rule=_RULES.get(evidence.basis or "", kind),
        kind=kind,
        verdict=evidence.verdict,
        stated=stated,
        observed=match.result.text if match else evidence.observed or None,
        message=f"{evidence.method[0].upper()}{evidence.method[1:].rstrip('.')}.",
        basis=evidence.basis,
        origin=lesson.blocks[match.result.code].place() if match else None,
        suggestion=right and f"Write {right}.",
        edits=(Replacement(place, stated, right),) if stated and right and evidence.fixable else (),
    )


def _origins(results: RunResults, pins: list[Pin]) -> Iterator[Place | None]:
    """For each pin, the last cell before it that binds one of its names."""
    binders: dict[str, int] = {}
    done = 0
    for pin in pins:
        for index in results.order[done : pin.after]:
            binders |= dict.fromkeys(names_in(results.codes[index].source).bound, index)
        done = pin.after
        cells = [binders[name] for name in names_in(pin.expression).read if name in binders]
        yield results.codes[max(cells)].place() if cells else None
