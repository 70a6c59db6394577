"""Write the lessons that the benchmarks check. Their outputs come from Python itself."""

import ast
import base64
import io
import json
import textwrap
from collections.abc import Callable, Mapping
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any, NamedTuple

from .interfaces_topics import TOPICS

Markup = Callable[[str], str]


class Cell(NamedTuple):
    code: str
    printed: str = ""
    result: str = ""
    figure: dict[str, str] | None = None
    prose: str = ""

    @property
    def shown(self) -> str:
        return (self.printed + self.result).rstrip("\n")


def course() -> dict[str, list[Cell]]:
    """20 lessons with 100 cells and 12 figures, by name."""
    return {f"{name}-{seed}": lesson(name, seed) for name in TOPICS for seed in (0, 1)}


def lesson(topic: str, seed: int) -> list[Cell]:
    namespace: dict[str, Any] = {}
    text = TOPICS[topic].strip().replace("SEED", str(seed))
    parts = (cell.partition("\n#: ") for cell in text.split("\n\n"))
    return [_executed(code, prose, namespace) for code, _, prose in parts]


def long_lesson(cells: int, *, pinned: bool = False) -> list[Cell]:
    """Each cell prints five numbers, and the sentence after it restates them."""
    written = []
    for number in range(cells):
        values = [round(1 + (5 * number + offset) * 0.137, 3) for offset in range(5)]
        stated = [f"{v}<!-- = losses[{n}] -->" if pinned else str(v) for n, v in enumerate(values)]
        prose = f"The losses are {', '.join(stated[:-1])} and {stated[-1]}."
        written.append(Cell(f"losses = {values}\nprint(losses)", f"{values}\n", prose=prose))
    return written


def outdated(cells: list[Cell]) -> list[Cell]:
    """The same lesson, with stray digits in its last shown output."""
    last = max(number for number, cell in enumerate(cells) if cell.printed)
    stale = cells[last].printed.replace("1", "71", 1).replace("0", "70", 1).replace("2", "72", 1)
    return [*cells[:last], cells[last]._replace(printed=stale), *cells[last + 1 :]]


def write(folder: Path, lessons: Mapping[str, list[Cell]], suffix: str = ".ipynb") -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, cells in lessons.items():
        (folder / f"{name}{suffix}").write_text(FORMATS[suffix](cells), encoding="utf-8")


def _executed(code: str, prose: str, namespace: dict[str, Any]) -> Cell:
    import matplotlib.pyplot as plt

    plt.switch_backend("agg")
    statements = ast.parse(code.removesuffix("plt.show()")).body
    draws = code.endswith("plt.show()")
    last = statements.pop() if isinstance(statements[-1], ast.Expr) else None
    with redirect_stdout(io.StringIO()) as printed:
        exec("\n".join(map(ast.unparse, statements)), namespace)
        value = eval(ast.unparse(last), namespace) if last else None
    figure = None
    if draws:
        plt.savefig(png := io.BytesIO(), format="png")
        figure = {
            "text/plain": repr(plt.gcf()),
            "image/png": base64.b64encode(png.getvalue()).decode(),
        }
        plt.close()
    result = "" if value is None or draws else repr(value)
    return Cell(code, printed.getvalue(), result, figure, prose.format_map(namespace))


def _notebook(cells: list[Cell]) -> str:
    written: list[dict[str, Any]] = []
    for count, cell in enumerate(cells, start=1):
        outputs: list[dict[str, Any]] = []
        if cell.printed:
            outputs.append({"output_type": "stream", "name": "stdout", "text": cell.printed})
        if cell.result:
            result = {"data": {"text/plain": cell.result}, "execution_count": count}
            outputs.append({"output_type": "execute_result", "metadata": {}, **result})
        if cell.figure:
            outputs.append({"output_type": "display_data", "metadata": {}, "data": cell.figure})
        code = {"source": cell.code, "execution_count": count, "outputs": outputs}
        written.append({"cell_type": "code", "metadata": {}, **code})
        if cell.prose:
            written.append({"cell_type": "markdown", "metadata": {}, "source": cell.prose})
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    header = {"nbformat": 4, "nbformat_minor": 4, "metadata": {"kernelspec": kernel}}
    return json.dumps({"cells": written, **header}, indent=1)


def _page(code: Markup, output: Markup, prose: Markup = "{}".format) -> Callable[[list[Cell]], str]:
    def render(cells: list[Cell]) -> str:
        parts = []
        for cell in cells:
            parts.append(code(cell.code))
            parts += [output(cell.shown)] if cell.shown else []
            parts += [prose(cell.prose)] if cell.prose else []
        return "\n\n".join(part for part in parts if part) + "\n"

    return render


def _directive(language: str) -> Markup:
    return lambda text: f".. code-block:: {language}\n\n{textwrap.indent(text, '   ')}"


FORMATS: dict[str, Callable[[list[Cell]], str]] = {
    ".ipynb": _notebook,
    ".md": _page("```python\n{}\n```".format, "```output\n{}\n```".format),
    ".py": _page("# %%\n{}".format, lambda shown: "", "# %% [markdown]\n# {}".format),
    ".rst": _page(_directive("python"), _directive("output")),
    ".txt": _page("{}".format, "{}".format),
}
