"""Word what was seen of scikit-learn, with one finding for each cause."""

import ast
import re
from collections.abc import Iterator
from typing import Any

from lessoncheck.model.finding import Finding
from lessoncheck.model.lesson import Lesson, Place
from lessoncheck.model.rule import Case
from lessoncheck.model.run import Probe
from lessoncheck.model.settings import Settings
from lessoncheck.rules.method.method_source import Source, Spot
from lessoncheck.run.job import runnable
from lessoncheck.source.flow import place_in

_KEY = "method"
_USES_A_MODEL = re.compile(r"sklearn|\.fit\w*\(")
_MENTIONS = {
    "statistics": re.compile(r"(mean|max|zscore)\b"),
    "search scores": re.compile(r"best_score_|mean_test_score"),
}
_TEST = re.compile(r"(?i)test|hold_?out|held|(?<![a-z])val(id\w*)?(?![a-z])")
_VALIDATION = re.compile(r"(?i)(?<![a-z])(val|valid|validation|dev|cv)(?![a-z])")
_PREDICTION = re.compile(r"(?i)pred|hat(?![a-z])")
_TRUTH = re.compile(r"(?i)test|train|true|actual|target|label|^y$")
_OWN_AXES = re.compile(r"(?i)\.T\b|transpose|[\"'][^\"'\n]*\bpredicted\b[^\"'\n]*[\"'].*")
_MARKS = {"centred": "a mean of exactly 0", "ranged": "a maximum or range of exactly 1"}

_Seen = dict[str, Any]
_Fault = tuple[str, Spot, str, str]  # the rule, where, the message and what to do


def probes(lesson: Lesson, settings: Settings) -> Iterator[Probe]:
    cells = [code.source for _, code in runnable(lesson)]
    if any(map(_USES_A_MODEL.search, cells)):
        mentions = [name for name, it in _MENTIONS.items() if any(map(it.search, cells))]
        function = "lessoncheck.run.worker.observe.scikit_hooks:watch"
        # It is optional so that repeats go without it: chance decides no fault of method.
        yield Probe(_KEY, 0, function, mentions, optional=True, watches=True)


def check(case: Case) -> Iterator[Finding]:
    seen = case.run.answers.get(_KEY)
    if not (seen and isinstance(seen, list)):
        return
    words = _Words(case.lesson)
    faults: dict[object, _Fault] = {}
    for event in (it for it in seen if it["at"]):
        for fault in getattr(words, event["kind"])(event):
            rule, (cell, line) = fault[:2]
            cause = str(event["used"]) if rule == "skipped-transform" else line
            faults.setdefault((rule, cell, cause), fault)
    for rule, spot, message, suggestion in faults.values():
        place = words.place(spot)
        yield Finding(
            lesson=case.lesson.name,
            cell=place.cell,
            line=place.line,
            rule=rule,
            kind="method",
            verdict="suspect",
            basis="run",
            stated=words.text([spot]).strip(),
            message=message,
            suggestion=suggestion,
        )


class _Words:
    """A method for each kind of thing seen. Its lists of spots go from the innermost call out."""

    def __init__(self, lesson: Lesson) -> None:
        self.codes = [code for _, code in runnable(lesson)]
        self.source = Source([code.source for code in self.codes])

    def place(self, spot: Spot) -> Place:
        return place_in(self.codes[spot[0]], spot[1])

    def where(self, spots: list[Spot]) -> str:
        cell, line, _ = self.place(spots[-1])
        return f"line {line}" if cell is None else f"line {line} of cell {cell}"

    def text(self, spots: list[Spot]) -> str:
        lines = (self.codes[cell].source.split("\n")[line - 1 : line] for cell, line in spots)
        return "\n".join(map("".join, lines))

    def leak(self, seen: _Seen) -> Iterator[_Fault]:
        rows = f"the {seen['rows']} rows that are scored as held out"
        rows = rows if seen["rows"] else "all the rows that are cross-validated"
        yield (
            "leak",
            seen["at"][0],
            f"{seen['name']} learns from {rows} at {self.where(seen['used'])}.{_size(seen)}",
            "Fit it on the training rows only, or put it in a Pipeline with the model.",
        )

    def parted(self, seen: _Seen) -> Iterator[_Fault]:
        chains_work = seen.get("pandas", "").startswith(("1.", "2."))
        marks, columns = seen.get("marks", {}), seen.get("columns")
        scaled = next((it for it in _MARKS if it in marks), None)
        firsts: dict[object, tuple[Spot, str, _Seen]] = {}
        for spot, action, column in sorted(
            self.source.behind(seen["at"], chains_work), key=lambda it: [*it.spot]
        ):
            is_feature = not (column and columns) or column.lower() in str(columns).lower()
            if action == "scales" and scaled:
                how = f"This scales by statistics of all rows, which leaves {_MARKS[scaled]}"
                firsts.setdefault((spot[0], action), (spot, how, marks[scaled]))
            elif action == "fills" and is_feature and ("filled" in marks or not seen["by_hand"]):
                how = "This fills gaps with a statistic of all rows"
                size = (
                    marks.get("filled", {})
                    if not re.search("median|mode", self.text([spot]))
                    else {}
                )
                firsts.setdefault((spot[0], action), (spot, how, size))
        for spot, how, size in firsts.values():
            parted = self.where(seen["at"])
            yield (
                "leak",
                spot,
                f"{how}. Some of those rows are then held out, at {parted}.{_size(size)}",
                "Split first, and take the statistic from the training rows only.",
            )

    def search(self, seen: _Seen) -> Iterator[_Fault]:
        if self._is_meant_as_test(seen):
            yield (
                "leak",
                seen["at"][0],
                f"{seen['name']} chooses its settings on the {seen['rows']} rows that then score "
                f"its choice, at {self.where(seen['used'])}.",
                "Search on the training rows only, or cross-validate the search itself.",
            )

    def trained(self, seen: _Seen) -> Iterator[_Fault]:
        if self._is_meant_as_test(seen):
            share = "all" if seen["share"] == 1 else "most"
            yield (
                "fit-on-test",
                seen["at"][0],
                f"{seen['name']} is fitted on {share} of the {seen['rows']} test rows that score "
                f"it at {self.where(seen['used'])}, so that is a training score.",
                "Fit it on the training rows of that split.",
            )

    def _is_meant_as_test(self, seen: _Seen) -> bool:
        if "is_split" not in seen or (seen["is_split"] and seen["fitted_rows"] > seen["rows"]):
            return True
        return bool(
            _TEST.search(self.text(seen["used"][-1:])) or "_test" in self.text(seen["at"][-1:])
        )

    def refit(self, seen: _Seen) -> Iterator[_Fault]:
        yield (
            "refit-on-test",
            seen["at"][0],
            f"{seen['name']} is fitted anew on the test rows, so the same value becomes one "
            "number in training and another in testing.",
            "Keep the fit on the training rows, and only call `transform` on the test rows.",
        )

    def skipped(self, seen: _Seen) -> Iterator[_Fault]:
        step = f"{seen['name']} ({self.where(seen['used'])})"
        yield (
            "skipped-transform",
            seen["at"][0],
            f"The model was fitted on rows that went through {step}, but these rows did not."
            if seen["scored"]
            else f"The rows that score this model went through {step}, but these rows did not.",
            "Transform both alike, or put the transformer in a Pipeline with the model.",
        )

    def sweep(self, seen: _Seen) -> Iterator[_Fault]:
        if _VALIDATION.search(self.text(seen["at"])):
            return
        loop = f"the loop at {self.where(seen['at'][:1])} scores on the {seen['rows']} test rows"
        advice = "Choose by cross-validation on the training rows, then score the test rows once."
        if spot := self.source.choice_after(seen["at"]):
            message = f"This picks the best of the models that {loop}, so its score is optimistic."
            yield "chosen-on-test", spot, message, advice
        elif seen.get("refitted"):
            message = (
                f"{seen['chosen']} is taken from the settings that {loop}. It is then scored on "
                "the same rows, so that score is optimistic."
            )
            yield "chosen-on-test", seen["refitted"][-1], message, advice

    def swapped(self, seen: _Seen) -> Iterator[_Fault]:
        spot, name = seen["at"][0], seen["name"]
        call = self.source.call_at(spot, name)
        first, second, *_ = [*map(ast.unparse, call.args if call else ()), "", ""]
        is_named_so = _PREDICTION.search(first) and _TRUTH.search(second)
        if not (seen["is_certain"] or (is_named_so and not _PREDICTION.search(second))):
            return
        if name == "confusion_matrix" and _OWN_AXES.search(self.codes[spot[0]].source):
            return  # some books put the predictions in the rows, and say so
        effect = {
            "confusion_matrix": " The matrix comes out transposed.",
            "classification_report": " Precision and recall change places.",
        }.get(name, "")
        if scores := seen.get("scores"):
            effect = " It gives {:.4g}, and {:.4g} the right way round.".format(*scores)
        message = f"{name} takes the truth first, but is given the predictions first.{effect}"
        yield "swapped-metric", spot, message, "Swap the two arguments."

    def nan(self, seen: _Seen) -> Iterator[_Fault]:
        yield (
            "nan-scores",
            seen["at"][0],
            f"Every score from {seen['name']} is NaN, so nothing was measured.",
            "Check that the metric suits the task and that each fold has enough rows. "
            'In cross-validation, `error_score="raise"` shows the cause.',
        )


def _size(seen: _Seen) -> str:
    if "scores" not in seen:
        return ""
    leaked, clean = (f"{it:.3f}" for it in seen["scores"])
    if leaked == clean:
        return f" In a rerun, {seen['measure']} is {leaked} with the leak and without it."
    return f" In a rerun, {seen['measure']} is {leaked} with the leak and {clean} without it."
