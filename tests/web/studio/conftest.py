import pytest

from tests.web.clients import PASSWORD, Visitor

ADMIN = "ada@example.com"


@pytest.fixture(scope="module")
def admin(served_shop, site):
    """An administrator who has logged in, without a browser."""
    served_shop.accounts.add_admin(ADMIN, PASSWORD)
    with Visitor(site) as visitor:
        yield visitor.log_in(ADMIN)


@pytest.fixture
def studio(admin, site, new_page):
    """A browser page with that login."""
    page = new_page(site)
    page.context.add_cookies(
        [{"name": n, "value": v, "url": site} for n, v in admin.cookies.items()]
    )
    return page
