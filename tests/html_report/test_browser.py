"""The pages in a real browser, opened as files, with every other request stopped and counted."""

import shutil

import pytest

from html_report.building import finding, lesson_page, on, record_history, review
from html_report.hostile import hostile_review
from lessoncheck.model.finding import Review
from lessoncheck.model.lesson import Code, Place, Prose
from lessoncheck.report.html import write_report

playwright = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
expect = playwright.expect

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]
PHONE = {"width": 360, "height": 700}


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    if path is None:
        pytest.skip("there is no Chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path, args=OFFLINE)


@pytest.fixture
def visit(browser):
    contexts, complaints = [], []

    def only_pages(route):
        if route.request.url.startswith("file:") and route.request.is_navigation_request():
            route.continue_()
        else:
            complaints.append(route.request.url)
            route.abort()

    def open_page(path, anchor="", **options):
        contexts.append(browser.new_context(**options))
        contexts[-1].route("**/*", only_pages)
        page = contexts[-1].new_page()
        page.on("pageerror", complaints.append)
        page.on("console", lambda message: complaints.append(message.text))
        page.goto(path.as_uri() + anchor)
        return page

    open_page.complaints = complaints
    yield open_page
    for context in contexts:
        context.close()
    assert complaints == []


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("browser")
    code = Code(text="score = " + "1 + " * 60 + "1", line=1)
    first = Prose(text="It scores 0.84 on 120 pears.", line=3)
    filler = [Prose(text="Pears ripen. " * 30, line=line) for line in range(4, 30)]
    last = Prose(text="That is 7 more, or $x = 9$.", line=40)
    findings = [
        on(
            first,
            "0.84",
            observed="0.834",
            origin=Place(None, 1),
            detail="wide " * 99,
            snippet="pytest -k 'a<b'",
        ),
        on(first, "120", "holds"),
        on(last, "7", "suspect", observed="eight"),
        on(last, "7", "unchecked"),
        on(last, "9", "holds"),
    ]
    claims = Review("z" * 90, (finding("holds", statement="Plums sink."),))
    both = {"library": ["reference", "scikit-learn"], "rows": [10]}
    history = record_history(folder / "history", {"a" * 40: {"a.B.time_fit": (both, [1, 2])}})
    write_report([review([code, first, *filler, last], findings), claims], folder, history=history)
    return folder


@pytest.fixture
def lesson(report):
    return next(report.glob("pages/pears*"))


def test_selecting_a_mark_shows_its_finding_and_the_cell_behind_it(visit, lesson):
    page = visit(lesson)
    expect(page.get_by_text("0.834")).to_be_hidden()
    page.click(".mark.wrong")
    expect(page.get_by_text("0.834")).to_be_in_viewport()
    expect(page.locator(".source")).to_have_id("block-0")
    assert page.url.endswith(page.get_attribute(".mark.wrong", "href"))
    page.keyboard.press("Escape")
    expect(page.get_by_text("0.834")).to_be_hidden()
    expect(page.locator(".mark.wrong")).to_be_focused()


def test_a_shared_mark_opens_all_its_findings(visit, lesson):
    page = visit(lesson)
    page.click(".mark.suspect")
    expect(page.locator(".finding.selected")).to_have_count(2)
    expect(page.locator(".finding.selected + .finding.selected")).to_be_in_viewport()


def test_the_keyboard_steps_through_the_problems_and_wraps_around(visit, lesson):
    page = visit(lesson)
    for key, value in [("p", "7"), ("n", "0.84"), ("n", "7"), ("p", "0.84")]:
        page.keyboard.press("Escape")  # which must not lose the place
        page.keyboard.press(key)
        expect(page.locator(".selected .summary")).to_be_in_viewport(ratio=1)
        expect(page.locator(".mark.selected")).to_have_text(value)
        expect(page.locator(".mark.selected")).to_be_in_viewport()


def test_a_filter_hides_the_other_verdicts_and_steps_skip_them(visit, lesson):
    page = visit(lesson)
    page.click("[data-filter=suspect]")
    expect(page.locator(".finding:visible")).to_have_count(1)
    expect(page.locator(".mark:not(.quiet)")).to_have_text(["7"])
    page.keyboard.press("n")
    expect(page.get_by_role("status")).to_have_text("1 of 1")
    page.click("[data-filter=suspect]")
    expect(page.locator(".finding:visible")).to_have_count(5)


def test_the_overview_leads_to_a_finding_in_its_place(visit, report):
    page = visit(report / "index.html")
    page.click("[data-filter=suspect]")
    expect(page.locator("tbody tr:visible")).to_have_count(1)
    page.keyboard.press("n")
    page.keyboard.press("Enter")
    expect(page.get_by_text("eight")).to_be_in_viewport()
    expect(page.locator(".mark.selected")).to_be_in_viewport()


def test_the_overview_lists_what_holds_and_back_returns_to_it(visit, report):
    page = visit(report / "index.html")
    page.click("[data-filter=holds]")
    expect(page.locator(".problem:visible")).to_have_count(3)
    for key in ("n", "n", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".mark.selected")).to_have_text("9")
    page.go_back()
    expect(page.get_by_role("status")).to_have_text("2 of 3")


def test_a_link_to_a_finding_that_is_gone_says_so(visit, lesson):
    expect(visit(lesson, "#number-00000000").get_by_role("alert")).to_be_in_viewport()


def test_the_keyboard_copies_a_snippet(visit, lesson):
    page = visit(lesson, permissions=["clipboard-read", "clipboard-write"])
    page.keyboard.press("n")
    page.get_by_label("Copy the snippet").press("Enter")
    expect(page.get_by_label("Copy the snippet")).to_have_text("Copied")
    assert page.evaluate("() => navigator.clipboard.readText()") == "pytest -k 'a<b'"


def test_a_problem_that_the_overview_folds_away_is_still_reached(visit, tmp_path):
    findings = (*(finding(line=line) for line in range(1, 20)), finding("suspect"))
    page = visit(write_report([Review("pears", findings)], tmp_path))
    expect(page.locator(".problem.suspect")).to_be_hidden()
    page.keyboard.press("p")
    expect(page.locator(".problem.suspect")).to_be_focused()


def test_without_scripts_a_mark_still_leads_to_its_finding(visit, lesson):
    page = visit(lesson, java_script_enabled=False)
    page.click(".mark.suspect")
    expect(page.get_by_text("eight")).to_be_visible()
    assert page.url.endswith(page.get_attribute(".mark.suspect", "href"))


def test_on_a_phone_the_finding_leaves_its_mark_in_view(visit, lesson):
    page = visit(lesson, viewport=PHONE)
    for _ in range(2):
        page.get_by_role("button", name="Next").click()
        mark, sheet = (
            page.locator(".mark.selected").bounding_box(),
            page.locator("aside").bounding_box(),
        )
        assert 0 < mark["y"] < sheet["y"] - mark["height"] < PHONE["height"]


def test_no_page_scrolls_sideways_on_a_phone(visit, report):
    page = visit(report / "index.html", viewport=PHONE)
    for path in report.rglob("*.html"):
        page.goto(path.as_uri())
        assert page.evaluate("() => document.documentElement.scrollWidth") == PHONE["width"]


def test_the_colours_follow_the_readers_scheme(visit, lesson):
    page = visit(lesson, color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(21, 23, 27)")


def test_a_hostile_lesson_runs_nothing_and_loads_nothing(visit, tmp_path):
    # Without the policy, so that the first guard is seen to be enough.
    page = visit(lesson_page(tmp_path, hostile_review("markdown")), bypass_csp=True)
    assert page.title().endswith("lessoncheck")
    expect(page.locator(".columns > aside")).to_be_visible()
    expect(page.locator(".text > .block .block")).to_have_count(0)


def test_the_policy_stops_a_script_that_got_past_the_cleaning(visit, lesson, tmp_path):
    tampered = tmp_path / "tampered.html"
    tampered.write_bytes(lesson.read_bytes() + b"<script>document.title = 'taken'</script>")
    assert visit(tampered).title() != "taken"
    assert "Content Security Policy" in visit.complaints.pop()
