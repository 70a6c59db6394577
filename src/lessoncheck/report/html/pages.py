"""Fill the templates: an overview, a page for each lesson, and any appendix."""

import base64
import hashlib
import platform
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from importlib import metadata, resources
from pathlib import Path, PurePosixPath
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from markupsafe import Markup

from lessoncheck.model.finding import MOST_URGENT_FIRST, Review, Verdict
from lessoncheck.report.html import chart
from lessoncheck.report.html.blocks import shown_blocks
from lessoncheck.report.html.clean import displayable
from lessoncheck.report.html.folder import INDEX, page_names, write_pages
from lessoncheck.report.html.highlight import first_code, highlighted, with_code
from lessoncheck.report.html.notes import Note, notes_on, tally
from lessoncheck.report.html.original import original_of, rejoined
from lessoncheck.report.html.origins import origin_at
from lessoncheck.report.html.places import Places
from lessoncheck.report.html.prose import dialect_of

LIBRARIES = ("lessoncheck", "numpy", "scipy", "pandas", "scikit-learn", "matplotlib", "hypothesis")


@dataclass(frozen=True)
class Chapter:
    """A lesson within the report."""

    review: Review
    page: str
    notes: list[Note]
    problems: list[Note]
    tally: dict[Verdict, int]


@dataclass(frozen=True)
class Appendix:
    """A further page, NAME.html, to which every page links."""

    name: str
    template: str  # its source, which may extend page.html
    context: Mapping[str, object]


def write_report(reviews: Sequence[Review], folder: Path, appendix: Appendix | None = None) -> Path:
    """Write the report into `folder`, and give the path of its first page."""
    names = page_names(review.name for review in reviews)
    chapters = [_chapter(review, page) for review, page in zip(reviews, names, strict=True)]
    render = partial(_render, appendix=appendix and appendix.name)
    pages: dict[str, Callable[[], str]] = {
        chapter.page: partial(_lesson_page, chapter, render) for chapter in chapters
    }
    if appendix:
        template = _templates().from_string(appendix.template)
        pages[f"{appendix.name}.html"] = partial(render, template, root="", **appendix.context)
    pages[INDEX] = partial(_overview, chapters, render)
    write_pages(folder, pages)
    return folder / INDEX


def _chapter(review: Review, page: str) -> Chapter:
    notes = notes_on(review)
    problems = [note for note in notes if note.finding.is_problem]
    problems.sort(key=lambda note: note.finding.fine_print)
    return Chapter(review, page, notes, problems, tally(notes))


def _overview(chapters: Sequence[Chapter], render: Callable[..., str]) -> str:
    def urgency(chapter: Chapter) -> tuple[Any, ...]:
        worst = min((note.urgency for note in chapter.problems), default=(len(MOST_URGENT_FIRST),))
        return worst, -sum(note.urgency == worst for note in chapter.problems)

    chapters = sorted(chapters, key=urgency)
    problems = [(note, chapter) for chapter in chapters for note in chapter.problems]
    names = [PurePosixPath(chapter.review.name) for chapter in chapters]
    files = Counter(name.name for name in names)
    folders = names[0].parents if names else ()
    shared = [it for it in folders if all(it in name.parents for name in names)]
    return render(
        "overview.html",
        folder=f"{shared[0]}/" if shared and shared[0].name else "",
        short={str(name): name.name for name in names if files[name.name] == 1},
        root="",
        chapters=chapters,
        problems=sorted(problems, key=lambda problem: problem[0].urgency),
        new=tally(note for note, _ in problems if not note.finding.known),
        tally=tally(note for chapter in chapters for note in chapter.notes),
    )


def _lesson_page(chapter: Chapter, render: Callable[..., str]) -> str:
    lesson = chapter.review.lesson
    if lesson is None:
        return render("claims.html", root="../", chapter=chapter)
    original = original_of(lesson)
    dialect = dialect_of(lesson, original)
    lesson = rejoined(lesson, original, dialect.markup)
    places = Places(lesson)
    spans = places.spans(chapter.notes)
    return render(
        "lesson.html",
        root="../",
        chapter=chapter,
        blocks=shown_blocks(lesson, chapter.review.run, spans, dialect, original),
        unplaced=[span.note for span in spans.get(None, ())],
        block_of={span.note.id: block for block, here in spans.items() for span in here},
        origin_at=cache(partial(origin_at, lesson, places)),
    )


def _render(template: str | Template, **context: object) -> str:
    return displayable(_templates().get_template(template).render(context))


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    static = resources.files(__package__) / "static"
    sheets = sorted((file for file in static.iterdir() if file.name.endswith(".css")), key=str)
    style = "".join(sheet.read_text("utf-8") for sheet in sheets)
    script = (static / "report.js").read_text("utf-8")
    templates.filters.update(
        python=highlighted, with_code=with_code, first_code=first_code, number=chart.short_number
    )
    templates.globals.update(
        style=Markup(style),
        script=Markup(script),
        policy=(
            f"default-src 'none'; img-src data:; style-src '{_hash(style)}'; "
            f"script-src '{_hash(script)}'; base-uri 'none'; form-action 'none'"
        ),
        drawing=chart,
        versions={"Python": platform.python_version()}
        | {name: metadata.version(name) for name in LIBRARIES},
    )
    return templates


def _hash(text: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
