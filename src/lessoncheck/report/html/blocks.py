"""A lesson's blocks as HTML, with every finding marked in place or flagged on its block."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

from markupsafe import Markup

from lessoncheck.model.lesson import Block, Code, Lesson, Output, Prose, Table
from lessoncheck.model.run import Run
from lessoncheck.read.table_syntax import is_pipe_rule
from lessoncheck.report.html.clean import Clean, clean_html
from lessoncheck.report.html.highlight import highlighted
from lessoncheck.report.html.images import image_at
from lessoncheck.report.html.marks import Part, marked
from lessoncheck.report.html.nesting import Nesting, cleaned_between_folds
from lessoncheck.report.html.notes import Note
from lessoncheck.report.html.original import Original
from lessoncheck.report.html.places import Span, displayed
from lessoncheck.report.html.prose import Dialect
from lessoncheck.report.html.render_outputs import fresh_output, shown_output

MAX_DEPTH = 4  # of nested lists, as far as the style sheet goes
_PROMPT = re.compile(r"(?:>>>|In \[).*")
_ALIGNMENTS = {(False, True): ' class="right"', (True, True): ' class="centre"'}


@dataclass(frozen=True)
class Shown:
    """A block on the page."""

    kind: str
    html: Markup
    id: str | None = None
    caption: str = ""
    flags: tuple[Note, ...] = ()  # about the whole block, or about text that is not displayed


def shown_blocks(
    lesson: Lesson,
    run: Run | None,
    spans: Mapping[int | None, Sequence[Span]],
    dialect: Dialect,
    original: Original,
) -> Iterator[Shown | Markup]:
    """The blocks, and between them the tags of quotations and folds."""
    clean = partial(clean_html, embed=cache(partial(image_at, lesson=lesson.path)))
    cells = run.cells if run and run.executed else {}
    outputs = {block.code for block in lesson.blocks if isinstance(block, Output)}
    nesting = Nesting()
    for index, block in displayed(lesson):
        here = spans.get(index, ())
        source = block.code if isinstance(block, Output) else index
        code, ran = lesson.blocks[source], cells.get(source)
        emissions = ran.emissions if ran else ()
        match block:
            case Prose():
                html = cleaned_between_folds(dialect.block(block), clean)
                parts = [Part(html, 0, len(block.text))]
            case Table():
                parts = list(_table(block, dialect, clean))
            case Code():
                html = f"<pre>{highlighted(block.text, block.language)}</pre>"
                parts = [Part(html, 0, len(block.text))]
            case Output():
                parts = list(shown_output(block, here, emissions, clean))
        html, unplaced = marked(block, parts, here)
        margin = _PROMPT.sub("", original.margin(block))
        yield nesting.enter(block.cell, margin.count(">") if dialect.markup == "markdown" else 0)
        indent = len(margin.expandtabs(4)) if original.lines else block.place().column
        html, depth = nesting.listed(html, indent, renumber=dialect.markup != "plain")
        kind = f"{type(block).__name__.lower()} depth-{min(depth, MAX_DEPTH)}"
        in_session = isinstance(code, Code) and code.session and not code.hidden
        flags = tuple(span.note for span in unplaced)
        caption = "" if in_session else _caption(block)
        shown = Shown(kind + " session" * in_session, Markup(), f"block-{index}", caption, flags)
        for tags, part in nesting.folded(html):
            yield tags
            if part.strip() or shown.flags:
                yield replace(shown, html=part)
                shown = Shown(kind, Markup())
        shows_nothing = isinstance(block, Code) and index not in outputs
        if shows_nothing and (html := fresh_output(emissions, clean)):
            yield Shown("output", Markup(html), caption="From this run")
    yield nesting.close(0)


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


def _table(block: Table, dialect: Dialect, clean: Clean) -> Iterator[Part]:
    rule = "".join(block.text.split("\n")[1:2])
    columns = re.findall(r":?-+:?", rule) if is_pipe_rule(rule) else []
    aligned = {
        at: _ALIGNMENTS.get((it[0] == ":", it[-1] == ":"), "") for at, it in enumerate(columns)
    }
    yield Part("<table><thead>")
    for number, row in enumerate(block.rows):
        name = "td" if number else "th"
        yield Part("<tr>")
        for at, entry in enumerate(row):
            html = f"<{name}{aligned.get(at, '')}>{clean(dialect.inline(entry.text))}</{name}>"
            yield Part(html, entry.offset, entry.offset + len(entry.text))
        yield Part("</tr>" if number else "</tr></thead><tbody>")
    yield Part("</tbody></table>")
