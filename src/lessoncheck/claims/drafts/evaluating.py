"""Try a drafted test in the lesson's process. Each evaluation has a sandbox to itself."""

import ast
import importlib
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypedDict

from lessoncheck.claims.drafts.holes import HELPERS, shifts, tolerant, value_of
from lessoncheck.claims.drafts.vetting import Form
from lessoncheck.claims.expressions import evaluate_test
from lessoncheck.claims.stated import Stated, Written
from lessoncheck.run.worker import figures
from lessoncheck.source.names import parse_cell

if TYPE_CHECKING:
    from lessoncheck.run.worker.sandbox import Sandbox

SECONDS, REPLAY_SECONDS, MIB = 10, 60, 2048
LIBRARIES = {
    "np": "numpy",
    "pd": "pandas",
    "reference": "lessoncheck_reference",
    "laws": "lessoncheck_properties",
    **{name: name for name in ("scipy", "sklearn", "math", "statistics", "itertools", "inspect")},
}
GIVEN = frozenset({*LIBRARIES, "obeys", "plots"})
_TRUSTED = frozenset({*LIBRARIES.values(), "matplotlib"})

Values = Mapping[str, Written]


class Question(TypedDict):
    test: str
    setup: str
    values: Values
    bounds: list[str]  # the holes that the text gives as bounds: "more than 90%"
    alters_holes: bool  # to see whether a true test could be false
    corrected: Values | None  # what the holes read in the correction
    # For a correction of code: the cells from that one up to the test, as they are and corrected.
    replays: list[list[str]]
    mib: int


class Answer(TypedDict, total=False):
    broken: str  # why the test gave no truth
    truth: bool
    values: str
    ignored: str | None  # a hole that can be altered without making the test false
    mended: bool  # the test is true of the correction


def answer_in_sandbox(namespace: dict[str, Any], question: Question, sandbox: "Sandbox") -> Answer:
    """The probe."""
    from lessoncheck.run.worker.sandbox import StoppedError

    trial = _Trial(namespace, question, sandbox)
    try:
        return trial.of_code() if question["replays"] else trial.of_text()
    except StoppedError as error:
        return {"broken": str(error)}


class _Trial:
    def __init__(self, namespace: dict[str, Any], question: Question, sandbox: "Sandbox") -> None:
        self.namespace, self.question, self.sandbox = namespace, question, sandbox
        self.form = Form.of(question["test"], question["setup"], question["values"])
        for module in _modules(self.form):  # once, and not in each sandbox
            with suppress(Exception):
                importlib.import_module(module)

    def of_text(self) -> Answer:
        values, corrected = self.question["values"], self.question["corrected"]
        answer = self._decided(values)
        if not answer["truth"] and corrected and corrected != values:
            answer["mended"] = self._is_true(lambda: self._decided(corrected)["truth"])
        return answer

    def of_code(self) -> Answer:
        """Both versions are run alike, so that only the correction can make the difference."""
        as_written, corrected = self.question["replays"]
        values, unit = self.question["values"], self.form.scales_by_100
        truth, _, failures = self._evaluated(values, unit, cells=as_written)
        if truth:
            return {"mended": False}
        values = self.question["corrected"] or values
        truth, _, failures_now = self._evaluated(values, unit, cells=corrected)
        return {"mended": truth and failures_now <= failures}

    def _decided(self, values: Values) -> Answer:
        """A test may take 97% for 0.97 or for 97. Its form says which to try first."""
        unit = self.form.scales_by_100
        truth, shown, _ = self._evaluated(values, unit)
        if truth:
            ignored = self._ignored(values, unit, self.question["bounds"])
            return {"truth": True, "values": shown, "ignored": ignored}
        numbers = [it.number for written in values.values() for it in Stated("", written)]
        percents = [it.value for it in numbers if it and it.percent]
        # In the wrong unit a bound is true of anything, and "0.9%" would pass for 90%.
        if percents and max(percents) > 1:
            other, other_shown, _ = self._evaluated(values, not unit)
            if other and not self._ignored(values, not unit, bounds=()):
                return {"truth": True, "values": other_shown, "ignored": None}
        return {"truth": False, "values": shown}

    def _ignored(self, values: Values, unit: bool, bounds: Sequence[str]) -> str | None:
        def rejects(hole: str, shift: float) -> bool:
            return not self._is_true(lambda: self._evaluated(values, unit, {hole: shift})[0])

        for hole, written in values.items() if self.question["alters_holes"] else ():
            sides = shifts(written, is_bound=hole in bounds)
            # Otherwise `n >= 4` would bear out "there are 5".
            enough = all if hole in self.form.ordered and hole not in bounds else any
            if not enough(any(rejects(hole, shift) for shift in side) for side in sides):
                return hole
        return None

    def _is_true(self, evaluate: Callable[[], bool]) -> bool:
        from lessoncheck.run.worker.sandbox import StoppedError

        with suppress(StoppedError, TimeoutError):
            return evaluate()
        return False

    def _evaluated(
        self,
        values: Values,
        in_percent: bool,
        shifted: Mapping[str, float] | None = None,
        cells: Sequence[str] = (),
    ) -> tuple[bool, str, int]:
        """The test's truth, the values compared, and how many statements of `cells` failed."""

        def work() -> tuple[bool, str, int]:
            failures = sum(self._replay(cell) for cell in cells)
            self.sandbox.oversteps.clear()
            holes = {
                name: value_of(it, in_percent=in_percent, shift=(shifted or {}).get(name, 0))
                for name, it in values.items()
            }
            names = {**_given(self.form), **self.namespace, **HELPERS, **holes}
            exec(compile(self.form.setup, "<setup>", "exec"), names)
            truth, shown = evaluate_test(self.question["test"], names, tolerant)
            # A library may do without its cache, but the test must not carry on after a refusal.
            if self.sandbox.oversteps and self.form.catches:
                raise PermissionError
            return truth, shown, failures

        seconds = REPLAY_SECONDS if cells else SECONDS
        truth, shown, failures = self.sandbox.call(work, seconds=seconds, mib=self.question["mib"])
        return truth is True, str(shown), failures

    def _replay(self, cell: str) -> int:
        """Statement by statement, since the sandbox refuses some, such as saving a figure."""
        failures, shell = 0, self.sandbox.shell
        shell.sources.cells.append(cell)
        for statement in (parse_cell(cell) or ast.Module([], [])).body:
            try:
                exec(compile(ast.Module([statement], []), "<cell>", "exec"), self.namespace)
            except Exception:
                failures += 1
        shell.events.trigger("post_execute")  # shows and closes its figures
        return failures


def _modules(form: Form) -> Iterator[str]:
    """Those of well-known libraries that a test is going to load."""
    names = [LIBRARIES[name] for name in form.names & LIBRARIES.keys()]
    for node in form.nodes:
        match node:
            case ast.Attribute(value=ast.Name(id="sklearn" | "scipy" as package), attr=part):
                names.append(f"{package}.{part}")
            case ast.ImportFrom(module=str(name)):
                names.append(name)
            case ast.Import(names=aliases):
                names += [alias.name for alias in aliases]
    return (name for name in names if name.partition(".")[0] in _TRUSTED and "._" not in name)


def _given(form: Form) -> dict[str, Any]:
    used = {it.id for it in form.nodes if isinstance(it, ast.Name)}
    given: dict[str, Any] = {"obeys": _obeys}
    for name in used & LIBRARIES.keys():
        with suppress(ImportError):
            given[name] = sys.modules.get(LIBRARIES[name]) or importlib.import_module(
                LIBRARIES[name]
            )
    return given | ({"plots": figures.latest_plots()} if "plots" in used else {})


def _obeys(law: Callable[..., Any], implementation: Any) -> bool:
    from lessoncheck.claims.comparing import obeys

    return bool(obeys(law, implementation))
