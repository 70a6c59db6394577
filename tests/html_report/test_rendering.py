import pytest

from html_report.building import (
    encoded,
    finding,
    lesson_page,
    on,
    parsed,
    png,
    review,
    text_of,
    with_class,
)
from lessoncheck.finding import NewOutput, Replacement, Review
from lessoncheck.lesson import Code, Emission, Output, Place, Prose
from lessoncheck.picture import Picture, Series
from lessoncheck.report.html import write_report
from lessoncheck.run.records import CellRun, Run


def content_of(folder, *texts, format="markdown"):
    blocks = [Prose(text=text, line=1 + 10 * row) for row, text in enumerate(texts)]
    return with_class(parsed(lesson_page(folder, review(blocks, format=format))), "text")[0]


@pytest.mark.parametrize(
    ("format", "source", "element", "text"),
    [
        ("markdown", "## Pears {#pears}", "h2", "Pears"),
        ("markdown", "3. third", "ol[@start='3']", "third"),
        ("markdown", "    an indented paragraph", "p", "an indented paragraph"),
        ("markdown", "It costs $5 or $6.", "p", "It costs $5 or $6."),
        ("markdown", r"As in \[1\].", "p", "As in [1]."),
        ("markdown", "\\[\nx_1\n\\]", "math[@display='block']//msub", "x1"),
        ("markdown", r"$$\begin{aligned}a &= 1\\ b &= 2\end{aligned}$$", "mtr", "a=1"),
        ("markdown", r"$\def\a{\a\a}\a$", "code", r"\def\a{\a\a}\a"),
        ("markdown", '???+ tip "Ripe pears"', "h6", "Ripe pears"),
        ("markdown", ":::{note}\nSoft.\n:::", "h6", "Note"),
        ("markdown", "Call {func}`~numpy.mean`.", "code", "mean"),
        ("rest", "Pears\n-----", "h1", "Pears"),
        ("rest", "Call :func:`~numpy.mean` on ``a_b``.", "p", "Call mean on a_b."),
        ("rest", "See `the site <https://example.org>`_.", "a[@href]", "the site"),
        ("rest", "From $a to b$ <b>, like so::", "p", "From $a to b$ <b>, like so:"),
        ("rest", ".. math::\n   :label: one\n\n   x^2", "math[@display='block']", "x2"),
        ("percent", "Use :class:`~sklearn.svm.SVC`.", "code", "SVC"),
        ("plain", "a *b* <i>c</i> $x$", "p", "a *b* <i>c</i> $x$"),
        ("plain", "  • pears", "li", "pears"),
    ],
)
def test_prose_is_rendered_in_its_own_markup(tmp_path, format, source, element, text):
    assert text_of(content_of(tmp_path, source, format=format).find(f".//{element}")) == text


def test_a_block_knows_the_links_and_heading_levels_of_the_others(tmp_path):
    linked = content_of(tmp_path, "See [pears][p].", "[p]: https://example.org/")
    assert linked.find(".//a").get("href") == "https://example.org/"
    titled = content_of(tmp_path, "One\n~~~", "Two\n===", ".. _label:", format="rest")
    assert [content[0].tag for content in with_class(titled, "content")] == ["h1", "h2"]


def figure(colour):
    return Emission("display", "<Figure>", {"image/png": encoded(png(colour))}, ("Ripeness",))


@pytest.mark.parametrize(("executed", "colour"), [(True, "green"), (False, "red")])
def test_a_figure_is_shown_once_and_as_the_run_drew_it(tmp_path, executed, colour):
    stored = Output(text="<Figure>", line=1, cell=1, code=0, stored=(figure("red"),))
    run = Run({0: CellRun((figure(colour),))}, executed=executed)
    blocks = [Code(text="plot()", line=1, cell=1), stored]
    (image,) = parsed(lesson_page(tmp_path, review(blocks, run=run))).iter("img")
    assert image.get("src") == f"data:image/png;base64,{encoded(png(colour))}"
    assert image.get("alt") == "Ripeness"


def test_where_the_lesson_shows_no_output_the_runs_is_shown_as_such(tmp_path):
    run = Run({0: CellRun((Emission("stdout", "\x1b[31m42\x1b[0m\n"),))})
    root = parsed(lesson_page(tmp_path, review([Code(text="print(n)", line=1)], run=run)))
    assert [text_of(block) for block in with_class(root, "output")] == ["From this run 42"]


def test_a_finding_shows_all_its_evidence(tmp_path):
    code, prose = Code(text="score = fit()", line=2), Prose(text="It is 0.84.", line=5)
    wrong = on(
        prose,
        "0.84",
        observed="0.834",
        basis="pin",
        known=True,
        origin=Place(None, 2),
        suggestion="Round it down.",
        edits=(Replacement(Place(None, 5, 6), "0.84", "0.83"), NewOutput(0, "new output", ())),
        detail="the detail",
        snippet="reproduce()",
        picture=Picture("Two equal points", (Series("pear", (1.0,), (2.0,)),)),
    )
    (card,) = with_class(parsed(lesson_page(tmp_path, review([code, prose], [wrong]))), "finding")
    for part in [
        "Wrong known",
        "Stated0.84 Observed0.834",
        "Round it down. 0.84 → 0.83 new output",
        "Produced by line 2 score = fit()",
        "the detail",
        "reproduce()",
        "Evidence: pin",
        "Two equal points",
    ]:
        assert part in text_of(card)


def test_without_the_text_the_paraphrases_are_listed_problems_first(tmp_path):
    claims = (
        finding("holds", kind="claim", claim="a.one", line=1, statement="Pears float."),
        finding("wrong", kind="claim", claim="a.two", line=2, statement="Plums sink."),
    )
    root = parsed(lesson_page(tmp_path, Review("a", claims)))
    assert [text_of(gist) for gist in with_class(root, "gist")] == ["Plums sink.", "Pears float."]


def test_the_overview_puts_new_faults_before_known_ones_and_those_before_the_rest(tmp_path):
    reviews = [
        Review("fine", (finding("holds"), finding("holds"), finding("unchecked"))),
        Review("old", (finding("wrong", known=True),)),
        Review("doubtful", (finding("suspect"),)),
        Review("broken", (finding("wrong"),)),
    ]
    root = parsed(write_report(reviews, tmp_path))
    assert text_of(root.find(".//h1")) == "1 fault to fix"
    assert [text_of(row) for row in root.findall(".//tbody/tr")] == [
        "broken 1 0 0 0 0",
        "doubtful 0 1 0 0 0",
        "old 1 known 1 0 0 0 0",
        "fine 0 0 0 1 2",
    ]
    assert "scikit-learn" in text_of(root.find(".//footer"))


@pytest.mark.parametrize(
    ("findings", "headline"),
    [
        ((), "Nothing could be checked"),
        ((finding("unchecked"),), "Nothing could be checked"),
        ((finding("holds"),), "Everything checked holds"),
        ((finding("holds"), finding("error", known=True)), "No new faults"),
        ((finding("holds"), finding("conditional")), "1 finding to look at"),
    ],
)
def test_the_headline_claims_no_more_than_was_found(tmp_path, findings, headline):
    root = parsed(write_report([Review("a", findings)], tmp_path))
    assert text_of(root.find(".//h1")) == headline
