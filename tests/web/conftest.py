"""A served shop, and a real browser in which any console error fails the test."""

import shutil
from contextlib import ExitStack

import pytest
from argon2 import PasswordHasher
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from graphrec.access import passwords

PATIENCE = 60_000  # Milliseconds. Neo4j plans each query on its first use.


@pytest.fixture(scope="module", autouse=True)
def cheap_hashes():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(passwords, "_hasher", PasswordHasher(1, 64, 1))
        yield


@pytest.fixture(scope="module", autouse=True)
def no_refresh():
    """After a write, a server would change the graph and the model under some later test."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("graphrec.recommend.new_items.NewItems.tend", lambda _: None)
        yield


@pytest.fixture(scope="module")
def serve():
    """`serve(shop, storefront=True)` is the address of a server that runs to the module's end."""
    from tests.serving import in_thread

    with ExitStack() as servers:
        yield lambda shop, **options: servers.enter_context(in_thread(shop, **options))


@pytest.fixture(scope="module")
def served_shop(new_trained_shop):
    """The trained two-camp shop, which a module's tests share."""
    return new_trained_shop()


@pytest.fixture(scope="module")
def site(serve, served_shop):
    return serve(served_shop, storefront=True)


@pytest.fixture(scope="module")
def browser():
    """For a module only: Playwright's event loop would get in the way of other tests' own."""
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield browser
        browser.close()


@pytest.fixture
def new_page(browser):
    """`new_page(url, **context_options)` is a page with cookies of its own.

    A test that opens an error page on purpose clears `page.console_errors`.
    """
    pages = []

    def make(base_url, **options):
        page = browser.new_page(base_url=base_url, **options)
        page.set_default_timeout(PATIENCE)
        page.console_errors = errors = []
        page.on("console", lambda line: line.type == "error" and errors.append(line.text))
        page.on("pageerror", lambda error: errors.append(str(error)))
        pages.append(page)
        return page

    yield make
    for page in pages:
        page.close()
    assert [error for page in pages for error in page.console_errors] == []


@pytest.fixture
def page(new_page, site):
    return new_page(site)


@pytest.fixture(scope="session")
def assert_accessible():
    """`assert_accessible(page)` fails on any serious or critical axe finding."""
    axe = Axe()

    def check(page):
        page.wait_for_load_state()
        found = axe.run(page).response["violations"]
        serious = [
            (finding["id"], [node["html"] for node in finding["nodes"]])
            for finding in found
            if finding["impact"] in ("serious", "critical")
        ]
        assert serious == [], page.url

    return check
