"""A lesson's blocks as HTML, with every finding marked in place or flagged on its block."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from html import escape
from itertools import pairwise

from markupsafe import Markup

from lessoncheck.lesson import Block, Code, Emission, Lesson, Output, Prose, Table
from lessoncheck.report.html.clean import clean_html
from lessoncheck.report.html.code import highlighted
from lessoncheck.report.html.images import figure_of, image_at
from lessoncheck.report.html.markdown import markdown_html
from lessoncheck.report.html.marks import Tags, untagged, weave, words_of
from lessoncheck.report.html.notes import Note
from lessoncheck.report.html.places import Span
from lessoncheck.report.html.prose import Dialect, dialect_of
from lessoncheck.run.records import Run

MAX_UNSHOWN_OUTPUT = 10_000  # characters of what a run printed where the lesson shows nothing
MAX_DEPTH = 4  # of nested lists, as far as the style sheet goes
Clean = Callable[[str], str]


@dataclass(frozen=True)
class Shown:
    """A block on the page."""

    kind: str
    html: Markup
    id: str | None = None
    caption: str = ""
    flags: tuple[Note, ...] = ()  # about the whole block, or about text that is not displayed


def shown_blocks(
    lesson: Lesson, run: Run | None, spans: Mapping[int | None, Sequence[Span]]
) -> Iterator[Shown]:
    clean = partial(clean_html, embed=cache(partial(image_at, lesson=lesson.path)))
    dialect = dialect_of(lesson)
    cells = run.cells if run and run.executed else {}
    outputs = {block.code for block in lesson.blocks if isinstance(block, Output)}
    indents: list[int] = []
    for index, block in enumerate(lesson.blocks):
        here = spans.get(index, ())
        source = block.code if isinstance(block, Output) else index
        code, ran = lesson.blocks[source], cells.get(source)
        emissions = ran.emissions if ran else ()
        figures = [emission for emission in emissions if _is_figure(emission)]
        match block:
            case Prose():
                html = _prose(block, here, dialect, clean)
            case Table():
                html = _table(block, here, dialect, clean)
            case Code():
                html = f"<pre>{highlighted(block.text, block.language, Tags(here))}</pre>"
            case Output():
                html = _output(block, Tags(here), clean, redrawn=bool(figures))
        marked, unplaced = weave(html, here)
        kind = type(block).__name__.lower()
        if isinstance(block, Prose):
            indents = _list_indents(indents, block, html)
            kind += f" depth-{min(len(indents), MAX_DEPTH)}"
        elif isinstance(code, Code) and code.session and not code.hidden:
            kind += " session"
        if marked.strip() or unplaced:
            flags = tuple(span.note for span in unplaced)
            caption = "" if "session" in kind else _caption(block)
            yield Shown(kind, marked, f"block-{index}", caption, flags)
        if isinstance(block, Output) or index not in outputs:
            extra = figures if isinstance(block, Output) else emissions
            if html := "".join(_unshown(emission, clean) for emission in extra):
                yield Shown("output", Markup(html), caption="From this run")


def _list_indents(outer: list[int], block: Prose, html: str) -> list[int]:
    """How far this list item, and each one that it belongs to, is indented."""
    if not html.startswith(("<ul", "<ol")):
        return []
    indent = block.place().column + len(block.text) - len(block.text.lstrip())
    return [*(other for other in outer if other < indent - 1), indent]  # one space nests nothing


def _caption(block: Block) -> str:
    if isinstance(block, Output):
        return "Output"
    if not isinstance(block, Code):
        return ""
    parts = [
        f"Cell {block.cell}" if block.cell else f"Line {block.line}",
        block.language if block.language != "python" else "",
        "hidden from readers" if block.hidden else "",
    ]
    return " · ".join(filter(None, parts))


def _prose(block: Prose, spans: Sequence[Span], dialect: Dialect, clean: Clean) -> str:
    def render(text: str) -> str:
        return clean(dialect.block(block, text))

    return _unchanged_by_tags(render, Tags(spans).insert(block.text), block.text, spans)


def _unchanged_by_tags(
    render: Callable[[str], str], tagged: str, text: str, spans: Sequence[Span]
) -> str:
    """With as many marks as leave the text reading as it does without them."""
    bare = render(text)
    if tagged != text:
        for attempt in (tagged, Tags(spans, exact_only=True).insert(text)):
            if words_of(html := render(attempt)) == words_of(bare):
                return html
    return bare


def _table(block: Table, spans: Sequence[Span], dialect: Dialect, clean: Clean) -> str:
    def render(text: str) -> str:
        return clean(dialect.inline(text))

    # A mark on a whole row starts and ends between entries, so each entry takes the tags near it.
    starts = sorted(entry.offset for row in block.rows for entry in row)
    following = dict(pairwise([*starts, len(block.text)]))
    tags, rows = Tags(spans), []
    for number, row in enumerate(block.rows):
        name, entries = "td" if number else "th", []
        for entry in row:
            start = block.text.rfind("\n", 0, entry.offset) + 1 if entry is row[0] else entry.offset
            end = following[entry.offset]
            if (line_end := block.text.find("\n", entry.offset + len(entry.text), end)) >= 0:
                end = line_end
            tagged = tags.insert(entry.text, entry.offset, claim=range(start, end))
            entries.append(f"<{name}>{_unchanged_by_tags(render, tagged, entry.text, ())}</{name}>")
        rows.append(f"<tr>{''.join(entries)}</tr>")
    return f"<table><thead>{''.join(rows[:1])}</thead><tbody>{''.join(rows[1:])}</tbody></table>"


def _output(block: Output, tags: Tags, clean: Clean, *, redrawn: bool) -> str:
    if block.stored is None:
        return _text(tags.insert(block.text))
    parts, done = [], 0
    for emission in block.stored:
        text = emission.text.rstrip("\n")
        if (start := block.text.find(text, done)) >= 0:
            text, done = tags.insert(text, start), start + len(text)
        if not (redrawn and _is_figure(emission)):
            parts.append(_emission(emission, text, clean))
    return "".join(parts)


def _unshown(emission: Emission, clean: Clean) -> str:
    text = emission.text.rstrip("\n")
    if len(text) > MAX_UNSHOWN_OUTPUT:
        text = f"{text[:MAX_UNSHOWN_OUTPUT]}\n… and {len(text) - MAX_UNSHOWN_OUTPUT:,} characters"
    return _emission(emission, text, clean)


def _emission(emission: Emission, text: str, clean: Clean) -> str:
    """Its richest form; but where a mark points into the plain form, that one."""
    if figure := figure_of(emission):
        label = escape("; ".join(emission.drawn) or "A figure drawn by the code above")
        return f'<img src="{figure}" alt="{label}">'
    if text == untagged(text):
        # Other HTML, such as an estimator's diagram or a widget, is nothing without its styles.
        if (
            "<table" in (html := emission.rich.get("text/html", ""))
            and "sk-top-container" not in html
        ):
            return f'<div class="rich">{clean(html)}</div>'
        if source := emission.rich.get("text/markdown") or emission.rich.get("text/latex"):
            return f'<div class="rich">{clean(markdown_html(source, {}))}</div>'
    return _text(text)


def _text(text: str) -> str:
    return f"<pre>\n{escape(text, quote=False)}</pre>" if text.strip() else ""


def _is_figure(emission: Emission) -> bool:
    return any(kind.startswith("image/") for kind in emission.rich)
