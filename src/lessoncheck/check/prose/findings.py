"""Turn the verdicts on a lesson's numbers into findings, and into ties for the lock."""

from collections.abc import Iterator
from dataclasses import replace

from lessoncheck.check.lock import Lock
from lessoncheck.check.prose.arithmetic import Equation, equations_in
from lessoncheck.check.prose.history import judge
from lessoncheck.check.prose.judgement import Judgement
from lessoncheck.check.prose.markup import is_rest_pin, visible
from lessoncheck.check.prose.mentions import Mention, mentions_in
from lessoncheck.check.prose.pins import pin_finding, pins_in
from lessoncheck.check.prose.scene import Stage
from lessoncheck.check.prose.suggest import suggested_pin, variable_probes, variables_at
from lessoncheck.finding import Finding, Replacement
from lessoncheck.lesson import Lesson, Prose, Table
from lessoncheck.numbers import Number
from lessoncheck.run.records import Probe, Run


def pin_probes(lesson: Lesson) -> tuple[Probe, ...]:
    """What to ask the running lesson: each pin's value, and variables to suggest new pins from."""
    return (*(pin.probe for pin in pins_in(lesson) if pin.number), *variable_probes(lesson))


def prose_findings(lesson: Lesson, run: Run, lock: Lock | None) -> list[Finding]:
    """One finding for each number that could be a result, from the best evidence on it."""
    stage = Stage(lesson, run)
    findings: dict[tuple[int, int], Finding] = {}
    operands = set()
    for index, equation in _equations(lesson):
        findings[index, equation.stated.start] = _equation_finding(lesson, index, equation)
        operands |= {(index, number.start) for number in equation.operands}

    verdicts = judge(mentions_in(lesson), stage, lock.ties_of(lesson) if lock else ())
    for mention, judgement in verdicts.judged.items():
        key = mention.block, mention.number.start
        if key in findings:
            wanted = judgement.basis == "history" and findings[key].verdict != "wrong"
            judgement = replace(
                judgement, fixable=False
            )  # the rest of the sum would be left behind
        elif judgement.verdict == "unchecked":
            wanted = key not in operands and _looks_like_a_result(mention)
        else:
            wanted = (
                key not in operands or judgement.basis == "history" or judgement.verdict == "holds"
            )
        if wanted:
            findings[key] = _finding(stage, mention, judgement)

    for at, pin in enumerate(pins_in(lesson)):
        key = pin.block, pin.number.start if pin.number else -1 - at
        finding = pin_finding(lesson, pin, run, stage.first_failure)
        if (
            finding.verdict != "unchecked"
            or key not in findings
            or not findings[key].fails(strict=True)
        ):
            findings[key] = finding
    return [findings[key] for key in sorted(findings)]


def relock(lesson: Lesson, run: Run, lock: Lock) -> Lock:
    """The lock with this lesson's ties brought up to date. A stale number keeps its old tie."""
    verdicts = judge(mentions_in(lesson), Stage(lesson, run), lock.ties_of(lesson))
    pinned = {(pin.block, pin.number.start) for pin in pins_in(lesson) if pin.number}
    ties = (tie for m, tie in verdicts.ties.items() if (m.block, m.number.start) not in pinned)
    return lock.with_ties(lesson, ties)


def _looks_like_a_result(mention: Mention) -> bool:
    return mention.role != "setting" and (mention.measured or mention.number.digits >= 3)


def _equations(lesson: Lesson) -> Iterator[tuple[int, Equation]]:
    for index, block in enumerate(lesson.blocks):
        if isinstance(block, Prose | Table) and not is_rest_pin(block.text):
            yield from ((index, equation) for equation in equations_in(visible(block.text)))


def _placed(lesson: Lesson, index: int, number: Number, judgement: Judgement) -> Finding:
    block = lesson.blocks[index]
    place = block.place(number.start)
    return Finding(
        lesson=lesson.name,
        cell=place.cell,
        line=place.line,
        column=place.column,
        kind="table" if isinstance(block, Table) else "number",
        verdict=judgement.verdict,
        stated=number.text,
        message=judgement.message,
        basis=judgement.basis,
    )


def _equation_finding(lesson: Lesson, index: int, equation: Equation) -> Finding:
    stated, observed = equation.stated, f"{equation.value:.10g}"
    message = f"{' '.join(equation.expression.split())} is {observed}"
    if stated.agrees(equation.value):
        judgement = Judgement("holds", message, "arithmetic")
    elif stated.cuts_short(equation.value) and not equation.excused:
        judgement = Judgement("suspect", f"{message}: cut short, not rounded", "arithmetic")
    elif equation.excused:
        judgement = Judgement("unchecked", f"{message}, but rounding or a unit may explain that")
    else:
        judgement = Judgement("wrong", message, "arithmetic")
    # No edit: the slip may as well be in an operand.
    suggestion = f"write {stated.rewrite(equation.value)}" if judgement.verdict == "wrong" else None
    return replace(
        _placed(lesson, index, stated, judgement), observed=observed, suggestion=suggestion
    )


def _finding(stage: Stage, mention: Mention, judgement: Judgement) -> Finding:
    lesson, number, match = stage.lesson, mention.number, judgement.match
    finding = _placed(lesson, mention.block, number, judgement)
    if judgement.verdict == "unchecked" or match is None:
        variables = variables_at(stage.run, stage.scene(mention.block).passage)
        return replace(finding, suggestion=suggested_pin(lesson, mention, variables))
    finding = replace(
        finding, observed=match.result.text, origin=lesson.blocks[match.result.code].place()
    )
    if number.agrees(match.value):
        return finding
    right = number.rewrite(match.value)
    edit = Replacement(lesson.blocks[mention.block].place(number.start), number.text, right)
    return replace(finding, suggestion=f"write {right}", edits=(edit,) if judgement.fixable else ())
