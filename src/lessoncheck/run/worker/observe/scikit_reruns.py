"""Size a fault once the lesson has ended, by scoring copies of its model with and without it."""

import io
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from lessoncheck.run.journal import Event
from lessoncheck.run.worker.observe.scikit_tables import Fit, Table, positions

_SLOW = 2  # CPU seconds that the lesson took over a fit, beyond which it is not made again
_QUIET = {"random_state": 0, "verbose": False, "n_jobs": None, "memory": None, "warm_start": False}


@contextmanager
def silently() -> Iterator[None]:
    with (
        redirect_stdout(io.StringIO()),
        redirect_stderr(io.StringIO()),
        warnings.catch_warnings(action="ignore"),
    ):
        yield


def the_right_way(result: Any, metric: Callable[[], Any]) -> Event:
    return {"scores": [result, float(metric())]} if isinstance(result, float) else {}


@dataclass(frozen=True)
class Rerun:
    model: Any
    fit: Fit
    test: Table | None  # None for cross-validation
    truth: Any

    @property
    def tables(self) -> list[Table]:
        return [self.fit.table, self.test] if self.test else [self.fit.table]

    def around(self, leak: Fit) -> Event:
        """The scores with this transformer fitted as the lesson does, and on training rows."""
        from sklearn.pipeline import make_pipeline
        from sklearn.utils import _safe_indexing as take

        steps = self.fit.table.steps
        if any(it.seconds > _SLOW for it in steps):
            return {}
        taken = positions(np.concatenate([it.ids for it in self.tables]), leak.table.ids)
        given, targets = self._features(), self._targets()
        raw = take(leak.given() if leak.table.data is None else leak.table.data, taken)
        if leak.name.endswith("()"):  # a function, whose transformer is still to be fitted
            raw = np.reshape(raw, (len(raw), -1))
            leak.estimator.fit(np.reshape(leak.table.data, (len(leak.table.ids), -1)))

        def refitted(chain: Any, here: Any, there: Any, rows: Any) -> Any:
            made = _numbers(_fresh(chain).fit(take(raw, rows), targets[rows]).transform(raw))
            return made if here is None else _with(given, here, made[:, there])

        for fits in steps[steps.index(leak) :], (leak,):
            with suppress(Exception):
                chain = make_pipeline(*(it.estimator for it in fits))
                made = _numbers(chain.transform(raw))
                if made.shape == given.shape and abs(made - given).max() < 1e-4:
                    return self.scores(partial(refitted, chain, None, None))
                if made.shape[1] <= given.shape[1] == len(self.fit.table.columns):
                    # The lesson has put the transformer's columns beside others.
                    same = np.isclose(given[:200, :, None], made[:200, None, :]).all(axis=0)
                    if same.any():
                        return self.scores(partial(refitted, chain, *np.nonzero(same)))
        return {}

    def without_marks(self, marks: dict[str, Event], rows: int) -> Event:
        """For each mark in a table of so many rows, the scores with and without it."""
        if not marks or self.fit.table.steps or len(given := self._features()) != rows:
            return {}
        sized = dict(marks)
        for mark in marks:
            is_marked, redo = _MARKS[mark]
            with suppress(Exception):
                if (marked := is_marked(given)).any():
                    sized[mark] = self.scores(partial(_redone, redo, given, marked))
        return {"marks": sized}

    def scores(self, without_leak: Callable[[Any], Any]) -> Event:
        from sklearn.base import is_classifier
        from sklearn.model_selection import check_cv

        model, given, targets = self.model, self._features(), self._targets()
        if self.fit.seconds > _SLOW:
            return {}
        if self.test:
            folds = [np.split(np.arange(len(targets)), [len(self.fit.table.ids)])]
        else:
            splitter = check_cv(5, targets, classifier=is_classifier(model))
            splitter.shuffle, splitter.random_state = True, 0
            folds = list(splitter.split(given, targets))

        def score(data: Any, train: Any, test: Any) -> float:
            fitted = _fresh(model).fit(data[train], targets[train])
            return float(fitted.score(data[test], targets[test]))

        pairs = [(score(given, *it), score(without_leak(it[0]), *it)) for it in folds]
        measure = "accuracy" if is_classifier(model) else "R²"
        means = np.mean(pairs, axis=0)
        return {"scores": means.tolist(), "measure": measure} if np.isfinite(means).all() else {}

    def _features(self) -> Any:
        parts = [_numbers(it.data) for it in self.tables]
        if hasattr(parts[0], "toarray"):
            from scipy.sparse import vstack

            return vstack(parts).tocsr()
        return np.vstack(parts)

    def _targets(self) -> Any:
        parts = [self.fit.target, self.truth] if self.test else [self.fit.target]
        return np.concatenate([np.squeeze(it) for it in parts])


def _fresh(estimator: Any) -> Any:
    from sklearn.base import clone

    fresh = clone(estimator)
    names = {key: key.rpartition("__")[2] for key in fresh.get_params()}
    return fresh.set_params(**{key: _QUIET[it] for key, it in names.items() if it in _QUIET})


def _numbers(data: Any) -> Any:
    return data if hasattr(data, "toarray") else np.asarray(data, float).reshape(len(data), -1)


def _with(table: Any, columns: Any, values: Any) -> Any:
    changed = table.copy()
    changed[:, columns] = values
    return changed


def marks_in(parts: tuple[Table, ...]) -> Event:
    """What scaling or filling by the statistics of all these rows leaves in their columns."""
    whole = parts[0]
    event: Event = {"columns": whole.names, "marks": {}}
    event["pandas"] = getattr(sys.modules.get("pandas"), "__version__", "")
    if whole.data is None or hasattr(whole.data, "toarray"):
        return event
    values = np.vstack([_readable(it.data) for it in parts])
    if whole.names:  # nothing has filled a column that still has gaps
        gaps = np.asarray(whole.data.isna().any())
        event["columns"] = [name for name, gap in zip(whole.names, gaps, strict=True) if not gap]
    by_library = np.array([any(step.learns for step in it) for it in whole.shaped_by])
    for mark, (is_marked, _) in _MARKS.items():
        columns = is_marked(values) & ~by_library
        if len(parts) > 1:  # the training rows' own statistics leave the same mark on them
            columns &= ~is_marked(_readable(whole.data))
        if columns.any():
            event["marks"][mark] = {}
    return event


def _redone(redo: Callable[[Any, Any], Any], table: Any, columns: Any, rows: Any) -> Any:
    return _with(table, columns, redo(table[:, columns], rows))


def _readable(data: Any) -> Any:
    with suppress(TypeError, ValueError):
        return _numbers(data)
    columns = np.asarray(data, object).reshape(len(data), -1).T
    return np.column_stack(
        [[it if isinstance(it, int | float) else np.nan for it in column] for column in columns]
    )


def _is_measured(values: Any) -> Any:
    """Zeros and ones alone span that range by nature."""
    return ((values != 0) & (abs(values) != 1)).any(axis=0) & (values.std(axis=0) > 0)


def _is_mean(values: Any) -> Any:
    """Filling with the mean leaves the mean as it was."""
    return np.isclose(values, values.mean(axis=0), rtol=1e-7, atol=0)


def _standardised(values: Any, rows: Any) -> Any:
    spread = values[rows].std(axis=0) / values.std(axis=0)
    is_scaled = (abs(values.std(axis=0) - 1) < 0.05) & (spread > 0)
    return (values - values[rows].mean(axis=0)) / np.where(is_scaled, spread, 1)


def _in_range(values: Any, rows: Any) -> Any:
    low = np.where(values.min(axis=0) == 0, values[rows].min(axis=0), 0)
    span = values[rows].max(axis=0) - low
    return (values - low) / np.where(span > 0, span, 1)


def _refilled(values: Any, rows: Any) -> Any:
    gaps = _is_mean(values)
    return np.where(gaps, np.nanmean(np.where(gaps, np.nan, values)[rows], axis=0), values)


# For each mark: which columns have it, and those columns made anew from the training rows.
_MARKS: dict[str, tuple[Callable[[Any], Any], Callable[[Any, Any], Any]]] = {
    "centred": (lambda it: abs(it.mean(axis=0)) < 1e-6 * it.std(axis=0), _standardised),
    "ranged": (
        lambda it: (
            ((abs(it.max(axis=0) - 1) < 1e-6) | (abs(np.ptp(it, axis=0) - 1) < 1e-6))
            & _is_measured(it)
        ),
        _in_range,
    ),
    "filled": (lambda it: _is_mean(it).any(axis=0) & (it.std(axis=0) > 0), _refilled),
}
