"""The rules for numbers in sentences and tables. One analysis gives each number one verdict."""

from functools import partial

from lessoncheck.model.finding import Finding
from lessoncheck.model.rule import Case, Rule
from lessoncheck.read.records import current_lock
from lessoncheck.rules.numbers.pin_suggestions import pin_probes


def _check(case: Case) -> list[Finding]:
    # Loaded late, since a check whose findings are all cached does not need it.
    from lessoncheck.rules.numbers.number_findings import prose_findings

    return prose_findings(case.lesson, case.run, current_lock(case.settings.root))


_rule = partial(Rule, check=_check)

RULES = (
    _rule(
        name="number",
        finds="A number in a sentence that differs from the printed result which it describes.",
        matters="Sentences are written once, and the code changes later.",
        example='The code prints `accuracy: 0.912`, and the text says "an accuracy of 0.875".',
    ),
    _rule(
        name="table",
        finds="An entry of a table that differs from the output with the same row and column.",
        matters="A table that was copied from an output does not follow the code.",
        example="The code prints `ridge 0.801`, and the table's row for ridge has 0.871.",
    ),
    _rule(
        name="arithmetic",
        finds="An equation of plain numbers whose sides differ.",
        matters="A learner who follows the calculation gets another result.",
        example="(7 - 4)² = 6",
    ),
    _rule(
        name="stale-number",
        finds="A number that restated a result, as stored or locked, which has since changed.",
        matters="The sentence was true once, so nobody rereads it.",
        example='The text says "10.96", as the stored output does, and the code now gives 10.57.',
    ),
    _rule(
        name="pin",
        finds="A number that differs from the expression that is pinned to it.",
        matters="A pin says exactly what the number means, so the verdict is certain.",
        example="The model scores 0.93<!-- = model.score(X_test, y_test) -->.",
        probes=lambda lesson, _: pin_probes(lesson),
    ),
)
