"""Joining, exporting and erasing users."""

import json
from datetime import datetime

import pytest

from graphrec.errors import InputError, NotFoundError
from graphrec.ingest import history
from graphrec.writes.events import Event, Recorded
from graphrec.writes.users import Erased

HEADER = "user_id,item_id,timestamp,split\n"
OLD = HEADER + "ann,a,2020-01-01,\nann,b,,\nann,c,2020-01-02,test\nguest,c,,\nbob,a,,\n"


def give_account(shop, user):
    shop.workspace.graph.write_text(
        f"MATCH (user:User {{id: '{user}'}}), (item:Item {{id: 'a'}}) "
        "CREATE (user)-[:OWNS]->(:Locker {name: 'Ann', password_hash: 'x', at: datetime()})"
        "-[:OWNS]->(:Note)-[:ABOUT]->(item)"
    )


def test_a_join_moves_all_and_a_late_retry_adds_nothing(shop, activity):
    click = Event("visitor", "like", "a", key="k")
    shop.events.record([click, Event("ann", "purchase", "b", key="k")])
    give_account(shop, "visitor")
    assert [shop.users.join("visitor", "ann") for _ in range(2)] == [1, 0]
    assert shop.events.record([click]) == Recorded(0, 1)
    assert activity("ann")[:2] == (["b"], ["a"])
    assert len(shop.users.export("ann")["records"]) == 2
    assert shop.stats()["users"] == 1


def test_two_accounts_are_never_joined(shop):
    admin = shop.accounts.add_admin("ada@example.com", "correct horse battery")
    login = shop.accounts.register("mia@example.com", "correct horse battery")
    with pytest.raises(InputError, match="Both users have an account"):
        shop.users.join(admin.user, login.account.user)
    assert shop.accounts.by_email(admin.email).user == admin.user


def test_an_export_has_everything_but_secrets(shop, folder_of, cli):
    shop.import_files(folder_of(interactions=OLD))
    shop.catalog.put_outfit("mine", ["a", "b"], "ann", source="shopper")
    give_account(shop, "ann")
    exported = shop.users.export("ann")
    assert json.loads(cli(shop, "users", "export", "ann").stdout) == exported
    assert sorted(event["item"] for event in exported["events"]) == ["a", "b", "c"]
    assert exported["outfits"][0]["items"] == ["a", "b"]
    records = {record["record"]: record for record in exported["records"]}
    assert set(records["Locker"]) == {"record", "name", "at", "links"}
    assert records["Note"]["links"] == [{"id": "a", "link": "ABOUT"}]


def test_an_address_names_both_the_account_and_the_imported_customer(shop):
    address = " Mia@example.com"
    account = shop.accounts.register(address, "correct horse battery").account
    records = [record["record"] for record in shop.users.export(address)["records"]]
    assert sorted(records) == ["Account", "JournalEntry", "Session"]
    shop.events.record([Event(address, "purchase", "a"), Event(account.user, "like", "b")])
    with pytest.raises(InputError, match=f"c-.* and {account.user}"):
        shop.users.export(address)
    assert shop.users.erase(address) == Erased(events=2, outfits=0, records=2)
    assert (shop.stats()["users"], shop.accounts.page().total, shop.journal.page().total) == (
        0,
    ) * 3


def test_old_files_do_not_bring_an_erased_user_back(shop, folder_of, activity):
    files = folder_of(interactions=OLD, outfits="outfit_id,item_id,user_id\no,a,ann\no,b,\n")
    shop.import_files(files)
    shop.users.join("guest", "ann")
    give_account(shop, "ann")
    assert shop.users.erase("ann") == Erased(events=4, outfits=1, records=2)
    assert any("erased: 6" in note for note in shop.import_files(files).notes)
    assert shop.events.record([Event("ann", "view", "a", at=datetime(2020, 1, 1))]).new == 0
    counts = shop.stats()
    assert [counts[n] for n in ("users", "interactions", "test_interactions")] == [1, 1, 0]
    assert not shop.workspace.graph.read_text("MATCH (n:Locker|Note|Outfit|TestUser) RETURN n")
    with pytest.raises(NotFoundError):
        shop.users.export("ann")

    shop.events.record([Event("ann", "view", "b")])
    shop.import_files(folder_of(interactions=HEADER + "guest,b,2150-01-01,\n"))
    assert activity("ann") == ([], [], ["b"], [], True)
    assert activity("guest") == (["b"], [], [], [], True)


def test_a_customer_s_erasure_spares_an_administrator_of_that_address(shop):
    admin = shop.accounts.add_admin("ada@example.com", "correct horse battery")
    shop.events.record([Event(admin.email, "purchase", "a")])
    assert shop.users.erase(admin.email) == Erased(events=1, outfits=0, records=0)
    assert shop.accounts.by_email(admin.email) == admin


def test_a_visitor_who_came_back_after_the_join_is_erased_with_the_customer(shop):
    shop.events.record([Event("visitor", "view", "a")])
    shop.users.join("visitor", "ann")
    shop.events.record([Event("visitor", "view", "b")])
    assert shop.users.erase("ann").events == 2
    assert shop.stats()["users"] == 0


@pytest.mark.parametrize("step", ["write_mentioned", "write_outfits", "write_events"])
def test_an_erasure_during_an_import_holds(shop, folder_of, monkeypatch, step):
    write = getattr(history, step)

    def disturbed(*arguments):
        monkeypatch.setattr(history, step, write)
        shop.users.erase("ann")
        return write(*arguments)

    monkeypatch.setattr(history, step, disturbed)
    outfits = "outfit_id,item_id,user_id\no,a,ann\no,b,\n"
    shop.import_files(folder_of(interactions=OLD, outfits=outfits))
    counts = shop.stats()
    assert [counts[n] for n in ("users", "interactions", "test_interactions")] == [2, 2, 0]
    assert not shop.workspace.graph.read_text("MATCH (n:Outfit|TestUser) RETURN n")
