"""What a cell put out, as HTML: text, tables and figures."""

from collections.abc import Iterator, Sequence
from html import escape

from lessoncheck.model.lesson import Emission, Output
from lessoncheck.report.html.clean import Clean
from lessoncheck.report.html.images import figure_of
from lessoncheck.report.html.marks import Part
from lessoncheck.report.html.maths import Maths
from lessoncheck.report.html.places import Span
from lessoncheck.report.html.render_markdown import markdown_html

MAX_FRESH_TEXT = 10_000  # characters; no reader of the lesson sees this text, so a sample will do


def shown_output(
    block: Output, spans: Sequence[Span], fresh: Sequence[Emission], clean: Clean
) -> Iterator[Part]:
    """As the lesson shows it, but with the figures of the run where that drew any."""
    figures, end = fresh_output(list(filter(_is_figure, fresh)), clean), 0
    for emission in (Emission("stdout", block.text),) if block.stored is None else block.stored:
        text = emission.text if block.stored is None else emission.text.rstrip("\n")
        found = block.text.find(text, end)
        start, end = (found, found + len(text)) if found >= 0 else (end, end)
        # A mark points into the plain form.
        is_marked = emission.rich and any(start < it.end and it.start < end for it in spans)
        if not (figures and _is_figure(emission)):
            yield Part(_emission(emission, text, clean, plain=bool(is_marked)), start, end)
    yield Part(figures)


def fresh_output(emissions: Sequence[Emission], clean: Clean) -> str:
    return "".join(_emission(each, _shortened(each.text.rstrip("\n")), clean) for each in emissions)


def _shortened(text: str) -> str:
    excess = len(text) - MAX_FRESH_TEXT
    return f"{text[:MAX_FRESH_TEXT]}\n… and {excess:,} more characters" if excess > 0 else text


def _emission(emission: Emission, text: str, clean: Clean, *, plain: bool = False) -> str:
    """Its figure, or else its richest form."""
    if figure := figure_of(emission):
        label = escape("; ".join(emission.drawn) or "A figure drawn by the code above")
        return f'<img src="{figure}" alt="{label}">'
    rich = clean(_rich_form(emission)) if emission.rich and not plain else ""
    return f'<div class="rich">{rich}</div>' if rich.strip() else _text(text)


def _rich_form(emission: Emission) -> str:
    html = emission.rich.get("text/html", "")
    # An estimator's diagram or a widget is a jumble without its styles, and has a good plain form.
    is_table = "<table" in html and "sk-top-container" not in html
    if is_table or (html and emission.text.startswith("<IPython.")):
        return html
    return markdown_html(
        emission.rich.get("text/markdown", emission.rich.get("text/latex", "")), {}, Maths()
    )


def _text(text: str) -> str:
    # A browser drops the first line break after <pre>, which would be the output's own.
    return f"<pre>\n{escape(text, quote=False)}</pre>" if text.strip() else ""


def _is_figure(emission: Emission) -> bool:
    return any(kind.startswith("image/") for kind in emission.rich)
