"""The words that a reader sees in a figure."""

import sys
from collections.abc import Iterator
from typing import Any


def drawn_in(shown: object) -> list[str]:
    """Titles, legends and annotations, if `shown` is a Matplotlib figure."""
    module = sys.modules.get("matplotlib.figure")
    if module is None or not isinstance(shown, module.Figure):
        return []
    return list(dict.fromkeys(text for text in _texts(shown) if text.strip()))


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
