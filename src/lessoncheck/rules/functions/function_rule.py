"""The rule for a lesson's own functions."""

import re
from collections.abc import Iterator
from typing import Any

from lessoncheck.model.finding import Finding
from lessoncheck.model.lesson import Lesson
from lessoncheck.model.rule import Case, Rule
from lessoncheck.model.run import Failure, Probe
from lessoncheck.model.settings import Settings
from lessoncheck.rules.functions.lifting import OwnFunction, own_functions

# Compiled code can write unheard by the probe's guard, and waiting uses no processor time.
_EFFECT = re.compile(
    r"\b(open|input|sleep|save\w*|dump|tofile|to_(?:csv|parquet|feather|hdf|excel|pickle|sql)"
    r"|i?m?write\w*|File|url(?:open|retrieve)|connect|system|get_ipython)\("
)


def obstacle(function: OwnFunction) -> str | None:
    """Why it is not even called."""
    if function.is_stub:
        return "it is a stub, or an exercise left for the reader"
    if effect := _EFFECT.search(function.asked["source"]):
        return f"it calls `{effect[1]}`, which may have an effect or wait"
    return "its code is not run" if function.code.skip else None


def _probes(lesson: Lesson, settings: Settings) -> Iterator[Probe]:
    for number, function in enumerate(own_functions(lesson)):
        if not obstacle(function):
            judge = "lessoncheck.rules.functions.guarded_call:judge"
            yield Probe(f"function {number}", function.after, judge, function.asked)


def _check(case: Case) -> Iterator[Finding]:
    for number, function in enumerate(own_functions(case.lesson)):
        answer = case.run.answers.get(f"function {number}")
        outcome: dict[str, Any] = answer if isinstance(answer, dict) else {"verdict": "unchecked"}
        if outcome["verdict"] == "unchecked":
            reason = obstacle(function) or outcome.get("clause") or _no_answer(answer, case)
            message = f"`{function.title}` is not checked: {reason}."
        else:
            message = f"`{function.title}` {outcome['clause']}."
        example = "{call}\ngives    {observed}\nexpected {required}"
        yield Finding(
            lesson=case.lesson.name,
            cell=function.place.cell,
            line=function.place.line,
            rule="function",
            kind="function",
            verdict=outcome["verdict"],
            message=message,
            observed=outcome.get("observed"),
            detail=outcome.get("call") and example.format(**outcome),
            snippet=outcome.get("snippet"),
        )


def _no_answer(answer: Failure | None, case: Case) -> str:
    if answer:
        return f"calling it ended in {answer.name}"
    return "the lesson stopped before it" if case.run.executed else "the lesson was not run"


RULE = Rule(
    name="function",
    finds="A lesson's own score, activation, distance, scaler, split or derivative that "
    "disagrees with the reference.",
    matters="Learners copy such a function, and its outputs look right whatever it computes. "
    "Run the snippet, then mend the function or give it the name of what it does compute.",
    example="def mse(y, predicted):\n    return ((y - predicted) ** 2).sum()",
    check=_check,
    probes=_probes,
)
