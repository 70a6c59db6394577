"""Plant errors in lessons, and count what the prose check finds. No lesson is run or changed.

    python tools/measure_reach.py COURSES --labels tools/reach/held-out-2.tsv

The lessons must store their outputs. The labels say which numbers restate a result, so that the
check is not measured by its own rule. Without them, a number counts as a restatement if it has
three digits and some output rounds to it, which flatters the check.

To see what a special case is worth, remove it and compare the two reports with --by-course.
"""

import csv
import random
from collections import Counter
from pathlib import Path

import click
from reach.trials import labelled_numbers, trials_on

from lessoncheck.model.errors import UnreadableLessonError
from lessoncheck.model.lesson import Place
from lessoncheck.read import read_lesson
from lessoncheck.read.discover import find_lessons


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
@click.option("--by-course", is_flag=True, help="Count each folder of COURSES apart.")
@click.option("--only", default="", help="Make only the measures whose name has this text.")
def main(courses: Path, labels: Path | None, by_course: bool, only: str) -> None:
    labelled = read_labels(labels) if labels else None
    counted: Counter[str] = Counter()
    hits: Counter[str] = Counter()
    lessons = 0
    for path in find_lessons([courses]):
        try:
            lesson = read_lesson(path)
        except UnreadableLessonError as error:
            click.echo(f"{path}: {error}", err=True)
            continue
        lessons += 1
        name = path.relative_to(courses).as_posix()
        course = f"{name.partition('/')[0]}: " if by_course else ""
        own = None if labelled is None else labelled.get(name, {})
        numbers = list(labelled_numbers(lesson, own))
        outcomes = [("numbers that equal some output", it.equals_output) for it in numbers]
        for trial in trials_on(lesson, numbers, random.Random(name)):
            if any(only in count.measure for count in trial.counts):
                outcomes += trial.hits()
        counted.update(course + measure for measure, _ in outcomes if only in measure)
        hits.update(course + measure for measure, hit in outcomes if hit)
    click.echo(f"{lessons} lessons")
    for measure, count in sorted(counted.items()):
        click.echo(f"{measure:58} {hits[measure]:5} of {count:5} {hits[measure] / count:8.2%}")


if __name__ == "__main__":
    main()
