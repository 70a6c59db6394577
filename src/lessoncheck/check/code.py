"""The findings on a lesson's code and shown outputs. Each cause is named once."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from lessoncheck.check.chance import Variation, variation_of
from lessoncheck.check.failures import failure_place, knock_ons
from lessoncheck.check.outputs.cell import compare_cell, manners_of, shows_failure
from lessoncheck.check.outputs.closeness import is_integer
from lessoncheck.check.outputs.finding import about_output, output_finding
from lessoncheck.check.outputs.text import Comparison, Manner
from lessoncheck.finding import Finding
from lessoncheck.lesson import Code, Lesson, Output, Place
from lessoncheck.run.records import Failure, Run

_ASKS_THE_MACHINE = re.compile(
    r"(?:help|np\.empty)\(.*\)|(?:print\(|hex\()*id\(\w+\)+|[\w.]+\?\??"
    r"|[!%] *(?:ls|pwd|lsmagic|watermark|date|which|nvidia-smi|pip (?:list|freeze|show))\b.*"
    r"|(?:print\()?(?:sys\.(?:version|executable)|(?:os\.getcwd|\w+\.show_versions)\(\))\)?"
)
_SETS_UP = re.compile(r"#|(?:import|from|%(?:re)?load_ext|%matplotlib) |$")
_FEW_WORDS = re.compile(r"[^\W\d]++(?:[ '-][^\W\d]++)++")
_REMEDIES = {
    "NameError": "Define it first or, if the page that hosts the lesson does, use --prelude.",
    "ModuleNotFoundError": "Install it beside lessoncheck or, if it has moved, update the import.",
    "FileNotFoundError": "If the lesson expects another folder, set `cwd` in pyproject.toml.",
}


@dataclass(frozen=True)
class _Case:
    """A lesson and its run, with what is known of the whole before any one cell is judged."""

    lesson: Lesson
    run: Run
    manners: Mapping[int, Manner]  # like the rest, by the index of a code block
    failures: Mapping[int, Failure]  # those that the lesson does not expect
    spoiled: Mapping[int, Place]
    variation: Variation
    cut_short: int | None


def run_findings(lesson: Lesson, run: Run) -> list[Finding]:
    codes = lesson.codes
    shown = {block.code: block for block in lesson.blocks if isinstance(block, Output)}
    ran = {n: code for n, code in codes.items() if run.executed and n in run.cells}
    failures = {
        n: failure
        for n, code in ran.items()
        if (failure := run.cells[n].failure)
        and not code.may_raise
        and not (n in shown and shows_failure(shown[n], failure.name))
    }
    spoiled = knock_ons(codes, failures)
    manners = manners_of(ran)
    sound = {n: c for n, c in ran.items() if n not in spoiled and not _describes_the_machine(c)}
    variation = variation_of(sound, run, manners)
    cut_short = max(ran) if ran and run.stopped and run.stopped.place else None
    case = _Case(lesson, run, manners, failures, spoiled, variation, cut_short)

    findings = [_failed(lesson, run.stopped, run.stopped.place)] if run.stopped else []
    if variation.random:
        findings.append(_irreproducible(lesson, ran, variation))
    for index, block in enumerate(lesson.blocks):
        if isinstance(block, Output):
            findings.append(_on_output(case, codes[block.code], index, block))
        elif isinstance(block, Code) and index != cut_short:
            has_own_news = index not in ran or index in failures
            if has_own_news or index not in shown:
                findings.append(_on_code(case, index, block))
    return findings


def _on_code(case: _Case, index: int, code: Code) -> Finding:
    if index not in case.manners:
        return _about_code(case.lesson, code, _why_not_run(code, case.run))
    failure = case.run.cells[index].failure
    if failure and index in case.failures:
        if index not in case.spoiled:
            return _raised(case.lesson, code, failure)
        return _about_code(case.lesson, code, f"{failure.name}: {_follows(case.spoiled[index])}")
    ended = f"It raised {failure.name}, as it may" if failure else "It ran without error"
    return _about_code(case.lesson, code, f"{ended}, and shows no output to compare.")


def _on_output(case: _Case, code: Code, index: int, output: Output) -> Finding:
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


def _why_not_compared(case: _Case, code: Code, output: Output) -> str | None:
    index = output.code
    if index not in case.manners:
        return _why_not_run(code, case.run)
    if index == case.cut_short:
        return "The run ended in this cell."
    if index in case.failures:
        return "Its code raised an exception."
    if code.ignore_output and not output.approximate:
        return f"Not compared: {code.ignore_output}."
    return "It differs from one run to the next." if index in case.variation.random else None


def _why_it_may_differ(
    case: _Case, code: Code, output: Output, comparison: Comparison
) -> str | None:
    index = output.code
    if output.approximate:
        return f"It differs, but {code.ignore_output}."
    if case.lesson.format == "plain" and _is_a_remark(comparison):
        return "These words are probably a remark on the output, which the page does not show."
    if index in case.spoiled:
        return f"It differs: {_follows(case.spoiled[index])}"
    if _describes_the_machine(code):
        return "It describes the author's machine."
    if index in case.variation.draws and _could_be_chance(comparison):
        return f"It depends on the unseeded call at {_spoken(case.variation.draws[index])}."
    return None


def _describes_the_machine(code: Code) -> bool:
    lines = [line.strip() for line in code.source.split("\n") if not _SETS_UP.match(line)]
    return bool(lines) and all(map(_ASKS_THE_MACHINE.fullmatch, lines))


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


def _irreproducible(lesson: Lesson, ran: Mapping[int, Code], variation: Variation) -> Finding:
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
    summary = f"{failure.name}: {failure.message.strip()}".partition("\n")[0].removesuffix(": ")
    return replace(
        _failed(lesson, failure, failure_place(code, failure)),
        observed=summary,
        message=summary,
        suggestion=_REMEDIES.get(failure.name),
    )


def _failed(lesson: Lesson, failure: Failure, place: Place | None) -> Finding:
    return Finding(
        lesson=lesson.name,
        cell=place.cell if place else None,
        line=place.line if place else None,
        kind="code" if place else "file",
        verdict="error",
        basis="run",
        observed=failure.name,
        message=f"{failure.name}: {failure.message}",
        detail=failure.traceback or None,
    )


def _why_not_run(code: Code, run: Run) -> str:
    if code.skip:
        return f"Not run: {code.skip}."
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
