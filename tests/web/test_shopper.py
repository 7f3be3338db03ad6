"""A shopper in a real browser."""

import io
import re

import pytest
from PIL import Image
from playwright.sync_api import expect

from graphrec.web.pages import url
from tests.web.clients import PASSWORD

MARKUP = """<img src=x onerror="alert(1)"><b id='bold'>{{7*7}}</b>"""
PHONE = {"viewport": {"width": 390, "height": 844}}


@pytest.fixture(scope="module")
def served_shop(new_trained_shop):
    shop = new_trained_shop()
    shop.catalog.set_stock(
        [
            {"item_id": f"{color}-top-{n}", "sku": size, "size": size, "stock": stock}
            for color in ("navy", "red")
            for n in range(6)
            for size, stock in (("S", 5), ("M", 5), ("L", 0))
        ]
    )
    Image.new("RGB", (300, 400), "red").save(content := io.BytesIO(), "PNG")
    digest = shop.workspace.photos.add(content.getvalue())
    shop.workspace.graph.write_text(f"MATCH (i:Item {{color: 'red'}}) SET i.photo = '{digest}'")
    return shop


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()
    page.wait_for_load_state()


def follow(page, name):
    page.get_by_role("link", name=name).first.click()
    page.wait_for_load_state()


def register(page, email, name=""):
    page.goto("/register")
    page.get_by_label("Name").fill(name)
    page.get_by_label("E-mail address").fill(email)
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Create account")
    expect(page.get_by_role("status")).to_contain_text("Welcome")


def items_in(page, selector):
    page.wait_for_load_state()
    links = page.locator(f"{selector} .card > a")
    return links.evaluate_all("all => all.map(a => new URL(a.href).searchParams.get('id'))")


def camps(items):
    return {item.split("-")[0] for item in items} & {"navy", "red"}


def test_from_registration_to_checkout_the_recommendations_change(page, assert_accessible):
    register(page, "ann@example.com", "Ann")
    expect(page.get_by_role("heading", level=1)).to_have_text("Looks to start from")
    [shown] = camps(items_in(page, "#looks .look"))
    [hers] = {"navy", "red"} - {shown}
    assert_accessible(page)

    for slot in ("bottom", "shoes", "top"):
        page.get_by_label("Search the shop").fill(f"{hers} {slot}")
        page.keyboard.press("Enter")
        with page.expect_response("**/item/viewed") as view:
            page.locator("#results a").first.click()
        assert view.value.status == 204
        press(page, "Like")
        expect(page.get_by_role("button", name="Like")).to_have_attribute("aria-pressed", "true")
    expect(page.get_by_role("button", name="Like")).to_be_focused()
    expect(page.locator("#complete .reasons li").first).to_be_visible()
    expect(page.get_by_label("L, sold out")).to_be_disabled()
    assert_accessible(page)

    follow(page, "graphrec")
    expect(page.get_by_role("heading", level=1)).to_have_text("Looks for you")
    assert camps(items_in(page, "#looks .look")) == {hers}
    assert items_in(page, "#next")

    page.goto(url("/item", id=f"{hers}-top-0"))
    follow(page, "Build a look around it")
    page.get_by_label("Budget").fill("120")
    press(page, "Fill in the rest")
    expect(page.get_by_text(re.compile(r"Fit \d+%"))).to_be_visible()
    filled = items_in(page, "#pieces")
    follow(page, f"Swap {hers} bottom")
    expect(page.get_by_role("heading", name="In place of")).to_be_visible()
    assert_accessible(page)
    page.locator("#offers .card a").first.click()
    expect(page.get_by_role("heading", name="In place of")).to_have_count(0)
    look = items_in(page, "#pieces")
    assert len(look) == len(filled) and len({*look} - {*filled}) == 1

    press(page, "Save look")
    expect(page.locator("#saved")).to_contain_text("Private")
    page.locator("#saved a").click()
    press(page, "Add all to cart")
    expect(page.get_by_role("button", name="Check out")).to_be_disabled()
    assert_accessible(page)
    page.get_by_label("Size").select_option("M")
    expect(page.get_by_role("button", name="Check out")).to_be_enabled()
    page.get_by_label("Quantity").first.select_option("2")
    expect(page.locator("#cart-link")).to_have_text(f"Cart {len(look) + 1}")
    press(page, "Check out")
    expect(page.get_by_role("heading", level=1)).to_have_text("Thank you")

    follow(page, "your wardrobe")
    expect(page.locator("#owned .card")).to_have_count(len(look))
    assert_accessible(page)
    page.goto("/")
    assert items_in(page, "#varied") and not {*look} & {*items_in(page, "#varied")}


def test_the_shop_works_by_keyboard_without_javascript(new_page, site):
    page = new_page(site, java_script_enabled=False)

    def enter(target):
        target.focus()
        with page.expect_navigation():
            page.keyboard.press("Enter")

    register(page, "bob@example.com")
    page.goto("/browse")
    page.get_by_text("Category", exact=True).press("Enter")
    enter(page.locator(".menu").get_by_role("link", name="Top"))
    enter(page.get_by_role("link", name="red top").first)
    page.get_by_label("S", exact=True).press("ArrowRight")
    enter(page.get_by_role("button", name="Add to cart"))
    enter(page.locator("#cart-link"))
    expect(page.get_by_label("Size")).to_have_value("M")
    page.get_by_label("Quantity").press("ArrowDown")
    enter(page.get_by_role("button", name="Update"))
    enter(page.get_by_role("button", name="Check out"))
    expect(page.get_by_role("main")).to_contain_text("The 2 pieces are in your wardrobe")


def test_markup_stays_text_and_pages_fit_a_phone(new_page, site, served_shop, assert_accessible):
    fields = dict.fromkeys(("title", "brand", "category"), MARKUP)
    served_shop.catalog.put_items([{"item_id": MARKUP, "slot": "bag", "price": 5} | fields])
    served_shop.workspace.graph.write_text(
        "MATCH (i:Item {slot: 'bag'}) SET i.description = i.title "
        "CREATE (i)-[:HAS_ATTRIBUTE]->(:AttributeValue {kind: 'design', name: i.title})"
    )
    page = new_page(site, **PHONE)
    register(page, "eve@example.com", MARKUP)
    page.goto(url("/item", id=MARKUP))
    page.get_by_label("Your comment").fill(MARKUP)
    press(page, "Post comment")
    expect(page.locator("#comments .prose")).to_have_text(MARKUP)
    press(page, "Add to cart")
    expect(page.locator("#cart-link")).to_have_text("Cart 1")
    shown = page.locator("h1, .facts .prose, .attributes dd, #comments bdi")
    expect(shown).to_have_text([MARKUP] * 5)

    for address in (
        url("/item", id=MARKUP),
        url("/browse", q=MARKUP),
        url("/look", piece=[MARKUP, "dress"]),
        "/cart",
        "/account",
    ):
        page.goto(address)
        expect(page.get_by_role("main")).to_contain_text(MARKUP)
        expect(page.locator("#bold, [onerror]")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") == 390, address
        assert_accessible(page)
