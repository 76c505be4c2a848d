import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.chart_probe import Chart
from tests.browser.page_driver import Tab
from tests.browser.price_files import price_file, sessions, weekdays
from tests.harness import Server, launch_chromium

FILES = {
    "AAPL": (weekdays(2_000), 200.0, 2),
    "AAPL_5m": (sessions(10, 5), 200.0, 2),
    "MSFT": (weekdays(600), 450.0, 2),
    "EURUSD=X": (weekdays(300), 1.16, 5),
    "SHIB-USD": (weekdays(300), 0.000012, 8),
    "BRK-A": (weekdays(300), 745_000.0, 2),
}
WAIT_MS = 20_000
expect.set_options(timeout=WAIT_MS)


@pytest.fixture(scope="session")
def playwright():
    """This keeps an event loop running, so the browser's tests get a pytest run of their own."""
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="session")
def browser(playwright):
    return launch_chromium(playwright)


@pytest.fixture
def new_page(browser):
    """`new_page(**context_options)`. A page that throws or breaks its security policy fails the test."""
    contexts, faults = [], []

    def open_one(**options):
        contexts.append(browser.new_context(**{"viewport": {"width": 1440, "height": 900}, **options}))
        page = contexts[-1].new_page()
        page.set_default_timeout(WAIT_MS)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        return page

    yield open_one
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def chart(page, files_server):
    return Chart(page, files_server)


@pytest.fixture
def tab(chart):
    return Tab(chart.page, chart.server, chart.session)


@pytest.fixture(scope="session")
def price_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prices")
    for seed, (name, (times, last, decimals)) in enumerate(FILES.items()):
        (folder / f"{name}.csv").write_text(price_file(times, last, decimals, seed))
    return folder


@pytest.fixture(scope="session")
def files_server(tmp_path_factory, price_folder):
    with Server(tmp_path_factory.mktemp("home"), "--data", price_folder) as server:
        yield server
