"""The ten apartments, their notation, and the arrays that hold them."""

from collections.abc import Callable, Iterable, Iterator
from itertools import product
from typing import Any

import numpy as np
from sklearn.linear_model import LinearRegression

from lessoncheck import Evidence, Stated, claim, column, equals, expect
from lessoncheck_reference import Floats, mse

from ..facts.refusals import accepts
from ..facts.rents import (
    AREAS,
    CLASSES,
    EXPENSIVE_FROM,
    PREDICTION_CELL,
    QUERIES,
    RENTS,
    SPLIT_CELL,
    TABLE,
)


@claim(
    "apartments.array-single-dtype",
    "An array gives all its entries the same type.",
    at="the same data type",
    foil={"container": list},
)
def single_dtype(container: Callable[[Any], Iterable[object]] = np.array) -> Evidence:
    pairs = list(product([True, 25, 6.7, 1j, "cheap"], repeat=2))
    mixed = sum(len(set(map(type, container(pair)))) > 1 for pair in pairs)
    return expect(mixed == 0, f"{mixed} of {len(pairs)} pairs of values keep different types")


@claim(
    "apartments.reshape-to-column",
    "Reshaping makes a flat array into one column, and works out the number of rows.",
    at=[
        "area.reshape({height}, {width}) ... {flat}D sequence of {values} values",
        "{dimensions}D table of {rows} rows ... {columns} column ({wildcard}",
    ],
    cells=PREDICTION_CELL,
)
def reshape_to_column(
    height: Stated,
    width: Stated,
    flat: Stated,
    values: Stated,
    dimensions: Stated,
    rows: Stated,
    columns: Stated,
    wildcard: Stated,
) -> Iterator[Evidence]:
    shape = int(height), int(width)
    assert accepts(AREAS.reshape, shape), f"{len(AREAS)} values do not fit the shape {shape}"
    table = AREAS.reshape(shape)
    yield equals(flat, AREAS.ndim, what="the dimensions before reshaping")
    yield equals(values, AREAS.size, what="the number of values")
    yield equals(dimensions, table.ndim, what="the dimensions after reshaping")
    yield equals(rows, table.shape[0], what="the number of rows")
    yield equals(columns, table.shape[1], what="the number of columns")
    yield equals(wildcard, shape[0], what="the size that NumPy is left to work out")


@claim(
    "apartments.first-column-is-flat",
    "Indexing column zero gives the leading column, with one dimension.",
    at="X[:, {index}] ... the {ordinal:word} column ... flat {dimensions}D",
)
def first_column_is_flat(index: Stated, ordinal: Stated, dimensions: Stated) -> Iterator[Evidence]:
    table = np.array([["first", "second", "third"]] * 2)
    assert -3 <= int(index) < 3, f"a table of three columns has no column {index}"
    taken = table[:, int(index)]
    yield equals(ordinal, np.unique(taken), what="the column that is taken")
    yield equals(dimensions, taken.ndim, what="the dimensions of the result")


@claim(
    "apartments.rent-table",
    "The table lists the data that both cells use.",
    at=[
        column(areas="Floor area", rents="Rent"),
        "prices of {surveyed} apartments",
        "throughout this lesson",
        "area for {captioned} apartments",
        "provide the {provided} apartments",
        "# The {commented} apartments",
    ],
    cells=[PREDICTION_CELL, SPLIT_CELL],
)
def rent_table(
    areas: Stated,
    rents: Stated,
    surveyed: Stated,
    captioned: Stated,
    provided: Stated,
    commented: Stated,
) -> Iterator[Evidence]:
    yield equals(areas, AREAS, what="the areas in the code")
    yield equals(rents, RENTS, what="the rents in the code")
    for count in (surveyed, captioned, provided, commented):
        yield equals(count, len(AREAS), what="the number of apartments")


@claim(
    "apartments.hand-rule-rate",
    "The ten apartments cost about {rate} VND a square metre.",
    at=["square meter ... {rate} VND", "this {repeated} VND rate"],
    cells=PREDICTION_CELL,
)
def hand_rule_rate(rate: Stated, repeated: Stated) -> Iterator[Evidence]:
    yield equals(
        rate,
        1e6 * RENTS.sum() / AREAS.sum(),
        what="the total rent in dong divided by the total area",
    )
    if float(repeated) != float(rate):
        yield equals(repeated, rate, what="the rate that was stated first")


@claim(
    "apartments.query-65-is-new",
    "The apartment of {area} m² that is to be priced is not in the table.",
    at=["a new {area} m²", "upcoming {repeated} m² apartment", "# {count} new apartments"],
    cells=PREDICTION_CELL,
)
def query_is_new(area: Stated, repeated: Stated, count: Stated) -> Iterator[Evidence]:
    unseen = np.setdiff1d(QUERIES, AREAS)
    yield equals(area, unseen[-1], what="the area that the table lacks")
    yield equals(repeated, unseen[-1], what="the area that the table lacks")
    yield equals(count, len(unseen), what="the number of areas asked about that the table lacks")


@claim(
    "apartments.lookup-has-zero-error",
    "Looking the surveyed rents up gets every one of them right.",
    at=["{error} error across all {count} surveyed", "for those {repeated} apartments"],
    cells=PREDICTION_CELL,
)
def lookup_has_zero_error(error: Stated, count: Stated, repeated: Stated) -> Iterator[Evidence]:
    lookup = dict(zip(AREAS, RENTS, strict=True))
    missed = mse([lookup[area] for area in AREAS], RENTS)
    # Exactly, because any error below one half would round to a whole zero.
    yield expect(missed == float(error), f"the lookup's MSE is {missed:g}")
    yield equals(count, len(lookup), what="the number of rents to look up")
    yield equals(repeated, len(lookup), what="the number of rents to look up")


@claim(
    "apartments.notation",
    "m samples of n features each make an m by n input, and each sample gets one prediction.",
    at=[
        "a column vector",
        "[x_1, x_2",
        "$n$ ... number of features",
        "label for that sample",
        "total number of samples",
        "$i$-th sample",
        "parameterized mathematical function",
        r"$$\hat",
        "y-hat",
        "individual data record",
        "measurable attributes",
        "represents feature",
        "The superscript",
    ],
    foil={"stack": np.column_stack},
)
def notation(
    rng: np.random.Generator, stack: Callable[[list[Floats]], Floats] = np.vstack
) -> Iterator[Evidence]:
    for m, n in ((10, 1), (4, 3), (2, 5)):
        samples, labels = list(rng.normal(size=(m, n))), rng.normal(size=m)
        model = LinearRegression()
        assert accepts(model.fit, stack(samples), labels), f"{m} labels do not fit the samples"
        alone = [model.predict([sample])[0] for sample in samples]
        yield expect(
            model.n_features_in_ == n and np.allclose(model.predict(stack(samples)), alone),
            f"{m} samples of length {model.n_features_in_} get {len(alone)} predictions",
        )


@claim(
    "apartments.dataset-dimensions",
    "The data is {m} samples by {n} feature, and starts with area {x} and rent {y}.",
    at=[
        "dataset, $m = {m} and $n = {n}",
        "first apartment ... ({x_number})}} = [{x}] ... ({y_number})}} = {y}",
        "m = {rows} rows ... n = {columns} column",
        "learn from {examples} examples",
    ],
    cells=PREDICTION_CELL,
)
def dataset_dimensions(
    m: Stated,
    n: Stated,
    x_number: Stated,
    x: Stated,
    y_number: Stated,
    y: Stated,
    rows: Stated,
    columns: Stated,
    examples: Stated,
) -> Iterator[Evidence]:
    for count in (m, rows, examples):
        yield equals(count, TABLE.X.shape[0], what="the number of samples")
    for count in (n, columns):
        yield equals(count, TABLE.X.shape[1], what="the number of features")
    for number, value, values in ((x_number, x, AREAS), (y_number, y, RENTS)):
        assert int(number) == 1, f"the first apartment is number 1, not {number}"
        yield equals(value, values[0], what="a value of the first sample")


@claim(
    "apartments.binning-makes-two-classes",
    "A threshold of {threshold} million on the rent sorts the apartments into two classes.",
    at=[
        '"{label:word}" ({threshold} million VND ... into {kind:word} classification',
        'label "{commented_label:word}" ({commented} million+)',
        "this exact comparison",
    ],
    cells=PREDICTION_CELL,
)
def binning(
    label: Stated, threshold: Stated, kind: Stated, commented_label: Stated, commented: Stated
) -> Iterator[Evidence]:
    for name, cut in ((label, threshold), (commented_label, commented)):
        yield equals(cut, EXPENSIVE_FROM, what="the threshold in the code")
        yield equals(name, np.unique(CLASSES[float(cut) <= RENTS]), what="the class at or above it")
    yield equals(
        kind, "binary" if len(set(CLASSES)) == 2 else "multiclass", what="the kind of task"
    )
