"""The lesson's own two cells."""

from collections.abc import Callable
from dataclasses import replace

from lessoncheck import Evidence, Stated, claim, equals, expect, run_cells
from lessoncheck.model.lesson import Code

from ..facts.rents import PREDICTION_CELL, SPLIT_CELL


def _leaning_on_the_first(source: str) -> str:
    """The second cell loses an import that the first has too."""
    return source.replace("import numpy as np", "") if SPLIT_CELL in source else source


@claim(
    "apartments.cells-are-independent",
    "Neither cell needs the other to have run.",
    at="The {count} code cells below",
    cells=[PREDICTION_CELL, SPLIT_CELL],
    foil={"source": _leaning_on_the_first},
)
def cells_are_independent(
    count: Stated, cells: tuple[Code, ...], source: Callable[[str], str] = str
) -> Evidence:
    if not (counted := equals(count, len(cells), what="the number of cells")):
        return counted
    # One process serves both, so that scikit-learn is imported once.
    [run] = run_cells([replace(it, text=source(it.text), fresh_namespace=True) for it in cells])
    if run.stopped:
        raise RuntimeError(f"the cells did not finish: {run.stopped.message}")
    failures = [
        f"{it.failure.name}: {it.failure.message}" for it in run.cells.values() if it.failure
    ]
    return expect(not failures, "; ".join(failures) or "each runs in an empty namespace")
