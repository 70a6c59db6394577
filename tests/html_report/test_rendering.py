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
from lessoncheck.model.finding import NewOutput, Reads, Replacement, Review
from lessoncheck.model.lesson import Code, Emission, Output, Place, Prose
from lessoncheck.model.picture import Picture, Series
from lessoncheck.model.run import CellRun, Run
from lessoncheck.report.html import write_report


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
        ("markdown", r"It costs 5 k\\$.", "p", "It costs 5 k$."),
        ("markdown", r"As in \[1\].", "p", "As in [1]."),
        ("markdown", "\\[\nx_1\n\\]", "math[@display='block']//msub", "x1"),
        ("markdown", r"$$\begin{aligned}a &= 1\\ b &= 2\end{aligned}$$", "mtr", "a=1"),
        ("markdown", r"$\def\a{\a\a}\a$", "code", r"\def\a{\a\a}\a"),
        ("markdown", '<figure markdown="span">\n*Pears*\n</figure>', "figure//em", "Pears"),
        ("markdown", "Pears[^1] float.", "sup", "1"),
        ("markdown", "Call {func}`~numpy.mean`.", "code", "mean"),
        ("rest", "Call :func:`~numpy.mean` on ``a_b``.", "p", "Call mean on a_b."),
        ("rest", "See `the site <https://example.org>`_.", "a[@href]", "the site"),
        ("rest", "From $a to b$ <b>, like so::", "p", "From $a to b$ <b>, like so:"),
        ("percent", "Use :class:`~sklearn.svm.SVC`.", "code", "SVC"),
        ("plain", "a *b* <i>c</i> $5-$6 or 7$", "p", "a *b* <i>c</i> $5-$6 or 7$"),
        ("plain", r"Both $x_1$ and \(y\).", "p", "Both x1 and y."),
        ("plain", r"\frac{1}{n} = 2", "math[@display='block']/mfrac", "1n"),
        ("plain", "  • pears", "li", "pears"),
    ],
)
def test_prose_is_rendered_in_its_own_markup(tmp_path, format, source, element, text):
    assert text_of(content_of(tmp_path, source, format=format).find(f".//{element}")) == text


def test_a_link_finds_its_definition_in_another_block(tmp_path):
    linked = content_of(tmp_path, "See [pears][p].", "[p]: https://example.org/")
    assert linked.find(".//a").get("href") == "https://example.org/"


def test_the_markup_around_a_block_decides_what_it_is(tmp_path):
    (tmp_path / "pear.png").write_bytes(png())
    blocks = [
        Prose(text="One", line=1, heading=True, underline="~"),
        Prose(text="Two", line=4, heading=True, underline="="),
        Prose(text="x^2", line=7, role="formula"),
        Prose(text='"Ripe"', line=9, role="label"),
        Prose(text="pear.png", line=11, role="image"),
        Prose(text=".. = 1 + 1", line=13),
    ]
    root = parsed(lesson_page(tmp_path, review(blocks, format="rest", path=tmp_path / "a.rst")))
    tags = [content[0].tag for content in with_class(root, "content")]
    assert tags == ["h1", "h2", "math", "h6", "img"]


def test_list_items_keep_their_nesting(tmp_path):
    blocks = [Prose(text="- a", line=n, margins=(m,)) for n, m in enumerate([2, 4, 8, 4, 2], 1)]
    root = parsed(lesson_page(tmp_path, review(blocks)))
    assert "".join(block.get("class")[-1] for block in with_class(root, "prose")) == "01210"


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


@pytest.mark.parametrize(
    ("plain", "rich", "text"),
    [
        ("   a\n0  1", {"text/html": "<style>td {}</style><table><td>cell</td></table>"}, "cell"),
        ("SVC()", {"text/html": "<div class='sk-top-container'><table></table></div>"}, "SVC()"),
        ("<IPython.core.display.HTML object>", {"text/html": "<b>ripe</b>"}, "ripe"),
        ("x**2", {"text/latex": "$x^2$"}, "x2"),
        ("<Figure>", {"image/png": "not an image"}, "<Figure>"),
    ],
)
def test_an_output_is_shown_in_its_best_form(tmp_path, plain, rich, text):
    output = Output(text=plain, line=1, cell=1, code=0, stored=(Emission("result", plain, rich),))
    root = parsed(lesson_page(tmp_path, review([Code(text="it", line=1, cell=1), output])))
    assert text_of(with_class(root, "content")[1]) == text


def test_a_finding_shows_all_its_evidence(tmp_path):
    code, prose = Code(text="score = fit()", line=2), Prose(text="It is 0.84.", line=5)
    wrong = on(
        prose,
        "0.84",
        observed="0.834",
        basis="pin",
        condition="No two rows are equal.",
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
        "Produced by the code at line 2 score = fit()",
        "Condition No two rows are equal.",
        "the detail",
        "reproduce()",
        "Evidence: pin",
        "Two equal points",
    ]:
        assert part in text_of(card)


def test_a_value_is_traced_to_the_lines_that_compute_it(tmp_path):
    code = Code(text="import pears\nscore = fit()\n" + "plot(score)\n" * 20, line=1)
    pin = finding(origin=Place(None, 1), reads=Reads(1, frozenset({"score"})))
    (card,) = with_class(parsed(lesson_page(tmp_path, review([code], [pin]))), "finding")
    assert text_of(card.find(".//pre")) == "… score = fit() …"


@pytest.mark.parametrize(
    ("executed", "words"), [(True, "The code of 1 lesson was run."), (False, "No code was run.")]
)
def test_the_overview_says_how_much_was_checked_and_whether_code_ran(tmp_path, executed, words):
    findings = [finding("holds"), finding("unchecked"), finding("unchecked")]
    checked = review([Code(text="1", line=1)], findings, run=Run({0: CellRun()}, executed=executed))
    lede = text_of(with_class(parsed(write_report([checked], tmp_path)), "lede")[0])
    assert lede.startswith("1 of 3 items in 1 lesson could be checked")
    assert words in lede


def test_fine_print_comes_after_the_conditions_that_matter(tmp_path):
    findings = (
        finding("conditional", line=1, message="Ties.", fine_print=True),
        finding("conditional", line=2, message="Scale."),
    )
    for page in (lesson_page(tmp_path, Review("a", findings)), tmp_path / "report/index.html"):
        assert list(map(text_of, with_class(parsed(page), "gist"))) == ["Scale.", "Ties."]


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
        Review("partial", (finding("conditional"),)),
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
        "partial 0 0 1 0 0",
        "fine 0 0 0 1 2",
    ]
    assert "scikit-learn" in text_of(root.find(".//footer"))


@pytest.mark.parametrize(
    ("findings", "headline"),
    [
        ((), "Nothing could be checked"),
        ((finding("unchecked"),), "Nothing could be checked"),
        ((finding("holds"), finding("unchecked")), "No fault found, with 1 of 2 checked"),
        ((finding("holds"), finding("error", known=True)), "1 known fault, none new"),
        ((finding("holds"), finding("conditional")), "1 finding to look at"),
    ],
)
def test_the_headline_claims_no_more_than_was_found(tmp_path, findings, headline):
    root = parsed(write_report([Review("a", findings)], tmp_path))
    assert text_of(root.find(".//h1")) == headline
