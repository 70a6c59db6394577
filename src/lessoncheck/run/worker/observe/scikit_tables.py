"""Recognise a table by its values: which rows it holds, and which fits have shaped it."""

import copy
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import numpy as np

Lines = tuple[tuple[int, int], ...]  # cell and line, from the innermost call out

_SAMPLE = 2_000  # evenly spaced rows that stand for a column, so that size costs nothing
_WIDE = 120  # columns, beyond which a table is followed as a whole
# Small tables are copied, to follow their single rows and to score them again.
SMALL_ROWS, _SMALL_CELLS, _ALL_COPIED_CELLS = 50_000, 1_000_000, 15_000_000


@dataclass(eq=False)
class Fit:
    """One fit of a model or transformer, which the lesson may later fit again in place."""

    name: str
    lines: Lines
    table: "Table"
    target: Any  # None without supervision
    settings: dict[str, str]
    learns: bool  # as a transformer, from the values of the rows
    estimator: Any = None  # a shallow copy, kept for a transformer only
    given: Callable[[], Any] = lambda: None  # its data, for as long as the lesson keeps that
    seconds: float = 0
    best: dict[str, str] | None = None  # what a search chose
    altered: set[int] = field(default_factory=set)  # columns that went in and did not come out


@dataclass(eq=False)
class Split:
    lines: Lines
    whole: "Table"
    train: "Table"
    truth: Any  # of the test rows


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[int, ...]  # digests
    ids: Any  # of the rows, which they keep through transformers and splits
    origin: object  # tables that share it have ids that can be compared exactly, twins and all
    shaped_by: tuple[tuple[Fit, ...], ...]  # for each column
    names: tuple[str, ...] = ()
    data: Any = None  # a copy, for small tables; so are the next two
    rows: Any = None  # digests
    sums: Any = None  # digests of the columns that ignore order, and add up over parts
    chosen_by: tuple[Fit, ...] = ()  # selectors, which leave no mark in a column
    test_of: Split | None = None

    @property
    def steps(self) -> tuple[Fit, ...]:
        groups = dict.fromkeys((*self.shaped_by, self.chosen_by))
        return tuple(dict.fromkeys(step for steps in groups for step in steps))

    def share_in(self, other: "Table") -> float:
        return share(self.ids, other.ids)


def share(ids: Any, among: Any) -> float:
    if ids is among:
        return 1
    sample = ids[:: len(ids) // 200 + 1]
    if len(among) > _SAMPLE:  # sorting them all would be slow
        low = np.zeros(1 << 16, bool)
        low[sample.astype(np.uint16)] = True
        among = among[low[among.astype(np.uint16)]]
    return float(np.isin(sample, among).mean())


def positions(sought: Any, among: Any) -> Any:
    """Where each one is, or None if any is missing."""
    order = np.argsort(among, kind="stable")
    found = order[np.searchsorted(among, sought, sorter=order).clip(max=len(among) - 1)]
    return found if (among[found] == sought).all() else None


def digest(values: Any) -> int:
    """Of labels or predictions, whatever holds them."""
    return hash(_Reading(values).columns)


@cache
def _weights(count: int) -> Any:
    """Odd numbers with no pattern among them."""
    mixed = np.arange(1, count + 1, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    return (mixed ^ mixed >> np.uint64(29)) * np.uint64(0xBF58476D1CE4E5B9) | np.uint64(1)


def _bits(data: Any) -> Any:
    """One form for frames, arrays and sparse matrices, in single precision or double."""
    width = data.shape[1] if data.ndim > 1 else 1
    if width > _WIDE and hasattr(data, "toarray"):
        data = data @ (_weights(width) / 2**64)
    values = data.toarray() if hasattr(data, "toarray") else np.asarray(data)
    values = values.reshape(len(values), -1)
    if values.dtype.kind not in "biuf":
        values = np.column_stack([_as_numbers(column) for column in values.T])
    if values.shape[1] > _WIDE:
        values = np.einsum("ij,j->i", values, _weights(values.shape[1]) / 2**64)[:, None]
    return (values.astype(np.float32) + np.float32(0)).view(np.uint32)  # -0.0 becomes 0.0


def _as_numbers(column: Any) -> Any:
    try:
        return column.astype(object).astype(np.float32)
    except (TypeError, ValueError):
        return np.array([hash(it) % 2**24 if isinstance(it, str) else 0 for it in column], float)


class _Reading:
    """A look at a sample of the rows. Anything but a table raises, and is left unread."""

    def __init__(self, data: Any) -> None:
        if isinstance(data, list | tuple):
            data = np.array(data, dtype=object)
        if type(data).__module__.partition(".")[0] not in ("numpy", "pandas", "scipy"):
            raise TypeError("looking at it might use it up")
        self.data, self.length = data, data.shape[0]
        self.cells = data.size  # of a sparse matrix, those that are stored
        stride = self.length // _SAMPLE + 1
        self.is_whole = stride == 1
        self.bits = _bits(data if self.is_whole else getattr(data, "iloc", data)[::stride])
        sums = np.einsum("ij,i->j", self.bits, _weights(_SAMPLE)[: len(self.bits)])
        self.columns = tuple(hash((it, self.length)) for it in sums.tolist())

    def telling(self) -> list[int]:
        """The columns that vary too much for other rows to have the same one by chance."""
        changes = (self.bits[1:] != self.bits[:-1]).sum(axis=0)
        return list(np.flatnonzero(changes >= min(12, max(self.length // 2, 3))))


class Tables:
    """All that were seen. Where equal values have two histories, the later one counts."""

    def __init__(self) -> None:
        self.whole: dict[tuple[int, ...], Table] = {}
        self.by_column: dict[int, tuple[Table, int]] = {}
        self.selections: dict[frozenset[int], Fit] = {}
        self.made: deque[Table] = deque(maxlen=12)  # by transformers, and perhaps sliced later
        self.copied = 0

    def recognise(self, data: Any) -> Table:
        reading = _Reading(data)
        table = self.whole.get(reading.columns)
        if table is None:
            table = self._new(reading)
            table = self._from_columns(table, reading) or self._from_rows(table) or _root(table)
            self._keep(table, reading)
        selector = self.selections.get(frozenset(table.columns))
        return replace(table, chosen_by=(*table.chosen_by, selector)) if selector else table

    def part(self, data: Any, whole: Table, taken: Any, test_of: Split | None = None) -> Table:
        new = self._new(reading := _Reading(data))
        return self._keep(replace(_taken_from(whole, new, taken), test_of=test_of), reading)

    def transformed(self, data: Any, given: Table, step: Fit) -> Table:
        new = self._new(reading := _Reading(data))
        if reading.length != len(given.ids):
            raise ValueError("these are other rows")
        passed, steps = dict(zip(given.columns, given.shaped_by, strict=True)), given.steps
        step.altered |= passed.keys() - set(new.columns)
        selects = set(new.columns) < passed.keys()
        table = replace(
            _like(given, new),
            shaped_by=tuple(passed.get(it, (*steps, step)) for it in new.columns),
            chosen_by=(*given.chosen_by, *[step] * selects),
        )
        if table.rows is not None:
            self.made.appendleft(table)
        return self._keep(table, reading)

    def _new(self, reading: _Reading) -> Table:
        data, columns = reading.data, reading.columns
        names = tuple(map(str, getattr(data, "columns", ())))
        table = Table(columns, range(reading.length), object(), ((),) * len(columns), names)
        is_small = reading.length <= SMALL_ROWS and reading.cells <= _SMALL_CELLS
        if not is_small or self.copied > _ALL_COPIED_CELLS:
            return table
        self.copied += reading.cells
        bits = reading.bits if reading.is_whole else _bits(data)
        rows = np.einsum("ij,j->i", bits, _weights(len(columns)))
        return replace(table, data=copy.deepcopy(data), rows=rows, sums=bits.sum(0, np.uint64))

    def _keep(self, table: Table, reading: _Reading) -> Table:
        self.whole[table.columns] = table
        self.by_column.update({table.columns[at]: (table, at) for at in reading.telling()})
        return table

    def _from_columns(self, table: Table, reading: _Reading) -> Table | None:
        """A frame that was put together from the columns of others."""
        found = [self.by_column.get(column) for column in table.columns]
        if not (sources := [it[0] for it in found if it]):
            return None
        source = max(
            set(sources), key=lambda it: (any(s.learns for s in it.steps), -sources.index(it))
        )
        shaped_by = tuple(it[0].shaped_by[it[1]] if it else () for it in found)
        return replace(_like(source, table), shaped_by=shaped_by)

    def _from_rows(self, table: Table) -> Table | None:
        """A slice of what a transformer gave."""
        for made in self.made if table.rows is not None else ():
            is_alike = len(made.columns) == len(table.columns) and table.rows[0] in made.rows
            if is_alike and (taken := positions(table.rows, made.rows)) is not None:
                return replace(_taken_from(made, table, taken), origin=table.origin)
        return None


def _like(source: Table, table: Table) -> Table:
    return replace(table, ids=source.ids, origin=source.origin, test_of=source.test_of)


def _taken_from(whole: Table, part: Table, taken: Any) -> Table:
    history = {"shaped_by": whole.shaped_by, "chosen_by": whole.chosen_by}
    return replace(part, ids=whole.ids[taken], origin=whole.origin, **history)  # type: ignore[arg-type]


def _root(table: Table) -> Table:
    """Rows are named by their values, and twins are numbered."""
    counted = np.arange(len(table.ids), dtype=np.uint64)
    if table.rows is None:
        return replace(table, ids=counted + np.uint64(hash(table.columns) % 2**63))
    order = np.argsort(table.rows, kind="stable")
    ordered, ids = table.rows[order], table.rows.copy()
    ids[order] += counted - np.searchsorted(ordered, ordered).astype(np.uint64)
    return replace(table, ids=ids)
