"""Lessons read from real files, whose pages must read as they do in Jupyter or Sphinx."""

import json

import pytest

from html_report.building import lesson_page, marked, on, parsed, review, text_of, with_class
from lessoncheck.model.finding import Review
from lessoncheck.model.lesson import Code
from lessoncheck.read import read_lesson


@pytest.fixture
def page(tmp_path):
    def text_part(source, name="a.md", mark=None):
        (tmp_path / name).write_text(source, "utf-8")
        lesson = read_lesson(tmp_path / name)
        findings = tuple(on(block, mark) for block in lesson.blocks if mark and mark in block.text)
        return with_class(parsed(lesson_page(tmp_path, Review(name, findings, lesson))), "text")[0]

    return text_part


def formulas(root):
    return [text_of(it).replace("\u2061", "") for it in root.iter("math")]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("So $d = 2a\n- 3b\n+ c$ here.", ["d=2a−3b+c"]),
        ("$$\na\n> b\n* c\n$$", ["a>b∗c"]),
        ("> So $a\n> - b$.", ["a−b"]),
        (r"3$\times$ and 10$^{-3}$ and $\pm$0.02 and 2$x$.", ["×", "−3", "±", "x"]),
        ("From $5 to $6, or 7$ and 8$.", []),
        ("It costs $5, where $ x $ is `$a$` and \\$b\\$.", ["x"]),
        (r"From 4 k\\$ to 5 k\\$, or 6 k$ in all of 7 k$.", []),
        ("So $1 - recall$, and $5 for a_b or $6.", ["1−recall"]),
        ("- $5 a pear\n- $6 a plum", []),
        ("<div>$a*b*c$</div>", ["a∗b∗c"]),
        (r"$\mathbf{Xw} \boldsymbol{\theta} \pmb{x}$", ["𝐗𝐰𝜽𝒙"]),
        (r"$\arg\min_t f \tag{2}$", ["argmintf(2)"]),
        (r"$\mbox{if $x$, a_b}$", ["if x, a_b"]),
        ("$\\newcommand{\\R}[1]{#1^2}$\n\n$\\R{y}$", ["", "y2"]),
        (r"$\def\b#1{\b{#1#1}}\b x$", []),
        (r"$\def\b#1a{\b{#1a#1a}a} x$ $\color{#123456} y$", ["y"]),
        (r"\begin{eqnarray}a&=&b\end{eqnarray}", ["a=b"]),
    ],
)
def test_a_formula_keeps_every_sign(page, source, expected):
    assert formulas(page(source)) == expected


@pytest.mark.parametrize(
    ("tex", "element"),
    [
        (r"\begin{bmatrix} 1 \\ 3 \end{bmatrix}^T", "msup//mtable"),
        (r"\textbf{u}", "mtext/b"),
        (r"\boxed{x}", "mrow[@notation='box']"),
        (r"a \\ b", "mtr[2]"),
        (r"\begin{array}{c|c} 1 & 2 \end{array}", "mtd[@columnlines]"),
    ],
)
def test_a_formula_keeps_its_shape(page, tex, element):
    assert page(f"${tex}$").find(f".//math//{element}") is not None


def test_a_number_is_marked_in_a_formula_that_looks_like_a_list(page):
    root = page("So $d = 2a\n- 0.37 b$ here.", mark="0.37")
    assert (list(marked(root).values()), formulas(root)) == (["0.37"], ["d=2a−0.37b"])


def test_a_mark_does_not_move_a_digit_into_a_power(page):
    assert text_of(page("So $x^23$.", mark="23").find(".//msup")) == "x2"


def test_a_list_counts_on_past_its_paragraphs_and_its_code(page):
    root = page(
        "1. a\n\n   more\n\n   ```python\n   x = 1\n   ```\n1. b\n   1. c\n1. d\n\nSo.\n\n1. e"
    )
    assert [it.get("start") for it in root.iter("ol")] == ["1", "2", "1", "3", "1"]
    assert [text_of(it)[-4:] for it in with_class(root, "depth-1")] == ["more", " = 1", "c"]


def test_a_quotation_holds_its_blocks_and_no_others(page):
    (quotation,) = page("Before.\n\n> One.\n>\n> - two\n\n>>> 1\n1\n\nAfter.").iter("blockquote")
    assert text_of(quotation) == "One. two"


@pytest.mark.parametrize("gap", ["", "\n\n"])
def test_an_answer_stays_folded_with_its_code(page, gap):
    source = (
        f"<details>{gap}<summary>Why</summary>\n\nSo:\n\n```python\nx\n```\n\n</details>\n\nNext."
    )
    (fold,) = page(source).iter("details")
    assert (fold[0].tag, text_of(fold[0])) == ("summary", "Why")
    assert [text_of(it) for it in with_class(fold, "content")[1:]] == ["So:", "x"]


def test_a_fold_that_is_left_open_ends_with_its_cell(page):
    cells = [{"cell_type": "markdown", "source": it} for it in ("<details>\n\nIn.", "Out.")]
    (fold,) = page(json.dumps({"cells": cells, "nbformat": 4}), "a.ipynb").iter("details")
    assert text_of(fold) == "In."


def test_a_tables_columns_keep_their_alignment(page):
    root = page("| a | b | c |\n|:--|:-:|--:|\n| 1 | 2 | 3 |")
    assert [it.get("class") for it in root.iter("td")] == [None, "centre", "right"]


def test_rest_has_its_substitutions_and_whole_captions(page):
    source = ".. |p| replace:: *pears*\n.. |c| unicode:: U+00A9\n\n"
    source += "|p| |c| |x|\n\n.. centered:: a\n   b\n"
    contents = with_class(page(source, "a.rst"), "content")
    assert [(it[0].tag, text_of(it)) for it in contents] == [("p", "pears © |x|"), ("h6", "a b")]


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("![](no%20such.png)", "no such.png, which was not found"),
        (
            "![Pear](https://example.org/p.png)",
            "Pear · https://example.org/p.png, which is on the web",
        ),
        ("![](../p.png)", "../p.png, which lies outside the project"),
        ("![](a.md)", "a.md, which is not a PNG"),
    ],
)
def test_an_image_that_is_left_out_is_named_with_the_reason(page, source, words):
    assert words in text_of(page(source))


def test_blocks_stand_in_the_order_of_the_text_and_not_of_the_run(tmp_path):
    blocks = [Code(text="b", line=5), Code(text="", line=1, hidden=True), Code(text="a", line=3)]
    root = parsed(lesson_page(tmp_path, review(blocks)))
    assert list(map(text_of, with_class(root, "content"))) == ["a", "b"]
