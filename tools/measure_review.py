"""Score the findings of `lessoncheck review --json` against a table of known errors.

    python tools/measure_review.py findings.json --errors errors.tsv

The table has the columns `lesson` (a file's name), `cell` (from 1, in a notebook), `line` (`7` or
`7-9`) and `wrong_fragment`. An error is found when a `wrong` or `suspect` finding stands on its
line or quotes its fragment. That matches places: read the pairs to see that they mean the same.
"""

import csv
import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

Record = dict[str, Any]
NEAR = 5  # lines
# A fragment such as a variable's name is all over a lesson, so a short one counts only nearby.
TELLING = 25  # characters


def distance(finding: Record, error: Record) -> float:
    if finding["cell"] != (int(error["cell"]) if error["cell"] else None) or not finding["line"]:
        return float("inf")
    lines = [int(line) for line in error["line"].split("-")]
    return float(max(lines[0] - finding["line"], finding["line"] - lines[-1], 0))


def quotes(finding: Record, error: Record) -> bool:
    fragment = "".join(error["wrong_fragment"].split())
    return bool(fragment) and fragment in "".join((finding["stated"] or "").split())


def finds(finding: Record, error: Record) -> bool:
    gap, telling = distance(finding, error), len(error["wrong_fragment"]) >= TELLING
    return gap == 0 or (quotes(finding, error) and (telling or gap <= NEAR))


def is_near(finding: Record, error: Record) -> bool:
    same_cell = bool(error["cell"]) and finding["cell"] == int(error["cell"])
    return same_cell or distance(finding, error) <= NEAR or quotes(finding, error)


def place(record: Record) -> str:
    cell = record["cell"] and f"cell {record['cell']}"
    return ":".join(str(it) for it in (record["lesson"], cell, record["line"]) if it)


def show_errors(findings: Sequence[Record], errors: Sequence[Record]) -> None:
    doubts = defaultdict(list)
    for finding in findings:
        if finding["verdict"] in ("wrong", "suspect"):
            doubts[Path(finding["lesson"]).name].append(finding)
    totals: Counter[str] = Counter()
    for error in errors:
        own = doubts[error["lesson"]]
        hits = [it for it in own if finds(it, error)]
        near = [it for it in own if is_near(it, error)]
        outcome = "found" if hits else "near miss" if near else "missed"
        totals[outcome] += 1
        click.echo(f"{outcome:<10}{place(error)}: {error['wrong_fragment']}")
        for it in hits or near:
            click.echo(f"{'':<12}{place(it)}: {it['verdict']} [{it['rule']}] {it['message']}")
    click.echo(
        f"\nFound {totals['found']} of {len(errors)} errors ({totals['found'] / len(errors):.0%}); "
        f"near misses: {totals['near miss']}.\n"
    )


def show_tests(findings: Sequence[Record]) -> None:
    """Replies that are read from files get no repair, so their tests are first tries."""
    lessons: dict[str, Counter[str]] = defaultdict(Counter)
    for it in findings:
        if it["drafted"]:
            decided = it["verdict"] != "unchecked" and it["basis"] != "opinion"
            for name in (it["lesson"], "all"):
                lessons[name].update([it["verdict"], "checks"])
                lessons[name].update(["tests", *["decided"] * decided] if it["test"] else [])
    columns = ("checks", "tests", "decided", "holds", "wrong", "suspect", "unchecked")
    click.echo("".join(f"{name:>10}" for name in (*columns, "decided %")))
    for name, counts in sorted(lessons.items(), key=lambda item: item[0] == "all"):
        share = f"{counts['decided'] / counts['tests']:.0%}" if counts["tests"] else "-"
        click.echo("".join(f"{counts[it]:>10}" for it in columns) + f"{share:>10}  {name}")


@click.command(help=__doc__)
@click.argument("report", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--errors", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def main(report: Path, errors: Path | None) -> None:
    findings = json.loads(report.read_text(encoding="utf-8"))["findings"]
    if errors:
        with errors.open(encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
        show_errors(findings, rows)
    show_tests(findings)


if __name__ == "__main__":
    main()
