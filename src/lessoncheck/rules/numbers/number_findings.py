"""Turn the verdicts on a lesson's numbers into findings, and into ties for the lock."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from lessoncheck.model.finding import Finding, Kind, Reads, Replacement
from lessoncheck.model.lesson import Lesson, Place, Table
from lessoncheck.model.run import Probe, Run
from lessoncheck.rules.numbers.arithmetic import equations_in
from lessoncheck.rules.numbers.judgement import Judgement
from lessoncheck.rules.numbers.mentions import Mention, mentions_in
from lessoncheck.rules.numbers.pin_suggestions import suggested_pin, variable_probes, variables_at
from lessoncheck.rules.numbers.pin_syntax import Pin, pins_in
from lessoncheck.rules.numbers.pin_verdicts import judge_pin
from lessoncheck.rules.numbers.results_in_view import Stage
from lessoncheck.rules.numbers.stale import judge
from lessoncheck.source.names import names_in
from lessoncheck.stores.lock import Lock, Tie
from lessoncheck.text.markup import is_text, visible
from lessoncheck.text.numbers import Number

Key = tuple[int, int]  # a block, and an offset in its text
_RULES = {"arithmetic": "arithmetic", "history": "stale-number", "pin": "pin"}  # by basis


def pin_probes(lesson: Lesson) -> tuple[Probe, ...]:
    """What to ask the running lesson: each pin's value, and variables to suggest new pins from."""
    return (*(pin.probe for pin in pins_in(lesson) if pin.number), *variable_probes(lesson))


def prose_findings(lesson: Lesson, run: Run, lock: Lock | None) -> list[Finding]:
    """One finding for each number that could be a result, from the best evidence on it."""
    return findings_against(lesson, Stage(lesson, run), lock.ties_of(lesson) if lock else ())


def findings_against(lesson: Lesson, stage: Stage, ties: Sequence[Tie] = ()) -> list[Finding]:
    """The same, from results that are already read: several wordings can share them."""
    judged = judge(mentions_in(lesson), stage, ties).judged
    mentions = {_key(mention): mention for mention in judged}
    findings = dict(_unpinned(lesson, stage, judged))
    pins = pins_in(lesson)
    for at, (pin, origin) in enumerate(zip(pins, _origins(stage, pins), strict=True)):
        key = pin.block, pin.number.start if pin.number else -1 - at
        finding = _pin_finding(lesson, pin, judge_pin(pin, mentions.get(key), stage))
        findings[key] = replace(
            finding, origin=origin, reads=Reads(pin.after, names_in(pin.expression).read)
        )
    return [findings[key] for key in sorted(findings)]


def relock(lesson: Lesson, run: Run, lock: Lock) -> Lock:
    """The lock with this lesson's ties brought up to date. A stale number keeps its old tie."""
    ties = judge(mentions_in(lesson), Stage(lesson, run), lock.ties_of(lesson)).ties
    pinned = {(pin.block, pin.number.start) for pin in pins_in(lesson) if pin.number}
    return lock.with_ties(lesson, (ties[m] for m in ties if _key(m) not in pinned))


def _key(mention: Mention) -> Key:
    return mention.block, mention.number.start


def _unpinned(
    lesson: Lesson, stage: Stage, judged: Mapping[Mention, Judgement]
) -> Iterator[tuple[Key, Finding]]:
    """The findings on equations and on mentions. Of two on one number, the later stands."""
    sums: dict[Key, Judgement | None] = {}  # an operand has no verdict of its own
    for index, block in enumerate(lesson.blocks):
        for equation in equations_in(visible(block.text)) if is_text(block) else ():
            key = index, equation.stated.start
            sums |= {(index, number.start): None for number in equation.operands}
            sums[key] = equation.judgement
            yield key, _finding(lesson, index, equation.stated, equation.judgement)

    for mention, judgement in judged.items():
        key = _key(mention)
        if key in sums:
            # In a sum only a stale number is news, and to correct it alone would break the sum.
            own = sums[key]
            if own and (own.verdict == "wrong" or judgement.verdict == "holds"):
                continue
            if judgement.basis == "history" or judgement.verdict == "holds":
                unfixed = replace(judgement, fixable=False)
                yield key, _finding(lesson, mention.block, mention.number, unfixed)
        elif judgement.verdict != "unchecked":
            yield key, _finding(lesson, mention.block, mention.number, judgement)
        elif mention.role != "setting" and (mention.measured or mention.number.digits >= 3):
            finding = _finding(lesson, mention.block, mention.number, judgement)
            variables = variables_at(stage.run, stage.scene(mention.block).passage)
            yield key, replace(finding, suggestion=suggested_pin(lesson, mention, variables))


def _finding(lesson: Lesson, index: int, number: Number, judgement: Judgement) -> Finding:
    place = lesson.blocks[index].place(number.start)
    match = judgement.match if judgement.verdict != "unchecked" else None
    right = judgement.right
    if match and not number.agrees(match.value):
        right = number.rewrite(match.value)
    return replace(
        _located(lesson, index, place, judgement),
        stated=number.text,
        observed=match.result.text if match else judgement.observed,
        origin=lesson.blocks[match.result.code].place() if match else None,
        suggestion=right and f"Write {right}.",
        edits=(Replacement(place, number.text, right),) if right and judgement.fixable else (),
    )


def _pin_finding(lesson: Lesson, pin: Pin, judgement: Judgement) -> Finding:
    if pin.number is None:
        return _located(lesson, pin.block, pin.place, judgement)
    finding = _finding(lesson, pin.block, pin.number, judgement)
    if pin.echo and judgement.right and finding.edits:
        echo = Replacement(pin.echo, pin.number.text, judgement.right)
        return replace(finding, edits=(*finding.edits, echo))
    return finding


def _located(lesson: Lesson, index: int, place: Place, judgement: Judgement) -> Finding:
    kind: Kind = "table" if isinstance(lesson.blocks[index], Table) else "number"
    return Finding(
        lesson=lesson.name,
        cell=place.cell,
        line=place.line,
        column=place.column,
        rule=_RULES.get(judgement.basis or "", kind),
        kind=kind,
        verdict=judgement.verdict,
        message=f"{judgement.message[0].upper()}{judgement.message[1:].rstrip('.')}.",
        basis=judgement.basis,
    )


def _origins(stage: Stage, pins: list[Pin]) -> Iterator[Place | None]:
    """For each pin, the last cell before it that binds one of its names."""
    binders: dict[str, int] = {}
    done = 0
    for pin in pins:
        for index in stage.order[done : pin.after]:
            binders |= dict.fromkeys(names_in(stage.codes[index].source).bound, index)
        done = pin.after
        cells = [binders[name] for name in names_in(pin.expression).read if name in binders]
        yield stage.codes[max(cells)].place() if cells else None
