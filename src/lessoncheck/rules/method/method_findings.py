"""Word what was seen of scikit-learn, with one finding for each cause."""

import ast
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from lessoncheck.model.finding import Finding
from lessoncheck.model.lesson import Lesson
from lessoncheck.rules.method.method_source import Source, Spot

_TEST = re.compile(r"(?i)test|hold_?out|held|(?<![a-z])val(id\w*)?(?![a-z])")
_VALIDATION = re.compile(r"(?i)(?<![a-z])(val|valid|validation|dev|cv)(?![a-z])")
_PREDICTION = re.compile(r"(?i)pred|hat(?![a-z])")
_TRUTH = re.compile(r"(?i)test|train|true|actual|target|label|^y$")
_OWN_AXES = re.compile(r"(?i)\.T\b|transpose|[\"'][^\"'\n]*\bpredicted\b[^\"'\n]*[\"'].*")
_MARKS = {"centred": "a mean of exactly 0", "ranged": "a maximum or range of exactly 1"}
_EFFECTS = {
    "confusion_matrix": " The matrix comes out transposed.",
    "classification_report": " Precision and recall change places.",
}
_ADVICE = {
    "leak": "Fit it on the training rows only, or put it in a Pipeline with the model.",
    "parted": "Split first, and take the statistic from the training rows only.",
    "search": "Search on the training rows only, or cross-validate the search itself.",
    "trained": "Fit it on the training rows of that split.",
    "refit": "Keep the fit on the training rows, and only call `transform` on the test rows.",
    "skipped": "Transform both alike, or put the transformer in a Pipeline with the model.",
    "sweep": "Choose by cross-validation on the training rows, then score the test rows once.",
    "swapped": "Swap the two arguments.",
    "nan": "Check that the metric suits the task and that each fold has enough rows. "
    'In cross-validation, `error_score="raise"` shows the cause.',
}

_Seen = dict[str, Any]  # its lists of spots go from the innermost call out
_Faults = Iterator[tuple[Spot, str]]  # each with its message


def findings_in(lesson: Lesson, events: list[_Seen]) -> Iterator[Finding]:
    source, finding = Source(lesson), partial(Finding, lesson=lesson.name, kind="method")
    causes = set()
    for seen in events:
        if seen["kind"] == "unwatched":
            names = ", ".join(seen["names"][:3]) + " and more" * (len(seen["names"]) > 3)
            message = (
                f"Faults of method may be missed: lessoncheck cannot watch {names} "
                f"in scikit-learn {seen['of']}."
            )
            advice = "Upgrade lessoncheck, or check with an earlier scikit-learn."
            yield finding(rule="leak", verdict="unchecked", message=message, suggestion=advice)
            continue
        rule, faults = _KINDS[seen["kind"]]
        for spot, message in faults(seen, source):
            cause = rule, spot[0], str(seen["used"]) if rule == "skipped-transform" else spot[1]
            if cause not in causes:
                causes.add(cause)
                yield finding(
                    cell=source.place(spot).cell,
                    line=source.place(spot).line,
                    rule=rule,
                    verdict="suspect",
                    basis="run",
                    stated=source.text([spot]).strip(),
                    message=message,
                    suggestion=_ADVICE[seen["kind"]],
                )


def _leak(seen: _Seen, source: Source) -> _Faults:
    rows = f"the {seen['rows']} rows that are scored as held out"
    rows = rows if seen["rows"] else "all the rows that are cross-validated"
    message = f"{seen['name']} learns from {rows} at {source.where(seen['used'])}.{_size(seen)}"
    yield seen["at"][0], message


def _by_hand(seen: _Seen, source: Source) -> _Faults:
    marks, columns = seen["marks"], seen["columns"]
    scaled = next((it for it in _MARKS if it in marks), None)
    done = source.behind(seen["at"], chains_work=seen["pandas"].startswith(("1.", "2.")))
    firsts: dict[object, tuple[Spot, str]] = {}
    for spot, action, column in sorted(done, key=lambda it: it.spot):
        is_feature = not (column and columns) or column.lower() in str(columns).lower()
        if action == "scales" and scaled:
            how = f"scales by statistics of all rows, which leaves {_MARKS[scaled]}"
            size = marks[scaled]
        elif action == "fills" and is_feature and ("filled" in marks or not seen["by_hand"]):
            how = "fills gaps with a statistic of all rows"
            size = {} if re.search("median|mode", source.text([spot])) else marks.get("filled", {})
        else:
            continue
        parted = f"Some of those rows are then held out, at {source.where(seen['at'])}."
        firsts.setdefault((spot[0], action), (spot, f"This {how}. {parted}{_size(size)}"))
    yield from firsts.values()


def _size(seen: _Seen) -> str:
    if "scores" not in seen:
        return ""
    leaked, clean = (f"{it:.3f}" for it in seen["scores"])
    without = "without it" if leaked == clean else f"{clean} without it"
    return f" In a rerun, {seen['measure']} is {leaked} with the leak and {without}."


def _search(seen: _Seen, source: Source) -> _Faults:
    if _is_meant_as_test(seen, source):
        message = (
            f"{seen['name']} chooses its settings on the {seen['rows']} rows that then score "
            f"its choice, at {source.where(seen['used'])}."
        )
        yield seen["at"][0], message


def _trained(seen: _Seen, source: Source) -> _Faults:
    if _is_meant_as_test(seen, source):
        share = "all" if seen["share"] == 1 else "most"
        message = (
            f"{seen['name']} is fitted on {share} of the {seen['rows']} test rows that score "
            f"it at {source.where(seen['used'])}, so that is a training score."
        )
        yield seen["at"][0], message


def _is_meant_as_test(seen: _Seen, source: Source) -> bool:
    is_named_so = _TEST.search(source.text(seen["used"][-1:]))
    return bool(seen["is_certain"] or is_named_so or "_test" in source.text(seen["at"][-1:]))


def _refit(seen: _Seen, source: Source) -> _Faults:
    effect = "the same value becomes one number in training and another in testing"
    yield seen["at"][0], f"{seen['name']} is fitted anew on the test rows, so {effect}."


def _skipped(seen: _Seen, source: Source) -> _Faults:
    rows = "model was fitted on rows that" if seen["scored"] else "rows that score this model"
    step = f"{seen['name']} ({source.where(seen['used'])})"
    yield seen["at"][0], f"The {rows} went through {step}, but these rows did not."


def _sweep(seen: _Seen, source: Source) -> _Faults:
    if _VALIDATION.search(source.text(seen["at"])):
        return
    loop = f"the loop at {source.where(seen['at'][:1])} scores on the {seen['rows']} test rows"
    if spot := source.choice_after(seen["at"]):
        yield spot, f"This picks the best of the models that {loop}, so its score is optimistic."
    elif seen.get("refitted"):
        effect = "It is then scored on the same rows, so that score is optimistic."
        message = f"{seen['chosen']} is taken from the settings that {loop}. {effect}"
        yield seen["refitted"][-1], message


def _swapped(seen: _Seen, source: Source) -> _Faults:
    spot, name = seen["at"][0], seen["name"]
    call = source.call_at(spot, name)
    first, second, *_ = [*map(ast.unparse, call.args if call else ()), "", ""]
    is_named_so = _PREDICTION.search(first) and _TRUTH.search(second)
    if not (seen["is_certain"] or (is_named_so and not _PREDICTION.search(second))):
        return
    if name == "confusion_matrix" and _OWN_AXES.search(source.codes[spot[0]].source):
        return  # some books put the predictions in the rows, and say so
    effect = _EFFECTS.get(name, "")
    if scores := seen.get("scores"):
        effect = " It gives {:.4g}, and {:.4g} the right way round.".format(*scores)
    yield spot, f"{name} takes the truth first, but is given the predictions first.{effect}"


def _nan(seen: _Seen, source: Source) -> _Faults:
    yield seen["at"][0], f"Every score from {seen['name']} is NaN, so nothing was measured."


# For each kind of thing seen: its rule, and what words it.
_KINDS: dict[str, tuple[str, Callable[[_Seen, Source], _Faults]]] = {
    "leak": ("leak", _leak),
    "parted": ("leak", _by_hand),
    "search": ("leak", _search),
    "trained": ("fit-on-test", _trained),
    "refit": ("refit-on-test", _refit),
    "skipped": ("skipped-transform", _skipped),
    "sweep": ("chosen-on-test", _sweep),
    "swapped": ("swapped-metric", _swapped),
    "nan": ("nan-scores", _nan),
}
