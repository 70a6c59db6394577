"""Judge what was fitted on which rows, once a model meets held-out ones."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from lessoncheck.run.journal import Event
from lessoncheck.run.worker.observe import scikit_reruns as reruns
from lessoncheck.run.worker.observe.scikit_estimators import is_chosen, outline
from lessoncheck.run.worker.observe.scikit_sweeps import Trial, sweeps
from lessoncheck.run.worker.observe.scikit_tables import Fit, Lines, Table, digest, share

_NEARLY_ALL = 0.9  # of the rows; a few are lost among twins


class Judge:
    """Holds the evidence that the ledger gathers, and the faults that follow from it."""

    def __init__(self, mentions: Callable[[str], bool]) -> None:
        self.mentions = mentions
        self.searches: list[Fit] = []
        self.refits: list[tuple[Fit, int]] = []  # each with the number of trials before it
        self.made_by: dict[int, Fit] = {}  # the sums of columns that a fit saw and then changed
        self.truths: dict[int, Table | None] = {}  # with the test rows that they belong to
        self.trials: list[Trial] = []
        self.all_nan: dict[tuple[Lines, str], bool] = {}
        # For each kind and line, the facts and a way to work out the size of the fault.
        self.found: dict[object, tuple[Event, Callable[[], Event]]] = {}

    def faults(self, ended: bool) -> list[Event]:
        """Reruns would disturb a running lesson, and a later test may yet excuse its sweep."""
        events = [
            {"kind": "refit", "at": fit.lines, "name": fit.name}
            for fit, before in self.refits
            if _may_be_scored(fit, self.trials[before:])
        ]
        for event, size in self.found.values():
            if ended:
                with suppress(Exception), reruns.silently():
                    event = event | size()
            events.append(event)
        nans = (key for key, is_nan in self.all_nan.items() if is_nan)
        events += ({"kind": "nan", "at": lines, "name": name} for lines, name in nans)
        with suppress(Exception):
            events += sweeps(self.trials) if ended else ()
        return events

    def note(self, kind: str, at: Lines, size: Callable[[], Event] = dict, **facts: Any) -> None:
        self.found.setdefault((kind, at), ({"kind": kind, "at": at, **facts}, size))

    def measured(self, at: Lines, name: str, scores: Any) -> None:
        if isinstance(scores, dict):  # of a search, or of several metrics
            scores = [it for key, it in scores.items() if key.startswith(("test_", "mean_test_"))]
        self.all_nan[at, name] = self.all_nan.get((at, name), True) and np.isnan(scores).all()

    def folded(self, fit: Fit, model: Any) -> None:
        """Cross-validation holds out every row of its table in turn."""
        rerun = reruns.Rerun(outline(model), fit, None, None)
        self._leaks(fit.table, fit.table, fit.lines, rerun)
        self._by_hand(fit.lines, (fit.table,), rerun)

    def scored(self, trial: Trial, model: Any, truth: Any) -> None:
        fit, train, test = trial.fit, trial.fit.table, trial.table
        trial.is_scored = True
        if trial.is_held_out:
            rerun = reruns.Rerun(model, fit, test, np.array(truth))
            self.held_out(train, test, trial.lines, rerun)
            self.tuned_on(test.ids, fit, trial.lines, model)
        elif train.origin is test.origin or _repeats_rows_of(train, test):
            rows, fitted = len(test.ids), len(train.ids)
            is_split = test.test_of or (train.ids is test.ids and self.truths.get(digest(truth)))
            if is_split or 10 <= rows <= fitted / 2:
                facts: Event = {"name": fit.name, "used": trial.lines, "rows": rows}
                facts |= {
                    "share": test.share_in(train),
                    "is_certain": bool(is_split) and fitted > rows,
                }
                self.note("search" if fit.best else "trained", fit.lines, **facts)

    def held_out(self, train: Table, test: Table, used: Lines, rerun: reruns.Rerun | None) -> None:
        self._leaks(train, test, used, rerun)
        if test.test_of:
            self._by_hand(test.test_of.lines, (test.test_of.whole,), rerun)
        elif rerun and train.sums is not None and test.sums is not None and not train.steps:
            # Parted by hand, from a frame that was put together by hand.
            self._by_hand(rerun.fit.lines, (train, test), rerun)
            for step in filter(None, map(self.made_by.get, (train.sums + test.sums).tolist())):
                if len(step.table.ids) == len(train.ids) + len(test.ids):
                    self.note("leak", step.lines, name=step.name, used=used, rows=len(test.ids))

    def _leaks(self, train: Table, held: Table, used: Lines, rerun: reruns.Rerun | None) -> None:
        for step in train.steps:
            if step.learns and held.share_in(step.table) >= _NEARLY_ALL:
                size = partial(rerun.around, step) if rerun else dict
                rows = None if held is train else len(held.ids)
                self.note("leak", step.lines, size, name=step.name, used=used, rows=rows)

    def _by_hand(self, at: Lines, parts: tuple[Table, ...], rerun: reruns.Rerun | None) -> None:
        """Only the lesson's source can tell whether it did this, or its data came so."""
        if self.mentions("statistics") and ("parted", at) not in self.found:
            facts = reruns.marks_in(parts)
            rows = sum(len(it.ids) for it in parts)
            size = partial(rerun.without_marks, facts["marks"], rows) if rerun else dict
            self.note("parted", at, size, by_hand=len(parts) > 1, **facts)

    def tuned_on(self, held: Any, fit: Fit, used: Lines, model: Any) -> None:
        for search in self.searches:
            if is_chosen(fit, search, model) and share(held, search.table.ids) >= _NEARLY_ALL:
                facts: Event = {"name": search.name, "used": used, "rows": len(held)}
                self.note("search", search.lines, is_certain=True, **facts)

    def compare_steps(self, fit: Fit, test: Table, used: Lines) -> None:
        train = fit.table
        only_train = [it for it in train.steps if it.learns and it not in test.steps]
        only_test = [it for it in test.steps if it.learns and it not in train.steps]
        for step in only_test:
            is_own = step.table.ids is test.ids and test.ids is not train.ids
            if is_own and any(it.name == step.name for it in only_train):
                self.note("refit", step.lines, name=step.name, used=used)
        # A missing step may have been done by hand, so the table must be seen to be untouched.
        untouched = {*test.columns, *(test.test_of.train.columns if test.test_of else ())}
        for steps, raw, at in (
            (only_train * (not only_test), untouched - set(train.columns), used),
            (only_test * (not only_train), set(train.columns) - set(test.columns), fit.lines),
        ):
            for step in steps:
                is_raw = step.altered & raw or raw == set(step.table.columns)
                if is_raw and not step.name.endswith("Imputer"):
                    self.note("skipped", at, name=step.name, used=step.lines, scored=at is used)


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
