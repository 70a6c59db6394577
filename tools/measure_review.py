"""Score the findings of `lessoncheck review --json` against a table of known errors.

    python tools/measure_review.py findings.json --errors errors.tsv --replies DIR

The table has the columns `lesson` (a file's name), `cell` (from 1, in a notebook), `line` (`7` or
`7-9`) and `wrong_fragment`. An error is found when a `wrong` or `suspect` finding stands on its
line or quotes its fragment. That matches places: read the pairs to see that they mean the same.

With the folder of replies, it also counts the tests of each lesson that were decided.
"""

import csv
import json
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from lessoncheck.review.exchange import read_reply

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


def show_tests(findings: Sequence[Record], replies: Path) -> None:
    """Replies from a folder get no repair, so these are first tries.

    A test that was dropped for repeating another finding counts as not decided.
    """
    lessons: dict[str, Counter[str]] = defaultdict(Counter)
    for file in sorted(replies.rglob("*.reply.json")):
        name = re.sub(r"(\.part\d+)?\.reply\.json$", "", file.relative_to(replies).as_posix())
        reply = read_reply(file)
        if isinstance(reply, str):
            click.echo(reply)
            continue
        lessons[name].update(checks=len(reply), tests=sum(bool(it.test) for it in reply))
    for it in findings:
        if it["drafted"] and it["verdict"] != "unchecked":
            lessons[it["lesson"]][it["verdict"]] += 1
            lessons[it["lesson"]]["decided"] += bool(it["test"]) and it["basis"] != "opinion"
    lessons["all"] = sum(lessons.values(), Counter())
    columns = ("checks", "tests", "decided", "holds", "wrong", "suspect")
    click.echo("".join(f"{name:>10}" for name in (*columns, "decided %")))
    for name, counts in lessons.items():
        share = f"{counts['decided'] / counts['tests']:.0%}" if counts["tests"] else "-"
        click.echo("".join(f"{counts[it]:>10}" for it in columns) + f"{share:>10}  {name}")


@click.command(help=__doc__)
@click.argument("report", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--errors", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--replies", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(report: Path, errors: Path | None, replies: Path | None) -> None:
    findings = json.loads(report.read_text(encoding="utf-8"))["findings"]
    if errors:
        with errors.open(encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
        show_errors(findings, rows)
    if replies:
        show_tests(findings, replies)


if __name__ == "__main__":
    main()
