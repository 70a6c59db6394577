"""The errors that are planted: in a sentence, in a table, or in what the code puts out."""

import random
import re
from collections.abc import Iterator
from dataclasses import replace

from lessoncheck.model.lesson import Emission, Entry, Lesson, Output, Table
from lessoncheck.text.numbers import Number, find_numbers

DECIMAL = re.compile(r"(?<![\w.])\d+\.\d+(?![\d.])")
HTML_CELL = re.compile(r"<t[dh][^<>]*>([^<>]*)</t[dh]>")
PLAIN_NUMBER = re.compile(r"-?\d+(\.\d+)?")

Rows = list[list[str]]
Cells = list[tuple[int, int]]


def with_number(lesson: Lesson, index: int, number: Number, text: str) -> Lesson:
    block = lesson.blocks[index]
    block = replace(block, text=block.text[: number.start] + text + block.text[number.end :])
    return replace(lesson, blocks=(*lesson.blocks[:index], block, *lesson.blocks[index + 1 :]))


def _times(number: Number, factor: float) -> str:
    return number.rewrite(number.meant * factor)


def random_like(number: Number, rng: random.Random) -> list[str]:
    """Other numbers in the same format, up to half as large again or as small."""
    texts = (_times(number, rng.uniform(0.5, 1.5)) for _ in range(5))
    return [text for text in texts if text != number.text]


def miswritten(number: Number, rng: random.Random) -> Iterator[tuple[str, str]]:
    if not number.value:
        return
    step = 10.0**number.last_place / float(number.value)
    for how, share in (("last digit", step * rng.randint(1, 3)), ("3%", 0.03), ("15%", 0.15)):
        text = _times(number, 1 + rng.choice((-1, 1)) * share)
        if text != number.text:
            yield how, text


def drifted(emissions: tuple[Emission, ...], share: float) -> tuple[Emission, ...]:
    """The emissions with every decimal grown by `share`."""

    def grow(text: str) -> str:
        return DECIMAL.sub(
            lambda m: f"{float(m[0]) * (1 + share):.{len(m[0].partition('.')[2])}f}", text
        )

    return tuple(
        replace(
            part,
            text=grow(part.text),
            rich={k: grow(v) if k.startswith("text/") else v for k, v in part.rich.items()},
        )
        for part in emissions
    )


def tables_from(lesson: Lesson, rng: random.Random) -> Iterator[tuple[str, Lesson, Table, Cells]]:
    """Copy a data frame that a lesson shows into a table under it: true, and then with errors.

    Courses hold too few tables of results to measure on. Yields the entries to look at.
    """
    frames = [
        (index, rows)
        for index, block in enumerate(lesson.blocks)
        if isinstance(block, Output) and (rows := _frame(block))
    ]
    if not frames:
        return
    index, rows = rng.choice(frames)
    cells = [
        (r, c)
        for r, row in enumerate(rows)
        for c, text in enumerate(row)
        if r and c and PLAIN_NUMBER.fullmatch(text)
    ]
    yield "true", *_with_table(lesson, index, rows), cells
    r, c = rng.choice(cells)
    for _, text in list(miswritten(find_numbers(rows[r][c])[0], rng))[:1]:
        yield "one altered", *_with_table(lesson, index, _changed(rows, {(r, c): text})), [(r, c)]
    in_column = [(y, x) for y, x in cells if x == c]
    for how, others in (("column", in_column), ("row", [(y, x) for y, x in cells if y == r])):
        if others := [(y, x) for y, x in others if float(rows[y][x]) != float(rows[r][c])]:
            y, x = rng.choice(others)
            swapped = _changed(rows, {(r, c): rows[y][x], (y, x): rows[r][c]})
            yield f"two swapped in a {how}", *_with_table(lesson, index, swapped), [(r, c), (y, x)]


def _frame(output: Output) -> Rows:
    """The rows of a small data frame, read from its HTML and rounded as an author would."""
    html = "".join(part.rich.get("text/html", "") for part in output.stored or ())
    rows = [HTML_CELL.findall(row) for row in html.split("<tr")[1:]]
    if not 3 <= len(rows) <= 12 or len(set(map(len, rows))) > 1 or not 3 <= len(rows[0]) <= 8:
        return []
    if sum(bool(PLAIN_NUMBER.fullmatch(text)) for row in rows[1:] for text in row[1:]) < 4:
        return []
    return [
        [re.sub(r"^-?\d+\.\d{4,}$", lambda m: f"{float(m[0]):.3f}", t) for t in r] for r in rows
    ]


def _changed(rows: Rows, changes: dict[tuple[int, int], str]) -> Rows:
    return [[changes.get((r, c), text) for c, text in enumerate(row)] for r, row in enumerate(rows)]


def _with_table(lesson: Lesson, index: int, rows: Rows) -> tuple[Lesson, Table]:
    """The lesson up to the output at `index`, and then a table."""
    text = ""
    entries: list[list[Entry]] = []
    for row in rows:
        entries.append([])
        for cell in row:
            entries[-1].append(Entry(cell, len(text)))
            text += cell + "\t"
        text += "\n"
    table = Table(
        text=text, line=1, cell=len(lesson.blocks) + 10**6, rows=tuple(map(tuple, entries))
    )
    return replace(lesson, blocks=(*lesson.blocks[: index + 1], table)), table
