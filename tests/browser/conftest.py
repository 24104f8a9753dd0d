"""A real dashboard in a real browser, which may reach nothing but loopback."""

from contextlib import ExitStack

import pytest
from playwright.sync_api import sync_playwright

from benchmarks.browser import BROWSERS, Visitor, serving_dashboard
from tests.programs import needed_program


def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker(pytest.mark.browser)
            # Streamlit can lose a click that lands while it redraws. A failed assertion is never tried again.
            item.add_marker(pytest.mark.flaky(reruns=1, only_rerun="TimeoutError"))


@pytest.fixture(scope="session")
def browser():
    program = needed_program(*BROWSERS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="session")
def dashboard_url(browser, tmp_path_factory):
    """One server for all tests, on a sample study of its own. A test that changes the study must undo it."""
    with serving_dashboard(home=tmp_path_factory.mktemp("home")) as url:
        yield url


@pytest.fixture
def serve(browser, tmp_path):
    """`serve(study)` starts a server for this test alone, and gives its address."""
    with ExitStack() as servers:
        yield lambda study=None: servers.enter_context(serving_dashboard(study, home=tmp_path / "home"))


@pytest.fixture
def new_visitor(browser):
    visitors = []

    def arrive(url="", **options):
        visitors.append(Visitor(browser, url, **options))
        return visitors[-1]

    yield arrive
    for visitor in visitors:
        visitor.page.context.close()
    assert [url for visitor in visitors for url in visitor.blocked] == []
    assert [error for visitor in visitors for error in visitor.script_errors] == []


@pytest.fixture
def visitor(new_visitor, dashboard_url):
    return new_visitor(dashboard_url)
