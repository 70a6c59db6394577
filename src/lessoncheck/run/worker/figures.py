"""The words that a reader sees in a figure."""

import sys
from collections.abc import Iterator
from typing import Any, NamedTuple


class Plot(NamedTuple):
    """One pair of axes, as a drafted test sees it."""

    title: str
    xlabel: str
    ylabel: str
    legend: list[str]
    texts: list[str]


_shown: dict[int, list[Plot]] = {}  # by the cell, since a figure is closed once it is shown


def drawn_in(shown: object) -> list[str]:
    """Titles, legends and annotations, if `shown` is a Matplotlib figure."""
    module = sys.modules.get("matplotlib.figure")
    if module is None or not isinstance(shown, module.Figure):
        return []
    _shown.setdefault(_cells_so_far(), []).extend(_plots(shown))
    return list(dict.fromkeys(text for text in _texts(shown) if text.strip()))


def latest_plots() -> list[Plot]:
    """Those of the figures that are still open, or else of the last cell that showed any."""
    pyplot = sys.modules.get("matplotlib.pyplot")
    figures = map(pyplot.figure, pyplot.get_fignums()) if pyplot else ()
    return [it for figure in figures for it in _plots(figure)] or _shown.get(
        max(_shown, default=0), []
    )


def _cells_so_far() -> int:
    return len(sys.modules["IPython"].get_ipython().sources.cells)


def _plots(figure: Any) -> Iterator[Plot]:
    for axes in figure.axes:
        if axes.get_label() != "<colorbar>":
            legend = axes.get_legend()
            yield Plot(
                " ".join(filter(None, map(axes.get_title, ("left", "center", "right")))),
                axes.get_xlabel(),
                axes.get_ylabel(),
                [label.get_text() for label in (legend.get_texts() if legend else ())],
                [label.get_text() for label in (*axes.texts, *figure.texts)],
            )


def _texts(figure: Any) -> Iterator[str]:
    legends = list(figure.legends)
    labels = list(figure.texts)
    for axes in figure.axes:
        if axes.get_visible():
            yield from (axes.get_title(side) for side in ("left", "center", "right"))
            labels += axes.texts
            legends.append(axes.get_legend())
    for legend in legends:
        if legend is not None and legend.get_visible():
            labels += [legend.get_title(), *legend.get_texts()]
    yield from (label.get_text() for label in labels if label.get_visible())
    for part in figure.subfigs:
        yield from _texts(part)
