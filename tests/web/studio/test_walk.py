"""An administrator, in a browser, from an empty workspace to a rolled-back model."""

import re

import pytest
from playwright.sync_api import expect

from graphrec import Shop
from tests.graphs import QUICK
from tests.scripted_llm import ScriptedLlm
from tests.small_shop import tables

TRAINING = 600_000  # Milliseconds of patience: a job yields the CPU to everything else.


@pytest.fixture(scope="module")
def llm():
    with ScriptedLlm() as llm, pytest.MonkeyPatch.context() as patch:
        for name, value in llm.environment.items():
            patch.setenv(name, value)
        yield llm


@pytest.fixture(scope="module")
def served_shop(empty_shop, llm):
    with Shop(empty_shop().workspace.folder) as shop:
        yield shop


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    page.wait_for_load_state()


def open_section(page, name):
    page.get_by_role("navigation", name="Studio").get_by_role("link", name=name).click()


def reaches(page, state):
    expect(page.locator("#state .badge")).not_to_have_text("Running", timeout=TRAINING)
    page.wait_for_load_state()
    assert page.locator("#state .badge").inner_text() == state, page.locator("main").inner_text()


def test_from_upload_to_rollback(studio, served_shop, llm, tmp_path, assert_accessible):
    page, shop = studio, served_shop
    for name, table in tables().items():
        table.to_csv(tmp_path / f"{name}.csv", index=False)
    with (tmp_path / "items.csv").open("a") as items:
        items.write("bad,bad price,Top,top,women,red,<b>cheap</b>\n")
    (tmp_path / "notes.exe").touch()

    page.goto("/studio")
    page.get_by_role("link", name="Import files").click()
    page.wait_for_load_state()
    page.get_by_label("Files", exact=True).set_input_files(tmp_path / "notes.exe")
    press(page, "Import")
    expect(page.get_by_role("alert")).to_contain_text("notes.exe cannot be imported")
    assert len(page.console_errors) == 1 and "400" in page.console_errors.pop()

    page.get_by_label("Files", exact=True).set_input_files(sorted(tmp_path.glob("*.csv")))
    press(page, "Import")
    reaches(page, "Failed")
    expect(page.get_by_role("row").last).to_have_text(re.compile(r"^items.csv49.*<b>cheap</b>"))
    assert shop.stats()["items"] == 0
    assert "import job" in shop.journal.page(kind="error").entries[0].text

    press(page, "Import the other rows")
    expect(page.get_by_role("heading", name="1 bad row left out")).to_be_visible(timeout=TRAINING)
    expect(page.locator(".figures li").first).to_contain_text("47 Items")
    rejects = page.request.get(page.get_by_role("link", name="Download").get_attribute("href"))
    assert rejects.text().splitlines()[1].startswith("items.csv,49,")
    assert_accessible(page)

    # Each cost is stated first, and only an approved one is paid.
    open_section(page, "Enrich and train")
    page.get_by_label("With scripted").check()
    press(page, "Enrich")
    reaches(page, "Needs an answer")
    calls = int(re.search(r"Pay for (\d+) calls", page.locator("main").inner_text())[1])
    assert calls and llm.requests == []
    press(page, "Yes, make these calls")
    expect(page.locator("[name=number][value='2']").first).to_be_attached(timeout=TRAINING)
    late = page.request.post(
        f"{page.url}/answer",
        form={"number": 1, "yes": True, "csrf": page.locator("[name=csrf]").last.input_value()},
    )
    assert late.status == 400  # A yes to the first cost is none to the second.
    press(page, "No, go on offline")
    declined = page.get_by_text("Calls that were not approved were not made.")
    expect(declined).to_be_visible(timeout=TRAINING)
    assert [request.product is not None for request in llm.requests] == [True] * calls

    page.get_by_role("link", name="Train on them").click()
    page.get_by_text("Preset and settings").click()
    quick = QUICK | {"epochs": 2, "ranker": False, "refit": False}
    page.get_by_label("Settings").fill(" ".join(f"{k}={v}" for k, v in quick.items()))
    press(page, "Train")
    expect(page.get_by_role("progressbar")).to_be_visible()
    reaches(page, "Done")
    expect(page.get_by_role("heading", name="Model 1 went live")).to_be_visible()
    expect(page.locator(".log")).to_contain_text("epoch 2")

    page.get_by_role("link", name="Preview its results").click()
    page.get_by_label("User").fill("red-fan-1")
    press(page, "Preview")
    expect(page.get_by_text("Personal", exact=True)).to_be_visible()
    expect(page.locator(".results > li")).to_have_count(12)

    shop.add_model(shop.workspace.models.path(1))
    open_section(page, "Models")
    press(page, "Make live model 2")
    expect(page.get_by_role("status")).to_have_text("Made model 2 live.")
    assert shop.workspace.models.live() == 2
    assert_accessible(page)
    press(page, "Roll back to model 1")
    expect(page.get_by_role("status")).to_have_text("Rolled back to model 1.")
    assert shop.workspace.models.live() == 1

    open_section(page, "Journal")
    page.get_by_role("link", name="Actions").click()
    told = [
        "Rolled back",
        "Made model 2",
        "train",
        "Declined",
        "Approved",
        "enrich",
        "import",
        "import",
    ]
    expect(page.locator(".entries li")).to_contain_text(told)
