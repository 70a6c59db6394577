"""A lesson's blocks as HTML, with every finding marked in place or flagged on its block."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial

from markupsafe import Markup

from lessoncheck.model.lesson import Block, Code, Entry, Lesson, Output, Prose, Table
from lessoncheck.model.run import Run
from lessoncheck.report.html.clean import Clean, clean_html
from lessoncheck.report.html.highlight import highlighted
from lessoncheck.report.html.images import image_at
from lessoncheck.report.html.marks import Tags, weave, words_of
from lessoncheck.report.html.notes import Note
from lessoncheck.report.html.places import Span
from lessoncheck.report.html.prose import Dialect, dialect_of
from lessoncheck.report.html.render_outputs import fresh_output, shown_output

MAX_DEPTH = 4  # of nested lists, as far as the style sheet goes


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
        match block:
            case Prose():
                html = _prose(block, here, dialect, clean)
            case Table():
                html = _table(block, Tags(here), dialect, clean)
            case Code():
                html = f"<pre>{highlighted(block.text, block.language, Tags(here))}</pre>"
            case Output():
                html = shown_output(block, Tags(here), emissions, clean)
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
        shows_nothing = isinstance(block, Code) and index not in outputs
        if shows_nothing and (html := fresh_output(emissions, clean)):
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
    # A mark on a sentence or a line is the likelier to cut into markup, so those give way first.
    attempts = (Tags(spans, exact_only=only).insert(block.text) for only in (False, True))
    return _first_faithful(lambda text: clean(dialect.block(block, text)), block.text, attempts)


def _table(block: Table, tags: Tags, dialect: Dialect, clean: Clean) -> str:
    def entry_html(entry: Entry) -> str:
        attempts = [tags.insert(entry.text, entry.offset)]
        return _first_faithful(lambda text: clean(dialect.inline(text)), entry.text, attempts)

    rows = []
    for number, row in enumerate(block.rows):
        name = "td" if number else "th"
        entries = "".join(f"<{name}>{entry_html(entry)}</{name}>" for entry in row)
        rows.append(f"<tr>{entries}</tr>")
    return f"<table><thead>{''.join(rows[:1])}</thead><tbody>{''.join(rows[1:])}</tbody></table>"


def _first_faithful(render: Callable[[str], str], text: str, tagged: Iterable[str]) -> str:
    """The first tagged form that reads as the text does without tags, or else the text itself."""
    bare = render(text)
    for attempt in tagged:
        if attempt != text and words_of(html := render(attempt)) == words_of(bare):
            return html
    return bare
