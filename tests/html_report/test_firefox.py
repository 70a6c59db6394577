"""One pass through a page in Firefox, which Playwright cannot drive as a system installs it."""

import shutil

import pytest

from html_report.building import lesson_page, on, review
from lessoncheck.model.lesson import Prose

driver = pytest.importorskip("marionette_driver.marionette", reason="it is not installed")

OFFLINE = {
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
}


@pytest.fixture
def firefox(tmp_path):
    path = shutil.which("firefox-esr") or shutil.which("firefox")
    if path is None:
        pytest.skip("there is no Firefox on PATH")
    browser = driver.Marionette(
        bin=path, port=0, headless=True, prefs=OFFLINE, gecko_log=str(tmp_path / "firefox.log")
    )
    browser.start_session()
    yield browser
    browser.cleanup()


def test_maths_is_drawn_and_its_mark_opens_the_finding(firefox, tmp_path):
    block = Prose(text=r"So $\frac{0.84}{y}$, or 7.", line=1)
    findings = [on(block, "0.84", observed="0.834"), on(block, "7", "suspect", observed="eight")]
    firefox.navigate(lesson_page(tmp_path, review([block], findings)).as_uri())

    def element(selector):
        return firefox.find_element("css selector", selector)

    mark, denominator = element("mfrac .mark"), element("mfrac mi")
    assert mark.rect["y"] + mark.rect["height"] / 2 < denominator.rect["y"]
    assert not element(".wrong .observed").is_displayed()
    mark.click()
    assert "0.834" in element(".selected .observed").text
    element(".selected .summary").send_keys("n")
    assert "eight" in element(".selected .observed").text
