import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from html_report.building import (
    finding,
    lesson_page,
    marked,
    on,
    parsed,
    review,
    text_of,
    with_class,
)
from lessoncheck.model.lesson import Code, Emission, Entry, Output, Prose, Table


def page_of(folder, blocks, findings, **options):
    return parsed(lesson_page(folder, review(blocks, findings, **options)))


def shown(root):
    return [text_of(content) for content in with_class(root, "content")]


def flagged(root):
    return [flag.get("data-findings") for flag in with_class(root, "flag")]


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("markdown", "It was 0.84, and is 0.84."),
        ("markdown", "It is **0.84**<!-- = score --> now."),
        ("markdown", "得分是**0.84**左右"),
        ("markdown", "- It is `score=0.84`."),
        ("markdown", "## Why 0.84"),
        ("markdown", "From $0.50 to $0.84 a pear."),
        ("markdown", "See [the 0.84 *result*](https://example.org/)."),
        ("markdown", r"So $R^2 = \frac{0.84}{1}$ here."),
        ("markdown", r"So \(x^{0.84}\) here."),
        ("markdown", "$$\na = \\text{about 0.84}\n$$"),
        ("markdown", r"So {math}`p = -0.84` here."),
        ("markdown", r"So $\nosuch{ 0.84 \left($ here."),
        ("markdown", "<table><tr><td>0.84</td></tr></table>"),
        ("rest", "It is ``0.84`` now."),
        ("rest", r"It is :math:`\alpha = 0.84`."),
        ("plain", r"It is $p = 0.84$."),
        ("plain", "  • It is <0.84> *now*."),
    ],
)
def test_a_number_is_marked_where_it_stands_and_the_text_reads_the_same(tmp_path, format, text):
    block = Prose(text=text, line=3)
    bare = page_of(tmp_path, [block], [], format=format)
    root = page_of(tmp_path, [block], [on(block, "0.84", last=True)], format=format)
    assert list(marked(root).values()) == ["0.84"]
    assert shown(root) == shown(bare)
    assert len(root.findall(".//math")) == len(bare.findall(".//math"))
    assert not root.findall(".//a//a")


def test_the_column_tells_equal_numbers_apart_despite_a_margin(tmp_path):
    block = Prose(text="Old 0.5\nfrom 0.5 to 0.5 now", line=7, margins=(2, 2))
    root = page_of(tmp_path, [block], [finding(line=8, column=14, stated="0.5")])
    (mark,) = with_class(root, "mark")
    assert mark.tail == " now"


@pytest.mark.parametrize(
    ("format", "text", "before"),
    [
        ("markdown", "2. **@** of 2", ""),
        ("markdown", "2. Take 2, or @.", "Take 2, or"),
        ("markdown", "2<!-- = round(x, 2) --> or @<!-- = 2 -->.", "2 or"),
        ("markdown", "[Part 2](https://example.org/2.html) has @ of 2.", "Part 2 has"),
        ("markdown", '<font size="2">@</font> &amp; 2', ""),
        ("markdown", r"So $z^2 + ax^2 + @ - \frac{1}{2}$.", "So z2+ax2+"),
        ("markdown", "[So $2 + @$](https://example.org/)", "So 2+"),
        ("markdown", "`2 * @` * 2 *", "2 *"),
        ("rest", "Part 2 of :ref:`it <part-2>` has @::", "Part 2 of it has"),
        ("plain", "2) 2 or @ <b>2</b>", "2 or"),
    ],
)
def test_of_several_equal_numbers_the_stated_one_is_marked(tmp_path, format, text, before):
    block = Prose(text=text.replace("@", "2"), line=1)
    stated = finding(line=1, column=text.index("@"), stated="2")
    (content,) = with_class(page_of(tmp_path, [block], [stated], format=format), "content")
    (mark,) = with_class(content, "mark")
    assert mark.text == "2"
    mark.text = "@"
    assert text_of(content).partition("@")[0].strip() == before


def test_a_sentence_that_opens_with_a_symbol_is_marked_whole(tmp_path):
    sentence = r"$\alpha$ is the *step &amp; no* more."
    block = Prose(text=f"Look. {sentence} So.", line=1)
    root = page_of(tmp_path, [block], [on(block, sentence, kind="claim")])
    assert list(marked(root).values()) == ["α is the step & no more."]


def test_the_rest_of_a_marked_link_still_leads_on(tmp_path):
    block = Prose(text="[score 0.84](https://example.org/)", line=1)
    root = page_of(tmp_path, [block], [on(block, "0.84")])
    assert text_of(root.find(".//a[@href='https://example.org/']")) == "score"


def test_part_of_a_formula_that_cannot_be_singled_out_marks_all_of_it(tmp_path):
    block = Prose(text=r"About $2 \times 10^{-3}$ a step.", line=1)
    root = page_of(tmp_path, [block], [on(block, r"2 \times 10^{-3}")])
    assert with_class(root, "mark")[0][0].tag == "math"


def test_findings_that_share_a_place_show_the_most_urgent_verdict(tmp_path):
    block = Prose(text="It is 3 of 4.", line=1)
    findings = [on(block, "3", "holds"), on(block, "3", "wrong"), on(block, "3 of 4", "unchecked")]
    root = page_of(tmp_path, [block], findings)
    assert sorted(marked(root).values()) == ["3", "3", "3 of 4"]
    assert [mark.get("class").split()[1] for mark in with_class(root, "mark")] == [
        "wrong",
        "unchecked",
    ]


def test_other_text_at_the_place_marks_the_line(tmp_path):
    block = Prose(text="- It is **0.9**\n  and more.", line=1)
    root = page_of(tmp_path, [block], [finding(line=1, column=2, stated="0.84")])
    assert list(marked(root).values()) == ["It is 0.9"]
    assert root.find(".//li//strong") is not None


def test_a_claim_without_a_value_marks_its_sentence(tmp_path):
    block = Prose(text="Pears ripen. The mean is\nalways best. Plums too.", line=1)
    root = page_of(tmp_path, [block], [finding(kind="claim", claim="a.b", line=1, column=17)])
    assert marked(root) == {"claim-a.b": "The mean is\nalways best."}


def test_a_claim_that_quotes_a_list_item_marks_its_words(tmp_path):
    block = Prose(text="• The mean is always best.", line=1)
    root = page_of(tmp_path, [block], [on(block, block.text, kind="claim")], format="plain")
    assert text_of(root.find(".//li/a")) == "The mean is always best."


def test_marks_in_code_cross_tokens_and_keep_the_highlighting(tmp_path):
    block = Code(text="for k in [1, 25]:  # try\n    print(k)", line=4)
    findings = [on(block, "1, 25"), finding("error", kind="code", line=5)]
    root = page_of(tmp_path, [block], findings)
    assert list(marked(root).values()) == ["1, 25", "print(k)"]
    assert [text_of(word) for word in with_class(root, "k")] == ["for", "in"]


def test_an_entry_or_a_row_of_a_table_is_marked(tmp_path):
    text = "| k | score |\n|---|---|\n| 1 | 0.7 |\n| 3 | 0.8 |"
    rows = [("k", "score"), ("1", "0.7"), ("3", "0.8")]
    entries = tuple(tuple(Entry(word, text.index(word)) for word in row) for row in rows)
    block = Table(text=text, line=1, rows=entries)
    root = page_of(tmp_path, [block], [on(block, "0.7"), finding(kind="table", line=4)])
    assert list(marked(root).values()) == ["0.7", "30.8"]


def test_a_notebook_cell_and_its_output_count_lines_apart(tmp_path):
    code = Code(text="17 + 1", line=1, cell=2)
    table = Emission("result", "17", {"text/html": "<table><tr><td>17</td></tr></table>"})
    output = Output(text="17", line=1, cell=2, code=0, stored=(table,))
    root = page_of(
        tmp_path, [code, output], [on(output, "17", kind="output", column=None)], format="notebook"
    )
    assert marked(with_class(root, "code")[0]) == {}
    assert list(marked(with_class(root, "output")[0]).values()) == ["17"]


def test_every_wrong_value_of_an_output_is_marked(tmp_path):
    blocks = [Code(text="f()", line=1), Output(text="a 17 b 18\nc 19", line=3, code=0)]
    wrong = on(blocks[1], "17", kind="output", also_stated=((4, 2, "19"),))
    marks = with_class(page_of(tmp_path, blocks, [wrong]), "mark")
    assert list(map(text_of, marks)) == ["17", "19"]


def test_a_link_follows_its_finding_and_never_leads_to_another(tmp_path):
    def links(*texts):
        blocks = [Prose(text=text, line=line) for line, text in enumerate(texts, 1)]
        root = page_of(tmp_path, blocks, [on(block, "0.5") for block in blocks])
        return [card.get("id") for card in with_class(root, "finding")]

    pears, plums = links("Pears: 0.5.", "Plums: 0.5.")
    assert links("Plums: 0.5.", "Pears: 0.5.") == [plums, pears]
    assert not {pears, plums} & set(links("Figs: 0.5."))
    assert not set(links("It is 0.5.", "It is 0.5.")) & set(links("It is 0.5."))


def test_a_cell_that_shows_nothing_gets_no_empty_box(tmp_path):
    blocks = [
        Code(text="n = 1", line=1, cell=1),
        Output(text="", line=1, cell=1, code=0, stored=()),
    ]
    root = page_of(tmp_path, blocks, [finding("unchecked", kind="output", cell=1, line=1)])
    assert [len(flagged(block)) for block in with_class(root, "block")] == [1]


def test_a_finding_with_no_visible_place_is_flagged(tmp_path):
    block = Prose(text="See [this](https://example.org/0.5) <!-- 0.7 -->", line=2)
    findings = [
        on(block, "0.5"),
        on(block, "0.7"),
        finding(line=99),
        finding(cell=9, line=1),
        finding("error", kind="file"),
    ]
    root = page_of(tmp_path, [block], findings)
    assert sorted(flagged(root)) == sorted(card.get("id") for card in with_class(root, "finding"))
    assert len(flagged(root)) == 5
    assert root.find(".//a[@href='https://example.org/0.5']") is not None


PIECES = [*"*_`$[]()<>|\\{}&#\n ", "0.5", "word", "$$", "<b>", "<!--", "-->", "](x)", ":math:", "^"]


@settings(max_examples=120, derandomize=True, deadline=None, database=None)
@given(
    text=st.lists(st.sampled_from(PIECES), min_size=1, max_size=25).map("".join),
    cuts=st.lists(st.tuples(st.integers(0, 60), st.integers(0, 6)), min_size=1, max_size=4),
    format=st.sampled_from(["markdown", "rest", "plain"]),
)
def test_no_finding_is_lost_and_no_mark_changes_the_text(tmp_path_factory, text, cuts, format):
    block, folder, findings = Prose(text=text, line=1), tmp_path_factory.mktemp("marks"), []
    for start, length in cuts:
        _, line, column = block.place(start := start % len(text))
        findings.append(finding(line=line, column=column, stated=text[start : start + length]))
    bare = page_of(folder, [block], [], format=format)
    root = page_of(folder, [block], findings, format=format)
    assert len({*marked(root), *flagged(root)}) == len(with_class(root, "finding")) == len(cuts)
    assert "".join(shown(root)).replace(" ", "") == "".join(shown(bare)).replace(" ", "")
