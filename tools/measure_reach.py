"""Plant errors in lessons, and count what the prose check finds. No lesson is run or changed.

    python tools/measure_reach.py COURSES --labels tools/reach/held-out-2.tsv

The lessons must store their outputs. The labels say which numbers restate a result, so that the
check is not measured by its own rule. Without them, a number counts as a restatement if it has
three digits and some output rounds to it, which flatters the check.
"""

import csv
import random
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import click
from reach.planting import drifted, miswritten, random_like, tables_from, with_number

from lessoncheck.model.errors import UnreadableLessonError
from lessoncheck.model.lesson import Lesson, Output, Place, Prose, Table
from lessoncheck.model.run import CellRun, Run
from lessoncheck.read import read_lesson
from lessoncheck.read.discover import find_lessons
from lessoncheck.rules.numbers.mentions import is_measured
from lessoncheck.rules.numbers.number_findings import prose_findings
from lessoncheck.run.stored import stored_run
from lessoncheck.text.markup import visible
from lessoncheck.text.numbers import Number, find_numbers

ALARMS = ("wrong", "suspect")
PRINTED = re.compile(r"-?\d[\d,]*\.?\d*(?:e[-+]?\d+)?")


def verdicts(lesson: Lesson, run: Run | None = None) -> dict[Place, str]:
    findings = prose_findings(lesson, run or stored_run(lesson), None)
    return {Place(f.cell, f.line or 0, f.column or 0): f.verdict for f in findings}


def written(lesson: Lesson) -> Iterator[tuple[int, Number]]:
    for index, block in enumerate(lesson.blocks):
        if isinstance(block, Prose | Table):
            yield from ((index, number) for number in find_numbers(visible(block.text)))


def candidates(lesson: Lesson) -> Iterator[tuple[int, Number]]:
    """The numbers, other than a lone digit, that some output rounds to. The labels sample these."""
    outputs = [
        (index, [float(text.replace(",", "")) for text in PRINTED.findall(block.text[:20_000])])
        for index, block in enumerate(lesson.blocks)
        if isinstance(block, Output) and PRINTED.search(block.text[:20_000])
    ]
    for index, number in written(lesson):
        if isinstance(lesson.blocks[index], Table):
            continue
        at = sum(output < index for output, _ in outputs)
        common = number.digits < 3 or number.value % 10 == 0  # some far output always has these
        values = (v for _, some in outputs[max(0, at - 5) if common else 0 : at + 1] for v in some)
        if (number.percent or sum(map(str.isdigit, number.text)) > 1) and any(
            number.agrees(value) or (number.percent and number.agrees(value / 100))
            for value in values
        ):
            yield index, number


class Tally:
    def __init__(self) -> None:
        self.hits: Counter[str] = Counter()
        self.trials: Counter[str] = Counter()

    def add(self, measure: str, hit: bool) -> None:
        self.hits[measure] += hit
        self.trials[measure] += 1


def measure(
    lesson: Lesson, labels: dict[Place, str] | None, tally: Tally, rng: random.Random
) -> None:
    clean = verdicts(lesson)
    drifts = {share: verdicts(lesson, _drifted_run(lesson, share)) for share in (0.03, 0.15)}
    sampled = {(index, number.start) for index, number in candidates(lesson)}
    for index, number in written(lesson):
        place = lesson.blocks[index].place(number.start)
        candidate = (index, number.start) in sampled
        guess = "restated" if candidate and number.digits >= 3 else None
        label = labels.get(place) if labels is not None else guess
        alarm = clean.get(place) in ALARMS
        tally.add("alarms on the published text", alarm)
        tally.add("alarms on the published text, less real errors", alarm and label != "erratum")
        tally.add("numbers that equal some output", candidate)
        drift_alarm = not alarm and drifts[0.15].get(place) in ALARMS
        if not candidate and isinstance(lesson.blocks[index], Prose):
            tally.add("drift: alarms on the other numbers", drift_alarm)
        elif label in ("restated", "echo", "unrelated"):
            tally.add(
                "drift: alarms on unrelated numbers, of all labelled",
                drift_alarm and label == "unrelated",
            )
        if label == "unrelated":
            tally.add("unrelated numbers confirmed", clean.get(place) == "holds")
        if label != "restated":
            continue
        kind = "decimals and percents" if is_measured(number) else "integers"
        tally.add("restated results confirmed", clean.get(place) == "holds")
        tally.add(f"restated results confirmed: {kind}", clean.get(place) == "holds")
        for text in random_like(number, rng):
            verdict = verdicts(with_number(lesson, index, number, text)).get(place)
            tally.add("random wrong numbers confirmed", verdict == "holds")
        for how, text in miswritten(number, rng):
            verdict = verdicts(with_number(lesson, index, number, text)).get(place)
            tally.add(f"planted {kind} flagged", verdict in ALARMS)
            if is_measured(number):
                tally.add(f"planted {kind} flagged: {how}", verdict in ALARMS)
        if is_measured(number):
            meant = number.meant
            for share, found in drifts.items():
                # Stale wherever in its rounding interval the old result lay.
                if not any(number.agrees(end * (1 + share)) for end in (*number.bounds, meant)):
                    tally.add(
                        "drift: stale decimals and percents caught", found.get(place) in ALARMS
                    )
    _measure_tables(lesson, tally, rng)


def _drifted_run(lesson: Lesson, share: float) -> Run:
    cells = stored_run(lesson).cells
    return Run({code: CellRun(drifted(cell.emissions, share)) for code, cell in cells.items()})


def _measure_tables(lesson: Lesson, tally: Tally, rng: random.Random) -> None:
    for how, changed, table, entries in tables_from(lesson, rng):
        found = verdicts(changed)
        on_entries = [found.get(table.place(table.rows[r][c].offset)) for r, c in entries]
        if how == "true":
            for verdict in on_entries:
                tally.add("table entries confirmed", verdict == "holds")
                tally.add("table entries falsely flagged", verdict in ALARMS)
        else:
            tally.add("tables flagged", any(verdict in ALARMS for verdict in on_entries))
            tally.add(f"tables flagged: {how}", any(verdict in ALARMS for verdict in on_entries))


def read_labels(path: Path) -> dict[str, dict[Place, str]]:
    labels: dict[str, dict[Place, str]] = {}
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            place = Place(int(row["cell"] or 0) or None, int(row["line"]), int(row["column"]))
            labels.setdefault(row["lesson"], {})[place] = row["label"]
    return labels


@click.command(help=__doc__)
@click.argument("courses", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--labels", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def main(courses: Path, labels: Path | None) -> None:
    labelled = read_labels(labels) if labels else None
    tally, count = Tally(), 0
    for path in find_lessons([courses]):
        try:
            lesson = read_lesson(path)
        except UnreadableLessonError as error:
            click.echo(f"{path}: {error}", err=True)
            continue
        name = path.relative_to(courses).as_posix()
        own = None if labelled is None else labelled.get(name, {})
        measure(lesson, own, tally, random.Random(name))
        count += 1
    click.echo(f"{count} lessons")
    for name, trials in sorted(tally.trials.items()):
        click.echo(f"{name:58} {tally.hits[name]:5} of {trials:5} {tally.hits[name] / trials:8.2%}")


if __name__ == "__main__":
    main()
