"""Write decided checks as a file of claims. A file that exists is never touched."""

import os
from dataclasses import asdict, replace
from itertools import count
from pathlib import Path

from lessoncheck.claims.cells import cells_with
from lessoncheck.claims.drafts.placing import Placed, UnplacedError, place
from lessoncheck.claims.drafts.saved import as_claim, bind_drafted
from lessoncheck.claims.ownership import claims_files
from lessoncheck.claims.wording import (
    readable_records,
    recorded_as,
    save_records,
    seal_file,
    wording_of,
)
from lessoncheck.model.check import Check
from lessoncheck.model.errors import UsageError
from lessoncheck.model.finding import Finding
from lessoncheck.model.lesson import Lesson
from lessoncheck.report.terminal import count as counted
from lessoncheck.review.deciding import Decided

_OPENING = '''"""Checks that a language model drafted. Delete any that you do not accept."""

from lessoncheck import drafted
'''
_ORDER = ("statement", "setup", "test", "after", "doubt", "correction", "proven")


def save_checks(decided: Decided, folder: Path) -> str | None:
    """Save those that were never saved before. Returns what to tell the author."""
    if not (lesson := decided.review.lesson) or not decided.verdicts:
        return None
    seen = _saved_before(lesson, folder)
    checks = {it.id: it for pair in decided.verdicts if (it := _lasting(*pair)).id not in seen}
    if not checks:
        return f"The checks of {lesson.name} are saved in {folder} already."
    text = decided.verdicts[0][0].text
    bindings = (bind_drafted(as_claim(check), lesson, text) for check in checks.values())
    record = {it.claim.id: wording_of(it) for it in bindings}
    source = "\n".join([_OPENING, *map(_declaration, count(1), checks.values())])
    names = (f"{lesson.path.stem}.drafted{f'-{n}' * (n > 1)}.py" for n in count(1))
    files = (folder / name for name in names)
    file = next(it for it in files if not any(map(os.path.lexists, (it, seal_file(it)))))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with file.open("x", encoding="utf-8") as stream:
            try:
                stream.write(source)
                stream.flush()
                save_records(file, {lesson.path.resolve(): record})
            except OSError:
                file.unlink()
                raise
    except OSError as error:
        raise UsageError(f"{file} cannot be written: {error.strerror}.") from error
    saved = counted(len(checks), "check")
    return f"Saved {saved} in {file}. Read them, then commit it with {seal_file(file).name}."


def _saved_before(lesson: Lesson, folder: Path) -> set[str]:
    """The record also has those that the author has since edited or deleted."""
    records = map(readable_records, claims_files(lesson, folder))
    return {key for it in records if (at := recorded_as(lesson, it, named=False)) for key in it[at]}


def _lasting(placed: Placed, finding: Finding) -> Check:
    """The check in the form that outlasts edits to the lesson."""
    check = replace(
        placed.check, correction=placed.correction, proven=finding.verdict in ("holds", "wrong")
    )
    if finding.verdict == "holds":
        check = replace(check, correction=None, doubt=None)
    if check.test is None:  # it is about the number that stands there now
        check = replace(check, quote=" ".join(placed.passage.split()), setup="")
    # Once corrected, it must not be taken for a twin that was right all along.
    has_twin = check.correction and placed.text.find(check.correction, loose=True)
    number = placed.after if check.test or check.after is None else check.after
    anchors = [*_words_of_its_cell(placed, number), number]
    for after in anchors if has_twin else (None, *anchors):
        try:
            again = place(replace(check, after=after), placed.lesson, placed.text, saved=True)
        except UnplacedError:
            continue
        if again.found.start == placed.found.start and (
            check.test is None or again.after == placed.after
        ):
            return again.check
    return check


def _words_of_its_cell(placed: Placed, number: int | str) -> list[str]:
    """A line that no other cell has and that outlasts the correction; at best, with no number."""
    codes = list(placed.lesson.codes.items())
    if not isinstance(number, int) or not 1 <= number <= len(codes):
        return []
    index, code = codes[number - 1]
    lines = [line.strip() for line in code.text.splitlines()]
    lines += [line.partition("(")[0] for line in lines]
    own = [it for it in lines if len(it) > 3 and cells_with(placed.lesson, it) == [index]]
    corrected = placed.corrected_cell or code.text
    lasting = [it for it in own if it in corrected]
    return sorted(lasting, key=lambda it: any(map(str.isdigit, it)))[:1]


def _declaration(number: int, check: Check) -> str:
    fields = asdict(check)
    given = [name for name in _ORDER if fields[name] or (name, fields[name]) == ("after", 0)]
    lines = [_literal(check.quote), *(f"{name}={_literal(fields[name])}" for name in given)]
    return f"check_{number} = drafted(\n" + "".join(f"    {line},\n" for line in lines) + ")\n"


def _literal(value: object) -> str:
    """In double quotes, unless the text has some. A line of the text gets a line of its own."""
    if not isinstance(value, str):
        return repr(value)
    lines = map(repr, value.splitlines(keepends=True))
    parts = [line if '"' in line else f'"{line[1:-1]}"' for line in lines]
    return "\n        ".join(parts)
