"""Find loops that score many settings on the same held-out rows, and what became of them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from lessoncheck.run.journal import Event
from lessoncheck.run.worker.observe.scikit_tables import Fit, Lines, Table

_FEWEST_SETTINGS = 3


@dataclass(eq=False)
class Trial:
    """A model's predictions for a table."""

    lines: Lines
    fit: Fit
    table: Table
    is_held_out: bool
    is_scored: bool = False
    score: float | None = None  # accuracy or R², as `score` gives


def quality(truth: Any, predicted: Any, model: Any) -> float:
    truth, predicted = np.ravel(truth), np.ravel(predicted)
    if hasattr(model, "classes_"):
        return float(np.mean(truth == predicted))
    return float(1 - np.mean((truth - predicted) ** 2) / np.var(truth))


def sweeps(trials: list[Trial]) -> Iterator[Event]:
    held_out = [it for it in trials if it.is_held_out]
    by_line: dict[Lines, list[Trial]] = defaultdict(list)
    for trial in held_out:
        by_line[trial.lines].append(trial)
    for lines, loop in by_line.items():
        rows = loop[0].table
        tried = {(str(it.fit.settings), len(it.table.columns)) for it in loop}
        if len(tried) < _FEWEST_SETTINGS or not all(_same_rows(it.table, rows) for it in loop):
            continue  # folds have other rows each time
        before = [it for it in held_out[: held_out.index(loop[0])] if _same_rows(it.table, rows)]
        after = [it for it in held_out[held_out.index(loop[-1]) + 1 :] if it.is_scored]
        if any(_is_a_later_test(it, loop[0]) for it in after):
            continue
        event = {"kind": "sweep", "at": lines, "name": loop[0].fit.name, "rows": len(rows.ids)}
        again = (it for it in after if len(by_line[it.lines]) < _FEWEST_SETTINGS)
        for trial in (it for it in again if _same_rows(it.table, rows)):
            if chosen := _winner(trial, loop, before):
                event |= {"refitted": trial.fit.lines, "chosen": chosen}
                break
        yield event


def _same_rows(one: Table, other: Table) -> bool:
    return len(one.ids) == len(other.ids) and one.share_in(other) == 1


def _is_a_later_test(trial: Trial, swept: Trial) -> bool:
    """Then the loop's rows were a validation set."""
    table = trial.table
    if table.share_in(swept.table) > 0.1 or table.share_in(swept.fit.table) > 0.1:
        return False
    return table.origin is swept.table.origin or swept.fit.table.share_in(trial.fit.table) > 0.5


def _winner(trial: Trial, loop: list[Trial], before: list[Trial]) -> str | None:
    """The swept settings of a later model, if they are new and score near the top."""
    first, settings = loop[0].fit.settings, trial.fit.settings
    swept = [key for key in first if any(it.fit.settings.get(key) != first[key] for it in loop)]
    scores = [it.score for it in loop if it.score is not None]
    if not (swept and scores) or "class" in swept or trial.score is None:
        return None
    is_old = any(it.fit.settings == settings for it in before)
    if is_old or trial.score < (min(scores) + max(scores)) / 2:
        return None
    if any(settings.get(key) != first[key] for key in first.keys() - {*swept, "random_state"}):
        # It differs in more ways, so the loop itself must have ranked these values high.
        ranked = sorted(loop, key=lambda it: -(it.score or 0))[: len(loop) // 3]
        if not any(all(it.fit.settings.get(k) == settings.get(k) for k in swept) for it in ranked):
            return None
    return ", ".join(f"{key}={settings.get(key)}" for key in swept)
