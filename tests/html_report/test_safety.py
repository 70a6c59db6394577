import base64

import pytest

from html_report.building import (
    encoded,
    finding,
    lesson_page,
    parsed,
    png,
    review,
    text_of,
    with_class,
)
from html_report.hostile import MARKUP, hostile_review
from lessoncheck.model.lesson import Code, Emission, Output, Prose
from lessoncheck.report.html import write_report

ACTIVE = {"script", "style", "iframe", "object", "embed", "link", "meta", "base", "form", "input"}


def images_of(folder, lesson, source):
    block = Prose(text=f"![a pear]({source})", line=1)
    root = parsed(lesson_page(folder, review([block], path=lesson)))
    return [image.get("src") for image in root.iter("img")], text_of(with_class(root, "text")[0])


@pytest.mark.parametrize("format", ["markdown", "rest", "plain"])
def test_nothing_active_from_a_lesson_reaches_a_page(tmp_path, format):
    write_report([hostile_review(format)], tmp_path)
    for page in tmp_path.rglob("*.html"):
        root = parsed(page)
        assert len(root.findall(".//script")) == len(root.findall(".//style")) == 1
        for element in root.find("body").iter():
            assert element.tag not in ACTIVE
            assert not [name for name in element.attrib if name.startswith(("on", "style"))]
            assert element.get("src", "data:image/").startswith("data:image/")
            assert not element.get("href", "").lower().startswith(("javascript", "data", "file"))
        assert "\x1b" not in page.read_text("utf-8")


def test_a_lesson_cannot_forge_a_mark_or_take_an_address(tmp_path):
    blocks = [Prose(text=text, line=line) for line, text in enumerate(MARKUP, 1)]
    root = parsed(lesson_page(tmp_path, review(blocks)))
    inside = [element for content in with_class(root, "content") for element in content.iter()]
    assert {element.get("class") for element in inside} == {None, "content", "absent"}
    assert not [element for element in inside if {"id", "data-findings"} & set(element.attrib)]
    assert not [element for element in inside if element.get("href", "").startswith("#")]


def test_markup_in_a_finding_is_shown_as_text(tmp_path):
    root = parsed(lesson_page(tmp_path, review([], [finding(message="<b>x</b> &amp;")])))
    assert text_of(with_class(root, "gist")[0]) == "<b>x</b> &amp;"


@pytest.fixture
def project(tmp_path):
    (tmp_path / "course/docs").mkdir(parents=True)
    (tmp_path / "course/pyproject.toml").write_text("")
    (tmp_path / "course/my pear.png").write_bytes(png())
    (tmp_path / "course/secret.png").write_text("a password")
    (tmp_path / "course/padded.png").write_bytes(png()[:8] + b"a password")
    (tmp_path / "outside.png").write_bytes(png())
    (tmp_path / "course/link.png").symlink_to(tmp_path / "outside.png")
    return tmp_path / "course"


@pytest.mark.parametrize(
    "source", ["../my%20pear.png", "/my%20pear.png", "<../my pear.png?raw=true>"]
)
def test_an_image_in_the_project_is_embedded(tmp_path, project, source):
    sources, _ = images_of(tmp_path, project / "docs/a.md", source)
    assert sources == [f"data:image/png;base64,{encoded(png())}"]


@pytest.mark.parametrize(
    "source",
    [
        "../secret.png",
        "../padded.png",
        "../../outside.png",
        "../link.png",
        "{outside}",
        "file://{outside}",
        "..",
        "a%00.png",
        "https://pears.invalid/a.png",
        f"data:image/png;base64,{encoded(b'<script>')}",
    ],
)
def test_any_other_image_is_only_named(tmp_path, project, source):
    source = source.format(outside=tmp_path / "outside.png")
    sources, text = images_of(tmp_path, project / "docs/a.md", source)
    assert sources == []
    assert "a pear" in text


def test_an_svg_keeps_its_shapes_and_nothing_that_acts_or_loads(tmp_path):
    svg = """<svg xmlns="http://www.w3.org/2000/svg" onload="bad()"><script>bad()</script>
      <style>@import "bad.css";</style><image href="https://bad.invalid/"/><foreignObject>bad
      </foreignObject><set to="bad"/><circle r="7" fill="url(#a)" style="fill:url(//bad)"/></svg>"""
    output = Output(
        text="", line=1, code=0, stored=(Emission("display", "", {"image/svg+xml": svg}),)
    )
    root = parsed(lesson_page(tmp_path, review([Code(text="draw()", line=1), output])))
    drawing = base64.b64decode(root.find(".//img").get("src").partition(",")[2]).decode()
    assert 'circle r="7" fill="url(#a)"' in drawing
    assert "bad" not in drawing
