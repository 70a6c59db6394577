"""A lesson's blocks as HTML, with every finding marked in place or flagged on its block."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

from markupsafe import Markup

from lessoncheck.model.lesson import Block, Code, Entry, Lesson, Output, Prose, Table
from lessoncheck.model.run import Run
from lessoncheck.read.table_syntax import is_pipe_rule
from lessoncheck.report.html.clean import Clean, clean_html
from lessoncheck.report.html.highlight import highlighted
from lessoncheck.report.html.images import image_at
from lessoncheck.report.html.marks import Tags, bare_text, weave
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
                html = _prose(block, here, dialect, clean)
            case Table():
                html = _table(block, Tags(here), dialect, clean)
            case Code():
                html = f"<pre>{highlighted(block.text, block.language, Tags(here))}</pre>"
            case Output():
                html = shown_output(block, Tags(here), emissions, clean)
        margin = _PROMPT.sub("", original.margin(block))
        yield nesting.enter(block.cell, margin.count(">") if dialect.markup == "markdown" else 0)
        indent = len(margin.expandtabs(4)) if original.lines else block.place().column
        html, depth = nesting.listed(html, indent, renumber=dialect.markup != "plain")
        kind = f"{type(block).__name__.lower()} depth-{min(depth, MAX_DEPTH)}"
        in_session = isinstance(code, Code) and code.session and not code.hidden
        marked, unplaced = weave(html, here)
        flags = tuple(span.note for span in unplaced)
        caption = "" if in_session else _caption(block)
        shown = Shown(kind + " session" * in_session, Markup(), f"block-{index}", caption, flags)
        for tags, part in nesting.folded(marked):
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


def _prose(block: Prose, spans: Sequence[Span], dialect: Dialect, clean: Clean) -> str:
    # A mark on a sentence or a line is the likelier to cut into markup, so those give way first.
    attempts = (Tags(spans, exact_only=only).insert(block.text) for only in (False, True))
    return _first_faithful(
        lambda text: cleaned_between_folds(dialect.block(block, text), clean), block.text, attempts
    )


def _table(block: Table, tags: Tags, dialect: Dialect, clean: Clean) -> str:
    def entry_html(entry: Entry) -> str:
        attempts = [tags.insert(entry.text, entry.offset)]
        return _first_faithful(lambda text: clean(dialect.inline(text)), entry.text, attempts)

    rule = "".join(block.text.split("\n")[1:2])
    columns = re.findall(r":?-+:?", rule) if is_pipe_rule(rule) else []
    aligned = {
        at: _ALIGNMENTS.get((it[0] == ":", it[-1] == ":"), "") for at, it in enumerate(columns)
    }
    rows = []
    for number, row in enumerate(block.rows):
        name = "td" if number else "th"
        entries = "".join(
            f"<{name}{aligned.get(at, '')}>{entry_html(it)}</{name}>" for at, it in enumerate(row)
        )
        rows.append(f"<tr>{entries}</tr>")
    return f"<table><thead>{''.join(rows[:1])}</thead><tbody>{''.join(rows[1:])}</tbody></table>"


def _first_faithful(render: Callable[[str], str], text: str, tagged: Iterable[str]) -> str:
    """The first tagged form that reads as the text does without tags, or else the text itself."""
    bare = render(text)
    for attempt in tagged:
        if attempt != text and bare_text(html := render(attempt)) == bare_text(bare):
            return html
    return bare
