"""The trials made on one lesson: each a wording, some results, and the verdicts to count."""

import random
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from lessoncheck.model.finding import Finding
from lessoncheck.model.lesson import Code, Lesson, Output, Place, Prose, Table
from lessoncheck.model.run import CellRun, Run
from lessoncheck.rules.numbers.number_findings import findings_against
from lessoncheck.rules.numbers.results_in_view import RunResults
from lessoncheck.run.stored import stored_run
from lessoncheck.text.markup import visible
from lessoncheck.text.numbers import Number, find_numbers
from reach.planting import drifted, miswritten, random_like, tables_from, with_number

ALARMS, HOLDS = ("wrong", "suspect"), ("holds",)
PRINTED = re.compile(r"-?\d[\d,]*\.?\d*(?:e[-+]?\d+)?")
NEIGHBOURS = 4  # code cells either side of a planted number whose prose is judged with it


class Count(NamedTuple):
    """A hit for `measure` if any of `places` gets one of `verdicts`."""

    measure: str
    places: Sequence[Place]
    verdicts: tuple[str, ...]


@dataclass(frozen=True)
class Trial:
    lesson: Lesson
    results: RunResults
    counts: Sequence[Count] = ()

    def verdicts(self) -> dict[Place, set[str]]:
        """The verdict on each place and, if a value is suggested there, that suggestion."""
        findings = findings_against(self.lesson, self.results)
        return {Place(f.cell, f.line or 0, f.column or 0): _outcome(f) for f in findings}

    def hits(self) -> Iterator[tuple[str, bool]]:
        found = self.verdicts() if self.counts else {}
        for measure, places, verdicts in self.counts:
            yield measure, any(found.get(place, set()).intersection(verdicts) for place in places)


def _outcome(finding: Finding) -> set[str]:
    advice = finding.suggestion or ""
    return {finding.verdict, advice, "Write"} if advice.startswith("Write") else {finding.verdict}


class Labelled(NamedTuple):
    block: int
    number: Number
    place: Place
    equals_output: bool  # the labels are a sample of these
    label: str | None


def labelled_numbers(lesson: Lesson, labels: Mapping[Place, str] | None) -> Iterator[Labelled]:
    outputs = [
        (index, [float(text.replace(",", "")) for text in PRINTED.findall(block.text[:20_000])])
        for index, block in enumerate(lesson.blocks)
        if isinstance(block, Output) and PRINTED.search(block.text[:20_000])
    ]
    for index, block in enumerate(lesson.blocks):
        for number in find_numbers(visible(block.text)) if isinstance(block, Prose | Table) else ():
            place = block.place(number.start)
            equal = isinstance(block, Prose) and _equals_output(number, index, outputs)
            guess = "restated" if equal and number.digits >= 3 else None
            yield Labelled(
                index, number, place, equal, guess if labels is None else labels.get(place)
            )


def _equals_output(number: Number, index: int, outputs: Sequence[tuple[int, list[float]]]) -> bool:
    """Whether some output rounds to the number, which is more than a lone digit."""
    at = sum(output < index for output, _ in outputs)
    common = number.digits < 3 or number.value % 10 == 0  # some far output always has these
    values = (v for _, some in outputs[max(0, at - 5) if common else 0 : at + 1] for v in some)
    return (number.percent or sum(map(str.isdigit, number.text)) > 1) and any(
        number.agrees(value) or (number.percent and number.agrees(value / 100)) for value in values
    )


def trials_on(lesson: Lesson, numbers: Sequence[Labelled], rng: random.Random) -> Iterator[Trial]:
    results = RunResults(lesson, stored_run(lesson))
    published = Trial(lesson, results, [count for it in numbers for count in _as_published(it)])
    yield published
    restated = [it for it in numbers if it.label == "restated"]
    for it in restated:
        yield from _planted(lesson, results, it, rng)
    found = published.verdicts()
    quiet = [it for it in numbers if found.get(it.place, set()).isdisjoint(ALARMS)]
    for share, others in ((0.03, []), (0.15, quiet)):
        if counts := [*_stale(restated, share), *_not_stale(lesson, others)]:
            cells = {
                c: CellRun(drifted(run.emissions, share)) for c, run in results.run.cells.items()
            }
            yield Trial(lesson, RunResults(lesson, Run(cells)), counts)
    yield from _tables(lesson, rng)


def _kind(number: Number) -> str:
    return "decimals and percents" if number.measured else "integers"


def _as_published(it: Labelled) -> Iterator[Count]:
    name = "real errors flagged" if it.label == "erratum" else "other alarms on the published text"
    yield Count(name, [it.place], ALARMS)
    if it.label != "erratum":
        yield Count("other alarms that suggest a value", [it.place], ("Write",))
    if it.label == "unrelated":
        yield Count("unrelated numbers confirmed", [it.place], HOLDS)
    if it.label == "restated":
        yield Count(f"restated {_kind(it.number)} confirmed", [it.place], HOLDS)


def _planted(
    lesson: Lesson, results: RunResults, it: Labelled, rng: random.Random
) -> Iterator[Trial]:
    lesson = _prose_around(lesson, it.block)
    wrong = Count("random wrong numbers confirmed", [it.place], HOLDS)
    flagged = Count(f"planted {_kind(it.number)} flagged", [it.place], ALARMS)
    suggested = Count("planted errors given a value", [it.place], ("Write",))
    right = Count("planted errors given the right value", [it.place], (f"Write {it.number.text}.",))
    for text in random_like(it.number, rng):
        yield Trial(with_number(lesson, it.block, it.number, text), results, [wrong])
    for _, text in miswritten(it.number, rng):
        yield Trial(
            with_number(lesson, it.block, it.number, text), results, [flagged, suggested, right]
        )


def _prose_around(lesson: Lesson, index: int) -> Lesson:
    """The lesson with its far paragraphs emptied, which makes a trial several times cheaper."""
    codes = [at for at, block in enumerate(lesson.blocks) if isinstance(block, Code)]
    start = [0, *(at for at in codes if at < index)][-NEIGHBOURS:][0]
    stop = [*(at for at in codes if at > index), len(lesson.blocks)][:NEIGHBOURS][-1]
    blocks = (
        block
        if start <= at < stop or isinstance(block, Code | Output)
        else Prose(text="", line=block.line, role="image")
        for at, block in enumerate(lesson.blocks)
    )
    return replace(lesson, blocks=tuple(blocks))


def _stale(restated: Sequence[Labelled], share: float) -> Iterator[Count]:
    for _, number, place, *_ in restated:
        # Stale wherever in its rounding interval the old result lay.
        ends = (*number.bounds, number.meant)
        if number.measured and not any(number.agrees(end * (1 + share)) for end in ends):
            yield Count("drift: stale decimals and percents caught", [place], ALARMS)


def _not_stale(lesson: Lesson, numbers: Sequence[Labelled]) -> Iterator[Count]:
    for it in numbers:
        if not it.equals_output and isinstance(lesson.blocks[it.block], Prose):
            yield Count("drift: alarms on numbers that equal no output", [it.place], ALARMS)
        elif it.label in ("restated", "echo", "unrelated"):
            places = [it.place] if it.label == "unrelated" else []
            yield Count("drift: alarms on unrelated numbers, of all labelled", places, ALARMS)


def _tables(lesson: Lesson, rng: random.Random) -> Iterator[Trial]:
    results = None
    for how, changed, table, entries in tables_from(lesson, rng):
        results = results or RunResults(changed, stored_run(changed))
        places = [table.place(table.rows[row][column].offset) for row, column in entries]
        counts = [Count("tables flagged", places, ALARMS)]
        if how == "true":
            counts = [Count("table entries confirmed", [place], HOLDS) for place in places]
            counts += [Count("table entries falsely flagged", [place], ALARMS) for place in places]
        yield Trial(_prose_around(changed, len(changed.blocks) - 1), results, counts)
