"""The rule for results that depend on chance."""

from collections.abc import Iterator, Mapping

from lessoncheck.model.finding import Finding
from lessoncheck.model.lesson import Code, Lesson, Place
from lessoncheck.model.rule import Case, Rule
from lessoncheck.rules.diagnosis import (
    diagnose,
    spoken,
)
from lessoncheck.rules.variation import Variation


def _check(case: Case) -> Iterator[Finding]:
    if (variation := case.shared(diagnose).variation).random:
        yield _irreproducible(case.lesson, case.lesson.codes, variation)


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
        rule="reproducibility",
        kind="code",
        verdict="suspect",
        basis="run",
        message=(
            f"The lesson is not reproducible: two runs differ in {cells} "
            f"{'cell' if cells == 1 else 'cells'}, first at {spoken(varies)}."
            + (" This call is random and has no seed." if call else " No unseeded call was found.")
        ),
        suggestion=(
            "Give it a seed, such as random_state=0 or default_rng(0)."
            if call
            else "Seed whatever is random, and sort whatever comes from a set."
        ),
    )


RULE = Rule(
    name="reproducibility",
    finds="Results that depend on a random draw which has no seed.",
    matters="Each reader gets other numbers than the lesson shows, and none can be checked.",
    example="`train_test_split(X, y)` with no `random_state`.",
    check=_check,
    stops_fix=True,
)
