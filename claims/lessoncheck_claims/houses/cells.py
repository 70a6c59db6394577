"""What the lesson's own cells print and draw. They run between short cells of ours."""

import json
import math
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from matplotlib.colors import CSS4_COLORS

from lessoncheck import Evidence, Stated, claim, equals, expect, run_cells
from lessoncheck.model.lesson import Code, Emission
from lessoncheck_reference import mse

from ..facts.prices import DATA_CELL, FIT_CELL, PRICES, SIZES, SPLIT_CELL, agreed_line, evaluation

_ENTER_A_COURSE = """
import os, pathlib, tempfile
course = tempfile.TemporaryDirectory()
os.makedirs(course.name + "/chapter/notebooks")
os.makedirs(course.name + "/assets/diagrams")
os.chdir(course.name + "/chapter/notebooks")
"""
_ADD_A_DIAGRAM = "pathlib.Path(course.name, 'assets/diagrams', {name!r}).write_text('<svg/>')"

_OUR_HOUSES = f"import numpy as np\nsqft, price = np.array({[SIZES.tolist(), PRICES.tolist()]})"

_DESCRIBE_INSTEAD_OF_SHOWING = """
import json, numpy
from matplotlib import colors, markers, pyplot

def shape(path):
    for symbol in markers.MarkerStyle.filled_markers:
        style = markers.MarkerStyle(symbol)
        if numpy.array_equal(style.get_transform().transform(style.get_path().vertices), path):
            return markers.MarkerStyle.markers[symbol]

def describe():
    print(json.dumps([
        {
            "points": scatter.get_offsets().tolist(),
            "colour": colors.to_hex(scatter.get_facecolor()[0]).upper(),
            "shape": shape(scatter.get_paths()[0].vertices),
        }
        for scatter in pyplot.gca().collections
    ]))
    pyplot.close()

pyplot.show = describe
"""
_LIST_THE_PARTS = """
print(json.dumps([numpy.c_[sqft, price][rows].tolist() for rows in (train_idx, test_idx)]))
"""


@cache
def _shown(*cells: Code | str) -> list[tuple[Emission, ...]]:
    [run] = run_cells([Code(text=it, line=1) if isinstance(it, str) else it for it in cells])
    for failure in (run.stopped, *(cell.failure for cell in run.cells.values())):
        if failure:
            raise RuntimeError(f"the cells ended with {failure.name}: {failure.message}")
    return [cell.emissions for cell in run.cells.values()]


def _printed(emissions: tuple[Emission, ...]) -> str:
    return "".join(emission.text for emission in emissions if emission.kind == "stdout")


@claim(
    "houses.diagram-fallback",
    "The cell displays the diagram, or prints the stages if its file is missing.",
    at=["# Display the ML pipeline", "a text summary", "Displaying the pipeline"],
    cells="pipeline_path",
    foil={"name": "another.svg"},
)
def diagram_fallback(cells: tuple[Code, ...], name: str = "ml_pipeline.svg") -> Iterator[Evidence]:
    cell = cells[0]
    _, absent, _, present = _shown(_ENTER_A_COURSE, cell, _ADD_A_DIAGRAM.format(name=name), cell)
    stages = _printed(absent).count("→") + 1
    pictures = sum("image/svg+xml" in emission.rich for emission in present)
    yield expect(stages > 1, f"stages printed without the file: {stages}")
    yield expect(pictures == 1, f"pictures displayed with it: {pictures}")


@claim(
    "houses.mse-in-dollars",
    "The unit that the cell prints before each MSE is the unit of an MSE.",
    at=['"Train MSE:{training_unit:text}{{', '"Test MSE:{test_unit:text}{{'],
    cells=[FIT_CELL, SPLIT_CELL],
    foil={"training_unit": "", "test_unit": "$²"},
    known=True,
    why="An MSE is a mean of squares, so its unit is dollars squared, and the cell prints it as "
    "dollars.",
    correction="Drop the dollar sign from both MSE lines. An MSE is in dollars squared, and only "
    "its root is in dollars.",
)
def mse_in_dollars(training_unit: Stated, test_unit: Stated) -> Iterator[Evidence]:
    training, test, line, *_ = evaluation()
    in_dimes = agreed_line(training._replace(y=10 * training.y))
    for (X, y), stated in ((training, training_unit), (test, test_unit)):
        unit = str(stated)
        before, after = mse(line.predict(X), y), mse(in_dimes.predict(X), 10 * y)
        power = round(math.log10(after / before))
        labelled = 2 if re.search(r"²|\^2|squared", unit) else 1
        observed = (
            f"counting prices in dimes multiplies the MSE by {10**power}, "
            "where an amount of money would grow by 10"
        )
        # The unit alone is quoted, and not the line of code around it.
        yield replace(expect(not unit or labelled == power, observed), hole=stated.hole)


@claim(
    "houses.split-plot",
    "The plot tells the training houses from the test houses by colour and shape.",
    at=[
        "train points ({training:word}) ... test points ({test:word} {shape:word})",
        "train ({training_again:word}) vs test ({test_again:word})",
        "saw the {unseen:word} points",
    ],
    cells=[DATA_CELL, FIT_CELL, SPLIT_CELL, "Test (held out)"],
)
def split_plot(
    training: Stated,
    test: Stated,
    shape: Stated,
    training_again: Stated,
    test_again: Stated,
    unseen: Stated,
    cells: tuple[Code, ...],
) -> Iterator[Evidence]:
    *_, plot, listed = _shown(_DESCRIBE_INSTEAD_OF_SHOWING, *cells, _LIST_THE_PARTS)
    scatters, parts = json.loads(_printed(plot)), json.loads(_printed(listed))
    drawn = [scatter["points"] for scatter in scatters]
    assert all(part in drawn for part in parts), "the plot does not draw each part by itself"
    fitted, scored = (scatters[drawn.index(part)] for part in parts)
    for scatter, words in (
        (fitted, [training, training_again]),
        (scored, [test, test_again, unseen]),
    ):
        names = [name for name, colour in CSS4_COLORS.items() if colour == scatter["colour"]]
        for word in words:
            # A reader calls steelblue blue.
            named = word in list(CSS4_COLORS) and any(n.endswith(str(word).lower()) for n in names)
            colour = "/".join(names) or scatter["colour"]
            yield expect(named, f"{len(scatter['points'])} points are {colour}")
    yield equals(shape, f"{scored['shape']}s", what="the markers of the test houses")
