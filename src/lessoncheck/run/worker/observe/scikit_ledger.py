"""Note what was fitted on which rows, and judge that when a model meets held-out ones."""

import copy
import inspect
import time
import weakref
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np

from lessoncheck.run.journal import Event
from lessoncheck.run.worker.observe import scikit_reruns as reruns
from lessoncheck.run.worker.observe.scikit_estimators import (
    equivalent_of,
    is_asymmetric,
    is_chosen,
    learns,
    name_of,
    outline,
    settings_of,
)
from lessoncheck.run.worker.observe.scikit_sweeps import Trial, quality, sweeps
from lessoncheck.run.worker.observe.scikit_tables import (
    SMALL_ROWS,
    Fit,
    Lines,
    Split,
    Table,
    Tables,
    digest,
    share,
)
from lessoncheck.run.worker.tracebacks import Sources

_Then = Callable[[Any], None] | None
_NEARLY_ALL = 0.9  # of the rows; a few are lost among twins
_signature = cache(inspect.signature)


@dataclass(frozen=True)
class _Call:
    name: str
    lines: Lines
    function: Any
    values: Sequence[Any]  # by position, however they were passed
    options: dict[str, Any]
    started: float

    def value(self, position: int) -> Any:
        return self.values[position] if position < len(self.values) else None

    @property
    def seconds(self) -> float:
        return time.thread_time() - self.started


class Ledger:
    """Each handler looks at a call's arguments, and returns what to do with its result."""

    taken: Sequence[Any] = ()

    def __init__(self, mentions: list[str]) -> None:
        self.mentions = mentions  # what the lesson's source has: "statistics", "search scores"
        self.tables = Tables()
        self.fits: dict[int, tuple[weakref.ref[Any], Fit]] = {}  # by the estimator's id
        self.searches: list[Fit] = []
        self.splits: list[Split] = []
        self.refits: list[tuple[Fit, int]] = []  # each with the number of trials before it
        self.made_by: dict[int, Fit] = {}  # the sums of columns that a fit saw and then changed
        self.truths: dict[int, Table | None] = {}  # with the test rows that they belong to
        self.predictions: dict[int, tuple[Any, Callable[[Any], None]]] = {}
        self.trials: list[Trial] = []
        self.are_nan: dict[tuple[Lines, str], list[bool]] = defaultdict(list)
        # For each kind and line, the facts and a way to work out the costly ones.
        self.found: dict[object, tuple[Event, Callable[[], Event]]] = {}
        self.quietly = partial(np.errstate, all="ignore")

    def hear(
        self, handler: str, name: str, function: Any, lines: Lines, args: Any, kwargs: Any
    ) -> Any:
        if kwargs:
            bound = _signature(function).bind(*args, **kwargs)
            args, kwargs = bound.args, bound.kwargs
        return getattr(self, handler)(
            _Call(name, lines, function, args, kwargs, time.thread_time())
        )

    def faults(self, sources: Sources) -> list[Event]:
        for fit, before in self.refits:
            if _may_be_scored(fit, self.trials[before:]):
                self._note("refit", fit.lines, name=fit.name)
        for (lines, name), results in self.are_nan.items():
            if all(results):
                self._note("nan", lines, name=name)
        events: list[Event] = []
        for event, work_out in self.found.values():
            with suppress(Exception), reruns.silently():
                event |= work_out()
            events.append(event)
        with suppress(Exception):
            events += sweeps(self.trials)
        for event in events:
            for key in event.keys() & {"at", "used", "refitted"}:
                event[key] = list(filter(None, (sources.locate(*line) for line in event[key])))
        return events

    def _note(self, kind: str, at: Lines, more: Callable[[], Event] = dict, **facts: Any) -> None:
        self.found.setdefault((kind, at), ({"kind": kind, "at": at, **facts}, more))

    def _fit_of(self, estimator: Any) -> Fit | None:
        reference, fit = self.fits.get(id(estimator), (None, None))
        return fit if reference and reference() is estimator else None

    def fit(self, call: _Call) -> _Then:
        estimator, earlier = call.values[0], self._fit_of(call.values[0])
        if call.name == "partial_fit":
            return None
        table, target = self.tables.recognise(call.values[1]), call.value(2)
        if target is not None:
            self.truths.setdefault(digest(target), None)
            target = np.array(target) if len(table.ids) <= SMALL_ROWS else ()
        name, settings = name_of(estimator), settings_of(estimator)
        fit = Fit(name, call.lines, table, target, settings, learns(estimator))

        def then(result: Any) -> None:
            fit.seconds = call.seconds
            self.fits[id(estimator)] = weakref.ref(estimator), fit
            if hasattr(estimator, "transform") or call.name == "fit_transform":
                fit.estimator = copy.copy(estimator)
                with suppress(TypeError):  # a list
                    fit.given = weakref.ref(call.values[1])
            if "best_params_" in vars(estimator):
                self._searched(estimator, fit)
            if call.name == "fit_transform":
                self._transformed(fit, table, result)
            if hasattr(estimator, "get_support") and fit.learns:
                chosen = np.array(table.columns)[estimator.get_support()].tolist()
                if len(chosen) < len(table.columns):  # the lesson may pick them by name
                    self.tables.selections[frozenset(chosen)] = fit
            is_scaler = earlier and table.test_of and name.endswith("Scaler")
            if is_scaler and earlier.table.ids is table.test_of.train.ids:  # type: ignore[union-attr]
                self.refits.append((fit, len(self.trials)))

        return then

    def _searched(self, search: Any, fit: Fit) -> None:
        means = [it for key, it in search.cv_results_.items() if key.startswith("mean_test_")]
        self.are_nan[fit.lines, fit.name].append(bool(np.isnan(means).all()))
        fit.best = {key: str(value) for key, value in search.best_params_.items()}
        fit.settings = {"class": name_of(search.estimator)}
        self.searches.append(fit)
        if (best := vars(search).get("best_estimator_")) is not None:
            self.fits[id(best)] = weakref.ref(best), fit
        # On training rows it only tunes, unless the lesson shows its scores.
        is_tuning = any(fit.table.ids is split.train.ids for split in self.splits)
        if "search scores" in self.mentions or not is_tuning:
            self._folded(fit, search)

    def transform(self, call: _Call) -> _Then:
        fit = self._fit_of(call.values[0])
        if fit is None:
            return None
        return partial(self._transformed, fit, self.tables.recognise(call.values[1]))

    def scale(self, call: _Call) -> _Then:
        table = self.tables.recognise(call.values[0])
        if call.options.get("axis", 0) != 0:
            return None
        scaler = equivalent_of(call.name, call.options)
        fit = Fit(f"{call.name}()", call.lines, table, None, {}, learns=True, estimator=scaler)
        return partial(self._transformed, fit, table)

    def _transformed(self, fit: Fit, given: Table, result: Any) -> None:
        table = self.tables.transformed(result, given, fit)
        if fit.learns and given.ids is fit.table.ids and table.sums is not None:
            columns = zip(table.sums.tolist(), table.shaped_by, strict=True)
            self.made_by |= {total: fit for total, steps in columns if total and fit in steps}

    def split(self, call: _Call) -> _Then:
        shapes = [np.shape(it[:1] if isinstance(it, list) else it) for it in call.values]
        targets = [at for at, shape in enumerate(shapes) if at and shape[1:] in ((), (1,))]
        wholes = {
            at: self.tables.recognise(it) for at, it in enumerate(call.values) if at not in targets
        }

        def then(parts: Any) -> None:
            truth = np.array(parts[2 * targets[0] + 1]) if targets else None
            for at, whole in reversed(wholes.items()):
                train = self.tables.part(parts[2 * at], whole, self.taken[0])
                split = Split(call.lines, whole, train, truth)
                test = self.tables.part(parts[2 * at + 1], whole, self.taken[1], split)
                self.splits.append(split)
            for at in targets:
                self.truths[digest(parts[2 * at])] = None
                self.truths[digest(parts[2 * at + 1])] = test

        return then

    def cross_validate(self, call: _Call) -> _Then:
        model, table, target = call.values[0], self.tables.recognise(call.values[1]), call.value(2)
        fit = Fit(name_of(model), call.lines, table, target, settings_of(model), learns=False)

        def then(result: Any) -> None:
            if call.name == "cross_val_predict":
                self.predictions[digest(result)] = result, lambda truth: None
            else:
                named = result if isinstance(result, dict) else {"test_score": result}
                scores = [it for key, it in named.items() if key.startswith("test_")]
                self.are_nan[call.lines, call.name].append(bool(np.isnan(scores).all()))
            if target is not None:
                fit.target, fit.seconds = np.array(target), call.seconds
                self._folded(fit, model)
                self._tuned_on(table.ids, fit, call.lines, model)

        return then

    def _folded(self, fit: Fit, model: Any) -> None:
        """Cross-validation holds out every row of its table in turn."""
        rerun = reruns.Rerun(outline(model), fit, None, None)
        self._leaks(fit.table.steps, fit.table.ids, fit.lines, rerun)
        self._by_hand(fit.lines, (fit.table,), rerun)

    def predict(self, call: _Call) -> _Then:
        model, fit = call.values[0], self._fit_of(call.values[0])
        if fit is None or fit.target is None:
            return None
        test = self.tables.recognise(call.values[1])
        known = test.test_of.truth if test.test_of else None

        def then(result: Any) -> None:
            trial = Trial(call.lines, fit, test, is_held_out=test.share_in(fit.table) < 0.5)
            self.trials.append(trial)
            snapshot = outline(model)

            def scored(truth: Any) -> None:
                trial.is_scored = True
                self._judge(trial, snapshot, truth)

            self._compare_steps(fit, test, call.lines)
            if call.name == "score":
                self.are_nan[call.lines, "score"].append(bool(np.isnan(result)))
                self.truths.setdefault(digest(call.values[2]), None)
                trial.score = float(result)
                scored(call.values[2])
                return
            if len(result) <= len(fit.table.ids) * 20:  # more is the grid of a plot
                scores = result[:, -1] if call.name == "predict_proba" else result
                self.predictions[digest(scores)] = result, scored
            if known is not None and trial.is_held_out:  # lessons often work a score out by hand
                scored(known)
                trial.score = quality(known, result, model) if call.name == "predict" else None

        return then

    def _judge(self, trial: Trial, model: Any, truth: Any) -> None:
        fit, train, test = trial.fit, trial.fit.table, trial.table
        if trial.is_held_out:
            rerun = reruns.Rerun(model, fit, test, np.array(truth))
            self._held_out(train, test, trial.lines, rerun)
            self._tuned_on(test.ids, fit, trial.lines, model)
        elif train.origin is test.origin or _repeats_rows_of(train, test):
            facts: Event = {"name": fit.name, "used": trial.lines, "share": test.share_in(train)}
            facts |= {"rows": len(test.ids), "fitted_rows": len(train.ids)}
            is_split = bool(
                test.test_of or (train.ids is test.ids and self.truths.get(digest(truth)))
            )
            if is_split or 10 <= len(test.ids) <= len(train.ids) / 2:
                kind = "search" if fit.best else "trained"
                self._note(kind, fit.lines, is_split=is_split, **facts)

    def _held_out(self, train: Table, test: Table, used: Lines, rerun: reruns.Rerun | None) -> None:
        self._leaks(train.steps, test.ids, used, rerun, unless_in=train)
        if test.test_of:
            self._by_hand(test.test_of.lines, (test.test_of.whole,), rerun)
        elif rerun and train.sums is not None and test.sums is not None and not train.steps:
            # Parted by hand, from a frame that was put together by hand.
            self._by_hand(rerun.fit.lines, (train, test), rerun)
            for step in filter(None, map(self.made_by.get, (train.sums + test.sums).tolist())):
                if len(step.table.ids) == len(train.ids) + len(test.ids):
                    self._note("leak", step.lines, name=step.name, used=used, rows=len(test.ids))

    def _leaks(
        self,
        steps: Sequence[Fit],
        held: Any,
        used: Lines,
        rerun: reruns.Rerun | None,
        unless_in: Table | None = None,
    ) -> None:
        for step in steps:
            if step.learns and share(held, step.table.ids) >= _NEARLY_ALL:
                more = partial(rerun.around, step) if rerun else dict
                rows = unless_in and len(held)
                self._note("leak", step.lines, more, name=step.name, used=used, rows=rows)

    def _by_hand(self, at: Lines, parts: tuple[Table, ...], rerun: reruns.Rerun | None) -> None:
        """Only the lesson's source can tell whether it did this, or its data came so."""
        more = partial(reruns.marks_in, parts, rerun if "statistics" in self.mentions else None)
        self._note("parted", at, more, by_hand=len(parts) > 1)

    def _tuned_on(self, held: Any, fit: Fit, used: Lines, model: Any) -> None:
        for search in self.searches:
            if is_chosen(fit, search, model) and share(held, search.table.ids) >= _NEARLY_ALL:
                self._note("search", search.lines, name=search.name, used=used, rows=len(held))

    def _compare_steps(self, fit: Fit, test: Table, used: Lines) -> None:
        train = fit.table
        only_train = [it for it in train.steps if it.learns and it not in test.steps]
        only_test = [it for it in test.steps if it.learns and it not in train.steps]
        for step in only_test:
            is_own = step.table.ids is test.ids and test.ids is not train.ids
            if is_own and any(it.name == step.name for it in only_train):
                self._note("refit", step.lines, name=step.name, used=used)
        # A missing step may have been done by hand, so the table must be seen to be untouched.
        untouched = {*test.columns, *(test.test_of.train.columns if test.test_of else ())}
        for steps, raw, at in (
            (only_train * (not only_test), untouched - set(train.columns), used),
            (only_test * (not only_train), set(train.columns) - set(test.columns), fit.lines),
        ):
            for step in steps:
                is_raw = step.altered & raw or raw == set(step.table.columns)
                if is_raw and not step.name.endswith("Imputer"):
                    self._note("skipped", at, name=step.name, used=step.lines, scored=at is used)

    def metric(self, call: _Call) -> _Then:
        first, second = call.values[:2]
        keys = digest(first), digest(second)
        made = [self.predictions.get(key) for key in keys]
        if keys[0] == keys[1]:  # a perfect prediction
            swapped = made[0] is not None and made[0][0] is first and first is not second
        else:
            swapped = bool(made[0] and not made[1]) and keys[0] not in self.truths
            swapped |= bool(made[0]) and keys[1] in self.truths and keys[0] not in self.truths
        may_be_swapped = keys[0] not in self.truths and not made[1]

        def then(result: Any) -> None:
            if isinstance(result, float):
                self.are_nan[call.lines, call.name].append(bool(np.isnan(result)))
            if (swapped or may_be_swapped) and is_asymmetric(
                call.name, call.options, np.shape(first)
            ):
                right = partial(call.function, np.array(second), np.array(first), **call.options)
                more = partial(reruns.the_right_way, result, right)
                self._note("swapped", call.lines, more, name=call.name, is_certain=swapped)
            if prediction := made[not swapped]:
                prediction[1](second if swapped else first)
            elif (test := self.truths.get(keys[0])) and test.test_of:  # of the lesson's own model
                self._held_out(test.test_of.train, test, call.lines, None)

        return then


def _may_be_scored(refit: Fit, later: list[Trial]) -> bool:
    """Its output may go to a model that is not watched, unless those rows are seen to go raw."""
    tables = [it.table for it in later if it.table.test_of is refit.table.test_of]
    return bool(refit.altered) and (not tables or any(refit in it.steps for it in tables))


def _repeats_rows_of(train: Table, test: Table) -> bool:
    """Rows with the same values are the same rows only where twins are rare."""
    if train.rows is None or test.rows is None:
        return False
    has_few_twins = len(np.unique(train.rows)) > 0.95 * len(train.rows)
    return has_few_twins and share(test.rows, train.rows) >= _NEARLY_ALL
