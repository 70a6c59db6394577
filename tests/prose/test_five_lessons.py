from dataclasses import replace
from itertools import combinations

import pytest

from lessoncheck.model.lesson import Table
from lessoncheck.read import read_lesson
from lessoncheck.rules.numbers.number_findings import prose_findings
from lessoncheck.run.stored import stored_run
from lessoncheck.text.numbers import find_numbers
from prose.harness import alarms, execute, said


@pytest.fixture(scope="module")
def apartments(five_lessons):
    lesson = read_lesson(five_lessons / "apartments.txt")
    return lesson, execute(lesson)


@pytest.mark.parametrize("name", ["gradient-descent", "houses", "produce", "spam-svm"])
def test_numbers_are_read_and_none_is_falsely_flagged(five_lessons, name):
    lesson = read_lesson(five_lessons / f"{name}.txt")
    findings = prose_findings(lesson, stored_run(lesson), None)
    assert findings
    assert not alarms(findings)


def test_the_results_of_the_produce_lesson_are_confirmed(five_lessons):
    lesson = read_lesson(five_lessons / "produce.txt")
    findings = prose_findings(lesson, execute(lesson, plot=lambda *_, **__: None), None)
    assert not alarms(findings)
    assert {"90%", "75%", "1.00", "0.83", "0.90", "0.75", "4.95"} <= set(said(findings, "holds"))


def test_the_results_and_tables_of_the_apartments_lesson_are_confirmed(apartments):
    findings = prose_findings(*apartments, None)
    assert not alarms(findings)
    assert {"8.82", "13.06", "0.0000", "0.68", "2.63", "0.15"} <= set(said(findings, "holds"))
    entries = [finding.verdict for finding in findings if finding.kind == "table"]
    assert entries == ["holds"] * (20 + 4 + 15)


def tables_with(lesson, changes):
    """The lesson with its tables changed by each of `changes(numbers)`, and the numbers touched."""
    for index, block in enumerate(lesson.blocks):
        if not isinstance(block, Table):
            continue
        entries = [entry for row in block.rows[1:] for entry in row if entry.text[0].isdigit()]
        entries = [entry for entry in entries if find_numbers(entry.text)[0].text == entry.text]
        for change in changes(entries):
            rows = tuple(
                tuple(replace(entry, text=change.get(entry, entry.text)) for entry in row)
                for row in block.rows
            )
            blocks = list(lesson.blocks)
            blocks[index] = replace(block, rows=rows)
            yield replace(lesson, blocks=tuple(blocks)), sorted(change.values())


def test_each_altered_entry_is_found(apartments):
    def altered(entries):
        for entry in entries:
            number = find_numbers(entry.text)[0]
            yield {entry: number.rewrite(number.meant + 2 * number.step)}

    for lesson, touched in tables_with(apartments[0], altered):
        assert alarms(prose_findings(lesson, apartments[1], None)) == touched


def test_each_swap_of_two_decimals_is_found(apartments):
    def swapped(entries):
        decimals = [entry for entry in entries if "." in entry.text]
        for a, b in combinations(decimals[:6], 2):
            if a.text != b.text:
                yield {a: b.text, b: a.text}

    for lesson, touched in tables_with(apartments[0], swapped):
        assert sorted(alarms(prose_findings(lesson, apartments[1], None))) == touched
