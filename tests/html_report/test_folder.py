import shutil

import pytest

from html_report.building import finding, parsed, record_history, review
from lessoncheck.model.finding import Review
from lessoncheck.model.lesson import Code, Place, Prose
from lessoncheck.report.html import ReportRefusedError, write_report
from projects import full_disk

PEARS, PLUMS = Review("pears.md", (finding(),)), Review("plums.md", ())


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def history(tmp_path):
    return record_history(tmp_path / "history", {"a" * 40: {"suite.time_it": ({}, [1.0])}})


@pytest.mark.parametrize("name", ["index.html", "performance.html", "pages"])
def test_a_file_in_the_way_is_named_before_anything_is_written(tmp_path, history, name):
    (tmp_path / name).write_text("<!doctype html>mine")
    before = files_in(tmp_path)
    with pytest.raises(ReportRefusedError, match=name):
        write_report([PEARS], tmp_path, history=history)
    assert files_in(tmp_path) == before


@pytest.mark.parametrize(
    ("name", "target"),
    [("index.html", "other/index.html"), ("index.html", "nowhere"), ("pages", "other/pages")],
)
def test_no_link_is_written_through(tmp_path, name, target):
    write_report([PLUMS], tmp_path / "other")
    (tmp_path / name).symlink_to(tmp_path / target)
    before = files_in(tmp_path)
    with pytest.raises(ReportRefusedError, match=name):
        write_report([PEARS], tmp_path)
    assert files_in(tmp_path) == before


def test_only_its_own_stale_pages_are_removed(tmp_path, history):
    write_report([PEARS, PLUMS], tmp_path, history=history)
    (plums,) = tmp_path.glob("pages/plums*")
    shutil.copy(plums, tmp_path / "pages/kept.html")
    (tmp_path / "errata.md").write_text("mine")
    (tmp_path / "empty.html").touch()
    before = files_in(tmp_path)
    write_report([PEARS], tmp_path)
    assert before.keys() - files_in(tmp_path).keys() == {plums, tmp_path / "performance.html"}


def test_a_hard_link_keeps_the_old_page(tmp_path):
    index = write_report([PEARS], tmp_path / "report")
    (tmp_path / "saved.html").hardlink_to(index)
    write_report([PLUMS], tmp_path / "report")
    assert "pears" in (tmp_path / "saved.html").read_text("utf-8")


def test_a_file_where_the_folder_should_be_is_refused(tmp_path):
    (tmp_path / "report").write_text("mine")
    with pytest.raises(ReportRefusedError, match="Choose another folder"):
        write_report([PEARS], tmp_path / "report")


def test_every_lesson_gets_a_page_of_its_own_inside_the_folder(tmp_path):
    names = ["a/k.md", "b/k.md", "a/K.md", "a/k.md", "index.md", "../../up.md", "/abs.md", "梨", ""]
    names += ["x" * 400, "a?b#c%20.md"]
    root = parsed(write_report([Review(name, ()) for name in names], tmp_path))
    pages = {link.get("href").lower() for link in root.findall(".//tbody//a")}
    assert len(pages) == len(names)
    assert {tmp_path / page for page in pages} == set(tmp_path.glob("pages/*"))


@pytest.mark.parametrize("recorded", [True, False])
def test_no_link_is_dead(tmp_path, history, recorded):
    blocks = [Code(text="n = 1", line=1), Prose(text="[Next](next.md): 2", line=3)]
    findings = [finding(line=3, origin=Place(None, 1)), finding(line=3), finding(kind="file")]
    folder = tmp_path / "report"
    write_report([review(blocks, findings), PEARS], folder, history=history if recorded else folder)
    pages = {page: parsed(page) for page in folder.rglob("*.html")}
    assert (folder / "performance.html" in pages) == recorded
    for page, root in pages.items():
        for link in root.findall(".//a[@href]"):
            file, _, anchor = link.get("href").partition("#")
            target = pages[(page.parent / file).resolve() if file else page]
            assert not anchor or len(target.findall(f".//*[@id='{anchor}']")) == 1


def test_a_full_disk_keeps_the_old_pages_and_blocks_no_later_report(tmp_path):
    write_report([PEARS], tmp_path)
    before = files_in(tmp_path)
    with pytest.raises(ReportRefusedError), full_disk():
        write_report([PLUMS, PEARS], tmp_path)
    assert files_in(tmp_path) == before
    assert "plums" in write_report([PLUMS, PEARS], tmp_path).read_text("utf-8")


@pytest.mark.parametrize("size", [0, 25])
def test_a_page_that_was_cut_short_is_replaced(tmp_path, size):
    index = write_report([PEARS], tmp_path)
    index.write_bytes(index.read_bytes()[:size])
    assert "plums" in write_report([PLUMS], tmp_path).read_text("utf-8")
