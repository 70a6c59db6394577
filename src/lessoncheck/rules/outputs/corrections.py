"""The edit that corrects a stale output, where one is certain and loses or leaks nothing."""

import re
from collections.abc import Callable, Iterable, Iterator

from lessoncheck.model.finding import Edit, NewOutput, Replacement
from lessoncheck.model.lesson import Emission, Output
from lessoncheck.model.run import CellRun
from lessoncheck.rules.outputs.compare_text import Comparison
from lessoncheck.text.closeness import restated
from lessoncheck.text.noise import NOISE, as_displayed, has_substance, without_noise

_WIDGET = "application/vnd.jupyter.widget-view+json"
_UNDEFINED = re.compile(r"\b(?:nan|inf)\b", re.IGNORECASE)
_VALUE = re.compile(r"""(?<!\w)(?:'[^'\n]*'|"[^"\n]*"|-?[0-9][0-9.]*(?:e[-+]?[0-9]+)?)""")
_WORD = re.compile(r"[^\W\d]\w*|[#!?]|<[-=]|[-=]>|[^\0-\x7f]")  # or a mark that makes a remark


def correction(
    index: int, output: Output, cell: CellRun, comparison: Comparison, mask: Callable[[str], str]
) -> tuple[Edit, ...] | str:
    """The edits, or else why the author has to make them."""
    if output.by_hand:
        return output.by_hand
    shown, observed, stored = comparison.shown, comparison.observed, output.stored
    kept = {*shown.split("\n"), *_lines_of(stored or ())}
    written = observed.split("\n") if stored is None else _lines_of(cell.emissions)
    if any(mask(line) != line for line in written if line not in kept):
        return "the new output holds a secret or a path of this machine"
    if len(_UNDEFINED.findall(observed)) > len(_UNDEFINED.findall(shown)):
        return "the code now gives nan or inf, so it may be the code that is broken"
    if stored is None and comparison.numbers_only:
        return tuple(
            Replacement(output.place(old.start), old.text, restated(old.text, new.text))
            for _, old, new in comparison.changes
            if old and new
        )
    if cell.failure:
        return "only you can say how much of an exception to show"
    if not has_substance(without_noise(observed)):
        return "the code no longer puts out anything to show"
    if stored is not None:
        if _figures(cell.emissions) < _figures(stored):
            return "a stored figure would be lost"
        # Warnings are not compared and name this machine's files, so the author's own stay.
        parts = [part for part in stored if part.kind == "stderr"]
        # A stored widget is tied to the state that was saved with it.
        widgets = (part for part in stored if _WIDGET in part.rich)
        parts += [
            next(widgets, part) if _WIDGET in part.rich else part
            for part in cell.emissions
            if part.kind != "stderr"
        ]
        return (
            NewOutput(index, "\n".join(p.text.removesuffix("\n") for p in parts), tuple(parts)),
        )
    if comparison.abridged or _has_remarks(output.text, as_displayed(observed)):
        return "the block has dots or words that may be your own"
    lines = [line for line in observed.split("\n") if without_noise(line).strip() != NOISE]
    return (NewOutput(index, as_displayed("\n".join(lines)), cell.emissions),)


def _lines_of(emissions: Iterable[Emission]) -> Iterator[str]:
    for part in emissions:
        forms = (
            text for mime, text in part.rich.items() if mime not in ("image/png", "image/jpeg")
        )
        for text in (part.text, *forms, *part.drawn) if part.kind != "stderr" else ():
            yield from text.split("\n")


def _figures(emissions: Iterable[Emission]) -> int:
    return sum(any(mime.startswith("image/") for mime in part.rich) for part in emissions)


def _has_remarks(shown: str, observed: str) -> bool:
    """Whether a shown line has more than an earlier version of the code plainly printed."""
    printed = set(_WORD.findall(observed))
    layouts = set(map(_layout, observed.split("\n"))) - {""}
    lengths = set(map(len, layouts))
    for line in shown.replace("<BLANKLINE>", "").split("\n"):
        layout = _layout(line)
        lost = [word for word in _WORD.findall(_VALUE.sub("", line)) if word not in printed]
        if layout in layouts:
            is_remark = len(lost) > 1  # one word in the place of another is a value, or a label
        else:
            is_remark = bool(lost) or any(layout[:length] in layouts for length in lengths)
        if is_remark:
            return True
    return False


def _layout(line: str) -> str:
    """The line with 0 for each value and w for each word."""
    return "".join(re.sub(r"[^\W\d]\w*", "w", _VALUE.sub("0", line)).split())
