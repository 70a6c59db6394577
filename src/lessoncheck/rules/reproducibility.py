"""The rule for results that depend on chance."""

from collections.abc import Iterator

from lessoncheck.model.finding import Finding
from lessoncheck.model.lesson import Place
from lessoncheck.model.rule import Case, Rule
from lessoncheck.rules.diagnosis import diagnose
from lessoncheck.source.flow import joined
from lessoncheck.text.phrases import spoken


def _check(case: Case) -> Iterator[Finding]:
    variation = case.shared(diagnose).variation
    if not variation.random:
        return
    first = case.lesson.codes[min(variation.random)]
    varies = Place(first.cell, first.line)
    calls = joined(map(variation.calls_behind, variation.random))
    place, count = calls[0] if calls else varies, len(variation.random)
    cells = "1 cell depends" if count == 1 else f"{count} cells depend"
    yield Finding(
        lesson=case.lesson.name,
        cell=place.cell,
        line=place.line,
        on_cell=True,
        rule="reproducibility",
        kind="code",
        verdict="suspect",
        basis="run",
        message=(
            f"The lesson is not reproducible: from {spoken(varies)} on, {cells} "
            f"on {variation.naming(calls)}."
        ),
        suggestion=(
            "Give it a seed, such as random_state=0 or default_rng(0)."
            if calls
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
    knows_causes=True,
)
