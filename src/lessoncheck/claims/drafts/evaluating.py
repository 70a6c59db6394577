"""Try a drafted test in the lesson's process. Each evaluation has a sandbox to itself."""

import ast
import importlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import TYPE_CHECKING, Any, TypedDict

from lessoncheck.claims.drafts.holes import HELPERS, shifts, tolerant, value_of
from lessoncheck.claims.drafts.rounding import unrounded
from lessoncheck.claims.drafts.vetting import Form
from lessoncheck.claims.expressions import evaluate_test
from lessoncheck.claims.stated import Stated, Written
from lessoncheck.claims.tautologies import is_constant
from lessoncheck.run.worker import figures
from lessoncheck.source.names import top_level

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
    about_rounding: bool  # so the test's own rounding is the point
    must_bite: bool  # see whether a true test could be false
    corrected: Values | None  # what the holes read in the correction
    # For a correction of code: the cells from that one up to the test, as they are and corrected.
    replays: list[list[str]]
    mib: int


class Answer(TypedDict, total=False):
    broken: str  # why the test gave no truth
    truth: bool
    values: str
    constant: bool
    ignored: str | None  # a hole that can be altered without making the test false
    mended: bool  # the test is true of the correction
    failures: int  # among the statements that were replayed


def answer_in_sandbox(namespace: dict[str, Any], question: Question, sandbox: "Sandbox") -> Answer:
    """The probe."""
    form = Form.of(question["test"], question["setup"], question["values"])
    for module in _modules(form):  # once, and not in each sandbox
        with suppress(Exception):
            importlib.import_module(module)
    trial = _Trial(namespace, question, sandbox, form, question["values"], form.scales_by_100)
    corrected = replace(trial, values=question["corrected"] or trial.values)
    if question["replays"]:
        # Both versions are run alike, so that only the correction can make the difference.
        as_written, mended = question["replays"]
        was = trial.evaluated(cells=as_written)
        if was.get("truth", True):
            return {}
        now = corrected.evaluated(cells=mended)
        return {"mended": now.get("truth", False) and now["failures"] <= was["failures"]}
    answer = trial.decided()
    if answer.get("truth") is False and corrected.values != trial.values:
        answer["mended"] = corrected.decided().get("truth", False)
    return answer


@dataclass(frozen=True)
class _Trial:
    """One way to read a test and its holes."""

    namespace: dict[str, Any]
    question: Question
    sandbox: "Sandbox"
    form: Form
    values: Values
    in_percent: bool  # 97% is 97, and not 0.97

    def decided(self) -> Answer:
        answer = self.evaluated()
        if answer.get("truth"):
            return answer | {"ignored": self._ignored(self.question["bounds"])}
        for reading in self._other_readings() if "truth" in answer else ():
            # In the wrong unit a bound is true of anything, so every hole must be pinned down.
            if (other := reading.evaluated()).get("truth") and not reading._ignored(bounds=()):
                return other
        return answer

    def _other_readings(self) -> Iterator["_Trial"]:
        """A false test may use the other unit, or round off digits that the text has."""
        stated = [it for name, written in self.values.items() for it in Stated(name, written)]
        # Below that, "0.9%" would pass for 90%.
        has_percent = any(it.number and it.number.percent and it.number.value > 1 for it in stated)
        units = [self.in_percent, *[not self.in_percent] * has_percent]
        yield from (replace(self, in_percent=unit) for unit in units[1:])
        decimals = {it.hole for it in stated if it.number and it.number.measured}
        if not self.question["about_rounding"] and (finer := unrounded(self.form, decimals)):
            yield from (replace(self, form=finer, in_percent=unit) for unit in units)

    def _ignored(self, bounds: Sequence[str]) -> str | None:
        def rejects(hole: str, side: Sequence[float]) -> bool:
            return any(not self.evaluated({hole: shift}).get("truth") for shift in side)

        for hole, written in self.values.items() if self.question["must_bite"] else ():
            # Otherwise `n >= 4` would bear out "there are 5".
            enough = all if hole in self.form.ordered and hole not in bounds else any
            if not enough(rejects(hole, it) for it in shifts(written, is_bound=hole in bounds)):
                return hole
        return None

    def evaluated(self, shifted: Mapping[str, float] = {}, cells: Sequence[str] = ()) -> Answer:
        form = self.form

        def work() -> Answer:
            failures = sum(self._replay(cell) for cell in cells)
            self.sandbox.oversteps.clear()
            holes = {
                name: value_of(it, in_percent=self.in_percent, shift=shifted.get(name, 0))
                for name, it in self.values.items()
            }
            names = {**_given(form), **self.namespace, **HELPERS, **holes}
            libraries = form.apart_from({it for it in names if not _is_library(names[it])})
            exec(compile(form.setup, "<setup>", "exec"), names)
            truth, shown = evaluate_test(ast.unparse(form.test), names, tolerant)
            # A library may do without its cache, but the test must not carry on after a refusal.
            if self.sandbox.oversteps and form.catches:
                raise PermissionError
            is_asked = self.question["must_bite"] and not (shifted or cells)
            constant = is_asked and is_constant(form.spelled_out, truth, names, libraries)
            return {"truth": truth, "values": shown, "constant": constant, "failures": failures}

        seconds = REPLAY_SECONDS if cells else SECONDS
        answer, stopped = self.sandbox.call(work, seconds=seconds, mib=self.question["mib"])
        if stopped:
            return {"broken": stopped}
        return {  # whatever the drafted code has made of it
            "truth": answer["truth"] is True,
            "values": str(answer["values"]),
            "constant": bool(answer["constant"]),
            "failures": answer["failures"],
        }

    def _replay(self, cell: str) -> int:
        """Statement by statement, since the sandbox refuses some, such as saving a figure."""
        failures, shell = 0, self.sandbox.shell
        shell.sources.cells.append(cell)
        for statement in top_level(cell):
            try:
                exec(compile(ast.Module([statement], []), "<cell>", "exec"), self.namespace)
            except Exception:
                failures += 1
        shell.events.trigger("post_execute")  # shows and closes its figures
        return failures


def _is_library(value: object) -> bool:
    if issubclass(type(value), FunctionType | BuiltinFunctionType | type):
        return value.__module__ not in ("__main__", None)
    return issubclass(type(value), ModuleType)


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
            given[name] = importlib.import_module(LIBRARIES[name])
    return given | ({"plots": figures.latest_plots()} if "plots" in used else {})


def _obeys(law: Callable[..., Any], implementation: Any) -> bool:
    from lessoncheck.claims.comparing import obeys

    return bool(obeys(law, implementation))
