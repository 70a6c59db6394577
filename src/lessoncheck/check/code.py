"""The findings on a lesson's code and shown outputs. Each cause is named once."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from lessoncheck.check.chance import clock_cells, unseeded_causes
from lessoncheck.check.failures import failure_place, knock_ons
from lessoncheck.check.outputs.align import Leniency
from lessoncheck.check.outputs.cell import (
    compare_cell,
    differ_in_durations,
    same_results,
    shows_failure,
)
from lessoncheck.check.outputs.clock import timing_patterns
from lessoncheck.check.outputs.closeness import is_integer
from lessoncheck.check.outputs.finding import about_output, output_finding
from lessoncheck.check.outputs.text import Comparison, Manner
from lessoncheck.finding import Finding
from lessoncheck.lesson import Code, Lesson, Output, Place
from lessoncheck.run.records import Failure, Run

_PRINTS_VERSIONS = re.compile(r"version|watermark", re.IGNORECASE)
_ASKS_THE_MACHINE = re.compile(r"help\(.*\)|[\w.]+\?\??|[!%] *(?:ls|pwd|lsmagic)\b.*|sys\.version")
_REMEDIES = {
    "NameError": "Define it first or, if the page that hosts the lesson does, use --prelude.",
    "ModuleNotFoundError": "Install it in the environment that lessoncheck runs in.",
    "FileNotFoundError": "If the lesson expects another folder, set `cwd` in pyproject.toml.",
}


@dataclass(frozen=True)
class _Variation:
    """How a run differs from its repeat, by the index of each code block."""

    timed: frozenset[int] = frozenset()
    random: tuple[int, ...] = ()
    draws: Mapping[int, Place] = field(default_factory=dict)  # the unseeded call behind a cell


def run_findings(lesson: Lesson, run: Run) -> list[Finding]:
    codes = {n: block for n, block in enumerate(lesson.blocks) if isinstance(block, Code)}
    outputs = {
        block.code: (n, block) for n, block in enumerate(lesson.blocks) if isinstance(block, Output)
    }
    ran = {n: code for n, code in codes.items() if run.executed and n in run.cells}
    failures = {
        n: failure
        for n, code in ran.items()
        if (failure := run.cells[n].failure)
        and not code.may_raise
        and not (n in outputs and shows_failure(outputs[n][1], failure.name))
    }
    spoiled = knock_ons(codes, failures)
    manner = Manner(
        timings=timing_patterns(lesson) if (ran and outputs) or run.repeat else (),
        uses_sklearn=any("sklearn" in code.source for code in ran.values()),
    )
    variation = _variation(ran, run, manner, spoiled)
    cut_short = max(ran) if ran and run.stopped and run.stopped.place else None

    findings = [_stopped(lesson, run.stopped)] if run.stopped else []
    if variation.random:
        findings.append(_irreproducible(lesson, ran, variation))
    for index, code in codes.items():
        excuse = None
        if code.skip or index not in ran:
            excuse = _why_not_run(code, run)
            findings.append(_about_code(lesson, code, excuse))
        elif index == cut_short:
            excuse = "The run ended in this cell."
        elif index in failures and index in spoiled:
            excuse = f"{failures[index].name}: {_follows(spoiled[index])}"
            findings.append(_about_code(lesson, code, excuse))
        elif index in failures:
            excuse = "Its code raised an exception."
            findings.append(_raised(lesson, code, failures[index]))
        elif index not in outputs:
            failure = run.cells[index].failure
            ended = f"It raised {failure.name}, as it may" if failure else "It ran without error"
            findings.append(_about_code(lesson, code, f"{ended}, and shows no output to compare."))
        if index in outputs:
            excuse = excuse or (code.ignore_output and f"Not compared: {code.ignore_output}")
            if excuse:
                findings.append(about_output(lesson, outputs[index][1], excuse))
            else:
                findings.append(
                    _compared(lesson, run, code, *outputs[index], manner, variation, spoiled)
                )
    return findings


def _compared(
    lesson: Lesson,
    run: Run,
    code: Code,
    index: int,
    output: Output,
    manner: Manner,
    variation: _Variation,
    spoiled: Mapping[int, Place],
) -> Finding:
    if output.code in variation.random:
        return about_output(lesson, output, "It differs from one run to the next.")
    manner = replace(
        manner,
        leniency=Leniency("NUMBER" in code.options, "NORMALIZE_WHITESPACE" in code.options),
        prints_versions=bool(_PRINTS_VERSIONS.search(code.source)),
    )
    cell = run.cells[output.code]
    is_timed = output.code in variation.timed
    unsteady = run.repeat.cells[output.code] if run.repeat and is_timed else None
    comparison = compare_cell(code, output, cell, manner, unsteady)
    if comparison.differences and output.code in spoiled:
        return about_output(lesson, output, f"It differs: {_follows(spoiled[output.code])}")
    if comparison.differences and _ASKS_THE_MACHINE.fullmatch(code.source.strip()):
        return about_output(lesson, output, "It describes the author's installation.")
    if output.code in variation.draws and _could_be_chance(comparison):
        cause = _spoken(variation.draws[output.code])
        return about_output(lesson, output, f"It depends on the unseeded call at {cause}.")
    finding = output_finding(lesson, index, output, cell, comparison)
    return replace(finding, edits=()) if is_timed and not comparison.numbers_only else finding


def _variation(
    ran: Mapping[int, Code], run: Run, manner: Manner, spoiled: Mapping[int, Place]
) -> _Variation:
    if run.repeat is None or run.stopped or run.repeat.stopped:
        return _Variation()
    again = run.repeat.cells
    varying = [
        index
        for index, code in ran.items()
        if index in again
        and index not in spoiled
        and not code.ignore_output
        and not (run.cells[index].failure and again[index].failure)
        and not same_results(run.cells[index], again[index], manner)
    ]
    if not varying:
        return _Variation()
    from_clock = clock_cells(ran)
    timed = frozenset(
        index
        for index in varying
        if index in from_clock or differ_in_durations(run.cells[index], again[index])
    )
    random = tuple(index for index in varying if index not in timed)
    if not random:
        return _Variation(timed)
    # A call counts only if something that it reaches varies.
    draws = unseeded_causes(ran, run)
    real = {draws[index] for index in random if index in draws}
    return _Variation(timed, random, {n: place for n, place in draws.items() if place in real})


def _could_be_chance(comparison: Comparison) -> bool:
    """Two random splits often give the same score, but a size or a shape does not vary at all."""
    return bool(comparison.differences) and all(
        d.kind != "shape" and d.observed and not is_integer(d.observed.text)
        for d in comparison.differences
    )


def _irreproducible(lesson: Lesson, ran: Mapping[int, Code], variation: _Variation) -> Finding:
    first = ran[variation.random[0]]
    varies = Place(first.cell, first.line)
    call = min(variation.draws.values(), default=None)
    place = call or varies
    cells = len(variation.random)
    return Finding(
        lesson=lesson.name,
        cell=place.cell,
        line=place.line,
        kind="code",
        verdict="suspect",
        basis="run",
        message=(
            f"The lesson is not reproducible: two runs differ in {cells} "
            f"{'cell' if cells == 1 else 'cells'}, first at {_spoken(varies)}."
            + (" This call is random and has no seed." if call else " No unseeded call was found.")
        ),
        suggestion=(
            "Give it a seed, such as random_state=0 or default_rng(0)."
            if call
            else "Seed whatever is random, and sort whatever comes from a set."
        ),
    )


def _raised(lesson: Lesson, code: Code, failure: Failure) -> Finding:
    place = failure_place(code, failure)
    summary = f"{failure.name}: {failure.message.strip()}".partition("\n")[0].removesuffix(": ")
    return Finding(
        lesson=lesson.name,
        cell=place.cell,
        line=place.line,
        kind="code",
        verdict="error",
        basis="run",
        observed=summary,
        message=summary,
        suggestion=_REMEDIES.get(failure.name),
        detail=failure.traceback or None,
    )


def _stopped(lesson: Lesson, stopped: Failure) -> Finding:
    place = stopped.place
    return Finding(
        lesson=lesson.name,
        cell=place.cell if place else None,
        line=place.line if place else None,
        kind="code" if place else "file",
        verdict="error",
        basis="run",
        observed=stopped.name,
        message=f"{stopped.name}: {stopped.message}",
        detail=stopped.traceback or None,
    )


def _why_not_run(code: Code, run: Run) -> str:
    if code.skip:
        return f"Not run: {code.skip}"
    if not run.executed:
        return "Not run: running is turned off (--no-run)."
    return f"Not run: the lesson ended early{f' ({run.stopped.name})' if run.stopped else ''}."


def _about_code(lesson: Lesson, code: Code, message: str) -> Finding:
    return Finding(
        lesson=lesson.name,
        cell=code.cell,
        line=code.line,
        kind="code",
        verdict="unchecked",
        message=message,
    )


def _follows(cause: Place) -> str:
    return f"a knock-on effect of {_spoken(cause)}, which failed or was skipped."


def _spoken(place: Place) -> str:
    return f"cell {place.cell}, line {place.line}" if place.cell else f"line {place.line}"
