"""What a cell put out, as HTML: text, tables and figures."""

from collections.abc import Sequence
from html import escape

from lessoncheck.model.lesson import Emission, Output
from lessoncheck.report.html.clean import Clean
from lessoncheck.report.html.images import figure_of
from lessoncheck.report.html.marks import Tags, untagged
from lessoncheck.report.html.maths import Maths
from lessoncheck.report.html.render_markdown import markdown_html

MAX_FRESH_TEXT = 10_000  # characters; no reader of the lesson sees this text, so a sample will do


def shown_output(block: Output, tags: Tags, fresh: Sequence[Emission], clean: Clean) -> str:
    """As the lesson shows it, but with the figures of the run where that drew any."""
    figures = fresh_output(list(filter(_is_figure, fresh)), clean)
    if block.stored is None:
        return _text(tags.insert(block.text)) + figures
    parts, done = [], 0
    for emission in block.stored:
        text = emission.text.rstrip("\n")
        if (start := block.text.find(text, done)) >= 0:
            text, done = tags.insert(text, start), start + len(text)
        if not (figures and _is_figure(emission)):
            parts.append(_emission(emission, text, clean))
    return "".join(parts) + figures


def fresh_output(emissions: Sequence[Emission], clean: Clean) -> str:
    return "".join(_emission(each, _shortened(each.text.rstrip("\n")), clean) for each in emissions)


def _shortened(text: str) -> str:
    excess = len(text) - MAX_FRESH_TEXT
    return f"{text[:MAX_FRESH_TEXT]}\n… and {excess:,} more characters" if excess > 0 else text


def _emission(emission: Emission, text: str, clean: Clean) -> str:
    """Its richest form; but where a mark points into the plain form, that one."""
    if figure := figure_of(emission):
        label = escape("; ".join(emission.drawn) or "A figure drawn by the code above")
        return f'<img src="{figure}" alt="{label}">'
    rich = clean(_rich_form(emission)) if emission.rich and text == untagged(text) else ""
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
