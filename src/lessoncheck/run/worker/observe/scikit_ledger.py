"""Note what was fitted on which rows, and tell the judge when a model is scored."""

import copy
import inspect
import time
import weakref
from collections import deque
from collections.abc import Callable, Generator
from contextlib import suppress
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from lessoncheck.run.worker.observe import scikit_estimators as estimators
from lessoncheck.run.worker.observe.scikit_judge import Judge
from lessoncheck.run.worker.observe.scikit_reruns import the_right_way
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

_Hearing = Generator[None, Any, None]
_signature = cache(inspect.signature)


class _Call(NamedTuple):
    name: str
    lines: Lines
    function: Any
    options: dict[str, Any]  # what can only be passed by name
    started: float


class Ledger:
    """Each handler takes a call's arguments, and is sent its result where it yields."""

    def __init__(self, mentions: Callable[[str], bool], unwatched: Callable[[str], None]) -> None:
        self.mentions, self.unwatched = mentions, unwatched
        self.tables, self.judge = Tables(), Judge(mentions)
        self.fits: dict[int, tuple[weakref.ref[Any], Fit]] = {}  # by the estimator's id
        self.splits: list[Split] = []
        self.taken: deque[Any] = deque()  # the positions of the two parts of the latest split
        self.predictions: dict[int, tuple[Any, Callable[[Any], None]]] = {}

    def hear(
        self, handler: str, name: str, function: Any, lines: Lines, args: Any, kwargs: Any
    ) -> _Hearing:
        given = _signature(function).bind(*args, **kwargs) if kwargs else None
        call = _Call(name, lines, function, given.kwargs if given else {}, time.thread_time())
        hearing = getattr(self, handler)(call, *(given.args if given else args))
        with np.errstate(all="ignore"):
            next(hearing)
        result = yield  # the call itself must still warn
        with np.errstate(all="ignore"):
            hearing.send(result)

    def _fit_of(self, estimator: Any) -> Fit | None:
        reference, fit = self.fits.get(id(estimator), (None, None))
        return fit if reference and reference() is estimator else None

    def fit(self, call: _Call, estimator: Any, data: Any, target: Any = None, *_: Any) -> _Hearing:
        if call.name == "partial_fit":
            return
        earlier, table = self._fit_of(estimator), self.tables.recognise(data)
        if target is not None:
            self.judge.truths.setdefault(digest(target), None)
            target = np.array(target) if len(table.ids) <= SMALL_ROWS else ()
        fit = estimators.fit_of(estimator, call.lines, table, target)
        result = yield
        fit.seconds = time.thread_time() - call.started
        self.fits[id(estimator)] = weakref.ref(estimator), fit
        if hasattr(estimator, "transform") or call.name == "fit_transform":
            fit.estimator = copy.copy(estimator)
            with suppress(TypeError):  # a list
                fit.given = weakref.ref(data)
        if "best_params_" in vars(estimator):
            self._searched(estimator, fit)
        if call.name == "fit_transform":
            self._transformed(fit, table, result)
        if hasattr(estimator, "get_support") and fit.learns:
            chosen = np.array(table.columns)[estimator.get_support()].tolist()
            if len(chosen) < len(table.columns):  # the lesson may pick them by name
                self.tables.selections[frozenset(chosen)] = fit
        split = table.test_of if fit.name.endswith("Scaler") else None
        if earlier and split and earlier.table.ids is split.train.ids:
            self.judge.refits.append((fit, len(self.judge.trials)))

    def _searched(self, search: Any, fit: Fit) -> None:
        self.judge.measured(fit.lines, fit.name, search.cv_results_)
        fit.best = {key: str(value) for key, value in search.best_params_.items()}
        fit.settings = {"class": type(search.estimator).__name__}
        self.judge.searches.append(fit)
        if (best := vars(search).get("best_estimator_")) is not None:
            self.fits[id(best)] = weakref.ref(best), fit
        # On training rows it only tunes, unless the lesson shows its scores.
        is_tuning = any(fit.table.ids is split.train.ids for split in self.splits)
        if self.mentions("search scores") or not is_tuning:
            self.judge.folded(fit, search)

    def transform(self, call: _Call, estimator: Any, data: Any, *_: Any) -> _Hearing:
        if fit := self._fit_of(estimator):
            self._transformed(fit, self.tables.recognise(data), (yield))

    def scale(self, call: _Call, data: Any, *options: Any) -> _Hearing:
        table = self.tables.recognise(data)
        if call.options.get("axis", 0) == 0:
            scaler = estimators.equivalent_of(call.name, options, call.options)
            fit = Fit(f"{call.name}()", call.lines, table, None, {}, learns=True, estimator=scaler)
            self._transformed(fit, table, (yield))

    def _transformed(self, fit: Fit, given: Table, result: Any) -> None:
        table = self.tables.transformed(result, given, fit)
        if fit.learns and given.ids is fit.table.ids and table.sums is not None:
            columns = zip(table.sums.tolist(), table.shaped_by, strict=True)
            self.judge.made_by |= {total: fit for total, steps in columns if total and fit in steps}

    def split(self, call: _Call, *arrays: Any) -> _Hearing:
        shapes = [np.shape(it[:1] if isinstance(it, list) else it) for it in arrays]
        targets = [at for at, shape in enumerate(shapes) if at and shape[1:] in ((), (1,))]
        wholes = {
            at: self.tables.recognise(it) for at, it in enumerate(arrays) if at not in targets
        }
        self.taken.clear()
        parts = yield
        if len(self.taken) != 2:
            self.unwatched(call.name)
            return
        truth = np.array(parts[2 * targets[0] + 1]) if targets else None
        for at, whole in reversed(wholes.items()):
            train = self.tables.part(parts[2 * at], whole, self.taken[0])
            split = Split(call.lines, whole, train, truth)
            test = self.tables.part(parts[2 * at + 1], whole, self.taken[1], split)
            self.splits.append(split)
        for at in targets:
            self.judge.truths[digest(parts[2 * at])] = None
            self.judge.truths[digest(parts[2 * at + 1])] = test

    def cross_validate(self, call: _Call, model: Any, data: Any, target: Any = None) -> _Hearing:
        fit = estimators.fit_of(model, call.lines, self.tables.recognise(data), target)
        result = yield
        if call.name == "cross_val_predict":
            self.predictions[digest(result)] = result, lambda truth: None
        else:
            self.judge.measured(call.lines, call.name, result)
        if target is not None:
            fit.target, fit.seconds = np.array(target), time.thread_time() - call.started
            self.judge.folded(fit, model)
            self.judge.tuned_on(fit.table.ids, fit, call.lines, model)

    def predict(self, call: _Call, model: Any, data: Any, truth: Any = None, *_: Any) -> _Hearing:
        fit = self._fit_of(model)
        if fit is None or fit.target is None:
            return
        test = self.tables.recognise(data)
        result = yield
        trial = Trial(call.lines, fit, test, is_held_out=test.share_in(fit.table) < 0.5)
        self.judge.trials.append(trial)
        scored = partial(self.judge.scored, trial, estimators.outline(model))
        self.judge.compare_steps(fit, test, call.lines)
        if call.name == "score":
            self.judge.measured(call.lines, "score", result)
            self.judge.truths.setdefault(digest(truth), None)
            trial.score = float(result)
            scored(truth)
            return
        if len(result) <= len(fit.table.ids) * 20:  # more is the grid of a plot
            scores = result[:, -1] if call.name == "predict_proba" else result
            self.predictions[digest(scores)] = result, scored
        known = test.test_of.truth if test.test_of else None
        if known is not None and trial.is_held_out:  # lessons often work a score out by hand
            scored(known)
            trial.score = quality(known, result, model) if call.name == "predict" else None

    def metric(self, call: _Call, first: Any, second: Any) -> _Hearing:
        keys = digest(first), digest(second)
        made = [self.predictions.get(key) for key in keys]
        is_truth = [key in self.judge.truths for key in keys]
        if keys[0] == keys[1]:  # a perfect prediction
            swapped = made[0] is not None and made[0][0] is first and first is not second
        else:
            swapped = bool(made[0]) and not is_truth[0] and (is_truth[1] or not made[1])
        result = yield
        if isinstance(result, float):
            self.judge.measured(call.lines, call.name, result)
        may_be_swapped = swapped or not (is_truth[0] or made[1])
        if may_be_swapped and estimators.is_asymmetric(call.name, call.options, np.shape(first)):
            right = partial(call.function, np.array(second), np.array(first), **call.options)
            size = partial(the_right_way, result, right)
            self.judge.note("swapped", call.lines, size, name=call.name, is_certain=swapped)
        if prediction := made[not swapped]:
            prediction[1](second if swapped else first)
        elif (test := self.judge.truths.get(keys[0])) and test.test_of:
            # The model is the lesson's own.
            self.judge.held_out(test.test_of.train, test, call.lines, None)
