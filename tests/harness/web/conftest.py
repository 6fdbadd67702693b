"""Headless Chromium. Any console error fails the test that caused it."""

import shutil

import pytest

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = [
    *("--disable-gpu", "--disable-quic", "--no-first-run"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
]


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
    if not CHROMIUM:
        pytest.skip("chromium is not installed")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM, args=FLAGS, chromium_sandbox=False)


@pytest.fixture
def errors():
    found = []
    yield found
    assert found == []


@pytest.fixture
def page(browser, errors):
    context = browser.new_context(viewport={"width": 1366, "height": 768}, has_touch=True, reduced_motion="reduce")
    page = context.new_page()
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.on("pageerror", lambda error: errors.append(str(error)))
    own = ("file:", "data:", "blob:", "http://127.0.0.1:")
    page.on("request", lambda request: request.url.startswith(own) or errors.append(request.url))
    yield page
    context.close()
