"""Note what was fitted on which rows, and tell the judge when a model is scored."""

import copy
import inspect
import time
import weakref
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np

from lessoncheck.run.worker.observe import scikit_reruns as reruns
from lessoncheck.run.worker.observe.scikit_estimators import (
    equivalent_of,
    is_asymmetric,
    learns,
    name_of,
    outline,
    settings_of,
)
from lessoncheck.run.worker.observe.scikit_judge import Judge
from lessoncheck.run.worker.observe.scikit_sweeps import Trial, quality
from lessoncheck.run.worker.observe.scikit_tables import (
    SMALL_ROWS,
    Fit,
    Lines,
    Split,
    Table,
    Tables,
    digest,
)

_Then = Callable[[Any], None] | None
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
        self.tables, self.judge = Tables(), Judge(mentions)
        self.fits: dict[int, tuple[weakref.ref[Any], Fit]] = {}  # by the estimator's id
        self.splits: list[Split] = []
        self.predictions: dict[int, tuple[Any, Callable[[Any], None]]] = {}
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

    def _fit_of(self, estimator: Any) -> Fit | None:
        reference, fit = self.fits.get(id(estimator), (None, None))
        return fit if reference and reference() is estimator else None

    def fit(self, call: _Call) -> _Then:
        estimator, earlier = call.values[0], self._fit_of(call.values[0])
        if call.name == "partial_fit":
            return None
        table, target = self.tables.recognise(call.values[1]), call.value(2)
        if target is not None:
            self.judge.truths.setdefault(digest(target), None)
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
                self.judge.refits.append((fit, len(self.judge.trials)))

        return then

    def _searched(self, search: Any, fit: Fit) -> None:
        means = [it for key, it in search.cv_results_.items() if key.startswith("mean_test_")]
        self.judge.are_nan[fit.lines, fit.name].append(bool(np.isnan(means).all()))
        fit.best = {key: str(value) for key, value in search.best_params_.items()}
        fit.settings = {"class": name_of(search.estimator)}
        self.judge.searches.append(fit)
        if (best := vars(search).get("best_estimator_")) is not None:
            self.fits[id(best)] = weakref.ref(best), fit
        # On training rows it only tunes, unless the lesson shows its scores.
        is_tuning = any(fit.table.ids is split.train.ids for split in self.splits)
        if "search scores" in self.mentions or not is_tuning:
            self.judge.folded(fit, search)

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
            self.judge.made_by |= {total: fit for total, steps in columns if total and fit in steps}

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
                self.judge.truths[digest(parts[2 * at])] = None
                self.judge.truths[digest(parts[2 * at + 1])] = test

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
                self.judge.are_nan[call.lines, call.name].append(bool(np.isnan(scores).all()))
            if target is not None:
                fit.target, fit.seconds = np.array(target), call.seconds
                self.judge.folded(fit, model)
                self.judge.tuned_on(table.ids, fit, call.lines, model)

        return then

    def predict(self, call: _Call) -> _Then:
        model, fit = call.values[0], self._fit_of(call.values[0])
        if fit is None or fit.target is None:
            return None
        test = self.tables.recognise(call.values[1])
        known = test.test_of.truth if test.test_of else None

        def then(result: Any) -> None:
            trial = Trial(call.lines, fit, test, is_held_out=test.share_in(fit.table) < 0.5)
            self.judge.trials.append(trial)
            snapshot = outline(model)

            def scored(truth: Any) -> None:
                trial.is_scored = True
                self.judge.scored(trial, snapshot, truth)

            self.judge.compare_steps(fit, test, call.lines)
            if call.name == "score":
                self.judge.are_nan[call.lines, "score"].append(bool(np.isnan(result)))
                self.judge.truths.setdefault(digest(call.values[2]), None)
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

    def metric(self, call: _Call) -> _Then:
        first, second = call.values[:2]
        keys = digest(first), digest(second)
        made = [self.predictions.get(key) for key in keys]
        if keys[0] == keys[1]:  # a perfect prediction
            swapped = made[0] is not None and made[0][0] is first and first is not second
        else:
            swapped = bool(made[0] and not made[1]) and keys[0] not in self.judge.truths
            swapped |= (
                bool(made[0]) and keys[1] in self.judge.truths and keys[0] not in self.judge.truths
            )
        may_be_swapped = keys[0] not in self.judge.truths and not made[1]

        def then(result: Any) -> None:
            if isinstance(result, float):
                self.judge.are_nan[call.lines, call.name].append(bool(np.isnan(result)))
            if (swapped or may_be_swapped) and is_asymmetric(
                call.name, call.options, np.shape(first)
            ):
                right = partial(call.function, np.array(second), np.array(first), **call.options)
                more = partial(reruns.the_right_way, result, right)
                self.judge.note("swapped", call.lines, more, name=call.name, is_certain=swapped)
            if prediction := made[not swapped]:
                prediction[1](second if swapped else first)
            elif (
                test := self.judge.truths.get(keys[0])
            ) and test.test_of:  # of the lesson's own model
                self.judge.held_out(test.test_of.train, test, call.lines, None)

        return then
