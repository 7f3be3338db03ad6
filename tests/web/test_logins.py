"""The pages that need no model: logins, guards, errors and thumbnails."""

import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from graphrec import Shop
from graphrec.errors import ModelError
from graphrec.web.pages import local, money
from tests.web.clients import PASSWORD, Visitor

ADMIN = "boss@example.com"


@pytest.fixture(scope="module")
def served_shop(empty_shop):
    shop = empty_shop()
    shop.accounts.add_admin(ADMIN, PASSWORD)
    return shop


def test_without_a_model_the_shop_says_so_and_administrators_can_log_in(site):
    visitor = Visitor(site)
    for path in ("/", "/browse", "/item?id=a", "/look", "/cart", "/wardrobe"):
        page = visitor.get(path)
        assert page.status_code == 503 and "being set up" in page.text
    assert ADMIN in visitor.log_in(ADMIN).get("/account").text


def test_cookies_are_safe_and_a_login_gets_a_new_one(site):
    visitor = Visitor(site)
    cookie = visitor.get("/login").headers["set-cookie"]
    assert "HttpOnly" in cookie and "SameSite=lax" in cookie and "Secure" not in cookie
    before = visitor.cookies["graphrec_session"].partition(".")[2]
    assert before not in visitor.log_in(ADMIN).cookies["graphrec_session"]
    cookie = (
        Visitor(site).get("/login", headers={"X-Forwarded-Proto": "https"}).headers["set-cookie"]
    )
    assert cookie.startswith("__Host-") and "Secure" in cookie


def test_a_form_needs_its_own_page_s_token(site):
    admin = Visitor(site).log_in(ADMIN)
    for token in ("", "é", Visitor(site).csrf):
        assert admin.post("/logout", data={"csrf": token}).status_code == 403
    elsewhere = {"Sec-Fetch-Site": "same-site", "X-CSRF-Token": admin.csrf}
    assert admin.post("/logout", headers=elsewhere).status_code == 403
    assert admin.get("/account").status_code == 200


def test_a_form_that_comes_without_the_cookie_logs_nobody_out(site):
    refused = Visitor(site).post("/logout", headers={"Sec-Fetch-Site": "cross-site"})
    assert refused.status_code == 403 and "set-cookie" not in refused.headers


def test_logging_out_ends_the_login_on_the_server(site):
    admin = Visitor(site).log_in(ADMIN)
    copied = Visitor(site, cookies=dict(admin.cookies))
    assert copied.get("/account").status_code == 200
    admin.submit("/logout")
    assert copied.get("/account").headers["location"] == "/login?next=%2Faccount"


def test_a_password_change_ends_other_logins(site):
    laptop, phone = (
        Visitor(site).register("ann@example.com"),
        Visitor(site).log_in("ann@example.com"),
    )
    new = "a different password"
    assert laptop.submit("/account/password", current="wrong", new=new).status_code == 400
    assert phone.get("/account").status_code == 200
    assert laptop.submit("/account/password", current=PASSWORD, new=new).status_code == 303
    assert (laptop.get("/account").status_code, phone.get("/account").status_code) == (200, 303)
    assert phone.submit("/login", email="ann@example.com", password=PASSWORD).status_code == 400
    phone.log_in("ann@example.com", new)


def test_guessing_is_throttled(site):
    visitor = Visitor(site)
    tries = [visitor.submit("/login", email="who@example.com", password="x") for _ in range(6)]
    assert [page.status_code for page in tries] == [400] * 5 + [429]
    assert "Try again in 15 minutes" in tries[-1].text


def test_a_login_leads_only_to_this_site(site):
    admin = Visitor(site).log_in(ADMIN)
    for elsewhere in (
        "//shop.invalid",
        "https://shop.invalid",
        "/\\shop.invalid",
        "/\t/shop.invalid",
    ):
        assert admin.get("/login", params={"next": elsewhere}).headers["location"] == "/account"
    page = Visitor(site).submit("/login", email=ADMIN, password=PASSWORD, next="/cart?a=%2F")
    assert page.headers["location"] == "/cart?a=%2F"


@given(st.text("/\\\t\n :a.@"))
def test_a_local_address_names_no_host(address):
    as_a_browser_reads_it = "".join(local(address).split()).replace("\\", "/")
    assert as_a_browser_reads_it[0] == "/" != as_a_browser_reads_it[1:2]


def test_prices_are_written_as_shops_write_them():
    prices = [(1234.5, "EUR"), (1200, "JPY"), (5, "SEK"), (5, None), (None, "EUR")]
    assert [money(*price) for price in prices] == ["€1,234.50", "¥1,200", "5.00 SEK", "5.00", ""]


def test_a_large_form_is_refused(site):
    assert Visitor(site).submit("/login", email="x" * 70_000).status_code == 413


def test_a_fault_gets_a_page_and_a_journal_entry(site, served_shop, monkeypatch):
    monkeypatch.setattr(served_shop.accounts, "log_in", lambda *_, **__: 1 / 0)
    page = Visitor(site).submit("/login")
    assert page.status_code == 500 and "ZeroDivision" not in page.text
    assert "script-src 'self';" in page.headers["content-security-policy"]
    assert "ZeroDivision" in served_shop.journal.page(kind="error").entries[0].text


def test_an_error_in_the_studio_keeps_an_administrator_in_the_studio(site):
    def has_its_menu(visitor, path):
        page = visitor.get(path)
        assert page.status_code == 404
        return 'href="/studio/journal"' in page.text and 'href="/cart"' not in page.text

    admin = Visitor(site).log_in(ADMIN)
    assert has_its_menu(admin, "/studio/item?id=gone") and has_its_menu(admin, "/studio/nowhere")
    assert not has_its_menu(admin, "/nowhere")
    assert not has_its_menu(Visitor(site), "/studio/nowhere")


def test_a_damaged_model_is_the_shop_s_fault_and_names_no_file(site, served_shop, monkeypatch):
    def damaged(*_, **__):
        raise ModelError("/srv/models/1 is damaged.")

    monkeypatch.setattr(served_shop.accounts, "log_in", damaged)
    page = Visitor(site).submit("/login")
    assert page.status_code == 503 and "/srv" not in page.text


def test_thumbnails_come_in_a_few_widths_and_can_be_kept(site, served_shop):
    Image.new("RGB", (900, 600), "navy").save(content := io.BytesIO(), "PNG")
    digest, visitor = served_shop.workspace.photos.add(content.getvalue()), Visitor(site)
    photo = visitor.get(f"/photos/{digest}/160.webp")
    assert Image.open(io.BytesIO(photo.content)).size == (160, 107)
    assert "immutable" in photo.headers["cache-control"] and "set-cookie" not in photo.headers
    for path in (
        f"/photos/{digest}/161.webp",
        f"/photos/{'0' * 32}/160.webp",
        "/static/%2e%2e/gate.py",
    ):
        assert visitor.get(path).status_code == 404
    assert visitor.get(f"/photos/{digest}/{'9' * 5000}.webp").status_code == 400


def test_without_the_shop_nobody_can_register(serve, served_shop):
    visitor = Visitor(serve(Shop(served_shop.workspace.folder), storefront=False))
    assert visitor.get("/").headers["location"] == "/studio"
    assert visitor.submit("/register", email="a@example.com", password=PASSWORD).status_code == 404
    assert ADMIN in visitor.log_in(ADMIN).get("/account").text
