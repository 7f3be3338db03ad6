"""The studio's pages, the explorer and the snippet in Chromium, over a shop full of markup."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from PIL import Image
from playwright.sync_api import expect

from graphrec.web.pages import url
from tests.web.clients import PASSWORD

MARKUP = "\"'><img src=x class=planted>"
PAGES = [
    *("", "/items", "/item?id=navy-bottom-1", "/looks", "/gaps", "/users", "/comments", "/rules"),
    *("/preview?user=navy-fan-0&given=navy-top-0", "/import", "/jobs", "/models", "/keys"),
    *("/admins", "/journal", "/explorer?ask=color_map"),
]


@pytest.fixture(scope="module")
def served_shop(new_trained_shop, tmp_path_factory):
    shop, folder = new_trained_shop(), tmp_path_factory.mktemp("photos")
    Image.new("RGB", (30, 40), "navy").save(folder / "navy.png")
    bottoms = [f"navy-bottom-{n}" for n in range(6)]
    (folder / "items.csv").write_text(
        "item_id,image\n" + "".join(f"{b},navy.png\n" for b in bottoms)
    )
    shop.import_files(folder)
    shop.catalog.put_items([{"item_id": item, "title": MARKUP} for item in bottoms])
    shop.catalog.put_items([{"item_id": "navy-top-0", "product_id": "a-handle"}])
    shop.workspace.graph.write_text("MATCH (item:Item) SET item.url = 'javascript:alert(1)'")
    shop.catalog.correct("navy-top-0", attributes={"color": "navy"})
    shop.catalog.correct("navy-bottom-1", attributes={"color": "navy"})
    pattern = {"item": "navy-bottom-1", "kind": "pattern", "name": MARKUP, "source": "manual"}
    shop.workspace.graph.write("enrich/attributes", rows=[pattern])
    user = shop.accounts.register("mia@example.com", PASSWORD, MARKUP).account.user
    shop.comments.add(user, "navy-bottom-1", MARKUP)
    shop.rules.add("boost", bottoms, note=MARKUP)
    shop.keys.create(MARKUP, ["read"])
    shop.journal.note("error", MARKUP, MARKUP)
    return shop


@pytest.fixture(scope="module")
def other_site(tmp_path_factory):
    """A shop's own web server, and the folder that it serves."""
    folder = tmp_path_factory.mktemp("site")
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", folder
        server.shutdown()


def product_page(folder, name, tag):
    head = '<html lang="en"><title>A top</title><link rel="icon" href="data:,">'
    (folder / name).write_text(f"<!doctype html>{head}<main><h1>A top</h1>{tag}</main>")
    return f"/{name}"


def test_every_page_is_accessible_fits_a_phone_and_keeps_markup_as_text(studio, assert_accessible):
    studio.set_viewport_size({"width": 390, "height": 844})
    showing = []
    for path in PAGES:
        assert studio.goto(f"/studio{path}").status == 200
        assert studio.locator(".planted").count() == 0, path
        assert studio.evaluate("document.documentElement.scrollWidth") <= 390, path
        showing += [path.partition("?")[0]] * (MARKUP in studio.locator("main").inner_text())
        assert_accessible(studio)
    assert {"/items", "/item", "/comments", "/rules", "/keys", "/journal"} <= set(showing)


def test_the_explorer_is_walked_by_keyboard(studio):
    studio.goto(url("/studio/explorer", text="navy-bottom-1"))
    caption, links = studio.locator("#caption"), studio.locator("#links")
    expect(caption).to_have_text(MARKUP)
    links.get_by_role("button", name=f"{MARKUP} has attribute").press("Enter")
    expect(studio.locator("#properties")).to_have_text(f"typepatternname{MARKUP}")

    studio.locator("#nodes").get_by_role("button", name="navy color").press("Enter")
    expect(links.get_by_role("button")).to_have_count(1)
    studio.keyboard.press("Tab")
    studio.keyboard.press("Enter")
    expect(links).to_contain_text("blues")
    expect(studio.get_by_role("button", name="Expand more")).to_be_enabled()
    assert studio.locator(".planted").count() == 0


def test_why_leads_from_a_preview_to_the_path_with_photos(studio, assert_accessible):
    studio.goto("/studio/preview")
    studio.get_by_label("To go with").fill("navy top")
    expect(studio.locator("datalist option").first).to_have_attribute("value", "navy-top-0")
    studio.goto(url("/studio/preview", given="navy-top-0", slot="bottom"))
    studio.locator("a[href*='item=navy-bottom-1']").click()
    studio.get_by_role("button", name="Worn together").click()
    expect(studio.locator("#told")).to_contain_text("navy-look-01")
    expect(studio.locator("#nodes img").first).to_have_js_property("naturalWidth", 30)
    assert_accessible(studio)


def test_a_removal_asks_first(studio, served_shop):
    studio.goto("/studio/looks?search=red-look-01")
    for answer, left in (("No, keep it", 1), ("Yes, remove", 0)):
        studio.get_by_role("button", name="Remove the look red-look-01").click()
        studio.get_by_role("button", name=answer).click()
        expect(studio.locator(".looks > li")).to_have_count(left)
        assert served_shop.studio.listings.outfits(search="red-look-01").total == left


def test_the_studios_tag_completes_the_look_on_another_origin(
    studio, served_shop, new_page, other_site, assert_accessible
):
    origin, folder = other_site
    studio.goto("/studio/keys")
    studio.get_by_label("Name").fill("Product pages")
    studio.get_by_label("Origins", exact=True).fill(origin)
    studio.get_by_role("button", name="Make the key").click()
    tag = studio.locator("#new-tag").inner_text().replace("ITEM_ID", "navy-top-0")

    # The snippet gives up after 8 s, and Neo4j plans the queries of the first look.
    served_shop.looks.compose(given=["navy-top-0"], k=1)
    page = new_page(origin)
    page.goto(product_page(folder, "top.html", tag))
    expect(page.get_by_role("heading", name="Complete the look")).to_be_visible()
    bottom = page.locator("graphrec-looks li", has_text=MARKUP)
    expect(bottom.locator("img")).to_have_js_property("naturalWidth", 30)
    expect(page.locator("graphrec-looks")).to_contain_text("shoes")
    assert page.locator(".planted, a[href]").count() == 0  # Each item's url is a script.
    assert_accessible(page)

    linked = tag.replace(" async", ' data-link="/p/{id}" data-looks="2"')
    linked = linked.replace("navy-top-0", "a-handle")
    page.goto(product_page(folder, "linked.html", linked))
    expect(page.locator(".look")).to_have_count(2)
    assert page.locator("a").first.get_attribute("href").startswith(f"{origin}/p/navy-")
    assert page.locator("a[href$='/navy-top-0']").count() == 0


@pytest.mark.parametrize("fault", ["item", "origin"])
def test_the_snippet_fails_in_silence(served_shop, site, new_page, other_site, fault):
    origin, folder = other_site
    allowed = "https://shop.example" if fault == "origin" else origin
    _, key = served_shop.keys.create("Pages", ["storefront"], [allowed])
    item = "gone" if fault == "item" else "navy-top-0"
    tag = f'<script src="{site}/static/snippet.js" data-key="{key}" data-item="{item}"></script>'

    page = new_page(origin)
    page.goto(product_page(folder, f"{fault}.html", tag))
    expect(page.locator("script")).to_have_attribute("data-state", "failed")
    assert page.locator("main").inner_text() == "A top"
    # The browser itself reports a refused request. The script adds nothing.
    assert all(line.startswith(("Failed to load", "Access to")) for line in page.console_errors)
    page.console_errors.clear()
