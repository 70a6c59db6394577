"""The rule for sentence tests: `<!-- ? a > b -->` decides the sentence that it follows."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from lessoncheck.model.finding import Finding, Reads, Verdict
from lessoncheck.model.lesson import Lesson, Place, Table
from lessoncheck.model.rule import Case, Rule
from lessoncheck.model.run import Failure, Probe, Run
from lessoncheck.model.settings import Settings
from lessoncheck.source.names import names_in
from lessoncheck.text.annotations import Annotation, annotations_in
from lessoncheck.text.markup import without_comments
from lessoncheck.text.numbers import find_numbers
from lessoncheck.text.phrases import why_unanswered
from lessoncheck.text.sentences import sentence_spans


class _Sentence(NamedTuple):
    place: Place
    written: str = ""
    shown: str = ""  # on one line, without its comments


def _tests_in(lesson: Lesson, settings: Settings) -> Iterator[tuple[Annotation, str]]:
    """Each with what to evaluate."""
    for test in annotations_in(lesson, "?"):
        expression: str | None = test.text
        if settings.shift:
            from lessoncheck.claims.restating import without_restated

            stated = find_numbers(_sentence_of(test, lesson).shown, words=True)
            expression = without_restated(test.text, stated)
        # An author's note to self, or an XML declaration, ends in a question mark. No test does.
        if expression and not test.text.endswith("?"):
            yield test, expression


def _key(test: Annotation) -> str:
    return f"test {test.block} {test.start}"


def _probes(lesson: Lesson, settings: Settings) -> Iterator[Probe]:
    function = "lessoncheck.claims.expressions:answer_test"
    for test, expression in _tests_in(lesson, settings):
        yield Probe(_key(test), test.after, function, expression, expression)


def _check(case: Case) -> Iterator[Finding]:
    for test, _ in _tests_in(case.lesson, case.settings):
        sentence = _sentence_of(test, case.lesson)
        verdict, message, values = _decided(test, case.run)
        yield Finding(
            lesson=case.lesson.name,
            cell=sentence.place.cell,
            line=sentence.place.line,
            column=sentence.place.column,
            rule="sentence-test",
            kind="claim",
            verdict=verdict,
            stated=sentence.written or None,
            observed=values or None,
            message=message,
            basis="test",
            statement=sentence.shown or None,
            test=test.text,
            reads=Reads(test.after, names_in(test.text).read),
        )


def _decided(test: Annotation, run: Run) -> tuple[Verdict, str, str]:
    match run.answers.get(_key(test)):
        case Failure(name=name, message=message):
            return "error", f"The sentence's test failed: {name}: {message}", ""
        case {"constant": True}:
            why = "no value of the lesson could change its result"
            return "error", f"The sentence's test is constant, and proves nothing: {why}.", ""
        case {"truth": True, "values": values}:
            return "holds", "The sentence's test is true.", values
        case {"values": values}:
            return "wrong", "The sentence's test is false.", values
    return "unchecked", f"The sentence's test was not evaluated: {why_unanswered(run)}.", ""


def _sentence_of(test: Annotation, lesson: Lesson) -> _Sentence:
    """The last that starts before the test. In a table, a row counts as a sentence."""
    if test.above is None:
        return _Sentence(test.place)
    block = lesson.blocks[test.above]
    text, spans = _sentences(block.text, is_table=isinstance(block, Table))
    before = bisect_left(spans, (test.start,)) if test.above == test.block else len(spans)
    if not spans:
        return _Sentence(test.place)
    start, end = spans[max(0, before - 1)]
    written = block.text[start : start + len(text[start:end].rstrip())]
    shown = re.sub(r" (?=[.,;:!?](?: |$))", "", " ".join(text[start:end].split()))
    return _Sentence(block.place(start), written, shown)


@lru_cache(maxsize=1)  # one paragraph may have many tests
def _sentences(written: str, *, is_table: bool) -> tuple[str, list[tuple[int, int]]]:
    text = without_comments(written)
    if is_table:
        return text, [row.span() for row in re.finditer(r"\S.*", text) if re.search(r"\w", row[0])]
    return text, sentence_spans(text)


RULE = Rule(
    name="sentence-test",
    finds="A sentence whose test, an expression in a comment after it, is false.",
    matters="A comparison in words prints no number, so only a test can hold it to the results.",
    example="The forest beats the single tree.<!-- ? forest_score > tree_score -->",
    check=_check,
    probes=_probes,
    reseeded=True,
)
