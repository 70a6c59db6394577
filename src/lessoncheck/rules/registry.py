"""Every rule. This list drives the pipeline, `explain`, `ignore` and the manual's page of rules."""

from lessoncheck.model.rule import Rule
from lessoncheck.rules import (
    claims,
    exceptions,
    project,
    reproducibility,
    sentence_tests,
    unreadable,
)
from lessoncheck.rules.functions import function_rule
from lessoncheck.rules.method import method_rules
from lessoncheck.rules.numbers import number_rules
from lessoncheck.rules.outputs import shown_outputs
from lessoncheck.rules.slips import slip_rules

RULES: dict[str, Rule] = {
    rule.name: rule
    for rule in (
        unreadable.RULE,
        exceptions.RULE,
        reproducibility.RULE,
        shown_outputs.RULE,
        *number_rules.RULES,
        sentence_tests.RULE,
        claims.RULE,
        *slip_rules.RULES,
        function_rule.RULE,
        *method_rules.RULES,
        *project.RULES,
    )
}


def no_such_rule(name: str) -> str:
    return f"There is no rule '{name}'. The rules are: {', '.join(RULES)}."
