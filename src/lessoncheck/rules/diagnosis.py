"""What is known of a whole run before any one cell is judged: what failed, and what varies."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from lessoncheck.model.lesson import Code, Lesson, Output, Place
from lessoncheck.model.rule import Case
from lessoncheck.model.run import Failure, Run
from lessoncheck.rules.knock_on import knock_ons
from lessoncheck.rules.outputs.compare_cell import manners_of, shows_failure
from lessoncheck.rules.outputs.compare_text import Manner
from lessoncheck.rules.variation import Variation, variation_of

_ASKS_THE_MACHINE = re.compile(
    r"(?:help|np\.empty)\(.*\)|(?:print\(|hex\()*id\(\w+\)+|[\w.]+\?\??"
    r"|[!%] *(?:ls|pwd|lsmagic|watermark|date|which|nvidia-smi|pip (?:list|freeze|show))\b.*"
    r"|(?:print\()?(?:sys\.(?:version|executable)|(?:os\.getcwd|\w+\.show_versions)\(\))\)?"
)
_SETS_UP = re.compile(r"#|(?:import|from|%(?:re)?load_ext|%matplotlib) |$")


@dataclass(frozen=True)
class Diagnosis:
    lesson: Lesson
    run: Run
    manners: Mapping[int, Manner]  # of the cells that ran; like the rest, by the block's index
    failures: Mapping[int, Failure]  # those that the lesson does not expect
    spoiled: Mapping[int, Place]
    variation: Variation
    cut_short: int | None


def diagnose(case: Case) -> Diagnosis:
    lesson, run, codes = case.lesson, case.run, case.lesson.codes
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
    sound = {n: c for n, c in ran.items() if n not in spoiled and not describes_the_machine(c)}
    variation = variation_of(sound, run, manners)
    cut_short = max(ran) if ran and run.stopped and run.stopped.place else None
    return Diagnosis(lesson, run, manners, failures, spoiled, variation, cut_short)


def describes_the_machine(code: Code) -> bool:
    lines = [line.strip() for line in code.source.split("\n") if not _SETS_UP.match(line)]
    return bool(lines) and all(map(_ASKS_THE_MACHINE.fullmatch, lines))


def why_not_run(code: Code, run: Run) -> str:
    if code.skip:
        return f"Not run: {code.skip}."
    if not run.executed:
        return "Not run: running is turned off (--no-run)."
    return f"Not run: the lesson ended early{f' ({run.stopped.name})' if run.stopped else ''}."


def follows(cause: Place) -> str:
    return f"a knock-on effect of {spoken(cause)}, which failed or was skipped."


def spoken(place: Place) -> str:
    return f"cell {place.cell}, line {place.line}" if place.cell else f"line {place.line}"
